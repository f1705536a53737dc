"""Open the lab without a browser."""

from urllib.parse import parse_qsl

from streamlit.testing.v1 import AppTest
from streamlit.util import calc_hash


def open_link(link, **session):
    """Run a link such as "optimization?view=race&step=0.3", and fail on any exception."""
    path, _, query = link.lstrip("/").partition("?")
    lab = AppTest.from_string("from app import main; main()", default_timeout=120)
    lab._page_hash = calc_hash(path) if path else ""  # switch_page would first run Home
    lab.query_params.update(parse_qsl(query, keep_blank_values=True))
    for name, value in session.items():
        lab.session_state[name] = value
    lab.run()
    assert not lab.exception, lab.exception[0].message
    assert lab.session_state["run"].page == path
    return lab


def results(lab):
    """What the view computed, in order."""
    return [result for _, result in lab.session_state["run"].calls]


def charts(lab):
    return lab.session_state["run"].charts


def prose(lab):
    return "\n".join(element.value for element in [*lab.markdown, *lab.caption, *lab.warning])
