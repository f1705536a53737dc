"""Choose the data once. It follows the visitor from page to page."""

from typing import Any

import pandas as pd
import streamlit as st

from engine.data import DATASETS, Dataset, load_dataset, load_frame, read_points, read_table
from engine.data.points import edited_points, points_dataset
from engine.data.roles import propose_label
from engine.errors import LabError
from ui import controls, escape, link, run
from ui.cache import compute
from ui.calls import Upload


def choose_data(default: str = "gaussians", **settings: Any) -> Dataset:
    """The visitor's data. Until they choose some, the built-in set `default`.

    `settings` are this view's defaults for the generators and for `standardize`.
    """
    name, chosen = _choose(default, settings)
    if name in DATASETS:
        return compute(load_dataset, name, **chosen)
    if name == "drawn":
        return compute(points_dataset, link.get("data.points") or "", **chosen)
    frame = compute(read_table, st.session_state["upload"])
    with run.current().places["data"]:
        label = controls.menu("Label", "data.label", list(frame.columns), propose_label(frame))
    return compute(Dataset.from_frame, frame, label=label, **chosen)


def choose_frame(default: str = "penguins", **settings: Any) -> pd.DataFrame:
    """The visitor's data as a plain table, for views that pick their own columns."""
    name, chosen = _choose(default, settings)
    if name in DATASETS:
        return compute(load_frame, name, **chosen)
    if name == "drawn":
        return compute(read_points, link.get("data.points") or "")
    return compute(read_table, st.session_state["upload"])


def edit_point(data: Dataset, x: float, y: float, class_index: int) -> None:
    """From a click callback: add a point at (x, y), in X's units, or remove the one there."""
    try:
        points = edited_points(data, x, y, class_index)
    except LabError as error:
        st.toast(escape.markdown(error))
        return
    link.forget("data.")
    link.put("data", "drawn")
    link.put("data.points", points)
    link.put("data.standardize", str(int(data.standardize)))


def _choose(default: str, settings: dict[str, Any]) -> tuple[str, dict[str, Any]]:
    with run.current().places["data"]:
        names = {name: builtin.title for name, builtin in DATASETS.items()} | {"drawn": "Drawn"}
        names |= {"upload": "Your upload"} if "upload" in st.session_state else {}
        name = controls.menu("Data", "data", names, default, then=lambda: link.forget("data."))
        with st.popover("Upload or adjust", width="stretch"):
            st.file_uploader("Your table", key="uploader", on_change=_keep_upload)
            builtin = DATASETS.get(name)
            chosen = {}
            for key, usual in builtin.settings.items() if builtin else ():
                low, high = _RANGES[key]
                usual = type(low)(settings.get(key, usual))
                chosen[key] = controls.number(key, f"data.{key}", low, high, usual)
            usual = settings.get("standardize", builtin.standardize if builtin else name != "drawn")
            chosen["standardize"] = controls.switch("Standardise", "data.standardize", usual)
    return name, chosen


_RANGES: dict[str, tuple[Any, Any]] = {
    "n": (10, 100_000),
    "noise": (0.0, 3.0),
    "classes": (2, 10),
    "dimensions": (1, 50),
    "imbalance": (0.0, 0.95),
    "label_noise": (0.0, 0.5),
    "seed": (0, 999_999),
}


def _keep_upload() -> None:
    if file := st.session_state["uploader"]:
        st.session_state["upload"] = Upload(file.getvalue(), file.name)
        link.forget("data.")
        link.put("data", "upload")
