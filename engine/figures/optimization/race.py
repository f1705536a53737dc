"""The boundary, the path and the loss of each solver in a race, on one timeline."""

import numpy as np

from engine.arrays import Floats
from engine.classify.studies.race import COSTS, Race
from engine.data import Plane
from engine.figures.chart import Chart, Panel, Spec, axis
from engine.figures.optimization.axes import log_axis
from engine.figures.optimization.terrain import loss_bands, loss_panel, path_on
from engine.figures.regions import plane_panel, points
from engine.figures.style import GREEN, GREY, INK, PLUM
from engine.figures.traces import line, span

LOOKS = {"GD": (INK, "solid"), "Mini-batch": (GREEN, "dot"), "SGD": (PLUM, "solid")}


def race_chart(race: Race) -> Chart:
    rows, plane = race.problem.rows, race.plane
    marks = points(plane, rows.X, rows.y, rows.classes)
    paths, curves = [], []
    for name, run in reversed(race.runs.items()):  # the smoothest is drawn last, on top
        (colour, dash), at = LOOKS.get(name, (GREY, "dot")), race.at[name]
        edges = _edges(plane, run.thetas[at])
        marks.append(line([], [], "", colour, dash, frames=edges, hoverinfo="skip"))
        paths += path_on(race.map.plane, run.thetas, at, colour, thin=name != "GD")
        curves.append(_curve(race, name, colour, dash))
    return Chart(
        plane_panel("Boundary, projected" if plane.description else "Boundary", plane, marks),
        loss_panel(race.map, race.best, paths[::2] + paths[1::2]),
        _losses(race, curves),
        captions=[f"{COSTS[race.cost]}: {_amount(spent, race.cost)}" for spent in race.clock],
        shapes=loss_bands(race.map, "2"),
    )


def _curve(race: Race, name: str, colour: str, dash: str) -> Spec:
    """The loss so far. It runs level between updates, so GD is seen waiting for its first."""
    run, clock = race.runs[name], race.clock * (1 + 1e-9)
    spent = getattr(run, race.cost)
    times = np.union1d(spent, clock[clock < spent[-1]])
    losses = np.minimum(run.losses, 1e100)[np.searchsorted(spent, times, "right") - 1]
    frames = [{"upto": k} for k in np.searchsorted(times, clock, "right").tolist()]
    label = f"{name}, step {run.solver.step:.2g}"
    curve = line(np.maximum(times, _left(race)).tolist(), losses.tolist(), label, colour, dash)
    curve["line"]["shape"] = "hv"
    return curve | {"frames": frames, "legendrank": list(race.runs).index(name) + 1001}


def _left(race: Race) -> float:
    """A log axis has no zero, so the start stands at its left edge."""
    return float(race.clock[1] / 2)


def _losses(race: Race, curves: list[Spec]) -> Panel:
    ends = [_left(race), race.clock[-1]]
    shown = [np.minimum(run.losses, 3 * run.losses[0]) for run in race.runs.values()]
    if race.best is not None:
        shown.append(lowest := np.full(2, race.problem.lowest))
        curves = [line(ends, lowest, "minimum", GREY, "dot", legendrank=2000), *curves]
    cost = log_axis(COSTS[race.cost], span(ends, pad=0.02, log=True))
    heights = axis("", span(*shown, pad=0.08))
    return Panel("Training loss", cost, heights, curves, 1.3, notes=_waiting(race))


def _waiting(race: Race) -> list[Spec]:
    """A label on the level start of GD's curve, if there is room for it."""
    gd = race.runs.get("GD")
    if not gd or len(gd.updates) < 2 or race.cost not in ("epochs", "evaluations"):
        return []
    first, last, left = np.log10([getattr(gd, race.cost)[1], race.clock[-1], _left(race)])
    clear = all(run.losses.max() < 1.04 * gd.losses[0] for run in race.runs.values())
    note = {
        "text": "GD reads every row first", "x": float(first), "y": float(gd.losses[0]),
        "xanchor": "right", "yanchor": "bottom", "showarrow": False, "font": {"size": 13},
    }  # fmt: skip
    return [note] if clear and first - left > 0.55 * (last - left) else []


def _amount(spent: float, cost: str) -> str:
    whole = cost in ("updates", "evaluations") or spent >= 1000
    return f"{int(spent + 1e-6):,}" if whole else f"{spent:.3g}"


def _edges(plane: Plane, thetas: Floats) -> list[Spec]:
    """Each line on the plane where the score is zero, long enough to cross the picture."""
    corners = np.array([plane.us[[0, -1]], plane.vs[[0, -1]]])
    centre, size = corners.mean(axis=1), np.ptp(corners, axis=1)
    with np.errstate(all="ignore"):  # zero weights have no line
        thetas = thetas / np.abs(thetas).max(axis=1, keepdims=True)
        normals = thetas[:, 1:] @ plane.basis.T * size  # in units of the picture's width and height
        lengths = np.hypot(*normals.T)
        away = (thetas[:, 0] + thetas[:, 1:] @ plane.lift(centre)) / lengths
        normals /= lengths[:, None]
        nearest, along = -away[:, None] * normals, normals[:, ::-1] * [-1, 1]
        ends = centre[:, None] + size[:, None] * np.stack([nearest + along, nearest - along], -1)
    return [
        {"x": x, "y": y} if in_sight else {"x": [], "y": []}
        for (x, y), in_sight in zip(ends.tolist(), np.abs(away) < 1, strict=True)
    ]
