"""The quick way to a linear model's minimum: Newton's method, paying for curvature only as needed.

Each step reads the data once. Its direction comes from the last Hessian, corrected by how the
gradient has changed since (L-BFGS: Nocedal, 1980). A new Hessian, from a sample of the rows, is
made when the steps since the last one have cost as much. On small data that is every step. With
many classes, a Hessian for each class alone serves until the whole one is worth its cost.
"""

from collections import deque
from collections.abc import Iterator
from math import inf, log
from time import perf_counter
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from engine.arrays import Floats, Ints
from engine.optimize.axes import Axes
from engine.optimize.hessians import Hessians, Solve
from engine.optimize.rounded import Rounded, rounded
from engine.progress import report

if TYPE_CHECKING:
    from engine.optimize.risk import Risk

TOLERANCE = 1e-13  # twice the fall in the risk that the next step promises
SETTLED = 2e-5  # a step this short in every coordinate is the last
MOST_STEPS = 3000
MOST_KEPT = 64

Change = tuple[Floats, Floats, float]  # a step s, the change y in the gradient, and s·y


class Path(NamedTuple):
    thetas: Floats
    steps: Ints
    seconds: Floats
    z: Floats  # where it ends, in the axes of the search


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
    hessians, changes = Hessians(problem), deque[Change](maxlen=12)
    by_class = Hessians(problem, apart=True) if risk.classes > 4 else None
    solve: Solve | None = None
    steps_left, promised, to_go = inf, inf, 0.0
    for step in range(MOST_STEPS):
        report(step / (step + min(steps_left, 100) + 1), "Finding the best weights")
        if fresh := hessians.due(steps_left, to_go):
            solve, by_class = hessians.at(z), None
            changes.clear()
        elif by_class and (risk.l2 or value > 0.1) and by_class.due(steps_left, to_go):
            solve = by_class.at(z)  # no help to classes that are coming apart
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
