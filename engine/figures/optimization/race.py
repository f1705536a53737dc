"""The boundary and the loss curves of a race, on one timeline."""

from engine.classify.studies.race import Race
from engine.figures.chart import Chart, Panel, axis
from engine.figures.regions import boundary, plane_panel, points, shading
from engine.figures.style import color
from engine.figures.traces import span, trail


def race_chart(race: Race) -> Chart:
    data, plane, P = race.data, race.plane, race.probabilities
    marks = [shading(plane, P), *points(plane, data.X, data.y, data.classes), boundary(plane, P)]
    curves = [
        trace
        for i, (name, run) in enumerate(race.runs.items())
        for trace in trail(run.epochs, run.losses, race.at[name], name, color(i + 2))
    ]
    losses = span(*(run.losses for run in race.runs.values()))
    return Chart(
        plane_panel(plane.description or "Boundary", plane, marks),
        Panel("Training loss", axis("epochs", span(race.clock)), axis("loss", losses), curves),
        captions=[f"epoch {epoch:.1f}" for epoch in race.clock],
    )
