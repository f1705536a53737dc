"""The descent loop and its driver, against known answers and scikit-learn."""

import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.stats import chisquare
from sklearn.linear_model import Perceptron, SGDClassifier

from engine.formulas.losses import LOSSES
from engine.formulas.rules import RULES
from engine.optimize import Risk, Solver, driver, kernels, minimize
from engine.optimize.loop import descent
from engine.progress import listening

EIGHT = Risk(np.repeat([[0.0], [1.0]], 4, axis=0), [1, 0, 0, 0, 1, 1, 1, 0])


def noisy_rows(n=23, d=3, classes=2):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(n, d))
    return X, (X @ rng.normal(size=(d, classes)) + rng.gumbel(size=(n, classes))).argmax(axis=1)


def end(risk, solver):
    return minimize(risk, solver).thetas[-1]


def test_the_eight_rows_by_gd_and_sgd():
    assert end(EIGHT, Solver.gd(1, 2)) == pytest.approx([-0.015605, 0.234395], abs=5e-7)
    one_epoch = Solver.sgd(0.5, 1, sampling="in-order")
    assert end(EIGHT, one_epoch) == pytest.approx([-0.131430, 0.361342], abs=5e-7)
    assert 1 / minimize(EIGHT, Solver.gd()).solver.step == pytest.approx(0.327254, abs=5e-7)


@pytest.mark.parametrize(("times", "steps"), [(1, 48), (2.5, 43)])
def test_the_eight_rows_reach_their_minimum(times, steps):
    run = minimize(EIGHT, Solver.gd(times / EIGHT.smoothness))
    assert np.argmax(run.losses - EIGHT.value(np.log([1 / 3, 9])) < 1e-6) == steps


def test_the_eight_rows_oscillate_at_three_over_l():
    assert minimize(EIGHT, Solver.gd(3 / EIGHT.smoothness)).status == "oscillating"


@pytest.mark.parametrize(("epochs", "slope"), [(10, 2.103), (100, 4.018), (1000, 6.231)])
def test_the_slope_keeps_growing_on_separable_rows(epochs, slope):
    run = minimize(Risk(np.array([[-2], [-1], [1], [2]]), [0, 0, 1, 1]), Solver.gd(1, epochs))
    assert run.thetas[-1, 1] == pytest.approx(slope, abs=5e-4)
    assert run.status == "no-minimum"


@pytest.mark.parametrize("batch", [1, 5, 23])
def test_two_class_softmax_is_logistic_at_double_the_step(batch):
    X, y = noisy_rows()
    pairs = minimize(Risk(X, y, "softmax"), Solver.sgd(0.1, 5, batch)).thetas
    single = minimize(Risk(X, y), Solver.sgd(0.2, 5, batch)).thetas
    assert pairs[:, 4:] - pairs[:, :4] == pytest.approx(single, abs=1e-12)


@pytest.mark.parametrize(
    ("score", "loss", "rule"),
    [
        ("linear", "logistic", "momentum"),
        ("linear", "perceptron", "nesterov"),
        ("linear", "multiclass-perceptron", "plain"),
        ("tanh", "logistic", "adam"),
        ("relu", "softmax", "adagrad"),
        ("sigmoid", "logistic", "rmsprop"),
    ],
)
def test_compiled_and_uncompiled_training_agree(score, loss, rule, monkeypatch):
    X, y = noisy_rows(classes=2 if LOSSES[loss].one_score else 3)
    network = {} if score == "linear" else {"hidden": (4, 3), "activation": score}
    risk = Risk(X, y, loss, 0.01, weights=np.linspace(0, 2, len(y)), **network)
    solver = Solver.sgd(0.05, 3, 4, decay=0.3, rule=rule)
    compiled = minimize(risk, solver).thetas
    uncompiled = descent(kernels.example_gradient(score, loss), RULES[rule])
    monkeypatch.setattr(kernels, "training_loop", lambda *_: uncompiled)
    assert not np.allclose(compiled[0], compiled[-1])
    assert compiled == pytest.approx(minimize(risk, solver).thetas, abs=1e-10)


@pytest.mark.parametrize("sampling", ["shuffle", "replace", "in-order"])
@pytest.mark.parametrize(("n", "batch"), [(23, 1), (23, 5), (23, 23), (700, 300)])
def test_the_path_is_the_same_however_it_is_cut_into_calls(n, batch, sampling, monkeypatch):
    risk = Risk(*noisy_rows(n), l2=0.1)
    solver = Solver.sgd(0.1, 20, batch, sampling, decay=0.5, rule="momentum")
    whole = minimize(risk, solver)
    for examples in (1, 7, 23, 50):
        monkeypatch.setattr(driver, "WORK_PER_CALL", examples * risk.size)
        np.testing.assert_array_equal(minimize(risk, solver).thetas, whole.thetas)


