"""The data that a family is fitted to: typed, drawn from a known truth, or a column of a table."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from engine.arrays import Floats
from engine.errors import LabError
from engine.lazy import cached_property
from engine.probability.distributions import Bernoulli, Categorical, Family, family_named
from engine.probability.distributions.base import log, present
from engine.probability.distributions.discrete import shares

Params = dict[str, float]

MOST_CHARACTERS, MOST_DRAWN = 10_000, 1_000_000
_ONES = {"h", "head", "heads", "y", "yes", "true", "success"}
_ZEROS = {"t", "tail", "tails", "n", "no", "false", "failure"}


@dataclass(frozen=True, eq=False)
class Sample:
    """Values inside a family's support.

    Categories are coded 0, 1, 2, … and have one moving parameter: p, the probability of `focus`.
    The other categories share 1 - p in proportion to their counts, which is best for every p.
    """

    family: type[Family]
    x: Floats
    weights: Floats | None = None
    name: str = "x"
    states: tuple[str, ...] = ()  # what the codes stand for
    focus: int = 0
    truth: Params | None = None
    notes: tuple[str, ...] = ()

    @property
    def n(self) -> float:
        return float(len(self.x) if self.weights is None else self.weights.sum())

    @cached_property
    def counts(self) -> Floats:
        """How often each category occurs."""
        return np.bincount(self.x.astype(int), self.weights, len(self.states)).astype(float)

    @cached_property
    def best(self) -> Params:
        """The MLE."""
        if self.family is Categorical:
            return {"p": float(self.counts[self.focus] / self.counts.sum())}
        return self.family.fit(self.x, self.weights).params

    def moving(self, state: str) -> "Sample":
        """The same categories, with p standing for the probability of `state`."""
        return replace(self, focus=self.states.index(state), truth=None)

    def log_heights(self, x: Floats, **params: Any) -> Floats:
        """The log density at each x. Parameters may be arrays."""
        if self.family is not Categorical:
            return self.family(**params).log_density(x)
        others, among = np.arange(len(self.states)) != self.focus, np.ones(len(self.states))
        among[others] = shares(self.counts[others])
        return np.asarray(
            Bernoulli(**params).log_density(x == self.focus) + log(among)[x.astype(int)]
        )

    def resized(self, n: int, seed: int = 0) -> "Sample":
        """n of the values in a random order, reused if there are too few."""
        rng = np.random.default_rng(seed)
        if self.weights is not None:
            return replace(self, x=rng.choice(self.x, n, p=shares(self.weights)), weights=None)
        return replace(self, x=np.resize(rng.permutation(self.x), n))


def sample_of(family: str, data: Any, weights: Any = None, name: str = "x") -> Sample:
    """Any list of values. For Bernoulli, two labels such as H and T stand for 1 and 0."""
    kind, given = family_named(family), len(data)
    gaps = given - int(np.count_nonzero(pd.notna(data)))
    notes = [f"{gaps:,} of the {given:,} values are missing, and are left out."] * (gaps > 0)
    x, weights = present(data, weights)
    if kind is Categorical:
        codes, found = pd.factorize(x)
        order = np.argsort(-np.bincount(codes, weights), kind="stable")
        labels = tuple(f"{s:.15g}" if isinstance(s, float) else str(s) for s in found[order])
        x = np.argsort(order)[codes].astype(float)
        return Sample(kind, x, weights, name, labels, notes=tuple(notes))
    if kind is Bernoulli and isinstance(x[0], str) and len(found := sorted(set(x), key=str)) <= 2:
        one = max(found, key=lambda s: (str(s).lower() in _ONES, str(s)))
        means = int(len(found) == 2 or str(one).lower() not in _ZEROS)
        notes.append(f"“{str(one)[:40]}” counts as {means}.")
        x = (x == one) * means
    return Sample(kind, *kind.observed(x, weights), name, notes=tuple(notes))


def typed_sample(family: str, text: str) -> Sample:
    """Values between commas or spaces. A number may be a fraction, such as 1/2, and tosses HHT."""
    if len(text) > MOST_CHARACTERS:
        raise LabError(f"Type at most {MOST_CHARACTERS:,} characters, or upload a file.")
    labels = family_named(family) is Categorical
    if family_named(family) is Bernoulli and re.fullmatch(r"[HT,;\s]+|[01,;\s]+", text.upper()):
        text = " ".join(text.upper())
    between = r"[,;\n]" if labels and re.search("[,;]", text) else r"[,;\s]"
    words = [word.strip() for word in re.split(between, text.strip("{}[]() ")) if word.strip()]
    return sample_of(family, words if labels else [_number(word) for word in words])


def _number(word: str) -> float | str:
    top, bar, bottom = word.replace("−", "-").partition("/")
    with suppress(ValueError, ZeroDivisionError):
        return float(top) / float(bottom if bar else 1)
    return word


def drawn_sample(family: str, truth: Params, n: int, seed: int = 0) -> Sample:
    """n draws from the family at `truth`. Categories are A, with probability p, and B, C and D."""
    if not 1 <= n <= MOST_DRAWN:
        raise LabError(f"Draw from 1 to {MOST_DRAWN:,} values.")
    kind, rng = family_named(family), np.random.default_rng(seed)
    if kind is not Categorical:
        return Sample(kind, kind(**truth).sample(n, rng), truth=truth)
    p = np.append(truth["p"], (1 - truth["p"]) * np.array([3, 2, 1]) / 6)
    x = Categorical(pd.RangeIndex(4), p).sample(n, rng).astype(float)
    return Sample(kind, x, states=tuple("ABCD"), truth=truth)


def column_sample(
    family: str, frame: pd.DataFrame, column: str, weight: str | None = None
) -> Sample:
    """One column of a table. `weight` names a column that counts how often each row occurred."""
    weights = None if weight is None else pd.to_numeric(frame[weight], errors="coerce").fillna(0)
    values = frame[column]
    if not pd.api.types.is_numeric_dtype(values):
        values = values.astype("str")
    return sample_of(family, values.to_numpy(na_value=np.nan), weights, str(column))


def suggest_column(family: str, frame: pd.DataFrame) -> str:
    """The first column that looks right for the family, judging by the first rows."""
    kind, head = family_named(family), frame.head(500)

    def fits(column: pd.Series) -> bool:
        try:
            return bool(column_sample(family, head, column.name).best)
        except LabError:
            return False

    def typical(column: pd.Series) -> bool:
        if kind in (Bernoulli, Categorical):
            return bool(2 <= column.nunique() <= 12)
        counts_rows = column.is_unique and column.is_monotonic_increasing
        return not counts_rows and column.nunique() > (3 if kind.discrete else 12)

    tests: list[Callable[[pd.Series], bool]] = [lambda c: typical(c) and fits(c), fits]
    suited = (name for test in tests for name in head.columns[:100] if test(head[name]))
    return str(next(suited, frame.columns[0]))
