"""What `minimize` needs to know about a function."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np

from engine.arrays import Floats
from engine.formulas.rules import RULES
from engine.optimize.loop import Loop, descent
from engine.optimize.solver import Solver


class Objective(ABC):
    """A function of `size` weights, the mean of `n` terms."""

    size: int
    n: int = 1

    @abstractmethod
    def value(self, theta: Floats) -> float: ...

    @abstractmethod
    def gradient(self, theta: Floats) -> Floats: ...

    @abstractmethod
    def hessian(self, theta: Floats) -> Floats: ...

    def values(self, thetas: Floats) -> Floats:
        """The value at each row of `thetas`."""
        return np.array([self.value(theta) for theta in thetas])

    def start(self, seed: int = 0) -> Floats:
        return np.zeros(self.size)

    def safe_step(self, solver: Solver, start: Floats) -> float:
        """1/L, with L the largest curvature at the start."""
        return 1 / max(float(np.abs(np.linalg.eigvalsh(self.hessian(start))).max()), 1e-12)

    @property
    def lacks_minimum(self) -> bool:
        """Whether it is proved that no finite weights are best."""
        return False

    def loop(self, solver: Solver) -> tuple[Loop, Any, Floats]:
        """The descent loop for this objective, its examples and its L2 strengths."""
        rng = np.random.default_rng(solver.seed)

        def add_gradient(
            theta: Floats, _: None, _i: int, _soon: int, times: float, g: Floats
        ) -> None:
            noise = rng.normal(0, solver.noise, self.size) if solver.noise else 0.0
            g += times * (self.gradient(theta) + noise)

        return descent(add_gradient, RULES[solver.rule]), None, np.zeros(self.size)
