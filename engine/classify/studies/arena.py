"""One split of the data, on which a generative model and logistic regression are both tried."""

from copy import copy
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import log_expit, log_softmax

from engine.arrays import Floats
from engine.classify.discriminative import LogisticRegression
from engine.classify.generative import COVARIANCES, GaussianClassifier, MixedNaiveBayes, NaiveBayes
from engine.classify.studies.individuals import (
    discrete_features,
    individuals,
    is_counted,
    with_features,
    without_text,
)
from engine.data import Dataset, Plane
from engine.errors import LabError
from engine.lazy import cached_property

LOGISTIC = "Logistic regression"
FEWEST_TO_SPLIT, MOST_ROWS, MOST_WORD_ROWS, WORDS = 20, 1_000_000, 5_000, 300


@dataclass(frozen=True, eq=False)
class Fitted:
    """A model, with the training rows whose encoding it reads new rows by."""

    name: str
    model: Any
    train: Dataset
    readings: dict[int, tuple[pd.DataFrame, Any]] = field(default_factory=dict)  # by frame

    def on_first(self, m: int) -> "Fitted":
        """Refitted to the first m training rows. The encoding stays, and so do its readings."""
        X, y, weights = self.read(self.train.frame), self.train.y, self.train.weights
        model = copy(self.model).fit(X[:m], y[:m], None if weights is None else weights[:m])
        return replace(self, model=model)

    def read(self, frame: pd.DataFrame) -> Any:
        if id(frame) not in self.readings:
            self.readings[id(frame)] = frame, self._encoded(frame)
        return self.readings[id(frame)][1]

    def _encoded(self, frame: pd.DataFrame) -> Any:
        """A generative model is given the gaps. Logistic regression needs them filled."""
        if isinstance(self.model, MixedNaiveBayes):
            return frame[self.train.features]
        X = self.train.X if frame is self.train.frame else self.train.encoding.transform(frame)
        if isinstance(self.model, GaussianClassifier):
            sources = self.train.encoding.sources
            if (gaps := frame.isna()).to_numpy().any():
                return np.where(gaps[sources], np.nan, X)
        return X

    def log_posterior(self, frame: pd.DataFrame) -> Floats:
        if not isinstance(self.model, LogisticRegression):
            return np.asarray(np.maximum(self.model.predict_log_proba(self.read(frame)), -1e12))
        S = self.model.decision_function(self.read(frame))
        return np.asarray(log_expit(np.array([-S, S]).T) if S.ndim == 1 else log_softmax(S, axis=1))

    def judge(self, test: Dataset) -> tuple[float, float]:
        """The share of rows that it gets wrong, and the share that it expects to."""
        logs = self.log_posterior(test.frame)
        wrong, doubt = logs.argmax(axis=1) != test.y, -np.expm1(logs.max(axis=1))
        error, expected = np.average([wrong, doubt], axis=1, weights=test.weights)
        return float(error), float(expected)

    @property
    def parameters(self) -> int:
        """Free ones: in softmax regression one class's weights can be fixed at zero."""
        if isinstance(self.model, LogisticRegression):
            return (len(self.train.classes) - 1) * (len(self.train.columns) + 1)
        return int(self.model.n_parameters_)


@dataclass(frozen=True)
class Rivals:
    """The settings of the two models."""

    covariance: str = "diagonal"
    alpha: float = 1.0
    l2: float = 0.0


