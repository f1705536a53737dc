"""Descent on rows that arrive in chunks. Only the weights and the rule's memory are kept."""

from dataclasses import replace

import numpy as np

from engine.arrays import Floats
from engine.errors import LabError
from engine.formulas.losses import LOSSES
from engine.optimize.driver import visiting_order
from engine.optimize.risk import Risk
from engine.optimize.solver import Solver


def streaming_solver(risk: Risk) -> Solver:
    """The default. A step that shrinks as 1/√t suits a stream whose length is not known."""
    if risk.hidden:
        return Solver.sgd(epochs=1, batch_size=16, rule="adam")
    return Solver.sgd(epochs=1, decay=0.5 if LOSSES[risk.loss].curvature else 0.0)


class Stream:
    """One run of `solver`. If that has no step, the first chunk chooses a safe one."""

    def __init__(self, first: Risk, solver: Solver, start: Floats, updates: int = 0) -> None:
        if solver.rule == "newton":
            raise LabError("Newton's method needs every row at once. Stream with Solver.sgd().")
        self.solver = replace(solver, step=solver.step or first.safe_step(solver, start))
        self.state = np.zeros((4, first.size))  # the weights, a gradient and the rule's memory
        self.state[0], self.updates = start, updates
        self.rng = np.random.default_rng(solver.seed)

    def learn(self, chunk: Risk) -> Floats:
        """The weights after one pass over the chunk."""
        solver, state, t = self.solver, self.state.copy(), self.updates
        loop, examples, penalty = chunk.loop(solver)
        schedule = solver.schedule
        keep_nothing = np.empty(0, int), np.empty((0, chunk.size))
        order = visiting_order(chunk.n, 1, solver.sampling, self.rng)[0]
        batch = min(solver.batch_size or chunk.n, chunk.n)
        whole = chunk.n - chunk.n % batch
        for rows in order[:whole], order[whole:]:
            if size := min(batch, len(rows)):
                # Told that each batch is an epoch, the loop counts on from t updates.
                place = (t * size, size, size)
                t = loop(tuple(state), examples, penalty, rows, *place, schedule, *keep_nothing)
        if not np.isfinite(state).all():
            raise LabError("The weights overflowed. Use a smaller step, or rescale the columns.")
        self.state, self.updates = state, t
        return np.array(state[0])
