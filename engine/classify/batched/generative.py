"""Generative models, whose log densities are sums of features times weights."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from engine.arrays import Floats, Ints
from engine.classify.batched.scores import MOST_CELLS, Batch, numbers, winners
from engine.classify.generative import GaussianClassifier, NaiveBayes
from engine.classify.generative.gaussian import FLOOR, Gaussians, floored_axes
from engine.formulas.compiler import kernel
from engine.probability.distributions.base import log
from engine.probability.distributions.discrete import Bernoulli, shares

# Features of every row, and from training sets to their weights: (splits, classes, features).
Terms = tuple[Floats, Callable[[Ints], Floats]]
DIAGONAL = ("identity", "shared-diagonal", "diagonal")


def generative_batch(model: Any, X: Any, y: Ints) -> Batch | None:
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
        return winners(W[:, 1:] - W[:, :1], features), sound

    return batch


def _fitted_once(model: Any, X: Any, y: Ints) -> Any:
    return type(model)(**model.get_params()).fit(X, y)


def _terms(model: Any, table: Any, y: Ints) -> list[Terms]:
    """log p(x | class) as sums of features times weights. Empty if it cannot be put so."""
    X = numbers(table)
    if type(model) is GaussianClassifier:
        if X is not None and model.covariance in DIAGONAL:
            return [_gaussians(X, y, model.covariance, model.floor)]
        if X is None or np.isnan(X).any() or X.size * X.shape[1] > MOST_CELLS:
            return []
        return [_correlated(X, y, model.covariance == "shared", model.floor)]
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
        cells = frame.iloc[:, columns.numeric].to_numpy(float, na_value=np.nan)
        parts.append(_gaussians(cells, y, "diagonal", FLOOR))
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
    middle = np.nanmedian(np.where(seen.any(axis=0), X, 0), axis=0)  # only spares the rounding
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
        constant = _unless_huge(mean**2 * precision) + varies * np.log(variance)
        return np.concatenate([precision / -2, mean * precision, constant / -2], axis=2)

    return np.hstack([offsets**2, offsets, seen]), weigh


def _correlated(X: Floats, y: Ints, shared: bool, floor: float) -> Terms:
    """LDA and QDA. A set with a column that no class varies in gets NaN, and is fitted alone."""
    X, k = X - np.median(X, axis=0), int(y.max()) + 1
    i, j = np.triu_indices(0 if shared else X.shape[1])  # shared squares favour no class

    @np.errstate(all="ignore")
    def weigh(rows: Ints) -> Floats:
        Z, members = X.take(rows, axis=0), _members(y[rows], k)
        sizes = members.sum(axis=2, keepdims=True)
        means = members @ Z / sizes
        Z -= members.mT @ means
        counts = np.ones((1, 1, 1)) / len(Z[0]) if shared else members / sizes
        spreads = (Z.mT[:, None] * counts[:, :, None]) @ Z[:, None]
        within = np.square(Z).mean(axis=1)[:, None]
        unit = np.where(
            within > 1e-16 * np.square(means).max(axis=1, keepdims=True), within, np.nan
        )
        variances, lift, axes = floored_axes(np.nan_to_num(spreads / _outer(unit**0.5)), floor)
        variances += lift
        precisions = (axes / variances[..., None, :]) @ axes.mT / _outer(unit**0.5)
        pulls = (precisions @ means[..., None])[..., 0]
        terms = _unless_huge(pulls * means) + np.log(variances)
        constant = terms.sum(axis=2, keepdims=True) / -2
        squares = precisions[..., i, j] * np.where(i == j, -0.5, -1)
        return np.concatenate([np.broadcast_to(squares, (len(Z), k, len(i))), pulls, constant], 2)

    return np.column_stack([X[:, i] * X[:, j], X, np.ones(len(X))]), weigh


def _unless_huge(terms: Floats) -> Floats:
    """A square that is multiplied out cancels badly far from the origin. NaN gives its set up."""
    return np.where(np.abs(terms) < 1e12, terms, np.nan)


def _outer(v: Floats) -> Floats:
    return v[..., None] * v[..., None, :]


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
