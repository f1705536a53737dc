"""Probability as area under a density, and slices through a two-variable Gaussian."""

import numpy as np

from engine.figures.chart import Chart, Panel, Spec, axis
from engine.figures.style import BLUE, GREY, ORANGE, translucent
from engine.figures.traces import line, trail
from engine.probability.densities import REACH, Interval, Slices
from engine.probability.notation import decimal

SPAN = (-REACH, REACH)
_FILL: Spec = {"fill": "toself", "fillcolor": translucent(ORANGE, 0.4)}


def interval_chart(result: Interval) -> Chart:
    """The area over the interval, and how it falls to zero with the width."""
    x, density, widths, areas = result.x, result.density, result.widths, result.probabilities
    outlines = []
    for low, high in result.ends:
        inside = (low <= x) & (x <= high)
        outlines.append({"x": np.r_[low, x[inside], high], "y": np.r_[0, density[inside], 0]})
    marks = [
        line(SPAN, [1, 1], "", GREY, "dot", hoverinfo="skip"),
        line(x, density, "density p(x)", BLUE),
        line([], [], "probability of the interval", ORANGE, frames=outlines, **_FILL),
    ]
    falling = [
        line(widths, widths * result.centre_density, "width × density at the centre", GREY, "dash"),
        line(widths, areas, "", translucent(ORANGE, 0.4)),
        trail(widths, areas, range(len(widths)), color=ORANGE)[1],
    ]
    height = axis("density", (0, 1.08 * max(density.max(), 1)))
    width = axis("width of the interval", (-0.02 * widths[0], 1.04 * widths[0] or 1))
    return Chart(
        Panel("Probability is area", axis("x", SPAN), height, marks, 1.7),
        Panel("As the interval closes", width, axis("probability", (-0.02, 1.04)), falling),
        captions=[
            f"P({low:.2f} ≤ X ≤ {high:.2f}) = {decimal(area)}".replace("-", "−")
            for (low, high), area in zip(result.ends, areas, strict=True)
        ],
    )


def slices_chart(result: Slices) -> Chart:
    """The joint with a slice through it, and that slice rescaled beside the marginals."""
    grid, peak = result.grid, result.joint.max()
    contours = {
        "type": "contour", "x": grid, "y": grid, "z": result.joint.astype(np.float32),
        "contours": {"start": 0.1 * peak, "end": 0.9 * peak, "size": 0.16 * peak},
        "colorscale": [[0, translucent(BLUE, 0)], [1, translucent(BLUE, 0.55)]],
        "line": {"color": BLUE, "width": 1}, "showscale": False, "hoverinfo": "skip",
    }  # fmt: skip
    cuts = [{"x": [x, x]} for x in result.at.tolist()]
    shapes = [{"x": np.r_[0, p, 0]} for p in result.conditionals]
    beside = [
        line(
            [], np.r_[-REACH, grid, REACH], "conditional p(y | x)", ORANGE, frames=shapes, **_FILL
        ),
        line(result.marginal_y, grid, "marginal", BLUE, "dash"),
    ]
    top = 1.08 * result.marginal_x.max()
    along = [
        line(grid, result.marginal_x, "", BLUE, "dash"),
        line([], [0, top], "", ORANGE, frames=cuts),
    ]
    joint = [contours, line([], SPAN, "", ORANGE, frames=cuts)]
    density = axis("density", (0, 1.08 * max(result.conditionals.max(), result.marginal_y.max())))
    return Chart(
        Panel("The joint, p(x, y)", axis("x", SPAN), axis("y", SPAN), joint, 1.7),
        Panel("Y, with and without x", density, axis("y", SPAN), beside),
        Panel("The marginal of X", axis("x", SPAN), axis("density", (0, top)), along),
        captions=[
            f"x = {x:.2f}: Y has mean {mean:.2f}".replace("-", "−")
            for x, mean in zip(result.at, result.means, strict=True)
        ],
    )
