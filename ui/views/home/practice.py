"""Answer a question with fresh numbers, and see the working."""

import streamlit as st

from engine.practice import question
from ui import controls, escape, link

NAMES = {
    "table": "A table query",
    "update": "One SGD update",
    "mle": "An MLE",
    "parameters": "A parameter count",
}


def _start_again() -> None:
    link.put("answer", None)
    link.put("working", None)


def _another(seed: int) -> None:
    link.put("seed", str((seed + 1) % 1_000_000))
    _start_again()


def draw() -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        kind = controls.buttons("Practise", "kind", NAMES, then=_start_again)
        seed = controls.number("Question", "seed", 0, 999_999, 0, then=_start_again, width=140)
        st.button("Another", on_click=_another, args=[seed])
    asked = question(kind, seed)

    left, right = st.columns(2, gap="large")
    with right:
        if controls.switch("Show the working", "working"):
            for words, formula in asked.working:
                st.markdown(escape.markdown(words) + f" $\\displaystyle {formula}$" * bool(formula))
            st.markdown(f"The answer is **{escape.markdown(asked.answer_text)}**.")
    with left:
        st.subheader(escape.markdown(asked.text), anchor=False)
        if asked.given is not None:
            st.table(asked.given)
        hint = "A whole number" if asked.exact else "A fraction, or three significant digits"
        if typed := controls.text("Your answer", "answer", placeholder=hint).strip():
            if asked.accepts(typed):
                st.success(f"Right: {escape.markdown(asked.answer_text)}.")
            else:
                st.info("Not yet. Try again, or show the working.")
