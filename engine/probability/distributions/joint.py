"""Distributions of whole rows. NaN hides a feature, which is then summed or integrated out."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.linalg.lapack import dtrtri

from engine.arrays import Floats
from engine.lazy import cached_property
from engine.probability.distributions.base import Distribution, Family, centred, log
from engine.probability.distributions.discrete import Bernoulli


@dataclass(frozen=True, eq=False)
class MultivariateGaussian(Distribution):
    """`spread` is the covariance matrix, or only its diagonal if the features are independent."""

    mean: Floats
    spread: Floats

    @classmethod
    def estimate(cls, X: Floats, weights: Floats | None = None) -> Self:
        """The MLE: the mean of the rows, and the mean outer product of their offsets."""
        centre, offsets = centred(X, weights)
        if weights is not None:
            offsets *= np.sqrt(weights)[:, None]
        return cls(centre, offsets.T @ offsets / (len(X) if weights is None else weights.sum()))

    @property
    def covariance(self) -> Floats:
        return np.diag(self.spread) if self.spread.ndim == 1 else self.spread

    def marginal(self, keep: Any) -> "MultivariateGaussian":
        """The distribution of some columns alone: drop the rest from the mean and covariance."""
        spread = self.spread[keep] if self.spread.ndim == 1 else self.spread[np.ix_(keep, keep)]
        return MultivariateGaussian(self.mean[keep], spread)

    @cached_property
    def whitener(self) -> Floats:
        """The triangular W for which WᵀW is the inverse of the covariance."""
        return np.asarray(dtrtri(np.linalg.cholesky(self.covariance), lower=True)[0])

    def log_density(self, x: Any) -> Floats:
        X = np.atleast_2d(np.asarray(x, dtype=float))
        if self.spread.ndim == 1:
            return self._independent(X)
        z = self.whitener @ (X - self.mean).T
        result: Floats = self._log_peak - np.einsum("ji,ji->i", z, z) / 2
        if len(gaps := np.flatnonzero(np.isnan(result))):
            patterns, pattern_of = np.unique(~np.isnan(X[gaps]), axis=0, return_inverse=True)
            for i, seen in enumerate(patterns):
                rows = gaps[pattern_of == i]
                if seen.any() and not seen.all():
                    result[rows] = self.marginal(seen).log_density(X[rows][:, seen])
                else:  # nothing is seen, or else the row is so far out that it overflowed
                    result[rows] = -np.inf if seen.any() else 0
        return result

    @cached_property
    def _log_peak(self) -> float:
        return float(np.log(self.whitener.diagonal() / np.sqrt(2 * np.pi)).sum())

    def _independent(self, X: Floats) -> Floats:
        squares, normalisers = X - self.mean, np.log(2 * np.pi * self.spread)
        squares *= squares
        total = squares @ (1 / self.spread) + normalisers.sum()
        if (gaps := np.isnan(total)).any():
            total[gaps] = np.nansum(squares[gaps] / self.spread + normalisers, axis=1)
        return np.asarray(total / -2)

    def sample(self, n: int, rng: np.random.Generator) -> Floats:
        z = rng.standard_normal((n, len(self.mean)))
        if self.spread.ndim == 1:
            return np.asarray(self.mean + z * np.sqrt(self.spread))
        return np.asarray(self.mean + z @ np.linalg.cholesky(self.spread).T)


@dataclass(frozen=True, eq=False)
class BinaryVector(Distribution):
    """Independent features, of which feature j is present (above 0) with probability p[j]."""

    p: Floats

    def log_density(self, x: Any) -> Floats:
        X = np.atleast_2d(np.asarray(x, dtype=float))
        return np.asarray(Bernoulli(self.p).log_density(X > 0).sum(axis=1, where=~np.isnan(X)))

    def sample(self, n: int, rng: np.random.Generator) -> Floats:
        return Bernoulli(self.p).sample(n, rng)


@dataclass(frozen=True, eq=False)
class Multinomial(Distribution):
    """Independent words, each of which is word j with probability p[j]. A row holds the counts.

    The density is that of the words in the order they came, given how many there are.
    """

    p: Floats
    length: float  # the mean number of words, for sampling

    def log_density(self, x: Any) -> Floats:
        X = np.atleast_2d(np.asarray(x, dtype=float))
        return np.asarray((X * np.where(X > 0, log(self.p), 0)).sum(axis=1, where=X > 0))

    def sample(self, n: int, rng: np.random.Generator) -> Floats:
        lengths = 1 + rng.poisson(max(self.length - 1, 0), n)
        return np.asarray(rng.multinomial(lengths, self.p), dtype=float)


@dataclass(frozen=True, eq=False)
class Independent(Distribution):
    """A distribution for each named column, multiplied together."""

    parts: dict[Hashable, Family]

    def log_density(self, x: Any) -> Floats:
        frame = pd.DataFrame(x)
        total = np.zeros(len(frame))
        for name, part in self.parts.items():
            seen = frame[name].notna().to_numpy()
            total[seen] += part.log_density(frame[name][seen])
        return total

    def sample(self, n: int, rng: np.random.Generator) -> Any:
        draws = {name: part.sample(n, rng) for name, part in self.parts.items()}
        return pd.DataFrame(draws, index=range(n))
