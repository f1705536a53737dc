"""A density over the data, with a stem up to each value's height."""

import numpy as np

from engine.arrays import Floats
from engine.figures.chart import Panel, Spec, axis
from engine.figures.style import BLUE, FAINT, GREY, INK, ORANGE, literal, translucent
from engine.figures.traces import dots, line, span
from engine.probability.distributions import Bernoulli, Categorical, Exponential, Gamma
from engine.probability.mle.landscape import Landscape
from engine.probability.mle.sample import Sample
from engine.probability.mle.spelling import plain

MOST_STEMS, MOST_LABELS, MOST_CATEGORIES, MOST_BARS = 25, 6, 20, 60


def heights_panel(land: Landscape, reveal: bool, areas: bool) -> Panel:
    sample = land.sample
    xs, (values, counts) = _outcomes(land), _tally(sample)
    steps = range(len(land.path)) if reveal else (0, -1)
    curves = np.exp([sample.log_heights(xs, **land.step(k)) for k in steps])
    stems = _some(values[values <= xs[-1]])
    tops = np.exp(sample.log_heights(stems, **land.guess))
    backdrop = _backdrop(sample, xs, values, counts)
    seen = curves[:, 8:] if sample.family is Gamma else curves  # it may be infinite at 0
    tallest = max(1.15 * seen[-1].max(), seen[0].max(), *tops, *(b["y"].max() for b in backdrop))

    shade = {"fill": "tozeroy", "fillcolor": translucent(BLUE, 0.12)} if areas else {}
    traces = [*backdrop, _stems(stems, tops)]
    if sample.family.discrete:
        traces.append(dots(xs, curves[0], "your guess", BLUE, size=8))
        moving = dots(xs, curves[-1], "maximum", ORANGE, "diamond", 10)
    else:
        traces.append(line(xs, curves[0], "your guess", BLUE, hoverinfo="skip", **shade))
        traces.append(dots(stems, 0 * stems, "data", INK, "triangle-up", 10, cliponaxis=False))
        moving = line(xs, curves[-1], "maximum", ORANGE, "dash", hoverinfo="skip")
    heads = dots(stems, tops, color=BLUE, size=11 if len(stems) <= 12 else 6, cliponaxis=False)
    heads["hovertemplate"] = "height %{y:.4g} at %{x}<extra></extra>"
    if len(values) <= MOST_LABELS:
        labels = _labels(stems / (np.ptp(xs) or 1), tops, counts, tallest)
        heads |= {"mode": "markers+text", "text": labels, "textposition": "top right"}
    traces.append(heads)
    if reveal:
        traces.append(moving | {"frames": [{"y": curve} for curve in curves]})

    name = "probability" if sample.family.discrete else "density"
    title = "Each value's height"
    if sample.family is Categorical and len(xs) < len(sample.states):
        title = f"The {len(xs)} commonest of {len(sample.states):,} categories"
    elif len(stems) < len(values):
        title = f"The heights of {len(stems)} of the values"
    return Panel(title, _x_axis(sample, xs), axis(name, (0, 1.12 * tallest)), traces, 1.15)


def _outcomes(land: Landscape) -> Floats:
    """Where the density is drawn."""
    sample, low, high = land.sample, land.sample.x.min(), land.sample.x.max()
    if sample.family in (Bernoulli, Categorical):
        return np.arange(min(len(sample.states) or 2, MOST_CATEGORIES), dtype=float)
    if sample.family.discrete:
        room = 3 * np.sqrt(sample.best["rate"]) + 1
        xs = np.linspace(max(low - room, 0), high + room / 2, MOST_BARS).round()
        return np.unique(xs)
    room = (high - low) * (0.75 if "low" in sample.best or len(sample.x) < 30 else 0.2)
    if sample.family in (Exponential, Gamma):
        return np.linspace(0, high + max(room, 1.2 * high * (len(sample.x) < 30)), 301)[1:]
    return np.linspace(low - room, high + room, 400)


def _tally(sample: Sample) -> tuple[Floats, Floats]:
    """The distinct values, and how often each occurs."""
    if sample.weights is None:
        values, times = np.unique(sample.x, return_counts=True)
        return values, times.astype(float)
    values, codes = np.unique(sample.x, return_inverse=True)
    return values, np.bincount(codes, sample.weights).astype(float)


def _some(values: Floats) -> Floats:
    ranks = np.linspace(0, len(values) - 1, min(len(values), MOST_STEMS)).round().astype(int)
    return np.asarray(values[ranks])


def _labels(across: Floats, tops: Floats, counts: Floats, tallest: float) -> list[str]:
    """Each height to the power of its count, unless it would run into a label on its right."""
    labels, taken = [""] * len(tops), np.zeros(len(tops), bool)
    for i in reversed(range(len(tops))):
        near = (across - across[i] < 0.17) & (np.abs(tops - tops[i]) < 0.06 * tallest)
        if not (near & taken).any():
            power = f"<sup>{plain(counts[i])}</sup>" * bool(counts[i] != 1)
            labels[i], taken[i] = plain(tops[i], 3) + power, True
    return labels


def _stems(x: Floats, tops: Floats) -> Spec:
    ups = np.column_stack([0 * tops, tops, np.nan * tops]).ravel()
    style = {"color": translucent(BLUE, 0.7), "width": 2.5 if len(x) <= 12 else 1}
    return line(np.repeat(x, 3), ups, hoverinfo="skip") | {"line": style}


def _backdrop(sample: Sample, xs: Floats, values: Floats, counts: Floats) -> list[Spec]:
    """The data's own shares, as bars. A few continuous values need none."""
    if sample.family.discrete and (sample.states or xs[-1] - xs[0] < MOST_BARS):
        shown = values <= xs[-1]
        x, y, width = values[shown], counts[shown] / sample.n, 0.7
    elif sample.n >= 30 and len(values) > 1:
        y, edges = np.histogram(values, min(int(sample.n**0.5), 30), weights=counts, density=True)
        x, width = (edges[1:] + edges[:-1]) / 2, edges[1] - edges[0]
    else:
        return []
    marker = {"color": FAINT, "line": {"color": translucent(GREY, 0.5), "width": 0.5}}
    bars = {"type": "bar", "x": x, "y": y, "width": width, "marker": marker}
    return [bars | {"name": "share of the data", "hoverinfo": "y"}]


def _x_axis(sample: Sample, xs: Floats) -> Spec:
    name = literal(sample.name[:40])
    if not sample.family.discrete:
        return axis(name, span(xs, sample.x.min(), pad=0.01), showgrid=False)
    ticks: Spec = {"dtick": 1} if len(xs) < 13 else {}
    if sample.states:
        ticks = {
            "tickvals": xs.tolist(),
            "ticktext": [literal(s[:14]) for s in sample.states[: len(xs)]],
        }
    return axis(name, (xs[0] - 0.6, xs[-1] + 0.9), showgrid=False, **ticks)
