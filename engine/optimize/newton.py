"""Newton's method: step to the bottom of the local quadratic, or as far toward it as helps."""

from collections.abc import Iterator

import numpy as np

from engine.arrays import Floats
from engine.optimize.objective import Objective

ROUNDING = 1e-15
FUTILE = 1e-9  # of the first value: with no minimum ahead, rounding steers after a smaller fall


def newton_steps(objective: Objective, theta: Floats) -> Iterator[Floats]:
    """Each iterate after `theta`, until no step lowers the objective."""
    value, g = objective.value(theta), objective.gradient(theta)
    futile = FUTILE * abs(value)
    while np.isfinite(value) and np.isfinite(g).all() and g.any():
        direction = _direction(g, objective.hessian(theta), 1 + float(np.abs(theta).max()))
        promised = float(g @ direction)
        if promised <= futile and objective.lacks_minimum:
            return
        if promised <= ROUNDING * abs(value):  # too small a fall to see, so ask the gradient
            if np.abs(objective.gradient(theta - direction)).max() < np.abs(g).max() / 2:
                yield theta - direction
            return
        for step in 0.5 ** np.arange(100):
            moved = theta - step * direction
            if (moved == theta).all():
                return
            lower = objective.value(moved)  # NaN outside the domain, which fails the test
            if -np.inf < lower < value - 1e-4 * step * promised:
                break
        else:
            return
        theta, value, g = moved, lower, objective.gradient(moved)
        yield theta


def _direction(g: Floats, H: Floats, reach: float) -> Floats:
    """H⁻¹g where H curves upward. Where it is flat or undefined, about `reach` downhill."""
    if not np.isfinite(H).all():
        H = np.zeros_like(H)
    scales = np.sqrt(np.abs(H.diagonal()))  # so that the units of each weight do not matter
    scales[scales < 1e-100] = 1.0
    curvatures, axes = np.linalg.eigh(H / scales / scales[:, None])
    curvatures = np.abs(curvatures)  # so that a saddle or a cap repels
    slopes = axes.T @ (g / scales)
    curved = curvatures > 1e-14 * curvatures.max() + 1e-100
    direction = axes[:, curved] @ (slopes[curved] / curvatures[curved]) / scales
    if np.abs(slopes[~curved]).sum() > 1e-10 * curved.any():  # more than rounding error
        slide = axes[:, ~curved] @ slopes[~curved] / scales
        direction += reach * slide / np.abs(slide).max()
    return np.asarray(direction * min(1.0, 1e20 * reach / (np.abs(direction).max() + 1e-300)))
