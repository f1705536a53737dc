"""Class densities for counts, such as words in messages. X may be a sparse matrix."""

from typing import Any

import numpy as np
from scipy import sparse

from engine.arrays import Floats, Ints
from engine.errors import LabError
from engine.probability.distributions.base import log
from engine.probability.distributions.discrete import Bernoulli, shares
from engine.probability.distributions.joint import BinaryVector, Multinomial


class Multinomials:
    """log p(x | class) = Σ count(word) log P(word | class)."""

    def __init__(self, X: Any, y: Ints, weights: Floats | None, alpha: float) -> None:
        counts = _class_totals(_counts(X), y, weights)
        p, lengths = shares(counts, alpha), counts.sum(axis=1) / np.bincount(y, weights)
        self.densities = [Multinomial(*pair) for pair in zip(p, lengths, strict=True)]
        self.n_parameters = p.size - len(p)
        self.logs, self.never = _logs_and_zeros(p)
        self.notes = _unsmoothed(p)

    def log_likelihoods(self, X: Any) -> Floats:
        X = _counts(X)
        result = _times(self.logs, X)
        if self.never.any():
            result[_times(self.never, X) > 0] = -np.inf
        return result


class Bernoullis:
    """log p(x | class) = Σ log p over the features present + Σ log(1 - p) over those absent."""

    def __init__(self, X: Any, y: Ints, weights: Floats | None, alpha: float) -> None:
        ones, rows = _class_totals(_flags(X, _present), y, weights), np.bincount(y, weights)
        zeros = rows[:, None] - ones
        if _has_gaps(X):
            zeros -= _class_totals(_flags(X, np.isnan), y, weights)
        zeros[zeros < 1e-12 * rows[:, None]] = 0  # fractional weights leave rounding behind
        p = Bernoulli.from_counts(ones, zeros, alpha).p
        self.densities = [BinaryVector(row) for row in p]
        self.n_parameters = p.size
        (self.on, self.never), (self.off, self.always) = _logs_and_zeros(p), _logs_and_zeros(1 - p)
        self.notes = _unsmoothed(np.minimum(p, 1 - p))

    def log_likelihoods(self, X: Any) -> Floats:
        present, hidden = _flags(X, _present), _flags(X, np.isnan) if _has_gaps(X) else None

        def total(on: Floats, off: Floats) -> Floats:
            """Start with every feature absent and correct that, so that sparse rows stay sparse."""
            result = _times(on - off, present)
            result += off.sum(axis=1, keepdims=True)
            return result if hidden is None else result - _times(off, hidden)

        result = total(self.on, self.off)
        if self.never.any() or self.always.any():
            result[total(self.never, self.always) > 0] = -np.inf
        return result


def _logs_and_zeros(p: Floats) -> tuple[Floats, Floats]:
    """Finite logs, and 1 where an outcome rules a class out. One that rules out all is ignored."""
    zero = p == 0
    return log(p + zero), np.asarray(zero & ~zero.all(axis=0), dtype=float)


def _unsmoothed(p: Floats) -> list[str]:
    if unseen := np.count_nonzero(~p.any(axis=0)):
        return [f"Outcomes that no class ever showed are left out, in {unseen:,} of the columns."]
    return []


def _cells(X: Any) -> Floats:
    return np.asarray(X.data if sparse.issparse(X) else X).ravel("K")


def _has_gaps(X: Any) -> bool:
    return bool(np.isnan(_cells(X) @ _cells(X)))


def _present(values: Floats) -> Any:
    return values > 0


def _flags(X: Any, test: Any) -> Any:
    """1 in each cell that passes the test."""
    if sparse.issparse(X):
        return sparse.csr_array((test(X.data).astype(float), X.indices, X.indptr), shape=X.shape)
    return test(X).astype(float)


def _counts(X: Any) -> Any:
    """X with each gap as no words at all."""
    if _cells(X).min(initial=0) >= 0:
        return X
    if (_cells(X) < 0).any():
        raise LabError("Negative values in data cannot be counts. Use Gaussian naive Bayes.")
    X = X.copy()
    np.nan_to_num(X.data if sparse.issparse(X) else X, copy=False)
    return X


def _class_totals(X: Any, y: Ints, weights: Floats | None) -> Floats:
    """The sum of each class's rows."""
    members = np.zeros((len(y), y.max() + 1))
    members[np.arange(len(y)), y] = 1 if weights is None else weights
    return np.ascontiguousarray((X.T @ members).T)


def _times(table: Floats, X: Any) -> Floats:
    """A row for each class: its row of the table times each row of X."""
    return np.ascontiguousarray((X @ table.T).T if sparse.issparse(X) else table @ X.T)
