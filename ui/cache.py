"""`compute`: the one way that a view calls the engine."""

from collections import OrderedDict
from collections.abc import Callable
from threading import Lock
from time import perf_counter
from typing import Any, ParamSpec, TypeVar, cast

import streamlit as st

from engine.progress import listening
from ui import run
from ui.calls import Call, write_call

P = ParamSpec("P")
R = TypeVar("R")

PATIENCE = 0.15  # seconds of work that earn a progress bar, and between its moves


class Recent:
    """The most recently used results, up to a fixed number."""

    def __init__(self, most: int) -> None:
        self.most, self.lock = most, Lock()
        self.results: OrderedDict[str, Any] = OrderedDict()

    def get(self, key: str, make: Callable[[], R]) -> R:
        with self.lock:
            if key in self.results:
                self.results.move_to_end(key)
                return cast(R, self.results[key])
        result = make()
        with self.lock:
            self.results[key] = result
            if len(self.results) > self.most:
                self.results.popitem(last=False)
        return result


_SHARED = Recent(96)


def _cache_for(call: Call) -> Recent:
    """Whatever comes from an upload stays in its owner's session, and goes when that ends."""
    if not call.private:
        return _SHARED
    name, most = ("read", 3) if call.reads_upload else ("derived", 10)
    return cast(Recent, st.session_state.setdefault(f"cache.{name}", Recent(most)))


def compute(function: Callable[P, R], *args: P.args, **kwargs: P.kwargs) -> R:
    """Call an engine function, cached, with progress, and noted for the exported script.

    Arguments are plain values, dataclasses of them, unfitted estimators, an `Upload`, or results
    of `compute` in this rerun. Results are shared: never change one.
    """
    now = run.current()
    call = write_call(function, args, kwargs, now.calls)
    bar, began = now.places["progress"], perf_counter()
    shown = began

    def show_progress(done: float, task: str) -> None:
        nonlocal shown
        early = shown == began and done < 1 / 2  # at this pace it will try our patience
        if perf_counter() - shown > (PATIENCE / 3 if early else PATIENCE):
            shown = perf_counter()
            bar.progress(min(done, 1.0), task)  # raises here if a setting has changed since

    try:
        with listening(show_progress):
            result = _cache_for(call).get(call.key, lambda: function(*args, **kwargs))
    finally:
        if shown > began:
            bar.empty()
    now.calls.append((call, result))
    return result
