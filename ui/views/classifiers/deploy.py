"""The last step of Build: predict for a second file."""

import streamlit as st

from engine.classify.deployment import predict_rows, rows_to_try
from engine.classify.evaluation import Split
from engine.classify.recipe import Fitted
from engine.data import read_table
from engine.figures.classifiers.build import predictions_chart
from ui import escape, link
from ui.cache import compute
from ui.calls import Upload
from ui.data_upload import reading_menus, reading_options
from ui.downloads import download_csv
from ui.layout import details, facts, say, show

KEPT = "build.new rows"


def draw(fitted: Fitted, split: Split, threshold: float) -> None:
    upload = st.session_state.get(KEPT)
    buttons = st.container(horizontal=True)
    with buttons:
        with st.popover("Add new rows", icon=":material/upload:"):
            label = "A table with the same feature columns, in any order"
            st.file_uploader(label, key="new-rows", on_change=_keep)
            if upload is not None:
                reading_menus(upload, "new.")
        if upload is not None:
            st.button("Remove the file", on_click=st.session_state.pop, args=(KEPT, None))

    if upload is None:
        frame = compute(rows_to_try, split)
    else:
        frame = compute(read_table, upload, **reading_options(upload, "new."))
    result = compute(predict_rows, fitted, frame, threshold)
    with buttons:
        download_csv("Download predictions", "predictions.csv", result.numbers)
    show(predictions_chart(result), height=340)

    source = "sample rows, until you add your own"
    if upload is not None:
        source = f"rows of {escape.markdown(upload.name)}"
    facts(new_rows=len(frame))
    say(
        f"Predictions for **{len(frame):,}** {source}. Columns are matched by name, and are "
        "coded exactly as in training."
    )
    if result.notes:
        st.caption(escape.markdown(" ".join(result.notes[:12])))
    details("The first predictions").dataframe(result.numbers().head(200), hide_index=True)


def _keep() -> None:
    if file := st.session_state["new-rows"]:
        link.forget("new.")
        st.session_state[KEPT] = Upload(file.getvalue(), file.name)
