"""The chosen data as a logistic loss, for the views that descend one."""

from engine.classify.studies.problem import Problem, logistic_problem
from engine.data import Dataset
from ui import controls, escape
from ui.cache import compute
from ui.layout import say


def penalty(default: float = 0.0) -> float:
    return controls.ladder("L2 penalty", "l2", [0.0, 0.0001, 0.001, 0.01, 0.1, 1.0], default)


def pose(data: Dataset, l2: float = 0.0, small: bool = False) -> Problem:
    return compute(logistic_problem, data, l2, small)


def conclude(problem: Problem, finding: str, endings: str = "") -> None:
    """Say what was found, what was left out of the data, and how the runs ended."""
    say("  \n".join(filter(None, [f"{finding} {escape.markdown(problem.note)}".strip(), endings])))
