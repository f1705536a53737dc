"""A linear model's risk as a function of z, its weights in the coordinates of `Axes`."""

from typing import TYPE_CHECKING

import numpy as np

from engine.arrays import Floats
from engine.optimize import kernels
from engine.optimize.axes import Axes
from engine.optimize.curvature import information
from engine.optimize.model import BLOCK

if TYPE_CHECKING:
    from engine.optimize.risk import Risk


def rounded(risk: "Risk", axes: Axes) -> "Rounded":
    small = not risk.sparse and risk.n * (axes.width + risk.outputs) <= BLOCK
    return (SmallRounded if small else Rounded)(risk, axes)


class Rounded:
    """Converts the weights at each call, so that the rows need not be copied."""

    def __init__(self, risk: "Risk", axes: Axes) -> None:
        self.risk, self.axes = risk, axes

    def value_and_gradient(self, z: Floats) -> tuple[float, Floats]:
        value, g = self.risk.value_and_gradient(self.axes.to_theta(z))
        return value, self.axes.from_gradient(g)

    def information(self, z: Floats, most_rows: int, apart: bool = False) -> Floats:
        """The loss's Hessian, from a sample. Unless classes are `apart`, the last is left out."""
        rows = self.risk.sample(most_rows)
        P = rows.probabilities(self.axes.to_theta(z), rows.X)[:, : rows.classes - 1 + apart]
        return information(rows.X, P, rows.weights / rows.n, self.axes.design, apart)


class SmallRounded(Rounded):
    """Converts the rows once. On small data, each NumPy call costs more than its arithmetic."""

    def __init__(self, risk: "Risk", axes: Axes) -> None:
        super().__init__(risk, axes)
        self.A, self.shares = np.asfortranarray(axes.design(risk.X)), risk.weights / risk.n
        self.shared_A = self.A * self.shares[:, None]
        self.penalty = risk.l2 * axes.metric
        self.row_losses = kernels.row_losses(risk.loss)
        self.losses, self.dS = np.empty(risk.n), np.empty((risk.n, risk.outputs))
        self.labels = np.eye(risk.classes)[:, -risk.outputs :].take(risk.y, axis=0)
        self.last: Floats | None = None  # the z that `losses` and `dS` belong to

    def value_and_gradient(self, z: Floats) -> tuple[float, Floats]:
        Z, self.last = z.reshape(self.risk.outputs, -1), z
        self.row_losses(self.A.dot(Z.T), self.risk.y, self.losses, self.dS)
        pull = Z.dot(self.penalty).ravel()
        value = self.shares.dot(self.losses) + z.dot(pull) / 2
        return float(value), self.dS.T.dot(self.shared_A).ravel() + pull

    def information(self, z: Floats, most_rows: int, apart: bool = False) -> Floats:
        if most_rows < self.risk.n:
            return super().information(z, most_rows, apart)
        if z is not self.last:
            self.value_and_gradient(z)
        P = (self.dS + self.labels)[:, : self.risk.classes - 1 + apart]  # as dS = P - labels
        return information(self.A, P, self.shares, np.asarray, apart)
