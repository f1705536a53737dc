"""A Bayes net drawn as a graph: with its posteriors, with a path, or at a step of elimination."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import pairwise
from math import dist

from engine.figures.chart import Chart, Panel, Spec, axis
from engine.figures.probability_tables.fitted_chart import PHONE, FittedChart, cut, ems
from engine.figures.probability_tables.net_layout import MOST_ROWS, TITLE, Arrow, Box, Layout
from engine.figures.style import (
    BLUE,
    FAINT,
    GREEN,
    GREY,
    INK,
    LAYOUT,
    ORANGE,
    PAPER,
    RED,
    literal,
    translucent,
)  # fmt: skip
from engine.figures.traces import dots, line
from engine.probability.beliefs import Beliefs
from engine.probability.d_separation import Path, Separation
from engine.probability.elimination_steps import Elimination
from engine.probability.notation import decimal

WIDE, HALF, THIRD = (920.0, 385.0), (480.0, 340.0), (275.0, 330.0)  # pixels for a graph


def percent(p: float) -> str:
    """Never rounded to 0% or 100% when it is neither."""
    if p < 1e-14 or p > 1 - 1e-14:
        return "100%" if p > 0.5 else "<0.01%" if p else "0%"
    if min(p, 1 - p) < 1e-4:
        return "<0.01%" if p < 0.5 else ">99.99%"
    return f"{p:.2%}" if min(p, 1 - p) < 0.01 else f"{p:.1%}"


def beliefs_chart(layout: Layout, result: Beliefs) -> Chart:
    """A card for each variable, with a bar for each state and a pointer at its prior."""
    tracks, priors, hidden, observed = [], [], list[Box](), list[Box]()
    names, numbers, hover, font = [], [], [], _font_size(layout)
    for v in layout.boxes:
        states = layout.net.states[v]
        for i, row in enumerate(layout.rows(v)):
            last = None if i == MOST_ROWS - 1 else i + 1  # the last bar holds all that are left
            before, after = (float(p[v][i:last].sum()) for p in (result.prior, result.posterior))
            name = states[i] if len(states[i:last]) == 1 else f"{len(states) - i} others"
            tracks.append(row)
            (observed if v in result.evidence else hidden).append(_part(row, after))
            priors.append((row.x + row.width * (before - 0.5), row.y + row.height / 2 + 1))
            names.append(
                (row.x - row.width / 2 + 3, row.y, literal(cut(name, row.width - 46, font)))
            )
            numbers.append((row.x + row.width / 2 - 3, row.y, percent(after)))
            text = f"{literal(v)} = {literal(name)}: {decimal(after)}<br>before: {decimal(before)}"
            hover.append((row.x, row.y, text))
    x, y = map(list, zip(*priors, strict=True))
    pointers = dots(x, y, "Before any evidence", GREY, "triangle-up", 8, hoverinfo="skip")
    bars = [
        _boxes(tracks, translucent(GREY, 0.1)),
        _boxes(hidden, translucent(BLUE, 0.45), "Probability now"),
        _boxes(observed, translucent(ORANGE, 0.6), "Observed"),
        {**pointers, "visible": bool(result.evidence)},
        _text(names, "middle right"),
        _text(numbers, "middle left"),
        {**_text(hover), "mode": "markers", "opacity": 0, "hoverinfo": "text"},
    ]
    return _chart(layout, [*_arrows(layout, layout.routes), *_cards(layout), *bars])


def path_chart(layout: Layout, result: Separation, path: Path | None) -> Chart:
    """One path, in green if it is active, or in red with a cross on whatever blocks it."""
    steps = set(pairwise(path.variables if path else ()))
    lit = [(u, v) for u, v in layout.routes if (u, v) in steps or (v, u) in steps]
    blockers = [junction.variable for junction in path.blockers] if path else []
    color, name = (RED, "Blocked path") if blockers else (GREEN, "Active path")
    fills = {"The two ends": (BLUE, result.xs + result.ys), "Observed": (ORANGE, result.given)}
    corners = [layout.boxes[v] for v in blockers if v in layout.boxes]
    x, y = [b.x + b.width / 2 - 2 for b in corners], [b.y - b.height / 2 + 4 for b in corners]
    traces = [
        *_arrows(layout, [arrow for arrow in layout.routes if arrow not in lit]),
        *_arrows(layout, lit, color, name, "dot" if blockers else "solid"),
        *_cards(layout, fills),
        dots(x, y, "Blocks it", RED, "x", 22, hoverinfo="skip", cliponaxis=False),
    ]
    return _chart(layout, traces)


def family_chart(layout: Layout, v: str) -> Chart:
    """One variable and the arrows into it."""
    lit = [arrow for arrow in layout.routes if arrow[1] == v]
    rest = [arrow for arrow in layout.routes if arrow[1] != v]
    cards = _cards(layout, {"Being edited": (BLUE, [v])})
    return _chart(
        layout, [*_arrows(layout, rest), *_arrows(layout, lit, BLUE, "Its parents"), *cards]
    )


def counted_chart(layout: Layout) -> Chart:
    """Each variable with the number of free parameters in its table."""
    tags = {v: f" · {layout.net.parameters_of(v).short}" for v in layout.boxes}
    return _chart(layout, [*_arrows(layout, layout.routes), *_cards(layout, tags=tags)])


def progress_chart(layout: Layout, result: Elimination, k: int) -> Chart:
    """Where elimination has got to at step k."""
    now, *_ = summed = [step.variable or "" for step in result.steps[k::-1]]
    fills = {
        "Asked": (BLUE, [result.variable]),
        "Observed": (ORANGE, list(result.evidence)),
        "Summing out": (GREEN, [now]),
        "Done with": (GREY, [*summed[1:], *result.dropped]),
    }
    return _chart(layout, [*_arrows(layout, layout.routes), *_cards(layout, fills)], legend_rows=2)


def _chart(layout: Layout, traces: list[Spec], legend_rows: int = 1) -> Chart:
    width, height = layout.size
    x, y = axis("", (-3, width + 3), visible=False), axis("", (height + 3, -3), visible=False)
    margin = {"l": 2, "r": 2, "t": 4, "b": 12 + 24 * legend_rows}
    drawn = [trace for trace in traces if trace["x"]]
    card, size = _card_width(layout), _font_size(layout)
    letters = min(max(12, *map(len, layout.boxes)), card / (0.55 * size))
    return FittedChart(
        Panel("", x, y, drawn), margin=margin, showlegend=True,
        font={**LAYOUT["font"], "size": size},
        legend={**LAYOUT["legend"], "font": {"size": 14}},
        phone_font=min(card * PHONE / width / (0.55 * letters), size),
    )  # fmt: skip


def _card_width(layout: Layout) -> float:
    return min(box.width for box in layout.boxes.values())


def _font_size(layout: Layout) -> float:
    return 12 if _card_width(layout) < 100 else 13.3 * float(layout.zoom**0.6)


def _cards(
    layout: Layout,
    fills: Mapping[str, tuple[str, Collection[str]]] | None = None,
    tags: Mapping[str, str] | None = None,
) -> list[Spec]:
    """Every variable's outline and name. `fills` gives legend entries a colour and variables."""
    outline = {"line": {"color": GREY, "width": 1.2}}
    traces = [{**_boxes(layout.boxes.values(), PAPER), **outline}]
    for name, (color, variables) in (fills or {}).items():
        own = [layout.boxes[v] for v in variables if v in layout.boxes]
        traces.append(_boxes(own, translucent(color, 0.45), name))
    titles, font = [], _font_size(layout)
    for v, box in layout.boxes.items():
        more = tags[v] if tags else f" +{layout.undrawn(v)}" * bool(layout.undrawn(v))
        name = literal(cut(v, box.width - 4 - font * ems(more), font))
        y = box.y - box.height / 2 + (TITLE + 2) * layout.zoom / 2
        titles.append((box.x, y, f"<b>{name}</b>{more}"))
    hover = {"hoverinfo": "text", "hovertext": [literal(v) for v in layout.boxes]}
    return [*traces, {**_text(titles), **hover}]


