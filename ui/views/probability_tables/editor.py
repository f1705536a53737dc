"""Type a table: its variables in a box, its cells in a grid. The link holds the result."""

from itertools import product

import pandas as pd
import streamlit as st

from engine.errors import LabError
from engine.probability.sheet import Sheet
from ui import link
from ui.layout import warn


def keep(sheet: Sheet) -> None:
    """From a callback: make this the typed table, and open it."""
    link.put("table", "typed")
    link.put("table.typed", sheet.to_link())


def edit(sheet: Sheet) -> None:
    _edit_variables(sheet)
    _edit_cells(sheet)


def _edit_variables(sheet: Sheet) -> None:
    state, text = st.session_state, sheet.variables_text()

    def changed() -> None:
        try:
            keep(sheet.with_variables(state["variables"]))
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
    # The grid reports edits against the cells it was first given, and drops whatever is being
    # typed if those change. So they stay fixed until something else changes the table.
    edition, first = st.session_state.get("cells", (0, None))

    def edited() -> Sheet:
        edits = st.session_state.get(f"cells {edition}", {}).get("edited_rows", {})
        cells = (edits.get(i, {}).get("value", cell) or "" for i, cell in enumerate(first.cells))
        return Sheet(first.states, tuple(cells))

    if first is None or edited().to_link() != sheet.to_link():
        edition, first = st.session_state["cells"] = (edition + 1, sheet)
    places = [", ".join(row) for row in product(*first.states.values())]
    st.data_editor(
        pd.DataFrame({"cell": places, "value": first.cells}),
        key=f"cells {edition}",
        on_change=lambda: keep(edited()),
        column_config={"cell": ", ".join(first.states), "value": st.column_config.TextColumn("P")},
        disabled=["cell"],
        hide_index=True,
        row_height=28,
        height=28 * min(len(places), 8) + 38,
    )
    st.caption("Type 0.15, 1/6, counts, or one ? to solve for.")
