"""A table with a label."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from engine.arrays import Floats, Ints
from engine.data.encoding import Encoding
from engine.data.truth import Truth
from engine.errors import LabError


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

    @classmethod
    def from_frame(
        cls,
        frame: pd.DataFrame,
        label: str,
        features: Sequence[str] | None = None,
        standardize: bool = True,
    ) -> "Dataset":
        known = frame[label].notna()
        y, classes = pd.factorize(frame[label][known], sort=True)
        if len(classes) < 2:
            raise LabError(f"{label} has only one class. A classifier needs at least two.")
        roles = {
            c: "number" if pd.api.types.is_numeric_dtype(frame[c]) else "category"
            for c in features or frame.columns.drop(label)
            if pd.api.types.is_numeric_dtype(frame[c]) or frame[c].nunique() <= 50
        }
        names = [str(c) for c in classes]
        return cls(frame[known], label, roles, names, y, None, standardize, None, frame[~known])

    @property
    def features(self) -> list[str]:
        return list(self.roles)

    @cached_property
    def encoding(self) -> Encoding:
        if self.trained_on is not None:
            return self.trained_on.encoding
        return Encoding(self.frame, self.roles, self.standardize)

    @cached_property
    def X(self) -> Floats:
        return self.encoding.transform(self.frame)

    @property
    def columns(self) -> list[str]:
        """The name of each column of X."""
        return self.encoding.columns

    def take(self, rows: Ints, like: "Dataset | None" = None) -> "Dataset":
        """These rows, encoded as `like` is, or else by their own statistics."""
        weights = None if self.weights is None else self.weights[rows]
        return replace(
            self, frame=self.frame.iloc[rows], y=self.y[rows], weights=weights, trained_on=like
        )

    def split(self, test: float = 0.25, seed: int = 0) -> tuple["Dataset", "Dataset"]:
        """Training and test rows. Both use an encoding fitted on the training rows."""
        rows, held = np.random.default_rng(seed).permutation(len(self.y)), round(test * len(self.y))
        train = self.take(np.sort(rows[held:]))
        return train, self.take(np.sort(rows[:held]), like=train)
