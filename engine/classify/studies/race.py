"""Solvers racing on the same logistic loss, from the same start."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from engine.arrays import Floats, Ints
from engine.classify.studies.problem import MOST_COLUMNS, LossMap, Problem, loss_map
from engine.data import Plane
from engine.optimize import Solver, Trajectory, minimize
from engine.optimize.budget import check_budget

COSTS = {
    "epochs": "epochs",
    "updates": "updates",
    "evaluations": "gradient evaluations",
    "seconds": "seconds",
}
FRAMES = 56


@dataclass(frozen=True, eq=False)
class Race:
    problem: Problem
    runs: dict[str, Trajectory]
    best: Floats | None  # the minimum, if there is one and it is cheap to find
    plane: Plane  # of the features
    map: LossMap
    cost: str  # a key of COSTS
    clock: Floats  # the cost so far in each frame, growing geometrically from 0
    at: dict[str, Ints]  # each run's checkpoint in each frame

    def overtaking(self, chaser: str, leader: str) -> int | None:
        """The first checkpoint at which `chaser` is lower than `leader` is after one update."""
        goal = self.runs[leader].losses[:2][-1]
        lower = np.flatnonzero(self.runs[chaser].losses < goal)
        return int(lower[0]) if len(lower) else None

    def numbers(self) -> pd.DataFrame:
        costs = [cost for cost in COSTS if cost != "seconds" or self.cost == cost]
        tables = [
            pd.DataFrame(
                {"solver": name, **{c: getattr(run, c) for c in costs}, "loss": run.losses}
            )
            for name, run in self.runs.items()
        ]
        return pd.concat(tables, ignore_index=True)


def race(problem: Problem, solvers: dict[str, Solver], cost: str = "epochs") -> Race:
    risk, rows = problem.risk, problem.rows
    for solver in solvers.values():
        check_budget(risk, solver, runs=len(solvers))
    checkpoints = 128 if risk.n <= 20_000 else 48  # each costs a pass over the data
    runs = {name: minimize(risk, s, checkpoints=checkpoints) for name, s in solvers.items()}
    winner = min(runs.values(), key=lambda run: np.nanmin(run.losses))
    known = risk.size <= MOST_COLUMNS and not risk.lacks_minimum
    target = problem.best.thetas[-1] if known else winner.thetas[np.nanargmin(winner.losses)]

    spent = {name: np.asarray(getattr(run, cost), float) for name, run in runs.items()}
    every = np.concatenate(list(spent.values()))
    first, last = every[every > 0].min(initial=every.max() or 1.0), every.max() or 1.0
    clock = np.append(0, np.geomspace(first, last, FRAMES - 1))
    at: dict[str, Ints] = {
        name: np.searchsorted(costs, clock * (1 + 1e-9), "right") - 1
        for name, costs in spent.items()
    }
    plane = Plane.of(rows.X, problem.short_names[1:], direction=target[1:])
    visited = np.vstack([run.thetas for run in runs.values()])
    terrain = loss_map(problem, target, visited)
    return Race(problem, runs, target if known else None, plane, terrain, cost, clock, at)
