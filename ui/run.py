"""What one rerun has done so far. Controls, calls and charts note themselves here."""

from dataclasses import dataclass, field
from typing import Any, cast

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from engine.figures.chart import Chart
from ui.calls import Call


@dataclass(frozen=True)
class Control:
    """A control as a link sees it: values are text."""

    value: str
    choices: tuple[str, ...]  # its options, or the ends of its range


@dataclass
class Run:
    page: str
    view: str = ""
    heading: str = ""
    asking: bool = False  # a lesson's answer is still hidden
    controls: dict[str, Control] = field(default_factory=dict)
    calls: list[tuple[Call, Any]] = field(default_factory=list)  # each with its result
    charts: list[Chart] = field(default_factory=list)
    players: list[dict[str, Any]] = field(default_factory=list)  # what each chart's was sent
    facts: dict[str, Any] = field(default_factory=dict)  # numbers that a lesson may quote
    places: dict[str, DeltaGenerator] = field(default_factory=dict)


def begin(page: str) -> Run:
    st.session_state["run"] = Run(page)
    return current()


def current() -> Run:
    return cast(Run, st.session_state["run"])
