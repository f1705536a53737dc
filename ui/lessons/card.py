"""A lesson around a view: where you are, the question, the vote and the hidden answer."""

from typing import Literal, cast

import streamlit as st

from ui import escape, link, run, site
from ui.lessons.course import Lesson, built_in, fill, own_settings, served


def uploaded() -> dict[str, Lesson]:
    return cast(dict[str, Lesson], st.session_state.get("lessons", {}))


def _course(id_: str) -> dict[str, Lesson]:
    return next((course for course in (uploaded(), served(), built_in()) if id_ in course), {})


def open_lesson() -> Lesson | None:
    """The lesson that the link names, if it belongs to this page."""
    id_ = link.get("lesson")
    lesson = _course(id_).get(id_) if id_ else None
    return lesson if lesson and lesson.page == run.current().page else None


def link_to(
    lesson: Lesson, label: str, icon: str | None = None, side: Literal["left", "right"] = "left"
) -> None:
    script, query = site.script(lesson.page), {**lesson.settings, "lesson": lesson.id}
    st.page_link(script, label=label, icon=icon, icon_position=side, query_params=query)


def steps(lesson: Lesson) -> None:
    """Previous, next and the way out, in place of the row of views."""
    course = list(_course(lesson.id).values())
    at = course.index(lesson)
    if at > 0:
        link_to(course[at - 1], "Previous", ":material/chevron_left:")
    st.markdown(f"**{at + 1} of {len(course)}**", width="content")
    if at + 1 < len(course):
        link_to(course[at + 1], "Next", ":material/chevron_right:", "right")
    st.button("Explore freely", type="tertiary", on_click=link.forget, args=["lesson"])
    if revealed():  # a title often gives the answer away
        st.caption(escape.markdown(lesson.title), width="content")


def revealed() -> bool:
    return link.get("lesson.answer") == "1"


def vote(lesson: Lesson) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key="vote"):
        if lesson.choices:
            st.pills(
                "Your prediction",
                lesson.choices,
                format_func=escape.markdown,
                key=f"vote:{lesson.id}",
                label_visibility="collapsed",
            )
        st.button("Reveal", type="primary", on_click=link.put, args=["lesson.answer", "1"])
        if lesson.cover:
            st.caption("Predict first: the picture would give it away.", width="content")


def answer(lesson: Lesson) -> None:
    """Call after the view has run. The answer keeps the numbers of the lesson's own settings."""
    remembered = st.session_state.get("lesson facts")
    unchanged = own_settings(link.settings()) == lesson.settings
    if unchanged:
        remembered = st.session_state["lesson facts"] = (lesson, run.current().facts)
    if not revealed():
        vote(lesson)
        return
    if remembered and remembered[0] == lesson:
        lead = "Answer" if unchanged else "Before your change"
        st.markdown(f"**{lead}:** {escape.markdown(fill(lesson.answer, remembered[1]))}")
    if lesson.next_try:
        st.markdown(f"**Try next:** {escape.markdown(lesson.next_try)}")
    if not unchanged:
        link_to(lesson, "Back to the lesson's settings", ":material/restart_alt:")
