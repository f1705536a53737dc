"""Any update of an SGD run, opened up, with the perceptron's beside it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from engine.classify.studies.pasted import read_numbers, read_rows
from engine.classify.studies.problem import Problem
from engine.optimize.driver import visiting_order
from engine.optimize.update import Update, one_update

SPAM = "hyperlinks, in contacts, misspelling rate, length, spam\n1, 0, 0.0375, 80, 1"


@dataclass(frozen=True, eq=False)
class Opened:
    row: int  # counting from 1
    problem: Problem
    logistic: Update
    perceptron: Update  # from the same weights

    def numbers(self) -> pd.DataFrame:
        update = self.logistic
        return pd.DataFrame(
            {"weight": self.problem.names, "x": update.x, "before": update.before}
            | {"gradient": update.gradient, "after": update.after}
            | {"after, by the perceptron": self.perceptron.after}
        )


def typed_problem(text: str = SPAM) -> Problem:
    rows = read_rows(text)
    return Problem(rows, rows.risk(), "")


def open_update(
    problem: Problem,
    number: int = 1,
    step: float = 0.1,
    start: str = "",
    sampling: str = "in-order",
    seed: int = 0,
) -> Opened:
    """Run logistic SGD from the typed weights `start`, or zero, as far as update `number`."""
    rows, n, share = problem.rows, problem.risk.n, problem.risk.weights
    order = visiting_order(n, -(-number // n), sampling, np.random.default_rng(seed)).ravel()
    weights = read_numbers(start).values if start.strip() else None
    for i in order[:number]:
        update = one_update(rows.X[i], rows.y[i], weights, step, "logistic", share[i])
        weights = update.after
    rival = one_update(rows.X[i], rows.y[i], update.before, step, "perceptron", share[i])
    return Opened(int(i) + 1, problem, update, rival)
