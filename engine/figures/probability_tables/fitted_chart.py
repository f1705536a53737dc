"""Pictures that are laid out in pixels, and so need smaller words on a phone."""

from typing import Any

from engine.figures.chart import Chart, Panel, Spec

PHONE = 350  # pixels across


class FittedChart(Chart):
    """On a phone each note shrinks with its panel, and other text takes `phone_font`."""

    def __init__(self, *panels: Panel, phone_font: float | None = None, **options: Any) -> None:
        super().__init__(*panels, **options)
        self.phone_font = phone_font

    def layout(self, columns: int | None = None) -> Spec:
        layout = super().layout(columns)
        if columns is None:
            return layout
        if self.phone_font:
            layout["font"] = {**layout["font"], "size": self.phone_font}
        for note in layout["annotations"]:
            if note["xref"] != "paper":
                width = layout[f"xaxis{note['xref'][1:]}"]["range"][1]
                size = note["font"]["size"] * min(PHONE / columns / width, 1)
                note["font"] = {**note["font"], "size": size}
        return layout
