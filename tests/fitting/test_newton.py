import numpy as np
import pytest

from engine.optimize import Risk, Solver, Surface, minimize


def newton(formula, start):
    run = minimize(Surface(formula), Solver.newton(), start)
    assert np.isfinite(run.thetas).all()
    assert (np.diff(run.losses) <= 1e-15).all()
    return run


def test_a_quadratic_takes_one_step():
    assert newton("(x - 1)^2 + 25y^2 + x y", [-3, 2]).thetas[1] == pytest.approx(
        [100 / 99, -2 / 99]
    )


@pytest.mark.parametrize(
    ("formula", "start", "end"),
    [
        ("(1 - x)^2 + 100(y - x^2)^2", [-1.2, 1], [1, 1]),
        ("|x|", [2.3], [0]),
        ("|x| + 2|y|", [-2.55, 1.73], [0, 0]),
        ("|x| + y^2", [0.7, 2], [0, 0]),
        ("sqrt(x^2 + y^2)", [1, 2], [0, 0]),
        ("x^4 + y^4", [1, 0], [0, 0]),
        ("x^4 - 4x", [0], [1]),  # no curvature at the start
        ("(x + y)^2", [1, 1], [0, 0]),
        ("x - ln(x)", [5], [1]),  # a full step leaves the domain
        ("x ln(x)", [9], [np.exp(-1)]),
        ("sqrt(x)", [4], [0]),
        ("sqrt(1 + x^2)", [10], [0]),  # full steps diverge
        ("x^2 + y^4 - 2y^2", [1, 0.01], [0, 1]),  # beside a saddle
        ("1 - e^(-x^2 - y^2)", [-2, 1.5], [0, 0]),
    ],
)
def test_awkward_surfaces_are_descended_to_a_minimum(formula, start, end):
    assert newton(formula, start).thetas[-1] == pytest.approx(end, abs=1e-5)


@pytest.mark.parametrize("formula", ["x^2 - y^2", "-x^2 - y^2", "x + y", "x^3 + y^2", "y - e^x"])
def test_a_bottomless_surface_is_never_called_converged(formula):
    run = newton(formula, [-0.5, 0.1])
    assert run.losses[-1] < -1e6
    assert run.status != "converged"


@pytest.mark.parametrize(("formula", "start"), [("3 + 0x", [1]), ("x^2 - y^2", [0, 0])])
def test_a_start_with_no_slope_stays(formula, start):
    assert newton(formula, start).thetas.tolist() == [start]


def test_a_start_outside_the_domain_stays():
    assert minimize(Surface("ln(x)"), Solver.newton(), [-1]).thetas.tolist() == [[-1]]


def test_a_repeated_raw_column_is_no_obstacle():
    X = np.repeat([[0, 0, 7], [1000, 1000, 7]], 4, axis=0)
    run = minimize(Risk(X, [1, 0, 0, 0, 1, 1, 1, 0]), Solver.newton())
    assert run.losses[-1] == pytest.approx(0.562335, abs=5e-7)
    assert len(run.thetas) < 10
