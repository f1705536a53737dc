"""The quick way to a linear model's minimum: Newton's method, paying for curvature only as needed.

Each step reads the data once. Its direction comes from the last Hessian, corrected by how the
gradient has changed since (L-BFGS: Nocedal, 1980). A new Hessian, from a sample of the rows, is
made when the steps since the last one have cost as much. On small data that is every step.
"""

from collections import deque
from collections.abc import Callable, Iterator
from math import log
from time import perf_counter
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from scipy.linalg.lapack import dpotrf, dpotrs

from engine.arrays import Floats, Ints
from engine.optimize.axes import Axes
from engine.optimize.curvature import MOST_WEIGHTS, information
from engine.progress import report

if TYPE_CHECKING:
    from engine.optimize.risk import Risk

TOLERANCE = 1e-13  # twice the fall in the risk that the next step promises
MOST_STEPS = 3000
MOST_KEPT = 64

Solve = Callable[[Floats], Floats]  # a gradient to a direction
Change = tuple[Floats, Floats, float]  # a step s, the change y in the gradient, and s·y


class Path(NamedTuple):
    thetas: Floats
    steps: Ints
    seconds: Floats
    z: Floats  # where it ends, in the risk's axes


def path_to_minimum(risk: "Risk") -> Path:
    """From zero to the minimum or, where there is none, until the risk stops falling."""
    began, axes, gap = perf_counter(), risk.axes, 1
    z: Floats = np.zeros(risk.outputs * axes.width)
    kept = [last := (axes.to_theta(z), 0, 0.0)]
    with np.errstate(all="ignore"):  # a step that overflows is shortened
        for step, z in enumerate(_search(risk, axes, TOLERANCE), 1):
            last = (axes.to_theta(z), step, perf_counter() - began)
            if step % gap == 0:
                kept.append(last)
            if len(kept) > MOST_KEPT:
                kept, gap = kept[::2], 2 * gap
    if kept[-1] is not last:
        kept.append(last)
    thetas, steps, seconds = map(np.array, zip(*kept, strict=True))
    return Path(thetas, steps, seconds, z)


def _search(risk: "Risk", axes: Axes, tolerance: float) -> Iterator[Floats]:
    def evaluate(z: Floats) -> tuple[float, Floats]:
        value, g = risk.value_and_gradient(axes.to_theta(z))
        return value, axes.from_gradient(g)

    z = _head_start(risk, axes)
    value, g = evaluate(z)
    if z.any() and not value < log(risk.classes):  # the sample misled
        z = np.zeros_like(z)
        value, g = evaluate(z)
    if z.any():
        yield z
    hessians, changes = _Hessians(risk, axes), deque[Change](maxlen=12)
    solve: Solve | None = None
    steps_left, promised = np.inf, np.inf
    for step in range(MOST_STEPS):
        report(step / (step + min(steps_left, 100) + 1), "Finding the best weights")
        if fresh := hessians.due(steps_left):
            solve = hessians.at(z)
            changes.clear()
        direction = _corrected(g, changes, solve)
        before, promised = promised, float(g @ direction)
        # Weights that run off to infinity make rounding errors in proportion.
        enough = tolerance * min(value, 1) if risk.l2 else tolerance + TOLERANCE * np.abs(z).max()
        if not promised > enough:
            if promised > 0 and np.abs(direction).max() < 1e-3:
                yield z - direction  # too small a step to need checking
            return
        steps_left = (
            log(enough / promised) / log(promised / before) if 0 < promised / before < 1 else np.inf
        )
        share = min(1.0, 100 * (1 + np.abs(z).max()) / np.abs(direction).max())
        for _ in range(20):
            lower, slope = evaluate(z - share * direction)
            if lower <= value - 1e-4 * share * promised:
                break
            excess = (lower - value) / (share * promised) + 1  # aim for a parabola's lowest point
            share *= max(0.1, 0.5 / excess)
        if not lower < value:
            if (fresh and hessians.exact) or promised < 1e4 * enough or not hessians.insist():
                return  # rounding hides any further fall
            continue
        s, y = -share * direction, slope - g
        if (bend := float(s @ y)) > 0:
            changes.append((s, y, bend))
        z, value, g = z + s, lower, slope
        yield z


