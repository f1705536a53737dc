"""Estimates from repeated samples, against what the Fisher information predicts."""

import numpy as np

from engine.arrays import Floats
from engine.figures.chart import Chart, Panel, Spec, axis
from engine.figures.style import BLUE, INK, ORANGE, RED, translucent
from engine.figures.traces import dots, line, span
from engine.probability.distributions import Gaussian
from engine.probability.mle.repeats import Z95, Spread
from engine.probability.mle.spelling import plain

MOST_DOTS, INTERVALS, REACH = 100, 30, 4.0


def spread_chart(run: Spread) -> Chart:
    captions = [
        f"N = {n:,}: sd {plain(sd, 3)}" for n, sd in zip(run.sizes, run.deviations, strict=True)
    ]
    if run.fisher is None or run.own_errors is None or run.covered is None:
        return Chart(_funnel(run), _histogram(run, run.deviations), captions=captions)
    captions = [
        f"{caption}, Fisher {plain(se, 3)}, {share:.0%} covered"
        for caption, se, share in zip(captions, run.fisher, run.covered.mean(axis=1), strict=True)
    ]
    intervals = _intervals(run, run.own_errors, run.covered)
    return Chart(_funnel(run), _histogram(run, run.fisher), intervals, captions=captions)


def _reach(run: Spread) -> tuple[float, float]:
    """The range of estimates to draw. Wild ones, from the smallest samples, are cut off."""
    half = Z95 * (run.deviations if run.fisher is None else run.fisher)[0]
    seen = np.clip(run.band, run.truth - 1.6 * half, run.truth + 1.6 * half)
    return span(seen, run.truth, [] if run.fisher is None else [run.truth - half, run.truth + half])


def _funnel(run: Spread) -> Panel:
    n, (low, high), shown = run.sizes, run.band, run.estimates[:, :MOST_DOTS]
    there_and_back, jitter = np.append(n, n[::-1]), 1 + 0.07 * np.sin(np.arange(shown.shape[1]))
    band = line(there_and_back, np.append(low, high[::-1]), "middle 95% of estimates", BLUE)
    band |= {"fill": "toself", "fillcolor": translucent(BLUE, 0.2), "mode": "none"}
    frames = [{"x": size * jitter, "y": row} for size, row in zip(n, shown, strict=True)]
    traces = [
        band,
        line(n[[0, -1]], [run.truth] * 2, "truth", INK),
        dots([], [], color=BLUE, size=5, frames=frames, hoverinfo="y"),
    ]
    if run.fisher is not None:
        ends = run.truth + Z95 * np.concatenate([run.fisher, [np.nan], -run.fisher])
        traces.append(
            line(np.concatenate([n, n[:1], n]), ends, "Fisher's prediction", ORANGE, "dash")
        )
    ticks = [5, 10, 30, 100, 300, 1000, 3000, 10_000]
    x = axis("sample size, N", span(n, log=True), log=True, tickvals=ticks)
    return Panel(
        "The estimates close in", x, axis(f"estimated {run.dial.label}", _reach(run)), traces, 1.2
    )


def _histogram(run: Spread, errors: Floats) -> Panel:
    """Errors in units of their own spread, so that only the shape changes with N."""
    frames: list[Spec] = []
    for n, estimates, error in zip(run.sizes, run.estimates, errors, strict=True):
        width, first = 0.4 * error, run.truth - REACH * error
        if run.on_lattice:  # equally many possible estimates in each bin
            width, first = max(round(width * n), 1) / n, (np.floor(first * n) - 0.5) / n
        edges = first + width * np.arange(2 * REACH * error / width + 3)
        density = np.histogram(estimates, edges)[0] / len(estimates) * error / width
        frames.append({"x": (edges - run.truth) / error, "y": np.append(density, 0)})
    bars = line([], [], frames=frames, fill="tozeroy", fillcolor=translucent(BLUE, 0.2))
    traces = [bars | {"line": {"color": BLUE, "width": 1.5, "shape": "hv"}}]
    if run.fisher is not None:
        z = np.linspace(-REACH, REACH, 81)
        traces.append(line(z, Gaussian(0, 1).density(z), color=ORANGE, dash="dash"))
    unit = "standard deviations" if run.fisher is None else "standard errors"
    tallest = max(0.55, *(frame["y"].max() for frame in frames))
    x, y = axis(f"error, in {unit}", (-REACH, REACH)), axis("density", (0, 1.05 * tallest))
    return Panel("The shape of their errors", x, y, traces)


def _intervals(run: Spread, errors: Floats, covered: Floats) -> Panel:
    """Each sample's own interval, measured from the truth in the standard errors of that N."""
    assert run.fisher is not None
    rows = np.arange(1.0, min(INTERVALS, errors.shape[1]) + 1)
    centres = ((run.estimates - run.truth) / run.fisher[:, None])[:, : len(rows), None]
    halves = (Z95 * errors / run.fisher[:, None])[:, : len(rows), None]
    ends = centres + halves * np.array([-1, 1, np.nan])

    def those(hit: bool, name: str, color: str, symbol: str) -> Spec:
        chosen = covered[:, : len(rows)] == hit
        frames = [
            {"x": np.where(which[:, None], x, np.nan).ravel()}
            for x, which in zip(ends, chosen, strict=True)
        ]
        marker = {"symbol": symbol, "size": 5 if hit else 7, "color": color}
        return line([], np.repeat(rows, 3), name, color, frames=frames, hoverinfo="skip") | {
            "mode": "lines+markers", "marker": marker,
        }  # fmt: skip

    traces = [
        line([0, 0], [0, rows[-1] + 1], color=INK),
        those(True, "", BLUE, "line-ns"),
        those(False, "misses the truth", RED, "x"),
    ]
    x = axis("error, in standard errors", (-5.5, 5.5))
    y = axis("sample", (0, rows[-1] + 1), showgrid=False)
    return Panel(f"{len(rows)} samples' 95% intervals", x, y, traces)
