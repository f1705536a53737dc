"""The density over the data, beside the likelihood and its logarithm."""

from dataclasses import replace

import numpy as np

from engine.arrays import Floats
from engine.figures.chart import Chart, Panel, Spec, axis
from engine.figures.maximum_likelihood.heights import heights_panel
from engine.figures.optimization.terrain import terrain
from engine.figures.style import BLUE, GREY, INK, ORANGE, translucent
from engine.figures.traces import dots, line, span
from engine.probability.distributions import Gamma
from engine.probability.mle.landscape import Grid, Landscape
from engine.probability.mle.spelling import from_log, plain, power_of_ten

_SCENE = {"camera": {"eye": {"x": -1.25, "y": -1.9, "z": 0.6}, "center": {"z": -0.3}}}


def fit_chart(
    land: Landscape, reveal: bool = False, areas: bool = False, surface: str = "maps"
) -> Chart:
    """With `reveal` the guess travels to the maximum.

    Two parameters are drawn as "maps", or in 3-D as the "likelihood" or its "log".
    """
    heights = heights_panel(land, reveal, areas)
    captions = [_caption(land, k) for k in range(len(land.path))] if reveal else []
    if len(land.dials) == 1:
        return Chart(heights, *_curves(land, reveal, areas), captions=captions)
    if surface == "maps":
        return Chart(heights, *_maps(land, reveal), captions=captions)
    return Chart(heights, _solid(land, reveal, surface == "log"), captions=captions, scene2=_SCENE)


def _caption(land: Landscape, k: int) -> str:
    at = ", ".join(
        f"{d.symbol} = {plain(v)}" for d, v in zip(land.dials, land.path[k], strict=True)
    )
    if land.sample.family is Gamma:
        return f"Newton step {k}: {at}"
    return f"{at}: log L = {plain(land.path_logs[k])}"


def _scale(land: Landscape) -> tuple[str, float]:
    """The likelihood's axis title, and the log of the power of ten that it is counted in."""
    power = int(np.floor(land.path_logs[-1] / np.log(10)))
    if abs(power) <= 2:
        return "likelihood", 0.0
    return f"likelihood, in units of {power_of_ten(power)}", power * np.log(10)


def _depth(land: Landscape) -> float:
    """The lowest log-likelihood worth drawing."""
    top, guess = land.path_logs[[-1, 0]]
    floor = top - 1.5 * land.sample.n
    return float(min(floor, guess - 0.1 * (top - guess)) if np.isfinite(guess) else floor)


def _curves(land: Landscape, reveal: bool, areas: bool) -> list[Panel]:
    (dial,), (xs,), logs, path = land.dials, land.whole.axes, land.whole.logs, land.path[:, 0]
    title, unit = _scale(land)

    def panel(heading: str, y: Spec, curve: Floats, along: Floats, **fill: str) -> Panel:
        drop = line(path[[0, 0]], [y["range"][0], along[0]], color=BLUE, dash="dot")
        traces = [
            line(xs, curve, color=INK, hoverinfo="x+y", **fill),
            drop,
            dots(path[:1], along[:1], color=BLUE, size=13, cliponaxis=False),
            *([_traveller(path, along)] if reveal else []),
        ]
        return Panel(heading, axis(dial.label, (xs[0], xs[-1])), y, traces)

    heights, along = np.exp(logs - unit), np.exp(land.path_logs - unit)
    shade = {"fill": "tozeroy", "fillcolor": translucent(GREY, 0.2)} if areas else {}
    guess, top = land.path_logs[[0, -1]]
    floor = max(_depth(land), logs.min())
    likelihood = axis(title, (0, 1.15 * along[-1]))
    logged = axis("log-likelihood", (floor, top + 0.15 * (top - floor)))
    return [
        panel(f"Their product: L = {from_log(guess)}", likelihood, heights, along, **shade),
        panel(f"Its logarithm: {plain(guess)}", logged, logs, land.path_logs),
    ]


def _traveller(*coordinates: Floats) -> Spec:
    frames = [
        dict(zip("xyz", ([v] for v in at), strict=False)) for at in zip(*coordinates, strict=True)
    ]
    return dots([], [], color=ORANGE, symbol="diamond", size=14, frames=frames)


def _maps(land: Landscape, reveal: bool) -> list[Panel]:
    (xs, ys), top = land.path.T, land.path_logs[-1]
    marks = [dots(xs[:1], ys[:1], color=BLUE, size=13, cliponaxis=False)]
    if reveal:
        steps = [{"upto": k + 1} for k in range(len(xs))]
        way = line(xs.tolist(), ys.tolist(), color=ORANGE, dash="dot", frames=steps)
        marks = [way, *marks, _traveller(xs, ys)]
    glow = {
        "type": "heatmap", "x": land.peak.axes[0], "y": land.peak.axes[1],
        "z": np.rint(100 * np.exp(land.peak.logs - top)).astype(np.uint8),
        "zmin": 0, "zmax": 100, "zsmooth": "fast", "showscale": False,
        "colorscale": [[0, translucent(BLUE, 0.0)], [1, translucent(BLUE, 0.85)]],
        "hovertemplate": "%{z}% of the maximum<extra></extra>",
    }  # fmt: skip
    # Whether the guess is in the closer view or not, its marker must stay inside the axes.
    inside = [mark | {"cliponaxis": True} for mark in marks]
    ground = terrain(land.whole.axes[0], land.whole.axes[1], -land.whole.logs)
    return [
        _over(land, land.peak, f"Likelihood{_closer(land)}", [glow, *inside]),
        _over(land, land.whole, "Log-likelihood: bluer is higher", [*ground, *marks]),
    ]


def _closer(land: Landscape) -> str:
    narrower = np.ptp(land.peak.axes, axis=1) < 0.7 * np.ptp(land.whole.axes, axis=1)
    return ", close to its peak" if narrower.any() else ": their product"


def _over(
    land: Landscape, grid: Grid, title: str, traces: list[Spec], z: Spec | None = None
) -> Panel:
    x, y = (
        axis(dial.label, (values[0], values[-1]), showgrid=bool(z), nticks=5)
        for dial, values in zip(land.dials, grid.axes, strict=True)
    )
    return Panel(title, x, y, traces, z=z)


def _solid(land: Landscape, reveal: bool, logged: bool) -> Panel:
    (xs, ys), top = land.path.T, land.path_logs[-1]
    if logged:
        grid, title, name = land.whole, "Log-likelihood", "log L"
        z, along = np.maximum(grid.logs, _depth(land)), land.path_logs
    else:
        grid, title, name = land.peak, f"Likelihood{_closer(land)}", "L ÷ its peak"
        z, along = np.exp(grid.logs - top), np.exp(land.path_logs - top)
    surface = {
        "type": "surface", "x": grid.axes[0][::2], "y": grid.axes[1][::2], "z": z[::2, ::2],
        "colorscale": [[0, GREY], [1, BLUE]], "showscale": False, "opacity": 0.85,
    }  # fmt: skip
    marks = [dots(xs[:1], ys[:1], color=INK, z=along[:1])]
    marks += [_traveller(xs, ys, along)] if reveal else []
    balls = [mark | {"type": "scatter3d", "marker": mark["marker"] | {"size": 6}} for mark in marks]
    up = axis(name, span(z, along[-1]), nticks=4)
    return replace(_over(land, grid, title, [surface, *balls], up), width=1.8)
