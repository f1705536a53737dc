"""The step that a solver takes on a risk when it is given none."""

from typing import TYPE_CHECKING

import numpy as np

from engine.errors import LabError
from engine.formulas.losses import LOSSES
from engine.optimize.solver import Solver

if TYPE_CHECKING:
    from engine.optimize.risk import Risk

CALM = 10  # a fixed step then leaves SGD about 1/(4·CALM) above the minimum, at worst
STRIDES = {"adagrad": 2.0, "rmsprop": 0.2, "adam": 0.5}  # how far one update may move a score


def safe_step(risk: "Risk", solver: Solver) -> float:
    """1/L for gradient descent on a linear model, and less where gradients are noisy."""
    curvature = LOSSES[risk.loss].curvature
    if not curvature:  # from zero, a perceptron makes the same mistakes with any step
        return 1 / (1 + CALM * risk.l2)
    batch = min(solver.batch_size or risk.n, risk.n)
    noise = 1 / batch - 1 / risk.n  # the variance of a batch's mean, as a share of one row's
    if solver.sampling == "replace":
        noise = 1 / batch
    rows = risk.sample(2000) if noise else risk
    if risk.frequencies is not None:
        noise *= float(np.mean(risk.weights**2))
    squares = (
        np.append(1.0, rows.weights @ rows.X**2 / rows.n)
        if noise or solver.rule in STRIDES
        else np.ones(1)
    )
    L = rows.smoothness
    if not np.isfinite(L):
        raise LabError("A column holds numbers too large to square. Rescale it.")
    calm = max(CALM / (solver.epochs * risk.n / batch) ** solver.decay, 1.0)
    if solver.rule in STRIDES:
        # These rules move every weight by about the step, whatever the size of its gradient.
        sizes = np.sqrt(squares).sum() + sum(risk.hidden)
        reach = min(sizes, np.sqrt(len(squares) * L / curvature) + sum(risk.hidden)) + risk.l2**0.5
        stride = STRIDES[solver.rule] / reach
        if noise and solver.rule != "adagrad":  # which shrinks its own steps
            stride = min(stride, 1.5 / (calm * sizes * noise**0.5))
        return float(stride)
    hidden = curvature * sum(risk.hidden) / 2  # the hidden units are inputs too
    jitter = calm * noise * (curvature * squares.sum() + hidden)
    if solver.rule != "plain":  # momentum adds up the noise of 1 / (1 - beta) updates
        jitter /= 1 - solver.beta
    return float(1 / (L + hidden + jitter))
