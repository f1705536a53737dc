"""What one update of logistic regression costs as the data grows."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from engine.optimize.driver import minimize
from engine.optimize.risk import Risk
from engine.optimize.solver import Solver
from engine.progress import report

GROWING = {"rows": [10, 100, 1_000, 10_000, 100_000], "features": [1, 3, 10, 30, 100, 300, 1000]}
MOST_TIMED_CELLS = 3_000_000


def products(rows: int, features: int) -> int:
    """Multiplications for a gradient on these rows: each weight once in w·x, and once in δx."""
    return 2 * rows * (features + 1)


@dataclass(frozen=True, eq=False)
class StepCosts:
    rows: int
    features: int
    timed: bool
    table: pd.DataFrame  # growing, rows, features, GD, SGD

    def numbers(self) -> pd.DataFrame:
        return self.table


def step_costs(rows: int, features: int, timed: bool = False) -> StepCosts:
    """Vary N and then D about the given size. Count products, or time updates on random rows."""
    sizes = [("rows", n, features) for n in sorted({*GROWING["rows"], rows})]
    sizes += [("features", rows, d) for d in sorted({*GROWING["features"], features})]
    table = []
    for i, (growing, n, d) in enumerate(sizes):
        report(i / len(sizes), "Timing")
        costs = _seconds(n, d) if timed else (products(n, d), products(1, d))
        table.append((growing, n, d, *costs))
    columns = ["growing", "rows", "features", "GD", "SGD"]
    return StepCosts(rows, features, timed, pd.DataFrame(table, columns=columns))


def _seconds(n: int, d: int) -> tuple[float, float]:
    if n * d > MOST_TIMED_CELLS:
        return np.nan, np.nan
    rng = np.random.default_rng(0)
    risk, epochs = Risk(rng.random((n, d)), np.arange(n) % 2), 1 + 200_000 // (n * (d + 10))

    def per_update(solver: Solver) -> float:
        runs = [minimize(risk, solver, checkpoints=2) for _ in range(3)]
        return min(float(run.seconds[-1] / run.updates[-1]) for run in runs)

    sgd = Solver.sgd(1e-3, epochs, sampling="in-order")
    return per_update(Solver.gd(1e-3, epochs)), per_update(sgd)
