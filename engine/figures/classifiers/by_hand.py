"""A hand-made logistic model: its boundary, its sigmoid, and the truth beside it."""

from collections.abc import Iterable

import numpy as np
from contourpy import contour_generator
from scipy.special import expit, log_expit

from engine.arrays import Floats
from engine.classify.studies.by_hand import Board, ByHand, score_of
from engine.figures.chart import Chart, Panel, Spec, axis
from engine.figures.classifiers.signed import short
from engine.figures.classifiers.stacked import Stacked
from engine.figures.regions import MOST_POINTS, boundary, plane_panel, points, shading
from engine.figures.style import GREY, INK, RED, color, literal, symbol
from engine.figures.traces import dots, line, span


def _field(board: Board, p: Floats, legend: bool = True) -> list[Spec]:
    """The rows, over shading by P(y = 1 | x)."""
    rows, plane = board.rows, board.plane
    P = np.column_stack([1 - p, p])
    return [shading(plane, P), *points(plane, rows.X, rows.y, rows.classes, legend)]


def _model(board: Board, theta: Floats, legend: bool = True) -> list[Spec]:
    s = score_of(theta, board.plane.grid)
    edge = boundary(board.plane, np.column_stack([np.zeros_like(s), s]))
    return [*_field(board, expit(s), legend), edge]


def _levels(board: Board, values: Floats, levels: Iterable[float]) -> list[Spec]:
    """Labelled contour lines. Plotly's own take several times longer to paint."""
    plane, pieces, labels = board.plane, [np.empty((0, 2))], []
    contours = contour_generator(plane.us, plane.vs, values.reshape(len(plane.vs), -1))
    for i, level in enumerate(levels):
        paths = [np.asarray(path) for path in contours.lines(level)]
        pieces += [np.vstack([path, [np.nan, np.nan]]) for path in paths]
        if len(longest := max(paths, key=len, default=pieces[0])) > 8:
            place = longest[int(len(longest) * (0.15 + 0.07 * (i % 2)))]
            labels.append((*place, f"<b>{level:g}</b>".replace("-", "−")))
    x, y, text = map(list, zip(*labels, strict=True)) if labels else ([], [], [])
    font = {"size": 13, "color": INK}
    return [
        line(*np.concatenate(pieces).T, line={"color": INK, "width": 0.8}, hoverinfo="skip"),
        dots(x, y, mode="text", text=text, textfont=font, hoverinfo="skip"),
    ]


def _rug(x: Floats, y: float, colour: str) -> Spec:
    """A tick for each row, all in one path."""
    ends = np.tile([y - 0.045, y + 0.045, np.nan], len(x))
    return line(np.repeat(x, 3), ends, line={"color": colour, "width": 1}, hoverinfo="skip")


def _probe(x: float, y: float, name: str = "") -> Spec:
    return dots([x], [y], name, RED, "star", 17)


def _chance(board: Board) -> str:
    return f"P(y = {short(board.rows.classes[1], 14)})"


def move_chart(hand: ByHand) -> Chart:
    board, rows = hand.board, hand.board.rows
    score, _, probability = hand.reading
    u, v = board.plane.project(hand.probe)
    drawn = rows.sample(MOST_POINTS)
    reach = max(6.0, 1.05 * float(np.abs(np.append(hand.scores[drawn], score)).max()))
    s = np.union1d(np.linspace(-reach, reach, 60), np.linspace(-6, 6, 60))
    sigmoid, losses = [line(s, expit(s))], []
    for c in (0, 1):
        mine, look = drawn[rows.y[drawn] == c], {"color": color(c), "symbol": symbol(c), "size": 6}
        sigmoid.append(_rug(hand.scores[mine], c, color(c)))
        curve = line(s, -log_expit((2 * c - 1) * s), "", color(c), opacity=0.45)
        losses += [curve, dots(hand.scores[mine], hand.losses[mine], marker=look)]
    worst = max(4.0, 1.05 * float(hand.losses[drawn].max()))
    return Stacked(
        plane_panel(
            "Click to move the probe",
            board.plane,
            [*_model(board, hand.theta), _probe(u, v, "probe")],
            width=1.15,
        ),
        Panel(
            "The sigmoid turns a score into a probability",
            axis("", (-reach, reach)),
            axis(_chance(board), (-0.08, 1.08), tickvals=[0, 0.5, 1]),
            [*sigmoid, _probe(score, probability)],
        ),
        Panel(
            f"Each row's loss: the mean is {hand.loss:.3f}",
            axis("score w·x + b", (-reach, reach)),
            axis("loss", (-0.05 * worst, worst)),
            losses,
        ),
    )


def log_odds_chart(hand: ByHand) -> Chart:
    board, plane = hand.board, hand.board.plane
    (u, v), (score, _, probability) = plane.project(hand.probe), hand.reading
    us = np.linspace(plane.us[0], plane.us[-1], 120)
    walk = score_of(hand.theta, plane.lift(np.column_stack([us, np.full_like(us, v)])))
    s = score_of(hand.theta, plane.grid)
    gap = float(2 ** np.ceil(np.log2(max(float(np.ptp(s)), 1) / 12)))
    marks = [
        *_model(board, hand.theta),
        *_levels(board, s, gap * np.arange(np.ceil(s.min() / gap), s.max() / gap)),
        line(us[[0, -1]], [v, v], "a walk through the probe", RED, "dot"),
        _probe(u, v),
    ]
    along = span(us, pad=0)
    return Stacked(
        plane_panel("Lines of equal log-odds", plane, marks, width=1.15),
        Panel(
            "Along the walk, the probability bends",
            axis("", along),
            axis(_chance(board), (-0.08, 1.08), tickvals=[0, 0.5, 1]),
            [line(us, expit(walk), color=RED), _probe(u, probability)],
        ),
        Panel(
            "but the log-odds are straight",
            axis(literal(plane.names[0]), along),
            axis("ln (p / (1 − p))", span(walk, [-4, 4])),
            [line(along, [0, 0], "", GREY, "dot"), line(us, walk, color=RED), _probe(u, score)],
        ),
    )


def truth_chart(hand: ByHand, truth: Floats) -> Chart:
    board = hand.board
    fields = {
        f"The true {_chance(board)}": truth,
        "Fitted": expit(score_of(board.best, board.plane.grid)),
        "Yours": expit(score_of(hand.theta, board.plane.grid)),
    }
    return Chart(
        *(
            plane_panel(
                title,
                board.plane,
                [*_field(board, p, p is truth), *_levels(board, p, (0.1, 0.5, 0.9))],
            )
            for title, p in fields.items()
        )
    )
