"""Four losses of the margin on the same rows, and two-class softmax beside logistic regression."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from engine.arrays import Floats, Ints
from engine.classify.studies.two_classes import TwoClasses
from engine.data import Plane
from engine.formulas import losses, margins
from engine.formulas.compiler import kernel
from engine.optimize import Risk, Solver, minimize
from engine.optimize.budget import check_budget
from engine.progress import report

NAMES = ("0-1", "logistic", "hinge", "perceptron")
FRAMES = 40


def _each_row(S: Floats, y: Ints, values: Floats, slopes: Floats) -> None:
    for i in range(len(S)):
        values[i, 0] = margins.zero_one(S[i], y[i])
        values[i, 1] = losses.logistic(S[i], y[i])
        values[i, 2] = margins.hinge(S[i], y[i])
        values[i, 3] = losses.perceptron(S[i], y[i])
        margins.zero_one_gradient(S[i], y[i], slopes[i, 0:1])
        losses.logistic_gradient(S[i], y[i], slopes[i, 1:2])
        margins.hinge_gradient(S[i], y[i], slopes[i, 2:3])
        losses.perceptron_gradient(S[i], y[i], slopes[i, 3:4])


_margin_losses = kernel(_each_row)


def margin_losses(scores: Floats, y: Ints) -> tuple[Floats, Floats]:
    """Each row's losses, and their slopes in its score: a column for each of `NAMES`."""
    values, slopes = np.empty((2, len(y), len(NAMES)))
    S = np.array(scores, dtype=float).reshape(-1, 1)
    _margin_losses(S, np.array(y, dtype=np.intp), values, slopes)
    return values, slopes


@dataclass(frozen=True, eq=False)
class Margins:
    rows: TwoClasses
    epochs: Floats  # at each frame
    margins: Floats  # (frames, rows drawn)
    means: Floats  # (frames, losses), over every row
    grid: Floats  # margins at which the curves are drawn
    curves: Floats  # (grid, losses)

    def numbers(self) -> pd.DataFrame:
        return pd.DataFrame({"epoch": self.epochs, **dict(zip(NAMES, self.means.T, strict=True))})


def watch_margins(rows: TwoClasses, epochs: int = 40) -> Margins:
    """The margins while gradient descent trains logistic regression from zero."""
    risk, solver = rows.risk(), Solver.gd(epochs=epochs)
    check_budget(risk, solver)
    run = minimize(risk, solver, checkpoints=FRAMES)
    drawn, signs = rows.sample(300), 2 * rows.y - 1
    seen, means = [], []
    for frame, theta in enumerate(run.thetas):
        report(frame / len(run.thetas), "Measuring margins")
        scores = theta[0] + rows.X @ theta[1:]
        seen.append(scores[drawn] * signs[drawn])
        means.append(rows.mean(margin_losses(scores, rows.y)[0]))
    low, high = np.quantile(seen[-1], [0.02, 0.9])
    grid = np.union1d(np.linspace(min(low, -3), max(high, 4), 120), [0, 1e-9, 1])
    curves = margin_losses(grid, np.ones(len(grid), int))[0]
    return Margins(rows, run.epochs, np.array(seen), np.array(means), grid, curves)


@dataclass(frozen=True, eq=False)
class Slide:
    rows: TwoClasses
    plane: Plane
    w: Floats
    biases: Floats
    means: Floats  # (biases, losses)
    slopes: Floats  # of the means, in the bias

    @property
    def jumps(self) -> int:
        """Of the 0-1 loss: one at each row's score, unless the two classes cancel there."""
        rows = self.rows
        places = np.unique((rows.X @ self.w).round(12), return_inverse=True)[1]
        return int(np.count_nonzero(np.bincount(places, rows.weights * (2 * rows.y - 1)).round(12)))

    def numbers(self) -> pd.DataFrame:
        names = ["bias", *NAMES, *(f"{name} slope" for name in NAMES)]
        return pd.DataFrame(np.column_stack([self.biases, self.means, self.slopes]), columns=names)


def slide_boundary(rows: TwoClasses, n: int = 20, seed: int = 0) -> Slide:
    """Each mean loss on n rows as the bias alone changes, carrying the boundary across them."""
    rows = rows.take(rows.sample(n, seed))
    w = minimize(rows.risk(), Solver.gd(epochs=10)).thetas[-1][1:]
    scores = rows.X @ w
    biases = np.linspace(-scores.max() - 1, -scores.min() + 1, 393)
    each = margin_losses(np.add.outer(biases, scores), np.tile(rows.y, len(biases)))
    means, slopes = (rows.mean(v.reshape(len(biases), len(scores), -1)) for v in each)
    return Slide(rows, Plane.of(rows.X, rows.columns, direction=w), w, biases, means, slopes)


@dataclass(frozen=True, eq=False)
class Twins:
    names: list[str]  # of the weights
    epochs: Floats
    steps: tuple[float, float]  # softmax's, then logistic regression's
    softmax: Floats  # (epochs, 2, weights)
    logistic: Floats  # (epochs, weights)
    probabilities: Floats  # (2, rows drawn): softmax's and logistic regression's, at the end

    @property
    def difference(self) -> Floats:
        return self.softmax[:, 1] - self.softmax[:, 0]

    @property
    def gap(self) -> float:
        """The most that any weight of the two paths differs, at any epoch."""
        return float(np.abs(self.difference - self.logistic).max())

    def numbers(self) -> pd.DataFrame:
        return pd.DataFrame(
            {
                "weight": self.names,
                "softmax w0": self.softmax[-1, 0],
                "softmax w1": self.softmax[-1, 1],
                "w1 − w0": self.difference[-1],
                "logistic w": self.logistic[-1],
            }
        )


def softmax_twin(rows: TwoClasses, ratio: float = 2.0, epochs: int = 15) -> Twins:
    """Two-class softmax, and logistic regression with `ratio` times its step, both from zero."""
    risks = Risk(rows.X, rows.y, "softmax", classes=2, weights=rows.weights), rows.risk()
    check_budget(risks[0], Solver.gd(epochs=epochs), runs=2)
    step = float(f"{0.25 / risks[0].smoothness:.1g}")
    two = minimize(risks[0], Solver.gd(step, epochs))
    one = minimize(risks[1], Solver.gd(step * ratio, epochs))
    X = rows.X[rows.sample(200)]
    P = [r.probabilities(run.thetas[-1], X)[:, 1] for r, run in zip(risks, (two, one), strict=True)]
    both = min(len(one.thetas), len(two.thetas))
    return Twins(
        ["bias", *rows.columns], one.epochs[:both], (step, step * ratio),
        two.thetas[:both].reshape(both, 2, -1), one.thetas[:both], np.array(P),
    )  # fmt: skip
