"""Gaussian classes. Nearest mean, naive Bayes, LDA and QDA differ only in their covariance."""

from collections.abc import Sequence
from itertools import compress, cycle
from typing import Any, Self

import numpy as np

from engine.arrays import Floats, Ints
from engine.classify.generative.bayes import GenerativeClassifier, blocks
from engine.data.names import listed
from engine.errors import LabError
from engine.lazy import cached_property
from engine.probability.distributions import Gaussian
from engine.probability.distributions.joint import MultivariateGaussian

COVARIANCES = {
    "identity": "Nearest mean",
    "shared-diagonal": "Naive Bayes, shared variances",
    "diagonal": "Naive Bayes",
    "shared": "LDA",
    "full": "QDA",
}
FLOOR = 1e-9
MOST_COVARIANCE_CELLS = 50_000_000


class GaussianClassifier(GenerativeClassifier):
    """Each class is a Gaussian fitted by maximum likelihood, so variances divide by N.

    `covariance` is one of COVARIANCES. No variance, in any direction, falls below `floor` times
    the columns' pooled variance, so only "identity" depends on the columns' units.
    """

    def __init__(
        self,
        covariance: str = "diagonal",
        priors: Any = None,
        prior_alpha: float = 0.0,
        floor: float = FLOOR,
    ) -> None:
        self.covariance, self.floor = covariance, floor
        self.priors, self.prior_alpha = priors, prior_alpha

    def _fit_densities(self, X: Floats, y: Ints, weights: Floats | None) -> "Gaussians":
        if self.covariance not in COVARIANCES:
            raise LabError(f"Choose a covariance from: {', '.join(COVARIANCES)}.")
        if not 1e-12 <= self.floor < np.inf:
            raise LabError(f"The floor must be a number from 1e-12 up, not {self.floor}.")
        self.gaussians_ = Gaussians.fit(X, y, weights, self._names(), self.covariance, self.floor)
        return self.gaussians_

    @property
    def means_(self) -> Floats:
        return np.array([density.mean for density in self.densities_])

    @property
    def covariances_(self) -> Floats:
        """A whole matrix for each class, whatever the kind of covariance."""
        return np.array([density.covariance for density in self.densities_])

    def _scores(self, X: Any) -> Floats:
        if type(X) is np.ndarray and X.dtype == float and X.ndim == 2:
            self._new_rows(X[:1])  # the shape alone: a bad cell will show in its row's scores
        else:
            X = self._new_rows(X)
        with np.errstate(invalid="ignore", over="ignore"):
            scores = self.gaussians_.scores(X)
        if not (finite := np.isfinite(scores[-1])).all():
            if np.isinf(odd := X[~finite]).any():
                raise LabError("X contains infinity. Use NaN to hide a feature.")
            scores[:, ~finite] = self.gaussians_.log_likelihoods(odd)
        return scores


