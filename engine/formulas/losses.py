"""What it costs to give the scores `s` to an example of class `y`.

Each gradient writes d loss / d s into `ds`. Two classes need one score, for class 1.
"""

from collections.abc import Callable
from math import log
from typing import NamedTuple

from engine.arrays import Floats
from engine.formulas.compiler import formula
from engine.formulas.elementary import exp, log1p


@formula
def sigmoid(z: float) -> float:
    """1 / (1 + e^-z), arranged so that the exponential cannot overflow."""
    e = exp(-abs(z))
    return (1.0 if z >= 0 else e) / (1.0 + e)


@formula
def positive_part(z: float) -> float:
    """max(0, z), except that NaN stays NaN, so that an overflow shows."""
    return 0.0 if z <= 0 else z


@formula
def margin(s: Floats, y: int) -> float:
    """The score times the ±1 label: positive when the example is on the right side."""
    return float(s[0] * (2 * y - 1))


@formula
def logistic(s: Floats, y: int) -> float:
    """-log P(y | x) = log(1 + e^-m)."""
    m = margin(s, y)
    return positive_part(-m) + log1p(exp(-abs(m)))


@formula
def logistic_gradient(s: Floats, y: int, ds: Floats) -> None:
    ds[0] = sigmoid(s[0]) - y


@formula
def perceptron(s: Floats, y: int) -> float:
    """max(0, -m)."""
    return positive_part(-margin(s, y))


@formula
def perceptron_gradient(s: Floats, y: int, ds: Floats) -> None:
    ds[0] = 1 - 2 * y if margin(s, y) <= 0 else 0  # a zero score counts as a mistake


@formula
def rival(s: Floats, y: int) -> int:
    """The wrong class with the highest score."""
    best = 1 if y == 0 else 0
    for c in range(len(s)):
        if c != y and s[c] > s[best]:
            best = c
    return best


@formula
def multiclass_perceptron(s: Floats, y: int) -> float:
    """How far the best wrong class leads."""
    return positive_part(s[rival(s, y)] - s[y])


@formula
def multiclass_perceptron_gradient(s: Floats, y: int, ds: Floats) -> None:
    wrong = rival(s, y)
    for c in range(len(s)):
        ds[c] = int(c == wrong) - int(c == y) if s[wrong] >= s[y] else 0


@formula
def largest(s: Floats) -> float:
    top = s[0]
    for c in range(1, len(s)):
        top = max(top, s[c])
    return float(top)


@formula
def log_sum_exp(s: Floats) -> float:
    """log Σ e^s, with the largest score taken out so that nothing overflows."""
    top, total = largest(s), 0.0
    for c in range(len(s)):
        total += exp(s[c] - top)
    return top + log(total)


@formula
def cross_entropy(s: Floats, y: int) -> float:
    """-log P(y | x), where P = softmax(s)."""
    return float(log_sum_exp(s) - s[y])


@formula
def cross_entropy_gradient(s: Floats, y: int, ds: Floats) -> None:
    """softmax(s), less 1 for the true class."""
    top, total = largest(s), 0.0
    for c in range(len(s)):
        ds[c] = exp(s[c] - top)
        total += ds[c]
    for c in range(len(s)):
        ds[c] = ds[c] / total - (c == y)


class Loss(NamedTuple):
    value: Callable[[Floats, int], float]
    gradient: Callable[[Floats, int, Floats], None]
    curvature: float  # the largest second derivative in the scores
    one_score: bool  # for two classes only


LOSSES = {
    "logistic": Loss(logistic, logistic_gradient, 1 / 4, one_score=True),
    "perceptron": Loss(perceptron, perceptron_gradient, 0.0, one_score=True),
    "softmax": Loss(cross_entropy, cross_entropy_gradient, 1 / 2, one_score=False),
    "multiclass-perceptron": Loss(
        multiclass_perceptron, multiclass_perceptron_gradient, 0.0, one_score=False
    ),
}
