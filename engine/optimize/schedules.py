"""The steps c/t^p, and the two Robbins–Monro conditions on their sums."""

from dataclasses import dataclass

import numpy as np
from scipy.special import zeta

from engine.arrays import Floats, Ints


@dataclass(frozen=True)
class Schedule:
    c: float
    p: float

    @property
    def total(self) -> float:
        """Σ α over all time. It must be infinite, for the steps to reach any distance."""
        return float(self.c * zeta(self.p)) if self.p > 1 else np.inf

    @property
    def total_of_squares(self) -> float:
        """Σ α² over all time. It must be finite, for the noise to die down."""
        return Schedule(self.c**2, 2 * self.p).total

    def partial_sums(self, updates: Ints) -> tuple[Floats, Floats]:
        """Both sums after each number of updates."""
        steps = np.append(0, self.c / np.arange(1.0, updates.max() + 1) ** self.p)
        return np.cumsum(steps)[updates], np.cumsum(steps**2)[updates]
