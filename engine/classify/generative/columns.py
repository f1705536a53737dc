"""Class densities for a table: a Gaussian for each number and a categorical for the rest."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from engine.arrays import Floats, Ints
from engine.classify.generative.bayes import blocks
from engine.classify.generative.gaussian import Gaussians
from engine.data.names import counted, listed, quoted
from engine.errors import LabError
from engine.lazy import cached_property
from engine.probability.distributions import Categorical, Family, Gaussian
from engine.probability.distributions.base import log
from engine.probability.distributions.discrete import shares
from engine.probability.distributions.joint import Independent


class Columns:
    """Independent columns. A gap drops out of its own column's fit and its own row's product."""

    def __init__(
        self,
        X: Any,
        y: Ints,
        weights: Floats | None,
        names: Sequence[Any],
        numeric: list[int],
        alpha: float,
    ) -> None:
        k = int(y.max()) + 1
        self.names, self.numeric, self.n_parameters = names, numeric, 0
        self.notes: list[str] = []
        self.tables: dict[int, tuple[pd.Index, Floats]] = {}  # states, log P(state | class)
        parts: dict[int, list[Family]] = {}
        if type(X) is np.ndarray and not numeric:  # laid out by columns, as it is about to be read
            X = np.concatenate([X[rows] for rows in blocks(X)], out=np.empty_like(X, order="F"))
        for j in sorted(set(range(len(names))) - set(numeric)):
            codes, found = pd.factorize(_column(X, j), sort=True)
            if not len(found):
                self.notes.append(f"{_called(names[j])} has no values, so it was left out.")
                continue
            states, width = pd.Index(found), len(found) + 1  # a gap's code is -1
            counts = np.bincount(y * width + codes + 1, weights, k * width).reshape(k, width)
            p = shares(counts[:, 1:], alpha)
            self.tables[j] = states, np.hstack([log(p), np.zeros((k, 1))])
            parts[j] = [Categorical(states, row) for row in p]
            self.n_parameters += p.size - k
        if numeric:
            self.gaussians = Gaussians.fit(
                self._numbers(X), y, weights, [names[j] for j in numeric]
            )
            for i, j in enumerate(numeric):
                parts[j] = [Gaussian(d.mean[i], d.spread[i]) for d in self.gaussians.densities]
            self.n_parameters += self.gaussians.n_parameters
            self.notes += self.gaussians.notes
        self.densities = [
            Independent({names[j]: parts[j][c] for j in sorted(parts)}) for c in range(k)
        ]

    def log_likelihoods(self, X: Any) -> Floats:
        if (total := self._looked_up(X)) is not None:
            return total
        total, unseen = np.zeros((len(self.densities), len(X))), False
        for j, (states, logs) in self.tables.items():
            codes = states.get_indexer(column := _column(X, j))
            unseen = unseen or (codes.min() < 0 and pd.notna(column[codes < 0]).any())
            total += logs.take(codes, axis=1)
        if unseen:
            message = "A category unseen in training was left out. model.notes(X) says which."
            warnings.warn(message, stacklevel=1)
        return total + self.gaussians.log_likelihoods(self._numbers(X)) if self.numeric else total

    @cached_property
    def _by_value(self) -> Floats | None:
        """log P(value | class) by class, column and value, if all values are small integers."""
        if len(self.tables) < len(self.names):
            return None
        if any(s.dtype.kind != "i" or s[0] < 0 or s[-1] > 255 for s, _ in self.tables.values()):
            return None
        width = max(states[-1] for states, _ in self.tables.values()) + 1
        table = np.full((len(self.densities), len(self.names), width), np.nan)
        for j, (states, logs) in self.tables.items():
            table[:, j, states] = logs[:, :-1]
        return table

    def _looked_up(self, X: Any) -> Floats | None:
        """A shortcut for integer codes, all columns at once. None if a value is unseen."""
        if type(X) is not np.ndarray or X.dtype != np.int64 or (table := self._by_value) is None:
            return None
        k, d, width = table.shape
        total, starts, ones = np.empty((k, len(X))), width * np.arange(d), np.ones(d)
        for rows in blocks(X):
            if X[rows].view(np.uint64).max() >= width:  # as unsigned, a negative is huge too
                return None
            total[:, rows] = table.reshape(k, -1).take(X[rows] + starts, axis=1, mode="wrap") @ ones
        return None if np.isnan(total[0]).any() else total

    def unseen(self, X: Any) -> list[str]:
        """A note for each column of X with a category that training never saw."""
        notes = []
        for j, (states, _) in self.tables.items():
            column = _column(X, j)
            if len(new := column[(states.get_indexer(column) < 0) & pd.notna(column)]):
                which = listed(map(quoted, pd.unique(new)))
                notes.append(
                    f"{_called(self.names[j])} never had {which} in training, "
                    f"so it is left out of {counted(len(new), 'prediction')}."
                )
        return notes

    def _numbers(self, X: Any) -> Floats:
        numbers = np.empty((len(X), len(self.numeric)), order="F")
        for i, j in enumerate(self.numeric):
            column = _column(X, j)
            numbers[:, i] = pd.to_numeric(column, errors="coerce")
            if (pd.notna(column) & ~np.isfinite(numbers[:, i])).any():
                raise LabError(f"{_called(self.names[j])} must hold finite numbers, or gaps.")
        return numbers


def _column(X: Any, j: int) -> Any:
    return X.iloc[:, j].values if isinstance(X, pd.DataFrame) else X[:, j]


def _called(name: Any) -> str:
    return name if isinstance(name, str) else f"Column {name}"
