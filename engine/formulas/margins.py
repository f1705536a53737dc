"""Two more losses of the margin, to set beside the logistic and perceptron losses."""

from engine.arrays import Floats
from engine.formulas.compiler import formula
from engine.formulas.losses import margin


@formula
def zero_one(s: Floats, y: int) -> float:
    """1 for a mistake, and a zero score counts as one."""
    return 1.0 if margin(s, y) <= 0 else 0.0


@formula
def zero_one_gradient(s: Floats, y: int, ds: Floats) -> None:
    ds[0] = 0.0  # flat on both sides of its jump


@formula
def hinge(s: Floats, y: int) -> float:
    """max(0, 1 - m): the perceptron loss, asking for a margin of 1."""
    return max(0.0, 1.0 - margin(s, y))


@formula
def hinge_gradient(s: Floats, y: int, ds: Floats) -> None:
    ds[0] = 1 - 2 * y if margin(s, y) < 1 else 0
