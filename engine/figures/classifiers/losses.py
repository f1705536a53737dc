"""Losses against the margin, against the bias, and softmax beside logistic regression."""

import numpy as np

from engine.arrays import Floats
from engine.classify.studies.losses import NAMES, Margins, Slide, Twins
from engine.figures.chart import Chart, Panel, Spec, axis
from engine.figures.classifiers.stacked import Stacked
from engine.figures.regions import boundary, plane_panel, points
from engine.figures.style import GREEN, GREY, INK, PINK, RED, VIOLET, color, literal, translucent
from engine.figures.traces import dots, line, span

COLORS = (INK, GREEN, VIOLET, PINK)
DASHES = ("solid", "solid", "dash", "dot")


def _four_lines(x: Floats, columns: Floats, legend: bool = True) -> list[Spec]:
    return [
        line(x, y, name, colour, dash, showlegend=legend)
        for y, name, colour, dash in zip(columns.T, NAMES, COLORS, DASHES, strict=True)
    ]


def margins_chart(result: Margins) -> Chart:
    low, high = result.grid[[0, -1]]
    drawn, total = result.margins.shape[1], len(result.rows.y)
    name = "a row's margin" + f" ({drawn} of {total:,} drawn)" * (drawn < total)
    frames = [{"x": m} for m in result.margins.clip(low, high).astype("f4")]
    heights = -0.12 - 0.4 * (np.arange(drawn) * 0.618 % 1)
    wrong_side = {
        "x": [low, 0], "y": [3.2, 3.2], "fill": "tozeroy", "fillcolor": translucent(RED, 0.08),
        "mode": "none", "showlegend": False, "hoverinfo": "skip",
    }  # fmt: skip
    curves = Panel(
        "The loss of one row",
        axis("margin m = score × (±1 label)", span(result.grid, pad=0.01)),
        axis("loss", (-0.65, 3.2), tickvals=[0, 1, 2, 3]),
        [
            wrong_side,
            *_four_lines(result.grid, result.curves),
            dots([], heights, name, GREY, size=6, frames=frames),
        ],
        width=2.0,
        notes=[
            {"x": 0, "y": 3, "text": text, "xanchor": side, "showarrow": False}
            for text, side in (("wrong ", "right"), (" right", "left"))
        ],
    )
    bars = {
        "type": "bar", "x": NAMES, "marker": {"color": [GREY, *COLORS[1:]]}, "showlegend": False,
        "texttemplate": "%{y:.3f}", "textposition": "outside",
        "frames": [{"y": means} for means in result.means],
    }  # fmt: skip
    height = axis("mean loss", (0, 1.1 * result.means.max()))
    means = Panel("The mean over all rows", axis("loss", type="category"), height, [bars])
    return Chart(curves, means, captions=[f"epoch {epoch:g} of GD" for epoch in result.epochs])


def slide_chart(slide: Slide) -> Chart:
    rows, plane, across = slide.rows, slide.plane, slide.biases[::12]
    best = slide.biases[slide.means[:, 1].argmin()]
    stops = np.append(across, np.linspace(across[-1], best, 10)[1:])  # and back to the minimum
    scores = np.add.outer(stops, plane.grid @ slide.w)
    moving = boundary(plane, np.stack([np.zeros_like(scores), scores], axis=-1))
    marks = [*points(plane, rows.X, rows.y, rows.classes), moving]

    def graph(title: str, values: Floats, reach: tuple[float, float], last: bool) -> Panel:
        cursor = line([], reach, "", GREY, frames=[{"x": [b, b]} for b in stops])
        x = axis("bias b" * last, span(slide.biases, pad=0))
        traces = [cursor, *_four_lines(slide.biases, values, legend=last)]
        return Panel(title, x, axis("slope" if last else "loss", reach), traces, width=1.3)

    return Stacked(
        plane_panel(f"{len(rows.y)} rows" + ", projected" * (len(slide.w) > 2), plane, marks),
        graph("Mean loss", slide.means, (-0.05, 1.25), last=False),
        graph("Its slope: what descent can feel", slide.slopes, span(slide.slopes), last=True),
        captions=[f"b = {b:.2f}" for b in stops],
    )


def twins_chart(twins: Twins) -> Chart:
    shown = np.sort(np.argsort(-np.abs(twins.logistic[-1]))[:4])
    paths = [
        trace
        for i, j in enumerate(shown)
        for trace in (
            line(twins.epochs, twins.logistic[:, j], literal(twins.names[j]), color(i)),
            dots(twins.epochs, twins.difference[:, j], "", color(i), "diamond", 9),
        )
    ]
    reach = span(twins.logistic[:, shown], twins.difference[:, shown])
    title = "Lines: logistic w. Diamonds: softmax w₁ − w₀"
    by_softmax, by_logistic = twins.probabilities
    agreement = [line([0, 1], [0, 1], "", GREY, "dot"), dots(by_softmax, by_logistic, size=7)]
    return Chart(
        Panel(title, axis("epochs", span(twins.epochs)), axis("weight", reach), paths, 1.4),
        Panel(
            "Each row's probability",
            axis("by softmax", (-0.03, 1.03)),
            axis("by logistic regression", (-0.03, 1.03)),
            agreement,
        ),
    )
