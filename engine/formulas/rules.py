"""Update rules. Each sees one weight's gradient `g` at update `t` = 1, 2, ... and knows no data.

A rule returns a direction d, for  w ← w - step · d,  and its two memories: `m` of past gradients
and `v` of past squared gradients. Both start at zero. `beta` is the share of `m` that is kept.
"""

from collections.abc import Callable
from math import sqrt

from engine.formulas.compiler import formula

Move = tuple[float, float, float]
Rule = Callable[[float, float, float, float, float], Move]

EPSILON = 1e-8  # keeps a division finite where no gradient has been seen


@formula
def plain(g: float, m: float, v: float, t: float, beta: float) -> Move:
    """Straight downhill."""
    return g, m, v


@formula
def momentum(g: float, m: float, v: float, t: float, beta: float) -> Move:
    """A heavy ball keeps some of its velocity (Polyak, 1964)."""
    m = beta * m + g
    return m, m, v


@formula
def nesterov(g: float, m: float, v: float, t: float, beta: float) -> Move:
    """Momentum with the gradient taken a step ahead (Nesterov, 1983); w is the look-ahead point."""
    m = beta * m + g
    return g + beta * m, m, v


@formula
def adagrad(g: float, m: float, v: float, t: float, beta: float) -> Move:
    """Divide by the root of all squared gradients so far (Duchi, Hazan and Singer, 2011)."""
    v = v + g * g
    return g / (sqrt(v) + EPSILON), m, v


@formula
def rmsprop(g: float, m: float, v: float, t: float, beta: float) -> Move:
    """Divide by the root of a moving average instead (Tieleman and Hinton, 2012)."""
    v = 0.9 * v + 0.1 * g * g
    return g / (sqrt(v) + EPSILON), m, v


@formula
def adam(g: float, m: float, v: float, t: float, beta: float) -> Move:
    """Moving averages of g and g², corrected for starting at zero (Kingma and Ba, 2015)."""
    m = beta * m + (1 - beta) * g
    v = 0.999 * v + 0.001 * g * g
    return m / (1 - beta**t) / (sqrt(v / (1 - 0.999**t)) + EPSILON), m, v


RULES: dict[str, Rule] = {
    rule.__name__: rule for rule in (plain, momentum, nesterov, adagrad, rmsprop, adam)
}
