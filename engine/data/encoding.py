"""Columns to numbers, learnt from training rows alone."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from engine.arrays import Floats, Ints
from engine.data.limits import MOST_CELLS, MOST_LEVELS, MOST_WORD_CELLS
from engine.data.names import counted, fold, listed, quoted, spell
from engine.data.reading.spelling import NUMBER_GAPS
from engine.data.roles import is_sequence
from engine.errors import LabError
from engine.progress import report

WORDS = 1000  # the commonest words kept, unless asked otherwise
OTHER = "(other)"


class Encoding:
    """Numbers, then categories, then word counts, with gaps filled: X = (coded - center) / scale.

    Only numbers are standardised. Categories stay 0 or 1, and counts stay counts.
    """

    def __init__(
        self,
        frame: pd.DataFrame,
        roles: dict[str, str],
        standardize: bool,
        weights: Floats | None = None,
        words: int = WORDS,
    ) -> None:
        self.roles, self.standardize = roles, standardize
        numbers, categories, texts = (
            [c for c in roles if roles[c] == role] for role in ("number", "category", "text")
        )
        moments = {c: _moments(_numbers(frame[c]), weights) for c in numbers}
        self.means = {c: mean for c, (mean, _) in moments.items()}
        self.categories = {c: _Category(frame[c], weights) for c in categories}
        self.levels = {c: category.levels[1:] for c, category in self.categories.items()}
        affordable = MOST_WORD_CELLS // max(len(frame) * len(texts), 1)
        self.texts = {c: _Text(frame[c], max(min(words, affordable), 1)) for c in texts}

        named = [(c, c) for c in numbers]
        named += [(c, f"{c}={spell(v)}") for c, levels in self.levels.items() for v in levels]
        for c, text in self.texts.items():
            named += [(c, word if len(roles) == 1 else f"{c}: {word}") for word in text.words]
        if not named:
            raise LabError("No feature varies in these rows. Use more rows or other columns.")
        self.sources = [source for source, _ in named]  # the feature behind each column
        self.columns = [name for _, name in named]
        self.center, self.scale = np.zeros(len(named)), np.ones(len(named))
        if standardize:
            for j, (mean, deviation) in enumerate(moments.values()):
                self.center[j], self.scale[j] = mean, deviation or 1.0

    def transform(self, frame: pd.DataFrame) -> Floats:
        """Encode any rows that have the features, found by name."""
        found = self._find(frame)
        if len(frame) * len(self.columns) > MOST_CELLS:
            raise LabError(
                f"{len(frame):,} rows by {len(self.columns):,} coded columns is over the limit of "
                f"{MOST_CELLS:,} cells. Ignore some categories, or use fewer rows."
            )
        X = np.zeros((len(frame), len(self.columns)))
        for j, (c, mean) in enumerate(self.means.items()):
            x = _numbers(found[c])
            X[:, j] = (np.where(np.isfinite(x), x, mean) - self.center[j]) / self.scale[j]
        j = len(self.means)
        for c, category in self.categories.items():
            codes = category.codes(found[c])
            codes[codes < 0] = category.commonest
            rows = np.flatnonzero(codes)  # the first level is all zeros
            X[rows, j + codes[rows] - 1] = 1
            j += len(self.levels[c])
        for c, text in self.texts.items():
            counts = text.count(found[c]).tocoo()
            X[counts.row, j + counts.col] = counts.data
            j += len(text.words)
        return X

    def notes(self, frame: pd.DataFrame) -> list[str]:
        """What `transform` has to fill in for these rows."""
        return list(self._notes(self._find(frame)))

    def describe(self) -> pd.DataFrame:
        """What is done to each feature, in words."""
        steps = {}
        for j, (c, mean) in enumerate(self.means.items()):
            scaled = f"minus {self.center[j]:.4g}, over {self.scale[j]:.4g}"
            steps[c] = (scaled if self.standardize else "as it is", f"{mean:.4g}")
        for c, category in self.categories.items():
            first, *rest = map(quoted, category.levels)
            coded = f"0 or 1 for {listed(rest) or 'no other value'}, against {first}"
            steps[c] = (coded, spell(category.levels[category.commonest]))
        for c, text in self.texts.items():
            steps[c] = (f"counts of {len(text.words):,} words: {listed(text.words)}", "no words")
        rows = [(c, role, *steps[c]) for c, role in self.roles.items()]
        return pd.DataFrame(rows, columns=["feature", "role", "coded as", "a gap becomes"])

    def _find(self, frame: pd.DataFrame) -> dict[str, pd.Series]:
        names = {c: c for c in frame.columns}
        if not self.roles.keys() <= names.keys():
            loosely = {fold(str(c)): c for c in frame.columns}
            names = {c: names.get(c, loosely.get(fold(c))) for c in self.roles}
        if missing := [quoted(c) for c in self.roles if names[c] is None]:
            raise LabError(f"These rows lack columns that the model needs: {listed(missing, 12)}.")
        return {c: frame[names[c]] for c in self.roles}

    def _notes(self, found: dict[str, pd.Series]) -> Iterator[str]:
        for c, mean in self.means.items():
            if gaps := int((~np.isfinite(_numbers(found[c]))).sum()):
                yield f"{quoted(c)}: {counted(gaps, 'gap')} filled with the mean, {mean:.4g}."
        for c, category in self.categories.items():
            unknown = found[c][category.codes(found[c]) < 0]
            usual = f"the commonest value, {quoted(category.levels[category.commonest])}"
            if gaps := int(unknown.isna().sum()):
                yield f"{quoted(c)}: {counted(gaps, 'gap')} filled with {usual}."
            if unseen := [quoted(value) for value in unknown.dropna().unique()]:
                yield f"{quoted(c)}: {listed(unseen)} never came up in training; used {usual}."


class _Category:
    """A column's values in sorted order. Past MOST_LEVELS, the rarest share the last level."""

    def __init__(self, column: pd.Series, weights: Floats | None) -> None:
        codes, values = pd.factorize(column, sort=True)
        counts = np.bincount(codes + 1, weights, len(values) + 1)[1:]
        self.pooled = len(values) > MOST_LEVELS
        kept = np.sort(np.argsort(-counts, kind="stable")[: MOST_LEVELS - self.pooled])
        self.levels: list[Any] = values[kept].tolist() + [OTHER] * self.pooled or ["(none)"]
        self.commonest = int(counts[kept].argmax()) if len(kept) else 0

    def codes(self, column: pd.Series) -> Ints:
        """Each cell's place among the levels, or -1 for a gap or an unseen value."""
        exactly = {spell(level): i for i, level in enumerate(self.levels)}
        loosely = {fold(name): i for name, i in exactly.items()}
        unseen = len(self.levels) - 1 if self.pooled else -1
        codes, values = pd.factorize(column)
        places = [
            exactly[name] if name in exactly else loosely.get(fold(name), unseen)
            for name in map(spell, values.tolist())
        ]
        return np.asarray(np.array([*places, -1])[codes])


