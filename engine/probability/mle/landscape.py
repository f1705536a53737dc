"""A guess at the parameters, the likelihood all around it, and the way to the top."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from engine.arrays import Floats
from engine.errors import LabError
from engine.probability.distributions import Bernoulli, Categorical, Gamma
from engine.probability.mle.dials import Dial, dials
from engine.probability.mle.likelihood import log_area, log_likelihood
from engine.probability.mle.sample import Params, Sample

CURVE_POINTS, SURFACE_POINTS, PATH_POINTS = 201, 101, 25


@dataclass(frozen=True, eq=False)
class Grid:
    """ℓ over one axis, or over two with a row for each value of the second."""

    axes: list[Floats]
    logs: Floats


@dataclass(frozen=True, eq=False)
class Landscape:
    sample: Sample
    dials: list[Dial]
    path: Floats  # a row of parameters for each step, from the guess to the MLE
    path_logs: Floats
    whole: Grid
    peak: Grid  # the part where the likelihood is not negligible
    log_area: float | None

    @property
    def guess(self) -> Params:
        return self.step(0)

    def step(self, k: int) -> Params:
        return dict(zip(self.sample.best, self.path[k].tolist(), strict=True))

    def numbers(self) -> pd.DataFrame:
        """The guess, the maximum, and then the curve or surface."""
        cells = np.column_stack([axis.ravel() for axis in np.meshgrid(*self.whole.axes)])
        table = pd.DataFrame(np.vstack([self.path[[0, -1]], cells]), columns=list(self.guess))
        table.insert(0, "point", ["guess", "maximum", *["grid"] * len(cells)])
        logs = np.append(self.path_logs[[0, -1]], self.whole.logs)
        with np.errstate(over="ignore"):
            return table.assign(likelihood=np.exp(logs), log_likelihood=logs)


def landscape(sample: Sample, guess: Params | None = None) -> Landscape:
    """The likelihood of `sample`. A parameter left out of `guess` takes its dial's first stop."""
    knobs, ell = dials(sample.family, sample.best), log_likelihood(sample)
    start = np.array([(guess or {}).get(dial.name, dial.start) for dial in knobs])
    best, (lows, highs) = (
        np.array([*sample.best.values()]),
        np.array([(d.low, d.high) for d in knobs]).T,
    )
    for dial, value in zip(knobs, start, strict=True):
        if not dial.low <= value <= dial.high:
            raise LabError(f"Guess a {dial.label} from {dial.low:g} to {dial.high:g}.")
    if sample.family is Gamma:
        steps = Gamma.climb(sample.x, sample.weights, Gamma(*start))
        path = np.array([start, *((step.shape, step.rate) for step in steps[1:-1]), best])
    else:
        path = np.linspace(start, best, PATH_POINTS)

    reach = 4.5 * _peak_widths(sample, highs - lows)
    points = CURVE_POINTS if len(knobs) == 1 else SURFACE_POINTS
    whole = np.linspace(lows, highs, points).T
    near = np.linspace(np.maximum(lows, best - reach), np.minimum(highs, best + reach), points).T
    if len(knobs) == 1:
        whole = near = np.unique(np.concatenate([whole[0], near[0], best, start]))[None]
    grids = [Grid(list(axes), ell(*np.meshgrid(*axes))) for axes in (whole, near)]
    return Landscape(sample, knobs, path, ell(*path.T), grids[0], grids[1], log_area(sample))


def _peak_widths(sample: Sample, ranges: Floats) -> Floats:
    """About one standard error of each parameter, and never nothing."""
    family = Bernoulli if sample.family is Categorical else sample.family
    with np.errstate(divide="ignore"):
        information = family(**sample.best).information()
    fisher = 0 if information is None else 1 / np.sqrt(sample.n * information)
    return np.asarray(np.maximum(fisher, ranges / sample.n))
