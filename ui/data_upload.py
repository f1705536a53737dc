"""Take in a file or pasted cells, and let the visitor overrule how it is read.

A new table waits as `_Waiting` until it has been read, so a refusal leaves the old data in place.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

import pandas as pd
import streamlit as st

from engine.data import read_table
from engine.data.reading.delimited import ENCODINGS, SEPARATORS
from engine.data.reading.workbook import sheet_names
from engine.errors import LabError
from ui import controls, data_source, escape, link
from ui.cache import Recent, compute
from ui.calls import Upload
from ui.layout import warn

R = TypeVar("R")

WAITING, RETRY = "upload.waiting", "data.retry."
AUTOMATIC = {"auto": "Automatic"}
_SEPARATORS = {name: mark for mark, name in SEPARATORS.items()} | {"none": ""}
_MENUS: dict[str, tuple[str, dict[str, str]]] = {
    "encoding": ("Encoding", ENCODINGS),
    "separator": ("Separator", {name: name.capitalize() for name in _SEPARATORS}),
    "header": ("Header row", {"0": "None"} | {str(k): f"Row {k}" for k in range(1, 101)}),
    "decimal": ("Decimal mark", {"point": "Point, 1.5", "comma": "Comma, 1,5"}),
}


@dataclass
class _Waiting:
    upload: Upload
    problem: str | None = None


def uploader() -> None:
    st.file_uploader(
        "Your own table: CSV, TSV, text, Excel or ARFF. It stays in memory, and only you see it.",
        key="uploader",
        on_change=_take_file,
    )
    if waiting := st.session_state.get(WAITING):
        with st.container(border=True):
            warn(refusal())
            reading_menus(waiting.upload, RETRY, then=lambda: setattr(waiting, "problem", None))
            st.button("Discard this file", on_click=_discard)


def paste_box() -> None:
    with st.form("paste", border=False):
        st.text_area("Copy cells in a spreadsheet and paste them here", key="pasted", height=170)
        st.form_submit_button("Use these cells", on_click=_take_cells)


def admit() -> None:
    """Make a waiting table the visitor's data, if it can be read."""
    waiting = st.session_state.get(WAITING)
    if waiting is None or waiting.problem:
        return
    try:
        compute(read_table, waiting.upload, **reading_options(waiting.upload, RETRY))
    except LabError as error:
        waiting.problem = str(error)
        return
    settings = link.settings().items()
    data_source.switch(
        "upload", {k.replace(RETRY, "data."): v for k, v in settings if k.startswith(RETRY)}
    )
    st.session_state["upload"] = st.session_state.pop(WAITING).upload
    st.session_state[data_source.TAB] = "Data"


def refusal() -> str:
    waiting = st.session_state.get(WAITING)
    return f"{waiting.upload.name} was not loaded. {waiting.problem}" if waiting else ""


def read(shown: bool) -> pd.DataFrame:
    """The upload as a frame. If `shown`, also what was understood and the means to overrule it."""
    upload = st.session_state["upload"]
    if shown:
        reading_menus(upload, "data.")
    frame = compute(read_table, upload, **reading_options(upload, "data."))
    if shown:
        st.caption(escape.markdown(f"Read {upload.name} as {_understood(frame.attrs['reading'])}."))
        show_notes(frame.attrs["notes"])
    return frame


def show_notes(notes: list[str]) -> None:
    if notes:
        with st.container(height=150 if len(notes) > 5 else "content", border=False):
            st.markdown("\n".join(f"- {escape.markdown(note)}" for note in notes))


def once(upload: Upload, question: str, answer: Callable[[], R]) -> R:
    """A small fact about an upload, kept in its owner's session."""
    facts: Recent = st.session_state.setdefault("cache.facts", Recent(16))
    return facts.get(f"{upload.digest} {question}", answer)


def _sheets(upload: Upload) -> list[str]:
    return once(upload, "sheets", lambda: sheet_names(upload))


def _choices(upload: Upload) -> dict[str, tuple[str, dict[str, str]]]:
    if sheets := _sheets(upload):
        menu = ("Sheet", {str(k): name for k, name in enumerate(sheets, 1)})
        return {"sheet": menu, "header": _MENUS["header"], "decimal": _MENUS["decimal"]}
    return _MENUS


def reading_menus(upload: Upload, prefix: str, then: Callable[[], None] | None = None) -> None:
    choices = _choices(upload)
    for column, (key, (label, options)) in zip(
        st.columns(len(choices)), choices.items(), strict=True
    ):
        with column:
            controls.menu(label, prefix + key, AUTOMATIC | options, then=then)
    if prefix == "data.":
        controls.switch("Merge labels that differ only in case or spaces", "data.merge", True)


def reading_options(upload: Upload, prefix: str) -> dict[str, Any]:
    """The link's settings as arguments of `read_table`."""
    meanings: dict[str, Callable[[str], Any]] = {
        "sheet": lambda number: _sheets(upload)[int(number) - 1],
        "encoding": str,
        "separator": _SEPARATORS.get,
        "header": int,
        "decimal": {"point": ".", "comma": ","}.get,
    }
    options = {
        key: meanings[key](chosen)
        for key, (_, ids) in _choices(upload).items()
        if (chosen := link.get(prefix + key) or "") in ids
    }
    return options | ({"merge": False} if link.get(prefix + "merge") == "0" else {})


def _understood(reading: dict[str, Any]) -> str:
    parts = [f"sheet {reading['sheet']}" if "sheet" in reading else f"{reading['encoding']} text"]
    if "separator" in reading:
        parts.append(f"separator: {SEPARATORS.get(reading['separator'], 'none')}")
    if "header" in reading:
        parts.append(f"header in row {reading['header']}" if reading["header"] else "no header")
    return ", ".join(parts)


def _wait(upload: Upload) -> None:
    _discard()
    st.session_state[WAITING] = _Waiting(upload)


def _discard() -> None:
    st.session_state.pop(WAITING, None)
    link.forget(RETRY)


def _take_file() -> None:
    if file := st.session_state["uploader"]:
        _wait(Upload(file.getvalue(), file.name))


def _take_cells() -> None:
    _wait(Upload(st.session_state["pasted"].encode(errors="replace"), "pasted.txt"))
