"""An upload's label and roles, and how any set's columns are coded."""

from contextlib import suppress
from typing import Any

import orjson
import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from engine.data import Dataset
from engine.data.encoding import WORDS
from engine.data.names import counted, listed, spell
from engine.data.roles import ROLES, is_measurement, propose_label, propose_role, propose_threshold
from ui import controls, link
from ui.cache import compute
from ui.data_upload import once, show_notes

VOCABULARIES = [10, 30, 100, 300, 1000, 3000]
PREVIEW_ROWS, PREVIEW_COLUMNS = 100, 100


def choose_roles(
    frame: pd.DataFrame, standardize: bool, panel: DeltaGenerator, tab: DeltaGenerator, shown: bool
) -> Dataset:
    """The label goes in `panel` and the rest in `tab`, whose table is built only if `shown`."""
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
        if thresholds and controls.switch("Split the label at a threshold", "data.split", many):
            with panel:
                options["threshold"] = controls.number(
                    "Split the label at", "data.threshold", *thresholds, format="%g"
                )
        if wordy or "text" in roles.values():
            options["words"] = controls.ladder("Words counted", "data.words", VOCABULARIES, WORDS)
    data = None
    try:
        data = compute(Dataset.from_frame, frame, label, standardize=standardize, **options)
    finally:  # the table is the way out of a bad choice
        if shown:
            with tab:
                _role_table(frame, label, roles, data, f"{upload.digest} {label} {read_as}")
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


def _role_table(
    frame: pd.DataFrame, label: str, roles: dict[str, str], data: Dataset | None, identity: str
) -> None:
    """The editor keeps its first table while it is open, so that quick edits are not lost."""
    key = f"roles-{hash(identity)}"
    if key not in st.session_state:
        if data is None:
            now = {c: roles.get(c) or propose_role(frame[c])[0] for c in frame}
        else:
            now = {c: "weight" if c == data.weight else data.roles.get(c, "ignored") for c in frame}
        top = frame.head(20)
        st.session_state["roles.table"] = pd.DataFrame(
            {
                "column": list(frame),
                "role": list((now | {label: "label"}).values()),
                "values": [listed(map(spell, top[c].dropna().unique()[:4]))[:80] for c in top],
            }
        )

    def changed() -> None:
        chosen = _roles()
        for row, edit in st.session_state[key]["edited_rows"].items():
            name, role = frame.columns[int(row)], edit.get("role")
            if role == "label":
                link.put("data.label", name)
                _new_label()
            elif role and name != label:
                chosen[name] = role
        link.put("data.roles", orjson.dumps(chosen).decode() if chosen else None)

    role = st.column_config.SelectboxColumn("role (click to change)", options=ROLES, required=True)
    st.data_editor(
        st.session_state["roles.table"], key=key, on_change=changed, hide_index=True,
        disabled=["column", "values"], column_config={"role": role},
        height=min(35 * frame.shape[1] + 36, 245),
    )  # fmt: skip
