"""Why a run ended, and what to do about it. It costs about twenty looks at the objective."""

from enum import StrEnum
from typing import NamedTuple

import numpy as np

from engine.arrays import Floats, Ints
from engine.formulas.losses import LOSSES
from engine.optimize.objective import Objective
from engine.optimize.probe import look_around
from engine.optimize.risk import Risk
from engine.optimize.solver import Solver
from engine.optimize.steps import SAMPLE, mean_squares

TOLERANCE = 1e-8  # how far above the minimum a converged run may end, for a loss of size 1
TAIL = 16  # checkpoints examined in the second half of a run
LARGEST_HESSIAN = 700  # weights


class Status(StrEnum):
    CONVERGED = "converged"
    OUT_OF_STEPS = "out-of-steps"
    NOISE_FLOOR = "noise-floor"
    OSCILLATING = "oscillating"
    DIVERGED = "diverged"
    NO_MINIMUM = "no-minimum"

    @property
    def label(self) -> str:
        return self.replace("-", " ")


class Diagnosis(NamedTuple):
    status: Status
    cause: str  # what happened, in plain text
    advice: str = ""  # what to change. It makes sense without the cause

    @property
    def remedy(self) -> str:
        return f"{self.cause} {self.advice}".strip()


MINIMUM = Diagnosis(Status.CONVERGED, "It reached the minimum, so more steps would change nothing.")
LOCAL_MINIMUM = Diagnosis(
    Status.CONVERGED, "It reached a point with nothing lower nearby.", "Try other starts too."
)
STATIONARY = Diagnosis(
    Status.CONVERGED,
    "The gradient vanished.",
    "This is not a minimum: move the start a little, or add noise.",
)
NETWORK_AT_REST = Diagnosis(
    Status.CONVERGED,
    "The gradient vanished.",
    "A network's loss is not convex, so another seed may end lower.",
)
NO_MISTAKES = Diagnosis(Status.CONVERGED, "No training row is a mistake, so the updates stopped.")
STILL_MISTAKES = Diagnosis(
    Status.OUT_OF_STEPS,
    "Some rows are still mistakes.",
    "A flat boundary separates the classes, so enough epochs will find one.",
)
STILL_FALLING = Diagnosis(
    Status.OUT_OF_STEPS, "It had not reached the bottom.", "Run it for longer, or raise the step."
)
CRAWLING = Diagnosis(
    Status.OUT_OF_STEPS,
    "The columns are so far from unit size that no one step suits every weight.",
    "Standardise the numeric columns, or run it for far longer.",
)
STILL_SETTLING = Diagnosis(Status.OUT_OF_STEPS, "It had not settled yet.", "Run it for longer.")
FADING = Diagnosis(
    Status.OUT_OF_STEPS,
    "The steps shrink so fast that their total is finite, so it may never arrive.",
    "Use a decay of 1 or less.",
)
NEWTON_STUCK = Diagnosis(
    Status.OUT_OF_STEPS,
    "No step in Newton's direction goes downhill from here.",
    "Try gradient descent with a decaying step.",
)
NOISY = Diagnosis(
    Status.NOISE_FLOOR,
    "Noise in the gradients now outweighs the progress.",
    "Shrink the step, or let it decay.",
)
OVERSHOOTING = Diagnosis(
    Status.OSCILLATING, "It keeps overshooting.", "Use a smaller step, or let the step decay."
)
INSEPARABLE = Diagnosis(
    Status.OSCILLATING,
    "No flat boundary separates the classes, so the perceptron never stops making mistakes.",
    "Use logistic regression, or add features.",
)
EXPLODING = Diagnosis(
    Status.DIVERGED, "Each step overshoots further than the last.", "Use a smaller step."
)
UNDEFINED = Diagnosis(
    Status.DIVERGED,
    "It stepped to where the function or its gradient has no finite value.",
    "Use a smaller step or another start.",
)
SEPARATED = Diagnosis(
    Status.NO_MINIMUM,
    "Some or all rows are perfectly separated, so larger weights always lower the loss.",
    "It still predicts. Add an L2 penalty.",
)
BOTTOMLESS = Diagnosis(
    Status.NO_MINIMUM,
    "From here f keeps falling as far as the lab can look, whatever the step.",
    "Add a penalty that grows faster than f falls.",
)


