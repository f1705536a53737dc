"""Move between sources of data without losing a drawing or an upload's settings."""

import streamlit as st

from ui import link

TAB = "picker-tab"  # the session key of the picker's open tab


def switch(name: str, settings: link.Settings) -> None:
    link.forget("data.")
    for key, value in {"data": name, **settings}.items():
        link.put(key, value)


def remember(name: str) -> None:
    if name in ("drawn", "upload"):
        st.session_state[f"source.{name}"] = _current()


def recall(name: str) -> link.Settings:
    """The settings that this source has now, or had when it was last shown."""
    return _current() if link.get("data") == name else st.session_state.get(f"source.{name}", {})


def resume() -> None:
    """After the menu changes: go back to where the visitor left that source."""
    if name := link.get("data"):
        switch(name, st.session_state.get(f"source.{name}", {}))
        st.session_state[TAB] = "Draw" if name == "drawn" else "Data"


def _current() -> link.Settings:
    return {key: value for key, value in link.settings().items() if key.startswith("data.")}
