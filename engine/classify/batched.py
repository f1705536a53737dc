"""Fit one of the lab's models on many training sets at once, and predict every row with each.

All the models here score a row by a weighted sum of its features, so one matrix product makes
every prediction. The answers are those of `fit` and `predict`, but for rounding in a tie.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from sklearn.impute import SimpleImputer
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from engine.arrays import Floats, Ints
from engine.classify.discriminative import LogisticRegression
from engine.classify.generative import GaussianClassifier, MixedNaiveBayes, NaiveBayes
from engine.classify.generative.gaussian import FLOOR, Gaussians
from engine.classify.planes import SETTLED
from engine.classify.separator import RandomSeparator, logistic_planes, random_planes
from engine.formulas.compiler import kernel
from engine.probability.distributions.base import log
from engine.probability.distributions.discrete import Bernoulli, shares

# (a row of training rows for each split, seeds) -> (predicted classes, which splits to trust)
Batch = Callable[[Ints, Ints], tuple[Ints, NDArray[np.bool_]]]
# Features of every row, and from training sets to their weights: (splits, classes, features).
Terms = tuple[Floats, Callable[[Ints], Floats]]

DIAGONAL = ("identity", "shared-diagonal", "diagonal")
MOST_CELLS = 20_000_000
EPSILON = np.finfo(float).eps
_STEPS = {
    SimpleImputer: SimpleImputer(keep_empty_features=True).get_params(),
    StandardScaler: StandardScaler().get_params(),
    MinMaxScaler: MinMaxScaler().get_params(),
}


def batched(model: Any, X: Any, y: Ints) -> Batch | None:
    """A batch that stands in for `model` on X and labels 0..k-1, or None if there is none."""
    if sparse.issparse(X) or X.ndim != 2 or not 0 < X.size <= MOST_CELLS:
        return None
    if type(model) in (GaussianClassifier, NaiveBayes, MixedNaiveBayes):
        return _naive_bayes(model, X, y)
    *steps, last = [step for _, step in model.steps] if type(model) is Pipeline else [model]
    if y.max() == 1 and all(_is_usual(step) for step in steps):
        return _linear(last, [type(step) for step in steps], X, y)
    return None


def _is_usual(step: Any) -> bool:
    return type(step) in _STEPS and step.get_params() == _STEPS[type(step)]


def _numbers(X: Any) -> Floats | None:
    kinds = {dtype.kind for dtype in X.dtypes} if isinstance(X, pd.DataFrame) else {X.dtype.kind}
    if not kinds <= set("biuf") or (np.abs(numbers := np.asarray(X, float)) > 1e100).any():
        return None
    return numbers


def _linear(model: Any, steps: list[type], table: Any, y: Ints) -> Batch | None:
    is_logistic = type(model) is LogisticRegression and not model.solver and 0 <= model.l2 < np.inf
    X, fills = _numbers(table), steps[:1] == [SimpleImputer]
    if X is None or not (is_logistic or type(model) is RandomSeparator) or X.shape[1] > 500:
        return None
    if (holed := np.isnan(X).any(axis=0)).any() and not fills:
        return None
    features = np.vstack([np.ones(len(X)), np.nan_to_num(X).T, np.isnan(X).T[holed]])

    def batch(rows: Ints, seeds: Ints) -> tuple[Ints, NDArray[np.bool_]]:
        Z, fill = X.take(rows, axis=0), np.zeros((len(rows), X.shape[1]))
        if holed.any():
            gaps = np.isnan(Z)
            fill = np.nansum(Z, axis=1) / np.maximum((~gaps).sum(axis=1), 1)
            Z = np.where(gaps, fill[:, None], Z)
        Z, origin, unit = _rescaled(Z, steps)
        if is_logistic:
            planes, outcomes = logistic_planes(Z, y[rows], l2=model.l2)
            sound = outcomes == SETTLED  # with no single minimum, the solver's path decides
        else:
            planes, sound = random_planes(Z, y[rows], 2, seeds)[0], np.ones(len(rows), bool)
        w = planes[:, 0, 1:] / unit  # back in X's units
        b = planes[:, 0, :1] - (w * origin).sum(axis=1, keepdims=True)
        return (np.hstack([b, w, (w * fill)[:, holed]]) @ features > 0).view(np.uint8), sound

    return batch


def _rescaled(Z: Floats, steps: list[type]) -> tuple[Floats, Any, Any]:
    """Each training set after its own scalers, as (Z - origin) / unit; and those two."""
    origin: Any = 0.0
    unit: Any = 1.0
    for step in steps:
        if step is not SimpleImputer:
            if step is StandardScaler:
                shift, scale = Z.mean(axis=1), Z.std(axis=1)
                constant = scale <= Z.shape[1] * EPSILON * np.abs(shift)
            else:
                shift = Z.min(axis=1)
                constant = (scale := Z.max(axis=1) - shift) < 10 * EPSILON
            scale[constant] = 1.0  # as the scalers leave it
            Z = (Z - shift[:, None]) / scale[:, None]
            origin, unit = origin + shift * unit, unit * scale
    return Z, origin, unit


def _naive_bayes(model: Any, X: Any, y: Ints) -> Batch | None:
    k = int(y.max()) + 1
    parts = _terms(model, X, y) if k < 256 else None
    if not parts:
        return None
    fitted = _fitted_once(model, X, y)  # refuses what `fit` refuses
    features = np.vstack([np.ones(len(y)), *(F.T for F, _ in parts)])

    def batch(rows: Ints, seeds: Ints) -> tuple[Ints, NDArray[np.bool_]]:
        priors = shares(_members(y[rows], k).sum(axis=2), model.prior_alpha)
        if model.priors is not None:
            priors[:] = fitted.priors_
        W = np.concatenate([log(priors)[..., None], *(weigh(rows) for _, weigh in parts)], axis=2)
        sound = np.isfinite(W).all(axis=(1, 2))
        W[~sound] = 0
        best, winner = np.zeros(1), np.zeros((len(rows), len(y)), np.uint8)
        for c in range(1, k):
            lead = (W[:, c] - W[:, 0]) @ features
            np.maximum(winner, (lead > best).view(np.uint8) * np.uint8(c), out=winner)
            best = np.maximum(best, lead) if c < k - 1 else best
        return winner, sound

    return batch


def _fitted_once(model: Any, X: Any, y: Ints) -> Any:
    return type(model)(**model.get_params()).fit(X, y)


def _terms(model: Any, table: Any, y: Ints) -> list[Terms]:
    """log p(x | class) as sums of features times weights. Empty if it cannot be put so."""
    X = _numbers(table)
    if type(model) is GaussianClassifier:
        if X is None or model.covariance not in DIAGONAL:
            return []
        return [_gaussians(X, y, model.covariance, model.floor)]
    if not model.alpha > 0:
        return []
    if type(model) is NaiveBayes and model.family != "categorical":
        if X is None:
            return []
        return [(_bernoullis if model.family == "bernoulli" else _multinomials)(X, y, model.alpha)]
    frame, columns = pd.DataFrame(table), _fitted_once(model, table, y).model_
    if sum(len(states) for states, _ in columns.tables.values()) * len(y) > MOST_CELLS:
        return []
    codes = [states.get_indexer(frame.iloc[:, j]) for j, (states, _) in columns.tables.items()]
    parts = [_categoricals(codes, y, model.alpha)] if codes else []
    if columns.numeric:
        numbers = frame.iloc[:, columns.numeric].to_numpy(float, na_value=np.nan)
        parts.append(_gaussians(numbers, y, "diagonal", FLOOR))
    return parts


def _members(labels: Ints, k: int) -> Floats:
    """1 where a training row is of a class: (splits, classes, rows)."""
    return np.asarray(labels[:, None] == np.arange(k)[:, None], dtype=float)


def _totals(F: Floats, y: Ints, rows: Ints) -> Floats:
    """The sum of each class's rows of F, in each training set."""
    return np.asarray(_members(y[rows], int(y.max()) + 1) @ F.take(rows, axis=0))


