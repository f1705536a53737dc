"""The logistic loss of a data set, as the optimisation studies see it."""

from dataclasses import dataclass, replace

import numpy as np

from engine.arrays import Floats
from engine.classify.studies.two_classes import TwoClasses, two_classes
from engine.data import Dataset, Plane
from engine.data.names import shorten
from engine.lazy import cached_property
from engine.optimize import Risk, Trajectory
from engine.optimize.optimum import optimum

MOST_ROWS, MOST_COLUMNS = 2000, 200  # for studies that train many times, or need a Hessian
MAP_ROWS, MAP_TICKS = 400, 27
SMALLEST_GAP = 1e-14  # below this, rounding takes over


@dataclass(frozen=True, eq=False)
class Problem:
    rows: TwoClasses
    risk: Risk
    note: str  # what was merged or left out, in plain text

    @cached_property
    def best(self) -> Trajectory:
        return optimum(self.risk)

    @property
    def names(self) -> list[str]:
        """Of the weights."""
        return ["intercept", *self.rows.columns]

    @property
    def short_names(self) -> list[str]:
        """To fit beside an axis."""
        return [shorten(name, 20) for name in self.names]

    @cached_property
    def design(self) -> Floats:
        """The rows, each with a 1 in front."""
        return np.column_stack([np.ones(self.risk.n), self.risk.X])

    def gaps(self, thetas: Floats) -> Floats:
        """J − J*. Where there is no minimum, J* is the lowest loss that Newton's method reaches."""
        with np.errstate(all="ignore"):
            gaps = np.fmin(self.risk.values(thetas) - self.lowest, 1e100)
        return np.asarray(gaps).clip(min=SMALLEST_GAP)

    @cached_property
    def lowest(self) -> float:
        return self.risk.value(self.best.thetas[-1])

    def row_gradients(self, theta: Floats) -> Floats:
        """Each row's gradient, weighted so that their plain mean is the full gradient."""
        risk = self.risk
        errors = risk.weights * (risk.probabilities(theta, risk.X)[:, 1] - risk.y)
        return np.asarray(errors[:, None] * self.design + risk.l2 * risk.is_weight * theta)


def logistic_problem(data: Dataset, l2: float = 0.0, small: bool = False) -> Problem:
    """The last class against the rest. With `small`, a large table is cut down."""
    rows, notes = two_classes(data, len(data.classes) - 1), []
    n, d = rows.X.shape
    if len(data.classes) > 2:
        notes.append(f"The task is {rows.classes[1]} against the rest.")
    if small and n > MOST_ROWS:
        rows = rows.take(rows.sample(MOST_ROWS))
        notes.append(f"This uses a sample of {MOST_ROWS:,} of the {n:,} rows.")
    if small and d > MOST_COLUMNS:
        kept = np.sort(np.argsort(-rows.X.std(axis=0), kind="stable")[:MOST_COLUMNS])
        rows = replace(rows, X=rows.X[:, kept], columns=[rows.columns[j] for j in kept])
        notes.append(f"This uses the {MOST_COLUMNS} most varied of the {d:,} columns.")
    return Problem(rows, Risk(rows.X, rows.y, l2=l2, weights=rows.weights), " ".join(notes))


@dataclass(frozen=True, eq=False)
class LossMap:
    """The loss over a plane of weights."""

    plane: Plane
    heights: Floats
    sampled: bool  # the heights come from a sample of the rows


def loss_map(problem: Problem, target: Floats, visited: Floats) -> LossMap:
    """A slice through `target` that also shows the start and most of the `visited` weights."""
    risk, names, size = problem.risk, problem.short_names, problem.risk.size
    visited = np.vstack([visited[np.abs(visited).max(axis=1) < 1e100], np.zeros(size), target])
    basis: Floats
    if size <= 3:
        basis, labels = np.eye(size)[-2:], [f"weight of {name}" for name in names[-2:]]
        labels[0] = names[0] if size == 2 else labels[0]
    else:
        basis = Plane.of(visited, names, direction=target).basis
        labels = ["toward the best weights", "widest sideways direction"]
    seen, ends = visited @ basis.T, np.array([np.zeros(size), target]) @ basis.T
    length = float(np.abs(ends).max()) or float(np.abs(seen).max()) or 1.0
    low, high = np.quantile(seen, [0.02, 0.98], axis=0)
    low, high = np.clip([low, high], ends[1] - 4 * length, ends[1] + 4 * length)
    low, high = np.minimum(low, ends.min(axis=0)), np.maximum(high, ends.max(axis=0))
    half = np.maximum((high - low) / 2, length / 4) + length / 5
    us, vs = np.linspace((low + high) / 2 - half, (low + high) / 2 + half, MAP_TICKS).T
    origin = target - basis.T @ (basis @ target)
    plane = Plane(origin, basis, us, vs, (labels[0], labels[1]), "a slice" * (size > 2))
    few = problem.rows.take(problem.rows.sample(MAP_ROWS))
    heights = Risk(few.X, few.y, l2=risk.l2, weights=few.weights).values(plane.grid)
    return LossMap(plane, heights.reshape(MAP_TICKS, MAP_TICKS), risk.n > MAP_ROWS)
