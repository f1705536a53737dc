"""The two matrix products of naive Bayes on counts, for dense or compressed sparse rows.

Each takes X for its shape and `cells` for its values, so that X is never copied or converted.
"""

from typing import Any

import numpy as np

from engine.arrays import Floats, Ints
from engine.formulas.compiler import kernel


def cells_of(X: Any) -> Any:
    """The values that X stores."""
    return X if isinstance(X, np.ndarray) else X.data


def class_totals(X: Any, cells: Any, y: Ints, weights: Floats | None) -> Floats:
    """The weighted sum of each class's rows."""
    weights, k = np.ones(len(y)) if weights is None else weights, y.max() + 1
    if isinstance(X, np.ndarray):
        return np.asarray(((y == np.arange(k)[:, None]) * weights) @ cells)
    totals = np.zeros((k, X.shape[1]))
    _add_rows(X.indptr, X.indices, cells, y, weights, totals)
    return totals


def times(table: Floats, X: Any, cells: Any) -> Floats:
    """A row for each class: its row of the table times each row of X.

    In a sparse X a negative cell makes its row NaN, which spares a pass to look for them.
    """
    if isinstance(X, np.ndarray):
        return np.asarray(table @ cells.T)
    pairs = np.resize(table, ((len(table) + 1) // 2, 2, X.shape[1]))  # an odd row gets a partner
    result = np.empty((len(pairs), 2, X.shape[0]))
    _dot_rows(X.indptr, X.indices, cells, pairs.transpose(0, 2, 1).reshape(len(pairs), -1), result)
    return result.reshape(-1, X.shape[0])[: len(table)]


# Unsigned positions spare the compiled loops a test for counting from the end.


@kernel
def _add_rows(starts: Ints, columns: Ints, cells: Any, y: Ints, w: Floats, totals: Floats) -> None:
    for i in range(len(y)):
        total, weight = totals[y[i]], w[i]
        for at in range(np.uintp(starts[i]), np.uintp(starts[i + 1])):
            total[np.uintp(columns[at])] += weight * cells[at]


@kernel
def _dot_rows(starts: Ints, columns: Ints, cells: Any, pairs: Floats, result: Floats) -> None:
    """Two classes share each pass over X, with their entries for a column next to each other."""
    for p in range(len(pairs)):
        first, second = pairs[p], pairs[p, 1:]
        for i in range(len(starts) - 1):
            a, b, negative = 0.0, 0.0, False
            for at in range(np.uintp(starts[i]), np.uintp(starts[i + 1])):
                j, x = np.uintp(2 * columns[at]), cells[at]
                a += x * first[j]
                b += x * second[j]
                negative |= x < 0
            result[p, 0, i], result[p, 1, i] = (np.nan, np.nan) if negative else (a, b)
