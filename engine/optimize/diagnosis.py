"""Why a run ended."""

from enum import StrEnum

import numpy as np

from engine.arrays import Floats
from engine.optimize.objective import Objective


class Status(StrEnum):
    CONVERGED = "converged"
    OUT_OF_STEPS = "out-of-steps"
    NOISE_FLOOR = "noise-floor"
    OSCILLATING = "oscillating"
    DIVERGED = "diverged"
    NO_MINIMUM = "no-minimum"


def diagnose(objective: Objective, thetas: Floats, overflowed: bool) -> Status:
    if overflowed:
        return Status.DIVERGED
    if objective.lacks_minimum:
        return Status.NO_MINIMUM
    flat = np.linalg.norm(objective.gradient(thetas[-1])) < 1e-6
    return Status.CONVERGED if flat else Status.OUT_OF_STEPS
