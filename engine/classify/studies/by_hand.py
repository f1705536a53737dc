"""Logistic regression on one or two inputs, with weights chosen by hand."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.special import expit

from engine.arrays import Floats
from engine.classify.studies.two_classes import TwoClasses
from engine.data import Dataset, Plane

MOST_ROWS = 5000  # on which the fit is compared with the truth


@dataclass(frozen=True, eq=False)
class Board:
    """What stays put while the weights move."""

    rows: TwoClasses
    plane: Plane
    best: Floats  # the fitted bias and weights
    best_loss: float
    truth: Floats | None  # the true P(y = 1 | x) on the plane, where that is known
    truth_gap: float  # its mean distance from the fitted probability, over the rows


def set_board(data: Dataset, rows: TwoClasses, axes: tuple[int, int] | None = None) -> Board:
    """Keep two inputs of `rows`, which came from `data`, and find the best weights for them."""
    Plane.of(rows.X[:2], rows.columns, axes)  # refuses one column on both axes
    kept = list(axes or range(min(len(rows.columns), 2)))
    center, scale = data.encoding.center[kept], data.encoding.scale[kept]
    rows = replace(rows, X=rows.X[:, kept], columns=[rows.columns[j] for j in kept])
    rescaled = (center != 0) | (scale != 1)
    names = [n + " (standardised)" * bool(r) for n, r in zip(rows.columns, rescaled, strict=True)]
    plane = Plane.of(rows.X, names)
    model = rows.fit()
    board = Board(rows, plane, model.theta_, model.risk_.value(model.theta_), None, 0.0)
    if data.truth is None:
        return board

    some = rows.take(rows.sample(MOST_ROWS))
    P = data.truth.marginal(kept).posterior(np.vstack([plane.grid, some.X]) * scale + center)
    on_plane, on_rows = np.split(P[:, data.classes.index(rows.classes[1])], [len(plane.grid)])
    gap = some.mean(np.abs(on_rows - model.predict_proba(some.X)[:, 1]))
    return replace(board, truth=on_plane, truth_gap=float(gap))


@dataclass(frozen=True, eq=False)
class ByHand:
    board: Board
    theta: Floats
    scores: Floats
    losses: Floats
    gradient: Floats
    probe: Floats  # a point of the plane

    @property
    def loss(self) -> float:
        return float(self.board.rows.mean(self.losses))

    @property
    def error(self) -> float:
        return float(self.board.rows.mean(1.0 * ((self.scores > 0) != self.board.rows.y)))

    @property
    def reading(self) -> tuple[float, float, float]:
        """The probe's score, odds and probability."""
        score = float(score_of(self.theta, self.probe))
        return score, float(np.exp(min(score, 709))), float(expit(score))

    def numbers(self) -> pd.DataFrame:
        rows = self.board.rows
        inputs = {f"x: {name}": x for name, x in zip(rows.columns, rows.X.T, strict=True)}
        outputs = {"score": self.scores, "probability": expit(self.scores), "loss": self.losses}
        return pd.DataFrame({**inputs, "y": rows.y, **outputs})


def score_of(theta: Floats, X: Floats) -> Floats:
    return np.asarray(theta[0] + X @ theta[1:])


def by_hand(
    board: Board, weights: list[float], scale: float = 1.0, probe: tuple[float, float] = (1.0, 1.0)
) -> ByHand:
    """Score the rows with `weights`, the bias first, all multiplied by `scale`."""
    theta, risk, plane = scale * np.array(weights, dtype=float), board.rows.risk(), board.plane
    inside = np.clip(probe, (plane.us[0], plane.vs[0]), (plane.us[-1], plane.vs[-1]))
    scores = score_of(theta, board.rows.X)
    return ByHand(
        board, theta, scores, risk.losses(theta), risk.gradient(theta), plane.lift(inside)
    )
