"""Check a student's weights or gradient, by making each common slip on purpose."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
import pandas as pd
from scipy.special import expit

from engine.arrays import Floats
from engine.classify.studies.pasted import Numbers, read_numbers
from engine.classify.studies.problem import Problem, logistic_problem
from engine.data import Dataset
from engine.data.names import counted
from engine.errors import LabError
from engine.optimize import Solver
from engine.optimize.budget import check_budget
from engine.progress import report

SLIPS = {
    "sign": "Sign: you went uphill. The gradient is (p − y)·x, and the update subtracts it.",
    "sum": "Sum for mean: divide the gradient by the number of rows.",
    "signed labels": "Label coding: you put ±1 labels into the formula for 0/1 labels.",
    "binary labels": "Label coding: you put 0/1 labels into the formula for ±1 labels.",
    "swapped labels": "Label coding: your label 1 is the lab's label 0.",
    "no intercept": "Missing intercept: put a 1 in front of every row.",
    "intercept last": "Order: your intercept comes last, and the lab's comes first.",
    "other scaling": "Scaling: one of you standardised the columns, and the other did not.",
    "no penalty": "Missing penalty: add λw to the gradient.",
    "penalised intercept": "Penalty: the intercept should be left out of it.",
}
STEPS = (1e-4, 1e-3, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.25, 0.3, 0.5, 1.0, 2.0, 5.0, 10.0)
MOST_WORK = 4e8  # roughly, multiplications spent looking for the slip


@dataclass(frozen=True)
class Recipe:
    """Logistic descent from zero: GD, or SGD in file order."""

    wanted: str = "weights"  # or the full "gradient" at those weights
    updates: int = 2
    step: float = 1.0
    stochastic: bool = False
    l2: float = 0.0
    slips: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Marked:
    problem: Problem
    true: Floats
    typed: Floats  # NaN where no number was given
    wrong: int | None  # the first number that differs
    causes: list[str]  # the slips that reproduce the typed numbers, if any do

    def numbers(self) -> pd.DataFrame:
        return pd.DataFrame({"weight": self.problem.names, "right": self.true, "yours": self.typed})


def check_numbers(data: Dataset, problem: Problem, recipe: Recipe, answer: str) -> Marked:
    """Mark `answer` on `problem`, which is `logistic_problem(data)`."""
    typed = read_numbers(answer)
    size, given = problem.risk.size, len(typed.values)
    if recipe.updates and not recipe.stochastic:
        check_budget(problem.risk, Solver.gd(epochs=recipe.updates), runs=2 * len(SLIPS))
    true = follow(problem, recipe)
    if not (np.abs(true) < 1e50).all():
        raise LabError("With this step and penalty the weights blow up. Use a smaller step.")
    if not given:
        return Marked(problem, true, np.full(size, np.nan), None, [])
    if given not in (size, size - 1):
        raise LabError(
            f"Give {size} numbers, not {given}: the intercept's, and then one for each column."
        )
    short = given < size
    padded = Numbers(*(np.append([np.nan] * short, part) for part in typed))
    agrees = _agrees(padded, true)
    if agrees.all():
        return Marked(problem, true, padded.values, None, [])
    causes = _explain(data, problem, recipe, typed, true) or [SLIPS["no intercept"]] * short
    return Marked(problem, true, padded.values, int(agrees.argmin()), causes)


def follow(problem: Problem, recipe: Recipe) -> Floats:
    """The numbers that a student gets by following the recipe, slips and all."""
    risk, slips = problem.risk, recipe.slips
    labels = 1 - risk.y if "swapped labels" in slips else risk.y
    labels = 2 * labels - 1 if "signed labels" in slips else labels
    penalty = (
        recipe.l2
        * ("no penalty" not in slips)
        * (risk.is_weight | ("penalised intercept" in slips))
    )

    def gradient(w: Floats, rows: slice) -> Floats:
        A, y = problem.design[rows], labels[rows]
        errors = -y * expit(-y * (A @ w)) if "binary labels" in slips else expit(A @ w) - y
        g = (errors * risk.weights[rows]) @ A / (1 if "sum" in slips else len(y)) + penalty * w
        g[0] *= "no intercept" not in slips
        return np.asarray(g)

    w, sign = np.zeros(risk.size), -1 if "sign" in slips else 1
    with np.errstate(all="ignore"):
        for t in range(recipe.updates):
            report(t / recipe.updates, "Working it through")
            rows = slice(t % risk.n, t % risk.n + 1) if recipe.stochastic else slice(None)
            w = w - (sign if recipe.wanted == "weights" else 1) * recipe.step * gradient(w, rows)
        out = w if recipe.wanted == "weights" else sign * gradient(w, slice(None))
    return np.roll(out, -1) if "intercept last" in slips else out


def _agrees(typed: Numbers, true: Floats) -> Floats:
    largest = np.abs(true).max()
    slack = np.minimum(typed.slack, 0.05 * largest) + 1e-6 * np.abs(true) + 1e-9 * largest + 1e-15
    return np.asarray(np.abs(typed.values - true) <= slack)


def _explain(
    data: Dataset, problem: Problem, recipe: Recipe, typed: Numbers, true: Floats
) -> list[str]:
    rescaled, short = None, len(typed.values) < len(true)
    work = 0
    for tried, (suspect, causes) in enumerate(_suspects(recipe, typed, true)):
        rows = 1 if suspect.stochastic else problem.risk.n
        work += (suspect.updates * (rows + 300) + problem.risk.n) * (len(true) + 10)
        if tried > len(SLIPS) and work > MOST_WORK:
            break
        source = problem
        if "other scaling" in suspect.slips:
            other = replace(data, standardize=not data.standardize)
            source = rescaled = rescaled or logistic_problem(other)
        result = follow(source, suspect)[int(short) :]
        if np.isfinite(result).all() and _agrees(typed, result).all():
            left_out = short and "no intercept" not in suspect.slips
            return causes + ["Missing intercept: its number should come first."] * left_out
    return []


def _suspects(recipe: Recipe, typed: Numbers, true: Floats) -> Iterator[tuple[Recipe, list[str]]]:
    """Ways to go wrong, the simplest first."""
    slips = [slip for slip in SLIPS if recipe.l2 or "penal" not in slip]
    if len(typed.values) < len(true):
        slips.sort(key=lambda slip: slip != "no intercept")
    for slip in slips:
        yield replace(recipe, slips=(slip,)), [SLIPS[slip]]
    for updates in (recipe.updates - 1, recipe.updates + 1):
        if updates >= 0:
            made = f"{counted(updates, 'update')}, not {recipe.updates}"
            yield replace(recipe, updates=updates), [f"Counting: that is the answer after {made}."]
    method = "every row" if recipe.stochastic else "a single row"
    yield replace(recipe, stochastic=not recipe.stochastic), [f"Method: you updated on {method}."]
    ratio = np.linalg.norm(typed.values) / (np.linalg.norm(true[-len(typed.values) :]) or 1.0)
    guesses = [float(f"{recipe.step * ratio:.{digits}g}") for digits in (1, 2, 3)]
    for step in dict.fromkeys([*STEPS, recipe.step * 2, recipe.step / 2, *guesses]):
        if step and step != recipe.step:
            wrong = f"Wrong step: that is the answer for a step of {step:g}, not {recipe.step:g}."
            yield replace(recipe, step=step), [wrong]
    for pair in combinations(slips, 2):
        yield replace(recipe, slips=pair), [SLIPS[slip] for slip in pair]
