"""Where the gradient vanishes.

Solving the equations by algebra can take any amount of time. Instead, Newton's method finds each
point in decimals, a closed form is guessed from the digits, and the guess is checked to 50 places.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice, product
from typing import Any

import numpy as np

from engine.arrays import Floats
from engine.optimize.surface import Surface, grid

MOST = 12  # points listed
CLOSE = 1e-7  # how well a guess must match the digits


@dataclass(frozen=True, eq=False)
class StationaryPoint:
    at: Floats
    value: float
    kind: str  # "minimum", "maximum", "saddle" or "inflection"
    curvatures: Floats | None  # the Hessian's eigenvalues; None if it was judged by sampling
    exact: tuple[Any, ...] | None  # SymPy numbers


def stationary_points(surface: Surface, centre: Floats, reach: float) -> list[StationaryPoint]:
    """Up to `MOST` points, those nearest the centre, lowest first. Others may exist."""
    with np.errstate(all="ignore"):
        found = _roots(surface, centre, reach)
        if surface.has_kinks or surface.has_roots:
            found = np.vstack([found, *_lowest_corner(surface, centre, reach)])
        found = found[np.argsort(np.abs(found - centre).max(axis=1), kind="stable")]
        points: list[StationaryPoint] = []
        for _ in range(4 * MOST):
            if not len(found) or len(points) == MOST:
                break
            point = _describe(surface, found[0], reach)
            if np.abs(point.at - centre).max() <= reach or _bends_visibly(surface, point, reach):
                points.append(point)
            found = found[np.abs(found - found[0]).max(axis=1) > 1e-3 * reach]
    return sorted(points, key=lambda point: round(point.value, 9))


def _bends_visibly(surface: Surface, point: StationaryPoint, reach: float) -> bool:
    """Far away, a flat spot is more likely rounding, unless f itself shows the bend."""
    rise = surface.values(point.at + 100 * _ring(surface.size, reach)) - point.value
    return point.curvatures is not None and np.abs(rise).max() > 1e-13 * abs(point.value)


def _roots(surface: Surface, centre: Floats, reach: float) -> Floats:
    seeds = grid(centre + 0.0137 * reach, reach, 15 if surface.size == 2 else 101)
    at = seeds.reshape(-1, surface.size)
    slopes = np.abs(surface.gradient(at)).max(axis=1)
    move, active = np.zeros_like(at), np.arange(len(at))
    for _ in range(80):
        H = np.nan_to_num(surface.hessian(at[active]), posinf=0, neginf=0)
        inverse = np.linalg.pinv(H, rcond=1e-15, hermitian=True)
        move[active] = np.einsum("ijk,ik->ij", inverse, surface.gradient(at[active]))
        at[active] -= move[active]
        active = active[np.abs(move[active]).max(axis=1) > 1e-14 * reach]
        if not len(active):
            break
    settled = np.abs(move).max(axis=1) < 1e-7 * reach
    flat = np.abs(surface.gradient(at)).max(axis=1) <= 1e-9 * np.minimum(slopes, 1e3)
    # Far out on a plateau the gradient is zero only by rounding, and f is level all around.
    level = np.ptp(surface.values(at[:, None] + _ring(surface.size, reach)), axis=1) == 0
    level &= surface.values(at) == surface.values(at + 0.01 * reach)
    return np.asarray(at[settled & flat & ~level & np.isfinite(surface.values(at))])


def _lowest_corner(surface: Surface, centre: Floats, reach: float) -> Iterator[Floats]:
    """A minimum on a kink has no gradient to vanish, so zoom in on the lowest point."""
    at = centre
    for zoom in 0.5 ** np.arange(45):
        points = grid(at, reach * zoom, 21).reshape(-1, surface.size)
        at = points[np.argmin(np.nan_to_num(surface.values(points), nan=np.inf))]
    if (surface.values(at + _ring(surface.size, reach)) >= surface.value(at)).all():
        yield at


def _ring(size: int, reach: float, count: int = 64) -> Floats:
    angles = np.linspace(0, 2 * np.pi, 2 if size == 1 else count, endpoint=False)
    return np.asarray(0.003 * reach * np.column_stack([np.cos(angles), np.sin(angles)])[:, :size])


def _describe(surface: Surface, at: Floats, reach: float) -> StationaryPoint:
    if exact := _closed_form(surface, at):
        at = np.array(exact, dtype=float)
    ring, value, H = at + _ring(surface.size, reach), surface.value(at), surface.hessian(at)
    curvatures = np.linalg.eigvalsh(np.nan_to_num(H, posinf=0, neginf=0))
    doubt = max(1e-3 * np.abs(surface.hessian(ring) - H).max(), 1e-12 * np.abs(H).max())
    decisive = np.abs(curvatures).min() > doubt and not surface.has_kinks
    # The way down may be a thin wedge, as on Peano's (y - x²)(y - 2x²).
    bends = curvatures if decisive else surface.values(at + _ring(len(at), reach, 4096)) - value
    mixed = "saddle" if surface.size == 2 else "inflection"
    noise = 0 if decisive else 1e-12 * np.nanmax(np.abs(bends), initial=0)
    kind = mixed if (bends < -noise).any() else "minimum"
    kind = "maximum" if kind == mixed and not (bends > noise).any() else kind
    if not decisive and exact and max(getattr(v, "q", 1) for v in exact) > 100:
        exact = None  # any point on a line of them passes for a fraction
    return StationaryPoint(at, value, kind, curvatures if decisive else None, exact)


def _closed_form(surface: Surface, at: Floats) -> tuple[Any, ...] | None:
    from sympy.core.evalf import mp

    from engine.optimize.symbols import Program

    # Long decimals would grind on a tower of powers that floats simply overflow.
    if np.abs(at).max() > 1e9 or not np.isfinite(Program(surface.slopes).working(at)).all():
        return None
    digits = mp.clone()
    digits.dps = 60
    slopes = Program(surface.slopes, digits)
    for guess in product(*(list(islice(_guesses(float(v)), 2)) for v in at)):
        if not np.isfinite(surface.gradient(np.array(guess, dtype=float))).all():
            continue
        if all(abs(g) < 1e-50 for g in slopes([digits.mpf(str(v.evalf(60))) for v in guess])):
            return guess
    return None


def _guesses(v: float) -> Iterator[Any]:
    """Simple numbers close to v: p/q, multiples of π, logarithms, powers of e, and roots."""
    import sympy

    sign = -1 if v < 0 else 1
    forms: list[tuple[float, Any]] = [
        (v, lambda r: r),
        (v / np.pi, lambda r: r * sympy.pi),
        (v * v, lambda r: sign * sympy.sqrt(r)),
        (np.exp(abs(v)), lambda r: sign * sympy.log(r)),
        (np.log(abs(v)), lambda r: sign * sympy.exp(r)),
        (abs(v) ** 3, lambda r: sign * sympy.cbrt(r)),
    ]
    for inner, undo in forms:
        if abs(inner) < 1e4:
            ratio = Fraction(inner).limit_denominator(100)
            if abs(ratio - inner) < CLOSE and (ratio or abs(v) < CLOSE):
                yield undo(sympy.Rational(ratio))
    if abs((ratio := Fraction(v).limit_denominator(100_000)) - v) <= 1e-13 * abs(v):
        yield sympy.Rational(ratio)
    a, b = np.mgrid[1:25, -40:41].reshape(2, -1)  # roots of a·v² + b·v + c
    c = -a * v * v - b * v
    for i in np.flatnonzero((np.abs(c - np.rint(c)) < 1e-10) & (np.abs(c) < 1e4))[:1]:
        root = sympy.sqrt(int(b[i] ** 2 - 4 * a[i] * np.rint(c[i])))
        yield (int(np.sign(2 * a[i] * v + b[i])) * root - int(b[i])) / int(2 * a[i])
