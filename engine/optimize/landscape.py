"""Survey a surface, and race solvers down it."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from engine.arrays import Floats
from engine.errors import LabError
from engine.optimize.convexity import Convexity, convexity
from engine.optimize.diagnosis import Status
from engine.optimize.driver import minimize
from engine.optimize.solver import Solver
from engine.optimize.stationary import StationaryPoint, stationary_points
from engine.optimize.surface import Surface, grid
from engine.optimize.trajectory import Trajectory


@dataclass(frozen=True, eq=False)
class Survey:
    """What can be said of a surface before any solver runs."""

    surface: Surface
    points: Floats  # a grid over the window, shaped (x, 1) or (y, x, 2)
    heights: Floats
    stationary: list[StationaryPoint]
    convexity: Convexity

    def numbers(self) -> pd.DataFrame:
        rows = [(*point.at, point.value, point.kind) for point in self.stationary]
        return pd.DataFrame(rows, columns=[*"xy"[: self.surface.size], "f", "kind"])


def survey(surface: Surface, centre: tuple[float, ...] = (0.0, 0.0), reach: float = 3.0) -> Survey:
    """Map the window within `reach` of `centre`."""
    middle = np.array(centre[: surface.size], dtype=float)
    points = grid(middle, reach, 81 if surface.size == 2 else 401)
    heights = surface.values(points)
    if np.isfinite(heights).mean() < 0.01:
        raise LabError("This function is undefined or too large in the window. Move the window.")
    return Survey(
        surface,
        points,
        heights,
        stationary_points(surface, middle, reach),
        convexity(surface, middle, reach),
    )


@dataclass(frozen=True, eq=False)
class Descents:
    survey: Survey
    start: Floats
    runs: dict[str, Trajectory]

    @property
    def floor(self) -> float | None:
        """The height of the lowest minimum found, unless a run went or is going lower."""
        minima = [point.value for point in self.survey.stationary if point.kind == "minimum"]
        if not minima or any(run.status == Status.NO_MINIMUM for run in self.runs.values()):
            return None
        limit = minima[0] - 1e-9 * (1 + abs(minima[0]))
        return None if any((run.losses < limit).any() for run in self.runs.values()) else minima[0]

    def numbers(self) -> pd.DataFrame:
        return pd.concat(
            [
                pd.DataFrame(
                    {"solver": name, "update": run.updates}
                    | dict(zip("xy", run.thetas.T, strict=False))
                    | {"f": run.losses, "status": str(run.status)}
                )
                for name, run in self.runs.items()
            ],
            ignore_index=True,
        )


def descend(
    survey: Survey, solvers: dict[str, Solver], start: tuple[float, ...], multiple: float = 1.0
) -> Descents:
    """Run each solver from `start`. One without a step takes `multiple` times its safe step."""
    surface = survey.surface
    theta = np.array(start[: surface.size], dtype=float)
    if not solvers:
        raise LabError("Choose at least one solver.")
    if not surface.defined_at(theta):
        where = ", ".join(f"{v:g}" for v in theta)
        raise LabError(f"The function has no finite value or slope at ({where}). Move the start.")
    runs = {}
    for name, solver in solvers.items():
        if solver.step is None and solver.rule != "newton":
            solver = replace(solver, step=multiple * surface.safe_step(solver, theta))
        runs[name] = minimize(surface, solver, theta)
    return Descents(survey, theta, runs)
