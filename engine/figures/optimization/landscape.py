"""Solvers crossing a typed surface, and the points and chords that give its shape."""

import numpy as np

from engine.arrays import Floats, Ints
from engine.figures.chart import Chart, Panel, Spec, axis
from engine.figures.optimization.axes import log_axis
from engine.figures.optimization.terrain import lowest_mark, start_mark, terrain, within_sight
from engine.figures.style import BLUE, GREEN, GREY, INK, ORANGE, PLUM, RED, SKY, translucent
from engine.figures.traces import dots, line, span, trail
from engine.optimize.convexity import Chord
from engine.optimize.landscape import Descents, Survey

FRAMES = 60
LOOKS = ((RED, "solid"), (GREEN, "dash"), (PLUM, "dot"), (ORANGE, "dashdot"))
MARKS = {"maximum": "triangle-up", "saddle": "x", "inflection": "diamond"}
SCENE: Spec = {
    "scene": {
        "aspectmode": "manual",
        "aspectratio": {"x": 1, "y": 1, "z": 0.6},
        "camera": {"eye": {"x": 0.45, "y": -1.15, "z": 1.35}, "center": {"z": -0.2}},
    }
}


def descent_chart(race: Descents, solid: bool = False) -> Chart:
    """The paths and their loss curves on one timeline. `solid` draws f(x, y) in 3-D."""
    survey, floor = race.survey, race.floor
    last = max(run.updates[-1] for run in race.runs.values())
    clock = np.unique(np.ceil(last * np.linspace(0, 1, FRAMES) ** 1.7).astype(int))
    solid = solid and survey.surface.size == 2
    ground = (
        _scene(survey, survey.surface.value(race.start))
        if solid
        else _ground(survey, "Click to move the start")
    )
    sight = _window(ground)
    low, high = _height_span(survey)
    far = 1e100 if floor is not None else 1e3 * max(-low, high)  # further off, a dot is misplaced
    curves, losses = [], []
    for i, (name, run) in enumerate(race.runs.items()):
        look = LOOKS[i % len(LOOKS)]
        at = np.searchsorted(run.updates, clock, "right") - 1
        path = np.column_stack([run.thetas, run.losses])
        if solid:
            ground.traces += _solid_trail(path, at, look[0], sight)
        else:
            x, y = within_sight(path[:, :2], *sight).T
            ground.traces += trail(x, y, at, "", *look)
        losses.append(run.losses if floor is None else np.maximum(run.losses - floor, 1e-12))
        step = f", step {run.solver.step:.3g}" if run.solver.step else ""
        curves += trail(run.updates, np.clip(losses[-1], -far, far), at, name + step, *look)
    if not solid:
        ground.traces.append(start_mark(np.append(race.start, survey.surface.value(race.start))))

    if floor is None:  # a runaway would flatten every other curve
        heights = axis(
            "f", span(np.clip(np.concatenate(losses), 4 * low - 3 * high, 4 * high - 3 * low))
        )
    else:
        gaps = np.minimum(np.concatenate(losses), 1e8 * (losses[0][0] + 1))
        heights = log_axis("f − lowest f found", span(gaps, log=True))
    return Chart(
        ground,
        Panel("Loss", axis("updates", span([0, last], pad=0.02)), heights, curves, 0.85),
        captions=[f"update {t:,}" for t in clock],
        **(SCENE if solid else {}),
    )


def shape_chart(survey: Survey, point: Floats) -> Chart:
    """The stationary points, and each chord beside the graph that it spans."""
    ground, flat = _ground(survey, "Click to choose a point", named=True), survey.surface.size == 1
    ground.traces.append(start_mark(np.append(point, survey.surface.value(point)), "your point"))
    slices = []
    for chord, title, colour in (
        (survey.convexity.below, "Chord below: not convex", RED),
        (survey.convexity.above, "Chord above: not concave", GREEN),
    ):
        if chord:
            x, y = np.column_stack([chord.points, chord.heights])[[0, -1], :2].T
            ground.traces.append(line(x, y, "", colour, mode="lines+markers"))
            slices.append(_slice(chord, title, colour, flat))
    ground.width = 1.5 if len(slices) == 2 else 1.2
    return Chart(ground, *slices)


