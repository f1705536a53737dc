"""How the size of the step decides a run: sweeps, schedules, cross-validation and scaling."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from engine.arrays import Floats
from engine.classify.studies.problem import (
    LossMap,
    Problem,
    logistic_problem,
    loss_map,
)
from engine.data import Dataset
from engine.errors import LabError
from engine.optimize import Solver, Status, Trajectory, minimize
from engine.optimize.budget import check_budget
from engine.optimize.schedules import Schedule
from engine.progress import report

MULTIPLES = (0.01, 0.03, 0.1, 0.3, 0.5, 1.0, 1.5, 2.0, 2.5, 3.0, 4.0, 6.0, 10.0, 20.0, 50.0, 100.0)
CANDIDATES = np.geomspace(1e-3, 100, 11)  # for cross-validation, as multiples of 1/L
CLOSE = 1e-6


@dataclass(frozen=True, eq=False)
class Sweep:
    problem: Problem
    updates: int
    gaps: Floats  # at the end of each run, for the steps MULTIPLES / L
    statuses: list[Status]

    def numbers(self) -> pd.DataFrame:
        statuses = list(map(str, self.statuses))
        return pd.DataFrame({"step × L": MULTIPLES, "final gap": self.gaps, "status": statuses})


def sweep(problem: Problem, updates: int = 100) -> Sweep:
    """GD at each step from a crawl to far too large."""
    runs: list[Trajectory] = []
    for multiple in MULTIPLES:
        report(len(runs) / len(MULTIPLES), "Trying each step")
        runs.append(minimize(problem.risk, Solver.gd(multiple / problem.risk.smoothness, updates)))
    ends = np.array([run.thetas[-1] for run in runs])
    return Sweep(problem, updates, problem.gaps(ends), [run.status for run in runs])


@dataclass(frozen=True, eq=False)
class Trial:
    sweep: Sweep
    multiple: float
    run: Trajectory
    gaps: Floats
    map: LossMap

    @property
    def arrival(self) -> int | None:
        """The first update that comes within CLOSE of the lowest loss."""
        close = self.gaps <= CLOSE
        return int(self.run.updates[close.argmax()]) if close.any() else None

    def numbers(self) -> pd.DataFrame:
        this = {"step × L": self.multiple, "update": self.run.updates, "gap": self.gaps}
        others = self.sweep.numbers().rename(columns={"final gap": "gap"})
        tables = [pd.DataFrame(this), others.assign(update=self.sweep.updates)]
        return pd.concat(tables, ignore_index=True)


def trial(sweep: Sweep, multiple: float = 1.0) -> Trial:
    """One GD run at the step multiple/L, with every update kept."""
    problem, risk = sweep.problem, sweep.problem.risk
    solver = Solver.gd(multiple / risk.smoothness, sweep.updates)
    run = minimize(risk, solver, checkpoints=sweep.updates)
    gaps = problem.gaps(run.thetas)
    target = run.thetas[np.nanargmin(gaps)] if risk.lacks_minimum else problem.best.thetas[-1]
    return Trial(sweep, multiple, run, gaps, loss_map(problem, target, run.thetas))


@dataclass(frozen=True, eq=False)
class Schedules:
    schedule: Schedule
    runs: dict[str, Trajectory]  # the constant step, and then the schedule
    gaps: dict[str, Floats]

    def numbers(self) -> pd.DataFrame:
        tables = [
            pd.DataFrame({"schedule": name, "update": run.updates, "gap": self.gaps[name]})
            for name, run in self.runs.items()
        ]
        return pd.concat(tables, ignore_index=True)


def compare_schedules(
    problem: Problem, multiple: float = 1.0, p: float = 0.75, epochs: int = 100, seed: int = 0
) -> Schedules:
    """SGD with random draws at c = multiple/L, held constant and decaying as c/t^p."""
    c = multiple / problem.risk.smoothness
    runs = {
        name: minimize(problem.risk, Solver.sgd(c, epochs, 1, "replace", decay, seed=seed))
        for name, decay in (("Constant", 0.0), ("Decaying", p))
        if decay or name == "Constant"
    }
    gaps = {name: problem.gaps(run.thetas) for name, run in runs.items()}
    return Schedules(Schedule(c, p), runs, gaps)


@dataclass(frozen=True, eq=False)
class Validation:
    problem: Problem  # the subsample
    steps: Floats
    losses: Floats  # on the held-out rows: a row for each fold, a column for each step

    @property
    def chosen(self) -> int:
        return int(np.argmin(self.losses.mean(axis=0)))

    def numbers(self) -> pd.DataFrame:
        folds = {f"fold {i + 1}": losses for i, losses in enumerate(self.losses)}
        return pd.DataFrame({"step": self.steps, "mean": self.losses.mean(axis=0), **folds})


def validate_step(
    data: Dataset, rows: int = 200, folds: int = 3, epochs: int = 3, l2: float = 0.0, seed: int = 0
) -> Validation:
    """Try each step in a short SGD run on a subsample. Each fold learns its own encoding."""
    positive = data.y == len(data.classes) - 1
    if len(positive) < 2 * folds:
        raise LabError(f"{folds} folds need at least {2 * folds} rows. Use fewer folds.")
    order = np.random.default_rng(seed).permutation(len(positive))[:rows]
    order = order[np.argsort(positive[order], kind="stable")]  # dealt out class by class
    problem = logistic_problem(data.take(np.sort(order)), l2)
    check_budget(problem.risk, Solver.sgd(epochs=epochs), runs=folds * len(CANDIDATES))
    steps, losses = CANDIDATES / problem.risk.smoothness, []
    for fold in range(folds):
        report(fold / folds, "Cross-validating")
        train = data.take(np.delete(order, np.s_[fold::folds]))
        risk = logistic_problem(train, l2).risk
        held = logistic_problem(data.take(order[fold::folds], like=train)).risk
        solvers = [Solver.sgd(float(step), epochs, seed=seed) for step in steps]
        ends = [minimize(risk, solver, checkpoints=2) for solver in solvers]
        scored = held.values(np.array([run.thetas[-1] for run in ends]))
        failed = [run.overflowed for run in ends] | ~(scored < 1e100)
        losses.append(np.where(failed, 1e100, scored))
    return Validation(problem, steps, np.array(losses))


@dataclass(frozen=True, eq=False)
class Scaling:
    problem: Problem  # standardised
    runs: dict[str, Trajectory]
    curvatures: dict[str, Floats]  # of the loss at zero, largest first, flat directions aside

    def condition(self, name: str) -> float:
        return float(self.curvatures[name][0] / self.curvatures[name][-1])

    def numbers(self) -> pd.DataFrame:
        tables = [
            pd.DataFrame({"columns": name, "update": run.updates, "loss": run.losses}).assign(
                condition=self.condition(name)
            )
            for name, run in self.runs.items()
        ]
        return pd.concat(tables, ignore_index=True)


def compare_scaling(data: Dataset, updates: int = 100) -> Scaling:
    """GD at 1/L on the columns as they came, and on the same columns standardised."""
    raw = logistic_problem(replace(data, standardize=False), small=True)
    rows = raw.rows
    centred = rows.X - rows.mean(rows.X)
    spread = np.sqrt(rows.mean(centred**2))
    varies = np.ptp(rows.X, axis=0) > 0
    rows = replace(rows, X=np.divide(centred, spread, out=np.zeros_like(centred), where=varies))
    problems = {"As they came": raw, "Standardised": Problem(rows, rows.risk(), raw.note)}
    roots = {
        name: np.linalg.svdvals(p.design * np.sqrt(p.risk.weights / (4 * p.risk.n))[:, None])
        for name, p in problems.items()
    }
    rank = int((roots["Standardised"] > 1e-7 * roots["Standardised"][0]).sum())
    return Scaling(
        problems["Standardised"],
        {n: minimize(p.risk, Solver.gd(roots[n][0] ** -2, updates)) for n, p in problems.items()},
        {name: np.maximum(r[:rank], 1e-16 * r[0]) ** 2 for name, r in roots.items()},
    )
