"""Learning curves over 1,000 splits, beside a loop over scikit-learn on the same splits."""

import warnings
from collections.abc import Callable, Iterator
from time import perf_counter
from typing import Any

import numpy as np
from sklearn import linear_model, naive_bayes
from sklearn.datasets import load_breast_cancer, load_wine, make_classification
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.preprocessing import scale

from benchmarks.timing import Row, fresh_rng, print_table
from engine.arrays import Floats, Ints
from engine.classify.curves import learning_curve, seeds, training_sets
from engine.classify.discriminative import LogisticRegression
from engine.classify.generative import GaussianClassifier

REPEATS, L2, GOAL = 1000, 0.01, 50


Pairs = list[tuple[Any, Callable[[int], Any]]]  # the lab's model, and its peer for m rows
BAYES = (GaussianClassifier(), lambda m: naive_bayes.GaussianNB())
LOGISTIC = (LogisticRegression(l2=L2), lambda m: linear_model.LogisticRegression(C=1 / (L2 * m)))
UNPENALISED = (LogisticRegression(), lambda m: linear_model.LogisticRegression(C=np.inf))
LDA = (GaussianClassifier("shared"), lambda m: LinearDiscriminantAnalysis("lsqr"))


def _loop(pairs: Pairs, X: Floats, y: Ints, sizes: list[int], seed: int) -> Floats:
    errors = np.empty((len(pairs), len(sizes), REPEATS))
    for i, m in enumerate(sizes):
        for r, train in enumerate(training_sets(y, m, seeds(REPEATS, seed)[0])):
            test = np.delete(np.arange(len(y)), train)
            for j, (_, peer) in enumerate(pairs):
                with warnings.catch_warnings(action="ignore"):  # of a class with one row
                    predicted = peer(m).fit(X[train], y[train]).predict(X[test])
                errors[j, i, r] = np.mean(predicted != y[test])
    return np.asarray(errors.mean(axis=2).ravel())


def _row(name: str, pairs: Pairs, X: Floats, y: Ints, sizes: list[int]) -> Row:
    """The loop takes so long that it runs once, with the lab timed before and after it."""
    models, seed = {str(model): model for model, _ in pairs}, int(fresh_rng().integers(2**31))
    ours = lambda: learning_curve(models, X, y, sizes, REPEATS, seed)["error"].to_numpy()  # noqa: E731
    times, errors = [], []
    for rival in (ours, ours, lambda: _loop(pairs, X, y, sizes, seed), ours):
        began = perf_counter()
        errors.append(rival())
        times.append(perf_counter() - began)
    # Without a penalty many planes fit a small set, and each library ends at its own.
    assert np.abs(errors[1] - errors[2]).max() < (0.02 if UNPENALISED in pairs else 0.005), name
    work = f"Learning curve, 1,000 splits at {sizes[0]} to {sizes[-1]} rows, {name}"
    return Row(work, (times[1] + times[3]) / 2, "a loop over scikit-learn", times[2], GOAL)


def rows() -> Iterator[Row]:
    rng = fresh_rng()
    for n, d in ((300, 2), (768, 8)):
        X, y = make_classification(n, d, n_redundant=0, random_state=int(rng.integers(2**31)))
        yield _row(f"{n} x {d}", [BAYES, LOGISTIC], X, y, [10, 20, 40, 80])
    yield _row("768 x 8, LDA", [LDA], X, y, [20, 40, 80])
    yield _row("768 x 8, logistic with no penalty", [UNPENALISED], X, y, [40, 80, 160])
    X, y = load_breast_cancer(return_X_y=True)
    yield _row("569 x 30", [BAYES, LOGISTIC], scale(X), y, [10, 30, 100, 300])
    X, y = load_wine(return_X_y=True)
    yield _row("178 x 13, three classes", [BAYES, LOGISTIC], scale(X), y, [15, 30, 60, 120])


if __name__ == "__main__":
    print_table(rows())
