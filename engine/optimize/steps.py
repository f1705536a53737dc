"""The step that a solver takes on a risk when it is given none.

Two things limit a step. Curvature: beyond 2/L, even the exact gradient overshoots. Noise: a batch's
gradient is only an estimate, and the loss settles above its minimum in proportion to the step.
"""

from math import isfinite, sqrt
from typing import TYPE_CHECKING

import numpy as np

from engine.arrays import Floats
from engine.errors import LabError
from engine.formulas.losses import LOSSES
from engine.optimize.solver import Solver

if TYPE_CHECKING:
    from engine.optimize.risk import Risk

CALM = 10  # a fixed step then leaves SGD about 1/(4·CALM) above the minimum, at worst
STRIDES = {"adagrad": 2.0, "rmsprop": 0.2, "adam": 0.5}  # how far one update may move a score
SAMPLE = 2000  # rows: enough to size a noisy step


def safe_step(risk: "Risk", solver: Solver) -> float:
    """1/L for gradient descent on a linear model, and less where gradients are noisy."""
    if not LOSSES[risk.loss].curvature:  # from zero, any step makes a perceptron's same mistakes
        return 1 / (1 + CALM * risk.l2)
    noise = _noise(risk, solver)
    rows = risk.sample(SAMPLE) if noise else risk
    if not isfinite(rows.smoothness):
        raise LabError("A column holds numbers too large to square. Rescale it.")
    return (_distance if solver.adaptive else _rate)(rows, solver, noise)


def _noise(risk: "Risk", solver: Solver) -> float:
    """The variance of a batch's gradient, as a share of one row's, times a margin of safety."""
    batch = min(solver.batch_size or risk.n, risk.n)
    variance = 1 / batch if solver.sampling == "replace" else 1 / batch - 1 / risk.n
    if risk.frequencies is not None:  # uneven weights act like a smaller batch
        variance *= float(np.mean(risk.weights**2))
    last_step = float(solver.epochs * risk.n / batch) ** -solver.decay  # as a share of the first
    return variance * max(CALM * last_step, 1.0)


def _rate(risk: "Risk", solver: Solver, noise: float) -> float:
    """For rules that move by the step times the gradient: 1 / (L + noise · one row's curvature)."""
    curvature = LOSSES[risk.loss].curvature
    hidden = curvature * sum(risk.hidden) / 2  # the hidden units are inputs too
    jitter = noise and noise * (curvature * mean_squares(risk).sum() + hidden)
    if solver.rule != "plain":  # momentum adds up the noise of 1 / (1 - beta) updates
        jitter /= 1 - solver.beta
    return float(1 / (risk.smoothness + hidden + jitter))


def _distance(risk: "Risk", solver: Solver, noise: float) -> float:
    """For rules that move every weight by about the step, whatever the size of its gradient."""
    sizes, hidden = np.sqrt(mean_squares(risk)), sum(risk.hidden)
    # Moving every weight by 1 moves a typical score by no more than either of these.
    by_columns = sizes.sum() + hidden
    by_curvature = sqrt(len(sizes) * risk.smoothness / LOSSES[risk.loss].curvature) + hidden
    step = STRIDES[solver.rule] / (min(by_columns, by_curvature) + sqrt(risk.l2))
    if noise and solver.rule != "adagrad":  # which shrinks its own steps
        step = min(step, STRIDES[solver.rule] / (by_columns * sqrt(noise)))
    return float(step)


def mean_squares(risk: "Risk") -> Floats:
    """Of each column, the intercept's ones first."""
    return np.append(1.0, risk.weights @ risk.X**2 / risk.n)
