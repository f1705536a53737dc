"""Settings, kept for the visit and mirrored in the URL.

A key's first word says how far it reaches: see `EVERY_PAGE` and `WHOLE_PAGE`. Any other key
belongs to the view that uses it. Values are text, and untouched controls are left out.
"""

from math import inf
from time import monotonic
from typing import cast

import streamlit as st

from ui import run

EVERY_PAGE = {"data", "present"}
WHOLE_PAGE = {"view", "table", "sample", "net", "lesson"}
ECHO_SECONDS = 1.0

Settings = dict[str, str]


def scope(key: str) -> str:
    word, now = key.split(".")[0], run.current()
    return (
        "" if word in EVERY_PAGE else now.page if word in WHOLE_PAGE else f"{now.page}/{now.view}"
    )


def _stored(name: str) -> Settings:
    return cast(Settings, st.session_state.setdefault("settings", {}).setdefault(name, {}))


def get(key: str) -> str | None:
    return _stored(scope(key)).get(key)


def put(key: str, value: str | None) -> None:
    """Change a setting, from a callback or before its control is drawn. None resets it."""
    st.session_state["touched"] = True
    if value is None:
        _stored(scope(key)).pop(key, None)
    else:
        _stored(scope(key))[key] = value


def forget(prefix: str) -> None:
    """Reset every setting that starts with `prefix`, such as "data."."""
    for key in [key for key in _stored(scope(prefix)) if key.startswith(prefix)]:
        put(key, None)


def settings() -> Settings:
    """What the link to this view holds."""
    return {**_stored(scope("view")), **_stored(scope("")), **_stored(scope("data"))}


def follow(views: list[str]) -> None:
    """Take on the URL if the visitor came by a link, and settle which view is open."""
    now, incoming = run.current(), st.query_params.to_dict()
    by_link = bool(incoming) and not _is_echo(now.page, incoming)
    view = incoming.get("view") if by_link else get("view")
    now.view = view if view in views else views[0]
    if by_link:
        st.session_state["published"] = []
        kept = {key: value for key, value in settings().items() if key == "present"}
        for key in ("data", "view", ""):
            _stored(scope(key)).clear()
        for key, value in (kept | incoming).items():
            put(key, value)
    publish()


def _is_echo(page: str, incoming: Settings) -> bool:
    """Whether this URL is the lab's own. A browser reports the old one until the new arrives."""
    recent = [
        (p, s) for p, s, until in st.session_state.get("published", []) if monotonic() < until
    ]
    touched = st.session_state.get("touched") and any(p == page for p, _ in recent)
    return bool(touched) or (page, incoming) in recent


def publish() -> None:
    """Write the settings into the URL."""
    page, wanted = run.current().page, settings()
    lapse = monotonic() + ECHO_SECONDS
    earlier = [(p, s, min(until, lapse)) for p, s, until in st.session_state.get("published", [])]
    st.session_state["published"] = [
        *(e for e in earlier[-8:] if e[0] == page),
        (page, wanted, inf),
    ]
    st.session_state["touched"] = False
    if st.query_params.to_dict() != wanted:
        st.query_params.from_dict(wanted)