@pytest.mark.parametrize("batch", [16, 300, 700])
@pytest.mark.parametrize(
    ("loss", "hidden", "activation", "form"),
    [
        ("logistic", (4, 3), "tanh", np.asarray),
        ("softmax", (5,), "relu", np.asarray),
        ("logistic", (2,), "sigmoid", csr_array),
    ],
)
def test_matrix_products_take_the_path_of_single_rows(
    loss, hidden, activation, form, batch, monkeypatch
):
    X, y = noisy_rows(700, classes=2 if loss == "logistic" else 3)
    monkeypatch.setattr("engine.optimize.risk.SMALL", 0)
    monkeypatch.setattr(driver, "WORK_PER_CALL", 1)
    weights = np.linspace(0, 2, len(y))
    risk = Risk(form(X), y, loss, 0.01, hidden=hidden, activation=activation, weights=weights)
    solver = Solver.sgd(0.05, 4, batch, decay=0.3, rule="adam")
    by_rows = minimize(risk, solver, checkpoints=8)
    monkeypatch.setattr("engine.optimize.risk.LARGE_BATCH", 0)
    monkeypatch.delattr(kernels, "training_loop")
    assert minimize(risk, solver, checkpoints=8).thetas == pytest.approx(by_rows.thetas, abs=1e-9)


@pytest.mark.parametrize(
    ("loss", "solver", "l2"),
    [
        ("logistic", Solver.sgd(0.1, 3, decay=0.5), 0),
        ("logistic", Solver.sgd(0.1, 3), 0.1),
        ("softmax", Solver.sgd(0.1, 3, 7, rule="adam"), 0.1),
        ("softmax", Solver.sgd(0.1, 3), 0),
    ],
)
def test_sparse_rows_take_the_path_of_dense_ones(loss, solver, l2, monkeypatch):
    X, y = noisy_rows(60, 6, classes=2 if loss == "logistic" else 3)
    X, weights = X * (X > 0.5), np.linspace(0, 2, 60)  # some rows are empty
    monkeypatch.setattr("engine.optimize.risk.SMALL", 0)
    dense, sparse = (Risk(rows, y, loss, l2, weights=weights) for rows in (X, csr_array(X)))
    assert minimize(sparse, solver).thetas == pytest.approx(minimize(dense, solver).thetas)


@pytest.mark.parametrize("hidden", [(), (4, 3)])
def test_sgd_straight_into_the_weights_is_momentum_with_none_kept(hidden):
    risk = Risk(*noisy_rows(), hidden=hidden, weights=np.linspace(0, 2, 23))
    direct = Solver.sgd(0.3, 3, decay=0.4)
    assert end(risk, direct) == pytest.approx(end(risk, replace(direct, rule="momentum", beta=0)))


def test_the_perceptron_matches_scikit_learn():
    X, y = noisy_rows(200)
    peer = Perceptron(max_iter=7, tol=None, shuffle=False).fit(X, y)
    ours = end(Risk(X, y, "perceptron"), Solver.sgd(epochs=7, sampling="in-order"))
    assert ours == pytest.approx(np.append(peer.intercept_, peer.coef_), abs=1e-10)


@pytest.mark.parametrize(("l2", "decay"), [(0, 0), (0.05, 0), (0.05, 0.6)])
def test_sgd_matches_scikit_learn(l2, decay):
    X, y = noisy_rows(200)
    steps = {"learning_rate": "invscaling", "eta0": 0.1, "power_t": decay}
    peer = SGDClassifier("log_loss", alpha=l2, max_iter=7, tol=None, shuffle=False, **steps)
    peer.fit(X, y)
    ours = end(Risk(X, y, l2=l2), Solver.sgd(0.1, 7, sampling="in-order", decay=decay))
    assert ours == pytest.approx(np.append(peer.intercept_, peer.coef_), abs=1e-9)


def test_every_shuffled_order_is_equally_likely():
    orders = driver.visiting_order(4, 12_000, "shuffle", np.random.default_rng(0))
    assert (np.sort(orders) == np.arange(4)).all()
    counts = np.unique(orders, axis=0, return_counts=True)[1]
    assert len(counts) == 24
    assert chisquare(counts).pvalue > 0.001


@pytest.mark.parametrize("most", [1, 2, 3, 50, 256])
def test_checkpoints_are_bounded_and_include_both_ends(most):
    run = minimize(EIGHT, Solver.sgd(0.1, 100), checkpoints=most)
    assert len(run.thetas) <= most + 1
    assert run.updates[[0, -1]].tolist() == [0, 800]
    np.testing.assert_array_equal(run.thetas[-1], end(EIGHT, Solver.sgd(0.1, 100)))


def test_a_million_weights_keep_few_checkpoints():
    risk = Risk(np.random.default_rng(0).normal(size=(2, 1_000_000)), [0, 1])
    minimize(EIGHT, Solver.gd())  # compiled before measuring
    tracemalloc.start()
    run = minimize(risk, Solver.sgd(1e-6, 130))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert run.updates[-1] == 260
    assert peak < 150e6


def test_an_overflow_keeps_the_finite_part_of_the_path():
    run = minimize(Risk(*noisy_rows(), l2=1), Solver.gd(1e6, 200))
    assert run.status == "diverged"
    assert 1 < len(run.thetas) < 200
    assert np.isfinite(run.thetas).all()


def test_a_long_epoch_reports_its_progress():
    risk, reports = Risk(*noisy_rows(50_000, 200)), []
    with listening(lambda done, _: reports.append(done)):
        minimize(risk, Solver.sgd(0.01, 2))
    assert len(reports) > 4
    assert reports == sorted(set(reports))
    assert 0 == reports[0] < 0.75 < reports[-1] < 1


def test_a_listener_can_stop_a_run_that_would_take_years():
    def stop(done, _):
        if done:
            raise InterruptedError

    with listening(stop), pytest.raises(InterruptedError):
        minimize(EIGHT, Solver.sgd(0.1, 10**15))
