"""Training through the public estimators, beside scikit-learn, and at ten times the size."""

import tracemalloc
import warnings
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse
from sklearn import linear_model
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from benchmarks.timing import Row, fresh_rng, side_by_side
from engine.arrays import Floats, Ints
from engine.classify import MLP, LogisticRegression, Perceptron, SoftmaxRegression
from engine.data import load_dataset
from engine.optimize import Solver

SIZES = [(500, 2), (10_000, 10), (100_000, 20), (1_000_000, 20), (50_000, 200)]


def seed() -> int:
    return int(fresh_rng().integers(2**31))


def table(n: int, d: int, classes: int = 2, noise: float = 1.0) -> tuple[Floats, Ints]:
    """Each class has a direction, and a row takes the class that it follows furthest."""
    rng = fresh_rng()
    X, W = rng.normal(size=(n, d)), np.linalg.qr(rng.normal(size=(max(d, classes), classes)))[0]
    return X, (4 * X @ W[:d] + noise * rng.gumbel(size=(n, classes))).argmax(axis=1)


def race(work: str, ours: Any, peer: Any, X: Floats, y: Ints, goal: float, slack: float) -> Row:
    """Both make the same number of updates, of the same size, and must end as accurate."""
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        peers = {f"`{type(peer).__name__}`": partial(peer.fit, X, y)}
        row = side_by_side(work, partial(ours.fit, X, y), peers, goal)
    assert ours.score(X, y) >= peer.score(X, y) - slack, work
    return row


def one_row_at_a_time() -> Iterator[Row]:
    for n, d in SIZES:
        size, goal = f"{n:,} x {d}, 5 epochs", 4 if n >= 1_000_000 else 2
        same = {"penalty": None, "max_iter": 5, "tol": None}
        step = 0.1 / d
        ours = LogisticRegression(solver=Solver.sgd(step, 5, seed=seed()))
        peer = linear_model.SGDClassifier("log_loss", learning_rate="constant", eta0=step, **same)
        yield race(f"Logistic SGD, {size}", ours, peer, *table(n, d), goal, 0.02)
        # A perceptron's last weights are a matter of luck unless the classes are separable.
        rivals = Perceptron(solver=Solver.sgd(1, 5, seed=seed())), linear_model.Perceptron(**same)
        yield race(f"Perceptron, {size}", *rivals, *table(n, d, noise=0), goal, 0.08)


def sparse_rows() -> Iterator[Row]:
    rng = fresh_rng()
    X = sparse.random_array((20_000, 5_000), density=0.004, format="csr", rng=rng)
    X.data[:] = 1  # as for the words of a message
    y = (X @ rng.normal(size=5_000) > 0).astype(int)
    for l2 in 0, 1e-4:
        ours = LogisticRegression(l2, Solver.sgd(0.1, 5, seed=seed()))
        same = {"alpha": l2, "max_iter": 5, "tol": None}
        peer = linear_model.SGDClassifier("log_loss", learning_rate="constant", eta0=0.1, **same)
        yield race(f"Logistic SGD, sparse 20,000 x 5,000, L2 {l2}", ours, peer, X, y, 2, 0.03)


def mini_batches() -> Iterator[Row]:
    moons, digits = load_dataset("moons", n=500, seed=seed()), load_dataset("digits")
    for name, X, y, hidden, activation, batch, goal in [
        ("Softmax, 500 x 2, 3 classes", *table(500, 2, 3), (), "relu", 10, 20),
        ("MLP 2-8-8-1, 500 rows", moons.X, moons.y, (8, 8), "tanh", 10, 20),
        ("Softmax, digits", digits.X, digits.y, (), "relu", 32, 2),
        ("MLP 64-32-10, digits", digits.X, digits.y, (32,), "relu", 32, 2),
        ("MLP 64-100-10, digits", digits.X, digits.y, (100,), "relu", 32, 2),
        ("MLP 64-100-10, digits", digits.X, digits.y, (100,), "relu", 200, 2),
    ]:
        solver = Solver.sgd(0.01, 30, batch, rule="adam", seed=seed())
        ours = MLP(hidden, activation, solver=solver) if hidden else SoftmaxRegression(0, solver)
        same = {"alpha": 0, "learning_rate_init": 0.01, "max_iter": 30, "n_iter_no_change": 30}
        peer = MLPClassifier(hidden, activation, batch_size=batch, **same)
        yield race(f"{name}, Adam, batch {batch}", ours, peer, X, y, goal, 0.04)


def scaling() -> Iterator[Row]:
    """Ten times the job may take ten times as long, with half as much again for the caches."""

    def job(rows: int = 20_000, columns: int = 20, classes: int = 3, epochs: int = 5) -> Any:
        model = SoftmaxRegression(solver=Solver.sgd(epochs=epochs, batch_size=16, seed=seed()))
        return partial(model.fit, *table(rows, columns, classes))

    def peak(fit: Any) -> float:
        """The most memory in use, the data included, in copies of the data."""
        fit()
        tracemalloc.start()
        fit()
        extra = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return float(1 + extra / fit.args[0].nbytes)

    usual = job()
    for name, size in {"rows": 200_000, "columns": 200, "classes": 30, "epochs": 50}.items():
        large = job(**{name: size})
        work = f"Softmax, ten times the {name}: memory peaks at {peak(large):.2f} x the data"
        yield side_by_side(work, large, {f"usual size ({peak(usual):.2f} x)": usual}, 1 / 15)


def rows() -> Iterator[Row]:
    yield from one_row_at_a_time()
    yield from sparse_rows()
    yield from mini_batches()
    yield from scaling()
