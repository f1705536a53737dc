"""What a joint model can do, and what it costs."""

import numpy as np

from engine.arrays import Floats, Ints
from engine.classify.studies.joint_uses import PICTURES, Hiding, Samples, Shift
from engine.classify.studies.strain import Strained
from engine.figures.chart import Chart, Panel, Spec, axis
from engine.figures.classifiers.signed import short, ticks
from engine.figures.generative_vs_discriminative.marks import (
    COLORS,
    error_axis,
    guide,
    headline,
    model_line,
    posterior_panel,
    rows_on,
    smaller,
)
from engine.figures.regions import boundary, plane_panel, points
from engine.figures.style import BLUE, GREY, INK, color, translucent
from engine.figures.traces import dots, span


def samples_chart(result: Samples) -> Chart:
    arena, train = result.arena, result.arena.train
    titles = "Real rows", f"Sampled from the model: {result.name}"
    if shape := train.image_shape:
        real = train.frame[train.features].to_numpy(float)
        sets = (real, train.y), (result.frame.to_numpy(float), result.y)
        panels = [
            _gallery(title, X.clip(real.min(), real.max()), y, shape, train.classes)
            for title, (X, y) in zip(titles, sets, strict=True)
        ]
        return Chart(*panels)
    if not arena.axes:
        return _shares_chart(result, titles)
    new = smaller(points(arena.plane, arena.place(result.frame), result.y, train.classes, False))
    marks = rows_on(arena, legend=True), new
    return Chart(*map(plane_panel, titles, [arena.plane] * 2, marks))


def _gallery(title: str, X: Floats, y: Ints, shape: tuple[int, int], classes: list[str]) -> Panel:
    """A column of pictures for each class."""
    (h, w), k = shape, len(classes)
    tiles = np.full((k, PICTURES, h + 1, w + 1), np.nan, "f4")
    for c in range(k):
        some = X[y == c][:PICTURES].reshape(-1, h, w)
        tiles[c, : len(some), :h, :w] = some
    z = tiles.transpose(1, 2, 0, 3).reshape(PICTURES * (h + 1), -1)
    scale = [[0, translucent(GREY, 0.08)], [1, BLUE]]
    trace = {
        "type": "heatmap",
        "z": z,
        "colorscale": scale,
        "showscale": False,
        "hoverinfo": "skip",
    }
    bare: Spec = {"showgrid": False, "showline": False, "constrain": "domain"}
    middles = [c * (w + 1) + (w - 1) / 2 for c in range(k)]
    x = axis("class", tickvals=middles, ticktext=list(map(short, classes)), **bare)
    y_axis = axis("", (len(z) - 0.5, -0.5), visible=False, scaleanchor="x", **bare)
    return Panel(title, x, y_axis | {"constraintoward": "top"}, [trace])


def _shares_chart(result: Samples, titles: tuple[str, str]) -> Chart:
    name, classes = result.arena.ranked[0], result.arena.train.classes
    panels: list[Panel] = []
    states = [str(state) for state in result.states]
    for title, table in zip(titles, result.shares(), strict=True):
        bars: list[Spec] = [
            {"type": "bar", "y": column, "name": short(label), "showlegend": not panels,
             "marker": {"color": color(c)}}
            for c, (label, column) in enumerate(zip(classes, table.T, strict=True))
        ]  # fmt: skip
        x = axis(short(name), **ticks(states, 12))
        panels.append(Panel(title, x, error_axis("share of rows", *result.shares()), bars))
    return Chart(*panels)


def hiding_chart(result: Hiding) -> Chart:
    arena, name = result.arena, short(result.feature, 14)
    titles = f"Generative: {name} summed out", f"Logistic: {name} filled in"
    pairs = zip(titles, result.known, result.hidden, strict=False)
    panels = [
        posterior_panel(
            title, arena, hidden.scores,
            boundary(arena.plane, known.scores, "with every feature" * (not i), INK, "dot"),
            rows=rows_on(arena, legend=not i),
        )
        for i, (title, known, hidden) in enumerate(pairs)
        if known.scores is not None
    ]  # fmt: skip
    errors = [
        side.error
        for side in (result.known[0], result.hidden[0], result.known[1], *result.hidden[1:])
    ]
    labels = ["generative, all known", "generative, hidden", "logistic, all known",
              "logistic, filled in", "logistic, refitted"]  # fmt: skip
    bars = {
        "type": "bar", "orientation": "h", "x": errors, "width": 0.42, "showlegend": False,
        "marker": {"color": [COLORS[i > 1] for i in range(5)]}, "hoverinfo": "skip",
    }  # fmt: skip
    notes = [
        {"x": 0, "y": i - 0.2, "text": f"{label}: {error:.1%}", "showarrow": False,
         "xanchor": "left", "yanchor": "bottom"}
        for i, (label, error) in enumerate(zip(labels, errors, strict=True))
    ]  # fmt: skip
    y = axis("", (4.4, -0.7), showticklabels=False, showgrid=False)
    x = error_axis(arena.error_name, errors) | {"showgrid": False}
    return Chart(*panels, Panel(f"With and without {name}", x, y, [bars], notes=notes))


def shift_chart(result: Shift) -> Chart:
    arena, (told, fixed), panels = result.arena, result.sides, []
    if result.before.scores is not None:
        old = boundary(arena.plane, result.before.scores, "with the old prior", INK, "dot")
        panels = [
            posterior_panel(
                headline(told), arena, told.scores, old, rows=rows_on(arena, legend=True)
            ),
            posterior_panel(headline(fixed), arena, fixed.scores),
        ]
    names = f"{told.name}, given the new prior", f"{fixed.name}, unchanged"
    marks = [model_line(result.shares, result.errors[:, i], i, names[i]) for i in (0, 1)]
    marks += [
        dots([result.share], [s.error], "", COLORS[i], size=11) for i, s in enumerate(result.sides)
    ]
    label = short(arena.train.classes[result.target], 14)
    x = axis(f"new share of class {label}", (0, 1), tickformat=".0%")
    y = error_axis(arena.error_name, result.errors)
    return Chart(*panels, Panel("As the classes' shares change", x, y, marks))


def strain_chart(result: Strained) -> Chart:
    arena, amounts, errors = result.arena, list(result.stages), result.errors()
    now = result.stages[result.amount]
    panels = [
        posterior_panel(headline(side), arena, side.scores, rows=rows_on(arena, legend=not i))
        for i, side in enumerate(now)
        if side.scores is not None
    ]
    marks = [model_line(amounts, errors[:, i], i, side.name) for i, side in enumerate(now)]
    marks += [dots([result.amount], [s.error], "", COLORS[i], size=11) for i, s in enumerate(now)]
    expected = [both[0].expected_error for both in result.stages.values()]
    marks.append(guide(amounts, expected, f"the error that {now[0].called} expects"))
    x, y = axis(result.measure, span(amounts)), error_axis(arena.error_name, errors, expected)
    return Chart(*panels, Panel("Error", x, y, marks))
