"""Seeded random problems, against answers worked out in other ways."""

import tracemalloc

import numpy as np
import pytest
from scipy import sparse
from scipy.optimize import linprog
from sklearn import datasets, linear_model

from engine.classify.discriminative import MLP, LogisticRegression
from engine.optimize import Risk, Solver, model, risk, separation


def noisy(rng, n, d, classes):
    X = rng.normal(size=(n, d))
    scores = X @ rng.normal(size=(d, classes)) / d**0.5
    return X, (scores + rng.gumbel(size=(n, classes))).argmax(axis=1)


def lowest(X, y, l2=0.0, weights=None):
    fit = LogisticRegression(l2).fit(X, y, weights)
    return fit.risk_.value(fit.theta_)


def peers_lowest(X, y, l2, weights):
    total = len(y) if weights is None else weights.sum()
    C, solver = 1 / (l2 * total) if l2 else np.inf, "newton-cg"
    peer = linear_model.LogisticRegression(C=C, solver=solver, tol=1e-10, max_iter=1000)
    peer.fit(X, y, weights)
    loss = "logistic" if y.max() == 1 else "softmax"
    theta = np.column_stack([peer.intercept_, peer.coef_]).ravel()
    return Risk(X, y, loss, l2, weights=weights).value(theta)


DISGUISES = {  # each spans the same scores as X does
    "scaled": lambda X: X * [1e9, 1e-9, 1, 1e3],
    "timestamps": lambda X: X * [1e3, 1e7, 1, 1e15] + [1.7e9, 1.7e12, 2020, 1.7e18],
    "repeated": lambda X: np.column_stack([X, X[:, 0] * 1e6, X.sum(axis=1), np.full(len(X), 0.1)]),
    "nearly repeated": lambda X: X[:, :1] + X * [1, 1e-6, 1e-3, 1e-5],
}


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("disguise", DISGUISES)
def test_the_columns_units_do_not_matter(disguise, seed):
    rng = np.random.default_rng(seed)
    X, y = noisy(rng, 30_000 if seed > 5 else 200, 4, 2 + seed % 2)
    weights = rng.integers(4, size=len(y)) if seed % 4 > 1 else None
    raw, best = DISGUISES[disguise](X), peers_lowest(X, y, 0, weights)
    fit = LogisticRegression().fit(raw, y, weights)
    assert fit.risk_.value(fit.theta_) == pytest.approx(best, abs=1e-8)
    assert fit.trajectory_.status == "converged"


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("disguise", DISGUISES)
def test_no_nudge_improves_a_penalised_fit(disguise, seed):
    rng = np.random.default_rng(seed)
    X, y = noisy(rng, 200, 4, 2 + seed % 2)
    X, weights = DISGUISES[disguise](X), rng.integers(1, 4, size=200) if seed % 4 > 1 else None
    l2 = 10.0 ** rng.integers(-6, 1)
    fit = LogisticRegression(l2).fit(X, y, weights)
    # On centred columns, a Newton step in plain NumPy says how much lower the minimum is.
    centred = fit.risk_.on(X - X.mean(axis=0), y, weights, l2)
    theta = np.column_stack([fit.intercept_ + fit.coef_ @ X.mean(axis=0), fit.coef_]).ravel()
    g, H = centred.gradient(theta), centred.hessian(theta)
    units = H.diagonal() ** -0.5
    step = np.linalg.lstsq(H * units * units[:, None], g * units, rcond=1e-13)[0]
    assert step @ (g * units) < 1e-9


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("shape", [(20, 60), (40, 1200), (400, 3000)])
def test_wide_and_sparse_data(shape, seed):
    rng = np.random.default_rng(seed)
    X = sparse.random_array(shape, density=0.3 if shape[0] < 100 else 0.01, format="csr", rng=rng)
    y = np.arange(shape[0]) % (2 + seed % 2)
    weights = rng.integers(1, 4, size=len(y)) if seed > 1 else None
    assert lowest(X, y, 1e-3, weights) == pytest.approx(peers_lowest(X, y, 1e-3, weights), abs=1e-9)
    free = LogisticRegression().fit(X, y, weights)
    assert free.score(X, y) == 1
    assert free.trajectory_.status == "no-minimum"


@pytest.mark.parametrize("seed", range(12))
def test_few_rows_take_a_short_cut_to_the_same_minimum(seed, monkeypatch):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(30, 80)) * np.logspace(-seed / 4, seed / 4, 80) + 1e3 * (seed % 2)
    X[:, 5], y, weights = 7.0, np.arange(30) % (2 + seed % 3), rng.integers(0, 3, 30) + (seed < 6)
    X[-1] = X[seed] if seed % 5 == 0 else X[-1]
    quick = lowest(X, y, 1e-3, weights)
    assert not LogisticRegression(l2=1e-3).fit(X, y).coef_[:, 5].any()
    monkeypatch.setattr(risk, "path_among_the_rows", lambda _: None)
    assert quick == pytest.approx(lowest(X, y, 1e-3, weights), abs=1e-10)


