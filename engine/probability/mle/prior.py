"""A Beta prior on a coin. It acts as imagined tosses, which turn the MLE into the MAP."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import betaln, xlogy

from engine.arrays import Floats
from engine.errors import LabError
from engine.probability.distributions import Bernoulli


@dataclass(frozen=True)
class Coin:
    """Some tosses, and a Beta(a, b) prior on the probability of heads."""

    heads: float
    tails: float
    a: float = 2.0
    b: float = 2.0

    def __post_init__(self) -> None:
        if not (self.heads >= 0 and self.tails >= 0 and self.heads + self.tails > 0):
            raise LabError("With no tosses every p is equally likely, so there is no MLE. Add one.")
        if not (self.a >= 1 and self.b >= 1):
            raise LabError("a and b must be at least 1, or else the prior has no highest point.")

    @property
    def mle(self) -> float:
        return float(Bernoulli.from_counts(self.heads, self.tails).p)

    @property
    def map(self) -> float:
        """The peak of the posterior: the MLE after a - 1 more heads and b - 1 more tails."""
        return float(Bernoulli.from_counts(self.heads + self.a - 1, self.tails + self.b - 1).p)

    @property
    def posterior_mean(self) -> float:
        return float(Bernoulli.from_counts(self.heads + self.a, self.tails + self.b).p)

    def prior(self, p: Floats | float) -> Floats:
        return _beta(p, self.a, self.b)

    def scaled_likelihood(self, p: Floats | float) -> Floats:
        """The likelihood over its area, so that it can share an axis with the densities."""
        return _beta(p, self.heads + 1, self.tails + 1)

    def posterior(self, p: Floats | float) -> Floats:
        return _beta(p, self.heads + self.a, self.tails + self.b)

    def stages(self, count: int = 25) -> list["Coin"]:
        """The same tosses as the prior grows from flat to this one."""
        shapes = np.linspace((1, 1), (self.a, self.b), count if max(self.a, self.b) > 1 else 1)
        return [Coin(self.heads, self.tails, a, b) for a, b in shapes]

    def numbers(self) -> pd.DataFrame:
        names = ("a", "b", "mle", "map", "posterior_mean")
        return pd.DataFrame([{name: getattr(c, name) for name in names} for c in self.stages()])


def _beta(p: Floats | float, a: float, b: float) -> Floats:
    return np.asarray(np.exp(xlogy(a - 1, p) + xlogy(b - 1, 1 - p) - betaln(a, b)))
