"""A classifier on a plane: the rows, shading by probability, and the boundary."""

from collections.abc import Sequence
from functools import reduce

import numpy as np
from contourpy import LineType, contour_generator

from engine.arrays import Floats, Ints
from engine.data import Plane
from engine.data.names import shorten
from engine.figures.chart import Panel, Spec, axis
from engine.figures.style import INK, color, literal, symbol, translucent
from engine.figures.traces import dots, line

MOST_POINTS = 500  # more than this slows playback


def plane_panel(title: str, plane: Plane, traces: list[Spec], width: float = 1.0) -> Panel:
    x = axis(literal(shorten(plane.names[0], 40)), plane.us[[0, -1]], showgrid=False)
    y = axis(literal(shorten(plane.names[1], 40)), plane.vs[[0, -1]], showgrid=False)
    y["showticklabels"] = bool(plane.basis[1].any())
    return Panel(title, x, y, traces, width)


def points(
    plane: Plane, X: Floats, y: Ints, classes: Sequence[str], legend: bool = True
) -> list[Spec]:
    """A trace for each class. Of many rows a sample is drawn, and the legend says so."""
    rng = np.random.default_rng(0)
    rows = rng.choice(len(y), MOST_POINTS, replace=False) if len(y) > MOST_POINTS else slice(None)
    uv, shown = plane.project(X[rows]), y[rows]
    if not plane.basis[1].any():  # one feature: spread the rows out so that each is seen
        uv[:, 1] = 1.4 * (np.arange(len(uv)) * 0.618 % 1) - 0.7
    size = 7 if len(shown) > 60 else 11
    traces = [
        dots(
            uv[shown == c, 0],
            uv[shown == c, 1],
            literal(shorten(name)),
            color(c),
            symbol(c),
            size,
            showlegend=legend,
        )
        for c, name in enumerate(classes)
    ]
    if legend and len(shown) < len(y):
        traces.append(dots([None], [None], f"({len(shown)} of {len(y):,} rows drawn)", size=0.1))
    return traces


def shading(plane: Plane, P: Floats) -> Spec:
    """The likeliest class's colour, deeper where it is surer.

    P holds probabilities on `plane.grid`: (points, classes), or (frames, points, classes).
    """
    k = P.shape[-1]
    levels = max(min(256 // k, 64), 1)
    by_class = np.ascontiguousarray(np.moveaxis(np.nan_to_num(P, nan=1 / k), -1, 0))
    top = by_class.max(axis=0)
    winner = np.zeros(top.shape, np.uint8)
    for c in range(1, k):
        winner[by_class[c] == top] = c
    sure = ((top - 1 / k) * ((levels - 1) / (1 - 1 / k)) + 0.5).astype(np.uint8)
    z = (winner * levels + sure).reshape(-1, len(plane.vs), len(plane.us))
    scale = [
        [(c * levels + level) / (k * levels - 1), translucent(color(c), alpha)]
        for c in range(k)
        for level, alpha in ((0, 0.03), (levels - 1, 0.32))
    ]
    trace = {
        "type": "heatmap", "x": plane.us, "y": plane.vs, "z": z[-1], "zsmooth": "fast",
        "zmin": 0, "zmax": k * levels - 1, "colorscale": scale, "showscale": False,
        "hoverinfo": "skip",
    }  # fmt: skip
    return trace | {"frames": [{"z": frame} for frame in z]} if P.ndim == 3 else trace


def boundary(
    plane: Plane, S: Floats, name: str = "", color: str = INK, dash: str = "solid"
) -> Spec:
    """Where the best class changes. S holds a score for each class, shaped as for `shading`.

    Scores or log-probabilities give a crisper line than probabilities, which saturate.
    """
    frames = _edges(plane, S.reshape(-1, *S.shape[-2:]))
    trace = line(frames[-1]["x"], frames[-1]["y"], name, color, dash, hoverinfo="skip")
    return trace | {"frames": frames} if S.ndim == 3 else trace


def _edges(plane: Plane, S: Floats) -> list[Spec]:
    """The frames are contoured in one call: stacked, with a blank row after each, as its chunks."""
    (count, _, k), rows = S.shape, len(plane.vs) + 1
    by_class = np.full((k, count, rows, len(plane.us)), np.nan)
    by_class[:, :, :-1] = np.moveaxis(S, -1, 0).reshape(k, count, rows - 1, -1)
    vs, gap = np.tile(np.append(plane.vs, 0), count), np.full((1, 2), np.nan)
    frames = [[np.empty((0, 2))] for _ in S]
    for c in range(k - 1):  # the last class's edges all belong to others too
        lead = by_class[c] - reduce(np.maximum, [*by_class[:c], *by_class[c + 1 :]])
        contours = contour_generator(
            plane.us, vs, lead.reshape(len(vs), -1),
            line_type=LineType.ChunkCombinedNan, chunk_size=(rows, 0),
        )  # fmt: skip
        for pieces, path in zip(frames, contours.lines(0.0)[0], strict=True):
            if path is not None:
                pieces += [np.asarray(path), gap]
    return [dict(zip("xy", np.concatenate(pieces).T, strict=True)) for pieces in frames]
