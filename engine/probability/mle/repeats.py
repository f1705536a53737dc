"""The MLE over repeated samples: how it spreads, and how the variance's falls short."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import ndtri

from engine.arrays import Floats, Ints
from engine.errors import LabError
from engine.lazy import cached_property
from engine.probability.distributions import Bernoulli, Categorical, Gaussian
from engine.probability.mle.dials import Dial, dials
from engine.probability.mle.sample import Sample
from engine.progress import report

MOST_DRAWS, FEWEST, SIZES = 5_000_000, 5, 16
Z95 = float(ndtri(0.975))


@dataclass(frozen=True, eq=False)
class Spread:
    dial: Dial
    truth: float
    sizes: Ints
    estimates: Floats  # a row for each size and a column for each repeat
    fisher: Floats | None  # the standard error at each size, from the information at the truth
    own_errors: Floats | None  # each repeat's standard error, from the information at its estimate
    on_lattice: bool  # every estimate is a whole number over N

    @cached_property
    def band(self) -> Floats:
        """The ends of the middle 95% of the estimates."""
        return np.asarray(np.quantile(self.estimates, [0.025, 0.975], axis=1))

    @cached_property
    def deviations(self) -> Floats:
        return np.asarray(self.estimates.std(axis=1, ddof=1))

    @cached_property
    def covered(self) -> Floats | None:
        """1 where a repeat's own 95% interval holds the truth, and 0 where it misses."""
        if self.own_errors is None:
            return None
        return np.asarray(np.abs(self.estimates - self.truth) <= Z95 * self.own_errors, dtype=float)

    def numbers(self) -> pd.DataFrame:
        table = {"N": self.sizes, "mean": self.estimates.mean(axis=1), "sd": self.deviations}
        table |= {"2.5%": self.band[0], "97.5%": self.band[1]}
        if self.fisher is not None and self.covered is not None:
            table |= {"fisher_se": self.fisher, "coverage": self.covered.mean(axis=1)}
        return pd.DataFrame(table)


def spread(
    sample: Sample, parameter: str | None = None, n: int = 300, repeats: int = 500, seed: int = 0
) -> Spread:
    """Refit on fresh samples of growing size, drawn from the sample's truth or else its MLE."""
    _check_draws(n, FEWEST + 1, repeats)
    truth = sample.truth or sample.best
    family = Bernoulli if sample.family is Categorical else sample.family
    if parameter is not None and parameter not in truth:
        raise LabError(f"Choose a parameter from: {', '.join(truth)}.")
    j = list(truth).index(parameter) if parameter else 0
    dial = dials(family, truth)[j]
    if truth.get("p") in (0, 1) or truth.get("rate") == 0:
        raise LabError(
            f"With {dial.label} = {truth[dial.name]:g} every sample is the same, so the estimate "
            "has no spread. Use data with more than one outcome."
        )
    if family.discrete and truth.get("rate", 0) > 1e12:
        raise LabError("Counts this large cannot be drawn exactly. Use the Gaussian family.")
    draws = family(**truth).sample(n * repeats, np.random.default_rng(seed)).reshape(n, repeats)
    sizes, fits = np.unique(np.geomspace(FEWEST, n, SIZES).round().astype(int)), []
    with np.errstate(divide="ignore"):  # an estimate on the edge claims infinite information
        for size in sizes:
            report(size / n, "Refitting")
            fits.append(family.estimate(draws[:size]))
        estimates = np.array([getattr(fit, dial.name) for fit in fits])
        fisher = own = None
        if (information := family(**truth).information()) is not None:
            fisher = 1 / np.sqrt(sizes * information[j])
            own = 1 / np.sqrt(sizes[:, None] * np.array([fit.information() for fit in fits])[:, j])
    return Spread(dial, truth[dial.name], sizes, estimates, fisher, own, family.discrete)


@dataclass(frozen=True, eq=False)
class VarianceBias:
    variance: float  # the truth; the true mean is 0
    samples: Floats  # a column for each repeat
    fits: Gaussian  # one for each repeat
    sizes: Ints
    averages: Floats  # of the MLE, at each of `sizes`

    @property
    def n(self) -> int:
        return len(self.samples)

    @cached_property
    def running(self) -> Floats:
        """The average MLE over the first 1, 2, 3, … repeats."""
        return np.asarray(np.cumsum(self.fits.variance) / np.arange(1, self.samples.shape[1] + 1))

    def expected(self, n: Floats | Ints | int) -> Floats:
        return np.asarray(self.variance * (n - 1) / n)

    def corrected(self, estimate: Floats, n: Ints | int) -> Floats:
        """The same sum of squares, divided by N - 1."""
        return np.asarray(estimate * n / (n - 1))

    def numbers(self) -> pd.DataFrame:
        return pd.DataFrame(
            {
                "N": self.sizes,
                "average_mle": self.averages,
                "expected_mle": self.expected(self.sizes),
                "average_corrected": self.corrected(self.averages, self.sizes),
            }
        )


def variance_bias(
    n: int = 3, variance: float = 1.0, repeats: int = 5000, seed: int = 0
) -> VarianceBias:
    """The Gaussian MLE on many samples of n values, and its average at other sizes too."""
    sizes = np.union1d([2, 3, 4, 5, 7, 10, 15, 20], n)
    _check_draws(n, 2, repeats)
    if not 1e-100 < variance < 1e100:
        raise LabError("The true variance must be a positive number.")
    draws = Gaussian(0.0, variance).sample(sizes[-1] * repeats, np.random.default_rng(seed))
    draws = draws.reshape(-1, repeats)
    averages = np.array([Gaussian.estimate(draws[:size]).variance.mean() for size in sizes])
    return VarianceBias(variance, draws[:n].copy(), Gaussian.estimate(draws[:n]), sizes, averages)


def _check_draws(n: int, fewest: int, repeats: int) -> None:
    if n < fewest or repeats < 2 or max(n, 20) * repeats > MOST_DRAWS:
        raise LabError(
            f"Use at least {fewest} values and 2 repeats, and at most {MOST_DRAWS:,} draws in all."
        )
