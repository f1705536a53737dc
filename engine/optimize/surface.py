"""A typed function of x, or of x and y, as an objective."""

import re
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from engine.arrays import Floats
from engine.errors import LabError
from engine.lazy import cached_property
from engine.optimize.objective import Objective
from engine.optimize.solver import Solver

MOST_PARTS = 1200  # of a formula's first derivatives, written out


class Preset(NamedTuple):
    name: str
    formula: str
    start: tuple[float, float]
    reach: float  # half the width of the picture


PRESETS = {
    "bowl": Preset("Round bowl", "x^2 + y^2", (-2.5, 2.0), 3.0),
    "valley": Preset("Narrow valley", "x^2 + 25y^2", (-2.7, 1.5), 3.0),
    "cap": Preset("Concave cap", "-x^2 - y^2", (0.2, 0.1), 3.0),
    "saddle": Preset("Saddle", "x^2 - y^2", (-2.5, 0.01), 3.0),
    "kink": Preset("Kink", "|x| + 2|y|", (-2.55, 1.73), 3.0),
    "plateau": Preset("Plateau", "1 - e^(-x^2 - y^2)", (-2.0, 1.5), 3.0),
    "rosenbrock": Preset("Rosenbrock", "(1 - x)^2 + 100(y - x^2)^2", (-1.2, 1.0), 2.0),
    "himmelblau": Preset("Himmelblau", "(x^2 + y - 11)^2 + (x + y^2 - 7)^2", (-0.5, -1.5), 5.0),
}


class Surface(Objective):
    """`Surface("x^2 + 10y^2")`. Its derivatives are exact, and it is NaN where undefined."""

    def __init__(self, text: str) -> None:
        from engine.optimize import parsing, symbols  # SymPy is slow to import

        self.text, self.formula = text, parsing.parse(text)
        self.size = 2 if self.formula.has(symbols.y) else 1
        self.variables = (symbols.x, symbols.y)[: self.size]
        self.has_kinks = bool(self.formula.has(*symbols.KINKS))
        self.has_roots = bool(self.formula.has(symbols.sqrt, symbols.power))  # as a cone has
        self.slopes = [self.formula.diff(v) for v in self.variables]
        if sum(map(_parts, self.slopes)) > MOST_PARTS:
            raise LabError("This formula's derivatives are too long to show. Try a simpler one.")
        self.curvatures = [[slope.diff(v) for v in self.variables] for slope in self.slopes]
        self._value = symbols.Program([self.formula])
        self._gradient = symbols.Program([*self.slopes, self.formula])
        self._hessian = symbols.Program([entry for row in self.curvatures for entry in row])

    def __repr__(self) -> str:
        return f"Surface({self.text!r})"

    def value(self, theta: Floats) -> float:
        return float(self.values(theta))

    def values(self, thetas: Floats) -> Floats:
        """Like `gradient` and `hessian`, it takes one point or an array with points last."""
        return self.run(self._value, thetas)[..., 0]

    def gradient(self, theta: Floats) -> Floats:
        out = self.run(self._gradient, theta)
        return np.where(np.isnan(out[..., -1:]), np.nan, out[..., :-1])  # ln x has no slope at -1

    def hessian(self, theta: Floats) -> Floats:
        out = self.run(self._hessian, theta)
        return out.reshape(*out.shape[:-1], self.size, self.size)

    def defined_at(self, theta: Floats) -> bool:
        return bool(np.isfinite([self.value(theta), *self.gradient(theta)]).all())

    def start(self, seed: int = 0) -> Floats:
        return np.ones(self.size)

    def safe_step(self, solver: Solver, start: Floats) -> float:
        """1/L, with L the largest curvature met on a cautious walk downhill from the start."""
        reach = max(float(np.abs(start).max()), 1.0)
        if solver.adaptive:
            return reach * {"adagrad": 0.3, "rmsprop": 0.02, "adam": 0.06}[solver.rule]
        curvatures = np.linalg.eigvalsh(np.nan_to_num(self.hessian(start), posinf=0, neginf=0))
        L, slope = np.abs(curvatures).max(), np.abs(self.gradient(start)).max()
        stride = reach * (0.05 if self.has_kinks or not L else 2.0)  # the longest first step
        step = 1 / (max(L, np.nan_to_num(slope / stride, posinf=0)) or 1.0)
        if not self.has_kinks:  # no step is safe at a kink
            with np.errstate(all="ignore"):
                step = self._backtrack(1 / L if self._bends_evenly(start, L) else step, start)
        return float(step if solver.rule == "plain" else step / 2)

    @cached_property
    def tex(self) -> tuple[str, str, str]:
        """The formula, its gradient and its Hessian."""
        return to_tex([[self.formula]]), to_tex([[g] for g in self.slopes]), to_tex(self.curvatures)

    def _bends_evenly(self, start: Floats, L: float) -> bool:
        """Whether the curvature holds for a whole step of 1/L, as it does on a quadratic."""
        way = start - np.linspace(0, 1, 8)[:, None] * self.gradient(start) / L
        return bool(L and (np.abs(self.hessian(way) - self.hessian(start)) < L / 4).all())

    def _backtrack(self, step: float, theta: Floats) -> float:
        """A step of 1/L gains at least step·‖g‖²/2. Shrink the step wherever it does not."""
        top, first = self.value(theta), 0.0
        for _ in range(60):
            g, here = self.gradient(theta), self.value(theta)
            if not 1e-9 * (top - here) + 1e-13 * abs(here) < step * (g @ g) < 1e100:
                break
            if self.value(theta - step * g) <= here - 0.49 * step * (g @ g):
                theta, first = theta - step * g, first or step
            else:
                step *= 0.7
        # Toward the tip of a cone or the edge of √x there is no L, and the step shrinks to nothing.
        return first / 10 if self.has_roots and step < first / 100 else step

    def run(self, program: Any, points: Floats) -> Floats:
        """A program's outputs at each point."""
        points = np.asarray(points, dtype=float)
        with np.errstate(all="ignore"):
            if points.ndim == 1:
                return np.array(program(points))
            coordinates = np.moveaxis(points, -1, 0)
            return np.stack(np.broadcast_arrays(coordinates[0], *program(coordinates))[1:], -1)


def grid(centre: Floats, reach: float, count: int) -> Floats:
    """Evenly spaced points, shaped (x, 1) or (y, x, 2)."""
    ticks = [middle + np.linspace(-reach, reach, count) for middle in centre]
    return np.stack(np.meshgrid(*ticks), axis=-1)


def to_tex(rows: Iterable[Iterable[Any]]) -> str:
    """A matrix of expressions or decimals. A single entry stands without brackets."""
    from sympy import latex

    def entry(value: Any) -> str:
        if isinstance(value, float):
            return re.sub(r"e\+?(-?)0*(\d+)", r"\\times10^{\1\2}", f"{value + 0:.5g}")
        text = str(latex(value, ln_notation=True))
        return text if len(text) < 1500 else r"\text{(too long to show)}"

    cells = [[entry(value) for value in row] for row in rows]
    body = r" \\ ".join(" & ".join(row) for row in cells)
    return body if len(cells) == 1 else rf"\begin{{bmatrix}} {body} \end{{bmatrix}}"


def _parts(expression: Any) -> int:
    return 1 + sum(map(_parts, expression.args))
