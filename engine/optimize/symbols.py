"""The functions that a typed formula may use, as SymPy objects that never evaluate themselves.

SymPy's own exp, log and powers work out exact values as they are built, which for 9^9^9 takes
hours. These know only their derivatives and their TeX, so SymPy is left with sums, products and
small whole powers.
"""

import operator
from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any

import numpy as np
import sympy

Expr = Any

x, y, e, pi = sympy.symbols("x y e pi", real=True)
HALF = sympy.Rational(1, 2)


def _inert(name: str, tex: str, fast: Any, exact: Any, *slopes: Callable[..., Expr]) -> Any:
    """`fast` is NumPy's version, `exact` mpmath's name for it, and `slopes` its derivatives."""

    def fdiff(self: Expr, argindex: int = 1) -> Expr:
        return slopes[argindex - 1](*self.args)

    def _latex(self: Expr, printer: Any, exp: str | None = None) -> str:
        parts = [printer._print(arg) for arg in self.args]
        if name == "power" and not (self.args[0].is_Symbol or parts[0].isdigit()):
            parts[0] = rf"\left({parts[0]}\right)"
        text = tex % tuple(parts)
        return text if exp is None else rf"\left({text}\right)^{{{exp}}}"

    members = {"fdiff": fdiff, "_latex": _latex, "nargs": len(slopes), "is_commutative": True}
    return type(f"{name}_", (sympy.Function,), {**members, "routines": (fast, exact)})


def _named(name: str, fast: Any, exact: Any, slope: Callable[[Expr], Expr]) -> Any:
    return _inert(name, rf"\operatorname{{{name}}}\left(%s\right)", fast, exact, slope)


exp: Any = _inert("exp", "e^{%s}", np.exp, "exp", lambda u: exp(u))
ln = _named("ln", np.log, "log", lambda u: 1 / u)
sqrt: Any = _inert("sqrt", r"\sqrt{%s}", np.sqrt, "sqrt", lambda u: HALF / sqrt(u))
sin: Any = _named("sin", np.sin, "sin", lambda u: cos(u))
cos: Any = _named("cos", np.cos, "cos", lambda u: -sin(u))
tan = _named("tan", np.tan, "tan", lambda u: 1 / cos(u) ** 2)
atan = _named("arctan", np.arctan, "atan", lambda u: 1 / (1 + u**2))
sinh: Any = _named("sinh", np.sinh, "sinh", lambda u: cosh(u))
cosh: Any = _named("cosh", np.cosh, "cosh", lambda u: sinh(u))
tanh: Any = _named("tanh", np.tanh, "tanh", lambda u: 1 - tanh(u) ** 2)
sigmoid: Any = _inert(
    "sigmoid", r"\sigma\left(%s\right)",
    lambda u: np.exp(-np.logaddexp(0, -u)), "sigmoid", lambda u: sigmoid(u) * sigmoid(-u),
)  # fmt: skip
power: Any = _inert(
    "power", "{%s}^{%s}", np.power, "power",
    lambda a, b: b * power(a, b - 1), lambda a, b: ln(a) * power(a, b),
)  # fmt: skip

# At a kink these take the slope halfway between its two sides.
sign = _named("sign", np.sign, "sign", lambda u: sympy.S.Zero)
absolute = _inert("abs", r"\left|%s\right|", np.abs, "fabs", sign)
larger = _inert(
    "max", r"\max\left(%s, %s\right)", np.maximum, None,
    lambda a, b: (1 + sign(a - b)) / 2, lambda a, b: (1 - sign(a - b)) / 2,
)  # fmt: skip
smaller = _inert(
    "min", r"\min\left(%s, %s\right)", np.minimum, None,
    lambda a, b: (1 - sign(a - b)) / 2, lambda a, b: (1 + sign(a - b)) / 2,
)  # fmt: skip
KINKS = (sign, absolute, larger, smaller)

NAMES = {"x": x, "y": y, "e": e, "pi": pi, "π": pi}
FUNCTIONS = {
    "exp": exp, "ln": ln, "log": ln, "sqrt": sqrt, "√": sqrt, "sin": sin, "cos": cos, "tan": tan,
    "atan": atan, "arctan": atan, "sinh": sinh, "cosh": cosh, "tanh": tanh, "sigmoid": sigmoid,
    "σ": sigmoid, "sign": sign, "sgn": sign, "abs": absolute, "max": larger, "min": smaller,
}  # fmt: skip


class Program:
    """Expressions as a list of operations, with each shared part worked out once.

    It runs on NumPy numbers and arrays or, given an mpmath context, on its long decimals.
    """

    def __init__(self, expressions: Sequence[Expr], digits: Any = None) -> None:
        self._digits, self._slots = digits, {x: 0, y: 1}
        self._steps: list[tuple[Callable[..., Any], list[int]]] = []
        self._outputs = [self._slot(expression) for expression in expressions]

    def __call__(self, point: Any) -> list[Any]:
        values = self.working(point)
        return [values[i] for i in self._outputs]

    def working(self, point: Any) -> list[Any]:
        """The value of every part."""
        values = [point[0], point[-1]]
        for operation, inputs in self._steps:
            values.append(operation(*[values[i] for i in inputs]))
        return values

    def _slot(self, node: Expr) -> int:
        if node not in self._slots:
            self._steps.append((self._operation(node), [self._slot(arg) for arg in node.args]))
            self._slots[node] = len(self._slots)
        return self._slots[node]

    def _operation(self, node: Expr) -> Any:
        if node.is_Add or node.is_Mul:
            join = operator.add if node.is_Add else operator.mul
            return join if len(node.args) == 2 else lambda *terms: reduce(join, terms)
        if node.is_Pow:
            return operator.pow
        if node.args:
            fast, exact = node.routines
            return getattr(self._digits, exact) if self._digits and exact else fast
        number = node.subs({e: sympy.E, pi: sympy.pi}) if node.is_Symbol else node
        value = self._digits.mpf(str(number.evalf(60))) if self._digits else np.float64(number)
        return lambda: value
