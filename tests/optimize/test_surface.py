"""Typed functions: reading them, differentiating them, and judging their shape."""

import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from engine.errors import LabError
from engine.optimize import Solver, Surface, minimize
from engine.optimize.gradient_check import check_gradient
from engine.optimize.landscape import descend, survey
from engine.optimize.surface import PRESETS
from engine.optimize.symbols import FUNCTIONS

x, y = 0.7, 1.3


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("x^2 + 10*y**2", x**2 + 10 * y**2),
        ("2xy", 2 * x * y),
        ("-x^2 - -y", -(x**2) + y),
        ("2^3^x y", 2**3**x * y),
        ("e^-x^2 + 2e^y", np.exp(-(x**2)) + 2 * np.exp(y)),
        ("2e-1x + .5y", 0.2 * x + 0.5 * y),
        ("y ln x", y * np.log(x)),
        ("sin 2x cos y", np.sin(2 * x) * np.cos(y)),
        ("sin^2(x) + Sin(y)^2", np.sin(x) ** 2 + np.sin(y) ** 2),
        ("(x+1)(y-1)/2x", (x + 1) * (y - 1) / 2 * x),
        ("||x| - 2| + 3|y|", abs(x - 2) + 3 * y),
        ("f(x, y) = x² − π·y⁻¹ + √x", x**2 - np.pi / y + x**0.5),
        ("max(0, 1 - xy) + e^{x}", 1 - x * y + np.exp(x)),
    ],
)
def test_reads_what_people_write(text, value):
    assert Surface(text).value(np.array([x, y])) == pytest.approx(value)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "Type a formula"),
        ("x^2 +* y", r"character 6: x\^2 \+ ► \* y"),
        ("(x + 1", r"closing \)"),
        ("sinn(x)", "Did you mean sin"),
        ("x + z", "z is not known"),
        ("x2", "operator"),
        ("max(x)", "two values"),
        ("1/(x - x)", "divides by zero"),
        ("x.real", "does not belong"),
        ("open('notes')", "open is not known"),
        ("9^9^9", "too large"),
        ("x + 9^9^9^9", "too large"),
        ("e^(1e15 ln 9)", "too large"),
        ("1e999999999", "too many digits"),
        ("((9x^64)^64)^64", "too many digits"),
        ("(x^60)^60", "power above"),
        ("(" * 50 + "x" + ")" * 50, "deep"),
        ("x^" * 50 + "x", "deep"),
        ("sin 2(x + 1)", "brackets around"),
        ("log1(x)", "base"),
        ("x+" * 5000, "200 characters"),
        ("".join(f"(x+{i}y)" for i in range(25)), "too long"),
    ],
)
def test_a_mistake_is_pointed_at(text, message):
    with pytest.raises(LabError, match=message):
        Surface(text)


PIECES = [*"xy+-*/^()|,", "2", "0", "9", ".5", "e", "sin(", "ln", "sqrt(", "max(", "x^", "²"]


@given(st.lists(st.sampled_from(PIECES), max_size=9).map("".join) | st.text(max_size=8))
def test_any_text_gives_a_race_or_a_message(text):
    try:
        race = descend(survey(Surface(text)), {"": Solver.gd(), "N": Solver.newton()}, (x, y))
    except LabError as error:
        assert str(error)
    else:
        assert all(run.remedy and np.isfinite(run.thetas).all() for run in race.runs.values())


@pytest.mark.parametrize("name", [*FUNCTIONS, "power"])
def test_derivatives_match_finite_differences(name):
    call = {"max": "max(x^2, y)", "min": "min(x^2, y)", "power": "(x + 1)^(xy)"}
    surface, at = Surface("y" + call.get(name, f"{name}(x^2 y)")), np.array([x, y])
    steps = 1e-6 * np.eye(2)
    for function, slope in (
        (surface.values, surface.gradient),
        (surface.gradient, surface.hessian),
    ):
        differences = (function(at + steps) - function(at - steps)) / 2e-6
        assert slope(at) == pytest.approx(differences, rel=1e-6, abs=1e-8)


@pytest.mark.parametrize(
    ("text", "solver", "start", "status"),
    [
        ("x^2 + 10*y^2", Solver.gd(0.05, 200), [1, 1], "converged"),
        ("x^2", Solver.gd(0.99), [1], "out-of-steps"),
        ("x^2", Solver.gd(1.0), [1], "oscillating"),
        ("x^2", Solver.gd(1.0, 2560), [1], "oscillating"),
        ("x^2", Solver.gd(1.01), [1], "diverged"),
        ("x^2", Solver.gd(50, 500), [1], "diverged"),
        ("x^4", Solver.gd(1, 50), [2], "diverged"),
        ("1e-20x^2", Solver.gd(0.1), [1], "out-of-steps"),
        ("|x|", Solver.gd(0.3), [1], "oscillating"),
        ("1 - e^-x^2", Solver.gd(0.1), [5], "out-of-steps"),
        ("e^x", Solver.newton(), [1], "no-minimum"),
        ("tan x", Solver.newton(), [1], "no-minimum"),
        ("1/(x^2 - 2)", Solver.newton(), [1], "no-minimum"),
        ("1 + e^x + y^2", Solver.newton(), [1, 1], "no-minimum"),
        ("x", Solver.gd(), [1], "no-minimum"),
        ("x^2 - y^2", Solver.gd(0.25), [1, 0], "no-minimum"),
        ("x^3 - 3x", Solver.gd(), [0.5], "converged"),
        ("x^3 - 3x", Solver.gd(0.1), [-2], "no-minimum"),
        ("max(0, x)", Solver.gd(0.001), [1], "out-of-steps"),
        ("max(0, x)", Solver.gd(0.1), [1], "converged"),
        ("(x + y)^2", Solver.gd(), [1, 0.3], "converged"),
        ("x ln x", Solver.gd(5.0), [1], "diverged"),
        ("(x - 1000)^2", Solver.gd(), [1], "converged"),
        ("sqrt(x^2 + y^2)", Solver.gd(1.0), [3, 0], "converged"),
        ("ln x + ln y", Solver.newton(), [0.7, 1.5], "no-minimum"),
        ("e^-x^2", Solver.newton(), [0.7], "no-minimum"),
        ("x^4", Solver.gd(rule="momentum"), [0.7], "out-of-steps"),
        ("x^2 + y^2", Solver(0.1, 200, noise=1), [1, 1], "noise-floor"),
    ],
)
def test_status_on_a_surface(text, solver, start, status):
    run = minimize(Surface(text), solver, start)
    assert run.status == status
    assert np.isfinite(run.thetas).all()


