"""The record of a run."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, Ints
from engine.lazy import cached_property
from engine.optimize.diagnosis import Diagnosis, Status, diagnose
from engine.optimize.objective import Objective
from engine.optimize.solver import Solver


@dataclass(frozen=True, eq=False)
class Trajectory:
    """A bounded number of checkpoints, the start first, with what each cost to reach."""

    objective: Objective
    solver: Solver  # with its step filled in
    thetas: Floats
    updates: Ints
    seconds: Floats
    overflowed: bool = False  # the checkpoints are then the finite part of the path

    @cached_property
    def evaluations(self) -> Ints:
        """Gradients of single examples computed so far."""
        n = self.objective.n
        batch = min(self.solver.batch_size or n, n)
        epochs, batches = np.divmod(self.updates, -(-n // batch))
        return np.asarray(epochs * n + batches * batch)

    @property
    def epochs(self) -> Floats:
        return self.evaluations / self.objective.n

    @cached_property
    def losses(self) -> Floats:
        with np.errstate(all="ignore"):  # a diverging run's last losses may overflow
            return self.objective.values(self.thetas)

    @cached_property
    def diagnosis(self) -> Diagnosis:
        known = vars(self).get("losses")
        return diagnose(
            self.objective, self.solver, self.thetas, self.updates, self.overflowed, known
        )

    @property
    def status(self) -> Status:
        return self.diagnosis.status

    @property
    def remedy(self) -> str:
        """What happened and what to change, in plain text."""
        return self.diagnosis.remedy
