"""How to descend: a frozen description that `minimize` carries out."""

from dataclasses import dataclass
from math import inf

from engine.errors import LabError
from engine.formulas.rules import RULES

SAMPLINGS = ("shuffle", "replace", "in-order")


@dataclass(frozen=True)
class Solver:
    """GD, mini-batch and SGD differ only in `batch_size`. Update t moves by step / t^decay."""

    step: float | None = None  # None: a safe step for the problem
    epochs: int = 100
    batch_size: int | None = None  # None: every example
    sampling: str = "in-order"
    decay: float = 0.0
    rule: str = "plain"
    beta: float = 0.9
    seed: int = 0
    noise: float = 0.0  # on a surface: the standard deviation added to each partial derivative
    cap: float = inf  # a decaying step stays at this size until step / t^decay is smaller

    def __post_init__(self) -> None:
        if self.step is not None and not 0 < self.step < inf:
            raise LabError(f"The step must be a positive number, not {self.step}.")
        if not self.cap > 0:
            raise LabError(f"The cap must be a positive number, not {self.cap}.")
        if self.epochs < 1 or (self.batch_size is not None and self.batch_size < 1):
            raise LabError("The number of epochs and the batch size must be at least 1.")
        if not (0 <= self.decay < inf and 0 <= self.noise < inf):
            raise LabError("The decay and the noise must be zero or positive numbers.")
        if not 0 <= self.beta < 1:
            raise LabError(f"Beta must be at least 0 and less than 1, not {self.beta}.")
        if self.sampling not in SAMPLINGS:
            raise LabError(f"Choose a sampling from: {', '.join(SAMPLINGS)}.")
        if self.rule not in (*RULES, "newton"):
            raise LabError(f"Choose a rule from: {', '.join(RULES)}.")

    @property
    def adaptive(self) -> bool:
        """Whether the rule divides by the gradient's size, which makes the step a distance."""
        return self.rule in ("adagrad", "rmsprop", "adam")

    @property
    def schedule(self) -> tuple[float, float, float, float]:
        """What the loop needs to size each update."""
        return float(self.step or 0), float(self.decay), float(self.cap), float(self.beta)

    @classmethod
    def gd(cls, step: float | None = None, epochs: int = 100, rule: str = "plain") -> "Solver":
        """Gradient descent: one update per pass over the data."""
        return cls(step, epochs, rule=rule)

    @classmethod
    def sgd(
        cls,
        step: float | None = None,
        epochs: int = 20,
        batch_size: int = 1,
        sampling: str = "shuffle",
        decay: float = 0.0,
        rule: str = "plain",
        seed: int = 0,
    ) -> "Solver":
        """Stochastic gradient descent: one update per batch."""
        return cls(step, epochs, batch_size, sampling, decay, rule, seed=seed)

    @classmethod
    def newton(cls, epochs: int = 100) -> "Solver":
        """Newton's method, damped so that every step goes downhill."""
        return cls(epochs=epochs, rule="newton")
