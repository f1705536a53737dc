"""A model's shape, and its outputs for whole tables of rows.

Small batches go one example at a time through `engine.formulas.scores`. Here the same layers are
matrix products, and `theta` may be one weight vector or a stack of them, one a row.
"""

from collections.abc import Iterator
from itertools import pairwise
from numbers import Integral
from typing import Any

import numpy as np
from scipy.sparse import issparse

from engine.arrays import Floats, Ints
from engine.errors import LabError
from engine.formulas.scores import ACTIVATIONS
from engine.optimize import kernels
from engine.progress import report

Rows = Any  # a 2-D array of floats, or a sparse matrix in CSR form
BLOCK = 2**17  # numbers worked on together: they stay in the processor's cache


class Model:
    """Linear layers from `inputs` through `hidden` to `outputs` scores."""

    hidden: tuple[int, ...]
    outputs: int
    size: int  # weights and biases

    def __init__(self, inputs: int, hidden: tuple[int, ...], outputs: int, activation: str) -> None:
        if not isinstance(hidden, tuple | list) or not all(
            isinstance(units, Integral) and units > 0 for units in hidden
        ):
            raise LabError(f"Give each hidden layer's units, such as (8, 4), not {hidden!r}.")
        if activation not in ACTIVATIONS:
            raise LabError(f"Choose an activation from: {', '.join(ACTIVATIONS)}.")
        self.hidden, self.activation, self.outputs = tuple(hidden), activation, outputs
        self.score = activation if hidden else "linear"
        self.widths = np.array([inputs, *hidden, outputs])
        self._shapes = [(units, d + 1) for d, units in pairwise(self.widths.tolist())]
        self.size = sum(units * columns for units, columns in self._shapes)
        self.is_weight = np.ones(self.size, bool)
        for biases, _ in self.layers(self.is_weight):
            biases[:] = False

    def layers(self, theta: Any) -> list[tuple[Floats, Floats]]:
        """Each layer's biases and its weight matrix, which has a row for each unit."""
        layers, at = [], 0
        for units, columns in self._shapes:
            block = theta[..., at : at + units * columns].reshape(*theta.shape[:-1], units, columns)
            layers.append((block[..., 0], block[..., 1:]))
            at += units * columns
        return layers

    def start(self, seed: int = 0) -> Floats:
        """Zero for a linear model. A network needs its symmetry broken."""
        if not self.hidden:
            return np.zeros(self.size)
        rng = np.random.default_rng(seed)
        return np.concatenate(
            [rng.normal(0, (width - 1) ** -0.5, units * width) for units, width in self._shapes]
        )

    def units(self, theta: Floats, X: Rows) -> Floats:
        """Every unit's output for each row of X, the scores last."""
        return np.concatenate(self._forward(theta, X), axis=-2).swapaxes(-1, -2)

    def scores(self, theta: Floats, X: Rows) -> Floats:
        """A row of scores for each row of X."""
        parts = [self._forward(theta, rows)[-1] for _, rows in self._blocks(X, theta)]
        return (parts[0] if len(parts) == 1 else np.concatenate(parts, axis=-1)).swapaxes(-1, -2)

    def probabilities(self, theta: Floats, X: Rows) -> Floats:
        """P(class | x), a column for each class. A single score stands against a score of zero."""
        S = self.scores(theta, X).swapaxes(-1, -2)
        if self.outputs == 1:
            S = np.concatenate([np.zeros_like(S), S], axis=-2)
        S -= S.max(axis=-2, keepdims=True)
        np.exp(S, out=S)
        S /= S.sum(axis=-2, keepdims=True)
        return S.swapaxes(-1, -2)

    def predictions(self, theta: Floats, X: Rows) -> Ints:
        """The class with the highest score. A tie goes to the first."""
        S = self.scores(theta, X)
        if self.outputs == 1:
            return (S[..., 0] > 0).astype(np.intp)
        top, best = S[..., 0].copy(), np.zeros(S.shape[:-1], np.intp)
        for c in range(1, self.outputs):  # argmax is slow along a short axis
            np.maximum(best, c * (S[..., c] > top), out=best)
            np.maximum(top, S[..., c], out=top)
        return best

    def _forward(self, theta: Floats, X: Rows) -> list[Floats]:
        """Each layer's outputs, with a row for each unit and a column for each example."""
        outputs: list[Floats] = []
        for b, W in self.layers(np.asarray(theta, float)):
            if outputs:
                kernels.activate_all(self.score)(outputs[-1].reshape(-1))
                A = W @ outputs[-1]
            else:
                A = np.ascontiguousarray(W.reshape(-1, W.shape[-1]) @ X.T).reshape(*b.shape, -1)
            A += b[..., None]
            outputs.append(A)
        return outputs

    def _backward(
        self, theta: Floats, X: Rows, outputs: list[Floats], blame: Floats, g: Floats
    ) -> None:
        """Add the rows' gradients to g. `blame` is d loss / d scores, shaped as the scores are."""
        for layer, (db, dW) in reversed(list(enumerate(self.layers(g)))):
            db += blame @ np.ones(blame.shape[1])
            dW += blame @ (outputs[layer - 1].T if layer else X)
            if layer:
                blame = self.layers(theta)[layer][1].T @ blame
                kernels.times_slopes(self.score)(outputs[layer - 1].ravel(), blame.ravel())

    def _blocks(self, X: Rows, theta: Floats) -> Iterator[tuple[slice, Rows]]:
        units = sum(self.hidden) + self.outputs
        return blocks(X, units * np.size(theta) // self.size, "Scoring the rows")


def blocks(X: Rows, extra: int, task: str, least: int = 64) -> Iterator[tuple[slice, Rows]]:
    """X a few rows at a time, for work that needs `extra` numbers beside each row."""
    n = X.shape[0]
    step = max(BLOCK // (1 + extra + (0 if issparse(X) else X.shape[1])), least)
    if n <= step:
        yield slice(0, n), X
        return
    for start in range(0, n, step):
        report(start / n, task)
        yield slice(start, start + step), X[start : start + step]


def dense(X: Rows) -> Floats:
    return np.asarray(X.toarray() if issparse(X) else X)


def spread_rows(n: int, most: int) -> Ints:
    """At most `most` of n rows: one from each equal stretch, so that no pattern is missed."""
    if n <= most:
        return np.arange(n)
    jitter = np.random.default_rng(0).integers(n // most, size=most)
    return np.asarray(np.arange(most) * n // most + jitter)
