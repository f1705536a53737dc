"""The settings and credit of a built-in set."""

from collections.abc import Callable
from typing import Any

import pandas as pd
import streamlit as st

from engine.data.builtin import Builtin
from engine.data.mail import WORD_MODEL, emails
from ui import controls, escape

SIZES = [10, 20, 50, 100, 200, 300, 500, 1000, 3000, 10_000, 30_000, 100_000]

_CONTROLS: dict[str, Callable[[str, Any], float]] = {
    "n": lambda key, usual: controls.ladder("Rows", key, SIZES, int(usual)),
    "noise": lambda key, usual: controls.slider("Noise", key, 0.0, 3.0, float(usual), 0.05),
    "classes": lambda key, usual: controls.slider("Classes", key, 2, 10, int(usual)),
    "dimensions": lambda key, usual: controls.slider("Features", key, 1, 50, int(usual)),
    "imbalance": lambda key, usual: controls.slider(
        "Imbalance", key, 0.0, 0.95, float(usual), 0.05,
        help="At 0.9, the last class is a tenth the size of the first.",
    ),
    "label_noise": lambda key, usual: controls.slider(
        "Label noise", key, 0.0, 0.5, float(usual), 0.01,
        help="The chance that a row is given a wrong label.",
    ),
    "seed": lambda key, usual: controls.number("Data seed", key, 0, 999_999, int(usual)),
}  # fmt: skip


def choose(builtin: Builtin, defaults: dict[str, Any]) -> dict[str, Any]:
    """The settings that differ from the set's own."""
    st.caption(escape.markdown(builtin.credit))
    chosen: dict[str, Any] = {}
    if builtin.settings:
        columns = st.columns(4)
        for i, (name, usual) in enumerate(builtin.settings.items()):
            with columns[i % 4]:
                value = _CONTROLS[name](f"data.{name}", defaults.get(name, usual))
            chosen |= {name: value} if value != usual else {}
    if builtin.make is emails and st.session_state.get("picker"):
        rates = pd.DataFrame(WORD_MODEL, index=["% of ham words", "% of spam words"])
        st.dataframe(rates)
    return chosen
