"""Solvers racing on the same logistic loss, from the same start."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from engine.arrays import Floats, Ints
from engine.data import Dataset, Plane
from engine.optimize import Risk, Solver, Trajectory, minimize


@dataclass(frozen=True, eq=False)
class Race:
    data: Dataset
    runs: dict[str, Trajectory]
    clock: Floats  # the epoch at each frame
    at: dict[str, Ints]  # each run's checkpoint at each frame
    plane: Plane
    probabilities: Floats  # the last solver's, on the plane, at each frame

    def numbers(self) -> pd.DataFrame:
        return pd.concat(
            pd.DataFrame({"solver": name, "epoch": run.epochs, "loss": run.losses})
            for name, run in self.runs.items()
        )


def race(data: Dataset, solvers: dict[str, Solver]) -> Race:
    risk = Risk(data.X, data.y == len(data.classes) - 1, weights=data.weights)
    runs = {name: minimize(risk, solver) for name, solver in solvers.items()}
    clock = np.linspace(0, max(run.epochs[-1] for run in runs.values()), 60)
    at: dict[str, Ints] = {
        name: np.searchsorted(run.epochs, clock, "right") - 1 for name, run in runs.items()
    }
    last = list(runs)[-1]
    plane = Plane.of(data.X, data.columns, direction=runs[last].thetas[-1][1:])
    grid = plane.grid
    P = np.array([risk.probabilities(theta, grid) for theta in runs[last].thetas[at[last]]])
    return Race(data, runs, clock, at, plane, P)
