import gc
import pickle
import weakref
from dataclasses import replace

import numpy as np
import pytest

from engine.classify.discriminative import MLP, LogisticRegression, Perceptron
from engine.errors import LabError
from engine.optimize import Risk, Solver
from engine.optimize.budget import check_budget


def rows(n, classes=2, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, 3))
    return X, (X[:, :classes] + rng.gumbel(size=(n, classes))).argmax(axis=1)


@pytest.mark.parametrize(
    ("model", "rule", "batch"),
    [(LogisticRegression, "plain", 1), (LogisticRegression, "adam", 10), (MLP, "adam", 10)],
)
def test_chunks_give_the_weights_of_one_pass(model, rule, batch):
    X, y = rows(205)
    solver = Solver.sgd(0.1, 1, batch, "in-order", decay=0.5, rule=rule)
    whole, streamed = model(l2=0.1, solver=solver).fit(X, y), model(l2=0.1, solver=solver)
    for at in range(0, 205, 60):
        streamed.partial_fit(X[at : at + 60], y[at : at + 60])
        streamed = pickle.loads(pickle.dumps(streamed))
    assert streamed.theta_ == pytest.approx(whole.theta_, abs=1e-12)
    assert streamed.updates_ == whole.updates_ == -(-205 // batch)


def test_a_wide_network_streams_large_batches():
    X, y = rows(1000, 3)
    solver = Solver.sgd(0.01, 1, 200, "in-order", rule="adam")
    whole, streamed = MLP((64, 64), solver=solver).fit(X, y), MLP((64, 64), solver=solver)
    for part in slice(600), slice(600, None):
        streamed.partial_fit(X[part], y[part])
    assert streamed.theta_ == pytest.approx(whole.theta_, abs=1e-12)
    assert streamed.updates_ == 5


def test_a_stream_carries_on_from_a_fit_and_a_fit_starts_again():
    X, y = rows(50)
    solver = Solver.sgd(0.1, 1, sampling="in-order", decay=0.5)
    model = LogisticRegression(solver=solver)
    once = model.fit(X, y).theta_
    twice = LogisticRegression(solver=replace(solver, epochs=2)).fit(X, y).theta_
    assert model.partial_fit(X, y).theta_ == pytest.approx(twice)
    assert model.fit(X, y).theta_ == pytest.approx(once)


@pytest.mark.parametrize("classes", [2, 3])
def test_the_default_stream_nears_the_optimum(classes):
    X, y = rows(50_000, classes)
    best, model = LogisticRegression().fit(X, y), LogisticRegression()
    for chunk in np.split(np.arange(50_000), 50):
        model.partial_fit(X[chunk], y[chunk])
    assert best.risk_.value(model.theta_) - best.risk_.value(best.theta_) < 2e-3


def test_no_chunk_is_kept():
    X, y = rows(100)
    model, alive = Perceptron().partial_fit(X, y), weakref.ref(X)
    del X
    gc.collect()
    assert alive() is None
    assert model.updates_ == 100


def test_classes_are_carried_across_chunks():
    model = LogisticRegression().partial_fit([[1.0]], ["b"], classes=["c", "b", "a"])
    model.partial_fit([[-1.0]], ["c"])
    assert model.predict([[2.0], [-2.0]]).tolist() == ["b", "c"]
    with pytest.raises(LabError, match="d is new"):
        model.partial_fit([[0.0]], ["d"])
    with pytest.raises(LabError, match="only one class"):
        LogisticRegression().partial_fit([[0.0]], ["d"])
    with pytest.raises(LabError, match="every row at once"):
        LogisticRegression(solver=Solver.newton()).partial_fit(*rows(9))


def test_the_budget_names_epochs_that_it_allows():
    risk = Risk(*rows(100_000))
    check_budget(risk, None)
    with pytest.raises(LabError, match="at most") as refusal:
        check_budget(risk, Solver.sgd(epochs=100_000))
    epochs = int(str(refusal.value).split("at most ")[1].split()[0].replace(",", ""))
    check_budget(risk, Solver.sgd(epochs=epochs))
    with pytest.raises(LabError, match="fewer rows"):
        check_budget(risk, Solver.sgd(epochs=epochs + 1))
    with pytest.raises(LabError, match="other than Newton's, fewer hidden units"):
        check_budget(Risk(risk.X, risk.y, hidden=(32, 32)), Solver.newton())


def test_a_streamed_network_learns_xor():
    rng, model = np.random.default_rng(0), MLP((8,))
    for _ in range(30):
        X = rng.uniform(-1, 1, (1000, 2))
        model.partial_fit(X, X.prod(axis=1) > 0)
    assert model.score(X, X.prod(axis=1) > 0) > 0.93
