"""The Home page."""

import streamlit as st

from ui import controls
from ui.views.home import course_map, own_lessons, practice

SECTIONS = {
    "course": ("Course", course_map.draw),
    "practice": ("Practice", practice.draw),
    "own": ("Your own lessons", own_lessons.draw),
}


def draw() -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.title("Likelihood Lab", anchor=False)
        names = {id_: name for id_, (name, _) in SECTIONS.items()}
        section = controls.buttons("Section", "view", names, label_visibility="collapsed")
    st.markdown(
        "The core of a first machine-learning course, to watch and to change. Take a three-minute "
        "lesson, or open a page and explore it on built-in data or your own file."
    )
    SECTIONS[section][1]()
