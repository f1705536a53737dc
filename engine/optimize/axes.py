"""Coordinates in which a linear model's risk is round, whatever the units of the columns.

Raw columns may differ in scale, sit far from zero, repeat one another or outnumber the rows.
Searching in these coordinates changes neither the objective nor the meaning of the weights.
"""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from scipy.linalg.lapack import dpotrf, dtrtri

from engine.arrays import Floats
from engine.errors import LabError
from engine.lazy import cached_property
from engine.optimize.model import Rows, blocks, dense

if TYPE_CHECKING:
    from engine.optimize.risk import Risk

TYPICAL_CURVATURE = 0.05  # of one row's loss near a minimum: it weighs the data against the penalty
MOST_TO_ROTATE = 1000  # with more rows and more columns than this, columns are only rescaled
RANK_TOLERANCE = 1e-11  # a direction with less relative spread is rounding error


class Axes:
    """A row x becomes (1, (x - centre) @ basis), whose parts are roughly uncorrelated.

    `basis` is a matrix, or the diagonal of one. It leaves out directions in which no row varies.
    """

    basis: Floats
    width: int

    def __init__(self, risk: "Risk") -> None:
        n, d = risk.X.shape
        self._ridge = risk.l2 / TYPICAL_CURVATURE
        everything = risk.sample(n)
        few = everything if risk.sparse else risk.sample(max(10 * d, 2000))
        self.centre, variance = moments(few)
        if few is not everything and np.ptp(everything.X[:, variance == 0], axis=0).any():
            few = everything  # the sample missed a rare value
            self.centre, variance = moments(few)
        self.varies = variance > 0
        self.basis = self.varies / np.sqrt(np.where(self.varies, variance + self._ridge, 1))
        if not risk.sparse and min(n, d) <= MOST_TO_ROTATE and self.varies.any():
            whitening = self._by_correlations(few) if n > d else None
            self.basis = self._by_rotation(everything) if whitening is None else whitening
        self.width = 1 + self.basis.shape[-1]

    def design(self, X: Rows) -> Floats:
        """The rows of X in these coordinates."""
        A = np.empty((X.shape[0], self.width))
        A[:, 0], A[:, 1:] = 1.0, self._times(dense(X) - self.centre, self.basis)
        return A

    def to_theta(self, z: Floats) -> Floats:
        """The weights that give x the scores that z gives its row of the design."""
        Z = z.reshape(-1, self.width)
        W = self._times(Z[:, 1:], self.basis.T)
        return np.concatenate([Z[:, :1] - W @ self.centre[:, None], W], axis=1).ravel()

    def from_gradient(self, g: Floats) -> Floats:
        """A gradient in theta, as a gradient in z."""
        G = g.reshape(-1, len(self.centre) + 1)
        rest = self._times(G[:, 1:] - G[:, :1] * self.centre, self.basis)
        return np.concatenate([G[:, :1], rest], axis=1).ravel()

    @cached_property
    def metric(self) -> Floats:
        """‖w‖² as a quadratic form in one score's z."""
        M = np.zeros((self.width, self.width))
        M[1:, 1:] = self.basis.T @ self.basis if self.basis.ndim == 2 else np.diag(self.basis**2)
        return M

    @staticmethod
    def _times(A: Floats, basis: Floats) -> Floats:
        return A @ basis if basis.ndim == 2 else A * basis

    def _by_correlations(self, risk: "Risk") -> Floats | None:
        """The quick way, by a Cholesky factor. None if columns nearly repeat one another."""
        scales = self.basis[self.varies]
        root, products = np.sqrt(risk.weights / risk.n)[:, None], np.zeros(2 * self.basis.shape)
        for at, X in blocks(risk.X, 0, "Comparing the columns", least=512):
            A = (X - self.centre) * root[at]
            products += A.T @ A
        correlations = products[self.varies][:, self.varies] * scales * scales[:, None]
        np.fill_diagonal(correlations, 1.0)  # the penalty's share of each column's spread
        if (whitening := whitener(correlations)) is None:
            return None
        if whitening.diagonal().max() < 1.1 and self.varies.all():
            return self.basis
        basis = np.zeros((len(self.basis), len(scales)))
        basis[self.varies] = scales[:, None] * whitening
        return basis

    def _by_rotation(self, risk: "Risk") -> Floats:
        """The sure way, by singular vectors. A penalised optimum lies among the unscaled rows."""
        wide = risk.n <= len(self.basis)
        scales = self.varies * 1.0 if self._ridge and wide else self.basis
        root = np.sqrt(risk.weights / risk.n)[:, None]
        R = triangle(risk.X, lambda at, X: (X - self.centre) * scales * root[at])
        if self._ridge and not wide:
            R = np.vstack([R, np.diag(scales * self._ridge**0.5)])
        directions, spreads, _ = np.linalg.svd(R.T, full_matrices=False)
        noise = 1e-15 * np.abs(self.centre * scales).max() + RANK_TOLERANCE * spreads[0]
        real = spreads > noise
        lengths = np.sqrt(spreads[real] ** 2 + self._ridge * wide)
        return np.asarray(scales[:, None] * directions[:, real] / lengths)


def whitener(correlations: Floats) -> Floats | None:
    """The inverse of a Cholesky factor, or None if the matrix is all but singular."""
    factor, failed = dpotrf(correlations)
    return None if failed or not factor.diagonal().min() >= 1e-4 else dtrtri(factor)[0]


def triangle(X: Rows, design: Callable[[slice, Floats], Floats]) -> Floats:
    """A short R with RᵀR = AᵀA, where `design` makes A from X a block of rows at a time."""
    parts: list[Floats] = []
    for at, rows in blocks(X, 0, "Comparing the columns", least=4 * X.shape[1]):
        A = np.vstack([*parts, design(at, dense(rows))])
        parts = [np.asarray(np.linalg.qr(A, mode="r")) if len(A) > A.shape[1] else A]
    return parts[0]


def moments(risk: "Risk") -> tuple[Floats, Floats]:
    """Each column's mean and variance. A constant column's variance is exactly zero."""
    share = risk.weights / risk.n
    with np.errstate(over="ignore", invalid="ignore"):
        if risk.sparse:
            mean, squares = share @ risk.X, share @ risk.X.power(2)
            variance = np.where(squares - mean**2 <= 1e-13 * squares, 0.0, squares - mean**2)
        else:
            first, parts = risk.X[0], partial(blocks, risk.X, 0, "Measuring the columns")
            mean = first + sum(share[at] @ (X - first) for at, X in parts())
            variance = np.sum([share[at] @ np.square(X - mean) for at, X in parts()], axis=0)
    if not np.isfinite(variance).all():
        raise LabError("A column holds numbers too large to square. Rescale it.")
    return mean, variance
