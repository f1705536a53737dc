"""How the two kinds of model look, wherever they meet."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from engine.arrays import Floats
from engine.classify.studies.arena import Arena
from engine.classify.studies.side_by_side import Best, Side
from engine.data import Dataset
from engine.figures.chart import Panel, Spec, axis
from engine.figures.regions import boundary, plane_panel, points, shading
from engine.figures.style import GREEN, GREY, INK, PAPER, PLUM
from engine.figures.traces import line

COLORS, DASHES = (GREEN, PLUM), ("solid", "dash")  # generative, then discriminative


def model_line(x: Any, y: Any, which: int, name: str = "", **more: Any) -> Spec:
    return line(x, y, name, COLORS[which], DASHES[which], **more)


def error_axis(title: str, *errors: Any) -> Spec:
    top = max(float(np.max(values)) for values in errors)
    return axis(title, (0, min(max(1.15 * top, 0.06), 1.02)), tickformat=".0%")


def size_axis(sizes: Sequence[int]) -> Spec:
    low, high = sizes[0], max(sizes[-1], sizes[0] + 1)
    rungs = [m * 10**e for e in range(5) for m in ((1, 2, 5) if high < 150 * low else (1, 3))]
    ticks = rungs if high > 10 else list(sizes)
    return axis("training rows", (low / 1.08, high * 1.08), log=True, tickvals=ticks)


def rows_on(arena: Arena, rows: Dataset | None = None, legend: bool = False) -> list[Spec]:
    """The training rows that have a place on both axes."""
    rows = rows or arena.train
    U = arena.place(rows.frame)
    whole = np.isfinite(U).all(axis=1)
    return smaller(points(arena.plane, U[whole], rows.y[whole], rows.classes, legend))


def smaller(traces: list[Spec], size: float = 6.5) -> list[Spec]:
    for trace in traces:
        if trace["marker"]["size"] == 8:
            trace["marker"] |= {"size": size, "line": {"color": PAPER, "width": 0.3}}
    return traces


def best_boundary(arena: Arena, best: Best | None, legend: bool = True) -> list[Spec]:
    if best is None:
        return []
    trace = boundary(arena.plane, best.scores, "Bayes-optimal boundary" * legend, INK, "dot")
    trace["line"]["width"] = 1.5
    return [trace]


def posterior_panel(
    title: str, arena: Arena, scores: Any, *marks: Spec, rows: list[Spec] | None = None
) -> Panel:
    """Shading, rows and boundary. `scores` are log-probabilities, perhaps for several frames."""
    plane, rows = arena.plane, rows_on(arena) if rows is None else rows
    traces = [shading(plane, np.exp(scores)), *rows, boundary(plane, scores), *marks]
    return plane_panel(title, plane, traces)


def short_name(side: Side) -> str:
    return side.name.replace(", shared variances", " (shared)")


def headline(side: Side) -> str:
    return f"{short_name(side)}: {side.error:.1%} wrong"


def guide(x: Floats | list[float], y: Floats | list[float], name: str = "") -> Spec:
    trace = line(x, y, name, GREY, "dot", hoverinfo="skip")
    trace["line"]["width"] = 1.5
    return trace
