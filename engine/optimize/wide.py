"""With a penalty, the best weights are a combination of the rows. Few rows make a small problem."""

from typing import TYPE_CHECKING

import numpy as np

from engine.optimize.axes import MOST_TO_ROTATE, whitener
from engine.optimize.quasi_newton import Path

if TYPE_CHECKING:
    from engine.optimize.risk import Risk


@np.errstate(all="ignore")  # an overflow, or a copy of the first row, fails the whitening
def path_among_the_rows(risk: "Risk") -> Path | None:
    """The path to the minimum. None unless the rows are few and none nearly repeats the others."""
    if risk.sparse or not risk.l2 or not 2 < risk.n <= min(risk.X.shape[1], MOST_TO_ROTATE):
        return None
    R = risk.X[1:] - risk.X[0]
    products = R @ R.T
    scales = products.diagonal()[:, None] ** -0.5
    if (T := whitener(products * scales * scales.T)) is None:
        return None
    T *= scales  # the columns of RᵀT are orthonormal, so the penalty keeps its form
    places = np.vstack([np.zeros(len(R)), products @ T])
    small = risk.on(places, risk.y, risk.frequencies, risk.l2)
    path = small.best_path
    b, W = small.layers(path.thetas)[0]
    W = (W.reshape(-1, len(R)) @ T.T @ R).reshape(*b.shape, -1)
    thetas = np.concatenate([(b - W @ risk.X[0])[..., None], W], axis=-1)
    return path._replace(thetas=thetas.reshape(len(b), -1))
