"""The family and the data, which the views of this page share."""

import pandas as pd
import streamlit as st

from engine.data.roles import propose_weight
from engine.probability.distributions import FAMILIES
from engine.probability.mle.dials import Dial, dials
from engine.probability.mle.sample import (
    Params,
    Sample,
    column_sample,
    drawn_sample,
    suggest_column,
    typed_sample,
)
from ui import controls, link, run
from ui.cache import compute
from ui.data_picker import choose_frame
from ui.layout import more

SOURCES = {"typed": "Typed", "sampled": "Sampled", "file": "File"}
SIZES = [1, 2, 3, 5, 10, 20, 50, 100, 300, 1000, 10_000, 100_000]
EXAMPLES: dict[str, tuple[str, Params]] = {  # values to type, and a truth to sample from
    "bernoulli": ("H, H, T, H, T, H, H, H, T, H", {"p": 0.3}),
    "categorical": ("sun, rain, sun, cloud, sun, sun, cloud, sun", {"p": 0.4}),
    "poisson": ("2, 0, 3, 1, 4, 2", {"rate": 3.0}),
    "exponential": ("0.5, 1", {"rate": 0.5}),
    "gaussian": ("1, 2, 2.5, 4, 5.5", {"mean": 0.0, "variance": 1.0}),
    "laplace": ("1, 2, 2.5, 4, 9", {"location": 0.0, "scale": 1.0}),
    "uniform": ("2, 3.5, 4, 6", {"low": 0.0, "high": 10.0}),
    "gamma": ("0.6, 1.2, 1.9, 2.8, 5.5", {"shape": 2.0, "rate": 0.5}),
}


def choose_sample(source: str, n: int | None = None, seed: int | None = None) -> Sample:
    """The visitor's values. A view that has its own `n` and `seed` passes them, for sampling."""
    names = {id_: family.name.capitalize() for id_, family in FAMILIES.items()}
    if link.get("data") == "upload" and "upload" in st.session_state:
        _open_on_the_file()
    with run.current().places["data"]:  # above the file picker, so that they never move
        family = controls.menu("Family", "sample.family", names, "exponential", then=_new_family)
        source = controls.buttons("Values", "sample.source", SOURCES, source, then=_new_values)
        values, usual = EXAMPLES[family]
        if source == "typed":
            text = controls.text(
                "Typed values", "sample.values", values, label_visibility="collapsed"
            )
            return compute(typed_sample, family, text)
        if source == "sampled":
            n = n or controls.ladder("How many", "sample.n", SIZES, 20)
    if source == "file":
        return _from_table(family, choose_frame("penguins"))
    with more():
        truth = {
            dial.name: turn(
                dial, f"True {dial.label}", f"sample.true.{dial.name}", usual[dial.name]
            )
            for dial in dials(FAMILIES[family], usual)
        }
        seed = choose_seed() if seed is None else seed
    return compute(drawn_sample, family, truth, n or 1, seed)


def choose_seed() -> int:
    return controls.seed("sample.seed")


def turn(dial: Dial, label: str, key: str, default: float) -> float:
    return controls.slider(label, key, dial.low, dial.high, default, dial.step, format="%.12g")


def _open_on_the_file() -> None:
    """A visitor who brings a table and has chosen no values here meets one of its columns."""
    if not (link.get("sample.source") or link.get("sample.values")):
        link.put("sample.source", "file")
        link.put("sample.family", link.get("sample.family") or "gaussian")


def _from_table(family: str, frame: pd.DataFrame) -> Sample:
    columns, usual = list(frame.columns), compute(suggest_column, family, frame)
    with run.current().places["data"]:
        column = controls.menu("Column", "sample.column", columns, usual, then=_new_values)
    counts = {"": "Each row once"} | {c: c for c in frame.select_dtypes("number") if c != column}
    with more():
        weight = controls.menu("Row counts", "sample.weight", counts, propose_weight(frame))
    return compute(column_sample, family, frame, column, weight or None)


def _new_values() -> None:
    link.forget("sample.guess.")


def _new_family() -> None:
    link.forget("sample.true.")
    _new_values()
