"""Whether an unpenalised logistic or softmax risk has a minimum.

A row has a margin over each wrong class. There is no minimum exactly when some direction raises a
margin and lowers none (Albert and Anderson, 1984). A linear programme decides that, slowly, so it
runs only when no quick proof is found either way.
"""

from typing import TYPE_CHECKING

import numpy as np
from scipy import sparse
from scipy.linalg.lapack import dpotrf, dpotrs
from scipy.optimize import linprog

from engine.arrays import Floats, Ints
from engine.optimize.curvature import MOST_WEIGHTS
from engine.optimize.model import dense
from engine.optimize.rounded import Rounded
from engine.progress import report

if TYPE_CHECKING:
    from engine.optimize.risk import Risk

FLAT = 1e-9  # a curvature, in the risk's axes, that is too slight to build a proof on
SLACK = 1e-9  # a margin this small beside the largest counts as zero


def separated(risk: "Risk") -> bool:
    """Every row of `risk` must have a positive weight."""
    if not np.bincount(risk.y, minlength=risk.classes).all() or _one_column_separates(risk):
        return True
    theta = risk.best_path.thetas[-1]
    margins = _margins(risk, theta)
    if (margins > SLACK * np.abs(margins).max()).sum() == risk.n * (risk.classes - 1):
        return True
    size = (risk.classes - 1) * risk.axes.width
    if size > MOST_WEIGHTS:
        return False  # not proved
    few = risk.sample(max(2000, 8 * size))
    for rows in [few] if few is risk else [few, risk]:
        H = Rounded(rows, risk.axes).information(risk.best_path.z, rows.n)
        if _newton_step_is_short(risk, rows, theta, H):
            return False
    return _flat_direction_separates(risk, theta, H) or _programme_separates(risk, margins)


def _margins(risk: "Risk", theta: Floats) -> Floats:
    """Each row's own score less each class's."""
    S = risk.scores(theta, risk.X)
    if risk.outputs == 1:
        S = np.column_stack([np.zeros(risk.n), S])
    return np.asarray(S[np.arange(risk.n), risk.y, None] - S)


def _separates(margins: Floats) -> bool:
    return bool(margins.max() > 1e-6 and margins.min() >= -SLACK * margins.max())


def _to_theta(risk: "Risk", z: Floats) -> Floats:
    """Weights from coordinates that leave out the reference class, whose score is zero."""
    return risk.axes.to_theta(z if risk.outputs == 1 else np.append(z, np.zeros(risk.axes.width)))


def _one_column_separates(risk: "Risk") -> bool:
    """Whether a threshold on one column has a class on one side and the rest on the other.

    Rows may lie on the threshold. A rare category or word that one class lacks is the usual case.
    """
    columns = np.arange(risk.X.shape[1])
    for rows in risk.sample(500), risk:  # most columns fail on a few rows
        if not np.bincount(rows.y, minlength=risk.classes).all():
            continue
        groups = (rows.X[np.ix_(rows.y == c, columns)] for c in range(risk.classes))
        ranges = [(dense(group.min(axis=0)), dense(group.max(axis=0))) for group in groups]
        lows, highs = np.array(ranges).swapaxes(0, 1)
        # At any class's highest value, is every class wholly at or below it, or at or above it?
        splits = np.zeros(len(columns), bool)
        for c, threshold in enumerate(highs):
            above = lows >= threshold
            sides = (above | (highs <= threshold)).all(axis=0)
            splits |= sides & (above.sum(axis=0) > above[c])
        if rows is risk or not splits.any():
            return bool((splits & (lows.min(axis=0) < highs.max(axis=0))).any())
        columns = columns[splits]
    return False


def _newton_step_is_short(risk: "Risk", rows: "Risk", theta: Floats, H: Floats) -> bool:
    """A proof that there is a minimum, given the Hessian H of some of the rows.

    The gradient is a sum of the margins' own gradients with positive multipliers. A Newton step
    adjusts those rows' multipliers so that the sum is zero, and a short step leaves them positive.
    Then no direction can raise a margin without lowering another (Stiemke's lemma).
    """
    factor, failed = dpotrf(H - FLAT * np.eye(len(H)))
    if failed:
        return False
    g = risk.axes.from_gradient(risk.gradient(theta))[: len(H)]
    step = dpotrs(factor, g * risk.weights.sum() / _weight_of(rows, risk))[0]
    return bool(np.abs(_margins(rows, _to_theta(risk, step))).max() < 0.1)


def _weight_of(rows: "Risk", risk: "Risk") -> float:
    """The weight that a sample has within the whole risk."""
    if rows.frequencies is None or risk.frequencies is None:
        return rows.n
    return float(rows.frequencies.sum() / risk.frequencies.mean())


def _flat_direction_separates(risk: "Risk", theta: Floats, H: Floats) -> bool:
    """A proof that there is none: the fit's own drift along directions with no curvature left."""
    curvatures, directions = np.linalg.eigh(H)
    flat = directions[:, curvatures < FLAT]
    Z = risk.best_path.z.reshape(risk.outputs, -1)
    z = (Z if risk.outputs == 1 else Z[:-1] - Z[-1]).ravel()
    return _separates(_margins(risk, _to_theta(risk, flat @ (flat.T @ z))))


def _programme_separates(risk: "Risk", margins: Floats) -> bool:
    """Raise the sum of the margins within a box, adding a margin's constraint once it is broken."""
    size = (risk.classes - 1) * risk.axes.width
    gains = -risk.axes.from_gradient(risk.on(risk.X, risk.y).gradient(np.zeros(risk.size)))[:size]
    margins[np.arange(risk.n), risk.y] = np.inf
    held = np.argsort(margins, axis=None)[: min(3 * size, risk.n * (risk.classes - 1))]
    while True:
        report(len(held) / margins.size, "Checking whether the classes are separated")
        M = _margin_gradients(risk, *np.divmod(held, risk.classes))
        options = {"primal_feasibility_tolerance": SLACK / 10}
        best = linprog(-gains, -M, np.zeros(len(held)), bounds=(-1, 1), options=options)
        if not best.success:
            return False
        margins = _margins(risk, _to_theta(risk, best.x))
        broken = np.setdiff1d(np.flatnonzero(margins < -SLACK * margins.max()), held)
        if margins.max() <= 1e-6 or not len(broken):
            return bool(margins.max() > 1e-6)
        held = np.append(held, broken[np.argsort(margins.ravel()[broken])[: 3 * size]])


def _margin_gradients(risk: "Risk", rows: Ints, rivals: Ints) -> sparse.csr_array:
    codes = np.eye(risk.classes)[:, 1:] if risk.outputs == 1 else np.eye(risk.classes)[:, :-1]
    leads, A = codes[risk.y[rows]] - codes[rivals], risk.axes.design(risk.X[rows])
    return sparse.hstack([sparse.csr_array(lead[:, None] * A) for lead in leads.T], format="csr")
