"""Rows' gradients as arrows, batches as clouds, and how often each row is picked."""

from collections.abc import Mapping

import numpy as np

from engine.arrays import Floats
from engine.classify.studies.why_sgd import Batches, Gradients, Visits
from engine.figures.chart import Chart, Panel, Spec, axis
from engine.figures.optimization.axes import log_axis
from engine.figures.style import GREEN, GREY, INK, PLUM, RED, color, literal, translucent
from engine.figures.traces import dots, line, span, trail

MOST_ARROWS, MOST_BARS = 300, 60


def arrows_chart(result: Gradients) -> Chart:
    rows, n, means = result.problem.rows, len(result.rows), result.running_means
    tips, drawn = result.plane.project(result.rows), result.order[:MOST_ARROWS]
    seen = np.vstack([tips[drawn], [0, 0]])
    traces, size = [], np.ptp(seen, axis=0) + 1e-100
    for c, name in enumerate(rows.classes):
        ends = tips[drawn[rows.y[drawn] == c]]
        if n > 40:
            traces.append(_barbs(ends, size, literal(name), translucent(color(c), 0.45)))
        else:
            traces.append(_arrows(ends, literal(name), translucent(color(c), 0.9), 2, 12))
    at = np.unique(np.geomspace(1, n, 50).round().astype(int)) - 1
    moving = [{"x": [0, u], "y": [0, v]} for u, v in result.plane.project(means[at]).tolist()]
    traces += [
        _target(result),
        _arrows(np.zeros((1, 2)), "mean of the rows so far", RED, 4, 15) | {"frames": moving},
    ]
    errors = np.linalg.norm(means - result.full, axis=1)
    count = log_axis("rows averaged", span([1, n], log=True))
    curve = trail(np.arange(1, n + 1), errors, at, "", RED)
    title = "Each row's gradient" + f" ({MOST_ARROWS} drawn)" * (n > MOST_ARROWS)
    return Chart(
        _gradient_panel(title, result, seen, traces),
        Panel(
            "The mean's distance from the full gradient", count, axis("", span(errors, 0)), curve
        ),
        captions=[f"mean of {k + 1:,} of {n:,} rows" for k in at],
    )


def batch_chart(result: Batches) -> Chart:
    clouds = [{"x": means[:, 0], "y": means[:, 1]} for means in result.means]
    cloud = dots([], [], "", translucent(PLUM, 0.55), size=7, frames=clouds)
    singles = dots(clouds[0]["x"], clouds[0]["y"], "B = 1", translucent(GREY, 0.3), size=6)
    table, sizes, curves = result.table, result.sizes, []
    for name, formula, colour, mark in (
        ("random draws", "σ²/B", PLUM, "circle"),
        ("no repeats", "σ²/B · (N − B)/(N − 1)", GREEN, "triangle-up"),
    ):
        theory = table[f"{name}, theory"].to_numpy()
        curves += [
            dots(sizes[theory > 0], table[name].to_numpy()[theory > 0], name, colour, mark),
            line(sizes[theory > 0], theory[theory > 0], formula, colour, "dot"),
        ]
    heights = span(*(trace["y"] for trace in curves), log=True)
    cursor = [{"x": [size] * 2} for size in sizes.tolist()]
    curves.append(line([], heights, frames=cursor) | {"line": {"color": GREY, "width": 1}})
    across = log_axis("batch size B", span(sizes, log=True))
    gradients, title = result.gradients, f"Gradients of {result.means.shape[1]} random batches"
    return Chart(
        _gradient_panel(title, gradients, result.means[0], [singles, cloud, _target(gradients)]),
        Panel("Variance", across, log_axis("mean squared error", heights), curves),
        captions=[f"batch size {size:,}" for size in sizes],
    )


def visits_chart(result: Visits, titles: Mapping[str, str]) -> Chart:
    n = result.counts["replace"].shape[1]
    rows = np.unique(np.linspace(0, n - 1, MOST_BARS).round().astype(int))
    most = max(int(counts[-1, rows].max()) for counts in result.counts.values())
    across = "row" if n <= MOST_BARS else f"row ({MOST_BARS} evenly spaced of {n:,})"
    panels = []
    for i, (sampling, title) in enumerate(titles.items()):
        bars = {
            "type": "bar", "x": np.linspace(1, n, len(rows)), "marker": {"color": color(i)},
            "hoverinfo": "y", "showlegend": False,
            "frames": [{"y": counts} for counts in result.counts[sampling][:, rows].tolist()],
        }  # fmt: skip
        room = n / len(rows)
        visits = axis("visits" * (i == 0), (0, most + 0.3), dtick=most // 8 + 1)
        panels.append(Panel(title, axis(across, (1 - room, n + room)), visits, [bars]))
    return Chart(*panels, captions=[f"{k:,} picks: epoch {k / n:.2f}" for k in result.draws])


def _gradient_panel(title: str, result: Gradients, tips: Floats, traces: list[Spec]) -> Panel:
    tips = np.vstack([tips, result.plane.project(result.full)])
    x, y = (
        axis(literal(name), span(values, pad=0.08), zeroline=True, zerolinecolor=GREY)
        for name, values in zip(result.plane.names, tips.T, strict=True)
    )
    return Panel(title, x, y, traces, 1.25)


def _target(result: Gradients) -> Spec:
    u, v = result.plane.project(result.full)
    ring = {"color": INK, "symbol": "circle-open", "size": 17, "line": {"width": 3}}
    return dots([u], [v], "full gradient") | {"marker": ring}


def _arrows(tips: Floats, name: str, colour: str, width: float, head: float) -> Spec:
    """From the origin to each tip, in one trace."""
    x, y = np.stack([np.zeros_like(tips), tips, tips * np.nan], axis=1).reshape(-1, 2).T
    heads = {"symbol": "arrow", "angleref": "previous", "size": head, "color": colour}
    style = {"mode": "lines+markers", "line": {"color": colour, "width": width}, "marker": heads}
    return line(x, y, name, hoverinfo="skip") | style


def _barbs(tips: Floats, size: Floats, name: str, colour: str) -> Spec:
    """Many arrows as one line, which draws far faster than their heads. `size` is the panel's."""
    along = (tips / size) @ [1, 1j]  # as complex numbers, which turn by multiplication
    barb = 0.016 * np.sign(along)
    left, right = along - barb * np.exp(0.45j), along - barb * np.exp(-0.45j)
    gap = np.full(len(along), complex(np.nan, np.nan))
    path = np.column_stack([0 * along, along, left, right, along, gap]).ravel()
    trace = line(size[0] * path.real, size[1] * path.imag, name, hoverinfo="skip")
    return trace | {"line": {"color": colour, "width": 1, "simplify": False}}
