"""Logistic and softmax regression and random separators, after any usual scalers."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.impute import SimpleImputer
from sklearn.preprocessing import StandardScaler

from engine.arrays import Floats, Ints
from engine.classify.batched.scores import MOST_CELLS, Batch, numbers, winners
from engine.classify.discriminative import LogisticRegression, SoftmaxRegression
from engine.classify.planes import SETTLED
from engine.classify.separator import RandomSeparator, logistic_planes, random_planes

MOST_SOFTMAX = 600  # classes times weights: beyond this, fitting one at a time is as quick
EPSILON = np.finfo(float).eps


def linear_batch(model: Any, steps: list[type], table: Any, y: Ints) -> Batch | None:
    is_logistic = type(model) in (LogisticRegression, SoftmaxRegression) and not model.solver
    is_logistic = is_logistic and 0 <= model.l2 < np.inf
    X, fills, k = numbers(table), steps[:1] == [SimpleImputer], int(y.max()) + 1
    if X is None or not (is_logistic or type(model) is RandomSeparator) or X.shape[1] > 500:
        return None
    small = k * k * (X.shape[1] + 1) <= min(MOST_SOFTMAX, MOST_CELLS // len(X))
    if k > 2 and not (is_logistic and model.l2 and small):
        return None
    # Two classes' softmax weights are each half of the logistic ones, for half the penalty.
    l2 = is_logistic and model.l2 / (2 if k == 2 and type(model) is SoftmaxRegression else 1)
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
            planes, outcomes = logistic_planes(Z, y[rows], k, l2)
            sound = outcomes == SETTLED  # with no single minimum, the solver's path decides
        else:
            planes, sound = random_planes(Z, y[rows], 2, seeds)[0], np.ones(len(rows), bool)
        W = planes[..., 1:] / unit  # back in X's units
        b = planes[..., :1] - (W * origin).sum(axis=2, keepdims=True)
        W = np.concatenate([b, W, (W * fill[:, None])[..., holed]], axis=2)
        return winners(W if k == 2 else W[:, 1:] - W[:, :1], features), sound

    return batch


def _rescaled(Z: Floats, steps: list[type]) -> tuple[Floats, Any, Any]:
    """Each training set after its own scalers, as (Z - origin) / unit; and those two."""
    origin: Any = 0.0
    unit: Any = 1.0
    for step in steps:
        if step is not SimpleImputer:
            if step is StandardScaler:
                shift, scale = Z.mean(axis=1, keepdims=True), Z.std(axis=1, keepdims=True)
                constant = scale <= Z.shape[1] * EPSILON * np.abs(shift)
            else:
                shift = Z.min(axis=1, keepdims=True)
                constant = (scale := Z.max(axis=1, keepdims=True) - shift) < 10 * EPSILON
            scale = 1 / (1 / np.where(constant, 1, scale))  # rounded as MinMaxScaler stores it
            Z = (Z - shift) / scale
            origin, unit = origin + shift * unit, unit * scale
    return Z, origin, unit
