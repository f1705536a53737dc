"""The marks that many figures share: lines, growing trails and axis spans."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from engine.figures.chart import Spec
from engine.figures.style import INK, PAPER


def line(
    x: Any, y: Any, name: str = "", color: str = INK, dash: str = "solid", **more: Any
) -> Spec:
    """A line, in the legend if it has a name."""
    style = {"color": color, "width": 2.5, "dash": dash}
    return {"x": x, "y": y, "mode": "lines", "line": style, **_named(name), **more}


def dots(
    x: Any,
    y: Any,
    name: str = "",
    color: str = INK,
    symbol: str = "circle",
    size: Any = 8,
    **more: Any,
) -> Spec:
    """Markers, in the legend if they have a name."""
    outline = {"color": PAPER, "width": 0.7 if np.size(x) <= 40 else 0}  # it doubles a point's cost
    marker = {"color": color, "symbol": symbol, "size": size, "line": outline}
    return {"x": x, "y": y, "mode": "markers", "marker": marker, **_named(name), **more}


def trail(
    x: ArrayLike, y: ArrayLike, at: ArrayLike, name: str = "", color: str = INK, dash: str = "solid"
) -> list[Spec]:
    """A line that has grown to point at[k] in frame k, and a dot at its head."""
    xs, ys, heads = (np.asarray(values).tolist() for values in (x, y, at))
    return [
        line(xs, ys, name, color, dash, frames=[{"upto": i + 1} for i in heads]),
        dots([], [], "", color, size=11, frames=[{"x": [xs[i]], "y": [ys[i]]} for i in heads]),
    ]


def span(*values: ArrayLike, pad: float = 0.05, log: bool = False) -> tuple[float, float]:
    """An axis range around every value that can be drawn."""
    seen = np.concatenate([np.ravel(np.asarray(v, dtype=float)) for v in values])
    seen = seen[(np.abs(seen) < 1e150) & ((seen > 1e-300) | (not log))]
    seen = np.log10(seen) if log else seen
    low, high = (float(seen.min()), float(seen.max())) if seen.size else (0.0, 1.0)
    room = pad * (high - low) if high > low else max(abs(low) * 0.1, 0.5)
    return (10 ** (low - room), 10 ** (high + room)) if log else (low - room, high + room)


def _named(name: str) -> Spec:
    return {"name": name, "showlegend": bool(name)}
