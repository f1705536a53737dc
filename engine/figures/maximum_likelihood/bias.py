"""Why the variance MLE falls short in every sample, and by how much on average."""

import numpy as np

from engine.arrays import Ints
from engine.figures.chart import Chart, Panel, axis
from engine.figures.style import BLUE, GREEN, GREY, INK, ORANGE
from engine.figures.traces import dots, line, trail
from engine.probability.mle.repeats import VarianceBias


def bias_chart(run: VarianceBias) -> Chart:
    counts = np.unique(np.geomspace(1, len(run.running), 50).round().astype(int))
    captions = [f"sample {k:,}: average MLE {run.running[k - 1]:.3f}" for k in counts]
    return Chart(
        _one_sample(run, counts - 1), _running(run, counts), _by_size(run), captions=captions
    )


def _one_sample(run: VarianceBias, repeats: Ints) -> Panel:
    """The mean squared distance from a centre is a parabola, lowest at the sample's own mean."""
    sd = np.sqrt(run.variance)
    centres = np.linspace(-2.5 * sd, 2.5 * sd, 61)
    means, lowest = run.fits.mean[repeats], run.fits.variance[repeats]
    curves = lowest[:, None] + (centres - means[:, None]) ** 2
    own = [{"x": [m], "y": [v]} for m, v in zip(means, lowest, strict=True)]
    true = [{"y": [height]} for height in lowest + means**2]
    values = [{"x": run.samples[:, k].copy()} for k in repeats]
    labelled = {"mode": "markers+text", "text": ["MLE"], "textposition": "bottom center"}
    traces = [
        line([0, 0], [0, 4 * run.variance], color=GREEN, dash="dot", hoverinfo="skip"),
        line(centres, [], color=GREY, frames=[{"y": curve} for curve in curves], hoverinfo="skip"),
        dots(
            [],
            np.full(run.n, run.variance / 20),
            "the sample",
            INK,
            "triangle-up",
            11,
            frames=values,
        ),
        dots([0], [], "true mean", GREEN, "square", 12, frames=true),
        dots([], [], color=BLUE, size=12, frames=own) | labelled,
    ]
    x, y = axis("centre", centres[[0, -1]]), axis("mean squared distance", (0, 4 * run.variance))
    return Panel("Its own mean is always nearest", x, y, traces)


def _running(run: VarianceBias, counts: Ints) -> Panel:
    averages, at, ends = run.running[counts - 1], np.arange(len(counts)), counts[[0, -1]]
    traces = [
        line(ends, [run.variance] * 2, "true variance", INK),
        line(ends, [float(run.expected(run.n))] * 2, color=BLUE, dash="dot"),
        *trail(counts, averages, at, "MLE: divide by N", BLUE),
        *trail(counts, run.corrected(averages, run.n), at, "divide by N − 1", ORANGE, "dash"),
    ]
    x = axis("samples averaged", (1, 1.4 * counts[-1]), log=True, dtick=1)
    return Panel(f"Averages at N = {run.n}", x, axis("variance", (0, 1.6 * run.variance)), traces)


def _by_size(run: VarianceBias) -> Panel:
    n = np.linspace(2, run.sizes[-1], 100)
    traces = [
        line([0, n[-1] + 1], [run.variance] * 2, color=INK),
        line(n, run.expected(n), "(N − 1)/N of the truth", BLUE, "dot"),
        dots(run.sizes, run.averages, color=BLUE, size=10),
        dots(
            run.sizes,
            run.corrected(run.averages, run.sizes),
            color=ORANGE,
            symbol="diamond",
            size=10,
        ),
    ]
    x, y = axis("sample size, N", (0, n[-1] + 1)), axis("variance", (0, 1.6 * run.variance))
    return Panel("Averages at each N", x, y, traces)
