"""From an example `x` to one score per class, and back from the scores to the weights.

`theta` holds each unit's bias and then its weights, unit after unit and layer after layer.
`widths` counts the inputs and then each layer's units. A forward pass writes every unit's output
into `a`, the scores last. A backward pass finds d loss / d scores at the end of `da` and adds
d loss / d theta to `g`.
"""

from collections.abc import Callable
from typing import NamedTuple

from engine.arrays import Floats, Ints
from engine.formulas.compiler import formula
from engine.formulas.losses import positive_part, sigmoid


@formula
def linear(theta: Floats, x: Floats, widths: Ints, a: Floats) -> None:
    """a = W x + b."""
    for unit in range(len(a)):
        w = theta[unit * (len(x) + 1) :]
        total = w[0]
        for j in range(len(x)):
            total += w[j + 1] * x[j]
        a[unit] = total


@formula
def linear_backward(
    theta: Floats, x: Floats, widths: Ints, a: Floats, da: Floats, g: Floats
) -> None:
    """Each unit's gradient is a scalar times (1, x)."""
    for unit in range(len(da)):
        dw, scalar = g[unit * (len(x) + 1) :], da[unit]
        if scalar == 0:  # a silent ReLU, or a perceptron that was right
            continue
        dw[0] += scalar
        for j in range(len(x)):
            dw[j + 1] += scalar * x[j]


class Score(NamedTuple):
    forward: Callable[[Floats, Floats, Ints, Floats], None]
    backward: Callable[[Floats, Floats, Ints, Floats, Floats, Floats], None]


def network(activate: Callable[[float], float], slope: Callable[[float], float]) -> Score:
    """Linear layers with `activate` between them. `slope` is its derivative, given its output."""

    @formula
    def forward(theta: Floats, x: Floats, widths: Ints, a: Floats) -> None:
        linear(theta, x, widths, a[: widths[1]])
        at, weight = 0, widths[1] * (widths[0] + 1)
        for layer in range(2, len(widths)):
            below = a[at : at + widths[layer - 1]]
            for j in range(len(below)):
                below[j] = activate(below[j])
            at += len(below)
            linear(theta[weight:], below, widths, a[at : at + widths[layer]])
            weight += widths[layer] * (len(below) + 1)

    @formula
    def backward(theta: Floats, x: Floats, widths: Ints, a: Floats, da: Floats, g: Floats) -> None:
        end, weight = len(a), len(theta)
        for layer in range(len(widths) - 1, 1, -1):
            at, inputs = end - widths[layer], widths[layer - 1]
            below, d_below, d_above = a[at - inputs : at], da[at - inputs : at], da[at:end]
            weight -= len(d_above) * (inputs + 1)
            d_below[:] = 0.0
            for unit in range(len(d_above)):  # the chain rule: blame flows back along each weight
                w, blame = theta[weight + unit * (inputs + 1) + 1 :], d_above[unit]
                for j in range(inputs):
                    d_below[j] += blame * w[j]
            for j in range(inputs):
                d_below[j] *= slope(below[j])
            linear_backward(theta, below, widths, a, d_above, g[weight:])  # last: g may be theta
            end = at
        linear_backward(theta, x, widths, a, da[:end], g)

    return Score(forward, backward)


@formula
def tanh(z: float) -> float:
    return 2.0 * sigmoid(2.0 * z) - 1.0


@formula
def tanh_slope(a: float) -> float:
    return 1.0 - a * a


@formula
def sigmoid_slope(a: float) -> float:
    return a * (1.0 - a)


@formula
def relu(z: float) -> float:
    return positive_part(z)


@formula
def relu_slope(a: float) -> float:
    return 1.0 if a > 0 else 0.0


ACTIVATIONS: dict[str, tuple[Callable[[float], float], Callable[[float], float]]] = {
    "tanh": (tanh, tanh_slope),
    "relu": (relu, relu_slope),
    "sigmoid": (sigmoid, sigmoid_slope),
}
SCORES = {"linear": Score(linear, linear_backward)} | {
    name: network(*pair) for name, pair in ACTIVATIONS.items()
}
