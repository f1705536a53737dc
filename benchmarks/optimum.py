"""Logistic and softmax regression to the optimum, against scikit-learn's fastest solver.

Each of its solvers gets the loosest tolerance that brings it within GAP of the minimum.
"""

import warnings
from collections.abc import Callable, Iterator
from functools import partial
from time import perf_counter
from typing import Any

import numpy as np
from sklearn import linear_model
from sklearn.datasets import load_digits

from benchmarks.timing import Row, fresh_rng, side_by_side
from engine.arrays import Floats, Ints
from engine.classify.discriminative import LogisticRegression

GAP = 1e-8
SIZES = [(500, 2, 2), (500, 2, 3), (10_000, 20, 2), (20_000, 20, 5), (50_000, 200, 2)]
SIZES += [(1_000_000, 20, 2), (3_000, 500, 2), (300, 2_000, 2)]
# liblinear penalises the intercept, so it has another minimum. sag and saga are not raced.
SOLVERS = "newton-cholesky", "lbfgs", "newton-cg"


def rows() -> Iterator[Row]:
    rng = fresh_rng()
    for n, d, k in SIZES:
        X = rng.normal(size=(n, d))
        X += 0.5 * X[:, :1]  # real columns are correlated
        scores = X @ rng.normal(0, 1.5 / d**0.5, (d, k))
        y = (scores + rng.gumbel(size=(n, k))).argmax(axis=1)
        name = f"{'Logistic' if k == 2 else f'Softmax, {k} classes,'} {n:,} x {d}"
        yield race(f"{name}, scaled", standardised(X), y)
        yield race(f"{name}, unscaled", (X + rng.uniform(0, 5, d)) * np.logspace(-1, 3, d), y)
    levels = np.minimum(rng.zipf(1.5, (30_000, 4)), 30) - 1  # a few common, and many rare
    X = np.eye(30)[levels, 1:].reshape(len(levels), -1)
    y = (X @ rng.normal(0, 0.5, X.shape[1]) + rng.logistic(size=len(X)) > 0).astype(int)
    yield race("Logistic 30,000 x 116, categories", X, y)
    X, y = load_digits(return_X_y=True)
    yield race("Softmax, digits, scaled", standardised(X), y)
    yield race("Softmax, digits, unscaled", X, y)


def standardised(X: Floats) -> Floats:
    spreads = X.std(axis=0)
    return np.asarray((X - X.mean(axis=0)) / np.where(spreads, spreads, 1))


def race(work: str, X: Floats, y: Ints) -> Row:
    """Both have scikit-learn's default penalty, C = 1."""
    ours = partial(LogisticRegression(l2=1 / len(y)).fit, X, y)
    risk, theta = ours().risk_, ours().theta_
    lowest = risk.value(theta)

    def reaches(peer: Any) -> bool:
        gap = risk.value(np.column_stack([peer.intercept_, peer.coef_]).ravel()) - lowest
        assert gap > -GAP / 100, "scikit-learn found a lower point"
        return bool(gap < GAP)

    with warnings.catch_warnings(action="ignore"):  # of solvers that do not converge
        return side_by_side(f"{work}, to the optimum", ours, fastest_peers(X, y, reaches), goal=2)


def fastest_peers(
    X: Floats, y: Ints, reaches: Callable[[Any], bool]
) -> dict[str, Callable[[], object]]:
    """A solver is given up once it has taken longer than one that reached the minimum."""
    best, found = np.inf, {}
    for solver in SOLVERS:
        for tol, most in zip(np.logspace(-2, -9, 8), [25, 50, 100] + 5 * [1000], strict=True):
            peer = linear_model.LogisticRegression(solver=solver, tol=tol, max_iter=most)
            began = perf_counter()
            peer.fit(X, y)
            seconds = perf_counter() - began
            if seconds > 1.5 * best:
                break
            if reaches(peer):
                found[f"scikit-learn {solver}"] = partial(peer.fit, X, y)
                best = min(best, seconds)
                break
    return dict(found)
