"""Weight matrices, contributions, odds ratios, weight images and mistakes."""

import numpy as np

from engine.arrays import Floats, Ints
from engine.classify.studies.inside import Explanation, Layer, Mistakes, Weights
from engine.classify.studies.odds import Odds
from engine.figures.chart import Chart, Panel, Spec, axis
from engine.figures.classifiers.signed import short, signed_map, ticks
from engine.figures.style import BLUE, GREY, INK, ORANGE, color, translucent
from engine.figures.traces import dots, line, span
from engine.probability.mle.spelling import plain

MOST_INPUTS = 12  # named in one picture
MOST_IMAGES = 20
RUNGS = [lead * 10.0**power for power in range(-3, 4) for lead in (1, 2, 5)]


def largest(sizes: Floats, most: int = MOST_INPUTS) -> Ints:
    """The places of the largest few, in their own order."""
    return np.sort(np.argsort(-np.abs(sizes), kind="stable")[:most])


def matrix_chart(weights: Weights) -> Chart:
    several = len(weights.layers) > 1
    panels = [
        _matrix(layer, "₁₂₃₄₅₆₇₈₉"[i] * several, len(weights.layers))
        for i, layer in enumerate(weights.layers)
    ]
    return Chart(*panels, columns=2 if len(panels) > 3 else None)


def _matrix(layer: Layer, mark: str, panels: int) -> Panel:
    (k, d), kept = layer.W.shape, largest(np.abs(layer.W).max(axis=0))
    z = np.column_stack([layer.W[:, kept], layer.b])
    readable = z.shape[1] * panels <= 14 and k <= 12
    cells = signed_map(
        z, float(np.abs(layer.W).max()), xgap=2, ygap=2, hovertemplate="%{z:.4f}<extra></extra>",
        texttemplate="%{z:.2f}" * readable, textfont={"color": INK},
    )  # fmt: skip
    divide = line([len(kept) - 0.5] * 2, [-0.5, k - 0.5], hoverinfo="skip")
    names = [*(layer.inputs[j] for j in kept), f"bias b{mark}"]
    across = f"the {len(kept)} inputs with the largest weights" if len(kept) < d else "input"
    return Panel(
        f"W{mark} is {k} × {d:,}",
        axis(across, (-0.5, len(kept) + 0.5), **ticks(names), showline=False),
        axis(
            "" if mark else "score for", (k - 0.5, -0.5), **ticks(layer.units, 14), showline=False
        ),
        [cells, divide],
    )


def contributions_chart(row: Explanation, probabilities: bool) -> Chart:
    parts = row.contributions
    kept = 1 + largest(parts[1:], MOST_INPUTS - 2)
    names = [f"{short(row.names[j])}: {row.weights[j]:.2f} × {row.values[j]:.2f}" for j in kept]
    steps = parts[[0, *kept]]
    if rest := len(parts) - len(steps):
        names, steps = [*names, f"{rest:,} others"], np.append(steps, parts.sum() - steps.sum())
    ends, places = np.cumsum(steps), np.arange(len(steps) + 1)
    bars = _bars(
        np.append(steps, ends[-1]),
        [*(color(row.leader if step > 0 else row.rival) for step in steps), GREY],
        "{:+.2f}",
        base=np.append(ends - steps, 0),
    )
    leader, rival = (short(row.classes[c], 16) for c in (row.leader, row.rival))
    labels: Spec = {"tickvals": places, "ticktext": ["bias", *names, "total"], "showgrid": False}
    sums = Panel(
        "Weight × value",
        axis(f"{leader} minus {rival}", span(0, ends, pad=0.2), zeroline=True),
        axis("", (len(steps) + 0.6, -0.6), **labels),
        [bars],
        width=1.8,
    )
    if not probabilities:
        return Chart(sums)
    top = largest(row.probabilities, 10)
    chances = Panel(
        "The model's answer",
        axis("probability", (0, 1.3), tickvals=[0, 0.5, 1]),
        axis("", (len(top) - 0.4, -0.6), **ticks([row.classes[c] for c in top], 10)),
        [_bars(row.probabilities[top], [color(c) for c in top], "{:.3f}")],
    )
    return Chart(sums, chances)


