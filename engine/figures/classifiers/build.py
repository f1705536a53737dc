"""Tuning curves, a report on held-out rows, shifts, and predictions."""

import numpy as np

from engine.arrays import Floats
from engine.classify.deployment import Predictions
from engine.classify.evaluation import Report, Split
from engine.classify.shift import STEPS, Shift
from engine.classify.tuning import MEASURES, Tuning
from engine.figures.chart import Chart, Panel, Spec, axis
from engine.figures.classifiers.signed import short, ticks
from engine.figures.style import BLUE, GREEN, GREY, INK, RED, color, translucent
from engine.figures.traces import dots, line, span

SETTINGS = {"l2": "L2 penalty", "degree": "polynomial degree", "units": "units in a layer"}
UNIT = (-0.03, 1.03)


def _bar(x: object, y: object, name: str, colour: object, **more: object) -> Spec:
    named = {"name": name, "showlegend": bool(name)}
    return {"type": "bar", "x": x, "y": y, "marker": {"color": colour}, **named, **more}


def tuning_chart(split: Split, tuning: Tuning) -> Chart:
    parts = {"test": split.test, "validation": split.validation, "train": split.train}
    sizes = [rows.size if rows else 0 for rows in parts.values()]
    blocks = _bar(
        [0] * 3, sizes, "", [translucent(c, 0.3) for c in (GREY, GREEN, BLUE)],
        base=np.cumsum(sizes) - sizes, width=1, hoverinfo="skip",
        text=[f"{name}<br>{size:,}" for name, size in zip(parts, sizes, strict=True)],
        textposition="inside", insidetextanchor="middle", textangle=0, textfont={"color": INK},
    )  # fmt: skip
    hidden = (axis(span=reach, visible=False) for reach in ((-0.5, 0.5), (0, sum(sizes))))
    rows = Panel("Rows", next(hidden), next(hidden), [blocks], width=0.3)
    return Chart(rows, _curve(tuning, 0), _curve(tuning, 1))


def _curve(tuning: Tuning, is_error: int) -> Panel:
    x, measure = np.arange(len(tuning.values)), MEASURES[is_error]
    train, held, spread = (v[is_error] for v in (tuning.train, tuning.held_out, tuning.spread))
    name = f"{tuning.k} folds, ± 1 SD" if tuning.k else "validation"
    look: Spec = {"mode": "lines+markers", "showlegend": bool(is_error)}
    bars = {"array": spread, "visible": bool(tuning.k), "color": GREEN, "thickness": 1}
    traces = [
        line(x, train, "train", BLUE, **look),
        line(x, held, name, GREEN, "dash", error_y=bars, **look),
        dots([tuning.best], [held[tuning.best]], "chosen" * is_error, RED, "star", 17),
    ]
    values = ticks([f"{value:g}" for value in tuning.values])
    up = axis(measure, span(0, train, held + spread), tickformat=".1~%" if is_error else "")
    across = axis(SETTINGS[tuning.setting or "l2"], span(x, pad=0.08), **values)
    return Panel(measure.capitalize(), across, up, traces)


def report_chart(report: Report) -> Chart:
    if not report.probabilistic:
        return Chart(_confusion(report), _roc(report))
    return Chart(_confusion(report), _roc(report), _calibration(report))


def _confusion(report: Report) -> Panel:
    counts, k = report.confusion, len(report.classes)
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1e-300)
    clear = [[0.5, translucent(RED, 0.03)], [0.5, translucent(GREEN, 0.03)]]
    cells = {
        "type": "heatmap", "z": np.sqrt(shares) * (2 * np.eye(k) - 1), "zmin": -1, "zmax": 1,
        "colorscale": [[0, translucent(RED, 0.6)], *clear, [1, translucent(GREEN, 0.5)]],
        "showscale": False, "xgap": 2, "ygap": 2, "hovertemplate": "%{text}<extra></extra>",
        "text": [[f"{n:,.7g}" if n or k <= 4 else "" for n in row] for row in counts.round(1)],
        "texttemplate": "%{text}" * (k <= 12),
        "textfont": {"color": INK, "size": max(24 - 2 * k, 11)},
    }  # fmt: skip
    names = ticks(report.classes, 12) | {"showline": False}
    x, y = axis("predicted", (-0.5, k - 0.5), **names), axis("true", (k - 0.5, -0.5), **names)
    return Panel("Confusion matrix", x, y, [cells])


