"""Each page, with its lessons in teaching order."""

import streamlit as st

from ui import escape, site
from ui.lessons.card import link_to, uploaded
from ui.lessons.course import Lesson, built_in, served

ABOUT = {
    "optimization": "Why descent works, and why it fails.",
    "classifiers": "From a line moved by hand to a tested model.",
    "probability-tables": "Ask a question and see the working.",
    "maximum-likelihood": "The parameters that best explain the data.",
    "generative-vs-discriminative": "Model the data, or only the boundary?",
}


def list_lessons(course: dict[str, Lesson], page: str | None = None) -> None:
    for number, lesson in enumerate(course.values(), 1):
        if page in (None, lesson.page):
            link_to(lesson, f":gray[{number}]&ensp;{escape.markdown(lesson.title)}")


def draw() -> None:
    if own := uploaded() or served():
        with st.container(border=True, key="map-own"):
            st.markdown("**This course**")
            list_lessons(own)
    with st.container(key="map"):
        for column, (page, about) in zip(
            st.columns(len(ABOUT), border=True), ABOUT.items(), strict=True
        ):
            with column:
                st.page_link(site.script(page), label=f"**{site.TITLES[page]}**")
                st.caption(about)
                list_lessons(built_in(), page)
