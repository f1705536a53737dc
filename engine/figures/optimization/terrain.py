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


def terrain(xs: Floats, ys: Floats, heights: Floats) -> list[Spec]:
    """Contour lines over a tint that deepens downhill. Levels crowd toward the bottom."""
    known = np.isfinite(heights)
    levels = np.unique(np.quantile(heights[known], np.linspace(0, 1, LEVELS + 2) ** 2))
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


def loss_panel(loss_map: LossMap, best: Floats | None) -> Panel:
    """The loss over a plane of weights, with the start at zero and the minimum marked."""
    plane = loss_map.plane
    traces = [*terrain(plane.us, plane.vs, loss_map.heights), start_mark(np.zeros(2))]
    if best is not None:
        traces.append(lowest_mark(*plane.project(best)[:, None]))
    about = ", ".join(filter(None, [plane.description, "sampled" * loss_map.sampled]))
    return plane_panel(f"Path ({about})" if about else "Path over the loss", plane, traces)


def path_on(
    plane: Plane, thetas: Floats, at: Ints, colour: str, dash: str = "solid", thin: bool = False
) -> list[Spec]:
    size = [np.ptp(plane.us), np.ptp(plane.vs)]
    x, y = within_sight(plane.project(np.clip(thetas, -1e100, 1e100)), [0, 0], size).T
    track, head = trail(x, y, at, "", colour, dash)
    track["line"]["width"] = 1.3 if thin else 2.5
    return [track, head]
