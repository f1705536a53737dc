"""Continuous variables: probability as area, and a slice through a two-variable Gaussian."""

from collections.abc import Callable
from dataclasses import dataclass
from math import sqrt

import numpy as np
import pandas as pd
from scipy.special import ndtr

from engine.arrays import Floats
from engine.errors import LabError
from engine.probability.distributions import Distribution, Exponential, Gaussian, Uniform

REACH = 3.0  # both pictures run from -REACH to REACH
FRAMES = 41


@dataclass(frozen=True)
class Shape:
    """A family of densities, widened or narrowed by a scale."""

    title: str
    scale_name: str
    at_scale: Callable[[float], Distribution]
    below: Callable[[Floats], Floats]  # P(X ≤ x) at scale 1


SHAPES = {
    "gaussian": Shape("Gaussian", "Standard deviation", lambda s: Gaussian(0, s * s), ndtr),
    "uniform": Shape("Uniform", "Width", lambda s: Uniform(0, s), lambda z: np.clip(z, 0, 1)),
    "exponential": Shape(
        "Exponential", "Mean", lambda s: Exponential(1 / s), lambda z: -np.expm1(-z.clip(0))
    ),
}


@dataclass(frozen=True)
class Interval:
    """The probability of an interval, as the interval closes in on its centre."""

    x: Floats
    density: Floats
    ends: Floats  # one (low, high) for each frame
    probabilities: Floats
    centre_density: float

    @property
    def widths(self) -> Floats:
        return self.ends[:, 1] - self.ends[:, 0]

    def numbers(self) -> pd.DataFrame:
        low, high = self.ends.T
        return pd.DataFrame({"from": low, "to": high, "probability": self.probabilities})


def shrink_interval(shape: str, scale: float, centre: float, width: float) -> Interval:
    if shape not in SHAPES or not scale > 0 or not width >= 0:
        raise LabError(f"Choose one of {', '.join(SHAPES)}, with a positive scale and width.")
    family, distribution = SHAPES[shape], SHAPES[shape].at_scale(scale)
    ends = centre + np.outer(np.linspace(width, 0, FRAMES if width else 1), [-0.5, 0.5])
    corners = [-1e-9, 0, scale, scale + 1e-9]  # where a density may jump
    x = np.unique([*np.linspace(-REACH, REACH, 481), *corners, *ends.ravel()])
    low, high = family.below(ends / scale).T
    height = float(distribution.density(centre))
    return Interval(x, distribution.density(x), ends, high - low, height)


@dataclass(frozen=True)
class Slices:
    """A Gaussian in X and Y with means 0, and Y's distribution at each of several values of X."""

    grid: Floats
    joint: Floats  # p(x, y), with y down the rows
    marginal_x: Floats
    marginal_y: Floats
    at: Floats  # the values of X
    means: Floats  # of Y given each
    spread: float  # the standard deviation of Y given any of them
    conditionals: Floats  # p(y | x), one row for each

    def numbers(self) -> pd.DataFrame:
        densities = {"p(y)": self.marginal_y, f"p(y | x={self.at[0]:g})": self.conditionals[0]}
        return pd.DataFrame({"y": self.grid, **densities})


def slice_gaussian(correlation: float, x: float, sd_x: float = 1, sd_y: float = 1) -> Slices:
    """Slice at x, then sweep the slice from side to side and back to x."""
    if not (abs(correlation) < 1 and sd_x > 0 and sd_y > 0):
        raise LabError("The correlation must be between -1 and 1, and the spreads positive.")
    slope, spread = correlation * sd_y / sd_x, sd_y * sqrt(1 - correlation**2)
    grid, far = np.linspace(-REACH, REACH, 121), max(abs(x), 0.8 * REACH)
    at = far * np.sin(np.arcsin(x / far) + np.linspace(0, 2 * np.pi, FRAMES))
    at[[0, -1]] = x

    def given(xs: Floats) -> Floats:
        return Gaussian(slope * xs[:, None], spread**2).density(grid)

    p_x, p_y = (Gaussian(0, sd**2).density(grid) for sd in (sd_x, sd_y))
    return Slices(grid, given(grid).T * p_x, p_x, p_y, at, slope * at, spread, given(at))
