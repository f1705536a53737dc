"""The lab, made to compute afresh after every change. Only the data that it loads stays cached."""

from collections.abc import Callable
from typing import Any
from uuid import uuid4

import streamlit as st

import app as lab
from engine.probability import Table
from ui import cache, link, server

SHOWN: set[str] = set()  # the keys of results, as opposed to data


def turn() -> str:
    """A name for this visitor's present settings, which is new after every change."""
    if st.session_state.get("turn", [None])[0] != link.settings():
        st.session_state["turn"] = [link.settings(), uuid4().hex]
    return str(st.session_state["turn"][1])


class Forgetful(cache.Recent):
    def get(self, key: str, make: Callable[[], Any]) -> Any:
        result = super().get(key + turn() if key in SHOWN else key, make)
        if hasattr(type(result), "numbers") and not isinstance(result, Table):
            SHOWN.add(key)
        return result


cache._SHARED.__class__ = Forgetful
vars(cache).update(Recent=Forgetful)


def main() -> None:
    lab.main()


app = st.App(main, routes=server.routes(), lifespan=server.lifespan)
