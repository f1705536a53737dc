"""Pictures of numbers that have a sign: orange above zero and blue below."""

from typing import Any

from engine.arrays import Floats
from engine.data.names import shorten
from engine.figures.chart import Spec
from engine.figures.style import BLUE, GREY, ORANGE, literal, translucent

SCALE = [
    [0, BLUE],
    [0.48, translucent(BLUE, 0.08)],
    [0.5, translucent(GREY, 0.08)],
    [0.52, translucent(ORANGE, 0.08)],
    [1, ORANGE],
]


def signed_map(z: Floats, reach: float, **more: Any) -> Spec:
    """A heatmap whose colours are full at ±reach."""
    ends = {"zmin": -reach or -1, "zmax": reach or 1}
    return {"type": "heatmap", "z": z, "colorscale": SCALE, "showscale": False, **ends, **more}


def short(name: str, most: int = 22) -> str:
    """A user's name for something, cut to fit a label."""
    return literal(shorten(name, most))


def ticks(names: list[str], most: int = 22) -> Spec:
    """Axis options that put these names at 0, 1, 2, …, even where two of them look alike."""
    labels = [short(name, most) for name in names]
    return {"tickvals": list(range(len(names))), "ticktext": labels, "showgrid": False}
