"""Rows that give themselves away as totals by their arithmetic."""

import numpy as np
import pandas as pd

from engine.data.reading.grid import TOTAL

MOST_SEARCHED = 100_000  # rows: a longer table is no report with subtotals


def rows_of_sums(frame: pd.DataFrame) -> list[int]:
    return _named_totals(frame) or [len(frame) - 1] * _ends_in_sums(frame)


def _named_totals(frame: pd.DataFrame) -> list[int]:
    """Rows such as "East Total", if each sums the group above it or, at the top, all the rest."""
    if not 4 < len(frame) <= MOST_SEARCHED:
        return []
    named = np.zeros(len(frame), bool)
    for _, column in frame.select_dtypes("str").items():
        named |= column.str.contains(r"(?i)^(?:sub-? ?)?total|total$", na=False).to_numpy(bool)
    if not 0 < named.sum() <= len(frame) / 2:
        return []
    numbers = frame.select_dtypes("number").to_numpy(float)
    running = np.nancumsum(np.where(named[:, None], 0, numbers), axis=0)[named]
    groups, whole = np.diff(running, axis=0, prepend=0), np.nansum(numbers[~named], axis=0)
    given = numbers[named]
    agrees = np.isclose(given, groups, 1e-6, 0) | np.isclose(given, whole, 1e-6, 0)
    each = (agrees | np.isnan(given)).all() and (agrees & (given != 0)).any(axis=1).all()
    return np.flatnonzero(named).tolist() if each else []


def _ends_in_sums(frame: pd.DataFrame) -> bool:
    """Whether the last row is a totals row by its arithmetic."""
    sums = 0
    for _, column in frame.items():
        if pd.isna(last := column.iloc[-1]):
            continue
        if isinstance(last, str) and TOTAL.fullmatch(last):
            sums += 1
            continue
        if column.dtype.kind not in "fi" or not np.isclose(column.iloc[:-1].sum(), last, 1e-6, 0):
            return False
        sums += int(last not in (0, *column.iloc[:-1].agg(["min", "max"])))
    last_row = frame.iloc[-1]
    marked = last_row.hasnans or any(isinstance(cell, str) for cell in last_row)
    enough = len(frame) > (3 if marked else 8)  # a few small numbers can add up by chance
    return enough and sums + bool(last_row.hasnans and len(frame) > 5) >= 2
