"""Families of densities whose MLE has a closed form."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Floats
from engine.errors import LabError
from engine.probability.distributions.base import Family, centred, log, mean


def require_spread(x: Floats, limit: str) -> None:
    """A density can pile up without limit on a single value."""
    if x.min() == x.max():
        raise LabError(
            f"There is no finite MLE. Every value is {x[0]:g}, so the likelihood grows without "
            f"limit as {limit} and the density becomes a spike there. Add a different value."
        )


@dataclass(frozen=True)
class Exponential(Family):
    """p(x) = rate exp(-rate x), for x from 0 up."""

    rate: Any

    name, symbols, support = "exponential", ("λ",), "the numbers from 0 up"

    @staticmethod
    def allows(x: Floats) -> NDArray[np.bool_]:
        return np.asarray((x >= 0) & (x < np.inf))

    def log_density(self, x: Any) -> Floats:
        x = np.asarray(x, dtype=float)
        return np.where(x >= 0, log(self.rate) - self.rate * x, -np.inf)

    def sample(self, n: int, rng: np.random.Generator) -> Floats:
        return np.asarray(rng.exponential(1 / self.rate, n))

    @classmethod
    def estimate(cls, x: Floats, weights: Floats | None = None) -> Self:
        return cls(1 / mean(x, weights))

    @classmethod
    def require_maximum(cls, x: Floats) -> None:
        if not x.any():
            require_spread(x, "the rate rises")

    def information(self) -> Floats:
        return np.array([1 / self.rate**2])


@dataclass(frozen=True)
class Gaussian(Family):
    """p(x) = exp(-(x - mean)² / 2 variance) / sqrt(2π variance)."""

    mean: Any
    variance: Any

    name, symbols = "Gaussian", ("μ", "σ²")

    def log_density(self, x: Any) -> Floats:
        squares = (np.asarray(x, dtype=float) - self.mean) ** 2
        return np.asarray(-(squares / self.variance + np.log(2 * np.pi * self.variance)) / 2)

    def sample(self, n: int, rng: np.random.Generator) -> Floats:
        return np.asarray(rng.normal(self.mean, np.sqrt(self.variance), (n, *np.shape(self.mean))))

    @classmethod
    def estimate(cls, x: Floats, weights: Floats | None = None) -> Self:
        centre, offsets = centred(x, weights)
        return cls(centre, mean(np.square(offsets, out=offsets), weights))

    @classmethod
    def require_maximum(cls, x: Floats) -> None:
        require_spread(x, "the variance shrinks to 0")

    def information(self) -> Floats:
        return np.array([1 / self.variance, 1 / (2 * self.variance**2)])


@dataclass(frozen=True)
class Laplace(Family):
    """p(x) = exp(-|x - location| / scale) / 2 scale."""

    location: Any
    scale: Any

    name, symbols = "Laplace", ("μ", "b")

    def log_density(self, x: Any) -> Floats:
        distance = np.abs(np.asarray(x, dtype=float) - self.location)
        return np.asarray(-distance / self.scale - np.log(2 * self.scale))

    def sample(self, n: int, rng: np.random.Generator) -> Floats:
        return np.asarray(rng.laplace(self.location, self.scale, n))

    @classmethod
    def estimate(cls, x: Floats, weights: Floats | None = None) -> Self:
        low, high = cls.medians(x, weights)
        median = (low + high) / 2
        return cls(median, mean(np.abs(x - median), weights))

    @staticmethod
    def medians(x: Floats, weights: Floats | None = None) -> tuple[Any, Any]:
        """The two middle values. Every location between them is equally likely."""
        low, minus_high = (
            np.quantile(sign * x, 0.5, axis=0, weights=weights, method="inverted_cdf")
            for sign in (1, -1)
        )
        return low, -minus_high

    @classmethod
    def require_maximum(cls, x: Floats) -> None:
        require_spread(x, "the scale shrinks to 0")

    def information(self) -> Floats:
        return np.array([1 / self.scale**2] * 2)


@dataclass(frozen=True)
class Uniform(Family):
    """p(x) = 1 / (high - low), for x from low to high."""

    low: Any
    high: Any

    name, symbols = "uniform", ("a", "b")

    def log_density(self, x: Any) -> Floats:
        x, width = np.asarray(x, dtype=float), np.maximum(self.high - self.low, 0)
        return np.where((self.low <= x) & (x <= self.high) & (width > 0), -log(width), -np.inf)

    def sample(self, n: int, rng: np.random.Generator) -> Floats:
        return np.asarray(rng.uniform(self.low, self.high, n))

    @classmethod
    def estimate(cls, x: Floats, weights: Floats | None = None) -> Self:
        return cls(x.min(axis=0), x.max(axis=0))

    @classmethod
    def require_maximum(cls, x: Floats) -> None:
        require_spread(x, "the two ends close in")

    def information(self) -> None:
        """There is none: the support moves with the parameters, so Fisher's theory fails."""
