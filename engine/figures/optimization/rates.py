"""The gap to the optimum on log axes, and the cost of one update."""

import numpy as np

from engine.classify.studies.rates import DECAYING, FIXED, GD, Rates
from engine.figures.chart import Chart, Panel, axis
from engine.figures.optimization.axes import log_axis
from engine.figures.style import GREY, INK, ORANGE, PLUM, translucent
from engine.figures.traces import dots, line, span
from engine.optimize.cost import StepCosts

COLOURS = {GD: INK, FIXED: ORANGE, DECAYING: PLUM}
THEORY = {GD: "(1 − μ/L)ᵏ", FIXED: "noise floor", DECAYING: "1/t"}


def rates_chart(rates: Rates) -> Chart:
    """The same curves twice: a power law is straight on the left, a geometric rate on the right."""
    curves = rates.curves
    low, high = span(*(curve.gaps for curve in curves.values()), log=True)
    low = max(low, 1e-4 * min(curves[name].mean.min() for name in (FIXED, DECAYING)))
    epochs = curves[FIXED].epochs[[0, -1]]
    panels = []
    for log, title in ((True, "Log–log: 1/t is straight"), (False, "Log–linear: GD is straight")):
        traces = []
        for name, curve in curves.items():
            x, colour = curve.epochs, COLOURS[name]
            if len(curve.gaps) > 1:
                band = np.append(curve.gaps.min(axis=0), curve.gaps.max(axis=0)[::-1])
                fill = {"fill": "toself", "fillcolor": translucent(colour, 0.2), "mode": "none"}
                traces.append(line(np.append(x, x[::-1]), band, hoverinfo="skip") | fill)
            theory = line(x, np.maximum(curve.theory, 1e-30), THEORY[name] * log, colour, "dash")
            theory["line"]["width"] = 1.5
            traces += [line(x, curve.mean, name * log, colour), theory]
        across = span(epochs, pad=0.02, log=True)
        x_axis = log_axis("epochs", across) if log else axis("epochs", (0, epochs[1]))
        gap = log_axis("gap J − J*", (low, high))
        panels.append(Panel(title, x_axis, gap, traces, 1.4 if log else 1.0))
    return Chart(*panels)


def cost_chart(costs: StepCosts) -> Chart:
    heights = span(costs.table[["GD", "SGD"]], log=True)
    unit = "seconds per update" if costs.timed else "multiplications per update"
    panels = []
    for growing, label, title, here in (
        ("rows", "rows N", f"More rows, with D = {costs.features:,}", costs.rows),
        ("features", "features D", f"More features, with N = {costs.rows:,}", costs.features),
    ):
        table, named = costs.table[costs.table["growing"] == growing], growing == "rows"
        x = table[growing].to_numpy()
        traces = [
            line(x, table[solver].to_numpy(), name * named, colour, dash, mode="lines+markers")
            for solver, name, colour, dash in (
                ("GD", "GD: O(ND)", INK, "solid"),
                ("SGD", "SGD: O(D)", PLUM, "dash"),
            )
        ]
        chosen = table.loc[x == here, ["GD", "SGD"]].to_numpy()[0]
        traces.insert(0, dots([here] * 2, chosen, "this size" * named, GREY, "diamond", 17))
        across = log_axis(label, span(x, log=True))
        panels.append(Panel(title, across, log_axis(unit, heights), traces))
    return Chart(*panels)
