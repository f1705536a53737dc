"""`minimize`: feed examples to the loop, keep checkpoints, and stop."""

from dataclasses import replace
from itertools import islice
from time import perf_counter

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Floats, Ints
from engine.errors import LabError
from engine.optimize.kernels import shuffle
from engine.optimize.newton import newton_steps
from engine.optimize.objective import Objective
from engine.optimize.solver import Solver
from engine.optimize.trajectory import Trajectory
from engine.progress import report

CHECKPOINTS = 256
MOST_KEPT = 8_000_000  # numbers in all checkpoints together: a large model keeps fewer
WORK_PER_CALL = 4_000_000  # weights times examples, between looks at the clock


def minimize(
    objective: Objective,
    solver: Solver,
    start: ArrayLike | None = None,
    checkpoints: int = CHECKPOINTS,
) -> Trajectory:
    """Run `solver` on `objective`, keeping the start and at most `checkpoints` later weights."""
    theta = objective.start(solver.seed) if start is None else np.array(start, float, ndmin=1)
    if theta.shape != (objective.size,) or not np.isfinite(theta).all():
        raise LabError(f"The start must be {objective.size} finite numbers.")
    with np.errstate(all="ignore"):  # overflow is an outcome, which the status reports
        if solver.rule == "newton":
            return _newton(objective, solver, theta)
        step = solver.step or objective.safe_step(solver, theta)
        most = max(min(checkpoints, MOST_KEPT // objective.size), 1)
        return _descend(objective, replace(solver, step=step), theta, most)


def visiting_order(n: int, epochs: int, sampling: str, rng: np.random.Generator) -> Ints:
    """Which example comes when: a row for each epoch."""
    if sampling == "replace":
        return rng.integers(n, size=(epochs, n))
    if sampling == "in-order":
        return np.tile(np.arange(n), (epochs, 1))
    orders = np.empty((epochs, n), int)
    shuffle(rng.random((epochs, n)), orders)
    return orders


def _marks(updates: int, most: int) -> Ints:
    """Which updates to keep: half spread evenly, and half crowded toward the start."""
    if updates <= most:
        return np.arange(updates + 1)
    share = np.linspace(1, 0, max(most // 2, 1), endpoint=False)
    return np.unique(np.rint(np.concatenate([[0], updates * share, updates**share])).astype(int))


def _descend(objective: Objective, solver: Solver, theta: Floats, most: int) -> Trajectory:
    n, rng = objective.n, np.random.default_rng(solver.seed)
    batch = min(solver.batch_size or n, n)
    marks = _marks(solver.epochs * -(-n // batch), most)
    thetas = np.full((len(marks), objective.size), np.nan)
    thetas[0] = theta
    loop, examples, penalty = objective.loop(solver)
    state = (theta, *np.zeros((3, objective.size)))
    schedule = solver.schedule

    def advance(order: Ints, seen: int, t: int) -> int:
        k = np.searchsorted(marks, t, side="right")
        return loop(
            state, examples, penalty, order, seen, n, batch, schedule, marks[k:], thetas[k:]
        )

    ticks = [advance(np.empty(0, int), 0, 0)]  # compiles, off the clock
    began, clock = perf_counter(), [0.0]
    most_seen = max(WORK_PER_CALL // objective.size, min(batch, 256))
    most_seen -= most_seen % batch if most_seen > batch else 0
    stride = min(max(most_seen // n, 1), 1000)
    for done in range(0, solver.epochs, stride):
        order = visiting_order(n, min(stride, solver.epochs - done), solver.sampling, rng).ravel()
        for at in range(0, len(order), most_seen):
            report((done + at / n) / solver.epochs, "Training")
            ticks.append(advance(order[at : at + most_seen], done * n + at, ticks[-1]))
            clock.append(perf_counter() - began)
        if not np.isfinite(theta).all():
            break
    kept = int(np.isfinite(thetas).all(axis=1).sum())  # an overflow never heals
    seconds = np.interp(marks[:kept], ticks, clock)
    return Trajectory(objective, solver, thetas[:kept], marks[:kept], seconds, kept < len(marks))


def _newton(objective: Objective, solver: Solver, start: Floats) -> Trajectory:
    began, thetas, seconds = perf_counter(), [start], [0.0]
    for theta in islice(newton_steps(objective, start), solver.epochs):
        thetas.append(theta)
        seconds.append(perf_counter() - began)
    return Trajectory(
        objective, solver, np.array(thetas), np.arange(len(thetas)), np.array(seconds)
    )
