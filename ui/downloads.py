"""Files that a visitor takes away. Each is built only when its button is clicked."""

from collections.abc import Callable

import pandas as pd
import streamlit as st

from ui import escape


def to_csv(frame: pd.DataFrame) -> bytes:
    """With a byte-order mark, so that Excel reads it as UTF-8, and with no live formulas."""
    safe = frame.apply(
        lambda column: column if column.dtype.kind in "fiub" else column.map(escape.cell)
    )
    return str(safe.rename(columns=escape.cell).to_csv(index=False, lineterminator="\r\n")).encode(
        "utf-8-sig"
    )


def download(label: str, name: str, make: Callable[[], str | bytes]) -> None:
    st.download_button(label, make, name, on_click="ignore", icon=":material/download:")


def download_csv(label: str, name: str, make: Callable[[], pd.DataFrame]) -> None:
    download(label, name, lambda: to_csv(make()))
