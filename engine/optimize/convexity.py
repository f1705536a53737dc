"""Is a surface convex? One chord can prove that it is not. Sampling cannot prove that it is."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats
from engine.optimize.surface import Surface

CHORDS = 4000


@dataclass(frozen=True, eq=False)
class Chord:
    """The straight line between two points of the graph."""

    points: Floats  # evenly spaced from one end to the other, an odd number of them
    heights: Floats  # of the graph

    @property
    def middle(self) -> tuple[float, float]:
        """The heights of the chord and of the graph, halfway along."""
        return float(self.heights[[0, -1]].mean()), float(self.heights[len(self.heights) // 2])


@dataclass(frozen=True, eq=False)
class Convexity:
    below: Chord | None  # passes under the graph, so the function is not convex
    above: Chord | None  # passes over it, so the function is not concave
    quadratic: bool  # the Hessian is constant, and settles the matter
    verdict: str  # "convex", "concave", "neither" or "linear"

    @property
    def proved(self) -> bool:
        return self.quadratic or self.verdict == "neither"


def convexity(surface: Surface, centre: Floats, reach: float) -> Convexity:
    """Try chords of many lengths within `reach` of `centre`."""
    rng, shape = np.random.default_rng(0), (CHORDS, surface.size)
    middles = rng.uniform(-1, 1, shape)
    halves = rng.uniform(-1, 1, shape) * (1 - np.abs(middles))
    halves[::2] *= 10 ** rng.uniform(-2.5, 0, (CHORDS // 2, 1))
    # A barely indefinite function bends the other way only along an axis of its Hessian.
    H = np.nan_to_num(surface.hessian(centre + reach * middles[:200]), posinf=0, neginf=0)
    own_axes = np.linalg.eigh(H)[1][np.arange(200), :, np.arange(200) % surface.size]
    halves[:200] = own_axes * (1 - np.abs(middles[:200]).max(axis=1, keepdims=True))
    ends = centre + reach * np.stack([middles - halves, middles + halves])
    heights = surface.values(np.stack([*ends, ends.mean(axis=0)]))
    with np.errstate(all="ignore"):
        clearance = heights[:2].mean(axis=0) - heights[2]
        typical = np.median(np.abs(heights[np.isfinite(heights)]))
        rounding = 1e-11 * (np.abs(heights).max(axis=0) + typical)
        clearance[~(np.abs(clearance) > rounding)] = 0

    def clearest(side: int) -> Chord | None:
        best = np.argmax(side * clearance)
        points = np.linspace(ends[0, best], ends[1, best], 81)
        return Chord(points, surface.values(points)) if side * clearance[best] > 0 else None

    below, above = clearest(-1), clearest(1)
    entries = [entry for row in surface.curvatures for entry in row]
    quadratic = not surface.has_kinks and all(entry.is_Rational for entry in entries)
    quadratic = quadratic and bool(surface.formula.is_polynomial(*surface.variables))
    bends_down, bends_up = below is not None, above is not None
    if quadratic:  # the eigenvalues' signs, in exact fractions
        a, b, _, d = entries if surface.size == 2 else (entries[0], 0, 0, 0)
        mixed = a * d < b * b
        bends_down, bends_up = bool(mixed or a + d < 0), bool(mixed or a + d > 0)
    verdict = (("linear", "convex"), ("concave", "neither"))[bends_down][bends_up]
    return Convexity(below, above, quadratic, verdict)
