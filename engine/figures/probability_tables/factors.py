"""One step of variable elimination, as tables."""

from functools import partial

import numpy as np

from engine.figures.chart import Chart, Panel, axis
from engine.figures.probability_tables.fitted_chart import FittedChart, cut
from engine.figures.probability_tables.grid import table_panel
from engine.figures.style import BLUE, GREEN, LAYOUT, literal
from engine.probability.elimination_steps import Step
from engine.probability.notation import decimal
from engine.probability.table import Table

MOST_CELLS = 64  # in a factor that is written out
MOST_INPUTS = 3
WIDTH, ROW_HEIGHT = 640, 160  # pixels
FONT = LAYOUT["font"]["size"]


def step_chart(step: Step) -> Chart:
    """Above, the factors that are multiplied. Below, their product and what is left of it."""
    inputs = sorted(step.inputs, key=lambda factor: -factor.table.values.size)[:MOST_INPUTS]
    columns, more = max(len(inputs), 2), len(step.inputs) - len(inputs)

    def row(*parts: tuple[str, Table, str | None]) -> list[Panel]:
        shares = [max(min(table.values.ndim, 3), 1) ** 1.3 + 1 for _, table, _ in parts]
        panels = [
            _factor(*part, step.variable, WIDTH * share / sum(shares))
            for part, share in zip(parts, shares, strict=True)
        ]
        blank = Panel("", axis(visible=False), axis(visible=False), [], 1e-3)
        return panels + [blank] * (columns - len(panels))

    top = row(*(("× " * bool(i) + f.name, f.table, None) for i, f in enumerate(inputs)))
    product = "= their product" + f", with {more} more not drawn" * bool(more)
    name, color = (f"Σ: {step.result.name}", GREEN) if step.variable else (step.result.name, BLUE)
    bottom = row((product, step.product, None), (name, step.result.table, color))
    return FittedChart(*top, *bottom, columns=columns, margin={"l": 8, "r": 8, "t": 26, "b": 0})


def _factor(title: str, table: Table, color: str | None, going: str | None, width: float) -> Panel:
    if table.values.size > MOST_CELLS:
        text = f"{table.values.size:,} cells:<br>too many to write"
        note, hidden = {"x": [0], "y": [0], "mode": "text", "text": [text]}, axis(visible=False)
        title = literal(cut(title, width, FONT))
        return Panel(title, hidden, hidden, [note | {"showlegend": False}], width / 440)
    # The variable that goes runs across, so that the sum is along each row.
    rest = [v for v in table.states if v != going]
    table = table.marginal(*rest[:1], *(v for v in table.states if v == going), *rest[1:])
    lit = {color: [np.asarray(table.values >= 0)]} if color else None
    write = partial(decimal, digits=4 if table.values.ndim < 3 else 3)
    return table_panel(table, title, lit=lit, write=write, font=FONT, size=(width, ROW_HEIGHT))
