"""The plane on which a fitted model is drawn."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats
from engine.classify.recipe import Fitted
from engine.data import Plane


@dataclass(frozen=True, eq=False)
class Picture:
    """A plane whose axes, when they are columns, keep the file's own units."""

    plane: Plane
    center: Floats
    scale: Floats
    exact: bool  # each row's prediction is the colour beneath it

    @classmethod
    def of(cls, fitted: Fitted, X: Floats, axes: tuple[int, int] | None = None) -> "Picture":
        """Around the encoded rows X."""
        train, d = fitted.train, X.shape[1]
        if d <= 2 or axes:
            center, scale = train.encoding.center, train.encoding.scale
            return cls(Plane.of(X * scale + center, train.columns, axes), center, scale, d <= 2)
        W, recipe = fitted.model.coef_, fitted.recipe
        flat = recipe.model != "mlp" and recipe.degree == 1 and len(W) <= 2
        w = W[-1] - W[0] * (len(W) == 2)
        exact = bool(flat and 0 < np.abs(w).max() < 1e100)
        plane = Plane.of(X, train.columns, direction=w if exact else None)
        return cls(plane, np.zeros(d), np.ones(d), exact)

    def shown(self, X: Floats) -> Floats:
        """Encoded rows, in the plane's units."""
        return X * self.scale + self.center

    def encoded(self, points: Floats) -> Floats:
        return (points - self.center) / self.scale
