"""Generative classifiers beside scikit-learn's: each covariance and family, small and large."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.naive_bayes import BernoulliNB, CategoricalNB, GaussianNB, MultinomialNB
from sklearn.neighbors import NearestCentroid

from benchmarks.timing import Row, fresh_rng, print_table, side_by_side
from engine.arrays import Ints
from engine.classify.generative import GaussianClassifier, NaiveBayes

CLASSES, GOAL = 3, 2


def measurements(y: Ints, d: int, rng: np.random.Generator) -> Any:
    return rng.normal(size=(len(y), d)) + rng.normal(size=(CLASSES, d))[y] / np.sqrt(d)


def categories(y: Ints, d: int, rng: np.random.Generator) -> Any:
    return rng.binomial(3, rng.uniform(0.35, 0.65, (CLASSES, d))[y])


def messages(y: Ints, d: int, rng: np.random.Generator) -> Any:
    """Thirty words each, from a vocabulary of d."""
    words = (rng.zipf(1.1, (len(y), 30)) + y[:, None]) % d
    cells = (np.repeat(np.arange(len(y)), 30), words.ravel())
    return sparse.csr_matrix((np.ones(words.size, int), cells), shape=(len(y), d))


def _contests() -> Iterator[tuple[str, Any, list[Any], Any, list[tuple[int, int]]]]:
    dense, text = [(500, 4), (200_000, 20)], [(500, 1000), (100_000, 20_000)]
    ldas = [LinearDiscriminantAnalysis(solver=solver) for solver in ("lsqr", "eigen")]
    for covariance, peers in {
        "identity": [NearestCentroid(priors="uniform")],
        "shared-diagonal": [NearestCentroid(priors="empirical")],
        "diagonal": [GaussianNB()],
        "shared": ldas,
        "full": [QuadraticDiscriminantAnalysis(solver=solver) for solver in ("svd", "eigen")],
    }.items():
        priors = [1 / CLASSES] * CLASSES if covariance == "identity" else None
        model = GaussianClassifier(covariance, priors)
        yield f"Gaussian, {covariance}", model, peers, measurements, dense
    yield "Categorical naive Bayes", NaiveBayes(), [CategoricalNB()], categories, dense
    yield "Bernoulli naive Bayes", NaiveBayes("bernoulli"), [BernoulliNB()], messages, text
    yield "Multinomial naive Bayes", NaiveBayes("multinomial"), [MultinomialNB()], messages, text


def rows() -> Iterator[Row]:
    rng = fresh_rng()
    for name, model, peers, make, shapes in _contests():
        for n, d in shapes:
            y = rng.integers(CLASSES, size=n)
            X, named = make(y, d, rng), {repr(peer): peer for peer in peers}
            for step, arguments in (("fit", (X, y)), ("predict", (X,))):
                ours = partial(getattr(model, step), *arguments)
                theirs = {k: partial(getattr(peer, step), *arguments) for k, peer in named.items()}
                yield side_by_side(f"{name}: {step}, {n:,} x {d:,}", ours, theirs, GOAL)
            assert all(model.score(X, y) >= peer.score(X, y) - 0.01 for peer in peers), name


if __name__ == "__main__":
    print_table(rows())
