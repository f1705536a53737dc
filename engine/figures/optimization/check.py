"""A student's answer beside the right one."""

import numpy as np

from engine.classify.studies.check import Marked
from engine.figures.chart import Chart, Panel, axis
from engine.figures.style import BLUE, INK, ORANGE, literal
from engine.figures.traces import line, span
from engine.optimize.gradient_check import GradientCheck
from engine.optimize.update import spell

MOST_BARS = 8


def gradient_chart(check: GradientCheck) -> Chart:
    through = check.slices[:, 0, check.slices.shape[2] // 2]
    panels = []
    for j, (along, true, typed) in enumerate(check.slices):
        v, other, first = "xy"[j], "yx"[j], j == 0
        title = f"∂f/∂{v}, with {other} = {through[1 - j]:.3g}" if len(through) == 2 else "df/dx"
        traces = [
            line(along, true, "right" * first, BLUE),
            line(along, typed, "yours" * first, ORANGE, "dash"),
        ]
        panels.append(Panel(title, axis(v, span(along)), axis("slope", span(true, typed)), traces))
    return Chart(*panels)


def numbers_chart(marked: Marked, title: str) -> Chart:
    size = len(marked.true)
    first = max(min((marked.wrong or 0) - 2, size - MOST_BARS), 0)
    kept = np.arange(first, min(first + MOST_BARS, size))
    series = [("right", marked.true, BLUE, ""), ("yours", marked.typed, ORANGE, "/")]
    bars = [
        {
            "type": "bar", "name": name, "x": kept, "y": np.nan_to_num(values[kept]),
            "text": [spell(float(f"{v:.5g}")) if np.isfinite(v) else "none" for v in values[kept]],
            "textposition": "outside", "cliponaxis": False, "hoverinfo": "y", "showlegend": True,
            "marker": {"color": colour, "pattern": {"shape": pattern, "solidity": 0.8}},
        }
        for name, values, colour, pattern in series
        if np.isfinite(values).any()
    ]  # fmt: skip
    low, high = span(marked.true[kept], marked.typed[kept], 0, pad=0.18)
    mark = {"x": marked.wrong, "y": high, "yanchor": "top", "showarrow": False}
    notes = [mark | {"text": "<b>first difference ▼</b>"}] * (marked.wrong is not None)
    names = [literal(marked.problem.short_names[j]) for j in kept]
    x = axis("", (first - 0.6, kept[-1] + 0.6), tickvals=kept.tolist(), ticktext=names)
    y = axis("value", (low, high), zeroline=True, zerolinecolor=INK)
    part = f" (numbers {first + 1} to {kept[-1] + 1} of {size:,})" * (size > MOST_BARS)
    return Chart(Panel(title + part, x, y, bars, notes=notes), barmode="group")