@dataclass(frozen=True, eq=False)
class Arena:
    train: Dataset
    test: Dataset  # the training rows again, if there are too few to hold any out
    discrete: list[str]
    ranked: list[str]  # the features, those that best tell the classes apart first
    axes: list[str]  # up to two numeric features, which the pictures show
    notes: list[str]
    copies: dict[str, str] = field(default_factory=dict)  # the feature that each one repeats

    @property
    def error_name(self) -> str:
        return "training error" if self.test.frame is self.train.frame else "test error"

    @property
    def is_text(self) -> bool:
        return "text" in self.train.roles.values()

    @property
    def drawn(self) -> list[str]:
        """The features that a picture can account for."""
        return self.axes + [name for name, source in self.copies.items() if source in self.axes]

    @property
    def is_whole(self) -> bool:
        return len(self.drawn) == len(self.train.features)

    def place(self, frame: pd.DataFrame) -> Floats:
        """Each row's place on the axes, in the data's own units."""
        return np.array([pd.to_numeric(frame[c], errors="coerce") for c in self.axes], float).T

    def require_plane(self) -> None:
        if not self.axes:
            raise LabError("This picture needs a numeric feature. Choose other data.")

    @cached_property
    def plane(self) -> Plane:
        self.require_plane()
        U = self.place(self.train.frame)
        return Plane.of(np.where(np.isfinite(U), U, np.nanmean(U, axis=0)), self.axes)

    @cached_property
    def grid(self) -> pd.DataFrame:
        columns = dict(zip(self.axes, self.plane.grid.T, strict=True))
        return pd.DataFrame({c: columns[self.copies.get(c, c)] for c in self.drawn})

    def fit(self, rivals: Rivals, train: Dataset | None = None) -> tuple[Fitted, Fitted]:
        train = train or self.train
        return self.fit_generative(rivals, train), fit_logistic(rivals, train)

    def fit_generative(self, rivals: Rivals, train: Dataset) -> Fitted:
        coded = [c for c in train.features if self.copies.get(c, c) in self.discrete]
        if rivals.covariance not in COVARIANCES:
            raise LabError(f"Choose a covariance from: {', '.join(COVARIANCES)}.")
        if self.is_text:
            return _fitted("Naive Bayes", NaiveBayes("multinomial", rivals.alpha), train)
        if coded and rivals.covariance == "diagonal":
            return _fitted("Naive Bayes", MixedNaiveBayes(rivals.alpha, coded), train)
        return _fitted(COVARIANCES[rivals.covariance], GaussianClassifier(rivals.covariance), train)

    def flattened(self, fitted: Fitted, rivals: Rivals) -> Fitted:
        """The same kind of model on the drawn features alone. For a Gaussian, its marginal."""
        if self.is_whole and not isinstance(fitted.model, MixedNaiveBayes):
            return fitted
        flat = with_features(fitted.train, self.drawn)
        if isinstance(fitted.model, LogisticRegression):
            return fit_logistic(rivals, flat)
        return _fitted(fitted.name, GaussianClassifier(rivals.covariance), flat)

    def with_rows(self, train: Dataset, test: pd.DataFrame, **changes: Any) -> "Arena":
        """The same arena with edited rows."""
        held = replace(self.test, frame=test, roles=train.roles, trained_on=train)
        return replace(
            self, train=train, test=train if self.test is self.train else held, **changes
        )


def fit_logistic(rivals: Rivals, train: Dataset) -> Fitted:
    return _fitted(LOGISTIC, LogisticRegression(rivals.l2), train)


def _fitted(name: str, model: Any, train: Dataset) -> Fitted:
    fitted = Fitted(name, model, train)
    model.fit(fitted.read(train.frame), train.y, train.weights)
    return fitted


def split_arena(
    data: Dataset, seed: int = 0, x: str = "", y: str = "", most: int = MOST_ROWS
) -> Arena:
    """Hold out a quarter of at most `most` rows. An axis left empty gets the best feature."""
    data, notes = without_text(data)
    if is_text := "text" in data.roles.values():
        data, most = replace(data, words=min(data.words, WORDS)), min(most, MOST_WORD_ROWS)
        notes.append(f"The features are counts of up to {data.words} of the commonest words.")
    if is_counted(data):
        total = len(data.y) if data.weights is None else data.weights.sum()
        data = individuals(data, most, seed)
        notes += [f"A random sample of {len(data.y):,} rows is used."] * bool(len(data.y) < total)
    train, test = data.split(0.25, seed) if len(data.y) >= FEWEST_TO_SPLIT else (data, data)
    if test is train or not len(test.y):
        train = test = data
        notes.append("There are too few rows to hold any out.")
    discrete, ranked = discrete_features(data), [] if is_text else _ranked(train)
    numbers = [c for c in ranked if data.roles[c] == "number" and train.frame[c].notna().any()]
    best = [c for c in numbers if c not in discrete] or numbers
    if len(best) > 2:  # a feature with few values stacks its rows on top of one another
        best.sort(key=lambda c: len(set(train.frame[c].array[:300].tolist())) < 10)
    if x and x == y:
        raise LabError("Both axes show the same column. Choose two different columns.")
    spare = sorted([c for c in best if c not in (x, y)][: (x not in numbers) + (y not in numbers)],
                   key=data.features.index)  # fmt: skip
    axes = [c if c in numbers else spare.pop(0) if spare else "" for c in (x, y)]
    return Arena(train, test, discrete, ranked, [c for c in axes if c], notes)


def separation(train: Dataset) -> Floats:
    """For each column of X, the share of its variance that lies between the class means."""
    X, y = train.X[:: len(train.y) // 5000 + 1], train.y[:: len(train.y) // 5000 + 1]
    members, X = np.eye(len(train.classes))[y], X - X.mean(axis=0)
    between = ((members.T @ X) ** 2 / np.maximum(members.sum(axis=0), 1)[:, None]).sum(axis=0)
    return np.asarray(between / np.maximum((X**2).sum(axis=0), 1e-300))


def _ranked(train: Dataset) -> list[str]:
    best_first = [train.encoding.sources[j] for j in np.argsort(-separation(train), kind="stable")]
    return list(dict.fromkeys([*best_first, *train.features]))
