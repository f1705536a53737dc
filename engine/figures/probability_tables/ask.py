"""The joint table beside an answer, stepping through the working."""

from fractions import Fraction

import numpy as np

from engine.figures.chart import Chart
from engine.figures.probability_tables.grid import cell_writer, paragraph, table_chart, table_panel
from engine.figures.style import BLUE, ORANGE
from engine.probability.answer import WORKED_CELLS, Answer
from engine.probability.events import Mask
from engine.probability.notation import Number, decimal, in_full, spell, spell_probability


def ask_chart(answer: Answer, form: str = "auto") -> Chart:
    """The first frame holds the whole answer. The rest build it up, one step each."""
    joint, steps, shape = answer.joint, answer.steps, answer.values.shape
    opening = next(step for step in steps if step.found)
    frames = [opening, *steps]

    def mask(cells: tuple[tuple[int, ...], ...]) -> Mask:
        chosen = np.zeros(shape, dtype=bool)
        for cell in cells:
            chosen[cell] = True
        return chosen

    whole = np.ones(shape, dtype=bool)
    known = [whole, *(mask(step.found) for step in steps[:-1]), whole]
    current = [mask((step.cell,)) for step in frames]
    lines = [[opening.text], *([step.text] for step in steps)]
    if answer.values.size > WORKED_CELLS:
        lines[-1] = [steps[-1].text, "The other cells follow in the same way."]

    wide = 560 if joint.values.size > 8 else 480
    left = table_panel(
        joint,
        f"The joint, {spell_probability(map(spell, joint.variables))}",
        margins=True,
        lit={BLUE: [s.condition for s in frames], ORANGE: [s.event for s in frames]},
        write=cell_writer(joint, form),
        size=(wide, 350),
    )
    right = table_panel(
        answer.table,
        answer.text,
        lit={ORANGE: current},
        shown=known,
        write=_fraction_and_decimal if answer.values.size <= 12 else lambda p: decimal(p, 3),
        size=(900 - wide, 350),
        footer=90 if shape else 250,
    )
    right.traces.append(paragraph(lines, 0, 275 if shape else 110, (900 - wide) // 9))
    captions = [f"step {i} of {len(steps)}: {step.kind}" for i, step in enumerate(steps, 1)]
    return table_chart(left, right, captions=["Step forward to see the working", *captions])


def _fraction_and_decimal(p: Number) -> str:
    return in_full(p).replace(" ", "<br>", 1) if isinstance(p, Fraction) else decimal(p)
