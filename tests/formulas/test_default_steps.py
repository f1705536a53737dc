"""SGD's default step is stable on every built-in set, scaled or not."""

import pytest

from engine.classify.studies.problem import logistic_problem
from engine.data import DATASETS, load_dataset
from engine.optimize import Solver, minimize


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize("name", DATASETS)
def test_the_default_sgd_step_is_stable(name, standardize):
    risk = logistic_problem(load_dataset(name, standardize=standardize)).risk
    assert minimize(risk, Solver.sgd()).status not in ("oscillating", "diverged")