@pytest.mark.parametrize(
    ("text", "value"),
    [("log10(25x)", 2), ("log2(x)^3", 8), ("log_2 x", 2), ("log2x", np.log(8))],
)
def test_a_logarithm_may_have_a_base(text, value):
    assert Surface(text).value([4]) == pytest.approx(value)


@pytest.mark.parametrize("text", ["sqrt(x^2)", "sqrt(x)", "(x^2 + 1e-30)^0.5"])
def test_the_default_step_moves_where_the_curvature_has_no_bound(text):
    assert minimize(Surface(text), Solver.gd(), [0.7]).thetas.min() < 0.1


def test_resting_on_a_hilltop_is_not_called_a_minimum():
    assert "not a minimum" in minimize(Surface("x^4 - 2x^2"), Solver.gd(), [0]).remedy


@pytest.mark.parametrize(
    ("text", "points"),
    [
        (PRESETS["rosenbrock"].formula, {(1, 1): "minimum"}),
        (PRESETS["plateau"].formula, {(0, 0): "minimum"}),
        ("x^2 - y^2", {(0, 0): "saddle"}),
        ("x^3 - 3xy^2", {(0, 0): "saddle"}),
        ("(y - x^2)(y - 2x^2)", {(0, 0): "saddle"}),
        ("x^2 / (1 + x^2)", {(0,): "minimum"}),
        ("-x^4 - y^2", {(0, 0): "maximum"}),
        ("x^3", {(0,): "inflection"}),
        ("x^3 - 6x", {(sympy.sqrt(2),): "minimum", (-sympy.sqrt(2),): "maximum"}),
        ("x ln x", {(sympy.exp(-1),): "minimum"}),
        ("e^x - 2x", {(sympy.log(2),): "minimum"}),
        ("(x - 100)^2 + y^2 + 0.123y", {(100, sympy.Rational(-123, 2000)): "minimum"}),
        ("x^2 - 2.000000000000002x", {None: "minimum"}),
        ("e^x + x^2", {None: "minimum"}),
        ("e^x", {}),
    ],
)
def test_stationary_points(text, points):
    assert {point.exact: point.kind for point in survey(Surface(text)).stationary} == points


def test_himmelblau_has_nine_stationary_points():
    found = survey(Surface(PRESETS["himmelblau"].formula), reach=5).stationary
    assert [point.kind for point in found] == ["minimum"] * 4 + ["saddle"] * 4 + ["maximum"]
    assert [*found[-1].at, found[-1].value] == pytest.approx([-0.270845, -0.923039, 181.617], 1e-5)


@pytest.mark.parametrize(
    ("text", "verdict", "proved"),
    [
        ("x^2 + 25y^2", "convex", True),
        ("(x + y)^2", "convex", True),
        ("-x^2 - y^2", "concave", True),
        ("2x - y", "linear", True),
        ("x^2 - 1e-9y^2", "neither", True),
        ("1 - e^(-x^2 - y^2)", "neither", True),
        ("x^2 - |x|", "neither", True),
        ("|x| + 2|y|", "convex", False),
        ("ln(1 + e^x)", "convex", False),
        ("ln x", "concave", False),
    ],
)
def test_convexity(text, verdict, proved):
    surface = Surface(text)
    shape = survey(surface).convexity
    assert (shape.verdict, shape.proved) == (verdict, proved)
    if verdict == "neither":
        a, b = shape.below.points[[0, -1]]
        assert surface.value((a + b) / 2) > (surface.value(a) + surface.value(b)) / 2


@pytest.mark.parametrize(
    ("answer", "slip"),
    [
        ("2xy, x^2 + 6(3y - 1)", ""),
        ("[y x + x y, 18y - 6 + x²]", ""),
        ("-2xy, -x^2 - 18y + 6", "direction of descent"),
        ("x^2 + 18y - 6, 2xy", "swapped"),
        ("xy, x^2 + 18y - 6", "1/2 times"),
        ("2xy, x^2 + 2(3y - 1)", "one term is 1/3 times"),
        ("2xy, 18y - 6", "missing term"),
        ("2xy, x^2 + 18y", "off by 6"),
        ("2xy, sin(y)", "No common slip"),
    ],
)
def test_a_typed_gradient_is_checked(answer, slip):
    check = check_gradient(Surface("x^2 y + (3y - 1)^2"), answer)
    assert slip in check.slip
    assert (check.first_difference is None) == (not slip)


def test_a_rounded_constant_is_called_rounding():
    assert check_gradient(Surface("x^3/7"), "0.4286x^2").slip.startswith("Rounding")
