"""A score and a loss, joined and compiled to run over rows of data."""

from collections.abc import Callable
from functools import cache

from engine.arrays import Floats, Ints
from engine.formulas.compiler import formula, kernel, prefetch
from engine.formulas.losses import LOSSES
from engine.formulas.rules import RULES
from engine.formulas.scores import SCORES
from engine.optimize.loop import Loop, descent

# X, y, each row's weight, the layer widths, and room for the units' outputs and their gradients.
Examples = tuple[Floats, Ints, Floats, Ints, Floats, Floats]


def example_gradient(score: str, loss: str) -> Callable[[Floats, Examples, int, int, Floats], None]:
    """Forward to the scores, through the loss, and back to the weights."""
    (forward, backward), loss_gradient = SCORES[score], LOSSES[loss].gradient

    @formula
    def add_gradient(theta: Floats, examples: Examples, i: int, soon: int, g: Floats) -> None:
        X, y, weights, widths, a, da = examples
        prefetch(X, soon)
        scores = len(a) - widths[-1]
        forward(theta, X[i], widths, a)
        loss_gradient(a[scores:], y[i], da[scores:])
        for c in range(scores, len(a)):
            da[c] *= weights[i]
        backward(theta, X[i], widths, a, da, g)

    return add_gradient


@cache
def training_loop(score: str, loss: str, rule: str) -> Loop:
    return kernel(descent(example_gradient(score, loss), RULES[rule]), score, loss, rule)


@cache
def gradient_sum(score: str, loss: str) -> Callable[[Floats, Examples, Floats], None]:
    add_gradient = example_gradient(score, loss)

    def add_all(theta: Floats, examples: Examples, g: Floats) -> None:
        for i in range(len(examples[0])):
            add_gradient(theta, examples, i, i, g)

    return kernel(add_all, score, loss)


@cache
def forward_pass(score: str) -> Callable[[Floats, Floats, Ints, Floats], None]:
    forward = SCORES[score].forward

    def each_row(theta: Floats, X: Floats, widths: Ints, A: Floats) -> None:
        for i in range(len(X)):
            forward(theta, X[i], widths, A[i])

    return kernel(each_row, score)


@cache
def row_losses(loss: str) -> Callable[[Floats, Ints, Floats], None]:
    value = LOSSES[loss].value

    def each_row(S: Floats, y: Ints, out: Floats) -> None:
        for i in range(len(S)):
            out[i] = value(S[i], y[i])

    return kernel(each_row, loss)