class Gaussians:
    """A Gaussian for each class, with covariances tied as asked and then floored."""

    @classmethod
    def fit(
        cls,
        X: Floats,
        y: Ints,
        weights: Floats | None,
        names: Sequence[Any],
        covariance: str = "diagonal",
        floor: float = FLOOR,
    ) -> Self:
        k, d, correlated = int(y.max()) + 1, X.shape[1], covariance in ("shared", "full")
        if correlated and k * d * d > MOST_COVARIANCE_CELLS:
            raise LabError(f"{d:,} columns are too many for a full covariance. Use a diagonal one.")
        groups = (_of_class(X, weights, np.flatnonzero(y == c)) for c in range(k))
        with np.errstate(all="ignore"):
            fits = [(_together if correlated else _separately)(*group) for group in groups]
        means, spreads, sizes = map(np.array, zip(*fits, strict=True))
        fitted = cls(means, spreads, sizes, names, covariance, floor)
        whole = not correlated or (weights is None and sizes[:, 0].sum() == len(X))
        if not whole and (lost := np.isnan(X).any(axis=1).sum()):
            fitted.notes.append(f"Rows with gaps were left out of the densities: {lost:,} of them.")
        return fitted

    def __init__(
        self,
        means: Floats,
        spreads: Floats,
        sizes: Floats,
        names: Sequence[Any],
        covariance: str,
        floor: float,
    ) -> None:
        """From each class's own means, variances or covariance matrix, and counts of values."""
        (k, d), correlated = means.shape, spreads.ndim == 3
        self.notes: list[str] = []
        self.shared = covariance not in ("diagonal", "full")
        share = sizes / np.maximum(sizes.sum(axis=0), 1e-300)
        variances = spreads.diagonal(axis1=1, axis2=2) if correlated else spreads
        if not np.isfinite(variances).all():
            raise LabError("Some values are too large to square. Rescale the columns.")
        within = (share * variances).sum(axis=0)
        anchor = means[sizes.argmax(axis=0), np.arange(d)]  # keeps a constant column exact
        centre = anchor + (share * (means - anchor)).sum(axis=0)
        overall = within + (share * (means - centre) ** 2).sum(axis=0)
        self.varies = overall > 0
        if not self.varies.all():
            still = listed(compress(names, ~self.varies))
            self.notes.append(f"Columns that never vary were left out: {still}.")
        if (unseen := (sizes == 0) & self.varies).any():
            self.notes.append(
                "A class with no value in a column was given the column's overall mean and "
                f"variance: {listed(compress(names, unseen.any(axis=0)))}."
            )
            spreads = np.where(unseen, overall, spreads)
        means = np.where(sizes == 0, centre, means)

        if covariance == "identity":
            spreads = np.ones((1, d))
        else:
            if self.shared:
                spreads = np.tensordot(share[:, :1].T, spreads, 1) if correlated else within[None]
            unit = np.where(within > 0, within, np.where(self.varies, overall, 1))
            spreads = self._floored(spreads, unit, floor, names)
        self.densities = list(map(MultivariateGaussian, means, cycle(spreads)))
        each = 0 if covariance == "identity" else d * (d + 1) // 2 if correlated else d
        self.n_parameters = k * d + each * len(spreads)

    def _floored(self, spreads: Floats, unit: Floats, floor: float, names: Sequence[Any]) -> Floats:
        said = f"raised to a floor of {floor:g} times the pooled variance"
        if spreads.ndim == 2:
            if (low := (spreads < floor * unit).any(axis=0) & self.varies).any():
                which = listed(compress(names, low))
                self.notes.append(f"A class has next to no variance in {which}. It was {said}.")
            return np.asarray(np.maximum(spreads, floor * unit))
        units = np.outer(np.sqrt(unit), np.sqrt(unit))
        _, lift, axes = floored_axes(spreads / units, floor)
        if np.count_nonzero(lift) > len(spreads) * np.count_nonzero(~self.varies):
            self.notes.append(
                "A class has next to no variance in some direction, from too few rows or from "
                f"columns that repeat one another. It was {said}."
            )
        return np.asarray(spreads + units * ((axes * lift[:, None]) @ axes.swapaxes(1, 2)))

    @cached_property
    def informative(self) -> list[MultivariateGaussian]:
        """The densities of the columns that vary."""
        if self.varies.all():
            return self.densities
        return [density.marginal(self.varies) for density in self.densities]

    @cached_property
    def linear_form(self) -> tuple[Floats, Floats]:
        """With one covariance, the term in x² is common to the classes. The rest is linear."""
        means, first = np.array([d.mean for d in self.informative]), self.informative[0]
        slopes, apart = np.zeros((len(means), len(self.varies))), means - first.mean
        if first.spread.ndim == 1:
            pulls = apart / first.spread
        else:
            pulls = np.asarray(np.linalg.solve(first.spread, apart.T).T, dtype=float)
        slopes[:, self.varies] = pulls
        return slopes, -(pulls * (means + first.mean)).sum(axis=1, keepdims=True) / 2

    def scores(self, X: Floats) -> Floats:
        """As good as the log-likelihoods for Bayes' rule, on rows without gaps."""
        if not self.shared:
            return self.log_likelihoods(X)
        slopes, offsets = self.linear_form
        result = slopes @ X.T
        result += offsets
        return result

    def log_likelihoods(self, X: Floats) -> Floats:
        result = np.zeros((len(self.densities), len(X)))
        if not self.varies.any():
            return result
        columns = slice(None) if self.varies.all() else self.varies
        with np.errstate(over="ignore"):
            for rows in blocks(X):
                block = np.asfortranarray(X[rows, columns])
                for c, density in enumerate(self.informative):
                    result[c, rows] = density.log_density(block)
        return result


def floored_axes(spreads: Floats, floor: float) -> tuple[Floats, Floats, Floats]:
    """The variances along each matrix's axes, how far each lies under the floor, and the axes."""
    variances, axes = np.linalg.eigh(spreads)
    # A matrix cannot hold variances that differ by more than its precision allows.
    lift = np.maximum(np.maximum(floor, 1e-13 * variances[..., -1:]) - variances, 0)
    return variances, lift, axes


def _of_class(X: Floats, weights: Floats | None, rows: Ints) -> tuple[Floats, Floats | None]:
    return X.take(rows, axis=0), None if weights is None else weights[rows]


def _size(X: Floats, weights: Floats | None) -> float:
    return float(len(X) if weights is None else weights.sum())


def _separately(X: Floats, weights: Floats | None) -> tuple[Floats, Floats, Floats]:
    """Each column's mean, variance and count, from the values that it has."""
    fit, sizes = Gaussian.estimate(X, weights), np.full(X.shape[1], _size(X, weights))
    for j in np.flatnonzero(np.isnan(fit.mean)):
        x, kept = _of_class(X[:, j], weights, np.flatnonzero(~np.isnan(X[:, j])))
        column = Gaussian.estimate(x, kept) if len(x) else Gaussian(0.0, 0.0)
        fit.mean[j], fit.variance[j], sizes[j] = column.mean, column.variance, _size(x, kept)
    return fit.mean, fit.variance, sizes


def _together(X: Floats, weights: Floats | None) -> tuple[Floats, Floats, Floats]:
    """The mean, covariance and count of the rows without gaps."""
    fit = MultivariateGaussian.estimate(X, weights)
    if np.isnan(fit.mean).any():
        X, weights = _of_class(X, weights, np.flatnonzero(~np.isnan(X).any(axis=1)))
        if not len(X):
            raise LabError("Every row of one class has a gap. Use a diagonal covariance.")
        fit = MultivariateGaussian.estimate(X, weights)
    return fit.mean, fit.spread, np.full(X.shape[1], _size(X, weights))
