"""Columns to numbers, learnt from training rows alone."""

import numpy as np
import pandas as pd

from engine.arrays import Floats


class Encoding:
    """Fills gaps, one-hot codes categories and standardises: X = (coded - center) / scale."""

    def __init__(self, frame: pd.DataFrame, roles: dict[str, str], standardize: bool) -> None:
        self.means = {c: frame[c].mean() for c, role in roles.items() if role == "number"}
        self.levels = {
            c: sorted(frame[c].dropna().unique())[1:] for c, r in roles.items() if r == "category"
        }
        self.columns = [*self.means, *(f"{c}={v}" for c, vs in self.levels.items() for v in vs)]
        self.center, self.scale = np.zeros(len(self.columns)), np.ones(len(self.columns))
        if standardize:
            X = self.transform(frame)
            self.center, self.scale = X.mean(0), np.where(X.std(0) > 0, X.std(0), 1)

    def transform(self, frame: pd.DataFrame) -> Floats:
        numbers = [frame[c].fillna(mean) for c, mean in self.means.items()]
        flags = [frame[c] == v for c, vs in self.levels.items() for v in vs]
        return np.asarray((np.column_stack(numbers + flags) - self.center) / self.scale, float)
