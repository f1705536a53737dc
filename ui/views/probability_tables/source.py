"""Where the page's table comes from: a worked example, the editor, or the visitor's data."""

from contextlib import suppress

import pandas as pd
import streamlit as st

from engine.errors import LabError
from engine.figures.probability_tables.ask import joint_chart
from engine.probability.counting import telling_columns
from engine.probability.notation import in_full
from engine.probability.sheet import HEADING, MAX_TYPED, Sheet
from engine.probability.table import Table
from engine.probability.worked import EXAMPLES, worked_example
from ui import controls, data_upload, escape, link, run
from ui.cache import compute
from ui.data_picker import choose_frame
from ui.downloads import download_csv
from ui.layout import facts, more, show
from ui.views.probability_tables import editor
from ui.views.probability_tables.columns import choose_label, choose_smoothing, choose_weight

SOURCES = {
    "data": "Columns of my data",
    "typed": "Type my own",
    **{name: example.title for name, example in EXAMPLES.items()},
}


def choose_table(example: str = "rain", columns: int = 2) -> Table:
    """The visitor's table. At first it is `columns` columns of their data, or else `example`."""
    _follow_new_data()
    with run.current().places["data"]:
        source = controls.menu("Table", "table", SOURCES, "data" if link.get("data") else example)
        if source == "typed":
            typed = link.get("table.typed")
            sheet = Sheet.from_link(typed) if typed else EXAMPLES[example].sheet
            editor.edit(sheet)
        elif source != "data":
            with st.popover("Upload your data", width="stretch"):
                data_upload.uploader()
    files = run.current().places["below panel"].container()
    if source == "data":
        table = _count(choose_frame(), columns)
    elif source == "typed":
        table = _read(sheet)
    else:
        table, sheet = compute(worked_example, source), EXAMPLES[source].sheet
    if source != "data" and (solved := sheet.solved()):
        facts(solved=solved[1])
        st.caption(
            escape.markdown(
                f"The cells must sum to 1, so the ? at {solved[0]} is {in_full(solved[1])}."
            )
        )
    with files.popover("Edit, save or open", width="stretch"):
        _offer_files(table, source)
    return table


def note_table(table: Table) -> None:
    """Under the picture: whose numbers these are."""
    source = run.current().controls["table"].value
    if source in EXAMPLES and EXAMPLES[source].credit:
        st.caption(EXAMPLES[source].credit)
    elif table.counts is not None:
        smoothed = ", then smoothed" * bool(table.alpha)
        st.caption(f"The table is counted from {float(table.counts.sum()):,.10g} rows{smoothed}.")


def hold_message() -> None:
    """The LabError that is about to be raised will appear here, above whatever follows."""
    run.current().places["stage"] = st.container()


def _follow_new_data() -> None:
    """Choosing other data reopens the page on it, unless a link has just named the table too."""
    data_upload.admit()
    data, source = (link.get("data"), id(st.session_state.get("upload"))), link.get("table")
    before, source_before = st.session_state.get("table source", (data, source))
    if link.get("data") and data != before and source == source_before:
        link.put("table", None)
    st.session_state["table source"] = (data, link.get("table"))


def _count(frame: pd.DataFrame, columns: int) -> Table:
    names = list(map(str, frame.columns))
    saved = HEADING.fullmatch(names[-1])
    if link.get("data") == "upload" and saved and "upload" in st.session_state:
        with suppress(LabError):  # anything but a saved table is counted like other data
            return compute(compute(Sheet.from_csv, st.session_state["upload"]).table)
    frame, label = choose_label(frame)
    with more():
        weight = choose_weight(frame, "table.weight")
        bins = controls.slider("Bins for numbers", "table.bins", 2, 10, 3)
        alpha = choose_smoothing("table.alpha", 0.0)
    usual = compute(telling_columns, frame, label, weight, columns - 1)
    with run.current().places["data"]:
        chosen = controls.several(
            "Columns", "table.columns", names, usual, max_selections=8, placeholder=", ".join(usual)
        )
    return compute(
        Table.from_frame,
        frame,
        chosen or usual,
        weight=weight,
        bins=bins,
        alpha=alpha,
        limit=MAX_TYPED,
    )


def _read(sheet: Sheet) -> Table:
    """The typed table. If it does not sum to 1, show it as it is and offer to normalise."""
    raw = Table(sheet.states, sheet.read())
    try:
        return compute(sheet.table)
    except LabError:
        if raw.values.any():
            hold_message()
            st.button("Normalise", type="primary", on_click=editor.normalise, args=[sheet])
            show(joint_chart(raw, "As typed"), height=340)
        raise


def _offer_files(table: Table, source: str) -> None:
    if source != "typed":
        st.button(
            "Edit a copy", icon=":material/edit:", on_click=lambda: editor.keep(Sheet.of(table))
        )
    download_csv("Save this table", "table.csv", lambda: Sheet.of(table).to_frame())
    st.file_uploader("Open a saved table", "csv", key="saved table", on_change=_open_saved)


def _open_saved() -> None:
    try:
        if file := st.session_state["saved table"]:
            editor.keep(Sheet.from_csv(file.getvalue()))
    except LabError as problem:
        st.toast(escape.markdown(problem))
