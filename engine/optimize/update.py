"""One SGD update, with the arithmetic that a student would put on paper."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit

from engine.arrays import Floats
from engine.errors import LabError
from engine.formulas.losses import LOSSES


class Line(NamedTuple):
    code: str  # a line of pseudocode
    arithmetic: str  # the same line, with this row's numbers


@dataclass(frozen=True, eq=False)
class Update:
    """w ← w + step · scalar · x. The gradient of the row's loss is -scalar · x."""

    loss: str
    x: Floats  # with a 1 in front
    y: int  # 0 or 1
    step: float
    before: Floats
    score: float
    scalar: float
    row_weight: float = 1.0  # multiplies the gradient

    @property
    def probability(self) -> float:
        """Of class 1, before the update."""
        return float(expit(self.score))

    @property
    def gradient(self) -> Floats:
        return -self.row_weight * self.scalar * self.x + 0.0

    @property
    def after(self) -> Floats:
        return self.before - self.step * self.gradient

    @property
    def new_score(self) -> float:
        return float(self.after @ self.x)

    @property
    def new_probability(self) -> float:
        return float(expit(self.new_score))

    def working(self, signed: bool = False, width: int = 200) -> list[Line]:
        """Plain text. `signed` spells the labels ±1, and long lists are cut to about `width`."""
        sign, s = 2 * self.y - 1, self.score
        terms = (f"{_factor(w)}×{_factor(x)}" for w, x in zip(self.before, self.x, strict=True))
        products = _joined(terms, " + ", width - len(spell(s)) - 3)
        if self.loss == "perceptron":
            wrong = "a mistake" if self.scalar else "correct"
            middle = [
                Line("mistake if y·s ≤ 0" if signed else "mistake if (2y − 1)·s ≤ 0",
                     f"{_factor(sign)} × {_factor(s)} = {spell(sign * s)}: {wrong}"),
                Line(f"δ = {'y' if signed else '2y − 1'} if so, else 0", spell(self.scalar)),
            ]  # fmt: skip
        elif signed:
            p = float(expit(sign * s))
            middle = [
                Line("p = σ(y·s), the chance of this label", f"σ({spell(sign * s)}) = {spell(p)}"),
                Line("δ = y·(1 − p)", f"{_factor(sign)} × (1 − {spell(p)}) = {spell(self.scalar)}"),
            ]
        else:
            p = self.probability
            middle = [
                Line("p = σ(s), the chance of label 1", f"σ({spell(s)}) = {spell(p)}"),
                Line("δ = y − p", f"{self.y} − {spell(p)} = {spell(self.scalar)}"),
            ]
        label = f"{sign:+d}".replace("-", "−") if signed else str(self.y)
        weighted = "" if self.row_weight == 1 else f" × the row's weight, {spell(self.row_weight)}"
        return [
            Line("take a row x, with label y", f"{_vector(self.x, width - 9)}, y = {label}"),
            Line("s = w·x", f"{products} = {spell(s)}"),
            *middle,
            Line(f"g = −δ·x{weighted}", _vector(self.gradient, width)),
            Line(f"w ← w − {spell(self.step)}·g", _vector(self.after, width)),
        ]


def one_update(
    features: ArrayLike,
    label: int,
    weights: ArrayLike | None = None,
    step: float = 0.1,
    loss: str = "logistic",
    row_weight: float = 1.0,
) -> Update:
    """Update `weights` (the intercept first; zeros if None) on one row. The label is 0/1 or ±1.

    >>> one_update([1, 0, 0.0375, 80], 1).working()[-1].arithmetic
    '(0.05, 0.05, 0, 0.001875, 4)'
    """
    x = np.append(1.0, np.asarray(features, dtype=float))
    before = np.zeros(len(x)) if weights is None else np.array(weights, dtype=float, ndmin=1)
    if before.shape != x.shape:
        raise LabError(f"Give {len(x)} weights: the intercept, and then one for each feature.")
    if label not in (-1, 0, 1) or loss not in ("logistic", "perceptron"):
        raise LabError("The label must be 0, 1 or -1, and the loss logistic or perceptron.")
    y, score, slope = int(label > 0), float(before @ x), np.zeros(1)
    if not np.isfinite(score):
        raise LabError("The score is not a finite number. Use smaller values.")
    LOSSES[loss].gradient(np.array([score]), y, slope)
    return Update(loss, x, y, step, before, score, -float(slope[0]) + 0.0, row_weight)


def spell(number: float) -> str:
    """Six significant digits, with a proper minus sign."""
    return f"{number + 0.0:.6g}".replace("-", "−")


def _factor(number: float) -> str:
    return f"({spell(number)})" if number < 0 else spell(number)


def _vector(numbers: Floats, width: int) -> str:
    return f"({_joined(map(spell, numbers), ', ', width - 2)})"


def _joined(parts: Iterable[str], between: str, width: int) -> str:
    kept: list[str] = []
    for part in parts:
        if kept and len(between.join([*kept, part])) > width:
            crowded = len(kept) > 1 and len(between.join([*kept, "…"])) > width
            return between.join([*kept[: len(kept) - crowded], "…"])
        kept.append(part)
    return between.join(kept)