def _roc(report: Report) -> Panel:
    traces, many = [line([0, 1], [0, 1], "", GREY, "dot")], len(report.classes) > 2
    for c, rates in list(report.roc.items())[:10]:
        few = np.unique(np.linspace(0, rates.shape[1] - 1, 600).round().astype(int))
        name = short(report.classes[c], 12) * many
        traces.append(line(rates[0, few], rates[1, few], name, color(c) if many else INK))
    if report.roc and not many:
        fpr, tpr = report.confusion[:, 1] / report.confusion.sum(axis=1)
        name = f"threshold {report.threshold:g}" if report.probabilistic else "a score of 0"
        traces.append(dots([fpr], [tpr], name, RED, "star", 17))
    area = f"{'mean ' * many}AUC {report.auc:.3f}" if report.roc else "needs two classes"
    x, y = axis("false positive rate", UNIT), axis("true positive rate", UNIT)
    return Panel(f"ROC: {area}", x, y, traces)


def _calibration(report: Report) -> Panel:
    said, true, rows = report.calibration
    marks = dots(said, true, "a bin of rows, sized by count", BLUE, size=_areas(rows))
    claim = "its class" if len(report.classes) > 2 else short(report.classes[1], 12)
    return Panel(
        "Calibration",
        axis(f"predicted P({claim})", (-0.06, 1.06)),
        axis("how often it was so", (-0.06, 1.06)),
        [line([0, 1], [0, 1], "", GREY, "dot"), marks],
    )


def _areas(counts: Floats) -> list[float]:
    return list(6 + 18 * np.sqrt(counts / counts.max()))


def shift_chart(shift: Shift, rows: str) -> Chart:
    """It swings to the milder end first, and comes to rest on the end with the larger error."""
    mild, harsh = sorted((0, STEPS - 1), key=lambda end: shift.errors[end])
    path = np.append(np.linspace(shift.start, mild, 11)[:-1], np.linspace(mild, harsh, STEPS))
    at, subject = path.round().astype(int), short(shift.subject)
    if isinstance(shift.places, list):
        x, across = np.arange(len(shift.places)) * 1.0, axis("class", **ticks(shift.places, 12))
        moved, form = axis(f"share of {subject}", UNIT, tickformat=".0%"), "{:.0%}"
    else:
        x, across = shift.places, axis(subject)
        moved, form = axis(f"change in the mean of {subject}", span(shift.amounts)), "{:+.3g}"
    heights = [{"y": shares} for shares in shift.after[at]]
    bars = [
        _bar(x, shift.before, "training rows", translucent(GREY, 0.5)),
        _bar(x, [], f"{rows} rows, shifted", translucent(GREEN, 0.55), frames=heights),
    ]
    heads = [{"x": [shift.amounts[k]], "y": [shift.errors[k]]} for k in at]
    start = [shift.amounts[shift.start]], [shift.errors[shift.start]]
    curves = [
        line(shift.amounts, shift.baselines, "majority class", GREY, "dot"),
        line(shift.amounts, shift.errors, "the model"),
        dots(*start, "no shift", BLUE, "diamond", 12),
        dots([], [], "", GREEN, size=14, frames=heads),
    ]
    tallest = 1.05 * max(shift.before.max(), shift.after.max())
    errors = axis("error", span(0, shift.errors, shift.baselines), tickformat=".0%")
    return Chart(
        Panel("The rows", across, axis("share of rows", (0, tallest), tickformat=".0%"), bars),
        Panel("The error", moved, errors, curves),
        captions=[f"{form.format(shift.amounts[k])}: error {shift.errors[k]:.1%}" for k in at],
        barmode="overlay",
        bargap=0.08,
    )


def predictions_chart(result: Predictions) -> Chart:
    k, edges = len(result.classes), np.linspace(0, 1, 21)
    counts = np.bincount(result.predicted, minlength=k)
    totals = _bar(np.arange(k), counts, "", [color(c) for c in range(k)], texttemplate="%{y:,}")
    tally = Panel("Predictions", axis("class", **ticks(result.classes, 12)), axis("rows"), [totals])
    if result.P is None:
        return Chart(tally)
    p = result.P[:, 1] if k == 2 else result.P.max(axis=1)
    piles = [
        _bar(edges[1:] - 0.025, np.histogram(p[result.predicted == c], edges)[0], "", color(c))
        for c in np.flatnonzero(counts).tolist()
    ]
    claim = short(result.classes[1]) if k == 2 else "the predicted class"
    sureness = Panel("How sure it is", axis(f"P({claim})", (0, 1)), axis("rows"), piles, width=1.6)
    return Chart(tally, sureness, barmode="stack")
