"""Every run says truthfully how it ended."""

import numpy as np
import pytest

from engine.optimize import Risk, Solver, minimize

X, Y = np.array([[0.0]] * 4 + [[1.0]] * 4), [1, 0, 0, 0, 1, 1, 1, 0]
L = 0.327254
APART = [[-2.0], [-1.0], [1.0], [2.0]], [0, 0, 1, 1]
XOR = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
LINE, MANY = np.arange(6.0)[:, None], "multiclass-perceptron"


@pytest.mark.parametrize(
    ("risk", "solver", "status"),
    [
        (Risk(X, Y), Solver.gd(1 / L), "converged"),
        (Risk(X, Y), Solver.gd(2.5 / L), "converged"),
        (Risk(X, Y), Solver.gd(2.5 / L, 20), "out-of-steps"),
        (Risk(X, Y), Solver.gd(3 / L), "oscillating"),
        (Risk(X, Y), Solver.gd(3 / L, 2560), "oscillating"),
        (Risk(X, Y), Solver.gd(1e6), "oscillating"),
        (Risk(X, Y), Solver.gd(1e-6), "out-of-steps"),
        (Risk(X, Y), Solver.gd(1.0, 1), "out-of-steps"),
        (Risk(X, Y), Solver.newton(), "converged"),
        (Risk(X * 1000, Y), Solver.newton(), "converged"),
        (Risk(X * 1e7, Y), Solver.gd(epochs=1000), "out-of-steps"),
        (Risk(X * 1e-7, Y), Solver.gd(), "out-of-steps"),
        (Risk(X, Y), Solver.sgd(0.5, 200), "noise-floor"),
        (Risk(X, Y), Solver.sgd(0.5, 256, sampling="in-order"), "noise-floor"),
        (Risk(X, Y), Solver.sgd(0.001, 20), "out-of-steps"),
        (Risk(X, Y), Solver.sgd(1.0, 200, decay=0.7), "out-of-steps"),
        (Risk(X, Y), Solver.sgd(100.0, 50), "oscillating"),
        (Risk(X, Y, l2=1.0), Solver.gd(3.0, 50), "diverged"),
        (Risk(X, Y, l2=1.0), Solver.gd(100.0, 500), "diverged"),
        (Risk(*APART), Solver.gd(1.0, 1000), "no-minimum"),
        (Risk(*APART), Solver.newton(), "no-minimum"),
        (Risk(*APART, l2=0.1), Solver.newton(), "converged"),
        (Risk([[0], [0], [1], [1]], [0, 1, 1, 1]), Solver.newton(), "no-minimum"),
        (Risk(*APART, "perceptron"), Solver.sgd(1.0), "converged"),
        (Risk([[10], [11]], [0, 1], "perceptron"), Solver.sgd(1.0, 2), "out-of-steps"),
        (Risk(*XOR, "perceptron"), Solver.sgd(1.0), "oscillating"),
        (Risk(*XOR, "perceptron"), Solver.gd(1.0), "oscillating"),  # its gradient is zero
        (Risk([[0], [0], [1]], [0, 1, 1], "perceptron"), Solver.sgd(1.0), "oscillating"),
        (Risk(LINE, [0, 0, 1, 1, 2, 2], MANY), Solver.sgd(1.0, 500), "converged"),
        (Risk(LINE, [0, 0, 1, 1, 2, 2], MANY), Solver.sgd(1.0, 1), "out-of-steps"),
        (Risk(LINE, [0, 0, 1, 2, 1, 2], MANY), Solver.sgd(1.0, 50), "oscillating"),
        (Risk(*XOR, hidden=(8,)), Solver.gd(0.5, 2000), "no-minimum"),
        (Risk(*XOR, l2=0.01, hidden=(8,)), Solver.gd(0.5, 20_000), "converged"),
        (Risk(*XOR, hidden=(8,)), Solver.gd(0.001, 10), "out-of-steps"),
    ],
)
def test_status_on_data(risk, solver, status):
    assert minimize(risk, solver).status == status


def test_a_perceptron_is_never_advised_to_change_its_step():
    for loss, y in (("perceptron", [0, 0, 1, 0, 1, 1]), (MANY, [0, 0, 1, 2, 1, 2])):
        assert "step" not in minimize(Risk(LINE, y, loss), Solver.sgd(1.0, 50)).remedy


def test_separable_rows_are_offered_a_penalty():
    run = minimize(Risk(*APART), Solver.gd(1.0, 1000), checkpoints=1000)
    assert "L2" in run.remedy
    assert run.thetas[[10, 100, 1000], 1] == pytest.approx([2.103, 4.018, 6.231], abs=1e-3)


@pytest.mark.parametrize("seed", range(5))
def test_newton_on_separated_rows_ends_before_rounding_steers_it(seed):
    rng = np.random.default_rng(seed)
    rows = rng.normal(size=(30, 20))
    labels, order = rows @ rng.normal(size=20) > 0, rng.permutation(30)
    one = minimize(Risk(rows, labels), Solver.newton())
    other = minimize(Risk(rows[order], labels[order]), Solver.newton())
    assert one.status == "no-minimum"
    np.testing.assert_allclose(one.thetas, other.thetas, rtol=1e-6, atol=1e-6)


@pytest.mark.parametrize("batch", [1, 4, 8])
def test_a_crawl_on_unscaled_columns_is_not_called_a_noise_floor(batch):
    run = minimize(Risk(X * 1000, Y), Solver.sgd(batch_size=batch, epochs=200))
    assert run.losses[-1] > 0.562335 + 0.05
    assert run.status == "out-of-steps"
    assert run.diagnosis.advice == "Standardise the numeric columns, or run it for far longer."


def test_a_large_column_can_still_reach_a_true_noise_floor():
    run = minimize(Risk(X * 40 - 20, Y), Solver.sgd(0.002, 5000))
    assert run.status == "noise-floor"


def test_a_crawl_on_separated_rows_is_not_said_to_predict():
    run = minimize(Risk([[1000], [1001], [1003], [1004]], APART[1]), Solver.gd())
    assert run.status == "no-minimum"
    assert run.diagnosis.advice == "Standardise the columns, and add an L2 penalty."


def test_the_advice_is_never_to_do_more_of_what_went_wrong():
    assert "raise the step" in minimize(Risk(X, Y), Solver.gd(1 / L, 20)).remedy
    assert "raise the step" not in minimize(Risk(X, Y), Solver.gd(2.5 / L, 20)).remedy
    decaying = minimize(Risk(X, Y), Solver.sgd(1000.0, 50, decay=0.1))
    assert decaying.status == "oscillating"
    assert "decay" not in decaying.remedy
