"""The training objective: the mean loss over the data, plus l2/2 · ‖w‖²."""

from collections.abc import Iterator
from math import inf
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array, issparse

from engine.arrays import Floats, Ints
from engine.errors import LabError
from engine.formulas.losses import LOSSES
from engine.lazy import cached_property
from engine.optimize import curvature, kernels, separation, steps
from engine.optimize.axes import Axes
from engine.optimize.loop import Loop, by_batches
from engine.optimize.model import Model, Rows, dense, spread_rows
from engine.optimize.objective import Objective
from engine.optimize.quasi_newton import Path, path_to_minimum
from engine.optimize.solver import Solver
from engine.optimize.threads import one_thread
from engine.optimize.wide import path_among_the_rows

SMALL = 1_000_000  # cells: a sparse matrix of no more is quicker to use dense
LARGE_BATCH = 400_000  # rows times weights: from here, matrix products repay their overhead


class Risk(Model, Objective):
    """A score and a loss on the rows of X, with labels 0..classes-1. Biases are not penalised.

    X may be sparse. It is not copied, so leave it unchanged while the Risk is in use.
    """

    X: Rows
    y: Ints
    n: int
    loss: str
    l2: float
    classes: int
    sparse: bool
    penalty: Floats  # the L2 strength of each weight
    frequencies: Floats | None  # the rows' weights, as given

    def __init__(
        self,
        X: Rows,
        y: ArrayLike,
        loss: str = "logistic",
        l2: float = 0.0,
        *,
        classes: int | None = None,
        hidden: tuple[int, ...] = (),
        activation: str = "tanh",
        weights: ArrayLike | None = None,
    ) -> None:
        if loss not in LOSSES:
            raise LabError(f"Choose a loss from: {', '.join(LOSSES)}.")
        if not (isinstance(l2, Real) and 0 <= l2 < inf):
            raise LabError(f"The L2 strength must be zero or a positive number, not {l2!r}.")
        self.sparse = issparse(X) and X.shape[0] * X.shape[1] > SMALL
        self.X = csr_array(X, dtype=float) if self.sparse else _read_only(dense(X), float)
        self.y = _read_only(y, np.intp)
        self.n, self.loss, self.l2 = self.X.shape[0], loss, float(l2)
        if self.X.ndim != 2 or 0 in self.X.shape or self.y.shape != (self.n,):
            raise LabError("Training needs at least one row and one column, and a label a row.")
        one_score, top = LOSSES[loss].one_score, int(self.y.max())
        self.classes = 2 if one_score else max(classes or top + 1, 2)
        if self.y.min() < 0 or top >= self.classes:  # the compiled loop checks no index
            raise LabError(f"The {loss} loss needs labels from 0 to {self.classes - 1} here.")
        super().__init__(self.X.shape[1], hidden, 1 if one_score else self.classes, activation)
        self.penalty = self.l2 * self.is_weight
        self.frequencies = check_weights(weights, self.n)

    @cached_property
    def weights(self) -> Floats:
        """How much each row counts. The mean is 1."""
        given = self.frequencies
        return np.ones(self.n) if given is None else given / given.mean()

    def on(self, X: Rows, y: ArrayLike, weights: ArrayLike | None = None, l2: float = 0) -> "Risk":
        """The same model's mean loss on other rows, by default with no penalty."""
        shape: dict[str, Any] = {"hidden": self.hidden, "activation": self.activation}
        return Risk(X, y, self.loss, l2, classes=self.classes, weights=weights, **shape)

    def sample(self, most: int) -> "Risk":
        """The same objective on at most `most` of the rows that count."""
        given = self.frequencies
        if self.n <= most and (given is None or given.all()):
            return self
        if given is None:
            rows = spread_rows(self.n, most)
        else:
            rows = np.flatnonzero(given)[spread_rows(int(np.count_nonzero(given)), most)]
        return self.on(self.X[rows], self.y[rows], None if given is None else given[rows], self.l2)

    def losses(self, theta: Floats) -> Floats:
        """Each row's loss."""
        return np.concatenate([losses for _, losses in self._pass(theta)], axis=-1)

    def value(self, theta: Floats) -> float:
        return float(self.values(theta))

    @np.errstate(over="ignore", invalid="ignore")  # a diverging run's loss is infinite
    def values(self, thetas: Floats) -> Floats:
        total = sum(self._total(losses, at) for at, losses in self._pass(thetas))
        return np.asarray(total / self.n + self._penalty(thetas))

    @np.errstate(over="ignore", invalid="ignore")
    def errors(self, thetas: Floats) -> Floats:
        """The share of the rows that each row of `thetas` misclassifies."""
        wrong = sum(
            self._total(self.predictions(thetas, X) != self.y[at], at)
            for at, X in self._blocks(self.X, thetas)
        )
        return np.asarray(wrong / self.n)

    def gradient(self, theta: Floats) -> Floats:
        return self.value_and_gradient(theta)[1]

    def value_and_gradient(self, theta: Floats) -> tuple[float, Floats]:
        """Both come from one reading of the data."""
        theta, g = np.array(theta, float), np.zeros(self.size)
        total = sum(
            self._total(self._add_gradients(theta, X, at, g), at)
            for at, X in self._blocks(self.X, theta)
        )
        return float(total / self.n + self._penalty(theta)), g / self.n + self.penalty * theta

    def hessian(self, theta: Floats) -> Floats:
        return curvature.hessian(self, theta)

    @cached_property
    def smoothness(self) -> float:
        """L, a bound on the curvature of a linear model's risk."""
        return LOSSES[self.loss].curvature * curvature.widest_spread(self) + self.l2

    def safe_step(self, solver: Solver, start: Floats) -> float:
        return steps.safe_step(self, solver)

    @cached_property
    def axes(self) -> Axes:
        return Axes(self)

    @cached_property
    def best_path(self) -> Path:
        """What `optimum` returns, kept because `lacks_minimum` may need it too."""
        with one_thread(self.size):
            return path_among_the_rows(self) or path_to_minimum(self)

    @cached_property
    def lacks_minimum(self) -> bool:
        """Whether some direction raises a margin and lowers none: the classes are separated."""
        if self.l2 or self.hidden or not LOSSES[self.loss].curvature:
            return False
        return separation.separated(self.sample(self.n))

    def loop(self, solver: Solver) -> tuple[Loop, Any, Floats]:
        batch = min(solver.batch_size or self.n, self.n)
        if batch * self.size >= LARGE_BATCH and batch >= 16 and self.hidden:

            def add_gradients(theta: Floats, rows: Ints, g: Floats) -> None:
                self._add_gradients(theta, self.X[rows], rows, g)

            return by_batches(add_gradients, kernels.updating_loop(solver.rule)), None, self.penalty
        if self.sparse and not self.hidden:
            X, room = self.X, np.empty((2, self.outputs * (np.diff(self.X.indptr).max() + 1)))
            parts = (X.indptr, X.indices, X.data, *room)
            loop = kernels.training_loop("sparse", self.loss, solver.rule)
            return loop, (parts, self._beside(slice(None))), self.penalty
        loop = kernels.training_loop(self.score, self.loss, solver.rule)
        if not self.sparse:
            return loop, self._examples(slice(None)), self.penalty

        def on_dense_rows(state: Any, _: None, penalty: Floats, order: Ints, *rest: Any) -> int:
            in_turn = np.arange(len(order), dtype=order.dtype)
            return loop(state, self._examples(order), penalty, in_turn, *rest)

        return on_dense_rows, None, self.penalty

    def _add_gradients(self, theta: Floats, X: Rows, at: slice | Ints, g: Floats) -> Floats:
        """Add to g the gradients of X, which is the rows `at`, and return their losses."""
        outputs = self._forward(theta, X)
        S = np.ascontiguousarray(outputs[-1].T)
        losses, dS = np.empty(len(S)), np.empty_like(S)
        kernels.row_losses(self.loss)(S, _read_only(self.y[at]), losses, dS)
        if self.frequencies is not None:
            dS *= self.weights[at, None]
        self._backward(theta, X, outputs, dS.T, g)
        return losses

    def _pass(self, theta: Floats) -> Iterator[tuple[slice, Floats]]:
        """Each block of rows: its place and its losses."""
        for at, X in self._blocks(self.X, theta):
            S = np.ascontiguousarray(self._forward(theta, X)[-1].swapaxes(-1, -2))
            losses, S = np.empty(S.shape[:-1]), S.reshape(-1, self.outputs)
            y = self.y[at] if losses.ndim == 1 else _read_only(np.tile(self.y[at], len(losses)))
            kernels.row_losses(self.loss)(S, y, losses.reshape(-1), S[:0])
            yield at, losses

    def _total(self, per_row: NDArray[Any], at: slice) -> Any:
        return per_row.sum(axis=-1) if self.frequencies is None else per_row @ self.weights[at]

    def _penalty(self, theta: Floats) -> Any:
        return np.square(theta) @ self.penalty / 2 if self.l2 else 0.0

    def _examples(self, rows: slice | Ints) -> kernels.Examples:
        return _read_only(dense(self.X[rows])), *self._beside(rows)

    def _beside(self, rows: slice | Ints) -> tuple[Ints, Floats, Ints, Floats, Floats]:
        """All of `kernels.Examples` but X."""
        a, da = np.empty((2, sum(self.hidden) + self.outputs))
        weights = np.empty(0) if self.frequencies is None else self.weights[rows]
        return _read_only(self.y[rows]), weights, self.widths, a, da


def check_weights(weights: ArrayLike | None, n: int) -> Floats | None:
    """How many times each of n rows counts."""
    if weights is None:
        return None
    try:
        counts = np.asarray(weights, float)
    except ValueError as error:
        raise LabError("Sample weights must be numbers.") from error
    if counts.shape != (n,):
        raise LabError(f"Give one sample weight for each of the {n} rows.")
    if not (np.isfinite(counts).all() and counts.min() >= 0):
        raise LabError("Sample weights must be finite and not negative.")
    if not counts.any():
        raise LabError("Every sample weight is zero. At least one row must count.")
    return counts


def _read_only(values: ArrayLike, dtype: type | None = None) -> NDArray[Any]:
    """Writable and read-only arrays would each need their own compiled kernels."""
    view = np.ascontiguousarray(values, dtype).view()
    view.flags.writeable = False
    return view
