"""The quick way to a linear model's minimum: Newton's method, paying for curvature only as needed.

Each step reads the data once. Its direction comes from the last Hessian, corrected by how the
gradient has changed since (L-BFGS: Nocedal, 1980). A new Hessian, from a sample of the rows, is
made when the steps since the last one have cost as much. On small data that is every step.
"""

from collections import deque
from collections.abc import Callable, Iterator
from functools import cached_property
from math import inf, log
from time import perf_counter
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from scipy.linalg.lapack import dpotrf, dpotrs

from engine.arrays import Floats, Ints
from engine.optimize.axes import Axes
from engine.optimize.curvature import MOST_WEIGHTS
from engine.optimize.rounded import Rounded, rounded
from engine.progress import report

if TYPE_CHECKING:
    from engine.optimize.risk import Risk

TOLERANCE = 1e-13  # twice the fall in the risk that the next step promises
SETTLED = 2e-5  # a step this short in every coordinate is the last
MOST_STEPS = 3000
MOST_KEPT = 64
SAMPLING_COST = 600_000  # in the rough nanoseconds of `_Hessians`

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
    kept: list[tuple[Floats, int, float]] = [(np.zeros(risk.outputs * axes.width), 0, 0.0)]
    last = kept[0]
    with np.errstate(all="ignore"):  # a step that overflows is shortened
        for step, z in enumerate(_search(risk, axes, TOLERANCE), 1):
            last = (z, step, perf_counter() - began)
            if step % gap == 0:
                kept.append(last)
            if len(kept) > MOST_KEPT:
                kept, gap = kept[::2], 2 * gap
    if kept[-1] is not last:
        kept.append(last)
    zs, steps, seconds = map(np.array, zip(*kept, strict=True))
    return Path(axes.to_theta(zs).reshape(len(zs), -1), steps, seconds, zs[-1])


def _search(risk: "Risk", axes: Axes, tolerance: float) -> Iterator[Floats]:
    """Each iterate after zero."""
    problem, z = rounded(risk, axes), _head_start(risk, axes)
    value, g = problem.value_and_gradient(z)
    if z.any():
        if value < log(risk.classes):
            yield z
        else:  # the sample misled: zero is better
            z = np.zeros_like(z)
            value, g = problem.value_and_gradient(z)
    hessians, changes = _Hessians(problem), deque[Change](maxlen=12)
    solve: Solve | None = None
    steps_left, promised, to_go = inf, inf, 0.0
    for step in range(MOST_STEPS):
        report(step / (step + min(steps_left, 100) + 1), "Finding the best weights")
        if fresh := hessians.due(steps_left, to_go):
            solve = hessians.at(z)
            changes.clear()
        direction = _corrected(g, changes, solve)
        before, promised = promised, float(g.dot(direction))
        length, reach = float(abs(direction).max()), 1 + float(abs(z).max())
        # Weights that run off to infinity make rounding errors in proportion.
        enough = tolerance * min(value, 1) if risk.l2 else max(tolerance, TOLERANCE * reach)
        if not promised > enough or (length < SETTLED and promised < 1e3 * enough):
            if promised > 0 and length < 1e-3:
                yield z - direction  # too short a step to need checking
            return
        to_go = log(promised) - log(enough + 1e-300)
        steps_left = to_go / log(before / promised) if 1.001 * promised < before < inf else inf
        shrink = min(1.0, 100 * reach / length)
        moved, lower, slope = _downhill(problem, z, value, shrink * direction, shrink * promised)
        if lower < value:
            s, y = moved - z, slope - g
            if (bend := float(s.dot(y))) > 0:
                changes.append((s, y, bend))
            z, value, g = moved, lower, slope
            yield z
        elif (fresh and hessians.exact) or promised < 1e4 * enough or not hessians.insist():
            return  # rounding hides any further fall


def _downhill(
    problem: Rounded, z: Floats, value: float, step: Floats, promised: float
) -> tuple[Floats, float, Floats]:
    """Shorten a step until it gives some of the fall it promised: the new z, value and gradient."""
    for _ in range(20):
        moved = z - step
        lower, slope = problem.value_and_gradient(moved)
        if lower <= value - 1e-4 * promised:
            break
        share = max(0.1, promised / (lower - value + promised) / 2)  # a parabola's lowest point
        step, promised = share * step, share * promised
    return moved, lower, slope


