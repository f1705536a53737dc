"""A table with a label."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from engine.arrays import Floats, Ints
from engine.data.encoding import WORDS, Encoding
from engine.data.limits import MOST_CLASSES
from engine.data.names import counted, listed, quoted, spell
from engine.data.roles import (
    FEATURE_ROLES,
    ROLES,
    gives_away,
    is_measurement,
    is_number,
    propose_label,
    propose_role,
    propose_weight,
)
from engine.data.truth import Truth
from engine.errors import LabError
from engine.lazy import cached_property


@dataclass(frozen=True, eq=False)
class Dataset:
    frame: pd.DataFrame  # the labelled rows as read, gaps and unused columns included
    label: str
    roles: dict[str, str]  # each feature's: "number", "category" or "text"
    classes: list[str]
    y: Ints  # positions in `classes`
    weights: Floats | None = None
    standardize: bool = True
    truth: Truth | None = None
    unlabelled: pd.DataFrame | None = None  # the rows left out for having no label
    trained_on: "Dataset | None" = None  # whose encoding these rows borrow
    image_shape: tuple[int, int] | None = None  # if each row of X is a picture
    words: int = WORDS  # the most words counted in a text column
    weight: str | None = None  # the column that `weights` came from
    notes: list[str] = field(default_factory=list)  # each thing left out or assumed
    title: str = ""
    credit: str = ""

    @classmethod
    def from_frame(
        cls,
        frame: pd.DataFrame,
        label: str | None = None,
        features: Sequence[str] | None = None,
        standardize: bool = True,
        roles: Mapping[str, str] | None = None,
        threshold: float | None = None,
        words: int = WORDS,
    ) -> "Dataset":
        """Whatever is not given is proposed, and `notes` says what that left out.

        `roles` maps columns to "number", "category", "text", "label", "weight" or "ignored".
        `threshold` splits a numeric label into two classes: at most that value, and above it.
        """
        frame, given = frame.rename(columns=str), dict(roles or {})
        _check_names(frame, label, features, given)
        label = _only("label", given) if label is None else str(label)
        notes = []
        if label is None:
            label = propose_label(
                frame.drop(columns=list(given)) if given.keys() < {*frame} else frame
            )
            notes.append(f"Took {quoted(label)} as the label.")
        weight = _only("weight", given)
        if weight is None and (found := propose_weight(frame)):
            weight = None if found in (label, *given, *(features or ())) else found

        known = frame[label].notna().to_numpy()
        unlabelled = frame[~known]
        if len(unlabelled):
            notes.append(f"Left out {counted(len(unlabelled), 'row')} with no {quoted(label)}.")
            frame = frame[known]
        weights = None
        if weight is not None:
            weights = _weights(frame[weight])
            notes.append(f"Each row counts as many times as {quoted(weight)} says.")
            if empty := int((weights == 0).sum()):
                notes.append(f"Left out {counted(empty, 'row')} of weight 0.")
                frame, weights = frame[weights > 0], weights[weights > 0]
        y, classes = _classes(frame[label], threshold)
        names = [
            c for c in map(str, frame if features is None else features) if c not in (label, weight)
        ]
        used, left_out = _feature_roles(frame, names, given, insist=features is not None)
        return cls(
            frame, label, used, classes, y, weights, standardize,
            unlabelled=unlabelled, words=words, weight=weight, notes=notes + left_out,
        )  # fmt: skip

    @classmethod
    def from_points(cls, X: ArrayLike, y: ArrayLike, standardize: bool = False) -> "Dataset":
        """Numeric features x1, x2, …, every one of them kept, and the label y."""
        points = np.asarray(X, float).reshape(len(np.asarray(y)), -1)
        names = [f"x{j + 1}" for j in range(points.shape[1])]
        frame = pd.DataFrame(points, columns=names).assign(y=np.asarray(y))
        return cls.from_frame(frame, "y", None, standardize, dict.fromkeys(names, "number"))

    @property
    def features(self) -> list[str]:
        return list(self.roles)

    @cached_property
    def encoding(self) -> Encoding:
        if self.trained_on is not None:
            return self.trained_on.encoding
        return Encoding(self.frame, self.roles, self.standardize, self.weights, self.words)

    @cached_property
    def X(self) -> Floats:
        return self.encoding.transform(self.frame)

    @property
    def columns(self) -> list[str]:
        """The name of each column of X."""
        return self.encoding.columns

    @cached_property
    def counts(self) -> Ints | None:
        """The weights, if each is a whole number of individuals."""
        if self.weights is None or (self.weights % 1).any() or self.weights.sum() >= 1e9:
            return None
        return self.weights.astype(np.int64)

    @property
    def size(self) -> int:
        """How many rows there would be with the counts written out."""
        return len(self.y) if self.counts is None else int(self.counts.sum())

    @cached_property
    def gaps(self) -> int:
        """How many cells of the features are filled in. `encoding.notes` says with what."""
        return sum(int(self.frame[c].isna().sum()) for c in self.roles)

    @cached_property
    def warnings(self) -> list[str]:
        """Features that give the label away."""
        return [
            f"{quoted(c)} gives the label away: on its own it gets every row right. "
            "Ignore it unless it would be known before the label."
            for c, role in self.roles.items()
            if gives_away(self.frame[c], role, self.y)
        ]

    def take(self, rows: Ints, like: "Dataset | None" = None) -> "Dataset":
        """These rows, encoded as `like` is, or else by their own statistics."""
        weights = None if self.weights is None else self.weights[rows]
        return replace(
            self, frame=self.frame.iloc[rows], y=self.y[rows], weights=weights, trained_on=like
        )

    def recount(self, counts: Ints, like: "Dataset | None" = None) -> "Dataset":
        """As `take`, for a table of counts: this many individuals from each row."""
        return replace(self, weights=counts.astype(float)).take(np.flatnonzero(counts), like)

    def split(self, test: float = 0.25, seed: int = 0) -> tuple["Dataset", "Dataset"]:
        """Training and test rows, each class in proportion and always present in training.

        Both use an encoding fitted on the training rows. A row's count is shared between them.
        """
        if not 0 <= test < 1:
            raise LabError("The share of rows held out must be at least 0 and less than 1.")
        rng = np.random.default_rng(seed)
        if self.counts is not None:
            out = np.zeros_like(self.counts)
            for c in np.unique(self.y):
                mine = self.counts[self.y == c]
                wanted = min(round(test * mine.sum()), mine.sum() - 1)
                out[self.y == c] = rng.multivariate_hypergeometric(mine, wanted)
            train = self.recount(self.counts - out)
            return train, self.recount(out, like=train)
        turn = np.empty(len(self.y))  # how far down its class's shuffled queue each row stands
        for c in np.flatnonzero(np.bincount(self.y)):
            rows = rng.permutation(np.flatnonzero(self.y == c))
            turn[rows] = (np.arange(len(rows)) + rng.random()) / len(rows)
            turn[rows[-1]] = np.inf
        count = min(max(round(test * len(turn)), test > 0), int(np.isfinite(turn).sum()))
        held = np.zeros(len(turn), bool)
        held[np.argpartition(turn, count)[:count]] = True
        train = self.take(np.flatnonzero(~held))
        return train, self.take(np.flatnonzero(held), like=train)


def _check_names(
    frame: pd.DataFrame, label: str | None, features: Sequence[str] | None, given: dict[str, str]
) -> None:
    if frame.empty:
        raise LabError("The table has no rows yet.")
    if len(twice := frame.columns[frame.columns.duplicated()]):
        raise LabError(f"Two columns are called {quoted(twice[0])}. Rename one.")
    for name in [label, *(() if features is None else features), *given]:
        if name is not None and str(name) not in frame.columns:
            columns = listed(map(quoted, frame.columns), 12)
            raise LabError(f"There is no column {quoted(name)}. The columns are {columns}.")
    if label is not None and features is not None and label in features:
        raise LabError(f"{quoted(label)} is the label, so it cannot be a feature too.")
    for role in given.values():
        if role not in ROLES:
            raise LabError(f"{quoted(role)} is not a role. Choose from {', '.join(ROLES)}.")


def _only(role: str, given: dict[str, str]) -> str | None:
    names = [name for name in given if given[name] == role]
    if len(names) > 1:
        raise LabError(f"Only one column can be the {role}, not {listed(map(quoted, names))}.")
    return names[0] if names else None


def _weights(column: pd.Series) -> Floats:
    if not is_number(column) or column.hasnans or not column.between(0, 1e15).all():
        raise LabError(f"To be a weight, {quoted(column.name)} needs 0 or more in every row.")
    return np.asarray(column, float)


def _classes(column: pd.Series, threshold: float | None) -> tuple[Ints, list[str]]:
    name = quoted(column.name)
    if threshold is not None:
        if not is_number(column):
            raise LabError(f"Only a numeric label can be split at a threshold, and {name} is not.")
        y = (column > threshold).to_numpy(int)
        if y.all() or not y.any():
            ends = f"from {column.min():g} to {column.max():g}"
            raise LabError(f"{name} runs {ends}. Choose a threshold between the two.")
        return y, [f"≤ {threshold:.10g}", f"> {threshold:.10g}"]
    if is_measurement(column):
        raise LabError(
            f"{name} has {column.nunique():,} different numbers, too many to be classes. Split "
            f"it at a threshold, such as its median, {column.median():g}, or choose another label."
        )
    y, values = pd.factorize(column, sort=True)
    if len(values) < 2:
        has = "only one class" if len(values) else "no values"
        raise LabError(f"{name} has {has}. A classifier needs at least two classes.")
    if len(values) > MOST_CLASSES:
        raise LabError(
            f"{name} has {len(values):,} different values, and the limit is {MOST_CLASSES} "
            "classes. Choose another label."
        )
    return y, [spell(value) for value in values]


def _feature_roles(
    frame: pd.DataFrame, names: list[str], given: dict[str, str], insist: bool
) -> tuple[dict[str, str], list[str]]:
    """The role of each column that is used, and a note for those that are not."""
    for alone in (False, True):
        used, reasons = {}, defaultdict(list)
        for name in names:
            role, why = (
                (given[name], "as asked")
                if name in given
                else propose_role(frame[name], alone or len(names) == 1)
            )
            if role == "ignored" and insist and name not in given:
                role = "number" if is_number(frame[name]) else "category"
            if role in FEATURE_ROLES:
                used[name] = role
            else:
                reasons[why].append(quoted(name))
        notes = [f"Left out {listed(columns, 12)}: {why}." for why, columns in reasons.items()]
        if used:
            return used, notes
    raise LabError(" ".join(["The table has no usable feature besides the label.", *notes]))
