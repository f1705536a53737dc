"""Settings, kept for the visit and mirrored in the URL.

A key's first word says how far it reaches: see `EVERY_PAGE` and `WHOLE_PAGE`. Any other key
belongs to the view that uses it. Values are text, and untouched controls are left out.
"""

from typing import cast

import streamlit as st

from ui import run

EVERY_PAGE = {"data", "present"}
WHOLE_PAGE = {"view", "table", "sample", "lesson"}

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
    page, published = st.session_state.get("published", (None, None))
    # Just after a control changes, the browser may still report the URL from before it.
    touched = st.session_state.pop("touched", False) and page == now.page
    by_link = not touched and (incoming != published if page == now.page else bool(incoming))
    view = incoming.get("view") if by_link else get("view")
    now.view = view if view in views else views[0]
    if by_link:
        incoming = {**{k: v for k, v in settings().items() if k == "present"}, **incoming}
        for key in ("data", "view", ""):
            _stored(scope(key)).clear()
        for key, value in incoming.items():
            _stored(scope(key))[key] = value
    publish()


def publish() -> None:
    """Write the settings into the URL."""
    st.session_state.pop("touched", None)
    st.session_state["published"] = (run.current().page, wanted := settings())
    if st.query_params.to_dict() != wanted:
        st.query_params.from_dict(wanted)
