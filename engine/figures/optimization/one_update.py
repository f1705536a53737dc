"""Pseudocode and arithmetic, a line at a time, and what happens to each weight."""

import numpy as np

from engine.classify.studies.one_update import Opened
from engine.data.names import shorten
from engine.figures.chart import Chart, Panel, Spec, axis
from engine.figures.style import BLUE, INK, ORANGE, literal, translucent
from engine.figures.traces import line, span
from engine.optimize.update import Line, spell

STAGES = ("the row", "the score", "the probability", "the scalar", "the gradient", "the weights")
MOST_BARS = 6
WIDTH, LABEL_WIDTH = 42, 33  # characters


def update_chart(opened: Opened, signed: bool = False) -> Chart:
    return Chart(
        _listing("Logistic regression", opened.logistic.working(signed, WIDTH), BLUE),
        _listing("Perceptron, from the same w", opened.perceptron.working(signed, WIDTH), ORANGE),
        _changes(opened),
        captions=[f"line {k}: {stage}" for k, stage in enumerate(STAGES, 1)],
        margin={"l": 4, "r": 12, "t": 30, "b": 30},
    )


def _listing(title: str, lines: list[Line], colour: str) -> Panel:
    rows = np.arange(len(lines))
    band = line([0, 1, 1, 0], [], hoverinfo="skip", mode="none", fill="toself")
    band["fillcolor"] = translucent(colour, 0.18)
    band["frames"] = [{"y": [k - 0.48] * 2 + [k + 0.48] * 2} for k in rows.tolist()]
    code = _text([f"<i>{line.code}</i>" for line in lines], 0.01, rows - 0.2)
    sums = [line.arithmetic for line in lines]
    worked = _text(sums, 0.01, rows + 0.2)
    worked["frames"] = [{"text": sums[: k + 1]} for k in rows]
    worked["textfont"] |= {"weight": 600}
    x, y = _hidden(0, 1), _hidden(len(lines) - 0.5, -0.6)
    return Panel(title, x, y, [band, code, worked])


def _changes(opened: Opened) -> Panel:
    updates = opened.logistic, opened.perceptron
    moves = np.array([update.after - update.before for update in updates])
    kept = np.sort(np.argsort(-np.abs(moves[0]), kind="stable")[:MOST_BARS])
    rows, (low, high) = np.arange(len(kept)), span(moves[:, kept], 0)
    labels = [
        _label(opened.problem.names[j], updates[0].before[j], updates[0].after[j]) for j in kept
    ]
    traces = [_text(labels, low, rows - 0.3)]
    for move, colour, shift in zip(moves[:, kept], (BLUE, ORANGE), (0, 0.2), strict=True):
        frames = [{"x": move * (stage == STAGES[-1])} for stage in STAGES]
        bars = {"type": "bar", "orientation": "h", "y": rows + shift, "offset": -0.1, "width": 0.18}
        traces.append(bars | {"marker": {"color": colour}, "showlegend": False, "frames": frames})
    title = "Each weight" if len(kept) == moves.shape[1] else f"The {MOST_BARS} largest moves"
    y = _hidden(max(len(kept), 4) - 0.5, -0.6)
    return Panel(title, axis("change", (low, high), showgrid=False, nticks=4), y, traces, 0.75)


def _hidden(start: float, end: float) -> Spec:
    return axis("", (start, end), visible=False, automargin=False)


def _label(name: str, before: float, after: float) -> str:
    """The name gives way, so that the numbers are never cut off."""
    old, new = (spell(float(f"{number:.4g}")) for number in (before, after))
    room = max(LABEL_WIDTH - len(f": {old} → {new}"), 7)
    return f"{literal(shorten(name, room))}: {old} → <b>{new}</b>"


def _text(texts: list[str], x: float, y: object) -> Spec:
    return {
        "mode": "text", "x": [x] * len(texts), "y": y, "text": texts, "cliponaxis": False,
        "textposition": "middle right", "textfont": {"color": INK, "size": 14},
        "hoverinfo": "skip", "showlegend": False,
    }  # fmt: skip
