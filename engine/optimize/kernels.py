"""A score and a loss, joined and compiled to run over rows of data."""

from collections.abc import Callable
from functools import cache
from typing import Any

from engine.arrays import Floats, Ints
from engine.formulas.compiler import formula, kernel, prefetch
from engine.formulas.losses import LOSSES
from engine.formulas.rules import RULES
from engine.formulas.scores import ACTIVATIONS, SCORES
from engine.optimize.loop import AddGradient, Loop, descent

# X, y, each row's weight (none if all are equal), the layer widths, and room for the units' outputs
# and their gradients.
Examples = tuple[Floats, Ints, Floats, Ints, Floats, Floats]


def example_gradient(score: str, loss: str) -> AddGradient:
    """Forward to the scores, through the loss, and back to the weights."""
    (forward, backward), loss_gradient = SCORES[score], LOSSES[loss].gradient

    @formula
    def add_gradient(
        theta: Floats, examples: Examples, i: int, soon: int, times: float, g: Floats
    ) -> None:
        X, y, weights, widths, a, da = examples
        prefetch(X, soon)
        prefetch(y, soon)
        scores = len(a) - widths[-1]
        forward(theta, X[i], widths, a)
        loss_gradient(a[scores:], y[i], da[scores:])
        for c in range(scores, len(a)):
            da[c] *= times * weights[i] if len(weights) else times
        backward(theta, X[i], widths, a, da, g)

    return add_gradient


def sparse_gradient(loss: str) -> AddGradient:
    """A sparse row is a short dense one, with a linear model of only the weights that it meets."""
    add_dense = example_gradient("linear", loss)

    @formula
    def add_gradient(
        theta: Floats, examples: Any, i: int, soon: int, times: float, g: Floats
    ) -> None:
        (starts, columns, values, w, dw), (y, weights, widths, a, da) = examples
        for ahead in range(starts[soon], starts[soon + 1], 8):
            prefetch(columns, ahead)
            prefetch(values, ahead)
        met, x = columns[starts[i] : starts[i + 1]], values[starts[i] : starts[i + 1]]
        for unit in range(len(a)):
            whole, part = theta[unit * (widths[0] + 1) :], w[unit * (len(x) + 1) :]
            part[0] = whole[0]
            for j in range(len(x)):
                part[j + 1] = whole[met[j] + 1]
        dw[: len(a) * (len(x) + 1)] = 0.0
        add_dense(w, (x[None], y[i:], weights[i:], widths, a, da), 0, 0, times, dw)
        for unit in range(len(a)):
            whole, part = g[unit * (widths[0] + 1) :], dw[unit * (len(x) + 1) :]
            whole[0] += part[0]
            for j in range(len(x)):
                whole[met[j] + 1] += part[j + 1]

    return add_gradient


@cache
def training_loop(score: str, loss: str, rule: str) -> Loop:
    """`score` is one of SCORES, or "sparse" for a linear one on sparse rows."""
    add_gradient = sparse_gradient(loss) if score == "sparse" else example_gradient(score, loss)
    return kernel(descent(add_gradient, RULES[rule]), score, loss, rule, allocates=False)


@cache
def updating_loop(rule: str) -> Loop:
    """The loop for a batch whose gradients have been added up already."""

    @formula
    def add_nothing(theta: Floats, _: None, i: int, soon: int, times: float, g: Floats) -> None:
        pass

    return kernel(descent(add_nothing, RULES[rule]), "summed", rule, allocates=False)


@cache
def activate_all(activation: str) -> Callable[[Floats], None]:
    activate = ACTIVATIONS[activation][0]

    def each_unit(a: Floats) -> None:
        for i in range(len(a)):
            a[i] = activate(a[i])

    return kernel(each_unit, activation, allocates=False)


@cache
def times_slopes(activation: str) -> Callable[[Floats, Floats], None]:
    slope = ACTIVATIONS[activation][1]

    def each_blame(a: Floats, da: Floats) -> None:
        for i in range(len(a)):
            da[i] *= slope(a[i])

    return kernel(each_blame, activation, allocates=False)


@cache
def row_losses(loss: str) -> Callable[[Floats, Ints, Floats, Floats], None]:
    """Fills in each row's loss and, if `dS` has rows, its gradient in the scores."""
    value, gradient, _, _ = LOSSES[loss]

    def each_row(S: Floats, y: Ints, out: Floats, dS: Floats) -> None:
        for i in range(len(S)):
            out[i] = value(S[i], y[i])
        for i in range(len(dS)):
            gradient(S[i], y[i], dS[i])

    return kernel(each_row, loss, allocates=False)


def _shuffle(draws: Floats, orders: Ints) -> None:
    """Fisher and Yates: each example in turn takes a random place, and its holder goes last."""
    for epoch in range(len(orders)):
        order = orders[epoch]
        for i in range(len(order)):
            place = int(draws[epoch, i] * (i + 1))
            order[i] = order[place]
            order[place] = i


shuffle = kernel(_shuffle, allocates=False)