def _head_start(risk: "Risk", axes: Axes) -> Floats:
    """With many rows, the rough minimum for a tenth of them."""
    size, rows = risk.outputs * axes.width, risk.n // 10
    path = (
        list(_search(risk.sample(rows), axes, size / rows)) if rows > max(2000, 20 * size) else []
    )
    return path[-1] if path else np.zeros(size)


def _corrected(g: Floats, changes: deque[Change], solve: Solve | None) -> Floats:
    """H⁻¹g, for an H that agrees with each recent change in the gradient."""
    q, amounts = g.copy(), []
    for s, y, bend in reversed(changes):
        amounts.append(s.dot(q) / bend)
        q -= amounts[-1] * y
    if solve:
        q = solve(q)
    else:  # the axes have made the risk roughly round
        q *= changes[-1][2] / changes[-1][1].dot(changes[-1][1]) if changes else 4.0
    for s, y, bend in changes:
        q += (amounts.pop() - y.dot(q) / bend) * s
    return q


class _Hessians:
    """Decides when a Hessian is worth its cost, and makes it. Costs are rough nanoseconds."""

    def __init__(self, risk: "Risk", axes: Axes) -> None:
        self.risk, self.axes, self.exact = risk, axes, False
        self.size: int = (risk.classes - 1) * axes.width  # the last class is the others' reference
        cells = 3 * risk.X.nnz if risk.sparse else risk.X.size
        k = risk.outputs
        self.step_cost = 100_000 + cells * (0.5 + k / 10) + risk.n * (4 if k == 1 else 20 + 3 * k)
        rotating = axes.basis.size / 20 if axes.basis.ndim == 2 else 0
        self.row_cost = 40 + 4 * self.size + self.size**2 / 50 + rotating
        self.rows = max(4.0 * self.size, self.step_cost / 2 / self.row_cost)
        self.spent = 0.0

    def due(self, steps_left: float) -> bool:
        self.spent += self.step_cost
        cost = min(self.rows, self.risk.n) * self.row_cost + self.size**3 / 60
        worthwhile = self.spent == np.inf or cost <= min(
            self.spent, (steps_left - 1) * self.step_cost
        )
        return self.size <= MOST_WEIGHTS and bool(worthwhile)

    def insist(self) -> bool:
        """Make the next Hessian exact and due at once, if there can be one."""
        self.rows, self.spent = self.risk.n, np.inf
        return self.size <= MOST_WEIGHTS

    def at(self, z: Floats) -> Solve:
        risk, axes, free = self.risk.sample(int(self.rows)), self.axes, self.risk.classes - 1
        self.exact, self.spent, self.rows = (
            self.rows >= self.risk.n,
            0.0,
            min(1.3 * self.rows, self.risk.n),
        )
        P = risk.probabilities(axes.to_theta(z), risk.X)[:, :free]
        H = information(risk.X, P, risk.weights / risk.n, axes.design)
        if risk.l2:
            shared = np.eye(free) - (risk.outputs > 1) / risk.classes
            H += (risk.l2 * shared[:, None, :, None] * axes.metric()[:, None]).reshape(H.shape)
        diagonal = H.reshape(-1)[:: self.size + 1]
        floor = diagonal.mean() * (1e-14 if self.exact else 1 / risk.n) + 1e-30
        for _ in range(30):
            diagonal += floor
            factor, failed = dpotrf(H.T, lower=True, clean=False)
            if not failed:
                break
            floor *= 100

        def solve(g: Floats) -> Floats:
            direction = dpotrs(factor, g[: self.size], lower=True)[0]
            if risk.outputs == 1:
                return np.asarray(direction)
            by_class = np.append(direction, np.zeros(axes.width)).reshape(-1, axes.width)
            return np.asarray(by_class - by_class.sum(axis=0) / risk.classes).ravel()

        return solve
