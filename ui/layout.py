"""The parts of a view, in screen order: controls, picture, what happened, and the maths."""

import re
from collections.abc import Mapping
from typing import Any, cast

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from engine.errors import LabError
from ui import controls, escape, link, run
from ui.player import show

__all__ = [
    "choose_part",
    "details",
    "facts",
    "maths",
    "more",
    "panel",
    "presenting",
    "say",
    "show",
    "warn",
]


def presenting() -> bool:
    return link.get("present") == "1"


def choose_part(parts: Mapping[str, str], default: str | None = None) -> str:
    """Which part of a view to show. Short names are buttons by the heading; more get a menu."""
    with run.current().places["parts"]:
        if sum(len(name) + 4 for name in parts.values()) <= 72:
            return controls.buttons("Show", "show", parts, default, label_visibility="collapsed")
        return controls.menu(
            "Show", "show", parts, default, label_visibility="collapsed", width=260
        )


def panel() -> DeltaGenerator:
    """`with panel():` holds the few controls that stay in sight."""
    return run.current().places["panel"]


def _fold(expander: Any) -> DeltaGenerator:
    """What goes into a closed fold goes nowhere: the browser would lay it out on every rerun."""
    return (
        cast(DeltaGenerator, expander) if expander.open else DeltaGenerator(None, parent=expander)
    )


def more() -> DeltaGenerator:
    """`with more():` holds the controls that are folded away."""
    places = run.current().places
    if "more" not in places:
        places["more"] = _fold(
            places["below panel"].expander("More settings", key="more", on_change="rerun")
        )
    return places["more"]


def say(sentences: str) -> None:
    """What this run shows, in Markdown. A presenter reveals it when the room has guessed."""
    if run.current().asking:
        return
    label = "More" if "lesson" in run.current().places else "Reveal"
    (st.expander(label, type="compact") if presenting() else st).markdown(sentences)


def facts(**numbers: object) -> None:
    """Name this run's numbers, so that a lesson's answer can quote them as {name:.3f}."""
    run.current().facts.update(numbers)


def details(title: str) -> DeltaGenerator:
    """`with details("…"):` holds tables and working, one click away."""
    key = f"details:{run.current().view}:{title}"
    return _fold(st.expander(title, type="compact", key=key, on_change="rerun"))


def maths(text: str) -> None:
    """Markdown, in which $$…$$ is a displayed formula."""
    details("The maths").markdown(
        re.sub(r"\s*\$\$\s*(.*?)\s*\$\$\s*", r"\n\n$$\n\1\n$$\n\n", text, flags=re.S)
    )


def warn(problem: LabError | str) -> None:
    """A plain-text message, in place."""
    st.warning(escape.markdown(problem), icon=":material/info:")