def _gaussians(X: Floats, y: Ints, covariance: str, floor: float) -> Terms:
    """A diagonal covariance keeps columns apart, so every set's stand side by side in one fit."""
    (_, d), k, seen = X.shape, int(y.max()) + 1, ~np.isnan(X)
    middle = np.nansum(X, axis=0) / np.maximum(seen.sum(axis=0), 1)  # only spares the rounding
    offsets, X = np.where(seen, X - middle, 0), np.array(X, order="C")

    def weigh(rows: Ints) -> Floats:
        moments = np.zeros((3, k, len(rows), d))
        _add_moments(X, y, rows, moments)
        means, squares, sizes = moments.reshape(3, k, -1)
        names = range(len(rows) * d)
        fit = Gaussians(means, squares / np.maximum(sizes, 1), sizes, names, covariance, floor)
        fitted = [[density.mean, density.spread] for density in fit.densities]
        mean, variance = np.reshape(fitted, (k, 2, -1, d)).transpose(1, 2, 0, 3)
        mean, varies = mean - middle, fit.varies.reshape(-1, 1, d)
        precision = varies / variance
        constant = mean**2 * precision + varies * np.log(variance)
        return np.concatenate([precision / -2, mean * precision, constant / -2], axis=2)

    return np.hstack([offsets**2, offsets, seen]), weigh


@kernel
def _add_moments(X: Floats, y: Ints, sets: Ints, moments: Floats) -> None:
    """Each class's mean, sum of squared deviations and count in each set, by Welford's method."""
    for r in range(len(sets)):
        for i in sets[r]:
            x, c = X[i], y[i]
            mean, squares, size = moments[0, c, r], moments[1, c, r], moments[2, c, r]
            for j in range(len(x)):
                seen = x[j] == x[j]
                deviation, count = x[j] - mean[j] if seen else 0.0, size[j] + seen
                shift = deviation / max(count, 1.0)
                squares[j] += deviation * shift * size[j]
                mean[j], size[j] = mean[j] + shift, count


def _categoricals(codes: list[Ints], y: Ints, alpha: float) -> Terms:
    """A state that a training set lacks is no part of that fit, and is left out of the product."""
    blocks = [column[:, None] == np.arange(column.max() + 1) for column in codes]
    F, ends = np.hstack(blocks).astype(float), np.cumsum([block.shape[1] for block in blocks])

    def weigh(rows: Ints) -> Floats:
        counts = _totals(F, y, rows)
        met = counts.any(axis=1, keepdims=True)
        p = [shares(part) for part in np.split(counts + alpha * met, ends[:-1], axis=2)]
        return np.asarray(log(np.where(met, np.concatenate(p, axis=2), 1)))

    return F, weigh


def _bernoullis(X: Floats, y: Ints, alpha: float) -> Terms:
    F = np.hstack([X > 0, X <= 0]).astype(float)

    def weigh(rows: Ints) -> Floats:
        ones, zeros = np.split(_totals(F, y, rows), 2, axis=2)
        p = Bernoulli.from_counts(ones, zeros, alpha).p
        return np.asarray(log(np.concatenate([p, 1 - p], axis=2)))

    return F, weigh


def _multinomials(X: Floats, y: Ints, alpha: float) -> Terms:
    F = np.nan_to_num(X)
    return F, lambda rows: log(shares(_totals(F, y, rows), alpha))
