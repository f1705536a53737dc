"""The one descent loop. It runs compiled on data, and as it stands on typed functions."""

from collections.abc import Callable
from typing import Any

from engine.arrays import Floats, Ints
from engine.formulas.rules import Rule, plain

Loop = Callable[..., int]
AddGradient = Callable[[Floats, Any, int, int, float, Floats], None]
LOOK_AHEAD = 20  # examples


def descent(add_gradient: AddGradient, rule: Rule) -> Loop:
    """Close the loop over a rule and a problem.

    `add_gradient(theta, examples, i, soon, times, g)` adds `times` the gradient of example i to g,
    which may be theta itself. It may start to fetch example `soon`.
    """
    is_plain = rule is plain

    def descend(
        state: tuple[Floats, Floats, Floats, Floats],
        examples: Any,
        penalty: Floats,  # the L2 strength of each weight
        order: Ints,  # the examples to visit now
        seen: int,  # examples visited before: a call may start or end inside a batch
        n: int,
        batch_size: int,
        schedule: tuple[float, float, float, float],
        marks: Ints,  # after these updates, theta is copied into `thetas`
        thetas: Floats,
    ) -> int:
        theta, g, m, v = state
        first_step, decay, cap, beta = schedule
        place, kept = seen % n, 0
        t = seen // n * -(-n // batch_size) + place // batch_size  # updates made so far
        in_batch = place % batch_size
        # Plain SGD is w ← w - step · gradient, so the gradient can go straight into the weights.
        direct = is_plain and batch_size == 1 and not penalty.any()
        step = min(first_step * (t + 1.0) ** -decay, cap) if decay else first_step
        for at in range(len(order)):
            soon = order[min(at + LOOK_AHEAD, len(order) - 1)]
            times, into = (-step, theta) if direct else (1.0, g)
            add_gradient(theta, examples, order[at], soon, times, into)
            in_batch, place = in_batch + 1, place + 1
            if in_batch < batch_size and place < n:
                continue
            t += 1
            share = 1.0 / in_batch
            for j in range(0 if direct else len(theta)):
                gradient = share * g[j] + penalty[j] * theta[j]
                direction, m[j], v[j] = rule(gradient, m[j], v[j], float(t), beta)
                theta[j] -= step * direction
                g[j] = 0.0
            step = min(first_step * (t + 1.0) ** -decay, cap) if decay else first_step
            in_batch, place = 0, place if place < n else 0
            if kept < len(marks) and t == marks[kept]:
                for j in range(len(theta)):
                    thetas[kept, j] = theta[j]
                kept += 1
        return t

    return descend


def by_batches(add_gradients: Callable[[Floats, Ints, Floats], None], update: Loop) -> Loop:
    """A loop that leaves each batch's gradients to one call of `add_gradients(theta, rows, g)`.

    `update` is the loop above on a problem that adds nothing: it counts, steps and keeps marks.
    """

    def descend(
        state: Any, _: None, penalty: Floats, order: Ints, seen: int, n: int, size: int, *rest: Any
    ) -> int:
        (schedule, marks, thetas), kept = rest, 0
        while True:
            rows = order[: min(size - seen % n % size, n - seen % n)]
            if len(rows):
                add_gradients(state[0], rows, state[1])
            t = update(
                state, _, penalty, rows, seen, n, size, schedule, marks[kept:], thetas[kept:]
            )
            kept += kept < len(marks) and t == marks[kept]
            order, seen = order[len(rows) :], seen + len(rows)
            if not len(order):
                return t

    return descend
