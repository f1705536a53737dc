"""Class densities for counts, such as words in messages. X may be a sparse matrix."""

from typing import Any

import numpy as np

from engine.arrays import Floats, Ints
from engine.classify.generative.products import cells_of, class_totals, times
from engine.errors import LabError
from engine.probability.distributions.base import log
from engine.probability.distributions.discrete import Bernoulli, shares
from engine.probability.distributions.joint import BinaryVector, Multinomial


class Multinomials:
    """log p(x | class) = Σ count(word) log P(word | class)."""

    def __init__(self, X: Any, y: Ints, weights: Floats | None, alpha: float) -> None:
        counts = class_totals(X, _counts(X), y, weights)
        p, lengths = shares(counts, alpha), counts.sum(axis=1) / np.bincount(y, weights)
        self.densities = [Multinomial(*pair) for pair in zip(p, lengths, strict=True)]
        self.n_parameters = p.size - len(p)
        self.logs, self.never = _logs_and_zeros(p)
        self.rules_out, self.notes = bool(self.never.any()), _unsmoothed(p)

    def log_likelihoods(self, X: Any) -> Floats:
        counts = _counts(X)
        result = times(self.logs, X, counts)
        if self.rules_out:
            result[times(self.never, X, counts) > 0] = -np.inf
        return result

    def scores(self, X: Any) -> Floats:
        """Each class's lead over the first: as good for Bayes' rule, with one product fewer."""
        if self.rules_out:
            return self.log_likelihoods(X)
        cells = _counts(X) if isinstance(X, np.ndarray) else cells_of(X)
        leads = times(self.logs[1:] - self.logs[0], X, cells)
        if np.isnan(leads[0]).any():  # a gap, or a negative count
            return self.log_likelihoods(X)
        return np.vstack([np.zeros(X.shape[0]), leads])


class Bernoullis:
    """log p(x | class) = Σ log p over the features present + Σ log(1 - p) over those absent."""

    def __init__(self, X: Any, y: Ints, weights: Floats | None, alpha: float) -> None:
        ones, rows = class_totals(X, cells_of(X) > 0, y, weights), np.bincount(y, weights)[:, None]
        zeros = rows - ones
        if (hidden := _gaps(X)) is not None:
            zeros -= class_totals(X, hidden, y, weights)
        zeros[zeros < 1e-12 * rows] = 0  # fractional weights leave rounding behind
        p = Bernoulli.from_counts(ones, zeros, alpha).p
        self.densities = [BinaryVector(row) for row in p]
        self.n_parameters = p.size
        (self.on, self.never), (self.off, self.always) = _logs_and_zeros(p), _logs_and_zeros(1 - p)
        self.rules_out = bool(self.never.any() or self.always.any())
        self.notes = _unsmoothed(np.minimum(p, 1 - p))

    def log_likelihoods(self, X: Any) -> Floats:
        present, hidden = cells_of(X) > 0, _gaps(X)

        def total(on: Floats, off: Floats) -> Floats:
            """Start with every feature absent and correct that, so that sparse rows stay sparse."""
            result = times(on - off, X, present)
            result += off.sum(axis=1, keepdims=True)
            return result if hidden is None else result - times(off, X, hidden)

        result = total(self.on, self.off)
        if self.rules_out:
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


def _gaps(X: Any) -> Any:
    """Which cells are NaN, or None if there are none."""
    cells = cells_of(X)
    return np.isnan(cells) if cells.dtype.kind == "f" and np.isnan(cells.min(initial=0)) else None


def _counts(X: Any) -> Any:
    """The cells, with each gap as no words at all."""
    cells = cells_of(X)
    if cells.min(initial=0) >= 0:
        return cells
    if (cells < 0).any():
        raise LabError("Negative values in data cannot be counts. Use Gaussian naive Bayes.")
    return np.nan_to_num(cells)
