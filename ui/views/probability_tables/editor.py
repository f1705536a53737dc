"""Type a table: its variables in a box, its cells in a box each. The link holds the result."""

from contextlib import suppress
from itertools import product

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
    """Plain text boxes, because `st.data_editor` drops a quick edit while the browser is busy."""
    places, start = list(product(*sheet.states.values())), 0
    if len(places) > PAGE:
        pages = {str(i): f"from {', '.join(places[i])}" for i in range(0, len(places), PAGE)}
        start = int(controls.menu("Cells", "table.from", pages))

    def changed(i: int) -> None:
        now = _latest(sheet)
        if now.states == sheet.states:
            cell = st.session_state[f"cell {i}"]
            keep(Sheet(now.states, (*now.cells[:i], cell, *now.cells[i + 1 :])))

    st.caption("In each cell: 0.15, 1/6, a count, or one ? to solve for. Tab moves on.")
    with st.container(horizontal=True, height=270 if len(places) > 8 else "content"):
        for i in range(start, min(start + PAGE, len(places))):
            if st.session_state.get(f"cell {i}") != sheet.cells[i]:
                st.session_state[f"cell {i}"] = sheet.cells[i]
            label = ", ".join(map(escape.markdown, places[i])) or "cell"
            st.text_input(label, key=f"cell {i}", on_change=changed, args=[i], width=104)
