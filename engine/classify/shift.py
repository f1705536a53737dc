"""How a fitted model fares when its rows stop resembling the ones it was trained on."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.stats import rankdata

from engine.arrays import Floats, Ints
from engine.classify.evaluation import Split, class_shares, decide, row_weights
from engine.classify.recipe import Fitted
from engine.data import Dataset
from engine.errors import LabError
from engine.progress import report

STEPS = 41
BINS = 16
TILT = 4.0  # at most, the highest row is e^4 times as likely as the lowest


@dataclass(frozen=True, eq=False)
class Shift:
    kind: str
    subject: str  # the column or the class that moves
    amounts: Floats
    errors: Floats
    baselines: Floats  # of always answering with training's majority class
    start: int  # the step at which nothing has shifted
    places: Floats | list[str]  # the middles of the bins, or the classes
    before: Floats  # the training rows' share at each place
    after: Floats  # (steps, places)

    @property
    def worst(self) -> int:
        return int(self.errors.argmax())

    def numbers(self) -> pd.DataFrame:
        columns = {"error": self.errors, "majority-class error": self.baselines}
        return pd.DataFrame({"shift": self.amounts, **columns})


def _rates(wrong: Floats | Ints, weights: Floats) -> Floats:
    return np.asarray((wrong * weights).sum(axis=-1) / weights.sum(axis=-1))


def _baselines(fitted: Fitted, rows: Dataset, weights: Floats) -> Floats:
    return _rates(rows.y != class_shares(fitted.train).argmax(), weights)


def shift_balance(
    fitted: Fitted, split: Split, c: int = 1, threshold: float = 0.5, test: bool = False
) -> Shift:
    """Reweight the held-out rows so that class c is rarer or commoner. P(x | y) stays."""
    rows = split.held_out(test)
    mine, now = rows.y == c, class_shares(rows)[c]
    if mine.all() or not mine.any():
        raise LabError("The held-out rows need both this class and another. Choose another class.")
    shares = np.linspace(0, 1, STEPS)
    shares[start := int(np.abs(shares - now).argmin())] = now
    factors = np.where(mine, shares[:, None] / now, (1 - shares[:, None]) / (1 - now))
    weights = row_weights(rows) * factors
    errors = _rates(decide(fitted.probabilities(rows.X), threshold) != rows.y, weights)
    after = np.array([np.bincount(rows.y, w, len(rows.classes)) / w.sum() for w in weights])
    return Shift(
        "balance", rows.classes[c], shares, errors, _baselines(fitted, rows, weights), start,
        rows.classes, class_shares(fitted.train), after,
    )  # fmt: skip


def shift_input(
    fitted: Fitted,
    split: Split,
    column: int = 0,
    drift: bool = False,
    threshold: float = 0.5,
    test: bool = False,
) -> Shift:
    """Reweight the held-out rows toward low or high values of one input, so that P(y | x) stays.

    With `drift`, add up to two standard deviations to the input instead, as a faulty gauge would.
    """
    rows, train, steps = split.held_out(test), fitted.train, np.linspace(-1, 1, STEPS)[:, None]
    center, scale = train.encoding.center[column], train.encoding.scale[column]
    x, seen = rows.X[:, column], train.X[:, column]
    weights = row_weights(rows) * np.exp(TILT * steps * (not drift) * rankdata(x) / len(x))
    moved = x + 2 * steps * drift * (seen.std() or 1.0)
    X, wrong = rows.X.copy(), []
    for step, values in enumerate(moved if drift else [x]):
        report(step / STEPS, "Shifting")
        X[:, column] = values
        wrong.append(decide(fitted.probabilities(X), threshold) != rows.y)
    means = _rates(moved, weights) * scale

    low, high = np.quantile(np.concatenate([seen, moved[0], moved[-1]]), [0.005, 0.995])
    edges = np.histogram_bin_edges([low, high], BINS * (1 + drift))
    middles = (edges[1:] + edges[:-1]) / 2 * scale + center

    def shares(values: Floats, w: Floats) -> Floats:
        return np.asarray(np.histogram(values.clip(low, high), edges, weights=w)[0] / w.sum())

    return Shift(
        "drift" if drift else "covariate", train.columns[column],
        means - means[STEPS // 2], _rates(np.array(wrong), weights),
        _baselines(fitted, rows, weights), STEPS // 2, middles,
        shares(seen, row_weights(train)), np.array(list(map(shares, moved, weights))),
    )  # fmt: skip


def shiftable(fitted: Fitted, drift: bool = False) -> list[str]:
    """The inputs, those that move the first layer most first. Only numbers can drift."""
    data = fitted.train
    pull = np.abs(fitted.model.coef_[:, : len(data.columns)]).sum(axis=0) * data.X.std(axis=0)
    roles = [data.roles[source] for source in data.encoding.sources]
    return [data.columns[j] for j in np.argsort(-pull) if roles[j] == "number" or not drift]
