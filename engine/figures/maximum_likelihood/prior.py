"""A prior pulling the peak away from the MLE, beside the imagined tosses that do the same."""

import numpy as np

from engine.figures.chart import Chart, Panel, Spec, axis
from engine.figures.style import BLUE, GREEN, INK, ORANGE, translucent
from engine.figures.traces import dots, line
from engine.probability.mle.prior import Coin
from engine.probability.mle.spelling import plain


def prior_chart(coin: Coin) -> Chart:
    stages = coin.stages()
    captions = [f"Beta({c.a:.3g}, {c.b:.3g}): MAP = {c.map:.3f}" for c in stages]
    return Chart(
        _densities(coin, stages), _tosses(coin, stages), captions=captions, barmode="stack"
    )


def _densities(coin: Coin, stages: list[Coin]) -> Panel:
    p = np.linspace(0, 1, 301)
    priors = np.array([c.prior(p) for c in stages], "f4")
    posteriors = np.array([c.posterior(p) for c in stages], "f4")
    likelihood, labelled = coin.scaled_likelihood(p), {"mode": "markers+text", "cliponaxis": False}
    peaks = [{"x": [c.map], "y": [float(c.posterior(c.map))]} for c in stages]
    sides = ("left", "right") if coin.mle < coin.map else ("right", "left")
    if min(coin.mle, 1 - coin.mle) < 0.1:  # no room on the outer side
        sides = ("center", sides[1])
    mle = dots([coin.mle], [float(coin.scaled_likelihood(coin.mle))], color=BLUE, size=12)
    best = dots([], [], color=ORANGE, symbol="diamond", size=14, frames=peaks)
    traces = [
        line(p, [], "prior", GREEN, "dot", frames=[{"y": y} for y in priors]),
        line(p, likelihood, "likelihood, scaled to area 1", BLUE, "dash"),
        line(
            p, [], "posterior", ORANGE, frames=[{"y": y} for y in posteriors],
            fill="tozeroy", fillcolor=translucent(ORANGE, 0.12),
        ),
        mle | labelled | {"text": ["MLE"], "textposition": f"top {sides[0]}"},
        best | labelled | {"text": ["MAP"], "textposition": f"top {sides[1]}"},
    ]  # fmt: skip
    tallest = max(priors.max(), posteriors.max(), likelihood.max())
    x, y = axis("probability of heads, p", (-0.06, 1.06)), axis("density", (0, 1.12 * tallest))
    return Panel("Prior × likelihood gives the posterior", x, y, traces, 2.0)


def _tosses(coin: Coin, stages: list[Coin]) -> Panel:
    def counts(heads: float, tails: float) -> Spec:
        return {"y": [heads, tails], "text": [plain(c, 3) if c else "" for c in (heads, tails)]}

    bars: Spec = {"type": "bar", "x": ["heads", "tails"], "hoverinfo": "skip", "textangle": 0}
    seen = bars | counts(coin.heads, coin.tails) | {"name": "seen", "marker": {"color": BLUE}}
    marker = {"color": translucent(GREEN, 0.3), "line": {"color": GREEN, "width": 2}}
    frames = [counts(c.a - 1, c.b - 1) for c in stages]
    imagined = bars | {"name": "imagined", "marker": marker, "frames": frames}
    imagined["textfont"] = {"color": INK}
    tallest = max(coin.heads + coin.a, coin.tails + coin.b) - 1
    x = axis("outcome", type="category", showgrid=False)
    return Panel("The same, by counting", x, axis("tosses", (0, 1.12 * tallest)), [seen, imagined])