def _arrows(
    layout: Layout, arrows: Iterable[Arrow], color: str = GREY, name: str = "", dash: str = "solid"
) -> list[Spec]:
    routes = [layout.routes[arrow] for arrow in arrows]
    x, y = ([c for route in routes for c in (*(p[i] for p in route), None)] for i in (0, 1))
    shafts = line(x, y, name, color, dash, hoverinfo="skip")
    shafts["line"]["width"] = 3.5 if name else 1.6
    # A head points away from the point before it, which is drawn with no size.
    ends = [(next(p for p in route[::-1] if dist(p, route[-1]) > 9), route[-1]) for route in routes]
    us, vs = ([p[i] for pair in ends for p in pair] for i in (0, 1))
    size = [0, 17 if name else 13] * len(routes)
    heads = dots(us, vs, "", color, "arrow", size, hoverinfo="skip")
    heads["marker"] |= {"angleref": "previous", "opacity": 1, "line": {"width": 0}}
    return [shafts, heads]


def _boxes(boxes: Iterable[Box], color: str, name: str = "") -> Spec:
    x: list[float | None] = []
    y: list[float | None] = []
    for box in boxes:
        x += [*(box.x + side * box.width / 2 for side in (-1, 1, 1, -1, -1)), None]
        y += [*(box.y + side * box.height / 2 for side in (-1, -1, 1, 1, -1)), None]
    filled = {"fill": "toself", "fillcolor": color, "line": {"width": 0, "color": FAINT}}
    return {**line(x, y, name, hoverinfo="skip"), **filled}


def _part(row: Box, share: float) -> Box:
    return row._replace(x=row.x - row.width * (1 - share) / 2, width=row.width * share)


def _text(items: Sequence[tuple[float, float, str]], at: str = "middle center") -> Spec:
    x, y, text = (list(column) for column in zip(*items, strict=True))
    return {
        "x": x, "y": y, "text": text, "mode": "text", "textposition": at, "showlegend": False,
        "textfont": {"color": INK}, "hoverinfo": "skip",
    }  # fmt: skip
