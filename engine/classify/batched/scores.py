"""What every batch shares: its form, the input that it takes, and its predictions."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from engine.arrays import Floats, Ints

# (a row of training rows for each split, seeds) -> (predicted classes, which splits to trust)
Batch = Callable[[Ints, Ints], tuple[Ints, NDArray[np.bool_]]]
MOST_CELLS = 20_000_000


def numbers(X: Any) -> Floats | None:
    kinds = {dtype.kind for dtype in X.dtypes} if isinstance(X, pd.DataFrame) else {X.dtype.kind}
    if not kinds <= set("biuf") or (np.abs(cells := np.asarray(X, float)) > 1e100).any():
        return None
    return cells


def winners(W: Floats, features: Floats) -> Ints:
    """Each split's class for each row, from the weights of every class's lead over the first."""
    best, winner = np.zeros(1), np.zeros((len(W), features.shape[1]), np.uint8)
    for c in range(1, W.shape[1] + 1):
        lead = W[:, c - 1] @ features
        np.maximum(winner, (lead > best).view(np.uint8) * np.uint8(c), out=winner)
        best = np.maximum(best, lead) if c < W.shape[1] else best
    return winner
