"""What the web server does besides running pages."""

import gc
import gzip
import socket
import subprocess
import sys
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache
from pathlib import Path
from threading import Thread, Timer

import psutil
import streamlit as st
from starlette.formparsers import MultiPartParser
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from streamlit import net_util
from threadpoolctl import threadpool_limits

import engine
from engine.warmup import warm_up
from ui import site
from ui.player import plotly_path, plotly_script

# Streamlit would ask outside hosts for this computer's addresses, to print them and to vet origins.
vars(net_util).update(get_external_ip=lambda: None, get_internal_ip=lambda: None)
# Starlette would write any upload over 1 MB to a temporary file.
MultiPartParser.spool_max_size = sys.maxsize


@cache
def _zipped_plotly() -> bytes:
    return gzip.compress(plotly_script().encode(), compresslevel=4)


def _plotly(_request: Request) -> Response:
    """Serve the plotly package's own script, so that no page needs the internet."""
    headers = {"Content-Encoding": "gzip", "Cache-Control": "max-age=31536000, immutable"}
    return Response(_zipped_plotly(), media_type="text/javascript", headers=headers)


def routes() -> list[Route]:
    return [Route(plotly_path(), _plotly)]


def _send_at_once() -> None:
    """Streamlit's socket holds back small messages for up to 40 ms. Connections inherit this."""
    for entry in psutil.Process().net_connections("tcp"):
        if entry.laddr.port == st.get_option("server.port") and entry.fd > 0:  # not on Windows
            with socket.fromfd(entry.fd, entry.family, entry.type) as listener:
                listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)


def _load_kernels(compiler: "subprocess.Popen[bytes]") -> None:
    if compiler.wait() == 0:
        warm_up()


@asynccontextmanager
async def lifespan(_app: object) -> AsyncIterator[None]:
    # Another process compiles the kernels into the disk cache, on another core.
    root = Path(engine.__file__).parent.parent
    compiler = subprocess.Popen([sys.executable, "-m", "engine.warmup"], cwd=root)
    Thread(target=_load_kernels, args=[compiler], daemon=True).start()
    for path in site.TITLES:
        site.views(path)
    _send_at_once()
    threadpool_limits(1)  # visitors are the parallel work, and idle BLAS threads spin
    gc.freeze()  # spare the garbage collector the libraries
    if not st.get_option("server.headless"):
        Timer(0.1, webbrowser.open, [site.address()]).start()
    yield
    compiler.terminate()
