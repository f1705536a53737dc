"""The joint table beside an answer, stepping through the working."""

from collections.abc import Iterable

import numpy as np

from engine.figures.chart import Chart, Panel
from engine.figures.probability_tables.grid import cell_writer, paragraph, table_chart, table_panel
from engine.figures.style import BLUE, ORANGE
from engine.probability.answer import WORKED_CELLS, Answer, Step
from engine.probability.events import Mask
from engine.probability.notation import spell, spell_probability
from engine.probability.table import Table

WIDTH, HEIGHT = 900, 350


def joint_chart(joint: Table, title: str = "", form: str = "auto") -> Chart:
    """The joint alone, with its margins."""
    return table_chart(_joint_panel(joint, title, form, WIDTH, []))


def ask_chart(answer: Answer, form: str = "auto") -> Chart:
    """The first frame holds the whole answer. The rest build it up, one step each."""
    steps, scalar = answer.steps, answer.values.ndim == 0
    opening = next(i for i, step in enumerate(steps) if step.found)
    frames = [steps[opening], *steps]
    order = answer.as_joint.table.variables

    def mask(cells: Iterable[tuple[int, ...]]) -> Mask:
        chosen = np.zeros(answer.values.shape, dtype=bool)
        for cell in cells:
            chosen[cell] = True
        return Table.unchecked(answer.table.states, chosen).spread(order)

    # A scalar leaves room to keep the sums in sight.
    sums = [[s.text for s in steps[:i] if scalar and s.kind == "sum"] for i in range(len(steps))]
    lines = [[*sums[i], steps[i].text] for i in [opening, *range(len(steps))]]
    captions = [f"step {i} of {len(steps)}: {step.kind}" for i, step in enumerate(steps, 1)]
    if answer.values.size > WORKED_CELLS:
        captions[-1] = "The other cells follow in the same way"

    room = 350 if answer.joint.values.size > max(8, answer.values.size) else 420
    whole = ~mask([])
    result = table_panel(
        answer.as_joint.table,
        answer.text,
        lit={ORANGE: [mask([step.cell]) for step in frames]},
        shown=[whole, *(mask(step.found) for step in steps[:-1]), whole],
        size=(room, HEIGHT),
        footer=270 if scalar else 80,
    )
    result.traces.append(paragraph(lines, 0, 90 if scalar else 280, 45))
    joint = _joint_panel(answer.joint, "", form, WIDTH - room, frames)
    return table_chart(joint, result, captions=["Step forward to see the working", *captions])


def _joint_panel(joint: Table, title: str, form: str, width: int, steps: list[Step]) -> Panel:
    title = title or f"The joint, {spell_probability(map(spell, joint.variables))}"
    if form == "auto" and joint.rows:  # as the working writes them, if there is room
        form = "fractions" if joint.values.size <= 12 and joint.rows < 10_000 else "counts"
    if form == "counts" and joint.rows:
        title = f"The joint, as counts out of {joint.rows:,}"
    lit = {BLUE: [step.condition for step in steps], ORANGE: [step.event for step in steps]}
    write, size = cell_writer(joint, form), (width, HEIGHT)
    return table_panel(joint, title, margins=True, lit=lit if steps else {}, write=write, size=size)
