"""The settings and credit of a built-in set."""

from collections.abc import Sequence
from contextlib import nullcontext
from itertools import cycle
from typing import Any

import pandas as pd
import streamlit as st

from engine.data.builtin import Builtin
from engine.data.mail import WORD_MODEL, emails
from ui import controls, data_controls, escape

SIZES = [10, 20, 50, 100, 200, 300, 500, 1000, 3000, 10_000, 30_000, 100_000]

_RANGES: dict[str, tuple[str, float, float, float, str | None]] = {  # label, ends, step, help
    "noise": ("Noise", 0.0, 3.0, 0.05, None),
    "classes": ("Classes", 2, 10, 1, None),
    "dimensions": ("Features", 1, 50, 1, None),
    "imbalance": (
        "Imbalance",
        0.0,
        0.95,
        0.05,
        "At 0.9, the last class is a tenth the size of the first.",
    ),
    "label_noise": ("Label noise", 0.0, 0.5, 0.01, "The chance that a row is given a wrong label."),
    "seed": ("Data seed", 0, 999_999, 1, None),
}


def choose(builtin: Builtin, defaults: dict[str, Any], shown: bool) -> dict[str, Any]:
    """The settings that differ from the set's own. Nothing is drawn unless `shown`."""
    if shown:
        st.caption(escape.markdown(builtin.credit))
    columns: Sequence[Any] = st.columns(4) if shown and builtin.settings else [nullcontext()]
    chosen: dict[str, Any] = {}
    for column, (name, usual) in zip(cycle(columns), builtin.settings.items()):
        with column:
            value = _setting(name, defaults.get(name, usual), shown)
        chosen |= {name: value} if value != usual else {}
    if shown and builtin.make is emails:
        st.dataframe(pd.DataFrame(WORD_MODEL, index=["% of ham words", "% of spam words"]))
    return chosen


def _setting(name: str, default: float, shown: bool) -> float:
    key = f"data.{name}"
    if name == "n":
        return data_controls.ladder(shown, "Rows", key, SIZES, int(default))
    label, low, high, step, hint = _RANGES[name]
    draw = controls.number if name == "seed" else controls.slider
    return data_controls.ranged(
        shown, draw, label, key, low, high, type(low)(default), step=step, help=hint
    )
