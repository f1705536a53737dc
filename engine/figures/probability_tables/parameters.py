"""Parameter counts on a log scale. They outgrow floats, so the axes carry their logarithms."""

from collections.abc import Iterable
from math import ceil, floor, log10

from engine.classify.studies.model_sizes import ModelSizes
from engine.figures.chart import Chart, Panel, Spec, axis
from engine.figures.style import GREY, color, symbol, translucent
from engine.figures.traces import dots, line, span
from engine.probability.parameter_growth import Comparison
from engine.probability.parameters import Count

MODELS = ["Full joint", "Naive Bayes", "Bag of words", "All independent", "Groups", "Network"]
LANDMARKS = {"largest 64-bit integer": 2**63 - 1, "atoms in the observable universe": 10**80}


def counts_chart(result: Comparison, what: str = "") -> Chart:
    """How each count grows with N, the number of `what`, beside the counts at the chosen N."""
    panels = [_growth(result, what)] if result.curves else []
    return Chart(*panels, _bars(result), showlegend=bool(panels))


def fit_chart(result: ModelSizes) -> Chart:
    """A dumb-bell for each model, from its fit on training rows down to its fit on new ones."""
    fits = result.fits
    x = [_log(fit.count) for fit in fits.values()]
    train, test = [f.train for f in fits.values()], [f.test for f in fits.values()]
    traces = [
        line(
            [at for own in x for at in (own, own, None)],
            [y for pair in zip(train, test, strict=True) for y in (*pair, None)],
            color=translucent(GREY, 0.5),
            hoverinfo="skip",
        )
    ]
    for (name, fit), at in zip(fits.items(), x, strict=True):
        i = list(dict.fromkeys([*MODELS, *fits])).index(name)
        label = f"{name} ({fit.count.short})"
        traces += [
            dots(
                [at], [fit.train], "", color(i), symbol(i) + "-open", 12, **_hover(name, "training")
            ),
            dots([at], [fit.test], label, color(i), symbol(i), 15, **_hover(name, "held out")),
        ]
        traces[-2]["marker"]["line"]["width"] = 2
    best = {
        "x": _log(fits[result.best].count), "y": fits[result.best].test, "ax": 40, "ay": 36,
        "text": "best on new rows", "xanchor": "left", "arrowcolor": GREY,
        "standoff": 9, "arrowwidth": 1,
    }  # fmt: skip
    across = _log_axis("Free parameters", min(x) - 0.2, max(x) + 0.5)
    up = axis("Log-likelihood per row", span(train, test, pad=0.12))
    title = "Hollow: training rows. Solid: held-out rows."
    return Chart(Panel(title, across, up, traces, notes=[best]))


def _growth(result: Comparison, what: str) -> Panel:
    top = 1.05 * max(_log(count) for own in result.curves.values() for count in own) + 0.2
    traces, ends = [], (result.sizes[0], result.sizes[-1])
    for name, own in result.curves.items():
        i = MODELS.index(name)
        hover: Spec = {"text": [count.short for count in own], "hovertemplate": "N = %{x}: %{text}"}
        curve = line(result.sizes, _logs(own), name, color(i), **hover)
        sizes = [13 if size == result.size else 0 for size in result.sizes]
        marker = {"symbol": symbol(i), "size": sizes, "opacity": 1, "line": {"width": 0}}
        traces.append({**curve, "mode": "lines+markers", "marker": marker})
    notes = []
    for name, value in LANDMARKS.items():
        if top / 15 < log10(value) < top:
            traces.append(line(ends, [log10(value)] * 2, "", GREY, "dot", hoverinfo="skip"))
            traces[-1]["line"]["width"] = 1
            where = {"x": ends[0], "y": log10(value), "xanchor": "left", "yanchor": "bottom"}
            notes.append({"text": name, "showarrow": False, "font": {"color": GREY}, **where})
    x = axis(f"N, the number of {what}", span(ends, pad=0.03))
    return Panel(
        "As N grows", x, _log_axis("Free parameters", -0.02 * top, top), traces, notes=notes
    )


def _bars(result: Comparison) -> Panel:
    names = sorted(result.counts, key=lambda name: result.counts[name].value)
    lengths = _logs(result.counts[name] for name in names)
    bars = {
        "type": "bar", "orientation": "h", "x": lengths, "y": list(range(len(names))), "width": 0.3,
        "marker": {"color": [color(MODELS.index(name)) for name in names]},
        "showlegend": False, "hoverinfo": "skip",
    }  # fmt: skip
    notes = [
        {
            "x": 0, "y": i + 0.15, "xanchor": "left", "yanchor": "bottom", "showarrow": False,
            "text": f"{name}: <b>{result.counts[name].written(24)}</b>", "font": {"size": 15},
        }
        for i, name in enumerate(names)
    ]  # fmt: skip
    x = _log_axis("Free parameters", 0, 1.03 * max(lengths) + 0.1)
    y = axis("", (-0.4, len(names) - 0.3), visible=False)
    return Panel(f"With N = {result.size:,}" if result.curves else "", x, y, [bars], notes=notes)


def _log(count: Count) -> float:
    return log10(max(count.value, 1))


def _logs(counts: Iterable[Count]) -> list[float]:
    return [_log(count) for count in counts]


def _log_axis(title: str, low: float, high: float) -> Spec:
    """An axis whose values are powers of ten."""
    steps = (m * 10**e for e in range(6) for m in (1, 2, 5))
    step = next(s for s in steps if (high - low) / s <= 6.5)
    ticks = list(range(step * floor(max(low, 0) / step), ceil(high) + 1, step))
    text = [f"{10**k:,}" if high < 6 or k == 0 else f"10<sup>{k}</sup>" for k in ticks]
    return axis(f"{title} (log scale)", (low, high), tickvals=ticks, ticktext=text)


def _hover(name: str, rows: str) -> Spec:
    return {"hovertemplate": f"{name}, {rows}: %{{y:.3f}}<extra></extra>"}
