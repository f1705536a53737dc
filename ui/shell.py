"""The frame around every view: the row of views, the heading, the stage and the control panel."""

from collections.abc import Callable
from dataclasses import dataclass

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from ui import controls, link, run
from ui.layout import presenting


@dataclass(frozen=True)
class View:
    name: str  # on its button
    question: str  # its heading
    draw: Callable[[], None]


def open_view(page: str, views: dict[str, View]) -> None:
    """Draw whichever of a page's views the link asks for."""
    now = run.begin(page)
    link.follow(list(views))
    bar = st.container(horizontal=True, vertical_alignment="center", key="bar")
    with bar:
        names = {id_: view.name for id_, view in views.items()}
        controls.buttons("View", "view", names, label_visibility="collapsed")
        st.space("stretch")
        now.places["tools"] = st.container(horizontal=True, width="content")
        controls.switch("Present", "present")
    side: DeltaGenerator
    if presenting():
        stage, side = st.container(key="presenting"), now.places["tools"].popover("Controls")
    else:
        stage, side = st.columns([7, 2], gap="medium")
    with side.container(key="side"):
        for place in ("data", "panel", "below panel"):
            now.places[place] = st.container()
    stage.subheader(views[now.view].question, anchor=False)
    now.places["progress"] = stage.container(key="progress").empty()
    now.places["stage"] = stage
    with stage:
        views[now.view].draw()
