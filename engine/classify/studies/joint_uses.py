"""What a model of p(x, y) can do that a model of P(y | x) cannot."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from engine.arrays import Floats, Ints
from engine.classify.studies.arena import Arena, Fitted, Rivals, fit_logistic
from engine.classify.studies.individuals import with_columns, with_features
from engine.classify.studies.side_by_side import (
    Side,
    commonest_states,
    count_states,
    side,
    table_of,
)
from engine.errors import LabError

SAMPLES, PICTURES = 500, 9


@dataclass(frozen=True, eq=False)
class Samples:
    arena: Arena
    name: str
    frame: pd.DataFrame  # in the data's own units
    y: Ints

    @property
    def states(self) -> pd.Index:
        """The commonest values of the most telling feature."""
        return commonest_states(self.arena.train.frame[self.arena.ranked[0]])

    def shares(self) -> list[Floats]:
        """Of each of `states` (a row) with each class: in the real rows, and in the sampled."""
        train, name = self.arena.train, self.arena.ranked[0]
        sets = (train.frame[name], train.y, train.weights), (self.frame[name], self.y, None)
        tables = [count_states(self.states, len(train.classes), *rows) for rows in sets]
        return [table / table.sum() for table in tables]

    def numbers(self) -> pd.DataFrame:
        train = self.arena.train
        return with_columns(self.frame, {train.label: np.array(train.classes)[self.y]})


def draw_samples(arena: Arena, rivals: Rivals, seed: int = 0) -> Samples:
    """New rows from the fitted model: a class from the prior, then features from its density."""
    if arena.is_text:
        raise LabError("To generate messages, open the Text view.")
    if rivals.covariance != "diagonal":
        arena.require_plane()
    fitted, train = arena.fit_generative(rivals, arena.train), arena.train
    X, y = fitted.model.sample(SAMPLES if train.image_shape else min(len(train.y), SAMPLES), seed)
    if not isinstance(X, pd.DataFrame):
        X = pd.DataFrame(X * train.encoding.scale + train.encoding.center, columns=train.columns)
    return Samples(arena, fitted.name, X, y)


@dataclass(frozen=True, eq=False)
class Hiding:
    arena: Arena
    feature: str
    known: list[Side]  # each model, told every feature
    hidden: list[Side]  # the generative model, logistic regression, and that refitted without it

    def numbers(self) -> pd.DataFrame:
        tables = (
            table_of(self.known).assign(hidden=False),
            table_of(self.hidden).assign(hidden=True),
        )
        return pd.concat(tables, ignore_index=True)


def hide_feature(arena: Arena, rivals: Rivals, feature: str) -> Hiding:
    """Test without one feature. A joint model sums it out, and any other must guess it."""
    others = [name for name in arena.train.features if name != feature]
    if arena.is_text or not 0 < len(others) < len(arena.train.features):
        raise LabError("Hiding a feature needs a table with at least two. Choose other data.")

    def without(frame: pd.DataFrame) -> pd.DataFrame:
        return with_columns(frame, {feature: np.nan})

    blind = replace(arena, test=replace(arena.test, frame=without(arena.test.frame)))
    known, hidden = [], []
    for fitted in arena.fit(rivals):
        flat = arena.flattened(fitted, rivals) if feature in arena.axes else None
        known.append(side(arena, fitted, flat))
        scores = flat.log_posterior(without(arena.grid)) if flat else None
        hidden.append(replace(side(blind, fitted, None), scores=scores))
    refitted = fit_logistic(rivals, with_features(arena.train, others))
    hidden.append(replace(side(arena, refitted, None), name="Logistic regression, refitted"))
    return Hiding(arena, feature, known, hidden)


@dataclass(frozen=True, eq=False)
class Shift:
    """The test rows are reweighted, so that one class makes up a given share of them."""

    arena: Arena
    target: int
    learnt: float  # its share of the training rows
    share: float
    before: Side  # the generative model with the prior that it learnt
    sides: list[Side]  # that with the new prior, and logistic regression as it was
    shares: Floats
    errors: Floats  # of each of `sides` (a column), at each of `shares`

    def numbers(self) -> pd.DataFrame:
        errors = {side.name: column for side, column in zip(self.sides, self.errors.T, strict=True)}
        return pd.DataFrame({"share": self.shares, **errors})


def shift_prior(arena: Arena, rivals: Rivals, share: float, target: int = -1) -> Shift:
    generative, logistic = arena.fit(rivals)
    test, learnt = arena.test, generative.model.priors_
    is_target = np.arange(len(learnt)) == (target := target % len(learnt))
    weights = np.ones(len(test.y)) if test.weights is None else test.weights
    theirs = test.y == target
    if not 0 < share < 1 or theirs.all() or not theirs.any():
        raise LabError("This needs a share between 0 and 1, and test rows in and out of the class.")

    def retold(fitted: Fitted, p: float) -> Fitted:
        priors = np.where(is_target, p, learnt * (1 - p) / learnt[~is_target].sum())
        return replace(fitted, model=fitted.model.with_priors(priors))

    def reweighted(p: float) -> Floats:
        each = np.where(theirs, p / weights[theirs].sum(), (1 - p) / weights[~theirs].sum())
        return np.asarray(weights * each)

    shares, rows = np.unique([*np.linspace(0.02, 0.98, 25), share]), generative.read(test.frame)
    fixed = logistic.log_posterior(test.frame).argmax(axis=1) != test.y
    errors = [
        np.array([retold(generative, p).model.predict(rows) != test.y, fixed]) @ reweighted(p)
        for p in shares
    ]
    shifted = replace(arena, test=replace(test, weights=reweighted(share)))
    flat, line = (
        arena.flattened(f, rivals) if arena.axes else None for f in (generative, logistic)
    )
    told = side(shifted, retold(generative, share), retold(flat, share) if flat else None)
    return Shift(
        arena, target, float(learnt[target]), share, side(shifted, generative, flat),
        [told, side(shifted, logistic, line)], shares, np.array(errors),
    )  # fmt: skip
