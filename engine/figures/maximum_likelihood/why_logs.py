"""The product running out of digits as N grows, while the sum of logs keeps its peak."""

import numpy as np

from engine.arrays import Floats
from engine.figures.chart import Chart, Panel, Spec, axis
from engine.figures.style import BLUE, GREY, ORANGE, RED
from engine.figures.traces import dots, line, span, trail
from engine.probability.mle.spelling import plain, power_of_ten
from engine.probability.mle.underflow import Underflow

# Where the cross's label clears the line: falling or rising, and then early or late.
_SIDES = (("top right", "bottom left"), ("bottom right", "top left"))


def why_logs_chart(run: Underflow) -> Chart:
    tops = run.product_curves.max(axis=1, keepdims=True)
    with np.errstate(invalid="ignore"):  # infinity over infinity leaves a gap, as it should
        products = run.product_curves / np.where(tops > 0, tops, 1)
    means = run.sum_curves / run.sizes[:, None]
    best = means[[run.early, -1]].max(axis=1)
    floor = max(best.min() - 1.5, means[np.isfinite(means)].min())
    captions = [
        f"N = {n:,}: product {plain(run.products[n - 1], 2)}, sum {plain(run.sums[n - 1])}"
        for n in run.sizes
    ]
    return Chart(
        _sinking(run),
        _peaked(
            run, "Product of heights", axis("product ÷ its peak", (-0.03, 1.18)), products, ORANGE
        ),
        _peaked(run, "Sum of logs", axis("sum ÷ N", span(floor, best, pad=0.2)), means, BLUE),
        captions=captions,
    )


def _sinking(run: Underflow) -> Panel:
    n, truth = run.sizes, run.sums[run.sizes - 1] / np.log(10)
    edge = np.log10(run.limits[int(truth[-1] > 0)])
    heights = span(truth, 0, edge, pad=0.08)
    last = min((run.lost_at or n[-1] + 1) - 1, n[-1])
    alive = np.unique(np.minimum(n, last)) if last else n[:0]
    ends = np.minimum(np.searchsorted(alive, n), len(alive) - 1)
    product = line(alive.tolist(), np.log10(run.products[alive - 1]).tolist(), "product", ORANGE)
    product["line"]["width"] = 8
    traces = [
        line([0, n[-1]], [edge, edge], color=RED, dash="dash", hoverinfo="skip"),
        product | {"frames": [{"upto": int(end) + 1} for end in ends]},
        *trail(n, truth, np.arange(len(n)), "sum of logs", BLUE),
    ]
    early = bool(last < 0.55 * n[-1])  # which side of the panel the line leaves free
    if lost := run.lost_at:
        said = f"{plain(run.products[lost - 1])} from N = {lost:,}"
        side = _SIDES[bool(edge > 0)][not early]
        cross = dots([], [edge], color=RED, symbol="x", size=14, text=[said], textposition=side)
        frames = [{"x": [lost if size >= lost else None]} for size in n]
        traces.append(cross | {"mode": "markers+text", "frames": frames})
    note = {
        "x": n[-1] * early, "y": edge, "text": "largest float" if edge > 0 else "smallest float",
        "xanchor": "right" if early else "left", "showarrow": False, "font": {"color": RED},
        "yanchor": "bottom" if (edge > 0) == early else "top",
    }  # fmt: skip
    every = 10 ** np.floor(np.log10(np.ptp(heights) / 8))
    every *= next(m for m in (1, 2, 5, 10) if np.ptp(heights) / (m * every) <= 9)
    ticks = np.arange(np.ceil(heights[0] / every), heights[1] / every) * every
    labels = [power_of_ten(int(tick)) if tick else "1" for tick in ticks]
    y = axis("likelihood", heights, tickvals=ticks.tolist(), ticktext=labels)
    title = f"At {run.dial.symbol} = {plain(run.held[run.dial.name])}, as N grows"
    return Panel(title, axis("values, N", (0, 1.04 * n[-1])), y, traces, 1.25, notes=[note])


def _peaked(run: Underflow, title: str, y: Spec, curves: Floats, color: str) -> Panel:
    """The curve at the current N, over the one at a small N with its peak marked."""
    grid, peak = run.grid, run.peaks(run.early)[color == BLUE]
    top = curves[run.early].max()
    name = f"at N = {run.sizes[run.early]}" * (color == BLUE)
    mark = dots([peak], [top], color=GREY, size=9, text=[plain(peak)], textposition="top center")
    traces = [
        line(grid, curves[run.early], name, GREY, "dot"),
        mark | {"mode": "markers+text"},
        line(grid, curves[-1], color=color, frames=[{"y": c.astype("f4")} for c in curves]),
    ]
    return Panel(title, axis(run.dial.label, grid[[0, -1]]), y, traces)
