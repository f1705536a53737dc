"""What modelling p(x | y) costs: the data is edited until it breaks the model's assumptions."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from engine.arrays import Floats
from engine.classify.studies.arena import Arena, Rivals
from engine.classify.studies.individuals import with_columns
from engine.classify.studies.side_by_side import Side, side, sides, table_of
from engine.errors import LabError
from engine.progress import report


def copied(arena: Arena, copies: float) -> Arena:
    """Repeat one feature, which adds no information."""
    if arena.is_text:
        raise LabError("Copying a feature needs a table of numbers or categories.")
    source, train = (arena.axes or arena.ranked)[0], arena.train
    names = {f"{source} (copy {i + 1})": source for i in range(int(copies))}

    def edit(frame: pd.DataFrame) -> pd.DataFrame:
        return with_columns(frame, dict.fromkeys(names, frame[source]))

    roles = train.roles | dict.fromkeys(names, train.roles[source])
    edited = replace(train, frame=edit(train.frame), roles=roles)
    return arena.with_rows(edited, edit(arena.test.frame), copies=names)


def with_outliers(arena: Arena, distance: float) -> Arena:
    """Move a twentieth of the last class's training rows out, away from the other classes.

    They go `distance` times the gap between the class means, so their labels are all the surer.
    """
    train, names = arena.train, _measured(arena)
    values, theirs = train.frame[names].astype(float), train.y == len(train.classes) - 1
    away = (values[theirs].mean() - values[~theirs].mean()).fillna(0).to_numpy()
    moved = theirs & (np.cumsum(theirs) % 20 == 1)
    edited = with_columns(train.frame, dict((values + distance * np.outer(moved, away)).items()))
    return arena.with_rows(replace(train, frame=edited), arena.test.frame)


def skewed(arena: Arena, skew: float) -> Arena:
    """Give each feature a long tail: z becomes (e^(skew z) - 1) / skew. Order is kept."""
    names = _measured(arena)
    moments = {
        name: (np.nanmean(x), np.nanstd(x) or 1.0) for name, x in _columns(arena.train.frame, names)
    }

    def bend(x: Floats, mean: Any, deviation: Any) -> Floats:
        near = (z := (x - mean) / deviation).clip(-3, 3)  # further out, it goes on straight
        bent = np.expm1(skew * near) / skew + (z - near) * np.exp(skew * near) if skew else z
        return np.asarray(mean + deviation * bent)

    def edit(frame: pd.DataFrame) -> pd.DataFrame:
        return with_columns(
            frame, {name: bend(x, *moments[name]) for name, x in _columns(frame, names)}
        )

    return arena.with_rows(
        replace(arena.train, frame=edit(arena.train.frame)), edit(arena.test.frame)
    )


def _columns(frame: pd.DataFrame, names: list[str]) -> list[tuple[str, Floats]]:
    return [
        (name, np.asarray(pd.to_numeric(frame[name], errors="coerce"), float)) for name in names
    ]


def _measured(arena: Arena) -> list[str]:
    arena.require_plane()
    train = arena.train
    numbers = [c for c in train.features if train.roles[c] == "number" and train.frame[c].count()]
    return [name for name in numbers if name not in arena.discrete] or numbers


@dataclass(frozen=True)
class Strain:
    edit: Callable[[Arena, float], Arena]
    measure: str
    amounts: tuple[float, ...]
    usual: float


STRAINS = {
    "copies": Strain(copied, "copies", (0, 1, 2, 5, 10), 5),
    "outliers": Strain(with_outliers, "outliers' distance", (0, 2, 5, 10, 20), 10),
    "shape": Strain(skewed, "skew", (0.0, 0.3, 0.6, 1.0, 1.5), 1.0),
}


@dataclass(frozen=True, eq=False)
class Strained:
    arena: Arena  # as edited
    measure: str
    amount: float
    stages: dict[float, list[Side]]  # both models at each amount, with pictures at `amount`

    def errors(self) -> Floats:
        return np.array([[side.error for side in both] for both in self.stages.values()])

    def numbers(self) -> pd.DataFrame:
        tables = [table_of(both).assign(amount=amount) for amount, both in self.stages.items()]
        return pd.concat(tables, ignore_index=True)


def strain(arena: Arena, rivals: Rivals, kind: str, amount: float) -> Strained:
    """Both models under one of STRAINS, at `amount` and at each usual amount."""
    if kind not in STRAINS or not 0 <= amount <= STRAINS[kind].amounts[-1]:
        raise LabError(f"Choose from {', '.join(STRAINS)}, with an amount in its range.")
    edit, amounts = STRAINS[kind].edit, sorted({*STRAINS[kind].amounts, amount})
    shown, stages = edit(arena, amount), {}
    for i, other in enumerate(amounts):
        report(i / len(amounts), "Refitting")
        if other == amount:
            stages[other] = sides(shown, rivals)
        else:
            edited = edit(arena, other) if other else arena
            stages[other] = [side(edited, fitted, None) for fitted in edited.fit(rivals)]
    return Strained(shown, STRAINS[kind].measure, amount, stages)
