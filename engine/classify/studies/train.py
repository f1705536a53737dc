"""Watch one or two models train on the same rows, on one timeline."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from engine.arrays import Floats, Ints
from engine.classify.evaluation import Split
from engine.classify.recipe import Fitted, Recipe
from engine.classify.studies.picture import Picture
from engine.optimize.diagnosis import Diagnosis
from engine.progress import report

FRAMES = 40
MOST_ROWS = 4000  # behind each point of a curve
MEASURES = ("train loss", "train error", "validation loss", "validation error")


@dataclass(frozen=True, eq=False)
class Training:
    fitted: Fitted
    epochs: Floats
    thetas: Floats
    curves: Floats  # (MEASURES, epochs), without the last two if no row is held out
    sampled: bool  # all but the last point of each curve is then an estimate
    ending: Diagnosis

    @property
    def final(self) -> dict[str, float]:
        return dict(zip(MEASURES, self.curves[:, -1].tolist(), strict=False))


def train(split: Split, recipe: Recipe) -> Training:
    """Fit a recipe, and measure it at up to `FRAMES` checkpoints, crowded toward the start."""
    fitted = recipe.fit(split.train)
    run = fitted.model.trajectory_
    kept = np.arange(len(run.epochs))
    frames = max(FRAMES * 10 // max(len(split.train.classes), 10), 4)  # each class is an outline
    if len(kept) > frames:
        wanted = run.epochs[-1] * np.linspace(0, 1, frames) ** 2
        kept = np.unique(np.searchsorted(run.epochs, wanted))
    thetas, curves = run.thetas[kept], []
    for done, rows in enumerate(r for r in (split.train, split.validation) if len(r.y)):
        report(done / 2, "Measuring the loss")
        curves.append(fitted.history(rows, thetas, MOST_ROWS))
        if len(rows.y) > MOST_ROWS:
            curves[-1][:, -1] = fitted.measure(rows)
    sampled = len(split.train.y) > MOST_ROWS
    return Training(fitted, run.epochs[kept], thetas, np.vstack(curves), sampled, run.diagnosis)


@dataclass(frozen=True, eq=False)
class Timeline:
    split: Split
    runs: dict[str, Training]
    clock: Floats  # the epoch at each frame
    at: dict[str, Ints]  # each run's checkpoint at each frame
    picture: Picture
    line: Floats | None  # with one input, the values at which its curves are drawn

    def scores(self, name: str) -> Floats:
        """A run's scores on the picture: (checkpoints, points, classes)."""
        points = self.picture.plane.grid if self.line is None else self.line[:, None]
        return self.runs[name].fitted.scores(self.picture.encoded(points), self.runs[name].thetas)

    def numbers(self) -> pd.DataFrame:
        return pd.concat(
            pd.DataFrame(
                {"run": name, "epoch": run.epochs, **dict(zip(MEASURES, run.curves, strict=False))}
            )
            for name, run in self.runs.items()
        )


def timeline(
    split: Split, run: Training, pinned: Training | None = None, axes: tuple[int, int] | None = None
) -> Timeline:
    runs = {run.fitted.recipe.name: run}
    if pinned:
        runs[f"Pinned: {pinned.fitted.recipe.name}"] = pinned
    clock = np.unique(np.concatenate([each.epochs for each in runs.values()]))
    clock = clock[np.linspace(0, len(clock) - 1, min(len(clock), FRAMES)).round().astype(int)]
    at: dict[str, Ints] = {
        name: np.searchsorted(each.epochs, clock, "right") - 1 for name, each in runs.items()
    }
    picture = Picture.of(run.fitted, np.vstack([split.train.X, split.validation.X]), axes)
    us = picture.plane.us
    line = np.linspace(us[0], us[-1], 160) if len(split.train.columns) == 1 else None
    return Timeline(split, runs, clock, at, picture, line)