def _slice(chord: Chord, title: str, colour: str, flat: bool) -> Panel:
    along = chord.points[:, 0] if flat else np.linspace(0, 1, len(chord.points))
    halfway = [along[len(along) // 2]] * 2
    traces = [
        line(along, chord.heights, "", BLUE),
        line(along[[0, -1]], chord.heights[[0, -1]], "", colour, mode="lines+markers"),
        line(halfway, chord.middle, "", INK, "dot"),
    ]
    x = axis("x" if flat else "share of the way along", span(along))
    return Panel(title, x, axis("f", span(chord.heights)), traces)


def _ground(survey: Survey, title: str, named: bool = False) -> Panel:
    if survey.surface.size == 1:
        xs, heights = survey.points[:, 0], _height_span(survey)
        traces = [line(xs, np.clip(survey.heights, -1e100, 1e100), "", BLUE)]
        x, y = axis("x", xs[[0, -1]]), axis("f(x)", heights)
    else:
        xs, ys = survey.points[0, :, 0], survey.points[:, 0, 1]
        traces = terrain(xs, ys, survey.heights)
        x = axis("x", xs[[0, -1]], showgrid=False, constrain="domain", constraintoward="left")
        y = axis("y", ys[[0, -1]], showgrid=False, constrain="domain", scaleanchor="x")
    for kind in ("minimum", *MARKS):
        if spots := [[*p.at, p.value][:2] for p in survey.stationary if p.kind == kind]:
            u, v = np.array(spots).T
            if kind == "minimum":
                traces.append(lowest_mark(u, v, kind * named))
            elif named:
                traces.append(dots(u, v, kind, INK, MARKS[kind], 11))
    return Panel(title, x, y, traces)


def _scene(survey: Survey, start: float) -> Panel:
    points, heights = survey.points[::2, ::2], survey.heights[::2, ::2]
    xs, ys = points[0, :, 0], points[:, 0, 1]
    sheet = {
        "type": "surface", "x": xs, "y": ys, "z": heights, "opacity": 0.45, "showscale": False,
        "colorscale": [[0, BLUE], [0.3, SKY], [1, GREY]], "hoverinfo": "skip",
        "contours": {"z": {"show": True, "color": translucent(GREY, 0.6), "highlight": False}},
    }  # fmt: skip
    x, y = axis("x", xs[[0, -1]], nticks=5), axis("y", ys[[0, -1]], nticks=5)
    low, high = _height_span(survey)
    top = min(
        high, 1.4 * max(float(np.quantile(heights[np.isfinite(heights)], 0.8)), start) - 0.4 * low
    )
    sheet |= {"cmin": low, "cmax": top}  # steep corners are cut off, to show the floor
    return Panel("Drag to turn", x, y, [sheet], 1.3, z=axis("f", (low, top), nticks=5))


def _solid_trail(path: Floats, at: Ints, colour: str, sight: tuple[Floats, Floats]) -> list[Spec]:
    lift = np.array([0, 0, 0.02]) * sight[1]  # or the surface hides half of the line
    x, y, z = within_sight(path + lift, *sight).T.tolist()
    heads = [{"x": [x[i]], "y": [y[i]], "z": [z[i]]} for i in at.tolist()]
    track = line(x, y, z=z, type="scatter3d", frames=[{"upto": i + 1} for i in at.tolist()])
    head = dots([], [], "", colour, size=5, z=[], type="scatter3d", frames=heads)
    return [track | {"line": {"color": colour, "width": 6}}, head]


def _window(panel: Panel) -> tuple[Floats, Floats]:
    """The centre and the width of each of the panel's axes."""
    ranges = np.array([spec["range"] for spec in (panel.x, panel.y, panel.z) if spec])
    return ranges.mean(axis=1), np.ptp(ranges, axis=1)


def _height_span(survey: Survey) -> tuple[float, float]:
    """The heights in the window, without the spike at a pole."""
    heights = survey.heights[np.isfinite(survey.heights)]
    low, high = np.quantile(heights, [0.05, 0.95])
    return span(np.clip(heights, 3 * low - 2 * high, 3 * high - 2 * low))
