"""A layout for pictures with two small graphs beside them."""

from engine.figures.chart import Chart, Spec

GAP = 0.085


class Stacked(Chart):
    """One row of panels, except that the last two share a column, one above the other."""

    def layout(self, columns: int | None = None) -> Spec:
        layout = super().layout(columns)
        upper, lower = (layout[f"xaxis{n}"] for n in self._suffixes()[-2:])
        if columns in (None, self.columns):  # the lower graph's axis serves both
            upper["showticklabels"] = False
        else:
            upper["title"] = lower["title"]
        return layout

    def _domains(self, columns: int) -> list[tuple[list[float], list[float]]]:
        if columns != self.columns:  # on a phone
            return super()._domains(columns)
        widths = [panel.width for panel in self.panels[:-1]]
        unit = (1 - GAP * (len(widths) - 1)) / sum(widths)
        starts = [sum(widths[:i]) * unit + i * GAP for i in range(len(widths))]
        *tall, shared = ([a, min(a + w * unit, 1.0)] for a, w in zip(starts, widths, strict=True))
        return [
            *((across, [0.0, 1.0]) for across in tall),
            (shared, [0.56, 1.0]),
            (shared, [0.0, 0.44]),
        ]
