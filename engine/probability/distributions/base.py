"""What every distribution can do, and what a family adds: a maximum likelihood fit."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, fields
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from engine.arrays import Floats
from engine.errors import LabError


class Distribution(ABC):
    """A rule that gives each outcome a probability or a density."""

    @abstractmethod
    def log_density(self, x: Any) -> Floats:
        """The log of the density (or probability) at each x: minus infinity where it is zero."""

    @abstractmethod
    def sample(self, n: int, rng: np.random.Generator) -> NDArray[Any]:
        """n independent draws."""

    def density(self, x: Any) -> Floats:
        return np.exp(self.log_density(x))

    def log_likelihood(self, x: Any, weights: Floats | None = None) -> float:
        """The log of the product of the densities. A weight counts as that many copies."""
        terms = self.log_density(x)
        return float(terms.sum() if weights is None else terms[weights > 0] @ weights[weights > 0])


@dataclass(frozen=True)
class Family(Distribution):
    """A distribution of one variable, whose fields are its parameters.

    Parameters may be arrays, which broadcast: that is many distributions at once.
    """

    name: ClassVar[str]
    symbols: ClassVar[tuple[str, ...]]  # one for each parameter
    support: ClassVar[str] = "any number"
    discrete: ClassVar[bool] = False

    @property
    def params(self) -> dict[Any, float]:
        return {field.name: float(getattr(self, field.name)) for field in fields(self)}

    @staticmethod
    def allows(x: Floats) -> NDArray[np.bool_]:
        """Whether any member of the family could give each x."""
        return np.isfinite(x)

    @classmethod
    @abstractmethod
    def estimate(cls, x: Floats, weights: Floats | None = None) -> Self:
        """The formula for the MLE, unchecked. Each column of x is a sample of its own."""

    @classmethod
    def require_maximum(cls, x: Floats) -> None:
        """Say why, if the likelihood of this data has no finite maximum."""

    @abstractmethod
    def information(self) -> Floats | None:
        """The Fisher information in one observation about each parameter, the others unknown.

        N observations give a standard error of 1 / sqrt(N * information).
        """

    @classmethod
    def fit(cls, x: Any, weights: Any = None) -> Self:
        """The member of the family under which x is most probable. Gaps are left out."""
        x, weights = cls.observed(x, weights)
        cls.require_maximum(x)
        return cls.estimate(x, weights)

    @classmethod
    def observed(cls, x: Any, weights: Any = None) -> tuple[NDArray[Any], Floats | None]:
        """The values that count, with their weights, once checked against the support."""
        x, weights = present(x, weights)
        numbers = np.asarray(pd.to_numeric(x, errors="coerce"), dtype=float)
        if not (allowed := cls.allows(numbers)).all():
            first = int(np.argmin(allowed))
            value = repr(str(x[first])[:30]) if np.isnan(numbers[first]) else f"{numbers[first]:g}"
            raise LabError(
                f"{value} is outside the support of the {cls.name} family, which is {cls.support}. "
                "The likelihood is then 0 whatever the parameters, so none is best. "
                "Change the data or choose another family."
            )
        if (largest := np.abs(numbers).max()) > 1e60 or 0 < largest < 1e-60:
            raise LabError("Rescale the data: its largest size must be from 1e-60 to 1e60.")
        return numbers, weights


def present(x: Any, weights: Any = None) -> tuple[NDArray[Any], Floats | None]:
    """x and its weights, without gaps or values of weight zero."""
    mixed = isinstance(x, list | tuple) and any(isinstance(value, str) for value in x)
    x = np.asarray(x, dtype=object if mixed else None)
    if x.ndim != 1:
        raise LabError("The data must be one list of values.")
    keep = ~pd.isna(x)
    if weights is not None:
        weights = np.asarray(weights, dtype=float)
        if weights.shape != x.shape or not ((weights >= 0) & (weights < np.inf)).all():
            raise LabError("Give one weight for each value, finite and not negative.")
        keep &= weights > 0
    if not keep.any():
        raise LabError("There is no data to fit. Give at least one value.")
    return x[keep], None if weights is None else weights[keep]


def mean(x: Floats, weights: Floats | None = None) -> Any:
    """The weighted mean of each column."""
    weights = np.ones(len(x)) if weights is None else weights
    return weights @ x / weights.sum()


def centred(x: Floats, weights: Floats | None = None) -> tuple[Any, Floats]:
    """The mean, and each value's offset from it: exactly zero in a constant column."""
    offsets = np.subtract(x, x[0], dtype=float)
    shift = mean(offsets, weights)
    offsets -= shift
    return x[0] + shift, offsets


def log(x: Any) -> Any:
    """The logarithm, for which 0 is an ordinary input."""
    with np.errstate(divide="ignore"):
        return np.log(x)