def diagnose(
    objective: Objective,
    solver: Solver,
    thetas: Floats,
    updates: Ints,
    overflowed: bool,
    losses: Floats | None = None,
) -> Diagnosis:
    """Judge where the run ended and, if that is not decisive, how it was moving.

    `losses`, if they are known already, save passes over the data.
    """
    with np.errstate(all="ignore"):
        if not isinstance(objective, Risk):
            ending = _on_a_surface(objective, thetas, overflowed)
        else:
            ending = EXPLODING if overflowed else _on_data(objective, thetas)
        ending = ending or _from_the_trend(objective, solver, thetas, updates, losses)
        if ending in (STILL_FALLING, STILL_SETTLING) and solver.decay > 1:
            return FADING
        if ending == OVERSHOOTING and (solver.decay or solver.rule == "adagrad"):
            return ending._replace(advice="Use a smaller first step.")
        slow = ending in (STILL_FALLING, STILL_SETTLING, NOISY, SEPARATED)
        if slow and isinstance(objective, Risk) and _crawls(objective, solver, updates[-1]):
            both = SEPARATED._replace(advice="Standardise the columns, and add an L2 penalty.")
            return both if ending == SEPARATED else CRAWLING
        return ending


def _crawls(risk: Risk, solver: Solver, updates: int) -> bool:
    """Whether columns far from unit size left the smallest one's weight no time to arrive."""
    if solver.adaptive or solver.step is None or solver.rule == "newton":
        return False
    sizes = mean_squares(risk.sample(SAMPLE))
    lopsided = sizes.max() > 300 or sizes[1:].max(initial=0) < 1e-3
    travel = solver.step * float(updates) ** max(1 - solver.decay, 0)  # about the steps' sum
    return bool(lopsided and min(travel, solver.cap * updates) * sizes[sizes > 0].min() < 20)


