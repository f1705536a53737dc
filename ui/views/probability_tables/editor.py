"""Type a table: its variables in a box, its cells in a box each. The link holds the result."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import product
from typing import Any

import streamlit as st

from engine.errors import LabError
from engine.probability.sheet import Sheet
from ui import controls, escape, link
from ui.layout import warn

PAGE = 24  # cells in sight at once


def keep(sheet: Sheet) -> None:
    """From a callback: make this the typed table, and open it."""
    link.put("table", "typed")
    link.put("table.typed", sheet.to_link())


def normalise(sheet: Sheet) -> None:
    with suppress(LabError):  # the view says what is wrong with the cells
        keep(_latest(sheet).normalised())


def _latest(sheet: Sheet) -> Sheet:
    """The sheet with any edits that have arrived since it was drawn."""
    typed = link.get("table.typed")
    return Sheet.from_link(typed) if typed else sheet


def edit(sheet: Sheet) -> None:
    _edit_variables(sheet)
    _edit_cells(sheet)


def _edit_variables(sheet: Sheet) -> None:
    state, text = st.session_state, sheet.variables_text()

    def changed() -> None:
        try:
            keep(_latest(sheet).with_variables(state["variables"]))
        except LabError as problem:
            state["variables problem"] = str(problem)

    problem = state.pop("variables problem", None)
    if not problem and state.get("variables") != text:
        state["variables"] = text
    st.text_area(
        "Variables and their states",
        key="variables",
        height="content",
        on_change=changed,
        help="One variable to a line, as in `Weather: sun, rain, snow`.",
    )
    if problem:
        warn(problem)


def _edit_cells(sheet: Sheet) -> None:
    places, start = list(product(*sheet.states.values())), 0
    if len(places) > PAGE:
        pages = {str(i): f"from {', '.join(places[i])}" for i in range(0, len(places), PAGE)}
        start = int(controls.menu("Cells", "table.from", pages))

    def changed(i: int) -> None:
        now = _latest(sheet)
        if now.states == sheet.states:
            cell = st.session_state[f"cell {i}"]
            keep(replace(now, cells=(*now.cells[:i], cell, *now.cells[i + 1 :])))

    if sheet.added is None:
        st.caption("In each cell: 0.15, 1/6, a count, or one ? to solve for. Tab moves on.")
    else:
        smoothed = f", and {sheet.added[:20]} is added to it" * (sheet.added != "0")
        st.caption(escape.markdown(f"Each cell is a count{smoothed}. Tab moves on."))
        st.button("Turn into probabilities", type="tertiary", on_click=normalise, args=[sheet])
    with st.container(horizontal=True, height=270 if len(places) > 8 else "content"):
        for i in range(start, min(start + PAGE, len(places))):
            label = ", ".join(map(escape.markdown, places[i])) or "cell"
            cell_box(label, f"cell {i}", sheet.cells[i], partial(changed, i), width=104)


def cell_box(label: str, key: str, text: str, changed: Callable[[], None], **look: Any) -> None:
    """A plain text box, because `st.data_editor` drops a quick edit while the browser is busy."""
    if st.session_state.get(key) != text:  # setting it every time would wipe what is being typed
        st.session_state[key] = text
    st.text_input(label, key=key, on_change=changed, **look)
