"""Why one row's gradient will do: it is right on average, and batches shrink its error."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from engine.arrays import Floats, Ints
from engine.classify.studies.problem import Problem
from engine.data import Plane
from engine.optimize import Solver, minimize
from engine.optimize.driver import visiting_order
from engine.optimize.solver import SAMPLINGS

BATCHES = 200  # drawn at each size


@dataclass(frozen=True, eq=False)
class Gradients:
    problem: Problem
    rows: Floats  # each row's gradient
    full: Floats  # computed on its own, by the training code
    order: Ints  # in which the rows are averaged
    plane: Plane  # of the weights

    @property
    def running_means(self) -> Floats:
        return np.cumsum(self.rows[self.order], axis=0) / np.arange(1, len(self.rows) + 1)[:, None]

    @property
    def variance(self) -> float:
        """σ², the mean squared distance of a row's gradient from the full gradient."""
        return float(self.rows.var(axis=0).sum())

    def numbers(self) -> pd.DataFrame:
        table = pd.DataFrame(np.vstack([self.rows, self.full]), columns=self.problem.names)
        table.insert(0, "row", [*map(str, range(1, len(table))), "all"], allow_duplicates=True)
        return table


def row_gradients(problem: Problem, updates: int = 0, seed: int = 0) -> Gradients:
    """Every row's gradient at the weights that GD has after `updates` safe steps."""
    risk, names = problem.risk, [f"slope in {name}" for name in problem.short_names]
    theta = minimize(risk, Solver.gd(epochs=updates)).thetas[-1] if updates else risk.start()
    rows, full = problem.row_gradients(theta), risk.gradient(theta)
    plane = Plane.of(rows, names, axes=(1, 2) if risk.size == 3 else None, direction=full)
    if risk.size > 3 and full.any():
        plane = replace(plane, names=("along the full gradient", plane.names[1]))
    return Gradients(problem, rows, full, np.random.default_rng(seed).permutation(risk.n), plane)


@dataclass(frozen=True, eq=False)
class Batches:
    gradients: Gradients
    sizes: Ints
    means: Floats  # on the plane, with independent draws: (size, batch, 2)
    table: pd.DataFrame

    def numbers(self) -> pd.DataFrame:
        return self.table


def batch_variance(gradients: Gradients, seed: int = 0) -> Batches:
    """The mean squared error of a batch's gradient, measured and predicted."""
    rng, errors, n = (
        np.random.default_rng(seed),
        gradients.rows - gradients.full,
        len(gradients.rows),
    )
    sizes = np.unique(np.geomspace(1, min(n, 1024), 16).round().astype(int))
    measured = {}
    means: list[Floats]
    for sampling in ("shuffle", "replace"):
        orders, totals, means = visiting_order(n, BATCHES, sampling, rng), 0.0, []
        for taken, size in zip([0, *sizes], sizes, strict=False):
            totals = totals + errors[orders[:, taken:size]].sum(axis=1)
            means.append(totals / size)
        measured[sampling] = (np.array(means) ** 2).sum(axis=2).mean(axis=1)
    independent = gradients.variance / sizes
    table = {
        "batch size": sizes,
        "random draws": measured["replace"],
        "random draws, theory": independent,
        "no repeats": measured["shuffle"],
        "no repeats, theory": independent * (n - sizes) / (n - 1),
    }
    seen = gradients.plane.project(np.array(means) + gradients.full)
    return Batches(gradients, sizes, seen, pd.DataFrame(table))


@dataclass(frozen=True, eq=False)
class Visits:
    draws: Ints  # made so far, in each frame
    counts: dict[str, Ints]  # for each way of sampling: (frame, row)

    @property
    def missed(self) -> tuple[float, float]:
        """The share of rows that random draws never picked, and the share expected."""
        last = self.counts["replace"][-1]
        return float(np.mean(last == 0)), float((1 - 1 / len(last)) ** self.draws[-1])

    def numbers(self) -> pd.DataFrame:
        table = pd.DataFrame({name: counts[-1] for name, counts in self.counts.items()})
        return table.set_axis(table.index + 1).reset_index(names="row")


def visits(n: int, epochs: int = 1, seed: int = 0) -> Visits:
    """How often each of n rows has been picked, as the epochs go by."""
    draws = np.unique(np.linspace(0, n * epochs, 49).round().astype(int))
    counts: dict[str, Ints] = {}
    for sampling in SAMPLINGS:
        order = visiting_order(n, epochs, sampling, np.random.default_rng(seed)).ravel()
        parts = np.split(order, draws[:-1])
        counts[sampling] = np.cumsum([np.bincount(part, minlength=n) for part in parts], axis=0)
    return Visits(draws, counts)