def _head_start(risk: "Risk", axes: Axes) -> Floats:
    """With many rows, the rough minimum for a tenth of them."""
    size, rows = risk.outputs * axes.width, risk.n // 10
    worthwhile = rows > max(2000, 20 * size)
    path = list(_search(risk.sample(rows), axes, size / rows)) if worthwhile else []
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

    def __init__(self, problem: Rounded) -> None:
        risk, axes, k = problem.risk, problem.axes, problem.risk.outputs
        self.problem, self.risk, self.axes = problem, risk, axes
        self.size: int = (risk.classes - 1) * axes.width  # the last class is the others' reference
        cells = 3 * risk.X.nnz if risk.sparse else risk.X.size
        self.step_cost = 100_000 + cells * (0.5 + k / 10) + risk.n * (4 if k == 1 else 20 + 3 * k)
        rotating = axes.basis.size / 20 if axes.basis.ndim == 2 else 0
        self.row_cost = 40 + 4 * self.size + self.size**2 / 50 + rotating
        self.rows = max(16.0 * self.size, self.step_cost / 2 / self.row_cost)  # in the next sample
        self.spent = 0.0  # on steps since the last Hessian
        self.exact = False  # whether that used every row

    def due(self, steps_left: float, to_go: float) -> bool:
        """Whether a Hessian costs less than the steps since the last, and than those it will save.

        The promised fall has still to shrink by e^to_go. With a sample's Hessian, each step
        shrinks it by about the rows for each weight.
        """
        self.spent += self.step_cost
        sampled, whole = SAMPLING_COST + self.rows * self.row_cost, self.risk.n * self.row_cost
        if whole <= sampled:
            self.rows = self.risk.n
        cost = min(sampled, whole) + self.size**3 / 60
        steps_after = 1 if self.rows >= self.risk.n else to_go / log(self.rows / self.size)
        worthwhile = cost <= min(self.spent, (steps_left - steps_after) * self.step_cost)
        return self.size <= MOST_WEIGHTS and (worthwhile or self.spent == inf)

    def insist(self) -> bool:
        """Make the next Hessian exact and due at once, if there can be one."""
        self.rows, self.spent = self.risk.n, inf
        return self.size <= MOST_WEIGHTS

    def at(self, z: Floats) -> Solve:
        risk, rows = self.risk, min(int(self.rows), self.risk.n)
        self.exact, self.spent, self.rows = rows == risk.n, 0.0, 2.0 * rows
        H = self.problem.information(z, rows)
        if risk.l2:
            H += self._penalty
        # A sample can miss a direction's curvature, so each is given about one row's worth.
        factor = _cholesky(H, 1e-14 if self.exact else 1 / rows)

        def solve(g: Floats) -> Floats:
            direction = np.zeros(len(g))
            direction[: self.size] = dpotrs(factor, g[: self.size], lower=True)[0]
            if risk.outputs > 1:  # a shift common to all classes would only add to the penalty
                by_class = direction.reshape(risk.classes, -1)
                by_class -= by_class.sum(axis=0) / risk.classes
            return direction

        return solve

    @cached_property
    def _penalty(self) -> Floats:
        """The penalty's Hessian, for weights that sum to zero over the classes."""
        risk = self.risk
        classes = np.eye(risk.classes - 1) - (risk.outputs > 1) / risk.classes
        kronecker = classes[:, None, :, None] * self.axes.metric[:, None]
        return np.asarray(risk.l2 * kronecker.reshape(self.size, self.size))


def _cholesky(H: Floats, share: float) -> Floats:
    """The factor of H, once `share` of its mean diagonal, or as much as it needs, is added."""
    diagonal = H.reshape(-1)[:: len(H) + 1]
    floor = share * diagonal.sum() / len(H) + 1e-30
    for _ in range(30):
        diagonal += floor
        factor, failed = dpotrf(H.T, lower=True, clean=False)
        if not failed:
            break
        floor *= 100
    return np.asarray(factor)
