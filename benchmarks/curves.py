"""Learning curves over 1,000 splits, beside a loop over scikit-learn on the same splits."""

from collections.abc import Callable, Iterator
from time import perf_counter
from typing import Any

import numpy as np
from sklearn import linear_model, naive_bayes
from sklearn.datasets import load_breast_cancer, make_classification
from sklearn.preprocessing import scale

from benchmarks.timing import Row, fresh_rng, print_table
from engine.arrays import Floats, Ints
from engine.classify.curves import learning_curve, seeds, training_sets
from engine.classify.discriminative import LogisticRegression
from engine.classify.generative import GaussianClassifier

REPEATS, L2, GOAL = 1000, 0.01, 50


def _loop(X: Floats, y: Ints, sizes: list[int], seed: int) -> Floats:
    rivals: list[Callable[[int], Any]] = [
        lambda m: naive_bayes.GaussianNB(),
        lambda m: linear_model.LogisticRegression(C=1 / (L2 * m)),
    ]
    errors = np.empty((len(rivals), len(sizes), REPEATS))
    for i, m in enumerate(sizes):
        for r, train in enumerate(training_sets(y, m, seeds(REPEATS, seed)[0])):
            test = np.delete(np.arange(len(y)), train)
            for j, rival in enumerate(rivals):
                predicted = rival(m).fit(X[train], y[train]).predict(X[test])
                errors[j, i, r] = np.mean(predicted != y[test])
    return np.asarray(errors.mean(axis=2).ravel())


def _row(name: str, X: Floats, y: Ints, sizes: list[int], seed: int) -> Row:
    """The loop takes so long that it runs once, with the lab timed before and after it."""
    models = {"naive Bayes": GaussianClassifier(), "logistic": LogisticRegression(l2=L2)}
    ours = lambda: learning_curve(models, X, y, sizes, REPEATS, seed)["error"].to_numpy()  # noqa: E731
    times, errors = [], []
    for rival in (ours, ours, lambda: _loop(X, y, sizes, seed), ours):
        began = perf_counter()
        errors.append(rival())
        times.append(perf_counter() - began)
    assert np.abs(errors[1] - errors[2]).max() < 0.005, "the curves differ"
    work = f"Learning curve, 1,000 splits at {sizes[0]} to {sizes[-1]} rows, {name}"
    return Row(work, (times[1] + times[3]) / 2, "a loop over scikit-learn", times[2], GOAL)


def rows() -> Iterator[Row]:
    rng = fresh_rng()
    for n, d in ((300, 2), (768, 8)):
        X, y = make_classification(n, d, n_redundant=0, random_state=int(rng.integers(2**31)))
        yield _row(f"{n} x {d}", X, y, [10, 20, 40, 80], int(rng.integers(2**31)))
    X, y = load_breast_cancer(return_X_y=True)
    yield _row("569 x 30", scale(X), y, [10, 30, 100, 300], int(rng.integers(2**31)))


if __name__ == "__main__":
    print_table(rows())
