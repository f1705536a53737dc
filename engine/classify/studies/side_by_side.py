"""The same rows through a generative model and through logistic regression."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from engine.arrays import Floats, Ints
from engine.classify.generative import COVARIANCES
from engine.classify.studies.arena import Arena, Fitted, Rivals, fit_logistic, separation
from engine.data import Dataset
from engine.data.names import spell
from engine.errors import LabError
from engine.probability.distributions.discrete import shares
from engine.probability.distributions.joint import MultivariateGaussian
from engine.progress import report

FRAMES, MOST_ARRIVALS, MOST_STATES = 24, 1_000, 12


@dataclass(frozen=True, eq=False)
class Side:
    """How one model did."""

    name: str
    error: float
    expected_error: float  # by its own probabilities
    parameters: int
    scores: Floats | None  # log P(class | x) on the arena's plane, if there is one

    @property
    def called(self) -> str:
        """Its name, in the middle of a sentence."""
        return in_sentence(self.name)


def in_sentence(name: str) -> str:
    return name if name.isupper() else name[0].lower() + name[1:].replace(",", " with")


def side(arena: Arena, fitted: Fitted, flat: Fitted | None) -> Side:
    scores = flat.log_posterior(arena.grid) if flat else None
    return Side(fitted.name, *fitted.judge(arena.test), fitted.parameters, scores)


def sides(arena: Arena, rivals: Rivals) -> list[Side]:
    return [
        side(arena, fitted, arena.flattened(fitted, rivals) if arena.axes else None)
        for fitted in arena.fit(rivals)
    ]


def table_of(sides: list[Side]) -> pd.DataFrame:
    rows = [(s.name, s.error, s.expected_error, s.parameters) for s in sides]
    return pd.DataFrame(rows, columns=["model", "error", "expected error", "parameters"])


@dataclass(frozen=True, eq=False)
class Best:
    """What the true distribution allows."""

    error: float  # on the test rows
    long_run_error: float
    scores: Floats


def best_possible(arena: Arena) -> Best | None:
    test = arena.test
    if not (truth := test.truth):
        return None
    inputs = test.frame.drop(columns=test.label)
    wrong = truth.posterior(inputs.to_numpy(float)).argmax(axis=1) != test.y
    flat = truth.marginal(inputs.columns.get_indexer(arena.axes))
    scores = np.log(flat.posterior(arena.plane.grid) + 1e-300)
    return Best(float(wrong.mean()), truth.lowest_error, scores)


@dataclass(frozen=True, eq=False)
class Tally:
    """One discrete feature. Each table has a row for each state and a column for each class."""

    feature: str
    states: list[str]
    likelihoods: Floats  # P(state | class), by naive Bayes
    posteriors: list[Floats]  # P(class | state), by each model
    counted: Floats  # the same, as shares of the training rows


@dataclass(frozen=True, eq=False)
class Comparison:
    arena: Arena
    sides: list[Side]
    priors: Floats
    densities: list[MultivariateGaussian]  # of each class, on the plane
    tally: Tally | None  # in place of the plane, if no feature is continuous
    best: Best | None
    notes: list[str]

    def numbers(self) -> pd.DataFrame:
        return table_of(self.sides)


def compare(arena: Arena, rivals: Rivals) -> Comparison:
    generative, logistic = arena.fit(rivals)
    notes = generative.model.notes(generative.read(arena.test.frame.iloc[:2000]))
    if not arena.is_text and arena.train.frame[arena.train.features].isna().to_numpy().any():
        called = in_sentence(generative.name)
        notes.append(f"Gaps are filled only for logistic regression: {called} leaves them out.")
    if logistic.model.trajectory_.status == "no-minimum":
        notes.append(
            "A plane separates some of the training rows, so logistic regression has no best "
            "weights and was stopped on the way. An L2 penalty gives it a minimum."
        )
    counted = rivals.covariance == "diagonal" and set(arena.axes) <= set(arena.discrete)
    if counted or not arena.axes:
        both = [side(arena, fitted, None) for fitted in (generative, logistic)]
        tally = _tally(arena, rivals)
        return Comparison(arena, both, generative.model.priors_, [], tally, None, notes)
    flat = arena.flattened(generative, rivals)
    both = [side(arena, generative, flat), side(arena, logistic, arena.flattened(logistic, rivals))]
    densities, best = _on_axes(arena, flat), best_possible(arena)
    return Comparison(arena, both, generative.model.priors_, densities, None, best, notes)


def _on_axes(arena: Arena, flat: Fitted) -> list[MultivariateGaussian]:
    encoding = flat.train.encoding
    at = [encoding.sources.index(name) for name in arena.axes]
    centre, scale = encoding.center[at], encoding.scale[at]
    marginals = (density.marginal(at) for density in flat.model.densities_)
    return [
        MultivariateGaussian(d.mean * scale + centre, d.covariance * np.outer(scale, scale))
        for d in marginals
    ]


def _tally(arena: Arena, rivals: Rivals) -> Tally:
    """Both models refitted to the most telling feature, or word."""
    train = arena.train
    if arena.is_text:
        j = int(separation(train).argmax())
        usual = int(train.X[:, j].mean())  # in a long text, a common word is never absent
        name = f"uses of “{train.columns[j]}”"
        column = np.where(
            train.X[:, j] > usual, f"over {usual}", f"{usual}{' or fewer' * bool(usual)}"
        )
    else:
        name, column = arena.ranked[0], train.frame[arena.ranked[0]].array
    one = replace(train, frame=pd.DataFrame({name: column}), roles={name: "category"})
    models = replace(arena, train=one, discrete=[name]).fit(replace(rivals, covariance="diagonal"))
    states = commonest_states(one.frame[name])
    rows = pd.DataFrame({name: states})
    return Tally(
        name,
        [spell(state) for state in states],
        np.exp(models[0].model.class_log_likelihoods(rows)),
        [np.exp(fitted.log_posterior(rows)) for fitted in models],
        shares(count_states(states, len(train.classes), one.frame[name], train.y, train.weights)),
    )


def commonest_states(column: pd.Series) -> pd.Index:
    return column.value_counts().index[:MOST_STATES].sort_values()


def count_states(states: pd.Index, k: int, x: pd.Series, y: Ints, weights: Floats | None) -> Floats:
    """How many rows have each state (a row of the table) and each of k classes (a column)."""
    cells = (states.get_indexer(x) + 1) * k + y
    return np.bincount(cells, weights, (len(states) + 1) * k)[k:].reshape(-1, k).astype(float)


@dataclass(frozen=True, eq=False)
class Ladder:
    arena: Arena
    sides: list[Side]  # each covariance, then logistic regression
    best: Best | None

    def numbers(self) -> pd.DataFrame:
        return table_of(self.sides)


def climb_ladder(arena: Arena, rivals: Rivals) -> Ladder:
    """Every covariance, from the identity to a whole matrix for each class."""
    arena.require_plane()
    rungs = []
    for i, covariance in enumerate(COVARIANCES):
        report(i / 6, "Fitting each covariance")
        rung = replace(rivals, covariance=covariance)
        fitted = arena.fit_generative(rung, arena.train)
        rungs.append(side(arena, fitted, arena.flattened(fitted, rung)))
    logistic = fit_logistic(rivals, arena.train)
    rungs.append(side(arena, logistic, arena.flattened(logistic, rivals)))
    return Ladder(arena, rungs, best_possible(arena))


@dataclass(frozen=True, eq=False)
class Arrivals:
    arena: Arena
    rows: Dataset  # in order of arrival
    sizes: list[int]
    stages: list[list[Side]]  # both models, at each size
    best: Best | None

    def numbers(self) -> pd.DataFrame:
        tables = zip(self.sizes, map(table_of, self.stages), strict=True)
        return pd.concat([table.assign(rows=m) for m, table in tables], ignore_index=True)


def watch_arrivals(arena: Arena, rivals: Rivals, seed: int = 0) -> Arrivals:
    """Refit both models as training rows arrive at random, two of each class coming first."""
    train, rng = arena.train, np.random.default_rng(seed)
    arena.require_plane()
    order = rng.permutation(len(train.y))
    early = pd.Series(train.y[order]).groupby(train.y[order]).cumcount().to_numpy() < 2
    rows = train.take(order[np.argsort(~early, kind="stable")][:MOST_ARRIVALS], like=train)
    if early.sum() >= len(rows.y):
        raise LabError("There are too few rows to watch them arrive. Add some.")
    sizes = sorted({round(m) for m in np.geomspace(early.sum(), len(rows.y), FRAMES).tolist()})
    stages, fits = [], [(f, arena.flattened(f, rivals)) for f in arena.fit(rivals, rows)]
    for i, m in enumerate(sizes):
        report(i / len(sizes), "Refitting as rows arrive")
        stage = []
        for whole, flat in fits:
            now = whole.on_first(m)
            stage.append(side(arena, now, now if flat is whole else flat.on_first(m)))
        stages.append(stage)
    return Arrivals(arena, rows, sizes, stages, best_possible(arena))
