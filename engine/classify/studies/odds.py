"""Logistic regression as a statistician reports it: in the file's units, with odds ratios."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from engine.arrays import Floats
from engine.classify.evaluation import Z95
from engine.classify.studies.two_classes import TwoClasses
from engine.data import Dataset
from engine.optimize import Status


@dataclass(frozen=True, eq=False)
class Odds:
    names: list[str]  # the intercept first
    theta: Floats
    errors: Floats  # standard errors: NaN with a penalty, or where the data cannot give one
    steps: Floats  # a telling change in each input: one standard deviation, or 1 for a flag
    separated: bool

    def ratios(self, change: Floats | float = 1.0) -> Floats:
        """What `change` in each input multiplies the odds by: the 95% low, the fit, the high."""
        with np.errstate(over="ignore"):
            ends = [self.theta - Z95 * self.errors, self.theta, self.theta + Z95 * self.errors]
            return np.asarray(np.exp(np.array(ends) * change))

    def numbers(self) -> pd.DataFrame:
        low, ratio, high = self.ratios()
        columns = {"weight": self.theta, "standard error": self.errors, "odds ratio": ratio}
        return pd.DataFrame({"input": self.names, **columns, "95% from": low, "to": high})


def odds_ratios(data: Dataset, rows: TwoClasses, l2: float = 0.0) -> Odds:
    """Fit `rows`, which came from `data`, and undo their standardising."""
    center, scale = data.encoding.center, data.encoding.scale
    X = rows.X * scale + center
    if l2:  # the penalty is on the standardised weights, as everywhere else in the lab
        model = rows.fit(l2)
        w = model.coef_[0] / scale
        theta = np.append(model.intercept_ - w @ center, w)
    else:
        model = replace(rows, X=X).fit()
        theta = model.theta_
    separated = model.trajectory_.status == Status.NO_MINIMUM
    errors = np.full(len(theta), np.nan) if l2 else model.standard_errors_
    spread = np.sqrt(rows.mean((X - rows.mean(X)) ** 2))
    measured = np.array([data.roles[source] == "number" for source in data.encoding.sources])
    is_flag = ((np.abs(X - 1) < 1e-9) | (np.abs(X) <= 1e-9 * spread)).all(axis=0)
    steps = np.append(1.0, np.where(measured & ~is_flag & (spread > 0), spread, 1.0))
    return Odds(["intercept", *rows.columns], theta, errors, steps, separated)
