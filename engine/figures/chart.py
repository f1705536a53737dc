"""Panels of traces, laid out as one Plotly figure with one timeline.

Traces and layouts are Plotly's own dictionaries: building them through `go.Figure` is ten times
slower. A trace moves if it has a "frames" entry, a list of what changes in each frame. The change
{"upto": k} shows the first k points, so that a growing line is stored once.
"""

from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import orjson

from engine.figures.style import AXIS, LAYOUT, literal

Spec = dict[str, Any]


def axis(title: str = "", span: Any = None, log: bool = False, **options: Any) -> Spec:
    """An axis fixed on `span`, which is (low, high) in the data's units even on a log axis."""
    spec: Spec = {**AXIS, "title": {"text": title, "standoff": 6, "font": {"size": 14}}, **options}
    if log:
        spec["type"] = "log"
    if span is not None:
        spec["range"] = [float(np.log10(end) if log else end) for end in span]
    return spec


@dataclass
class Panel:
    """One set of axes. With `z` it is a 3-D scene."""

    title: str
    x: Spec
    y: Spec
    traces: list[Spec]
    width: float = 1.0  # relative to its neighbours
    z: Spec | None = None
    notes: list[Spec] = field(default_factory=list)  # Plotly annotations, in data coordinates


class Chart:
    """Panels side by side, `columns` to a row. `captions` names each frame, in plain text."""

    def __init__(
        self,
        *panels: Panel,
        captions: Sequence[str] = (),
        columns: int | None = None,
        **layout: Any,
    ) -> None:
        self.panels, self.captions = panels, list(captions)
        self.columns, self._layout = columns or len(panels), layout
        self.data: list[Spec] = []
        self.changes: dict[int, Sequence[Spec]] = {}  # by trace number
        for panel, n in zip(panels, self._suffixes(), strict=True):
            home = {"scene": f"scene{n}"} if panel.z else {"xaxis": f"x{n}", "yaxis": f"y{n}"}
            for trace in panel.traces:
                self.data.append({"type": "scatter", **trace, **home})
                if changes := self.data[-1].pop("frames", None):
                    self.changes[len(self.data) - 1] = changes

    def layout(self, columns: int | None = None) -> Spec:
        layout: Spec = {**LAYOUT, "annotations": [], **self._layout}
        domains = self._domains(columns or self.columns)
        for panel, n, (across, up) in zip(self.panels, self._suffixes(), domains, strict=True):
            if panel.z:
                axes = {"xaxis": panel.x, "yaxis": panel.y, "zaxis": panel.z}
                layout[f"scene{n}"] = {
                    **{k: {a: v for a, v in s.items() if a not in _FLAT} for k, s in axes.items()},
                    "domain": {"x": across, "y": up},
                    "aspectmode": "cube",
                    "dragmode": "turntable",
                    **self._layout.get(f"scene{n}", {}),
                }
                for name, spec in axes.items():
                    layout[f"scene{n}"][name]["title"] = {"text": spec["title"]["text"]}
            else:
                layout[f"xaxis{n}"] = {**panel.x, "domain": across, "anchor": f"y{n}"}
                layout[f"yaxis{n}"] = {**_UNMEASURED, **panel.y, "domain": up, "anchor": f"x{n}"}
                if "scaleanchor" in panel.y:
                    layout[f"yaxis{n}"]["scaleanchor"] = f"x{n}"
            notes = [{"xref": f"x{n}", "yref": f"y{n}", **note} for note in panel.notes]
            heading = {"text": panel.title, "x": across[0], "y": up[1], **_HEADING}
            layout["annotations"] = [*layout["annotations"], *notes, heading]
        return layout

    def to_json(self) -> str:
        """What the player needs: the figure, its changes, and a stacked layout for phones."""
        narrow = 1 if len(self.panels) <= 4 else 2 if len(self.panels) <= 12 else self.columns
        return orjson.dumps(
            {
                "data": self.data,
                "layout": self.layout(),
                "narrow": {"layout": self.layout(narrow), "rows": -(-len(self.panels) // narrow)},
                "changes": list(self.changes.items()),
                "captions": self.captions,
            },
            default=_encode,
        ).decode()

    def plotly(self) -> Any:
        """An ordinary `go.Figure`, with frames, a play button and a slider if it moves."""
        import plotly.graph_objects as go

        frames = [
            {
                "name": str(k),
                "traces": list(self.changes),
                "data": [_changed(self.data[i], c[k]) for i, c in self.changes.items()],
            }
            for k in range(len(self.captions))
        ]
        data = [
            {**trace, **_changed(trace, self.changes[i][-1])} if i in self.changes else trace
            for i, trace in enumerate(self.data)
        ]
        return go.Figure(data, {**self.layout(), "template": "none", **self._buttons()}, frames)

    def _ipython_display_(self) -> None:
        self.plotly().show()

    def _suffixes(self) -> list[str]:
        return [str(i + 1) if i else "" for i in range(len(self.panels))]

    def _domains(self, columns: int) -> list[tuple[list[float], list[float]]]:
        rows = [self.panels[i : i + columns] for i in range(0, len(self.panels), columns)]
        bare = all(panel.x.get("visible") is False for panel in self.panels)
        gap_x, gap_y = (0.015, 0.16 / len(rows)) if bare else (0.085, 0.3 / len(rows))
        domains = []
        for r, row in enumerate(rows):
            top = 1 - r * (1 + gap_y) / len(rows)
            bottom = max(top - (1 + gap_y) / len(rows) + gap_y, 0.0)
            total, left = sum(panel.width for panel in row) + columns - len(row), 0.0
            for panel in row:
                right = left + panel.width / total * (1 - gap_x * (columns - 1))
                domains.append(([left, min(right, 1.0)], [bottom, top]))
                left = right + gap_x
        return domains

    def _buttons(self) -> Spec:
        if not self.captions:
            return {}
        pace = {"frame": {"duration": 60}, "transition": {"duration": 0}, "mode": "immediate"}
        steps = [
            {"method": "animate", "args": [[str(k)], pace], "label": literal(caption)}
            for k, caption in enumerate(self.captions)
        ]
        play = {"method": "animate", "args": [None, pace], "label": "Play"}
        return {
            "sliders": [{"steps": steps, "x": 0.1, "len": 0.9, "y": -0.15}],
            "updatemenus": [{"type": "buttons", "buttons": [play], "x": 0.07, "y": -0.25}],
        }


_FLAT = ("automargin", "ticklabelstandoff", "constrain", "constraintoward", "scaleanchor")
_UNMEASURED = {"ticklabeloverflow": "allow"}  # they always fit, and checking each label is slow
_HEADING = {
    "xref": "paper",
    "yref": "paper",
    "xanchor": "left",
    "yanchor": "bottom",
    "showarrow": False,
    "font": {"weight": 600},
}


def _changed(trace: Spec, change: Spec) -> Spec:
    if "upto" in change:
        change = {name: trace[name][: change["upto"]] for name in "xyz" if name in trace}
    return {"type": trace["type"], **change}


def _encode(value: Any) -> Any:
    """NumPy values for Plotly: arrays of numbers as its typed arrays, with a gap for infinity."""
    if value.dtype.kind not in "fiu" or value.size < 8 or value.ndim > 2:
        return value.tolist()
    if value.dtype != np.uint8:
        value = np.where(np.isfinite(value), value, np.nan).astype(
            "f4" if value.dtype == "f4" else "f8"
        )
    return {
        "dtype": value.dtype.str[1:],
        "bdata": b64encode(value.tobytes()).decode(),
        "shape": ",".join(map(str, value.shape)),
    }
