"""From the columns of a data frame to states and counts."""

from collections.abc import Sequence
from itertools import islice
from math import log, prod
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import xlogy

from engine.arrays import Floats, Ints
from engine.errors import LabError
from engine.probability.notation import find, read_number
from engine.probability.table import EXACT_CELLS, Cells, check_size

MAX_STATES = 100
FEW_VALUES = 10  # numbers with no more values than this are never binned


def count_rows(
    frame: pd.DataFrame,
    variables: Sequence[str] | None,
    weight: str | None,
    bins: int | None,
    limit: int,
) -> tuple[dict[str, list[str]], Cells]:
    """Each variable's states, and the weight of the rows in each cell."""
    columns = {str(name): column for name, column in frame.items()}
    weight = None if weight is None else find(weight, columns, "column")
    chosen = [name for name in columns if name != weight] if variables is None else variables
    names = [find(name, columns, "column") for name in chosen]
    if not names or frame.empty:
        raise LabError("Choose at least one column, of a table with at least one row.")
    if len({*names, weight}) <= len(names):
        raise LabError("Use each column once: as one variable, or as the weight.")
    coded = {name: code_column(columns[name], bins, weight is not None) for name in names}
    states = {name: own for name, (own, _) in coded.items()}
    size = check_size(states, limit)
    cell = np.ravel_multi_index([c for _, c in coded.values()], [*map(len, states.values())])
    if weight is None:
        counts: Cells = np.bincount(cell, minlength=size)
    else:
        # Each distinct weight is read once, as it was written, so that 0.1 + 0.2 is 0.3.
        which, weights = pd.factorize(columns[weight], use_na_sentinel=False)
        if len(weights) > EXACT_CELLS and weights.dtype.kind in "fiu" and (weights >= 0).all():
            return states, np.bincount(cell, columns[weight].to_numpy(float), size)
        exact = [read_number(str(w), f"A weight in {weight}") for w in weights]
        pairs, times = np.unique(cell * len(exact) + which, return_counts=True)
        counts = np.zeros(size, dtype=object)
        for pair, n in zip(pairs.tolist(), times.tolist(), strict=True):
            counts[pair // len(exact)] += n * exact[pair % len(exact)]
    return states, counts if size <= EXACT_CELLS else counts.astype(float)


def telling_columns(
    frame: pd.DataFrame, label: str, weight: str | None = None, most: int = 1
) -> list[str]:
    """The columns that say most about the label, by BIC on a sample, and then the label."""
    sample = frame.sample(min(len(frame), 2_000), random_state=0)
    weights = np.ones(len(sample))
    if weight is not None:
        weights = pd.to_numeric(sample[weight], errors="coerce").fillna(0).clip(0).to_numpy(float)
    names = [label, *frame.columns[:200]]
    coded = {name: own for name in names if (own := _try_coding(sample[name], weight))}
    classes, y = coded.get(label, ([""], np.zeros(len(sample), dtype=int)))

    def merit(name: str) -> float:
        states, x = coded[name]
        shape = (len(states), len(classes))
        n = np.bincount(x * shape[1] + y, weights, prod(shape)).reshape(shape)
        fit = xlogy(n, n).sum() - xlogy(n.sum(axis=1), n.sum(axis=1)).sum()
        return float(fit - (shape[0] - 1) * max(shape[1] - 1, 1) * log(n.sum() + 1) / 2)

    others = [n for n, (own, _) in coded.items() if n not in (label, weight) and 1 < len(own) <= 12]
    ranked = sorted(others, key=merit, reverse=True)
    # A sample of an id column looks like any other numbers, so the whole column is checked.
    best = list(islice((n for n in ranked if _try_coding(frame[n], weight)), most))
    return [*best[:1], *[label] * (label in coded and label != weight), *best[1:]]


def _try_coding(column: pd.Series, weight: str | None) -> tuple[list[str], Ints] | None:
    try:
        return code_column(column, 3, weight is not None)
    except LabError:
        return None


def split_at(frame: pd.DataFrame, column: str, threshold: float) -> pd.DataFrame:
    """The frame, with a column of numbers cut into two states. Gaps stay gaps."""
    x, split = frame[column].to_numpy(float, na_value=np.nan), frame.copy(deep=False)
    states = [f"up to {_name(threshold)}", f"over {_name(threshold)}"]
    split[column] = pd.Categorical.from_codes(np.where(np.isnan(x), -1, x > threshold), states)
    return split


def code_column(column: pd.Series, bins: int | None, weighted: bool) -> tuple[list[str], Ints]:
    """States and each row's place among them. Numbers ascend, and text keeps the file's order."""
    numeric = column.dtype.kind in "fiu"
    ordered = numeric or column.dtype.kind == "b" or isinstance(column.dtype, pd.CategoricalDtype)
    codes, values = pd.factorize(column, sort=ordered)
    unique = len(values) == len(column) > 30 and not weighted
    if unique and (not numeric or (np.diff(values) == 1).all()):
        raise LabError(
            f"{column.name} has {len(values):,} values, one for each row, like an id. "
            "It cannot be a variable: choose another column."
        )
    if numeric and bins and len(values) > max(bins, FEW_VALUES):
        states, within = _binned(column.to_numpy(float, na_value=np.nan), bins)
        codes = np.where(codes < 0, -1, within)
    elif len(values) > MAX_STATES:
        advice = "Cut it into bins." if numeric else "Choose another column."
        raise LabError(
            f"{column.name} has {len(values):,} different values, and a variable can have "
            f"{MAX_STATES} states. {advice}"
        )
    else:
        states = [_name(value) for value in values]
    if (codes < 0).any():
        gap = "missing"
        while gap in states:
            gap += "?"
        states, codes = [*states, gap], np.where(codes < 0, len(states), codes)
    return states, codes


def _binned(x: Floats, bins: int) -> tuple[list[str], Ints]:
    """Bins of about equal count, each holding its upper edge. The edges are as their names say."""
    if not 2 <= bins <= MAX_STATES:
        raise LabError(f"Use between 2 and {MAX_STATES} bins.")
    seen = x[np.isfinite(x)]
    cuts = np.quantile(seen, np.arange(1, bins) / bins, method="lower")
    cuts = np.unique(np.minimum(cuts, seen[seen < seen.max()].max()))
    below = np.searchsorted(np.sort(seen), cuts, side="right")
    for digits in range(2, 18):  # the shortest edges that move under 1% of the rows
        edges = np.array([float(f"{cut:.{digits}g}") for cut in cuts])
        moved = np.abs(np.searchsorted(np.sort(seen), edges, side="right") - below)
        if moved.max() <= len(seen) / 100 and len(set(edges)) == len(cuts):
            break
    names = [_name(edge) for edge in edges]
    between = map("{} to {}".format, names, names[1:])
    return [f"up to {names[0]}", *between, f"over {names[-1]}"], np.searchsorted(edges, x)


def _name(value: Any) -> str:
    return str(value).removesuffix(".0") if isinstance(value, float | np.floating) else str(value)
