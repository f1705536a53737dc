"""The frame around every view: the row of views, the heading, the stage and the control panel."""

from collections.abc import Callable
from dataclasses import dataclass

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from ui import controls, escape, link, run
from ui.layout import presenting
from ui.lessons import card
from ui.share import share_menu


@dataclass(frozen=True)
class View:
    name: str  # on its button
    question: str  # its heading
    draw: Callable[[], None]


def open_view(page: str, views: dict[str, View]) -> None:
    """Draw whichever of a page's views the link asks for."""
    now = run.begin(page)
    link.follow(list(views))
    lesson = card.open_lesson()
    now.heading = views[now.view].question
    now.asking = lesson is not None and not card.revealed()

    with st.container(horizontal=True, vertical_alignment="center", key="bar"):
        with st.container(horizontal=True, vertical_alignment="center"):
            if lesson:
                card.steps(lesson)
            else:
                names = {id_: view.name for id_, view in views.items()}
                controls.buttons("View", "view", names, label_visibility="collapsed")
        tools = st.container(horizontal=True, vertical_alignment="center", width="content")
    with tools:
        now.places["share"] = st.popover("Share", key="share", on_change="rerun", width="content")
        controls.switch("Present", "present")

    side: DeltaGenerator
    if presenting():
        stage, side = st.container(key="presenting"), tools.popover("Controls")
    else:
        stage, side = st.columns([7, 2], gap="medium")
    now.places["below panel"] = side = side.container(key="side")
    for place in ("parts", "data", "panel")[not lesson :]:
        now.places[place] = side.container()

    mode = "free" if not lesson else "covered" if lesson.cover and now.asking else "lesson"
    with stage:
        with st.container(horizontal=True, key=f"heading-{mode}"):
            st.subheader(escape.markdown(lesson.question) if lesson else now.heading, anchor=False)
            if not lesson:
                now.places["parts"] = st.container(width="content")
        if link.get("lesson") and not lesson:
            st.caption("This link names a lesson that is not loaded. Load its file on Home.")
        now.places["progress"] = st.empty()
        if lesson:
            now.places["lesson"] = st.container(key="lesson")
        now.places["stage"] = st.container(key="stage")
    with now.places["stage"]:
        views[now.view].draw()


def close_view() -> None:
    """Draw what depends on the finished run, whether or not it ended in a LabError."""
    places = run.current().places
    if "stage" in places:
        if lesson := card.open_lesson():
            with places["lesson"]:
                card.answer(lesson)
        share_menu()
    link.publish()
