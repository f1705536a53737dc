"""Compare a student's gradient of a typed function with the true one, and name the slip."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from engine.arrays import Floats
from engine.errors import LabError
from engine.optimize.surface import Surface

POINTS = 200


@dataclass(frozen=True, eq=False)
class GradientCheck:
    surface: Surface
    points: Floats  # where the two were compared, simple ones first
    true: Floats
    typed: Floats
    slices: Floats  # along each axis through the first difference: coordinate, true, typed

    @property
    def first_difference(self) -> tuple[int, int] | None:
        """Which partial derivative, and at which point."""
        wrong = np.argwhere(~_close(self.typed, self.true).T)
        return (int(wrong[0, 0]), int(wrong[0, 1])) if len(wrong) else None

    @property
    def slip(self) -> str:
        """The likeliest cause of the first difference, in plain text."""
        if self.first_difference is None:
            return ""
        j, _ = self.first_difference
        typed, true = self.typed[:, j], self.true[:, j]
        if _close(self.typed, -self.true).all():
            return "Sign: this is the direction of descent. The gradient points uphill."
        if _close(self.typed[:, ::-1], self.true).all():
            return "Order: the two partial derivatives are swapped. The one for x comes first."
        if _close(typed, -true).all():
            return "Sign: this partial derivative is the negative of the right one."
        if not np.isfinite(typed).all():
            return "Your formula is undefined at points where the true derivative is not."
        if np.allclose(typed, true, rtol=2e-3, atol=0):
            return "Rounding: yours is very close. Write numbers exactly, as 1/3 and not 0.333."
        k = int(np.abs(true).argmax())
        if true[k] and typed[k] and _close(typed, typed[k] / true[k] * true).all():
            return (
                f"A constant factor: yours is {_fraction(typed[k] / true[k])} times the right "
                "one. Check the power rule and the chain rule's inner derivative."
            )
        if _close(typed, true + (typed[0] - true[0])).all():
            extra = _fraction(typed[0] - true[0])
            return f"A constant term: yours is off by {extra} everywhere. Check the linear terms."
        return self._missing_term(j)

    def _missing_term(self, j: int) -> str:
        """Find a term of f such that everything but its derivative is right."""
        from engine.optimize.symbols import Program

        formula, error = self.surface.formula, self.typed[:, j] - self.true[:, j]
        for term in formula.args if formula.is_Add else ():
            part = self.surface.run(Program([term.diff(self.surface.variables[j])]), self.points)
            k = int(np.abs(np.nan_to_num(part[:, 0])).argmax())
            if part[k, 0] and _close(error, error[k] / part[k, 0] * part[:, 0]).all():
                factor = 1 + error[k] / part[k, 0]
                if _close(factor, 0.0, 1e-9):
                    return "A missing term: the derivative of one term of f is left out."
                if _close(factor, -1.0):
                    return "Sign: the derivative of one term of f has the wrong sign."
                return (
                    f"A constant factor: one term is {_fraction(factor)} times what it should be. "
                    "Check the power rule and the chain rule's inner derivative."
                )
        return "No common slip explains it. Check the chain rule and the product rule."

    def numbers(self) -> pd.DataFrame:
        columns = {}
        for j, v in enumerate("xy"[: self.surface.size]):
            columns[v] = self.points[:, j]
            columns |= {f"df/d{v}": self.true[:, j], f"your df/d{v}": self.typed[:, j]}
        return pd.DataFrame(columns)


def check_gradient(surface: Surface, answer: str) -> GradientCheck:
    """`answer` has the partial derivatives between commas. They are compared at many points."""
    from engine.optimize.parsing import parse_vector
    from engine.optimize.symbols import Program, y

    formulas = parse_vector(answer)
    if len(formulas) != surface.size or (surface.size == 1 and formulas[0].has(y)):
        wanted = ("one derivative, in x alone", "two partial derivatives, with a comma between")
        raise LabError(f"This function has {wanted[surface.size - 1]}.")
    program, rng = Program(formulas), np.random.default_rng(0)
    points = rng.normal(size=(POINTS, 2)) * 10 ** rng.uniform(-0.5, 1, (POINTS, 1))
    simple = np.array([[1, 2], [2, 1], [-1, 3], [3, -2]])[: 0 if surface.has_kinks else None]
    points = np.vstack([simple, points])[:, : surface.size]
    points = points[(np.abs(surface.gradient(points)) < 1e100).all(axis=1)]
    if len(points) < 5:
        raise LabError("This function is undefined at nearly every point that the lab tried.")
    true, typed = surface.gradient(points), surface.run(program, points)
    wrong = ~_close(typed, true).all(axis=1)
    lines = (
        points[wrong.argmax()] + np.linspace(-2, 2, 121)[:, None] * np.eye(surface.size)[:, None]
    )
    slices = [
        [line[:, j], surface.gradient(line)[:, j], surface.run(program, line)[:, j]]
        for j, line in enumerate(lines)
    ]
    return GradientCheck(surface, points, true, typed, np.array(slices))


def _close(a: Floats | float, b: Floats | float, floor: float = 0.0) -> NDArray[np.bool_]:
    """Equal but for rounding, which is judged against the typical size of b."""
    return np.asarray(np.isclose(a, b, rtol=1e-7, atol=floor + 1e-10 * np.median(np.abs(b))))


def _fraction(value: float) -> str:
    ratio = Fraction(value).limit_denominator(24) if abs(value) < 1e6 else Fraction(0)
    return str(ratio) if abs(ratio - value) < 1e-7 * abs(value) else f"{value:.4g}"
