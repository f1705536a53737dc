"""What the web server does besides running pages."""

import gc
import gzip
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache

from plotly.offline import get_plotlyjs
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from ui.player import PLOTLY_PATH


@cache
def _zipped_plotly() -> bytes:
    return gzip.compress(get_plotlyjs().encode(), compresslevel=4)


def _plotly(_request: Request) -> Response:
    """Serve the plotly package's own script, so that no page needs the internet."""
    headers = {"Content-Encoding": "gzip", "Cache-Control": "max-age=86400"}
    return Response(_zipped_plotly(), media_type="text/javascript", headers=headers)


ROUTES = [Route(PLOTLY_PATH, _plotly)]


@asynccontextmanager
async def lifespan(_app: object) -> AsyncIterator[None]:
    gc.freeze()  # Streamlit collects garbage after every rerun; spare it the libraries
    yield
