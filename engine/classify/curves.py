"""Learning curves: test error against training size, averaged over random splits."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import clone
from sklearn.utils import _safe_indexing

from engine.arrays import Floats, Ints
from engine.classify.base import code_labels
from engine.classify.batched import batched
from engine.classify.separator import RandomSeparator
from engine.errors import LabError
from engine.formulas.compiler import kernel
from engine.optimize.threads import in_parallel
from engine.progress import report

MOST_SPLITS = 10_000_000  # repeats times sizes
BLOCK = 1_000_000  # cells that one batch of splits may take up
TRIES = 1_000  # draws of a training set, before a row of each class is put in


def learning_curve(
    models: Mapping[str, Any],
    X: Any,
    y: Any,
    sizes: Sequence[int],
    repeats: int = 1000,
    seed: int = 0,
) -> pd.DataFrame:
    """Each model's mean error on the rows not trained on: columns model, size, error, stderr.

    A model is any scikit-learn classifier; put preprocessing in a Pipeline, so that it sees only
    training rows. All models meet the same splits, and every training set has every class.
    """
    return summarise(split_errors(models, X, y, sizes, repeats, seed), sizes)


def summarise(errors: Mapping[str, Floats], sizes: Sequence[int]) -> pd.DataFrame:
    rows = [
        (name, int(size), mean, stderr)
        for name, E in errors.items()
        for size, mean, stderr in zip(sizes, E.mean(axis=1), standard_error(E), strict=True)
    ]
    return pd.DataFrame(rows, columns=["model", "size", "error", "stderr"])


def standard_error(E: Floats) -> Floats:
    """Of the mean of each row. One split says nothing about it."""
    n = E.shape[1]
    return np.asarray(E.std(axis=1, ddof=1) / np.sqrt(n)) if n > 1 else np.full(len(E), np.nan)


def split_errors(
    models: Mapping[str, Any],
    X: Any,
    y: Any,
    sizes: Sequence[int],
    repeats: int = 1000,
    seed: int = 0,
    first: int = 0,
) -> dict[str, Floats]:
    """Each model's error at each size (a row) in splits `first` to `repeats` - 1 (the columns).

    A split depends only on y, the seed, its size and its number, so more can be added later.
    """
    X = X.tocsr() if sparse.issparse(X) else X if isinstance(X, pd.DataFrame) else _array(X)
    classes, codes = code_labels(y, n := X.shape[0])
    _check(models, sizes, repeats, seed, n, len(classes))
    labels, codes = classes[codes], codes.astype(np.intp)
    split_seeds, fit_seeds = seeds(repeats, seed)[:, first:]
    batches = {name: batch for name in models if (batch := batched(models[name], X, codes))}
    errors = {name: np.full((len(sizes), len(split_seeds)), np.nan) for name in models}

    def fit_together(job: tuple[int, slice]) -> None:
        i, block = job
        rows = training_sets(codes, int(sizes[i]), split_seeds[block])
        for name, batch in batches.items():
            predicted, sound = batch(rows, fit_seeds[block])
            wrong = predicted != codes.astype(predicted.dtype)
            np.put_along_axis(wrong, rows, False, axis=1)
            mistakes = np.bitwise_count(np.packbits(wrong[sound], axis=1)).sum(axis=1)
            errors[name][i, block][sound] = mistakes / (n - sizes[i])

    d, jobs = int(np.prod(X.shape[1:])), []
    for i, m in enumerate(sizes if batches else []):
        step = max(BLOCK // max(n, (m + d) * d) // (len(classes) - 1), 1)
        jobs += [(i, slice(at, at + step)) for at in range(0, len(split_seeds), step)]
    with closing(in_parallel(fit_together, jobs)) as progress:
        for done in progress:
            report(done, "Fitting splits")

    left = np.argwhere(np.isnan(np.stack(list(errors.values()), axis=-1)))
    for done, (i, r, j) in enumerate(left):
        report(done / len(left), "Fitting splits one by one")
        name, rows = list(models)[j], training_sets(codes, int(sizes[i]), split_seeds[r : r + 1])
        errors[name][i, r] = error_of(models[name], X, labels, rows[0], int(fit_seeds[r]))
    return errors


def seeds(repeats: int, seed: int) -> Ints:
    """For each split, one seed to choose its rows and another for a model that needs chance."""
    return np.random.SeedSequence(seed).generate_state(2 * repeats).reshape(-1, 2).T.copy()


def error_of(model: Any, X: Any, y: Any, rows: Ints, seed: int) -> float:
    """Fit a copy of the model on `rows`, and test it on the others."""
    model = clone(model)
    for part in [model, *model.get_params().values()]:
        # One seed for every split would pick much the same separator each time.
        if isinstance(part, RandomSeparator) or getattr(part, "random_state", 0) is None:
            part.random_state = seed
    rest = np.delete(np.arange(len(y)), rows)
    model.fit(_take(X, rows), y[rows])
    return float(np.mean(model.predict(_take(X, rest)) != y[rest]))


@kernel
def training_sets(y: Ints, m: int, seeds: Ints) -> Ints:
    """For each seed, m rows at random, redrawn until every class is among them."""
    n, k = len(y), 0
    for label in y:
        k = max(k, label + 1)
    sets, swaps = np.empty((len(seeds), m), np.intp), np.empty(m, np.intp)
    order, counts = np.arange(n), np.empty(k, np.intp)
    for r in range(len(seeds)):
        np.random.seed(seeds[r])  # noqa: NPY002 (compiled code has a state of its own per thread)
        for attempt in range(TRIES + 1):
            counts[:] = 0
            missing = k
            for i in range(m):  # the first m steps of a shuffle
                j = i + int(np.random.random() * (n - i))  # noqa: NPY002
                while attempt == TRIES and i < k and y[order[j]] != i:
                    j = i + int(np.random.random() * (n - i))  # noqa: NPY002
                order[i], order[j], swaps[i] = order[j], order[i], j
                sets[r, i] = order[i]
                missing -= counts[y[order[i]]] == 0
                counts[y[order[i]]] += 1
            for i in range(m):
                order[i], order[swaps[i]] = i, swaps[i]
            if missing == 0:
                break
    return sets


def _array(X: Any) -> Any:
    array = np.asarray(X)
    return np.array(X, dtype=object) if array.dtype.kind == "U" else array


def _take(X: Any, rows: Ints) -> Any:
    return X[rows] if isinstance(X, np.ndarray) else _safe_indexing(X, rows)


def _check(models: Any, sizes: Sequence[int], repeats: int, seed: int, n: int, k: int) -> None:
    if not isinstance(models, Mapping) or not models:
        raise LabError('Give the models by name, such as {"logistic": LogisticRegression()}.')
    if k < 2:
        raise LabError("The labels hold only one class. A classifier needs at least two.")
    if not len(sizes) or not all(isinstance(m, Integral) and k <= m < n for m in sizes):
        raise LabError(
            f"Each training size must be a whole number from {k} (a row of each class) "
            f"to {n - 1:,} (which leaves one row to test on)."
        )
    if not (isinstance(repeats, Integral) and 1 <= repeats <= MOST_SPLITS // len(sizes)):
        raise LabError(f"Use from 1 to {MOST_SPLITS // len(sizes):,} repeats.")
    if not (isinstance(seed, Integral) and seed >= 0):
        raise LabError("The seed must be a whole number from 0 up.")
