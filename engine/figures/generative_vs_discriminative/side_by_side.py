"""Densities, posteriors and boundaries of a generative model, beside logistic regression."""

import numpy as np

from engine.classify.studies.side_by_side import Arrivals, Comparison, Ladder, Tally
from engine.figures.chart import Chart, Panel, Spec, axis
from engine.figures.classifiers.signed import short, ticks
from engine.figures.generative_vs_discriminative.marks import (
    best_boundary,
    error_axis,
    guide,
    headline,
    model_line,
    posterior_panel,
    rows_on,
    short_name,
    size_axis,
    smaller,
)
from engine.figures.regions import MOST_POINTS, plane_panel
from engine.figures.style import INK, PAPER, color, literal, symbol, translucent
from engine.figures.traces import dots, line

CIRCLE = np.array([np.cos(turn := np.linspace(0, 2 * np.pi, 61)), np.sin(turn)])


def comparison_chart(result: Comparison) -> Chart:
    if result.tally:
        return _tally_chart(result, result.tally)
    arena = result.arena
    posteriors = [
        posterior_panel(
            headline(side), arena, side.scores, *best_boundary(arena, result.best, not i)
        )
        for i, side in enumerate(result.sides)
    ]
    return Chart(_densities(result), *posteriors)


def _with_prior(result: Comparison, c: int) -> str:
    return f"class {short(result.arena.train.classes[c])}: prior {result.priors[c]:.2f}"


def _densities(result: Comparison) -> Panel:
    arena, plane, curves = result.arena, result.arena.plane, []
    rows = rows_on(arena, legend=True)
    for c, density in enumerate(result.densities):
        rows[c] |= {"name": _with_prior(result, c), "opacity": 0.55}
        fill = {"fillcolor": translucent(color(c), 0.16), "hoverinfo": "skip"}
        if len(arena.axes) == 1:
            heights = density.density(plane.us[:, None])
            curves.append(line(plane.us, heights, "", color(c), fill="tozeroy", **fill))
            rows[c]["y"] = 0 * rows[c]["y"]
            continue
        variances, directions = np.linalg.eigh(density.covariance)
        for radius in (1, 2):
            x, y = density.mean[:, None] + radius * directions * np.sqrt(abs(variances)) @ CIRCLE
            curves.append(line(x, y, "", color(c), fill="toself", **fill))
    panel = plane_panel("Class densities, p(x | class)", plane, [*rows, *curves])
    if len(arena.axes) == 1:
        panel.y = axis("density", rangemode="tozero")
    return panel


def _tally_chart(result: Comparison, tally: Tally) -> Chart:
    places, classes = np.arange(len(tally.states)), range(len(result.priors))
    x = axis(short(tally.feature, 34), **ticks(tally.states, 12))

    def bars(table: np.ndarray, stacked: bool) -> list[Spec]:
        width = 0.7 if stacked else 0.8 / len(classes)
        return [
            {
                "type": "bar", "x": places, "y": table[:, c], "width": width,
                "offset": -0.35 if stacked else c * width - 0.4,
                "base": table[:, :c].sum(axis=1) * stacked,
                "marker": {"color": color(c), "pattern": {"shape": ["", "/", ".", "x"][c % 4],
                           "fgcolor": PAPER, "fillmode": "overlay", "solidity": 0.12}},
                "name": _with_prior(result, c), "showlegend": not stacked,
                "text": [f"{p:.2f}" for p in table[:, c]] if table.size <= 12 else [],
                "textposition": "inside", "textfont": {"color": "black"}, "hoverinfo": "text+name",
            }
            for c in classes
        ]  # fmt: skip

    panels = [
        Panel(
            "Class likelihoods", x, axis("P(value | class)", (0, 1)), bars(tally.likelihoods, False)
        )
    ]
    for i, (side, P) in enumerate(zip(result.sides, tally.posteriors, strict=True)):
        steps = np.cumsum(tally.counted, axis=1)[:, :-1]
        name = "shares counted in the training rows" * (not i)
        counted = dots(np.repeat(places, steps.shape[1]), steps.ravel(), name, INK, "diamond", 11)
        y = axis("P(class | value)", (0, 1))
        panels.append(Panel(headline(side), x, y, [*bars(P, True), counted]))
    return Chart(*panels, barmode="overlay")


def ladder_chart(result: Ladder) -> Chart:
    arena, panels = result.arena, []
    for i, side in enumerate(result.sides):
        rows = smaller(rows_on(arena, legend=not i))
        for trace in rows:
            trace["marker"]["size"] *= 0.75
        best = best_boundary(arena, result.best, not i)
        panel = posterior_panel(short_name(side), arena, side.scores, *best, rows=rows)
        said = f"<b>{side.error:.1%} wrong</b><br>{side.parameters:,} parameters"
        count = {"text": said, "align": "left", "bgcolor": PAPER, "showarrow": False}
        corner = {"xanchor": "left", "yanchor": "top", "font": {"size": 13}}
        panel.notes = [count | corner | {"x": arena.plane.us[0], "y": arena.plane.vs[-1]}]
        panel.x["showticklabels"] = panel.y["showticklabels"] = False
        panel.x["title"]["text"] *= i >= 3
        panel.y["title"]["text"] *= i % 3 == 0
        panels.append(panel)
    return Chart(*panels, columns=3)


def arrivals_chart(result: Arrivals) -> Chart:
    arena, sizes, rows = result.arena, result.sizes, result.rows
    U, y = arena.place(rows.frame)[:MOST_POINTS], rows.y[:MOST_POINTS]
    uv = arena.plane.project(U)

    def arriving(legend: bool) -> list[Spec]:
        return [
            dots(
                uv[y == c, 0].tolist(), uv[y == c, 1].tolist(), literal(name), color(c), symbol(c),
                7, showlegend=legend,
                frames=[{"upto": int((y[:m] == c).sum())} for m in sizes],
            )
            for c, name in enumerate(rows.classes)
        ]  # fmt: skip

    panels, curves, errors = [], [], []
    for i, history in enumerate(zip(*result.stages, strict=True)):
        scores, name = np.array([side.scores for side in history]), history[0].name
        best = best_boundary(arena, result.best, not i)
        panels.append(posterior_panel(name, arena, scores, *best, rows=arriving(not i)))
        errors.append([side.error for side in history])
        frames = [{"upto": k + 1} for k in range(len(sizes))]
        curves.append(model_line(sizes, errors[-1], i, name, frames=frames))
    if result.best:
        curves.append(guide([sizes[0], sizes[-1]], [result.best.error] * 2, "Bayes-optimal error"))
    race = Panel("Error so far", size_axis(sizes), error_axis(arena.error_name, errors), curves)
    return Chart(*panels, race, captions=[f"{m:,} rows" for m in sizes])
