"""A solver that is given no step still goes downhill, whatever the data and the rule."""

from functools import cache

import numpy as np
import pytest

from engine.classify.studies.problem import logistic_problem
from engine.data import DATASETS, load_dataset
from engine.errors import LabError
from engine.formulas.rules import RULES
from engine.optimize import Risk, Solver, minimize
from engine.optimize.optimum import optimum


@cache
def logistic(name, standardize=True):
    return logistic_problem(load_dataset(name, standardize=standardize)).risk


def last_loss(risk, batch, rule="plain"):
    solver = Solver.sgd(batch_size=batch, rule=rule) if batch else Solver.gd(rule=rule)
    return risk.value(minimize(risk, solver).thetas[-1])


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize("name", DATASETS)
def test_the_default_sgd_step_is_stable(name, standardize):
    run = minimize(logistic(name, standardize), Solver.sgd())
    assert run.status not in ("oscillating", "diverged")


@pytest.mark.parametrize("batch", [None, 16, 1])
@pytest.mark.parametrize("rule", RULES)
def test_every_rule_ends_near_the_minimum(rule, batch):
    for name in ("gaussians", "correlated", "moons", "xor", "spam", "eight-rows"):
        risk = logistic(name)
        assert last_loss(risk, batch, rule) < risk.value(optimum(risk).thetas[-1]) + 0.08, name


@pytest.mark.parametrize("batch", [None, 16, 1])
@pytest.mark.parametrize("rule", RULES)
def test_every_rule_goes_downhill_on_unscaled_columns(rule, batch):
    for name in ("spam", "iris", "wine", "breast-cancer", "digits"):
        assert last_loss(logistic(name, False), batch, rule) < np.log(2), name


@pytest.mark.parametrize("batch", [None, 16, 1])
@pytest.mark.parametrize("name", ["iris", "wine", "digits", "penguins"])
def test_softmax_learns(name, batch):
    data = load_dataset(name, standardize=True)
    assert last_loss(Risk(data.X, data.y, "softmax"), batch) < np.log(len(data.classes)) / 3


@pytest.mark.parametrize("batch", [None, 16, 1])
@pytest.mark.parametrize("rule", ["plain", "adam"])
def test_a_network_beats_every_line_on_xor(rule, batch):
    data = load_dataset("xor", standardize=True)
    assert last_loss(Risk(data.X, data.y, hidden=(8,)), batch, rule) < 0.6


def test_numbers_too_large_to_square_are_refused():
    with pytest.raises(LabError, match="Rescale"):
        minimize(Risk(np.array([[1e200], [-1e200]]), [0, 1]), Solver.gd())
