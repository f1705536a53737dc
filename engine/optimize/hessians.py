"""When a Hessian is worth its cost on the way to a minimum, and how it is made."""

from collections.abc import Callable
from math import inf, log

import numpy as np
from scipy.linalg.lapack import dpotrf, dpotrs

from engine.arrays import Floats
from engine.lazy import cached_property
from engine.optimize.curvature import MOST_WEIGHTS
from engine.optimize.rounded import Rounded

SAMPLING_COST = 600_000  # costs are rough nanoseconds

Solve = Callable[[Floats], Floats]  # a gradient to a direction


class Hessians:
    """With the classes `apart`, each has a small Hessian of its own: cheaper, and often enough."""

    def __init__(self, problem: Rounded, apart: bool = False) -> None:
        risk, axes, k = problem.risk, problem.axes, problem.risk.outputs
        self.problem, self.risk, self.axes, self.apart = problem, risk, axes, apart
        # Together, the last class is the others' reference.
        self.count, self.size = (k, axes.width) if apart else (1, (risk.classes - 1) * axes.width)
        self.possible = self.count * self.size**2 <= MOST_WEIGHTS**2
        cells = 3 * risk.X.nnz if risk.sparse else risk.X.size
        self.step_cost = 100_000 + cells * (0.5 + k / 10) + risk.n * (4 if k == 1 else 20 + 3 * k)
        rotating = axes.basis.size / 20 if axes.basis.ndim == 2 else 0
        self.row_cost = 40 + self.count * (4 * self.size + self.size**2 / 50) + rotating
        self.rows = max(16.0 * self.size, self.step_cost / 2 / self.row_cost)  # in the next sample
        self.spent = 0.0  # on steps since the last Hessian
        self.exact = False  # whether that used every row

    def due(self, steps_left: float, to_go: float) -> bool:
        """Whether a Hessian costs less than the steps since the last, and than those it will save.

        The promised fall has still to shrink by e^to_go. With a sample's Hessian, each step
        shrinks it by about the rows for each weight, and with the classes apart by about 4.
        """
        self.spent += self.step_cost
        sampled, whole = SAMPLING_COST + self.rows * self.row_cost, self.risk.n * self.row_cost
        if whole <= sampled:
            self.rows = self.risk.n
        cost = min(sampled, whole) + self.count * self.size**3 / 60
        steps_after = 1 if self.rows >= self.risk.n else to_go / log(self.rows / self.size)
        if self.apart:
            steps_after = to_go / log(4)
        worthwhile = cost <= min(self.spent, (steps_left - steps_after) * self.step_cost)
        return self.possible and (worthwhile or self.spent == inf)

    def insist(self) -> bool:
        """Make the next Hessian exact and due at once, if there can be one."""
        self.rows, self.spent = self.risk.n, inf
        return self.possible

    def at(self, z: Floats) -> Solve:
        risk, rows = self.risk, min(int(self.rows), self.risk.n)
        self.exact, self.spent, self.rows = rows == risk.n and not self.apart, 0.0, 2.0 * rows
        H = self.problem.information(z, rows, self.apart).reshape(-1, self.size, self.size)
        if risk.l2:
            H += self._penalty
        # A sample can miss a direction's curvature, so each is given about one row's worth.
        factors = [_cholesky(block, 1e-14 if rows == risk.n else 1 / rows) for block in H]

        def solve(g: Floats) -> Floats:
            direction = np.zeros(len(g))
            for c, factor in enumerate(factors):
                own = slice(c * self.size, (c + 1) * self.size)
                direction[own] = dpotrs(factor, g[own], lower=True)[0]
            if risk.outputs > 1:  # a shift common to all classes would only add to the penalty
                by_class = direction.reshape(risk.classes, -1)
                by_class -= by_class.sum(axis=0) / risk.classes
            return direction

        return solve

    @cached_property
    def _penalty(self) -> Floats:
        """The penalty's Hessian, for weights that sum to zero over the classes."""
        risk = self.risk
        classes = np.eye(self.size // self.axes.width) - (risk.outputs > 1) / risk.classes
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
