"""An upload's label and roles, and how any set's columns are coded."""

from contextlib import AbstractContextManager, suppress
from typing import Any

import orjson
import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from engine.data import Dataset
from engine.data.encoding import WORDS
from engine.data.names import counted, fold, listed, quoted
from engine.data.roles import ROLES, is_measurement, propose_label, propose_role, propose_threshold
from ui import controls, data_controls, escape, link
from ui.cache import compute
from ui.data_upload import once, show_notes

VOCABULARIES = [10, 30, 100, 300, 1000, 3000]
PREVIEW_ROWS, PREVIEW_COLUMNS = 100, 100
MENUS_AT_ONCE = 24


def choose_roles(
    frame: pd.DataFrame,
    standardize: bool,
    panel: DeltaGenerator,
    tab: AbstractContextManager[Any],
    shown: bool,
) -> Dataset:
    """The label goes in `panel` and the rest in `tab`, which is drawn only if `shown`."""
    upload = st.session_state["upload"]
    read_as = repr([frame.attrs, frame.shape])
    proposed = once(upload, f"label {read_as}", lambda: propose_label(frame))
    with panel:
        label = controls.menu("Label", "data.label", list(frame), proposed, then=_new_label)
    roles = {c: role for c, role in _roles().items() if c in frame and c != label}
    many, thresholds, wordy = once(
        upload,
        f"about {label} {read_as}",
        lambda: (
            is_measurement(frame[label]),
            propose_threshold(frame[label]),
            any(propose_role(frame[c], frame.shape[1] < 4)[0] == "text" for c in frame),
        ),
    )
    options: dict[str, Any] = {"roles": roles} if roles else {}
    with tab:
        if thresholds and data_controls.switch(
            shown, "Split the label at a threshold", "data.split", many
        ):
            with panel:
                options["threshold"] = controls.number(
                    "Split the label at", "data.threshold", *thresholds, format="%g"
                )
        if wordy or "text" in roles.values():
            options["words"] = data_controls.ladder(
                shown, "Words counted", "data.words", VOCABULARIES, WORDS
            )
    data = None
    try:
        data = compute(Dataset.from_frame, frame, label, standardize=standardize, **options)
    finally:  # the menus are the way out of a bad choice
        if shown:
            with tab:
                _role_menus(frame, label, roles, data)
    return data


def show_rows(frame: pd.DataFrame) -> None:
    st.dataframe(frame.iloc[:PREVIEW_ROWS, :PREVIEW_COLUMNS], hide_index=True, height=210)
    cut = len(frame) > PREVIEW_ROWS or frame.shape[1] > PREVIEW_COLUMNS
    size = f"{counted(len(frame), 'row')} and {counted(frame.shape[1], 'column')}"
    st.caption(f"The first of {size}." if cut else f"{size}.")


def show_encoding(data: Dataset) -> None:
    show_notes([*data.warnings, *data.notes, *data.encoding.notes(data.frame)])
    st.dataframe(data.encoding.describe(), hide_index=True, height="auto")
    st.caption(
        "These figures use every row. Wherever rows are held out, they are worked out again from "
        "the training rows alone."
    )


def _roles() -> dict[str, str]:
    with suppress(ValueError, AttributeError):
        roles = orjson.loads(link.get("data.roles") or "{}")
        return {c: role for c, role in roles.items() if role in ROLES and role != "label"}
    return {}


def _new_label() -> None:
    link.put("data.split", None)
    link.put("data.threshold", None)


def _role_menus(
    frame: pd.DataFrame, label: str, roles: dict[str, str], data: Dataset | None
) -> None:
    """A menu for each column, because `st.data_editor` drops quick edits in a busy browser."""
    names = list(frame)
    if len(names) > MENUS_AT_ONCE:
        wanted = fold(st.text_input("Find a column by name", key="role-search"))
        found = [name for name in names if wanted in fold(name)]
        names = found[:MENUS_AT_ONCE]
        st.caption(f"Showing {len(names)} of {counted(len(found), 'column')}.")
    row = st.container(horizontal=True, vertical_alignment="bottom")
    for name in names:
        if name == label:
            role = "label"
        elif data is None:
            role = roles.get(name) or propose_role(frame[name])[0]
        else:
            role = "weight" if name == data.weight else data.roles.get(name, "ignored")
        key = f"role-{hash(name)}"
        if st.session_state.get(key) != role:
            st.session_state[key] = role
        values = listed(map(quoted, frame[name].head(20).dropna().unique()[:4]))
        row.selectbox(
            escape.markdown(name), ROLES, key=key, on_change=_set_role, args=(name, key),
            help=escape.markdown(f"Such as {values}") if values else None,
            disabled=name == label, width=150,
        )  # fmt: skip


def _set_role(name: str, key: str) -> None:
    role = st.session_state[key]
    if role == "label":
        link.put("data.label", name)
        _new_label()
    else:
        link.put("data.roles", orjson.dumps(_roles() | {name: role}).decode())
