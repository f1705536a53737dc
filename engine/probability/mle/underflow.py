"""The likelihood computed both ways in floating point: as a product, and as a sum of logs."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from engine.arrays import Floats, Ints
from engine.errors import LabError
from engine.probability.mle.dials import Dial, dials
from engine.probability.mle.sample import Params, Sample

MOST_FACTORS, FRAMES, FEW = 20_000, 50, 15


@dataclass(frozen=True, eq=False)
class Underflow:
    held: Params  # the truth if it is known, or else the MLE
    dial: Dial  # the parameter that moves along the curves
    products: Floats  # at `held`, after 1, 2, 3, … values
    sums: Floats
    sizes: Ints  # N in each frame
    grid: Floats
    product_curves: Floats  # a row for each frame
    sum_curves: Floats
    limits: tuple[float, float]  # the least and greatest positive numbers of this precision

    @property
    def lost_at(self) -> int | None:
        """The first N at which the product is 0 or infinite."""
        lost = np.flatnonzero((self.products == 0) | np.isinf(self.products))
        return int(lost[0]) + 1 if len(lost) else None

    @property
    def stuck(self) -> bool:
        """Whether the product stalled just above 0: factors over 1/2 round it back up for ever."""
        return self.lost_at is None and bool(self.sums[-1] < np.log(self.limits[0]) - 1)

    @property
    def usable(self) -> Ints:
        """The frames in which the product still has a peak, with all its digits."""
        tops = self.product_curves.max(axis=1)
        return np.flatnonzero((tops > 1e7 * self.limits[0]) & (tops < np.inf))

    @property
    def early(self) -> int:
        """A frame of few values, for comparing the two peaks."""
        return int(max(self.usable[self.sizes[self.usable] <= FEW], default=0))

    def peaks(self, frame: int) -> tuple[float, float]:
        """Where the product and the sum are highest. Of ties, within rounding, the first."""
        product, total = self.product_curves[frame], self.sum_curves[frame]
        tops = (product >= product.max() * (1 - 1e-4), total >= total.max() - 1e-4)
        return float(self.grid[tops[0].argmax()]), float(self.grid[tops[1].argmax()])

    def numbers(self) -> pd.DataFrame:
        n = np.arange(1, len(self.sums) + 1)
        return pd.DataFrame({"N": n, "product": self.products, "sum_of_logs": self.sums})


def underflow(sample: Sample, n: int, bits: int = 64, seed: int = 0) -> Underflow:
    """Multiply the heights of n values one by one, in 32- or 64-bit arithmetic."""
    if not 1 <= n <= MOST_FACTORS or bits not in (32, 64):
        raise LabError(f"Multiply 1 to {MOST_FACTORS:,} factors, with 32 or 64 bits.")
    held, precision = sample.truth or sample.best, np.dtype(f"float{bits}")
    dial = dials(sample.family, held)[-1 if "high" in held else 0]
    stops = dial.stops[np.abs(dial.stops - held[dial.name]) > dial.step / 100]
    grid, x = np.union1d(stops, held[dial.name]), sample.resized(n, seed).x
    logs = sample.log_heights(x, **{**held, dial.name: grid[:, None]})
    with np.errstate(over="ignore", under="ignore", invalid="ignore"):
        products = np.cumprod(np.exp(logs).astype(precision, copy=False), axis=1)
        sums = np.cumsum(logs, axis=1, dtype=precision)
    sizes = np.union1d(np.linspace(1, n, FRAMES).astype(int), min(FEW, n))
    here, info = np.searchsorted(grid, held[dial.name]), np.finfo(precision)
    curves = products[:, sizes - 1].T.astype(float)
    curves[np.isnan(curves)] = 0  # an overflow met an impossible value
    limits = float(info.smallest_subnormal), float(info.max)
    return Underflow(
        held, dial, products[here].astype(float), sums[here].astype(float), sizes, grid,
        curves, sums[:, sizes - 1].T.astype(float), limits,
    )  # fmt: skip
