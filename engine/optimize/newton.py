"""Newton's method: step to the bottom of the local quadratic, or as far toward it as helps."""

from collections.abc import Iterator

import numpy as np

from engine.arrays import Floats
from engine.optimize.objective import Objective


def newton_steps(objective: Objective, theta: Floats) -> Iterator[Floats]:
    """Each iterate after `theta`, until no step lowers the objective."""
    value = objective.value(theta)
    while True:
        g = objective.gradient(theta)
        curvatures, axes = np.linalg.eigh(objective.hessian(theta))
        curvatures = np.abs(curvatures)  # so that a saddle or a cap repels
        direction = axes @ (axes.T @ g / np.maximum(curvatures, 1e-13 * curvatures.max() + 1e-300))
        for step in 0.5 ** np.arange(40):
            lower = objective.value(theta - step * direction)
            if lower < value - 1e-4 * step * (g @ direction):
                break
        else:
            return
        theta, value = theta - step * direction, lower
        yield theta
