"""The training objective: the mean loss over the data, plus l2/2 · ‖w‖²."""

from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import linprog
from scipy.special import expit, softmax

from engine.arrays import Floats, Ints
from engine.formulas.losses import LOSSES
from engine.optimize import kernels
from engine.optimize.loop import Loop
from engine.optimize.objective import Objective
from engine.optimize.solver import Solver


class Risk(Objective):
    """A score and a loss on the rows of X, with labels 0..classes-1. Biases are not penalised."""

    def __init__(
        self,
        X: ArrayLike,
        y: ArrayLike,
        loss: str = "logistic",
        l2: float = 0.0,
        *,
        classes: int | None = None,
        hidden: tuple[int, ...] = (),
        activation: str = "tanh",
        weights: ArrayLike | None = None,
    ) -> None:
        self.X = np.ascontiguousarray(X, dtype=float)
        self.y = np.ascontiguousarray(y, dtype=np.intp)
        self.n = len(self.X)
        self.weights = np.ones(self.n) if weights is None else np.array(weights, dtype=float)
        self.weights /= self.weights.mean()
        self.loss, self.l2, self.score = loss, l2, activation if hidden else "linear"
        outputs = 1 if LOSSES[loss].one_score else classes or int(self.y.max()) + 1
        self.widths = np.array([self.X.shape[1], *hidden, outputs])
        self.is_weight = np.concatenate(
            [np.tile(np.arange(d + 1) > 0, units) for d, units in pairwise(self.widths)]
        )
        self.size = len(self.is_weight)

    def layers(self, theta: Floats) -> list[tuple[Floats, Floats]]:
        """Each layer's biases and its weight matrix, which has a row for each unit."""
        layers, at = [], 0
        for inputs, units in pairwise(self.widths.tolist()):
            block = theta[at : at + units * (inputs + 1)].reshape(units, inputs + 1)
            layers.append((block[:, 0], block[:, 1:]))
            at += block.size
        return layers

    def units(self, theta: Floats, X: Floats) -> Floats:
        """Every unit's output for each row of X, the scores last."""
        A = np.empty((len(X), self.widths[1:].sum()))
        kernels.forward_pass(self.score)(theta, np.ascontiguousarray(X), self.widths, A)
        return A

    def scores(self, theta: Floats, X: Floats) -> Floats:
        """A row of scores for each row of X. Many thetas, one a row, give one such table each."""
        if theta.ndim == 2:
            return np.array([self.scores(one, X) for one in theta])
        return np.ascontiguousarray(self.units(theta, X)[:, -self.widths[-1] :])

    def probabilities(self, theta: Floats, X: Floats) -> Floats:
        """P(class | x), a column for each class."""
        S = self.scores(theta, X)
        return np.asarray(expit(S * [-1, 1]) if S.shape[-1] == 1 else softmax(S, axis=-1))

    def predictions(self, theta: Floats, X: Floats) -> Ints:
        """The class with the highest score. A tie goes to the first."""
        S = self.scores(theta, X)
        return np.asarray((S[..., 0] > 0).astype(np.intp) if S.shape[-1] == 1 else S.argmax(-1))

    def on(self, X: ArrayLike, y: ArrayLike, weights: ArrayLike | None = None) -> "Risk":
        """The same model's mean loss on other rows, with no penalty."""
        _, *hidden, outputs = self.widths.tolist()
        network: dict[str, Any] = {"hidden": tuple(hidden), "activation": self.score}
        return Risk(X, y, self.loss, classes=outputs, weights=weights, **network)

    def errors(self, thetas: Floats) -> Floats:
        """The share of rows that each row of `thetas` misclassifies."""
        return (
            np.array([(self.predictions(t, self.X) != self.y) @ self.weights for t in thetas])
            / self.n
        )

    def losses(self, theta: Floats) -> Floats:
        """Each row's loss."""
        out = np.empty(self.n)
        kernels.row_losses(self.loss)(self.scores(theta, self.X), self.y, out)
        return out

    def value(self, theta: Floats) -> float:
        w = theta[self.is_weight]
        return float(self.losses(theta) @ self.weights / self.n + self.l2 / 2 * w @ w)

    def gradient(self, theta: Floats) -> Floats:
        g = np.zeros(self.size)
        kernels.gradient_sum(self.score, self.loss)(theta, self._examples(), g)
        return np.asarray(g / self.n + self.l2 * self.is_weight * theta)

    def hessian(self, theta: Floats) -> Floats:
        """For a linear score with the logistic or softmax loss."""
        A, k = self._design, self.widths[-1]
        P = self.probabilities(theta, self.X)[:, -k:]
        blocks = [
            [A.T * (self.weights * P[:, c] * ((c == d) - P[:, d])) @ A for d in range(k)]
            for c in range(k)
        ]
        return np.asarray(np.block(blocks) / self.n + np.diag(self.l2 * self.is_weight))

    @cached_property
    def smoothness(self) -> float:
        """L, a bound on the curvature of a linear model's risk."""
        A = self._design
        top = np.linalg.eigvalsh(A.T * self.weights @ A / self.n)[-1]
        return float(LOSSES[self.loss].curvature * top + self.l2)

    def safe_step(self, solver: Solver, start: Floats) -> float:
        return 1 / self.smoothness if self.smoothness else 1.0

    def start(self, seed: int = 0) -> Floats:
        """Zero for a linear model. A network needs its symmetry broken."""
        if self.score == "linear":
            return np.zeros(self.size)
        rng = np.random.default_rng(seed)
        return np.concatenate(
            [rng.normal(0, d**-0.5, units * (d + 1)) for d, units in pairwise(self.widths)]
        )

    @cached_property
    def lacks_minimum(self) -> bool:
        """Whether some direction raises a margin and lowers none: the classes are separated."""
        if self.l2 or self.score != "linear" or self.loss == "perceptron":
            return False
        codes = np.eye(max(self.widths[-1], 2))[:, -self.widths[-1] :]
        leads = codes[self.y, None] - codes
        M = np.einsum("ick,ij->ickj", leads, self._design).reshape(-1, self.size)
        return bool(linprog(-M.sum(0), -M, np.zeros(len(M)), bounds=(-1, 1)).fun < -1e-7)

    def loop(self, solver: Solver) -> tuple[Loop, Any, Floats]:
        loop = kernels.training_loop(self.score, self.loss, solver.rule)
        return loop, self._examples(), float(self.l2) * self.is_weight

    @property
    def _design(self) -> Floats:
        return np.column_stack([np.ones(self.n), self.X])

    def _examples(self) -> kernels.Examples:
        a, da = np.empty((2, self.widths[1:].sum()))
        return self.X, self.y, self.weights, self.widths, a, da
