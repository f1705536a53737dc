"""Choose the data once. It follows the visitor from page to page."""

import streamlit as st

from engine.data import DATASETS, Dataset, load_dataset, read_table
from ui import controls, link, run
from ui.cache import compute
from ui.calls import Upload


def choose_data(default: str = "gaussians", **settings: float) -> Dataset:
    """The visitor's data. Until they choose some, the built-in set `default`, with `settings`."""
    with run.current().places["data"]:
        upload = st.session_state.get("upload")
        name = controls.menu("Data", "data", [*DATASETS, *["upload"] * bool(upload)], default)
        with st.popover("Upload a file", width="stretch"):
            st.file_uploader("Your table", key="uploader", on_change=_keep_upload)
        if name != "upload" or upload is None:
            return compute(load_dataset, name, **(settings if name == default else {}))
        frame = compute(read_table, upload)
        label = controls.menu("Label", "data.label", list(frame.columns), frame.columns[-1])
        return compute(Dataset.from_frame, frame, label=label)


def _keep_upload() -> None:
    if file := st.session_state["uploader"]:
        st.session_state["upload"] = Upload(file.getvalue(), file.name)
        link.put("data", "upload")