class _Text:
    """The commonest words of a column. In a sequence, a word is a letter at a place."""

    def __init__(self, column: pd.Series, most: int) -> None:
        from sklearn.feature_extraction.text import CountVectorizer

        cells = _texts(column)
        analyzer = _places if is_sequence([cell for cell in cells[:200] if cell]) else "word"
        self.counter = CountVectorizer(analyzer=analyzer)
        if analyzer == "word":
            self.counter.set_params(token_pattern=r"\w+")
        try:
            counts = self.counter.fit_transform(_reported(cells[:: len(cells) // 50_000 + 1]))
        except ValueError:
            raise LabError(f"{quoted(column.name)} has no words to count.") from None
        # Ties go by the alphabet. `max_features` would break them differently on each processor.
        kept = np.sort(np.argsort(-np.ravel(counts.sum(axis=0)), kind="stable")[:most])
        self.words: list[str] = self.counter.get_feature_names_out()[kept].tolist()
        self.counter = CountVectorizer(**self.counter.get_params() | {"vocabulary": self.words})

    def count(self, column: pd.Series) -> Any:
        return self.counter.transform(_reported(_texts(column)))


def _reported(cells: list[str]) -> Iterator[str]:
    for start in range(0, len(cells), 1000):
        report(start / len(cells), "Counting words")
        yield from cells[start : start + 1000]


def _places(sequence: str) -> list[str]:
    return [f"{place:03}{letter}" for place, letter in enumerate(sequence.lower(), 1)]


def _texts(column: pd.Series) -> list[str]:
    return list(column.astype("str").fillna("").tolist())


def _numbers(column: pd.Series) -> Floats:
    values = column if column.dtype.kind in "fiub" else pd.to_numeric(column, errors="coerce")
    if values is not column and len(
        words := column[values.isna() & column.notna() & ~column.isin(NUMBER_GAPS)]
    ):
        raise LabError(
            f"{quoted(column.name)} should hold numbers, but has {quoted(words.iloc[0])}. "
            "Correct the cell, or give the column the role category."
        )
    return np.asarray(values.to_numpy(float, na_value=np.nan))


def _moments(x: Floats, weights: Floats | None) -> tuple[float, float]:
    """The mean, and the standard deviation once gaps are filled with it."""
    known = np.isfinite(x) if weights is None else np.isfinite(x) & (weights > 0)
    seen = x if known.all() else x[known]
    if not len(seen) or (low := seen.min()) == (high := seen.max()):
        return float(seen[0]) if len(seen) else 0.0, 0.0
    unit = 2.0 ** (np.frexp(max(-low, high))[1] - 1)  # so that squares cannot overflow
    mean = np.average(seen / unit, weights=None if weights is None else weights[known])
    variance = np.average(np.where(known, x / unit - mean, 0) ** 2, weights=weights)
    return float(mean * unit), float(np.sqrt(variance) * unit)
