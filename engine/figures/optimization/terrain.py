"""A function of two variables seen from above, and the paths that cross it."""

import numpy as np
from contourpy import LineType, contour_generator
from numpy.typing import ArrayLike

from engine.arrays import Floats, Ints
from engine.classify.studies.problem import LossMap
from engine.data import Plane
from engine.figures.chart import Panel, Spec
from engine.figures.regions import plane_panel
from engine.figures.style import BLUE, GREY, INK, translucent
from engine.figures.traces import dots, line, trail

LEVELS = 12


def _levels(heights: Floats) -> Floats:
    """From the lowest height to the highest, crowded toward the bottom."""
    shares = np.linspace(0, 1, LEVELS + 2) ** 2
    return np.unique(np.quantile(heights[np.isfinite(heights)], shares))


def terrain(xs: Floats, ys: Floats, heights: Floats) -> list[Spec]:
    """Contour lines over a tint that deepens downhill."""
    known = np.isfinite(heights)
    levels = _levels(heights)
    depth = np.interp(heights, levels, np.linspace(255, 0, len(levels)))
    tint = {
        "type": "heatmap", "x": xs, "y": ys, "z": np.where(known, depth, 0).astype(np.uint8),
        "zmin": 0, "zmax": 255, "zsmooth": "fast", "showscale": False, "hoverinfo": "skip",
        "colorscale": [[0, translucent(BLUE, 0.0)], [1, translucent(BLUE, 0.3)]],
    }  # fmt: skip
    masked = np.ma.masked_invalid(heights)
    contours = contour_generator(xs, ys, masked, line_type=LineType.ChunkCombinedNan)
    pieces = [np.empty((0, 2))]
    for level in levels[1:-1]:
        if (path := contours.lines(level)[0][0]) is not None:
            pieces += [np.asarray(path), np.full((1, 2), np.nan)]
    x, y = np.concatenate(pieces).T
    thin = {"line": {"color": translucent(GREY, 0.55), "width": 1}, "hoverinfo": "skip"}
    return [tint, line(x, y) | thin]


def within_sight(points: Floats, centre: ArrayLike, reach: ArrayLike) -> Floats:
    """Pull runaway points in along their own direction, to where a browser can still draw them."""
    offsets = np.clip(points - np.asarray(centre), -1e200, 1e200)
    far = np.abs(offsets / np.asarray(reach)).max(axis=1, keepdims=True) / 1000
    return np.where(far > 1, np.asarray(centre) + offsets / np.maximum(far, 1), points)


def start_mark(at: Floats, name: str = "") -> Spec:
    return dots([at[0]], [at[1]], name, INK, "square", 9, hovertext="start")


def lowest_mark(x: ArrayLike, y: ArrayLike, name: str = "") -> Spec:
    return dots(x, y, name, INK, "star", 13, hovertext="minimum")


def loss_bands(loss_map: LossMap, panel: str = "") -> list[Spec]:
    """The loss as nested tints under panel "", "2", ...: shapes, which playback never redraws."""
    plane, heights = loss_map.plane, loss_map.heights
    contours = contour_generator(plane.us, plane.vs, heights)
    look = {
        "type": "path", "xref": f"x{panel}", "yref": f"y{panel}", "layer": "below",
        "fillcolor": translucent(BLUE, 0.035),
        "line": {"color": translucent(BLUE, 0.25), "width": 1},
    }  # fmt: skip
    outlines = (
        points
        for level in _levels(heights)[1:-1]
        for points in contours.filled(-np.inf, level)[0]  # convex, so without holes
    )
    return [look | {"path": _outline(np.asarray(points))} for points in outlines]


def _outline(points: Floats) -> str:
    return "M" + "L".join(f"{x:.5g},{y:.5g}" for x, y in points.tolist()) + "Z"


def loss_panel(loss_map: LossMap, best: Floats | None, paths: list[Spec]) -> Panel:
    """Paths over a plane of weights, under marks for the start at zero and the minimum."""
    plane, marks = loss_map.plane, start_mark(np.zeros(2))
    if best is not None:
        x, y = plane.project(best)
        marks = dots([0, x], [0, y], size=[9, 15], hovertext=["start", "minimum"])
        marks["marker"] |= {"symbol": ["square", "star"], "opacity": 1}
    about = ", ".join(filter(None, [plane.description, "sampled" * loss_map.sampled]))
    title = f"Path ({about})" if about else "Path over the loss"
    return plane_panel(title, plane, [*paths, marks])


def path_on(plane: Plane, thetas: Floats, at: Ints, colour: str, thin: bool = False) -> list[Spec]:
    size = [np.ptp(plane.us), np.ptp(plane.vs)]
    x, y = within_sight(plane.project(np.clip(thetas, -1e100, 1e100)), [0, 0], size).T
    track, head = trail(x, y, at, "", colour)
    if thin:
        track["line"] |= {"width": 1.2, "color": translucent(colour, 0.7)}
    return [track, head]
