"""Distributions, and the member of each family under which some data is most probable."""

from typing import Any

from engine.errors import LabError
from engine.probability.distributions.base import Distribution, Family
from engine.probability.distributions.continuous import Exponential, Gaussian, Laplace, Uniform
from engine.probability.distributions.discrete import Bernoulli, Categorical, Poisson
from engine.probability.distributions.gamma import Gamma

FAMILIES: dict[str, type[Family]] = {
    "bernoulli": Bernoulli,
    "categorical": Categorical,
    "poisson": Poisson,
    "exponential": Exponential,
    "gaussian": Gaussian,
    "laplace": Laplace,
    "uniform": Uniform,
    "gamma": Gamma,
}


def family_named(name: str) -> type[Family]:
    if str(name).lower() not in FAMILIES:
        raise LabError(f"Choose a family from: {', '.join(FAMILIES)}.")
    return FAMILIES[name.lower()]


def fit_distribution(family: str, data: Any, weights: Any = None) -> Family:
    """The maximum likelihood fit. Gaps are left out, and a weight counts as that many copies.

    >>> fit_distribution("exponential", [2, 3]).params
    {'rate': 0.4}
    """
    return family_named(family).fit(data, weights)


__all__ = [
    "FAMILIES", "Bernoulli", "Categorical", "Distribution", "Exponential", "Family", "Gamma",
    "Gaussian", "Laplace", "Poisson", "Uniform", "family_named", "fit_distribution",
]  # fmt: skip
