"""Boundaries, losses and errors on one timeline."""

import numpy as np
from scipy.special import softmax

from engine.arrays import Floats, Ints
from engine.classify.studies.train import Timeline
from engine.data import Dataset
from engine.figures.chart import Chart, Panel, Spec, axis
from engine.figures.classifiers.stacked import Stacked
from engine.figures.regions import MOST_POINTS, boundary, plane_panel, points, shading
from engine.figures.style import GREY, INK, PAPER, PLUM, color, literal, symbol
from engine.figures.traces import dots, line, span


def train_chart(result: Timeline) -> Chart:
    draw = _regions if result.line is None else _curves
    pictures = [draw(result, name, legend=i == 0) for i, name in enumerate(result.runs)]
    if description := result.picture.plane.description:
        note = {"text": description, "bgcolor": PAPER, "opacity": 0.85, "font": {"size": 13}}
        corner = {"xref": "x domain", "yref": "y domain", "x": 0, "y": 1, "xanchor": "left"}
        pictures[0].notes.append({**note, **corner, "yanchor": "top", "showarrow": False})
    return Stacked(
        *pictures,
        _history(result, "loss"),
        _history(result, "error"),
        captions=[f"epoch {epoch:.4g}" for epoch in result.clock.round(2)],
    )


def _probabilities(result: Timeline, name: str, S: Floats) -> Floats:
    """A perceptron has none: it only picks a side."""
    if not result.runs[name].fitted.recipe.probabilistic:
        return np.asarray(0.3 / S.shape[-1] + 0.7 * np.eye(S.shape[-1])[S.argmax(axis=-1)])
    by_class = np.ascontiguousarray(np.moveaxis(S, -1, 0))  # sums over a short last axis are slow
    return np.moveaxis(np.asarray(softmax(by_class, axis=0)), 0, -1)


def _regions(result: Timeline, name: str, legend: bool) -> Panel:
    picture, plane, split = result.picture, result.picture.plane, result.split
    S = result.scores(name)
    field, edge = shading(plane, _probabilities(result, name, S)), boundary(plane, S)
    for trace in (field, edge):
        trace["frames"] = [trace["frames"][k] for k in result.at[name]]
    train, held = split.train, split.validation
    marks = points(plane, picture.shown(train.X), train.y, train.classes, legend)
    del marks[len(train.classes) :]  # the legend has no room for the note on sampling
    X, y = _some(held, MOST_POINTS // 3)
    hollow = _hollow(plane.project(picture.shown(X)), y, legend)
    return plane_panel(name, plane, [field, *marks, *hollow, edge], 1.45 if _alone(result) else 1.1)


def _some(rows: Dataset, most: int) -> tuple[Floats, Ints]:
    stride = len(rows.y) // most + 1
    return rows.X[::stride], rows.y[::stride]


def _hollow(uv: Floats, y: Ints, legend: bool) -> list[Spec]:
    """Validation rows, in one trace."""
    marker = {
        "color": [color(c) for c in y],
        "symbol": [f"{symbol(c)}-open" for c in y],
        "size": 7,
        "line": {"width": 1.3},
    }
    key = dots([None], [None], "validation rows", GREY, "circle-open", showlegend=legend)
    if not len(y):
        return []
    return [dots(uv[:, 0], uv[:, 1], marker=marker), key]


def _curves(result: Timeline, name: str, legend: bool) -> Panel:
    """With one input: each class's probability, and its rows along the top or the bottom."""
    train, xs, picture = result.split.train, np.asarray(result.line), result.picture
    S, k = result.scores(name)[result.at[name]], len(train.classes)
    sided = not result.runs[name].fitted.recipe.probabilistic
    P = np.eye(k)[S.argmax(axis=-1)] if sided else softmax(S, axis=-1)

    def placed(rows: Dataset, most: int) -> tuple[Floats, Ints]:
        X, y = _some(rows, most)
        spread = (np.arange(len(y)) * 0.618 % 1 - 0.5) * (len(train.y) > 4)
        heights = y + 0.07 * spread if k == 2 else -0.04 - 0.2 * (y + 0.5 + 0.8 * spread) / k
        return np.column_stack([picture.shown(X)[:, 0], heights]), y

    uv, y = placed(train, MOST_POINTS)
    (u, v), size = uv.T, 8 if len(y) > 60 else 13
    marks = [
        dots(u[y == c], v[y == c], literal(n), color(c), symbol(c), size, showlegend=legend)
        for c, n in enumerate(train.classes)
    ]
    marks += _hollow(*placed(result.split.validation, MOST_POINTS // 3), legend)
    curves = [
        line(xs, [], "", color(c) if k > 2 else INK, frames=[{"y": p} for p in P[..., c]])
        for c in (range(k) if k > 2 else [1])
    ]
    of = literal(train.classes[1]) if k == 2 else "class"
    up = axis(
        f"1 where it predicts {of}" if sided else f"P(y = {of} | x)",
        (-0.08 if k == 2 else -0.27, 1.08),
        tickvals=[0, 0.25, 0.5, 0.75, 1],
    )
    across = axis(literal(picture.plane.names[0]), span(xs, pad=0))
    return Panel(name, across, up, [*curves, *marks], 1.45 if _alone(result) else 1.1)


def _history(result: Timeline, measure: str) -> Panel:
    is_error, traces, shown = measure == "error", [], []
    for (name, run), colour, prefix in zip(
        result.runs.items(), (INK, PLUM), ("", "pinned: "), strict=False
    ):
        # A run that ends early holds its last value.
        epochs, at = np.append(run.epochs, result.clock[-1]).tolist(), result.at[name]
        ended = at == len(run.epochs) - 1
        for values, rows, dash in zip(
            run.curves[int(is_error) :: 2], ("train", "validation"), ("solid", "dot"), strict=False
        ):
            frames = [{"upto": k} for k in (at + 1 + ended).tolist()]
            ys = np.append(values, values[-1]).tolist()
            traces.append(
                line(epochs, ys, prefix + rows, colour, dash, frames=frames, showlegend=is_error)
            )
            shown.append(values)
    low, high = span(0, *shown)
    wild = high > 30 * max(values[0] for values in shown) > 0 and not is_error
    up = axis(measure, (low, high))
    if wild:
        up = axis(measure, span(np.concatenate(shown).clip(1e-3), log=True), log=True)
    if is_error:
        up["tickformat"] = ".0%"
    across = axis("epochs" * is_error, span(0, result.clock, pad=0.02))
    return Panel("Error" if is_error else "Loss", across, up, traces)


def _alone(result: Timeline) -> bool:
    return len(result.runs) == 1
