"""Honest scores: splits, cross-validation, and a report on held-out rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.special import softmax
from sklearn.metrics import roc_curve

from engine.arrays import Floats, Ints
from engine.classify.recipe import Fitted, Recipe
from engine.data import Dataset
from engine.data.names import spell
from engine.errors import LabError
from engine.lazy import cached_property

BINS = 10  # of a calibration curve
Z95 = 1.959963984540054  # standard errors each side of a 95% interval


@dataclass(frozen=True, eq=False)
class Split:
    """Every part is encoded by what the training rows alone show."""

    train: Dataset
    validation: Dataset
    test: Dataset | None = None

    def fit(self, recipe: Recipe) -> Fitted:
        return recipe.fit(self.train)

    def held_out(self, test: bool = False) -> Dataset:
        rows = self.test if test else self.validation
        if rows is None or not len(rows.y):
            raise LabError("There are too few rows to hold any out. Add some to each class.")
        return rows


def split_rows(
    data: Dataset,
    validation: float = 0.25,
    test: float = 0.0,
    seed: int = 0,
    features: Sequence[str] | None = None,
) -> Split:
    """Hold out these shares of the rows. The test rows depend only on `test` and the seed."""
    if features is not None:
        if not features:
            raise LabError("Choose at least one feature.")
        data = replace(data, roles={f: data.roles[f] for f in data.features if f in features})
    if not test:
        return Split(*data.split(validation, seed))
    rest, sealed = data.split(test, seed)
    train, held = rest.split(validation / (1 - test), seed)
    return Split(train, held, sealed.take(np.arange(len(sealed.y)), like=train))


def split_points(data: Dataset, validation: float = 0.25, seed: int = 0) -> Split:
    """For points drawn by hand: each one's place decides its part, so a click moves no other."""
    places = data.frame[data.features].map(spell).assign(**{data.label: seed})
    held = pd.util.hash_pandas_object(places, index=False).to_numpy() / 2.0**64 < validation
    held[np.unique(data.y, return_index=True)[1]] = False  # every class is trained on
    train = data.take(np.flatnonzero(~held))
    return Split(train, data.take(np.flatnonzero(held), like=train))


def folds(data: Dataset, k: int, seed: int = 0) -> Iterator[tuple[Dataset, Dataset]]:
    """k pairs of training and held-out rows, each encoded by its own training rows.

    The rows are dealt out class by class, so that each fold gets its share even of a tiny class.
    From a table of counts, individuals are drawn at random.
    """
    n, rng = data.size, np.random.default_rng(seed)
    if not 2 <= k <= n:
        raise LabError(f"{n} rows cannot make {k} folds. Use fewer folds, or the holdout.")
    if data.counts is not None:
        left = data.counts.copy()
        for i in range(k):
            left -= (out := rng.multivariate_hypergeometric(left, left.sum() // (k - i)))
            train = data.recount(data.counts - out)
            yield train, data.recount(out, like=train)
        return
    shuffled = rng.permutation(n)
    fold = np.empty(n, int)
    fold[shuffled[np.argsort(data.y[shuffled], kind="stable")]] = np.arange(n) % k
    for i in range(k):
        train = data.take(np.flatnonzero(fold != i))
        yield train, data.take(np.flatnonzero(fold == i), like=train)


def row_weights(rows: Dataset) -> Floats:
    return np.ones(len(rows.y)) if rows.weights is None else rows.weights


def class_shares(rows: Dataset) -> Floats:
    counts = np.bincount(rows.y, row_weights(rows), len(rows.classes))
    return np.asarray(counts / counts.sum())


def decide(P: Floats, threshold: float = 0.5) -> Ints:
    """Of two classes, the second if its probability passes `threshold`. Of more, the likeliest."""
    return np.asarray((P[:, 1] > threshold).astype(int) if P.shape[1] == 2 else P.argmax(axis=1))


@dataclass(frozen=True, eq=False)
class Report:
    """How the scores S, a column for each class, fare against the labels y."""

    classes: list[str]
    S: Floats
    y: Ints
    weights: Floats
    threshold: float
    majority: int  # the commonest class in training
    probabilistic: bool = True  # whether P means anything beyond its order

    @cached_property
    def P(self) -> Floats:
        return np.asarray(softmax(self.S, axis=1))

    @cached_property
    def confusion(self) -> Floats:
        """Rows are true classes and columns are predictions."""
        k = len(self.classes)
        cells = self.y * k + decide(self.P, self.threshold)
        return np.bincount(cells, self.weights, k * k).reshape(k, k).astype(float)

    @property
    def error(self) -> float:
        return max(float(1 - self.confusion.trace() / self.weights.sum()), 0.0)

    @property
    def baseline(self) -> float:
        """The error of always answering with the majority class."""
        return float(np.average(self.y != self.majority, weights=self.weights))

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval for the error. Weights count as repeats if they are whole."""
        w, p, z = self.weights, self.error, Z95
        n = w.sum() if (w == w.round()).all() else w.sum() ** 2 / (w @ w)
        middle, half = p + z**2 / (2 * n), z * np.sqrt(p * (1 - p) / n + z**2 / (4 * n**2))
        return max((middle - half) / (1 + z**2 / n), 0.0), (middle + half) / (1 + z**2 / n)

    @cached_property
    def roc(self) -> dict[int, Floats]:
        """False and true positive rates for each class against the rest, if both sides occur."""
        curves = {}
        for c in range(len(self.classes)) if len(self.classes) > 2 else [1]:
            mine = self.y == c
            if self.weights[mine].any() and self.weights[~mine].any():
                # Log-odds keep their order where probabilities have rounded to 1.
                log_odds = self.S[:, c] - np.logaddexp.reduce(np.delete(self.S, c, 1), axis=1)
                curves[c] = np.array(roc_curve(mine, log_odds, sample_weight=self.weights)[:2])
        return curves

    @property
    def auc(self) -> float | None:
        """The area under the ROC curve, or the mean of the classes' areas."""
        areas = [np.trapezoid(tpr, fpr) for fpr, tpr in self.roc.values()]
        return float(np.mean(areas)) if areas else None

    @property
    def calibration(self) -> Floats:
        """For each occupied bin: the mean probability, how often it came true, and the rows.

        With two classes that is the second's probability, and with more the likeliest class's.
        """
        claim = self.P.argmax(axis=1) if len(self.classes) > 2 else np.ones(len(self.y), int)
        p = self.P[np.arange(len(claim)), claim]
        bins = np.searchsorted(np.arange(1, BINS) / BINS, p)
        said, true, rows = (np.bincount(bins, self.weights * v) for v in (p, self.y == claim, 1))
        full = rows > 0
        return np.array([said[full] / rows[full], true[full] / rows[full], rows[full]])

    def numbers(self) -> pd.DataFrame:
        summary = {"error": self.error, "majority-class error": self.baseline, "AUC": self.auc}
        cells = [
            (f"true {self.classes[i]}, predicted {self.classes[j]}", count)
            for (i, j), count in np.ndenumerate(self.confusion)
        ]
        return pd.DataFrame([*summary.items(), *cells], columns=["measure", "value"])


def assess(fitted: Fitted, split: Split, threshold: float = 0.5, test: bool = False) -> Report:
    """On the validation rows, or the test rows if asked."""
    rows = split.held_out(test)
    majority = int(class_shares(fitted.train).argmax())
    S, probabilistic = fitted.scores(rows.X), fitted.recipe.probabilistic
    return Report(rows.classes, S, rows.y, row_weights(rows), threshold, majority, probabilistic)
