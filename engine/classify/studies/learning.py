"""Naive Bayes against logistic regression as training rows are added (Ng and Jordan, 2001)."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtrit
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from engine.arrays import Floats, Ints
from engine.classify.curves import split_errors, standard_error, summarise
from engine.classify.discriminative import LogisticRegression
from engine.classify.generative import GaussianClassifier, MixedNaiveBayes, NaiveBayes
from engine.classify.separator import RandomSeparator
from engine.classify.studies.individuals import (
    discrete_features,
    individuals,
    with_features,
    without_text,
)
from engine.data import Dataset
from engine.errors import LabError

BAYES, LOGISTIC = "Naive Bayes", "Logistic regression"
MOST_ROWS, MOST_INPUTS, WORDS = 3_000, 300, 100
MOST_WORK = 2e10  # roughly the products in all the logistic fits: about ten seconds
DOUBT = 0.001  # the chance, at one size, of taking noise for a lead
LEAST_LEAD = 0.0025  # a smaller one is as likely a quirk of these rows as of their source


@dataclass(frozen=True, eq=False)
class Experiment:
    """Each trial is the two models, with the table that each reads."""

    trials: dict[int, dict[str, tuple[Any, Any]]]  # by the number of features
    y: Ints
    sizes: list[int]
    repeats: int
    seed: int
    bayes_error: float | None  # on these rows, where the truth is known
    notes: list[str]


def plan_curves(
    data: Dataset,
    l2: float | None = None,
    largest: int = 200,
    repeats: int = 1000,
    seed: int = 0,
    target: int = -1,
    inputs: str = "all",
    shared_variance: bool = True,
    useless: tuple[int, ...] = (0,),
) -> Experiment:
    """Class `target` against the rest. With `l2=None`, logistic regression is the paper's.

    `inputs` is "all", "continuous" or "discrete". There is a trial for each number of `useless`
    features to add: copies of real ones, shuffled so that they say nothing of the class.
    """
    (data, notes), rng = without_text(data), np.random.default_rng(seed)
    total = len(data.y) if data.weights is None else data.weights.sum()
    data = individuals(data, MOST_ROWS, seed)
    if len(data.y) < total:
        notes.append(f"The splits are of a random sample of {len(data.y):,} rows.")
    discrete, target = discrete_features(data), target % len(data.classes)
    if inputs != "all":
        wanted = [c for c in data.features if (c in discrete) == (inputs == "discrete")]
        data = with_features(data, wanted)
    if is_text := "text" in data.roles.values():
        data, aside = replace(data, words=WORDS).split(0.25, seed)
        data = replace(data, trained_on=replace(aside, trained_on=None))
        table = pd.DataFrame(data.X)
        notes.append(f"The {table.shape[1]} words were chosen on a quarter of the rows, set aside.")
    else:
        table = data.frame[data.features].reset_index(drop=True)

    trials, y = {}, (data.y == target).astype(np.intp)
    for extra in useless:
        sources = [*table, *(table.columns[j % table.shape[1]] for j in range(extra))]
        columns = [table[c].to_numpy() for c in sources]
        columns[table.shape[1] :] = map(rng.permutation, columns[table.shape[1] :])
        coded = [j for j, c in enumerate(sources) if c in discrete]
        codes, X = _as_numbers(columns, coded)
        bayes = _naive_bayes(coded, is_text, shared_variance)
        trials[len(columns)] = {BAYES: (bayes, codes), LOGISTIC: (_logistic(l2, is_text), X)}

    sizes = _sizes(len(y), largest)
    widths = [trial[LOGISTIC][1].shape[1] + 1 for trial in trials.values()]
    work = sum((m + d) * d * (d + 60) for m in sizes for d in widths)
    if repeats > (affordable := max(round(int(MOST_WORK / work), -1), 20)):
        notes.append(f"With this many inputs the run stops at {affordable} splits.")
    best = None
    if data.truth:
        P = data.truth.posterior(data.frame.drop(columns=data.label).to_numpy(float))
        best = float(np.mean((P[:, target] > 0.5) != y))
    return Experiment(trials, y, sizes, min(repeats, affordable), seed, best, notes)


def _as_numbers(columns: list[Any], coded: list[int]) -> tuple[Floats, Floats]:
    """The table with a code for each category, and with a 0/1 column for each. Gaps stay NaN."""
    plain, blocks = [], []
    for j, column in enumerate(columns):
        if j in coded:
            codes, states = pd.factorize(column)
            gaps = np.where(codes < 0, np.nan, 0)
            plain.append(codes + gaps)
            flagged = np.arange(len(states) == 2, min(len(states), MOST_INPUTS + 1))
            blocks.append((codes[:, None] == flagged) + gaps[:, None])
        else:
            numbers = np.asarray(pd.to_numeric(column, errors="coerce"), float)
            plain.append(np.where(np.isfinite(numbers), numbers, np.nan))
            blocks.append(plain[-1][:, None])
    if sum(block.shape[1] for block in blocks) > MOST_INPUTS:
        raise LabError(
            f"Learning curves take at most {MOST_INPUTS} inputs, with each value of a category "
            "counted as one. Ignore some columns."
        )
    return np.column_stack(plain), np.hstack(blocks)


def _naive_bayes(coded: list[int], is_text: bool, shared_variance: bool) -> Any:
    if is_text:
        return NaiveBayes("multinomial", prior_alpha=1.0)
    if coded:
        return MixedNaiveBayes(categorical=coded, prior_alpha=1.0)
    return GaussianClassifier("shared-diagonal" if shared_variance else "diagonal", prior_alpha=1.0)


def _logistic(l2: float | None, is_text: bool) -> Any:
    """Gaps are filled and columns scaled within each split, from its training rows alone."""
    model = RandomSeparator() if l2 is None else LogisticRegression(l2)
    scaler = MinMaxScaler() if l2 is None else StandardScaler()
    return (
        model if is_text else make_pipeline(SimpleImputer(keep_empty_features=True), scaler, model)
    )


def _sizes(n: int, largest: int) -> list[int]:
    """Up to ten sizes, evenly spread on a log axis, leaving a fifth of the rows to test on."""
    top = min(largest, int(0.8 * n))
    if top < 3:
        raise LabError("A learning curve needs at least four rows. Add some.")
    return sorted({round(m) for m in np.geomspace(4 if top > 10 else 2, top, 10).tolist()})


@dataclass(frozen=True, eq=False)
class Rivalry:
    """Both models' errors on the same splits: a row for each size and a column for each split."""

    sizes: list[int]
    errors: dict[str, Floats]

    @property
    def gaps(self) -> Floats:
        """Positive where naive Bayes did better."""
        return self.errors[LOGISTIC] - self.errors[BAYES]

    @property
    def noise(self) -> Floats:
        """How large a mean gap must be to count."""
        t = stdtrit(self.gaps.shape[1] - 1, 1 - DOUBT / 2)
        return np.asarray(np.maximum(t * standard_error(self.gaps), LEAST_LEAD))

    @property
    def leaders(self) -> list[str | None]:
        """Which model is clearly ahead at each size, if either."""
        pairs = zip(self.gaps.mean(axis=1), self.noise, strict=True)
        return [
            BAYES if gap > noise else LOGISTIC if gap < -noise else None for gap, noise in pairs
        ]

    @property
    def crossover(self) -> float | None:
        """The size at which one model's clear lead last gave way to the other's."""
        clear = [(i, name) for i, name in enumerate(self.leaders) if name]
        lost = [i for i, name in clear if name != clear[-1][1]]
        if not lost:
            return None
        gap = self.gaps.mean(axis=1)
        return self._reaching(gap * np.sign(gap[lost[-1]]), 0.0, lost[-1])

    def rows_to_reach(self, name: str, error: float) -> float | None:
        return self._reaching(self.errors[name].mean(axis=1), error, 0)

    def _reaching(self, values: Floats, level: float, start: int) -> float | None:
        """Where the values first come down to `level`, on a log axis of size."""
        for i in range(start, len(values)):
            if values[i] <= level:
                if i == start:
                    return float(self.sizes[i])
                share = (values[i - 1] - level) / (values[i - 1] - values[i])
                return float(self.sizes[i - 1] ** (1 - share) * self.sizes[i] ** share)
        return None


@dataclass(frozen=True, eq=False)
class Curves:
    experiment: Experiment
    splits: int
    rivalries: dict[int, Rivalry]  # by the number of features

    def numbers(self) -> pd.DataFrame:
        return pd.concat(
            [summarise(r.errors, r.sizes).assign(features=d) for d, r in self.rivalries.items()],
            ignore_index=True,
        )


def measure_curves(experiment: Experiment, splits: int, so_far: Curves | None = None) -> Curves:
    """The curves over the first `splits` splits. Those in `so_far` are not run again."""
    y, sizes, first = experiment.y, experiment.sizes, so_far.splits if so_far else 0
    rivalries = {}
    for d, trial in experiment.trials.items():
        errors = {}
        for name, (model, X) in trial.items():
            new = split_errors({name: model}, X, y, sizes, splits, experiment.seed, first)[name]
            errors[name] = np.hstack([so_far.rivalries[d].errors[name], new]) if so_far else new
        rivalries[d] = Rivalry(sizes, errors)
    return Curves(experiment, splits, rivalries)
