"""Second derivatives of a risk, and what follows from them."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np
from scipy.sparse.linalg import LinearOperator, eigsh

from engine.arrays import Floats
from engine.errors import LabError
from engine.formulas.losses import LOSSES
from engine.optimize.axes import RANK_TOLERANCE, triangle
from engine.optimize.model import Rows, blocks, dense
from engine.progress import report

if TYPE_CHECKING:
    from engine.optimize.risk import Risk

MOST_WEIGHTS = 3000  # in a Hessian, which then takes 72 MB


def with_ones(X: Rows) -> Floats:
    """(1, x) for each row."""
    return np.concatenate([np.ones((X.shape[0], 1)), dense(X)], axis=1)


def hessian(risk: "Risk", theta: Floats) -> Floats:
    """Exact for a linear model. A network's comes from differences of its gradient."""
    if risk.size > MOST_WEIGHTS:
        raise LabError(
            f"Second derivatives are limited to {MOST_WEIGHTS:,} weights, and this model has "
            f"{risk.size:,}. Use fewer features or units, or a solver other than Newton's."
        )
    if risk.hidden:
        H, h = np.empty((risk.size, risk.size)), 1e-5
        for j, nudge in enumerate(h * np.eye(risk.size)):
            report(j / risk.size, "Measuring curvature")
            H[j] = (risk.gradient(theta + nudge) - risk.gradient(theta - nudge)) / (2 * h)
        return (H + H.T) / 2
    if not LOSSES[risk.loss].curvature:
        return np.diag(risk.penalty)
    P = risk.probabilities(theta, risk.X)[:, : risk.outputs]
    return information(risk.X, P, risk.weights / risk.n, with_ones) + np.diag(risk.penalty)


def information(
    X: Rows, P: Floats, shares: Floats, design: Callable[[Rows], Floats], apart: bool = False
) -> Floats:
    """Σ share · (diag(p) - p pᵀ) ⊗ a aᵀ, over each row's probabilities p and design row a.

    With the classes `apart`, only a stack of the blocks on its diagonal.
    """
    k, total = P.shape[1], None
    for at, rows in blocks(X, 0 if apart else k * X.shape[1], "Measuring curvature", least=256):
        A, p = design(rows), np.ascontiguousarray(P[at].T)
        width, root = A.shape[1], np.sqrt(shares[at])
        H = np.empty((k, width, width) if apart else (width, width))
        if k > 1 and not apart:  # the blocks between two classes
            B = ((p * root)[:, None] * np.ascontiguousarray(A.T)).reshape(-1, len(A))
            H = B @ B.T
            np.negative(H, out=H)
        for c, weight in enumerate(root * np.sqrt(p * (1 - p))):
            B, own = A * weight[:, None], slice(c * width, (c + 1) * width)
            H[c if apart else (own, own)] = B.T @ B
        total = H if total is None else np.add(total, H, out=total)
    return np.asarray(total)


def widest_spread(risk: "Risk") -> float:
    """The largest eigenvalue of the mean of (1, x)(1, x)ᵀ."""
    X, share, width = risk.X, risk.weights / risk.n, risk.X.shape[1] + 1
    if width <= 100:
        G = np.zeros((width, width))
        for at, rows in blocks(X, 0, "Measuring the columns"):
            A = with_ones(rows) * np.sqrt(share[at])[:, None]
            G += A.T @ A
        return float(np.linalg.eigvalsh(G)[-1]) if np.isfinite(G).all() else np.inf

    def times(v: Floats) -> Floats:
        report(0, "Measuring the columns")
        scores = share * (X @ v[1:] + v[0])
        return np.append(scores.sum(), scores @ X)

    start = np.random.default_rng(0).normal(size=width)
    return float(
        eigsh(LinearOperator((width, width), times, dtype=float), 1, v0=start, tol=1e-6)[0][0]
    )


def standard_errors(risk: "Risk", theta: Floats) -> Floats:
    """Of logistic weights: the root diagonal of the inverse information, with weights as counts.

    A weight that the data cannot tell from others, as for a repeated column, gets NaN.
    """
    counts = 1.0 if risk.frequencies is None else risk.frequencies
    root = np.sqrt(counts * risk.probabilities(theta, risk.X).prod(axis=1))[:, None]
    R = triangle(risk.X, lambda at, X: with_ones(X) * root[at])
    lengths = np.linalg.norm(R, axis=0)
    lengths[lengths == 0] = 1.0
    _, spreads, directions = np.linalg.svd(R / lengths, full_matrices=False)
    real = spreads > RANK_TOLERANCE * spreads[0]
    known = np.square(directions[real]).sum(axis=0) > 1 - 1e-10
    errors = np.linalg.norm(directions[real] / spreads[real, None], axis=0) / lengths
    return np.where(known, errors, np.nan)
