"""The lab, made to compute afresh after every change. Only data that it left alone stays cached."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any
from uuid import uuid4

import streamlit as st

import app as lab
from engine.classify.recipe import Fitted
from engine.classify.studies.train import Training
from engine.probability import Table
from ui import cache, link, server

RESULTS: set[str] = set()  # the keys of fits and results, as opposed to data


@dataclass
class Turn:
    """One visitor's settings between two changes, and the calls made under them and the last."""

    settings: link.Settings
    before: set[str]
    calls: set[str] = field(default_factory=set)
    name: str = field(default_factory=lambda: uuid4().hex)


class Forgetful(cache.Recent):
    def get(self, key: str, make: Callable[[], Any]) -> Any:
        turn = st.session_state.setdefault("turn", Turn({}, set()))
        if turn.settings != link.settings():
            turn = st.session_state["turn"] = Turn(link.settings(), turn.calls)
        turn.calls.add(key)
        untouched = key in turn.before and key not in RESULTS
        result = super().get(key if untouched else key + turn.name, make)
        shown = hasattr(type(result), "numbers") and not isinstance(result, Table)
        if shown or isinstance(result, Fitted | Training):
            RESULTS.add(key)
        return result


cache._SHARED.__class__ = Forgetful
vars(cache).update(Recent=Forgetful)


def main() -> None:
    if (turn := st.session_state.get("turn")) and turn.settings != st.query_params.to_dict():
        st.session_state.pop("sharpened", None)  # learning curves start from their first splits
    lab.main()


app = st.App(main, routes=server.routes(), lifespan=server.lifespan)
