"""Test error against training size, with bands."""

import numpy as np

from engine.arrays import Floats
from engine.classify.curves import standard_error
from engine.classify.studies.learning import Curves, Rivalry
from engine.figures.chart import Chart, Panel, Spec, axis
from engine.figures.generative_vs_discriminative.marks import (
    COLORS,
    error_axis,
    guide,
    model_line,
    size_axis,
)
from engine.figures.style import GREY, INK, PAPER, translucent
from engine.figures.traces import dots, line


def curves_chart(curves: Curves, spread: bool = False) -> Chart:
    """Bands show two standard errors of the mean or, with `spread`, the middle 80% of splits."""
    (rivalry,) = curves.rivalries.values()
    panel = _errors(f"Mean of {curves.splits:,} splits", curves, rivalry, spread, True)
    panel.width = 1.5
    return Chart(panel, _lead(rivalry))


def dimension_chart(curves: Curves, spread: bool = False) -> Chart:
    fewest = min(curves.rivalries)
    panels = [
        _errors(
            f"{d} feature{'s' * (d > 1)}" + f", {d - fewest} of them useless" * (d > fewest),
            curves, rivalry, spread, d == fewest,
        )
        for d, rivalry in curves.rivalries.items()
    ]  # fmt: skip
    return Chart(*panels)


def _band(x: list[int], low: Floats, high: Floats, color: str, name: str = "") -> Spec:
    outline = line([*x, *x[::-1]], np.append(low, high[::-1]), name, hoverinfo="skip")
    return outline | {"mode": "none", "fill": "toself", "fillcolor": translucent(color, 0.2)}


def _errors(title: str, curves: Curves, rivalry: Rivalry, spread: bool, legend: bool) -> Panel:
    sizes = rivalry.sizes
    marks: list[Spec] = []
    for i, (name, E) in enumerate(rivalry.errors.items()):
        mean, reach = E.mean(axis=1), 2 * standard_error(E)
        low, high = np.quantile(E, [0.1, 0.9], axis=1) if spread else (mean - reach, mean + reach)
        hover = "%{y:.1%} with %{x} rows<extra></extra>"
        marks.insert(0, _band(sizes, low, high, COLORS[i]))
        marks.append(model_line(sizes, mean, i, name * legend, hovertemplate=hover))
    if (best := curves.experiment.bayes_error) is not None:
        marks.append(guide([sizes[0], sizes[-1]], [best] * 2, "Bayes-optimal" * legend))
    worst = max(E.mean(axis=1).max() for r in curves.rivalries.values() for E in r.errors.values())
    # Coarse steps keep the axis still while splits come in.
    y = error_axis("test error", 0.5 if worst < 0.57 else 1) | {"dtick": 0.1}
    panel = Panel(title, size_axis(sizes), y, marks)
    if size := rivalry.crossover:
        height = np.interp(np.log(size), np.log(sizes), mean)
        marks.append(dots([size], [height], "", INK, "circle-open", 14))
        marks[-1]["marker"]["line"] = {"color": INK, "width": 2}
        note = {"text": f"they cross near {size:.0f}", "ax": 0, "ay": -60, "standoff": 8}
        panel.notes = [
            note | {"x": np.log10(size), "y": height, "arrowcolor": GREY, "arrowwidth": 1}
        ]
    return panel


def _lead(rivalry: Rivalry) -> Panel:
    sizes, gap, noise = rivalry.sizes, 100 * rivalry.gaps.mean(axis=1), 100 * rivalry.noise
    colors = dict(zip(rivalry.errors, COLORS, strict=True))
    verdicts = dots(sizes, gap, size=10, hovertemplate="%{y:+.1f} points<extra></extra>")
    verdicts["marker"] |= {
        "color": [colors[name] if name else GREY for name in rivalry.leaders],
        "symbol": ["circle" if name else "circle-open" for name in rivalry.leaders],
        "line": {"color": PAPER, "width": 1.5},
    }
    marks = [
        _band(sizes, -noise, noise, GREY, "within the noise"),
        line(sizes, gap, "", GREY),
        verdicts,
    ]
    rungs = np.array([4, 10, 25, 50, 120])  # coarse, as for the errors
    up, down = rungs[np.searchsorted(rungs, [1.15 * gap.max(), -1.15 * gap.min()])].tolist()
    up, down = max(up, down / 4), max(down, up / 4)
    notes: list[Spec] = [
        {"text": f"{name} is ahead", "x": np.log10(sizes[-1]), "y": end, "yanchor": anchor,
         "xanchor": "right", "showarrow": False, "font": {"color": colors[name]}}
        for name, end, anchor in zip(colors, (up, -down), ("top", "bottom"), strict=True)
    ]  # fmt: skip
    y = axis("percentage points", (-down, up))
    return Panel("The gap, on the same splits", size_axis(sizes), y, marks, notes=notes)
