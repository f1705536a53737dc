"""Pictures that are laid out in pixels, and so must fit their words to the room."""

from html import unescape
from typing import Any
from unicodedata import east_asian_width

from engine.data.names import shorten
from engine.figures.chart import Chart, Panel, Spec

PHONE = 350  # pixels across
_EMS = dict.fromkeys(" ,.:;()|-fijlrtI", 0.31) | dict.fromkeys("mwMW%…", 0.86)


def ems(text: str) -> float:
    """About how wide the text is, in units of its font size."""
    return sum(
        _EMS.get(c) or (1 if east_asian_width(c) == "W" else 0.63 if c.isupper() else 0.54)
        for c in text
    )


def cut(text: str, width: float, font_size: float) -> str:
    """As much of the text as fits in `width` pixels."""
    room = width / font_size
    tries = (shorten(text, most) for most in range(min(len(text), int(4 * room)), 3, -1))
    return next((short for short in tries if ems(short) <= room), shorten(text, 3))


class FittedChart(Chart):
    """On a phone each note and heading shrinks with its panel, and the rest takes `phone_font`."""

    def __init__(self, *panels: Panel, phone_font: float | None = None, **options: Any) -> None:
        super().__init__(*panels, **options)
        self.phone_font = phone_font

    def layout(self, columns: int | None = None) -> Spec:
        layout = super().layout(columns)
        if columns is None:
            return layout
        if self.phone_font:
            layout["font"] = {**layout["font"], "size": self.phone_font}
        across = [layout[f"xaxis{n}"]["domain"] for n in self._suffixes()]
        rooms = (PHONE * (right - left) for left, right in across)  # one for each heading
        for note in layout["annotations"]:
            if note["xref"] == "paper":
                size = min(layout["font"]["size"], next(rooms) / (ems(unescape(note["text"])) or 1))
            else:
                spec = layout[f"xaxis{note['xref'][1:]}"]
                room = PHONE * (spec["domain"][1] - spec["domain"][0])
                size = note["font"]["size"] * min(room / spec["range"][1], 1)
            note["font"] = {**note["font"], "size": size}
        return layout
