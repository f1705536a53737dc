"""Draw points or type rows. Both end up in the link, as `data.points`."""

import streamlit as st

from engine.data import read_points, read_table, write_points
from engine.data.points import Sketch
from engine.errors import LabError
from engine.figures.sketch import sketch_chart
from ui import data_source, escape
from ui.data_upload import show_notes
from ui.layout import show, warn

EXAMPLE = "x1,x2,y;-1,0.5,0;-0.5,-1,0;1,1.5,1;1.5,-0.5,1"


def points() -> str:
    return data_source.recall("drawn").get("data.points", "")


def canvas() -> None:
    bar = st.container(horizontal=True, vertical_alignment="center")
    try:
        sketch = Sketch.of(points())
    except LabError as error:
        warn(error)
    else:
        brushes = sketch.brushes
        if st.session_state.get("sketch-brush") not in brushes:
            st.session_state["sketch-brush"] = brushes[0]
        bar.segmented_control(
            "Class", brushes, key="sketch-brush", required=True, format_func=escape.markdown,
            label_visibility="collapsed",
        )  # fmt: skip
        bar.caption("Pick a class, then click to add a point. Click a point to remove it.")
        show(sketch_chart(sketch), on_click=_click, height=270)
    bar.button("Clear", on_click=_use, args=("",))


def typing_box() -> None:
    try:
        rows = read_points(points() or EXAMPLE)
    except LabError:
        rows = read_points(EXAMPLE)
    key = f"typed-{hash(points())}"
    with st.form("type", border=False):
        label = "Names first, then a row on each line, with its label last"
        st.text_area(label, rows.to_csv(index=False), key=key, height=170)
        st.form_submit_button("Use these rows", on_click=_take_rows, args=(key,))
    show_notes(st.session_state.pop("typed.notes", []))


def _use(text: str) -> None:
    data_source.switch("drawn", data_source.recall("drawn") | {"data.points": text})


def _click(x: float, y: float) -> None:
    try:
        _use(Sketch.of(points()).clicked(x, y, st.session_state["sketch-brush"]))
    except LabError as error:
        st.toast(escape.markdown(error))


def _take_rows(key: str) -> None:
    try:
        frame = read_table(st.session_state[key].encode(errors="replace"), encoding="utf-8")
        _use(write_points(frame))
        st.session_state["typed.notes"] = frame.attrs["notes"]
    except LabError as error:
        st.session_state["typed.notes"] = [f"These rows were not used. {error}"]
