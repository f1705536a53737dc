"""Choose the data once. It follows the visitor from page to page.

The control panel holds only a menu and one button. The parts behind that button are in
`data_settings`, `data_upload`, `data_columns` and `data_drawing`. The picker is on every view, so
only the part in sight is drawn.
"""

from contextlib import AbstractContextManager, nullcontext
from typing import Any

import pandas as pd
import streamlit as st

from engine.data import DATASETS, Dataset, load_dataset, load_frame, read_points
from engine.data.names import counted
from engine.data.points import edited_points, points_dataset
from engine.errors import LabError
from ui import (
    controls,
    data_columns,
    data_controls,
    data_drawing,
    data_settings,
    data_source,
    data_upload,
    escape,
    link,
    run,
)
from ui.cache import compute
from ui.layout import warn

TABS = ("Data", "Columns", "Paste", "Draw", "Type")


def choose_data(default: str = "gaussians", **settings: Any) -> Dataset:
    """The visitor's data. Until they choose some, the built-in set `default`.

    `settings` are this view's defaults for the generators and for `standardize`.
    """
    picker = _Picker(default, settings)
    usual = DATASETS[picker.name].standardize if picker.name in DATASETS else picker.name != "drawn"
    with picker.tabs["Columns"]:
        standardize = data_controls.switch(
            picker.shows("Columns"), "Standardise the numbers", "data.standardize",
            settings.get("standardize", usual),
            help="Subtract the mean and divide by the standard deviation. Turn it off to match a "
            "calculation by hand.",
        )  # fmt: skip
    if picker.name in DATASETS:
        data = compute(load_dataset, picker.name, **picker.settings, standardize=standardize)
        picker.preview(data.frame)
    elif picker.name == "drawn":
        data = compute(points_dataset, data_drawing.points(), standardize)
        picker.preview(data.frame)
    else:
        frame = picker.uploaded()
        data = data_columns.choose_roles(
            frame, standardize, picker.label, picker.tabs["Columns"], picker.shows("Columns")
        )
    picker.sum_up(data)
    if picker.shows("Columns"):
        with picker.tabs["Columns"]:
            data_columns.show_encoding(data)
    return data


def choose_frame(default: str = "penguins", **settings: Any) -> pd.DataFrame:
    """The visitor's data as a plain table, for views that pick their own columns."""
    picker = _Picker(default, settings)
    if picker.shows("Columns"):
        with picker.tabs["Columns"]:
            st.caption("This view picks its own columns, and uses them as they are.")
    if picker.name == "upload":
        frame = picker.uploaded()
        picker.summary.caption(f"{counted(len(frame), 'row')}{_noted(frame.attrs['notes'])}")
        return frame
    if picker.name == "drawn":
        frame = compute(read_points, data_drawing.points())
    else:
        frame = compute(load_frame, picker.name, **picker.settings)
    picker.preview(frame)
    return frame


def edit_point(data: Dataset, x: float, y: float, class_index: int) -> None:
    """From a click callback: add a point at (x, y), in X's units, or remove the one there."""
    try:
        points = edited_points(data, x, y, class_index)
    except LabError as error:
        st.toast(escape.markdown(error))
        return
    data_source.switch(
        "drawn", {"data.points": points, "data.standardize": f"{data.standardize:d}"}
    )


class _Picker:
    """Draws all that comes before the data, so that a LabError leaves it in place."""

    def __init__(self, default: str, settings: dict[str, Any]) -> None:
        data_upload.admit()
        upload = st.session_state.get("upload")
        names = {name: builtin.title for name, builtin in DATASETS.items()}
        names |= {"drawn": "Drawn or typed"} | ({} if upload is None else {"upload": "Your table"})
        with run.current().places["data"]:
            self.name = controls.menu("Data", "data", names, default, then=data_source.resume)
            box = st.popover("Upload or adjust", width="stretch", key="picker", on_change="rerun")
            if self.name == "upload":
                self.label = st.container()
            self.summary = st.container()
        data_source.remember(self.name)
        self.open = bool(box.open)
        if link.get("data") == "upload" and upload is None:
            with self.summary:
                warn(f"A link cannot carry a file, so this is {names[self.name]}. Upload the file.")
        if (refusal := data_upload.refusal()) and not self.open:
            with self.summary:
                warn(refusal)

        with box, st.container(width=660, key="picker-body"):
            data_upload.uploader()
            self._lay_tabs()
        with self.tabs["Data"]:
            builtin = DATASETS.get(self.name)
            self.settings = (
                data_settings.choose(builtin, settings, self.shows("Data")) if builtin else {}
            )
        for tab, draw in (
            ("Paste", data_upload.paste_box),
            ("Draw", data_drawing.canvas),
            ("Type", data_drawing.typing_box),
        ):
            if self.shows(tab):
                with self.tabs[tab]:
                    draw()

    def _lay_tabs(self) -> None:
        state, key = st.session_state, data_source.TAB
        if not (self.open and state.get("picker-was-open")):  # undrawn tabs forget which is open
            state[key] = state.get(key, TABS[0])
        state["picker-was-open"], self.tab = self.open, state.get(key, TABS[0])
        self.tabs: dict[str, AbstractContextManager[Any]] = dict.fromkeys(TABS, nullcontext())
        if self.open:
            self.tabs.update(zip(TABS, st.tabs(TABS, key=key, on_change="rerun"), strict=True))

    def shows(self, tab: str) -> bool:
        return self.open and tab == self.tab

    def uploaded(self) -> pd.DataFrame:
        with self.tabs["Data"]:
            frame = data_upload.read(self.shows("Data"))
        self.preview(frame)
        return frame

    def preview(self, frame: pd.DataFrame) -> None:
        if self.shows("Data"):
            with self.tabs["Data"]:
                self.notes = st.container()
                data_columns.show_rows(frame)

    def sum_up(self, data: Dataset) -> None:
        scaled = data.standardize and "number" in data.roles.values()
        sizes = f"{counted(len(data.y), 'row')}, {counted(len(data.roles), 'feature')}"
        notes = [*data.frame.attrs.get("notes", []), *data.notes]
        filled = f", {counted(data.gaps, 'gap')} filled" if data.gaps else ""
        self.summary.caption(f"{sizes}{', standardised' * scaled}{filled}{_noted(notes)}")
        if self.shows("Data"):
            with self.notes:
                data_upload.show_notes(data.notes)
        if self.name == "upload" and data.warnings:
            with self.summary:
                warn(data.warnings[0])


def _noted(notes: list[str]) -> str:
    return f". **See {counted(len(notes), 'note')}** in Upload or adjust." if notes else ""