def _bars(values: Floats, colors: list[str], form: str, **more: object) -> Spec:
    return {
        "type": "bar", "orientation": "h", "x": values, "marker": {"color": colors},
        "text": [form.format(value) for value in values], "textposition": "auto",
        "textangle": 0, "showlegend": False, "hoverinfo": "skip", **more,
    }  # fmt: skip


def odds_chart(odds: Odds, outcome: str) -> Chart:
    kept = 1 + largest((odds.theta * odds.steps)[1:])
    low, ratio, high = odds.ratios(odds.steps)[:, kept].clip(1e-12, 1e12)
    changes = ["" if step == 1 else f" + {plain(step, 3)}" for step in odds.steps[kept]]
    names = [short(odds.names[j]) + change for j, change in zip(kept, changes, strict=True)]
    places, gaps = np.arange(len(kept)), np.full(len(kept), np.nan)
    intervals = line(np.ravel([low, high, gaps], "F"), np.repeat(places, 3), "", GREY)
    labels = [f"× {plain(r, 3)}" if 1e-12 < r < 1e12 else "off the scale" for r in ratio]
    marks = dots(
        ratio, places, size=10, text=labels, mode="markers+text", textposition="top center"
    )
    marks["marker"]["color"] = [ORANGE if r > 1 else BLUE for r in ratio]
    reach = span(low, ratio, high, [0.5, 2], pad=0.1, log=True)
    rungs = RUNGS if reach[1] < 200 * reach[0] else RUNGS[::3]
    named: Spec = {"tickvals": rungs, "ticktext": [f"{rung:,g}" for rung in rungs]}
    if reach[0] < 1e-4 or reach[1] > 1e4:
        named = {}
    title = "Odds ratios" + ", with 95% intervals" * bool(np.isfinite(low).any())
    return Chart(
        Panel(
            title + f": the {len(kept)} strongest" * (len(kept) < len(odds.names) - 1),
            axis(f"factor on the odds that<br>{short(outcome, 40)}", reach, log=True, **named),
            axis("", (len(kept) - 0.5, -0.9), tickvals=places, ticktext=names),
            [line([1, 1], [-1, len(kept)], "", GREY, "dot"), intervals, marks],
        )
    )


def _image(title: str, trace: Spec) -> Panel:
    x = axis(visible=False, constrain="domain", constraintoward="left")
    y = axis(visible=False, scaleanchor="x", constrain="domain", constraintoward="top")
    return Panel(title, x, {**y, "autorange": "reversed"}, [{**trace, "hoverinfo": "skip"}])


def images_chart(weights: Weights) -> Chart:
    layer, shape = weights.layers[0], weights.fitted.train.image_shape or (1, -1)
    reach = float(np.quantile(np.abs(layer.W), 0.99))
    panels = [
        _image(short(unit), signed_map(w.reshape(shape), reach))
        for unit, w in zip(layer.units[:MOST_IMAGES], layer.W, strict=False)
    ]
    return Chart(*panels, columns=min(len(panels), 5))


def mistakes_chart(mistakes: Mistakes) -> Chart:
    table, rows = mistakes.numbers(), mistakes.rows
    if rows.image_shape:
        ink = {"colorscale": [[0, translucent(GREY, 0.08)], [1, "#5b6f86"]], "showscale": False}
        panels = [
            _image(
                f"{short(true)} read as {short(said)} ({p:.0%})",
                {"type": "heatmap", "z": x.reshape(rows.image_shape), **ink},
            )
            for x, (_, true, said, _, p) in zip(
                rows.X[mistakes.worst] * rows.encoding.scale + rows.encoding.center,
                table.itertuples(index=False),
                strict=True,
            )
        ]
        return Chart(*panels, columns=min(len(panels), 5))
    names = [
        f"row {row}: {short(true, 14)} read as {short(said, 14)}"
        for row, true, said, _, _ in table.itertuples(index=False)
    ]
    colors = [color(c) for c in mistakes.predicted]
    return Chart(
        Panel(
            "The worst mistakes" if mistakes.error else "No mistakes: the least sure answers",
            axis("probability of the predicted class", (0, 1.1), tickvals=[0, 0.25, 0.5, 0.75, 1]),
            axis("", (9.6, -0.6), tickvals=np.arange(len(names)), ticktext=names),
            [_bars(table["P(predicted)"].to_numpy(), colors, "{:.3f}")],
        )
    )