def _on_a_surface(surface: Objective, thetas: Floats, overflowed: bool) -> Diagnosis | None:
    values = surface.values(thetas)
    tame = np.flatnonzero((np.abs(values) < 1e150) & (np.abs(thetas).max(axis=1) < 1e50))
    if not tame.size:
        return UNDEFINED
    end = tame[-1]
    outlook = look_around(surface, thetas[end], thetas[end] - thetas[end * 3 // 4])
    if values[end] <= values[0] and (outlook.endless or _slid_off(surface, thetas[: end + 1])):
        return BOTTOMLESS
    size = min(max(abs(values[0]), abs(values[end])), 1.0)
    lowest = outlook.drop <= TOLERANCE * size + 1e-13 * abs(values[end])
    if overflowed or end < len(thetas) - 1:
        if lowest and values[end] < values[0] and np.isnan(surface.gradient(thetas[end])).any():
            return LOCAL_MINIMUM  # the tip of a cone has no gradient
        return EXPLODING if values[end] - values[0] > 1e6 * abs(values[0]) else UNDEFINED
    if lowest:
        return LOCAL_MINIMUM
    first, last = (np.abs(surface.gradient(theta)).max() for theta in thetas[[0, -1]])
    return STATIONARY if last <= 1e-10 * min(first, 1.0) else None


def _slid_off(surface: Objective, thetas: Floats) -> bool:
    """Whether only rounding ended the fall: at a pole of ln x or tan x, or far out on e^-x²."""
    beside = surface.values(thetas[-1] * (1 + 1e-9 * np.array([[-1], [1]])))
    at_a_pole = 1e3 * np.abs(beside).max() < -surface.value(thetas[-1])
    if at_a_pole or np.isneginf(surface.value(thetas[-1].round(9))):
        return True
    if surface.gradient(thetas[-1]).any():
        return False
    sloping = [theta for theta in thetas if np.abs(surface.gradient(theta)).max() > 1e-100]
    return bool(sloping) and look_around(surface, sloping[-1], thetas[-1] - sloping[-1]).endless


def _on_data(risk: Risk, thetas: Floats) -> Diagnosis | None:
    theta = thetas[-1]
    if not LOSSES[risk.loss].curvature:  # a perceptron
        if risk.l2:
            return None
        if _all_right(risk, theta):
            return NO_MISTAKES
        return None if risk.hidden else STILL_MISTAKES if _separable(risk) else INSEPARABLE
    if risk.score != "linear":
        if not risk.l2 and _all_right(risk, theta):  # scaling up the last layer always helps
            return SEPARATED
        return NETWORK_AT_REST if np.abs(risk.gradient(theta)).max() < 1e-6 else None
    if risk.lacks_minimum:
        return SEPARATED
    return MINIMUM if _near_minimum(risk, theta) else None


def _separable(risk: Risk) -> bool:
    """Whether flat boundaries can get every row right. If so, the logistic loss leads to them."""
    loss = "logistic" if risk.outputs == 1 else "softmax"
    smooth = Risk(risk.X, risk.y, loss, classes=risk.classes, weights=risk.frequencies)
    return smooth.lacks_minimum and _all_right(smooth, smooth.best_path[0][-1])


def _all_right(risk: Risk, theta: Floats) -> bool:
    """Whether each row's own class has strictly the highest score."""
    S = risk.scores(theta, risk.X)
    S = np.hstack([-S, S]) if S.shape[1] == 1 else S
    rivals = np.less(S, S[np.arange(risk.n), risk.y, None]).sum(axis=1)
    return bool((rivals == S.shape[1] - 1)[risk.weights > 0].all())


def _near_minimum(risk: Risk, theta: Floats) -> bool:
    """Newton's estimate of the gap, ½ gᵀH⁻¹g, does not depend on the units of the columns."""
    g = risk.gradient(theta)
    stiffest = np.tile(mean_squares(risk), risk.widths[-1]) / 4 + risk.l2 + 1e-300
    if not (g**2 / stiffest).max() / 2 <= TOLERANCE:  # one weight alone can gain this much
        return False
    if risk.size > LARGEST_HESSIAN:
        return bool((g**2 / stiffest).sum() <= TOLERANCE / 100)
    unit = stiffest**-0.5
    curvatures, axes = np.linalg.eigh(risk.hessian(theta) * unit * unit[:, None])
    return bool(((g * unit @ axes) ** 2 / np.maximum(curvatures, 1e-15)).sum() / 2 <= TOLERANCE)


def _from_the_trend(
    objective: Objective, solver: Solver, thetas: Floats, updates: Ints, losses: Floats | None
) -> Diagnosis:
    if solver.rule == "newton":
        return NEWTON_STUCK if updates[-1] < solver.epochs else STILL_SETTLING
    wanted = np.linspace(updates[-1] // 2, updates[-1], TAIL)
    tail = np.unique(np.searchsorted(updates, wanted))
    before = np.searchsorted(updates, np.linspace(updates[-1] / 4, updates[-1] / 2, 4, False))
    looks = np.concatenate([[0], before, tail])
    seen = objective.values(thetas[looks]) if losses is None else losses[looks]
    start, earlier, values, t = seen[0], seen[1:5], seen[5:], updates[tail]
    bounded = isinstance(objective, Risk) and objective.score == "linear" and not objective.l2
    if not bounded and _explodes(start, values, t):
        return EXPLODING

    noisy = solver.noise > 0 or (solver.batch_size or objective.n) < objective.n
    early, late = np.array_split(values, 2)
    progress, rises = early.mean() - late.mean(), np.diff(values) > 1e-13 * np.abs(values[1:])
    promised = _promised(objective, solver, thetas[-1], t, noisy)
    if len(values) < 4:
        stalled = values[-1] >= start and not noisy
    elif rises.any() and noisy:  # losses have heavy tails, so compare their ranks
        stalled = np.greater.outer(early, late).mean() < 0.9 or earlier.min() < np.median(late)
    elif rises.any():
        one_swing = np.diff(rises).sum() <= 2 and values[-1] < start
        coasting = one_swing and solver.rule in ("momentum", "nesterov")
        stalled = progress <= 1.5 * late.std() and not (coasting and promised < 0)
    else:  # checkpoints can fall in step with a cycle, and hide it
        stalled = progress < promised / 500
    if not stalled:
        zigzags = not noisy and promised > 0  # a larger step would only make that worse
        return STILL_SETTLING if zigzags or rises.any() or values[-1] > start else STILL_FALLING
    if noisy and late.mean() - start <= abs(start):
        return STILL_SETTLING if solver.decay or solver.rule == "adagrad" else NOISY
    return OVERSHOOTING


def _explodes(start: float, values: Floats, t: Ints) -> bool:
    """Whether the loss is above its start, and rising faster and faster."""
    if not np.isfinite(values).all():
        return True
    if len(values) < 3 or values[-1] <= start:
        return False
    rates = np.diff(values) / np.diff(t)
    steady = (rates > 0).all() and rates[-1] > rates[0]
    return bool(steady or values[-2:].max() > 1e6 * (np.abs(values[:2]).max() + abs(start)))


def _promised(objective: Objective, solver: Solver, theta: Floats, t: Ints, noisy: bool) -> float:
    """The fall that the slope promises over half the tail, if a step can overshoot at all."""
    g = objective.gradient(theta)
    move = (solver.step or 0.0) / t[-1] ** solver.decay * (np.sign(g) if solver.adaptive else g)
    turns_back = noisy or g @ objective.gradient(theta - move) < 0
    if solver.rule == "adagrad" or not turns_back:
        return -np.inf
    return float(g @ move * (1 if solver.adaptive else (t[-1] - t[0]) / 2))
