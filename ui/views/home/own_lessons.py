"""Load a lecturer's own lesson file."""

import streamlit as st

from ui.downloads import download
from ui.lessons.card import uploaded
from ui.lessons.course import read_lessons
from ui.views.home.course_map import list_lessons

TEMPLATE = """\
[[lesson]]
title = "A first race"
link = "/optimization?view=race&data=gaussians"  # copy it from any view's Share menu
question = "Which has the lower loss after one epoch?"
choices = ["GD", "SGD"]  # optional
answer = "SGD: it has made one update for every row, and GD only one in all."
try = "Raise the batch size."  # optional
cover = true  # optional: hide the picture until the answer is revealed
"""


def draw() -> None:
    left, right = st.columns([3, 2], gap="medium")
    with left:
        st.markdown("A lesson file is plain text, with one section like this for each lesson.")
        st.code(TEMPLATE, language="toml", wrap_lines=True)
        download("This example", "lessons.toml", lambda: TEMPLATE)
        st.caption("To give it to a whole class: `likelihood-lab --room --lessons lessons.toml`")
    with right:
        file = st.file_uploader("Your lesson file", max_upload_size=1)
        try:
            if file:
                st.session_state["lessons"] = read_lessons(file.getvalue())
        finally:  # a refused file leaves the earlier lessons in place
            with st.container(key="map-own"):
                list_lessons(uploaded())
