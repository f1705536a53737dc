"""More parameters fit the training rows better. Do they fit new rows better?"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from math import prod

import numpy as np
import pandas as pd

from engine.arrays import Floats, Ints
from engine.data import Dataset
from engine.errors import LabError
from engine.probability.net_fitting import MAX_COLUMNS, Sample, structure
from engine.probability.parameters import Count, full_count, grouped_count, network_count
from engine.progress import report

Family = tuple[Sequence[str], Sequence[str]]  # a table's variables, and those that it is given


@dataclass(frozen=True)
class Fit:
    """Mean log-likelihoods per row."""

    count: Count
    train: float
    test: float


@dataclass(frozen=True, eq=False)
class ModelSizes:
    variables: list[str]
    train_rows: float
    test_rows: float
    fits: dict[str, Fit]

    @property
    def best(self) -> str:
        """On held-out rows. A tie goes to the smaller model."""
        return max(
            self.fits, key=lambda m: (round(self.fits[m].test, 9), -self.fits[m].count.value)
        )

    def numbers(self) -> pd.DataFrame:
        rows = [(name, fit.count.digits, fit.train, fit.test) for name, fit in self.fits.items()]
        columns = ["model", "parameters", "training log-likelihood", "held-out log-likelihood"]
        return pd.DataFrame(rows, columns=columns)


def model_sizes(
    data: Dataset,
    features: int = 7,
    bins: int = 3,
    train: float = 0.5,
    alpha: float = 1.0,
    seed: int = 0,
) -> ModelSizes:
    """Rival models of the joint of the label and the first `features` columns that can be binned.

    Every table has `alpha` added to each cell, but only the cells that hold rows are ever stored.
    """
    if not (0 < train < 1 and 0 < alpha < np.inf and 0 < features < MAX_COLUMNS):
        raise LabError(
            f"Use 1 to {MAX_COLUMNS - 1} features, some smoothing, and a training share between "
            "0 and 1."
        )
    whole = _sample(data, features, bins)
    sample = replace(whole, weights=_training_weights(whole.weights, train, seed))
    held_out = whole.weights - sample.weights
    names, sizes = list(sample.states), {v: len(own) for v, own in sample.states.items()}

    def net(shape: str) -> tuple[Count, list[Family]]:
        parents = structure(sample, shape)
        return network_count(sizes, parents), [([v], parents[v]) for v in names]

    def groups(size: int) -> tuple[Count, list[Family]]:
        own = [names[i : i + size] for i in range(0, len(names), size)]
        return grouped_count([sizes[v] for v in group] for group in own), [(g, []) for g in own]

    models = {"All independent": net("none"), "Naive Bayes": net("naive"), "Best tree": net("tree")}
    models |= {f"Groups of {size}": groups(size) for size in (2, 4, 6) if size < len(names)}
    models["Full joint"] = (full_count(sizes.values()), [(names, [])])
    fits = {}
    for i, (name, (count, families)) in enumerate(models.items()):
        report(i / len(models), "Fitting each model")
        logs = np.sum([_log_probability(sample, *family, alpha) for family in families], axis=0)
        means = (float(np.average(logs, weights=w)) for w in (sample.weights, held_out))
        fits[name] = Fit(count, *means)
    return ModelSizes(names, float(sample.weights.sum()), float(held_out.sum()), fits)


def _columns(data: Dataset) -> Iterator[pd.Series]:
    """The features. Text comes last, as whether each word occurs, the most even split first."""
    yield from (data.frame[name] for name, role in data.roles.items() if role != "text")
    if "text" in data.roles.values():
        present = data.X > 0
        for j in np.argsort(-present.var(axis=0), kind="stable")[:MAX_COLUMNS]:
            yield pd.Series(present[:, j], name=data.columns[j])


def _sample(data: Dataset, features: int, bins: int) -> Sample:
    states, codes = {data.label: tuple(data.classes)}, {data.label: data.y}
    for column in _columns(data):
        report(len(states) / (features + 1), "Cutting numbers into bins")
        with suppress(LabError):  # an id, or too many categories
            one = Sample.from_frame(column.to_frame(), [column.name], bins=bins)
            if len(one.states[column.name]) > 1 and column.name not in states:
                states, codes = states | one.states, codes | one.codes
        if len(states) > features:
            break
    if len(states) < 2:
        raise LabError("No feature has between 2 and 100 states, so there is no table to build.")
    return Sample(states, codes, np.ones(len(data.y)) if data.weights is None else data.weights)


def _training_weights(weights: Floats, share: float, seed: int) -> Floats:
    """A row that stands for many cases is itself split between training and testing."""
    rng, total = np.random.default_rng(seed), weights.sum()
    counted = (weights % 1 == 0).all() and len(weights) < total < 1e9
    units = weights.astype(int) if counted else np.ones(len(weights), int)
    taken = min(max(round(share * units.sum()), 1), units.sum() - 1)
    return np.asarray(weights * rng.multivariate_hypergeometric(units, taken) / units.clip(1))


def _log_probability(
    sample: Sample, own: Sequence[str], given: Sequence[str], alpha: float
) -> Floats:
    """ln P(own | given) at each row."""

    def matching(variables: Sequence[str]) -> Floats:
        """The training weight of the rows that agree with each row on these variables."""
        cell: Ints = np.zeros(len(sample.weights), int)
        for v in variables:
            cell = cell * len(sample.states[v]) + sample.codes[v]
            if cell.max() >= len(cell):
                cell = pd.factorize(cell)[0]
        return np.asarray(np.bincount(cell, sample.weights)[cell], dtype=float)

    cells = float(prod(len(sample.states[v]) for v in own))
    above, below = matching([*given, *own]) + alpha, matching(given) + alpha * cells
    return np.asarray(np.log(above / below))
