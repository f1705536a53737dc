"""How fast the gap to the optimum closes, beside what theory predicts."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from engine.arrays import Floats
from engine.classify.studies.problem import Problem
from engine.errors import LabError
from engine.optimize import Solver, Trajectory, minimize
from engine.optimize.budget import check_budget
from engine.progress import report

GD, FIXED, DECAYING = "GD", "Fixed-step SGD", "SGD at c/t"


@dataclass(frozen=True, eq=False)
class Curve:
    run: Trajectory  # with the first seed
    epochs: Floats
    gaps: Floats  # a row for each seed
    theory: Floats

    @property
    def mean(self) -> Floats:
        return np.asarray(self.gaps.mean(axis=0))


@dataclass(frozen=True, eq=False)
class Rates:
    curves: dict[str, Curve]
    L: float
    mu: float  # the least curvature at the optimum, flat directions aside

    @property
    def crossover(self) -> int | None:
        """The epoch from which GD stays below the mean gap of both kinds of SGD."""
        gd = self.curves[GD]
        rivals = [
            np.interp(gd.epochs, self.curves[name].epochs, self.curves[name].mean)
            for name in (FIXED, DECAYING)
        ]
        stays = np.logical_and.accumulate((gd.mean < np.minimum(*rivals))[::-1])[::-1]
        return int(gd.epochs[stays.argmax()]) if stays.any() else None

    def numbers(self) -> pd.DataFrame:
        tables = [
            pd.DataFrame(
                {"solver": name, "epoch": c.epochs, "mean gap": c.mean, "theory": c.theory}
                | {"least gap": c.gaps.min(axis=0), "greatest gap": c.gaps.max(axis=0)}
            )
            for name, c in self.curves.items()
        ]
        return pd.concat(tables, ignore_index=True)


def rates(
    problem: Problem,
    epochs: int = 100,
    multiple: float = 0.1,
    sampling: str = "replace",
    seeds: int = 6,
    seed: int = 0,
) -> Rates:
    """GD at 1/L, and SGD at `multiple`/L and at c/t.

    The predictions come from the quadratic at the optimum, and assume independent draws.
    """
    risk, L = problem.risk, problem.risk.smoothness
    check_budget(risk, Solver.sgd(epochs=epochs), runs=2 * seeds + 1)
    if risk.lacks_minimum:
        raise LabError(
            "These classes are separated, so the loss has no minimum to measure a gap from. "
            "Raise the L2 penalty above 0."
        )
    best = problem.best.thetas[-1]
    curvatures, axes = np.linalg.eigh(risk.hessian(best))
    curved = curvatures > 1e-14 * curvatures[-1]
    curvatures, mu = curvatures[curved], float(curvatures[curved][0])
    noise = np.mean((problem.row_gradients(best) @ axes[:, curved]) ** 2, axis=0)
    c = 1 / min(risk.l2 or mu, mu)  # far from the optimum, only the penalty's curvature is left

    def curve(solvers: list[Solver], theory: str) -> Curve:
        runs: list[Trajectory] = []
        for solver in solvers:
            report(len(runs) / len(solvers), theory)
            runs.append(minimize(risk, solver, checkpoints=80))
        gaps, t = np.array([problem.gaps(run.thetas) for run in runs]), runs[0].updates[1:]
        spread = np.maximum(2 * c * curvatures - 1, 1.0)
        predictions = {
            GD: gaps[0, 0] * (1 - mu / L) ** t,
            FIXED: np.full(len(t), multiple / L * noise.sum() / 4),
            DECAYING: (c**2 * curvatures * noise / spread).sum() / (2 * t),
        }
        return Curve(runs[0], runs[0].epochs[1:], gaps[:, 1:], predictions[theory])

    def sgd(step: float, decay: float) -> list[Solver]:
        first = Solver.sgd(step, epochs, 1, sampling, decay)
        # Uncapped, c/t's first steps throw the unpenalised intercept too far ever to come back.
        return [replace(first, seed=seed + i, cap=1 / L) for i in range(seeds)]

    entrants = {GD: [Solver.gd(1 / L, epochs)], FIXED: sgd(multiple / L, 0), DECAYING: sgd(c, 1)}
    if multiple / L * risk.l2 >= 2:
        raise LabError("At this step the penalty alone makes SGD diverge. Use a smaller step.")
    return Rates({name: curve(solvers, name) for name, solvers in entrants.items()}, L, mu)
