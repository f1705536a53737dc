"""Rows that can be split at random, from a table whose rows may stand for many."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from engine.data import Dataset
from engine.errors import LabError


def is_counted(data: Dataset) -> bool:
    """Whether each row stands for a whole number of individuals."""
    return data.weights is None or data.counts is not None


def individuals(data: Dataset, most: int, seed: int = 0) -> Dataset:
    """At most about `most` unweighted rows, with every class among them.

    A row with a count becomes that many rows. With any other weights, each row is kept with a
    chance in proportion to its weight: copies would land on both sides of a split.
    """
    rng, n = np.random.default_rng(seed), len(data.y)
    if data.weights is None and n <= most:
        return data
    if data.counts is None:
        share = np.ones(n) if data.weights is None else data.weights / data.weights.max()
        rows = rng.permutation(np.flatnonzero(rng.random(n) < share))[:most]
    else:
        ends = np.cumsum(data.counts)
        chosen = rng.choice(ends[-1], min(most, ends[-1]), replace=False)
        rows = np.searchsorted(ends, chosen, side="right")
    absent = np.flatnonzero(np.bincount(data.y[rows], minlength=len(data.classes)) == 0)
    rows = np.sort([*rows, *(np.argmax(data.y == c) for c in absent)])
    return replace(data.take(rows), weights=None, weight=None)


def with_columns(frame: pd.DataFrame, columns: dict[str, Any]) -> pd.DataFrame:
    """As `assign`, which cannot take a column named "self"."""
    return pd.DataFrame({**dict(frame.items()), **columns}, index=frame.index)


def with_features(data: Dataset, features: list[str]) -> Dataset:
    if not features:
        raise LabError("The data has no features of that kind. Choose other inputs.")
    return replace(data, roles={c: data.roles[c] for c in features}, trained_on=None)


def without_text(data: Dataset) -> tuple[Dataset, list[str]]:
    """Word counts and measurements need different models, so text counts only on its own."""
    others = [c for c, role in data.roles.items() if role != "text"]
    if 0 < len(others) < len(data.roles):
        return with_features(data, others), ["Text columns are left out here: see the Text view."]
    return data, []


def discrete_features(data: Dataset) -> list[str]:
    """Categories, and numbers with only two values: a bell curve describes neither."""

    def two_valued(name: str) -> bool:
        column = data.frame[name]
        head = column.to_numpy(float, na_value=np.nan)[:20] if column.dtype.kind in "fiu" else []
        return len({x for x in head if x == x}) <= 2 and int(column.nunique()) <= 2

    return [
        name
        for name, role in data.roles.items()
        if role == "category" or (role == "number" and not data.image_shape and two_valued(name))
    ]