@pytest.mark.parametrize("l2", [1e-6, 1e-3])
@pytest.mark.parametrize(("n", "d", "classes"), [(300, 60, 6), (2000, 20, 20), (4000, 40, 8)])
def test_many_classes_reach_scikit_learns_minimum(n, d, classes, l2):
    X, y = noisy(np.random.default_rng(0), n, d, classes)
    assert lowest(X, y, l2) == pytest.approx(peers_lowest(X, y, l2, None), abs=1e-9)


@pytest.mark.parametrize("l2", [0, 1e-3])
def test_sparse_and_blocked_arithmetic_changes_nothing(l2, monkeypatch):
    X, y = noisy(np.random.default_rng(0), 500, 6, 3)
    X = np.maximum(X, 0) * [1e9, 1e-9, 1, 1, 1, 0]
    expected = lowest(X, y, l2)
    monkeypatch.setattr(risk, "SMALL", 0)
    monkeypatch.setattr(model, "BLOCK", 0)
    assert lowest(sparse.csr_array(X), y, l2) == pytest.approx(expected, abs=1e-10)
    assert lowest(X, y, l2) == pytest.approx(expected, abs=1e-10)


def separated_by_programme(X, y, classes):
    """Make the margins' sum as large as can be, with each between 0 and 1."""
    eye = np.eye(classes)
    M = np.array(
        [
            np.kron(eye[label] - eye[rival], np.append(1, x))
            for x, label in zip(X, y, strict=True)
            for rival in range(classes)
            if rival != label
        ]
    )
    limits = np.repeat([0, 1], len(M))
    return -linprog(-M.sum(axis=0), np.vstack([-M, M]), limits, bounds=(None, None)).fun > 0.5


def small_problem(rng):
    """Whole numbers make ties, and so partial separation."""
    n, d, classes = rng.integers(4, 40), rng.integers(1, 5), rng.integers(2, 5)
    X = rng.integers(-2, 3, (n, d)).astype(float) if rng.random() < 0.7 else rng.normal(size=(n, d))
    scores = X @ rng.integers(-2, 3, (d, classes))
    y = (scores + rng.choice([0.01, 1, 5]) * rng.gumbel(size=(n, classes))).argmax(axis=1)
    return X, y, classes


@pytest.mark.parametrize("quick_proofs", [True, False])
def test_separation_agrees_with_a_plain_linear_programme(quick_proofs, monkeypatch):
    if not quick_proofs:
        for proof in "_one_column_separates", "_newton_step_is_short", "_flat_direction_separates":
            monkeypatch.setattr(separation, proof, lambda *_: False)
    answers = []
    for seed in range(120):
        rng = np.random.default_rng(seed)
        X, y, classes = small_problem(rng)
        weights = rng.integers(4, size=len(y)) + (np.arange(len(y)) == 0) if seed % 3 else None
        counted = slice(None) if weights is None else weights > 0
        answers.append(separated_by_programme(X[counted], y[counted], classes))
        if seed % 2:
            X = (X + 100) * 2.0 ** rng.integers(-30, 30, X.shape[1])
        loss = "logistic" if classes == 2 and seed % 5 else "softmax"
        ours = Risk(X, y, loss, classes=classes, weights=weights).lacks_minimum
        assert ours == answers[-1], seed
    assert 0.2 < np.mean(answers) < 0.9


def test_large_problems_need_no_linear_programme(monkeypatch):
    monkeypatch.delattr(separation, "linprog")
    assert Risk(*datasets.load_digits(return_X_y=True), "softmax").lacks_minimum
    X, y = noisy(np.random.default_rng(0), 100_000, 5, 3)
    assert not Risk(X, y, "softmax").lacks_minimum
    assert Risk(X, X.sum(axis=1) > 0).lacks_minimum
    assert Risk(X, np.where(X.sum(axis=1) > 1, 2, y % 2), "softmax").sample(20_000).lacks_minimum


@pytest.mark.parametrize(
    "learner", [LogisticRegression(), LogisticRegression(solver=Solver.sgd(epochs=1)), MLP()]
)
def test_training_adds_little_more_than_one_copy_of_the_data(learner):
    X, y = noisy(np.random.default_rng(0), 40_000, 50, 2)
    learner.fit(X[:100], y[:100])  # compiles
    tracemalloc.start()
    learner.fit(X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1.3 * X.nbytes
