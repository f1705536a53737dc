"""How far each parameter is worth turning, in round steps."""

from dataclasses import dataclass
from math import ceil, floor, log10, sqrt

import numpy as np

from engine.arrays import Floats
from engine.errors import LabError
from engine.probability.distributions import Family
from engine.probability.mle.sample import Params


@dataclass(frozen=True)
class Dial:
    name: str
    symbol: str
    low: float
    high: float
    step: float
    start: float  # a first guess, clearly off the centre

    @property
    def label(self) -> str:
        return f"{_SPOKEN.get(self.name, self.name)} {self.symbol}"

    @property
    def stops(self) -> Floats:
        return np.linspace(self.low, self.high, round((self.high - self.low) / self.step) + 1)


_SPOKEN = {"p": "probability", "low": "lower end", "high": "upper end"}


def dials(family: type[Family], around: Params) -> list[Dial]:
    """A dial for each parameter, with room on both sides of `around`."""
    reaches: list[tuple[float | None, float, float]]  # low (None: just above 0), high, start
    match around:
        case {"p": _}:
            reaches = [(0, 1, 0.5)]
        case {"mean": mean, "variance": variance}:
            reaches = [_beside(mean, sqrt(variance)), (None, 4 * variance, 2 * variance)]
        case {"location": location, "scale": scale}:
            reaches = [_beside(location, 1.3 * scale), (None, 3.5 * scale, 1.6 * scale)]
        case {"low": a, "high": b}:
            w = b - a
            reaches = [
                (a - 0.7 * w, a + 0.3 * w, a - 0.2 * w),
                (b - 0.3 * w, b + 0.7 * w, b + 0.3 * w),
            ]
        case {"shape": shape, "rate": rate}:
            reaches = [(None, 3 * shape, 0.45 * shape), (None, 3 * rate, 0.6 * rate)]
        case _:
            rate = around["rate"] or 0.5
            reaches = [(0 if family.discrete else None, 4 * rate, 0.75 * rate)]
    return [
        _rounded(name, symbol, *reach)
        for name, symbol, reach in zip(around, family.symbols, reaches, strict=True)
    ]


def _beside(centre: float, spread: float) -> tuple[float, float, float]:
    return centre - 2 * spread, centre + 2 * spread, centre - 0.8 * spread


def _rounded(name: str, symbol: str, low: float | None, high: float, start: float) -> Dial:
    least = (high - (low or 0)) / 120
    if least <= 1e-12 * abs(high):
        raise LabError(
            "The values differ only in their last digits. Subtract a constant from them."
        )
    power = floor(log10(least))
    units = next(m for m in (1, 2, 5, 10) if m * 10.0**power >= least)
    step = units * 10.0**power
    steps = (1 if low is None else floor(low / step), ceil(high / step), 1, round(start / step))
    return Dial(name, symbol, *(float(f"{k * units}e{power}") for k in steps))
