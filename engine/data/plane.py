"""The flat slice of feature space that a picture shows."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats
from engine.errors import LabError

RESOLUTION = 48  # grid points a side


@dataclass(frozen=True, eq=False)
class Plane:
    """The points origin + u·basis[0] + v·basis[1], for u in `us` and v in `vs`."""

    origin: Floats
    basis: Floats
    us: Floats
    vs: Floats
    names: tuple[str, str]
    description: str  # says what is shown, when that is not the whole space

    @classmethod
    def of(
        cls,
        X: Floats,
        columns: Sequence[str],
        axes: tuple[int, int] | None = None,
        direction: Floats | None = None,
    ) -> "Plane":
        """Two chosen features, or else the widest view, optionally with `direction` as its u."""
        d, mean = X.shape[1], X.mean(axis=0)
        if d == 1:
            basis, names, description = np.array([[1.0], [0.0]]), (columns[0], ""), ""
        elif d == 2 or axes:
            i, j = axes or (0, 1)
            if i == j:
                raise LabError("Both axes show the same column. Choose two different columns.")
            basis, names = (
                np.array([np.arange(d) == i, np.arange(d) == j], float),
                (
                    columns[i],
                    columns[j],
                ),
            )
            description = f"A slice: the other {d - 2} inputs are held at their means" * (d > 2)
        elif direction is not None and direction.any():
            u = direction / np.linalg.norm(direction)
            rest = _sample(X) - mean
            basis = np.array([u, _widest(rest - np.outer(rest @ u, u))[0]])
            names = ("along the fitted weights", "widest remaining direction")
            description = f"All {d} inputs, projected along the fitted boundary"
        else:
            basis, names = _widest(_sample(X) - mean), ("component 1", "component 2")
            description = f"All {d} inputs, projected on two principal components"
        us, vs = (_ticks(X @ axis) for axis in basis)
        return cls(mean - basis.T @ (basis @ mean), basis, us, vs, names, description)

    def project(self, X: Floats) -> Floats:
        """(u, v) for each row."""
        return X @ self.basis.T

    def lift(self, uv: Floats) -> Floats:
        """The point of feature space at each (u, v)."""
        return self.origin + uv @ self.basis

    @property
    def grid(self) -> Floats:
        """The plane's points as rows, u varying fastest."""
        return self.lift(np.stack(np.meshgrid(self.us, self.vs), axis=-1).reshape(-1, 2))


def _sample(X: Floats) -> Floats:
    return X[:: len(X) // 2000 + 1]


def _widest(centred: Floats) -> Floats:
    """The first two principal directions, each signed so that its largest entry is positive."""
    top = np.linalg.eigh(centred.T @ centred)[1][:, :-3:-1].T
    return np.asarray(top * np.sign(top[[0, 1], np.abs(top).argmax(axis=1)])[:, None])


def _ticks(values: Floats) -> Floats:
    pad = 0.08 * np.ptp(values) or 1.0
    return np.linspace(values.min() - pad, values.max() + pad, RESOLUTION)
