"""A joint table beside the product of its marginals."""

import numpy as np

from engine.figures.chart import Chart
from engine.figures.probability_tables.grid import cell_writer, table_chart, table_panel
from engine.figures.style import ORANGE
from engine.probability.independence import Independence


def independence_chart(result: Independence) -> Chart:
    """The cell where the two differ most is lit in both."""
    worst = np.zeros(result.joint.values.shape, dtype=bool)
    if result.worst:
        worst[result.worst] = True
    write, margins = cell_writer(result.product), not result.joint.given
    sides = zip((result.joint, result.product), result.names, strict=True)
    return table_chart(
        *(table_panel(t, n, margins=margins, lit={ORANGE: [worst]}, write=write) for t, n in sides)
    )
