"""Predictions for new rows."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from engine.arrays import Floats, Ints
from engine.classify.evaluation import Split, decide
from engine.classify.recipe import Fitted
from engine.errors import LabError


@dataclass(frozen=True, eq=False)
class Predictions:
    frame: pd.DataFrame  # the new rows, as read
    label: str
    classes: list[str]
    predicted: Ints
    P: Floats | None  # a perceptron has none
    notes: list[str]  # each gap filled and each unseen value

    def numbers(self) -> pd.DataFrame:
        """The new rows in their own order, after the prediction and its probabilities."""
        answers = {f"predicted {self.label}": np.array(self.classes)[self.predicted]}
        if self.P is not None:
            answers |= {f"P({name})": p for name, p in zip(self.classes, self.P.T, strict=True)}
        table = self.frame.reset_index(drop=True)
        for place, (name, values) in enumerate(answers.items()):
            while name in table:
                name += " (new)"
            table.insert(place, name, values)
        return table


def predict_rows(fitted: Fitted, frame: pd.DataFrame, threshold: float = 0.5) -> Predictions:
    """Columns are matched by name and encoded as in training. Any others are carried along."""
    if frame.empty:
        raise LabError("The new table has no rows.")
    data = fitted.train
    P = fitted.probabilities(data.encoding.transform(frame))
    notes = [*frame.attrs.get("notes", []), *data.encoding.notes(frame)]
    chances = P if fitted.recipe.probabilistic else None
    return Predictions(frame, data.label, data.classes, decide(P, threshold), chances, notes)


def rows_to_try(split: Split) -> pd.DataFrame:
    """The rows that came with no label or, failing those, the validation rows without theirs."""
    rows = split.train.unlabelled
    rows = split.held_out().frame if rows is None or rows.empty else rows
    rows = rows.drop(columns=split.train.label)
    rows.attrs = {}
    return rows
