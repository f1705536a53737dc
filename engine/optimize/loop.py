"""The one descent loop. It runs compiled on data, and as it stands on typed functions."""

from collections.abc import Callable
from typing import Any

from engine.arrays import Floats, Ints
from engine.formulas.rules import Rule

Loop = Callable[..., int]
LOOK_AHEAD = 8  # examples


def descent(add_gradient: Callable[[Floats, Any, int, int, Floats], None], rule: Rule) -> Loop:
    """Close the loop over a rule and a problem.

    `add_gradient(theta, examples, i, soon, g)` adds the gradient of example i to g, and may
    start to fetch example `soon`.
    """

    def descend(
        state: tuple[Floats, Floats, Floats, Floats],
        examples: Any,
        penalty: Floats,  # the L2 strength of each weight
        orders: Ints,  # a row of example numbers for each epoch
        batch_size: int,
        schedule: tuple[float, float, float],
        t: int,  # updates made so far
        marks: Ints,  # after these updates, theta is copied into `thetas`
        thetas: Floats,
    ) -> int:
        theta, g, m, v = state
        first_step, decay, beta = schedule
        n, kept = orders.shape[1], 0
        for epoch in range(len(orders)):
            for start in range(0, n, batch_size):
                stop = min(start + batch_size, n)
                for at in range(start, stop):
                    soon = orders[epoch, min(at + LOOK_AHEAD, n - 1)]
                    add_gradient(theta, examples, orders[epoch, at], soon, g)
                t += 1
                step = first_step / t**decay if decay else first_step
                share = 1.0 / (stop - start)
                for j in range(len(theta)):
                    gradient = share * g[j] + penalty[j] * theta[j]
                    direction, m[j], v[j] = rule(gradient, m[j], v[j], float(t), beta)
                    theta[j] -= step * direction
                    g[j] = 0.0
                if kept < len(marks) and t == marks[kept]:
                    for j in range(len(theta)):
                        thetas[kept, j] = theta[j]
                    kept += 1
        return t

    return descend
