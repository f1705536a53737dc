"""Families for coins, categories and counts."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import gammaln, xlogy

from engine.arrays import Floats
from engine.probability.distributions.base import Family, log, mean, present


def shares(counts: NDArray[Any], alpha: float = 0.0, axis: int = -1) -> Floats:
    """Counts as probabilities along an axis, each with `alpha` imagined counts added.

    With nothing counted and nothing imagined, the shares are equal.
    """
    counts = counts + alpha
    counts = counts + (counts.sum(axis=axis, keepdims=True) == 0)
    return np.asarray(counts / counts.sum(axis=axis, keepdims=True))


@dataclass(frozen=True)
class Bernoulli(Family):
    """P(1) = p and P(0) = 1 - p."""

    p: Any

    name, symbols, support, discrete = "Bernoulli", ("p",), "0 or 1", True

    @staticmethod
    def allows(x: Floats) -> NDArray[np.bool_]:
        return np.asarray((x == 0) | (x == 1))

    def log_density(self, x: Any) -> Floats:
        x = np.asarray(x, dtype=float)
        return np.asarray(log(np.where(x == 1, self.p, np.where(x == 0, 1 - self.p, 0.0))))

    def sample(self, n: int, rng: np.random.Generator) -> Floats:
        return np.asarray(rng.random((n, *np.shape(self.p))) < self.p, dtype=float)

    @classmethod
    def estimate(cls, x: Floats, weights: Floats | None = None) -> Self:
        return cls.from_counts(mean(x, weights), mean(1 - x, weights))

    @classmethod
    def from_counts(cls, ones: Any, zeros: Any, alpha: float = 0.0) -> Self:
        return cls(shares(np.array([zeros, ones]), alpha, axis=0)[1])

    def information(self) -> Floats:
        return np.array([np.divide(1, self.p * (1 - self.p))])


@dataclass(frozen=True, eq=False)
class Categorical(Family):
    """P(states[j]) = p[j]."""

    states: pd.Index
    p: Floats

    name, symbols, support, discrete = "categorical", ("p",), "any label", True

    @property
    def params(self) -> dict[Any, float]:
        return dict(zip(self.states.tolist(), self.p.tolist(), strict=True))

    def log_density(self, x: Any) -> Floats:
        unknown_last = np.append(log(self.p), -np.inf)
        return np.asarray(unknown_last[self.states.get_indexer(pd.Index(x))])

    def sample(self, n: int, rng: np.random.Generator) -> NDArray[Any]:
        return np.asarray(self.states)[rng.choice(len(self.p), n, p=self.p)]

    @classmethod
    def observed(cls, x: Any, weights: Any = None) -> tuple[NDArray[Any], Floats | None]:
        return present(x, weights)

    @classmethod
    def estimate(cls, x: NDArray[Any], weights: Floats | None = None) -> Self:
        codes, states = pd.factorize(x, sort=True)
        return cls(pd.Index(states), shares(np.bincount(codes, weights).astype(float)))

    def information(self) -> Floats:
        return Bernoulli(self.p).information().ravel()


@dataclass(frozen=True)
class Poisson(Family):
    """P(x) = rate^x exp(-rate) / x!"""

    rate: Any

    name, symbols, support, discrete = "Poisson", ("λ",), "the whole numbers from 0 up", True

    @staticmethod
    def allows(x: Floats) -> NDArray[np.bool_]:
        return np.asarray(np.isfinite(x) & (x >= 0) & (x == np.floor(x)))

    def log_density(self, x: Any) -> Floats:
        allowed = self.allows(np.asarray(x, dtype=float))
        x = np.where(allowed, x, 0)
        return np.where(allowed, xlogy(x, self.rate) - self.rate - gammaln(x + 1), -np.inf)

    def sample(self, n: int, rng: np.random.Generator) -> Floats:
        return np.asarray(rng.poisson(self.rate, n), dtype=float)

    @classmethod
    def estimate(cls, x: Floats, weights: Floats | None = None) -> Self:
        return cls(mean(x, weights))

    def information(self) -> Floats:
        return np.array([np.divide(1, self.rate)])
