"""The boundary, the path and the loss of each solver in a race, on one timeline."""

import numpy as np

from engine.arrays import Floats
from engine.classify.studies.race import COSTS, Race
from engine.data import Plane
from engine.figures.chart import Chart, Panel, Spec, axis
from engine.figures.optimization.axes import log_axis
from engine.figures.optimization.terrain import loss_panel, path_on
from engine.figures.regions import plane_panel, points
from engine.figures.style import GREEN, GREY, INK, PLUM
from engine.figures.traces import line, span, trail

LOOKS = {"GD": (INK, "solid"), "Mini-batch": (GREEN, "dash"), "SGD": (PLUM, "solid")}


def race_chart(race: Race) -> Chart:
    rows, plane = race.problem.rows, race.plane
    marks = points(plane, rows.X, rows.y, rows.classes)
    ground = loss_panel(race.map, race.best)
    left = race.clock[1] / 2  # a log axis has no zero, so the start stands at its left edge
    curves, shown = [], []
    for name, run in reversed(race.runs.items()):  # the smoothest is drawn last, on top
        look, at = LOOKS.get(name, (GREY, "dot")), race.at[name]
        edges = [_edge(plane, theta) for theta in run.thetas[at]]
        marks.append(line([], [], "", *look, frames=edges, hoverinfo="skip"))
        ground.traces += path_on(race.map.plane, run.thetas, at, *look, thin=name != "GD")
        spent, losses = np.maximum(getattr(run, race.cost), left), np.minimum(run.losses, 1e100)
        curve, head = trail(spent, losses, at, f"{name}, step {run.solver.step:.2g}", *look)
        curve["line"] |= {"shape": "hv", "width": 2}  # nothing changes between updates
        curves += [curve, head]
        shown.append(np.minimum(losses, 3 * losses[0]))
    if race.best is not None:
        shown.append(lowest := np.full(2, race.problem.lowest))
        curves.insert(0, line([left, race.clock[-1]], lowest, "minimum", GREY, "dot"))
    cost = log_axis(COSTS[race.cost], span([left, race.clock[-1]], log=True))
    return Chart(
        plane_panel("Boundary, projected" if plane.description else "Boundary", plane, marks),
        ground,
        Panel("Training loss", cost, axis("", span(*shown)), curves, 1.15),
        captions=[f"{COSTS[race.cost]}: {_amount(spent, race.cost)}" for spent in race.clock],
    )


def _amount(spent: float, cost: str) -> str:
    whole = cost in ("updates", "evaluations") or spent >= 1000
    return f"{int(spent + 1e-6):,}" if whole else f"{spent:.3g}"


def _edge(plane: Plane, theta: Floats) -> Spec:
    """The line on the plane where the score is zero, long enough to cross the picture."""
    corners = np.array([plane.us[[0, -1]], plane.vs[[0, -1]]])
    centre, size = corners.mean(axis=1), np.ptp(corners, axis=1)
    theta = theta / (np.abs(theta).max() or 1.0)
    normal = plane.basis @ theta[1:] * size  # in units of the picture's width and height
    length = np.hypot(*normal)
    offset = theta[0] + plane.lift(centre) @ theta[1:]
    if not abs(offset) < length:
        return {"x": [], "y": []}
    along = np.array([-normal[1], normal[0]]) / length
    x, y = (centre + size * (np.array([along, -along]) - offset * normal / length**2)).T
    return {"x": x.tolist(), "y": y.tolist()}
