"""A network, with a small picture in each unit of what it responds to."""

import numpy as np

from engine.arrays import Floats
from engine.classify.studies.inside import Network
from engine.data.names import counted
from engine.figures.chart import Chart, Panel, Spec, axis
from engine.figures.classifiers.inside import largest
from engine.figures.classifiers.signed import short, signed_map
from engine.figures.regions import boundary, plane_panel, points, shading
from engine.figures.style import BLUE, GREY, ORANGE
from engine.figures.traces import line

MOST_UNITS = 10  # drawn in one layer


def network_chart(net: Network) -> Chart:
    layers, data = net.layers, net.fitted.train
    shown = [largest(np.abs(layer.W).sum(axis=0), MOST_UNITS) for layer in layers]
    shown.append(np.arange(len(layers[-1].b))[:MOST_UNITS])
    width = 2.3 if data.image_shape else 1.4  # the height is 1
    xs = np.linspace(0.27, width - 0.25, len(shown))
    ys = [0.93 * (1 - (np.arange(len(units)) + 0.5) / len(units)) for units in shown]
    halves = [0.0, *(min(0.41 / len(units), 0.1) for units in shown[1:])]

    traces, notes = [], []
    for j, y in zip(shown[0], ys[0], strict=True):
        notes.append(_note(xs[0] - 0.01, y, short(layers[0].inputs[j], 14), "right"))
    for a, (layer, responses) in enumerate(zip(layers, net.by_layer, strict=True)):
        b, reach = a + 1, float(np.abs(responses).max())
        W = layer.W[np.ix_(shown[b], shown[a])]
        traces += _edges(W, xs[a] + halves[a], ys[a], xs[b] - halves[b], ys[b], legend=a == 0)
        for unit, y in zip(shown[b], ys[b], strict=True):
            traces.append(_thumbnail(responses[unit], reach, xs[b], y, halves[b]))
        traces.append(_frames(xs[b], ys[b], halves[b]))
    for unit, y in zip(shown[-1], ys[-1], strict=True):
        notes.append(
            _note(xs[-1] + halves[-1] + 0.01, y, short(layers[-1].units[unit], 10), "left")
        )
    sizes = [len(layers[0].inputs), *(len(layer.b) for layer in layers)]
    kinds = ["input", *["unit"] * (len(layers) - 1), "score"]
    for x, units, size, kind in zip(xs, shown, sizes, kinds, strict=True):
        count = counted(size, kind)
        if len(units) < size:  # three hidden layers leave no room for the noun
            count = f"{len(units)} of {size if kind == 'unit' and len(sizes) > 3 else count}"
        notes.append(_note(x, 0.97, count, "center"))

    x = axis("", (0, width), visible=False, constrain="domain")
    y = axis("", (0, 1), visible=False, scaleanchor="x", constrain="domain")
    drawing = Panel("What each unit responds to", x, y, traces, 1.75, notes=notes)
    if data.image_shape:
        return Chart(drawing)
    plane, P = net.picture.plane, net.probabilities
    marks = points(plane, net.picture.shown(data.X), data.y, data.classes)
    regions = [shading(plane, P), *marks, boundary(plane, np.log(P + 1e-300))]
    return Chart(drawing, plane_panel("Together they make", plane, regions))


def _edges(W: Floats, x0: float, y0: Floats, x1: float, y1: Floats, legend: bool) -> list[Spec]:
    """A trace for each sign and each of three thicknesses."""
    thickness = np.ceil(3 * np.abs(W) / (np.abs(W).max() or 1))
    traces = []
    for sign, colour, name in ((1, ORANGE, "positive"), (-1, BLUE, "negative")):
        for level, width in ((1, 0.7), (2, 2.0), (3, 3.8)):
            to, start = np.nonzero((np.sign(W) == sign) & (thickness == level))
            y = np.ravel([y0[start], y1[to], np.full(len(to), np.nan)], "F")
            style = {"color": colour, "width": width}
            edges = line(np.tile([x0, x1, np.nan], len(to)), y, line=style, hoverinfo="skip")
            traces.append(edges | {"opacity": 0.75})
        traces += [line([None], [None], name, colour)] * legend
    return traces


def _thumbnail(z: Floats, reach: float, x: float, y: float, half: float) -> Spec:
    z = z[::2, ::2] if len(z) > 30 else z
    dy, dx = 2 * half / np.array(z.shape)
    place = {"x0": x - half + dx / 2, "dx": dx, "y0": y - half + dy / 2, "dy": dy}
    smooth = "best" if len(z) > 16 else False
    return signed_map(z.astype("f4"), reach, **place, zsmooth=smooth, hoverinfo="skip")


def _frames(x: float, ys: Floats, half: float) -> Spec:
    across, up = half * np.array([[-1, 1, 1, -1, -1, np.nan], [-1, -1, 1, 1, -1, np.nan]])
    outline = np.tile(x + across, len(ys)), np.add.outer(ys, up).ravel()
    return line(*outline, line={"color": GREY, "width": 1}, hoverinfo="skip")


def _note(x: float, y: float, text: str, side: str) -> Spec:
    return {"x": x, "y": y, "text": text, "xanchor": side, "showarrow": False}
