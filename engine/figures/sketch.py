"""The canvas on which points are drawn."""

from engine.data.points import Sketch
from engine.figures.chart import Chart, Panel, axis
from engine.figures.style import color, literal, symbol
from engine.figures.traces import dots


def sketch_chart(sketch: Sketch) -> Chart:
    across, up, _ = sketch.frame.columns
    traces = [dots([], [])]
    for c, name in enumerate(sketch.classes):
        rows = sketch.frame[sketch.labels == name]
        x, y = rows[across].to_numpy(float), rows[up].to_numpy(float)
        traces.append(dots(x, y, literal(name), color(c), symbol(c), 11))
    x_axis, y_axis = (axis(literal(c), sketch.extent(c)) for c in (across, up))
    return Chart(
        Panel("", x_axis, y_axis, traces),
        margin={"l": 48, "r": 70, "t": 6, "b": 40},
        legend={"x": 1.01, "y": 1},
    )
