"""Open the lab without a browser."""

from pathlib import Path
from typing import Any, cast
from urllib.parse import parse_qsl

from streamlit.testing.v1 import AppTest
from streamlit.util import calc_hash

from engine.figures.chart import Chart
from ui import layout, site
from ui.calls import Upload
from ui.run import Run

# AppTest cannot open a fold, so here every fold shows what it holds.
vars(layout).update(_fold=lambda expander: expander)

VIEWS = [f"{page}?view={view}" for page in site.TITLES for view in site.views(page)]


def open_link(link: str, **session: object) -> AppTest:
    """Run a link such as "optimization?view=race&step=0.3", and fail on any exception."""
    path, _, query = link.lstrip("/").partition("?")
    lab = AppTest.from_string("from app import main; main()", default_timeout=120)
    lab._page_hash = calc_hash(path) if path else ""  # switch_page would first run Home
    lab.query_params.update(parse_qsl(query, keep_blank_values=True))
    for name, value in session.items():
        lab.session_state[name] = value
    lab.run()
    assert not lab.exception, lab.exception[0].message
    assert last_run(lab).page == path
    return lab


def last_run(lab: AppTest) -> Run:
    return cast(Run, lab.session_state["run"])


def results(lab: AppTest) -> list[Any]:
    """What the view computed, in order."""
    return [result for _, result in last_run(lab).calls]


def charts(lab: AppTest) -> list[Chart]:
    return last_run(lab).charts


def prose(lab: AppTest) -> str:
    return "\n".join(element.value for element in [*lab.markdown, *lab.caption, *lab.warning])


def parts(view: str) -> list[str]:
    """A view's link, and one for each further part that its "show" control offers."""
    show = last_run(open_link(view)).controls.get("show")
    others = [part for part in show.choices if part != show.value] if show else []
    return [view, *(f"{view}&show={part}" for part in others)]


def uploading(file: Path) -> dict[str, object]:
    """The session of a visitor who has uploaded `file`, for `open_link`."""
    return {"upload": Upload(file.read_bytes(), file.name)}
