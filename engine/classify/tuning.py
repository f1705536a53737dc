"""Choose one setting of a recipe by holdout or by k-fold cross-validation."""

from contextvars import copy_context
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd

from engine.arrays import Floats
from engine.classify.evaluation import Split, folds, row_weights
from engine.classify.polynomial import affordable
from engine.classify.recipe import Fitted, Recipe
from engine.errors import LabError
from engine.optimize.budget import MOST_WORK
from engine.progress import listening, report

GRIDS: dict[str, list[float]] = {
    "l2": [0.0001, 0.001, 0.01, 0.1, 1.0, 10.0],
    "degree": [1, 2, 3, 4, 5, 6],
    "units": [1, 2, 4, 8, 16],
}
MEASURES = ("loss", "error")


@dataclass(frozen=True, eq=False)
class Tuning:
    setting: str | None
    values: list[float]
    k: int | None
    train: Floats  # (MEASURES, values)
    held_out: Floats
    spread: Floats  # the standard deviation of `held_out` across folds
    best: int
    fitted: Fitted  # the best recipe, on all the training rows

    def numbers(self) -> pd.DataFrame:
        names = ["train loss", "train error", "held-out loss", "held-out error"]
        table = pd.DataFrame(np.vstack([self.train, self.held_out]).T, columns=names)
        table.insert(0, self.setting or "l2", self.values)
        return table.assign(chosen=table.index == self.best)


def judged_by(recipe: Recipe) -> int:
    """Which of `MEASURES` chooses the setting."""
    return 0 if recipe.probabilistic else 1


def with_value(recipe: Recipe, setting: str | None, value: float) -> Recipe:
    if setting == "units":
        return replace(recipe, hidden=(int(value),) * len(recipe.hidden))
    return replace(recipe, degree=int(value)) if setting == "degree" else replace(recipe, l2=value)


def tune(
    split: Split, recipe: Recipe, setting: str | None = "l2", k: int | None = None, seed: int = 0
) -> Tuning:
    """Try each value in `GRIDS[setting]`, and keep the one with the lowest held-out loss.

    Each is scored on the validation rows or, with `k`, on k folds of the training rows. The loss
    is steadier than a count of mistakes, and it rewards honest probabilities. A perceptron is
    judged by its mistakes, since shrinking its weights lowers its loss without changing an answer.
    """
    data, values = split.train, GRIDS[setting] if setting else [recipe.l2]
    if setting == "degree":
        values = [v for v in values if v == 1 or affordable(len(data.y), len(data.columns), int(v))]
    recipes, fits = [with_value(recipe, setting, v) for v in values], len(values) * (k or 1)
    if fits > 1 and (k or 1) * sum(each.work(data) for each in recipes) > MOST_WORK:
        raise LabError(
            f"{fits} fits on {len(data.y):,} rows of {len(data.columns):,} inputs is too much "
            f"work. {'Use the holdout, tune' if k else 'Tune'} nothing, or leave some features out."
        )
    outside, furthest = copy_context(), 0.0

    def part_of_the_whole(finished: int, done: float, _task: str) -> None:
        nonlocal furthest
        furthest = max(furthest, (finished + done) / fits)  # a fit has stages, each starting at 0
        outside.run(report, furthest, f"Fit {finished + 1} of {fits}")

    scores: list[list[Floats]] = []
    sizes = []
    for train, held in folds(data, k, seed) if k else [(data, split.held_out())]:
        sizes.append(row_weights(held).sum())
        models = []
        for each in recipes:
            with listening(partial(part_of_the_whole, len(scores))):
                report(0, "")
                models.append(fitted := each.fit(train))
                scores.append([fitted.measure(train), fitted.measure(held)])
    by_fold = np.reshape(scores, (len(sizes), len(values), 2, 2)).T  # measure, rows, value, fold
    mean = np.average(by_fold, axis=-1, weights=sizes)
    best = int(mean[judged_by(recipe), 1].argmin())
    fitted = recipes[best].fit(data) if k else models[best]
    spread = np.nan_to_num(by_fold[:, 1], posinf=0).std(axis=-1)
    return Tuning(setting, values, k, mean[:, 0], mean[:, 1], spread, best, fitted)


def chosen(tuning: Tuning) -> Fitted:
    return tuning.fitted
