"""The gamma family. Its MLE has no closed form, so `minimize` climbs to it."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import digamma, gammaln, xlogy, zeta

from engine.arrays import Floats
from engine.errors import LabError
from engine.optimize import Objective, Solver, minimize
from engine.probability.distributions.base import Family, mean
from engine.probability.distributions.continuous import Exponential, require_spread


@dataclass(frozen=True)
class Gamma(Family):
    """p(x) = rate^shape x^(shape - 1) exp(-rate x) / Γ(shape), for x above 0."""

    shape: Any
    rate: Any

    name, symbols, support = "gamma", ("k", "λ"), "the numbers above 0"

    @staticmethod
    def allows(x: Floats) -> NDArray[np.bool_]:
        return Exponential.allows(x)

    def log_density(self, x: Any) -> Floats:
        x, k = np.asarray(x, dtype=float), self.shape
        z = self.rate * np.abs(x)
        return np.where(x >= 0, np.log(self.rate) + xlogy(k - 1, z) - z - gammaln(k), -np.inf)

    def sample(self, n: int, rng: np.random.Generator) -> Floats:
        return np.asarray(rng.gamma(self.shape, 1 / self.rate, n))

    @classmethod
    def estimate(cls, x: Floats, weights: Floats | None = None) -> Self:
        loss = GammaLoss(x, weights)
        if x.ndim > 1:  # too many to climb one by one, so read log k - ψ(k) = gap from a table
            shapes = np.geomspace(1e11, 1e-4, 4000)
            gaps = np.log(shapes) - digamma(shapes)
            shape = np.exp(np.interp(np.log(loss.gap), np.log(gaps), np.log(shapes)))
            return cls(shape, shape / loss.mean)
        return cls(*loss.parameters(minimize(loss, Solver.newton()).thetas[-1]))

    @classmethod
    def climb(cls, x: Floats, weights: Floats | None, start: "Gamma") -> list[Self]:
        """Each step of Newton's method on the way from `start` to the MLE of one sample."""
        loss = GammaLoss(x, weights)
        theta = np.log([start.shape, start.shape / start.rate / loss.mean])
        return [cls(*loss.parameters(t)) for t in minimize(loss, Solver.newton(), theta).thetas]

    @classmethod
    def require_maximum(cls, x: Floats) -> None:
        if not x.all():
            raise LabError(
                "There is no finite MLE. With any shape below 1 the gamma density at 0 is "
                "infinite, and the data has a 0. Remove it, or choose the exponential family."
            )
        require_spread(x, "the shape rises")
        if x.min() < 1e-200 * x.max():
            raise LabError("The smallest value is too near 0 for a gamma fit. Remove it.")
        if np.ptp(x) < 1e-5 * x.max():
            raise LabError("The values are too nearly equal for a gamma fit. Try the Gaussian.")

    def information(self) -> Floats:
        k, trigamma = self.shape, zeta(2, self.shape)
        return np.array([trigamma - 1 / k, (k - 1 / trigamma) / self.rate**2])


class GammaLoss(Objective):
    """Minus the mean log-likelihood, up to a constant, at θ = (log k, log(k / λ x̄)).

    In these coordinates nothing can turn negative and the data's units drop out. The data enters
    only through the gap between the log of its mean and the mean of its logs.
    """

    size = 2

    def __init__(self, x: Floats, weights: Floats | None = None) -> None:
        self.mean = mean(x, weights)
        self.gap = mean(x / self.mean - 1 - np.log(x / self.mean), weights)

    def start(self, seed: int = 0) -> Floats:
        return np.array([np.log(0.5 / self.gap), 0.0])  # since log k - ψ(k) is about 1 / 2k

    def parameters(self, theta: Floats) -> tuple[float, float]:
        """The shape and the rate."""
        return float(np.exp(theta[0])), float(np.exp(theta[0] - theta[1]) / self.mean)

    def value(self, theta: Floats) -> float:
        k = np.exp(theta[0])
        return float(_stirling(k)[0] + k * self._misfit(theta[1]))

    def gradient(self, theta: Floats) -> Floats:
        k = np.exp(theta[0])
        return np.asarray(
            k * np.array([_stirling(k)[1] + self._misfit(theta[1]), -np.expm1(-theta[1])])
        )

    def hessian(self, theta: Floats) -> Floats:
        k, g = np.exp(theta[0]), self.gradient(theta)
        return np.array([[g[0] + k**2 * _stirling(k)[2], g[1]], [g[1], k * np.exp(-theta[1])]])

    def _misfit(self, log_ratio: float) -> Any:
        return self.gap + (log_ratio + np.expm1(-log_ratio))


def _stirling(k: Any) -> tuple[Any, Any, Any]:
    """log Γ(k) - k log k + k and two derivatives: by series where the terms would cancel."""
    if k < 100:
        return gammaln(k) - k * np.log(k) + k, digamma(k) - np.log(k), zeta(2, k) - 1 / k
    return (
        np.log(2 * np.pi / k) / 2 + 1 / (12 * k) - 1 / (360 * k**3),
        -1 / (2 * k) - 1 / (12 * k**2) + 1 / (120 * k**4),
        1 / (2 * k**2) + 1 / (6 * k**3) - 1 / (30 * k**5),
    )
