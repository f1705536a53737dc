"""Any data set as a two-class problem."""

from dataclasses import dataclass, replace

import numpy as np

from engine.arrays import Floats, Ints
from engine.classify.discriminative import LogisticRegression
from engine.data import Dataset
from engine.optimize import Risk
from engine.optimize.budget import check_budget


@dataclass(frozen=True, eq=False)
class TwoClasses:
    X: Floats
    y: Ints  # 1 for the chosen class
    weights: Floats
    columns: list[str]
    classes: tuple[str, str]

    def risk(self) -> Risk:
        return Risk(self.X, self.y, weights=self.weights)

    def fit(self, l2: float = 0.0) -> LogisticRegression:
        check_budget(self.risk(), None)
        return LogisticRegression(l2).fit(self.X, self.y, self.weights)

    def mean(self, values: Floats) -> Floats:
        """The weighted mean over the rows of a vector, a table or a stack of tables."""
        return np.asarray(self.weights @ values / self.weights.sum())

    def sample(self, most: int, seed: int = 0) -> Ints:
        """Up to `most` random rows, with both classes among them."""
        order = np.random.default_rng(seed).permutation(len(self.y))
        other = int(np.argmax(self.y[order] != self.y[order[0]]))
        order[[1, other]] = order[[other, 1]]
        return np.sort(order[:most])

    def take(self, rows: Ints) -> "TwoClasses":
        return replace(self, X=self.X[rows], y=self.y[rows], weights=self.weights[rows])


def two_classes(data: Dataset, positive: int = 1) -> TwoClasses:
    """The class numbered `positive` against the rest."""
    weights = np.ones(len(data.y)) if data.weights is None else data.weights
    rest = data.classes[1 - positive] if len(data.classes) == 2 else "the rest"
    y = (data.y == positive).astype(np.intp)
    return TwoClasses(data.X, y, weights, data.columns, (rest, data.classes[positive]))
