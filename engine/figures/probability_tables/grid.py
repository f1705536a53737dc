"""A table drawn as a grid, with its margins and with cells that light up frame by frame.

The first variable runs down and the second across. Each setting of the others gets a block.
A panel's coordinates are pixels from its top left corner, at the size that it is expected to have.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import product
from textwrap import wrap
from typing import Any

import numpy as np

from engine.figures.chart import Chart, Panel, Spec, axis
from engine.figures.style import GREY, INK, LAYOUT, literal, translucent
from engine.probability.events import Mask
from engine.probability.notation import Number, brief, decimal, in_full, listed, spell_assignment
from engine.probability.table import Cells, Table, check_size

MAX_DRAWN = 2_000
MAX_WRITTEN = 600  # beyond this many cells, numbers appear only on hovering


def table_chart(*panels: Panel, captions: Sequence[str] = (), columns: int | None = None) -> Chart:
    """A chart of grids, whose numbers grow to fit their cells."""
    font, margin = {**LAYOUT["font"], "size": 17}, {"l": 8, "r": 8, "t": 34, "b": 8}
    return Chart(*panels, captions=captions, columns=columns, font=font, margin=margin)


def table_panel(
    table: Table,
    title: str = "",
    *,
    margins: bool = False,
    lit: Mapping[str, Sequence[Mask]] | None = None,
    shown: Sequence[Mask] = (),
    write: Callable[[Number], str] = brief,
    size: tuple[float, float] = (440, 390),
    footer: float = 0,
) -> Panel:
    """`title` is plain text. `size` is in pixels, of which `footer` stay empty below the grid.

    `lit` maps a colour to one mask per frame, and later colours lie on top. `shown` says, per
    frame, whose numbers are written. Masks broadcast over `table.values`. NaN is a dash.
    """
    check_size(table.states, MAX_DRAWN, "A drawing of this table")
    grid = _Grid(table, margins, size[0], size[1] - footer)
    values = grid.extended(table.values)
    texts = np.array([write(p) if p == p else "–" for p in values.flat], dtype=object).reshape(
        values.shape
    )
    depth = np.nan_to_num(table.values.astype(float))
    shade = grid.extended(0.25 + 0.75 * depth / (depth.max() or 1)) * grid.inner

    traces = [grid.heatmap(grid.place(shade, np.nan), [0.05, 0.3], GREY)]
    above: Any = False
    for color, masks in reversed(list((lit or {}).items())):
        cells = np.array([grid.lit(mask) for mask in masks]) & ~above
        frames = [{"z": grid.place(on, 0).astype(np.uint8)} for on in cells]
        traces.append({**grid.heatmap(frames[0]["z"], [0, 0.55], color), **_moving(frames)})
        above = above | cells
    numbers = {  # a clear heatmap, because Plotly fits a heatmap's text to its cells
        **grid.heatmap(traces[0]["z"], [0, 0], GREY),
        "text": grid.place(texts, "").tolist(),
        "texttemplate": "%{text}" if values.size <= MAX_WRITTEN else "",
        "textfont": {"color": INK},
        "hoverinfo": "text",
        "hoverongaps": False,
    }
    if shown and values.size <= MAX_WRITTEN:
        known = (np.where(grid.every(mask), texts, "") for mask in shown)
        numbers.update(_moving([{"text": grid.place(text, "").tolist()} for text in known]))
    traces += [numbers, *grid.labels()]

    x, y = axis("", (0, size[0]), visible=False), axis("", (size[1], 0), visible=False)
    return Panel(
        literal(shorten(title, int(size[0] / 8))), x, y, traces, size[0] / 440, notes=grid.notes()
    )


def cell_writer(joint: Table, form: str = "auto") -> Callable[[Number], str]:
    """How to write a joint's cells: as "decimals", "fractions", "counts", or whichever suits."""
    rows = joint.rows
    if form == "counts" and rows:
        return lambda p: f"{int(p * rows):,}"
    if form == "fractions":
        return partial(brief, over=rows) if rows else lambda p: in_full(p).split()[0]
    short = all(len(brief(p)) <= 6 for p in joint.values.flat) and (rows or 0) < 100
    return brief if short and form != "decimals" else partial(decimal, digits=3)


def paragraph(
    texts: Sequence[Sequence[str]], x: float, y: float, letters: int, size: int = 16
) -> Spec:
    """Plain lines that change with the frame, hanging from (x, y). The last is the boldest."""

    def written(lines: Sequence[str]) -> Spec:
        *before, last = (
            "<br>".join(map(literal, wrap(_unbroken(line), letters, max_lines=4, placeholder=" …")))
            for line in lines
        )
        return {"text": ["<br> <br>".join([*before, f"<b>{last}</b>"])]}

    hanging = {"textposition": "bottom right", **_moving([*map(written, texts)])}
    return _text([x], [y], size) | hanging


def _text(x: Any, y: Any, size: float) -> Spec:
    look = {"mode": "text", "textfont": {"size": float(size), "color": INK}, "cliponaxis": False}
    return {"x": x, "y": y, **look, "hoverinfo": "skip", "showlegend": False}


def _unbroken(line: str) -> str:
    """Keep a bar, a division and the term after an equals sign each on one line."""
    return re.sub(r" [|÷] |[=≈] ", lambda sign: sign[0].replace(" ", "\u00a0"), line)


def shorten(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def _moving(frames: list[Spec]) -> Spec:
    return {"frames": frames} if len(frames) > 1 else frames[0]


class _Grid:
    """Where each cell goes. A block is a strip for its title, a row of labels, then its cells."""

    def __init__(self, table: Table, margins: bool, width: float, height: float) -> None:
        self.table, self.margins, names = table, margins, table.variables
        self.down, self.across = [*names, None, None][:2]
        self.sides = [
            list(table.states[v]) if v is not None else [""] for v in (self.down, self.across)
        ]
        self.shape = (*map(len, self.sides), -1)
        rest = names[2:]
        settings = product(*(table.states[v] for v in rest))
        self.titles = [spell_assignment(dict(zip(rest, s, strict=True))) for s in settings]
        self.summed = [d for d in range(3) if margins and len(names) > d]
        if 2 in self.summed:
            self.titles.append(f"Summed over {listed(rest)}")
        self.inner = np.pad(np.ones(table.values.shape).reshape(self.shape), self._padding())
        rows, columns, blocks = self.inner.shape

        longest = max(map(len, [*names[: int(not rest)], *self.sides[0]]))
        across = [min(max(longest / 6, 0.8), 2) * bool(names), *[1.0] * columns, 0.25]
        strip = 0.7 * bool(rest) + 0.6 * (bool(names) and not rest)
        down = [strip, 0.8 * bool(names), *[1.0] * rows, 0.2]

        def unit(abreast: int) -> tuple[float, float]:
            deep = -(-blocks // abreast)
            wide = min(width / (abreast * sum(across) - 0.25), 125)
            return wide, min(height / (deep * sum(down) + 0.5 * bool(rest)), 68, wide)

        self.abreast = max(range(1, blocks + 1), key=lambda n: min(unit(n)[0], 2.2 * unit(n)[1]))
        self.wide, self.high = unit(self.abreast)
        deep = -(-blocks // self.abreast)
        self.x = np.cumsum([0, *np.maximum(across * self.abreast, 1e-3)]) * self.wide
        self.y = np.cumsum([0.5 * bool(rest), *np.maximum(down * deep, 1e-3)]) * self.high
        r, c, b = np.indices(self.inner.shape)
        self.at: tuple[Any, Any] = (
            b // self.abreast * len(down) + 2 + r,
            b % self.abreast * len(across) + 1 + c,
        )

    def _padding(self) -> list[tuple[int, int]]:
        return [(0, int(d in self.summed)) for d in range(3)]

    def extended(self, values: Cells) -> Cells:
        """The cells as (row, column, block), with the sums appended along each."""
        cells = np.broadcast_to(values, self.table.values.shape).reshape(self.shape)
        for d in self.summed:
            cells = np.concatenate([cells, cells.sum(axis=d, keepdims=True)], axis=d)
        return cells

    def every(self, mask: Mask) -> Mask:
        """The cells of the mask, and each margin whose terms are all in it."""
        return np.asarray(self.extended(1 - np.asarray(mask, dtype=int)) == 0)

    def lit(self, mask: Mask) -> Mask:
        """The cells of the mask, and any margin that is their sum."""
        count = self.extended(np.asarray(mask, dtype=int))
        whole = count == (count * self.inner).sum()
        return np.asarray(self.every(mask) & (whole | (self.inner > 0)))

    def place(self, cells: Cells, blank: Any) -> Cells:
        kind = object if isinstance(blank, str) else np.float32
        sheet = np.full((len(self.y) - 1, len(self.x) - 1), blank, dtype=kind)
        sheet[self.at] = cells
        return sheet

    def labels(self) -> list[Spec]:
        """The states, beside each block's rows and above its columns."""
        x, y = (self.x[:-1] + self.x[1:]) / 2, (self.y[:-1] + self.y[1:]) / 2
        rows, columns = self.at
        places = [(columns[:, 0] - 1, rows[:, 0]), (columns[0], rows[0] - 1)]
        traces = []
        for d, (room, (i, j)) in enumerate(zip((self.x[1], self.wide), places, strict=True)):
            names = [shorten(name, max(int(room / 4.6), 3)) for name in self.sides[d]]
            names += ["Σ"] * (d in self.summed)
            size = min(room / (0.54 * max(map(len, names)) + 0.1), 0.6 * self.high, 17)
            # Plotly loses a label that follows an empty one, when the next chart reuses it.
            text = [literal(name or " ") for name in names for _ in self.titles]
            traces.append(_text(x[i.ravel()], y[j.ravel()], size) | {"text": text})
        return traces

    def notes(self) -> list[Spec]:
        """The names of the variables and of the blocks."""
        x, y, (rows, columns) = self.x, self.y, self.at
        if len(self.table.states) <= 2:
            down = self._note(self.down, x[0], x[1], (y[1] + y[2]) / 2)
            return [down, self._note(self.across, x[1], x[1 + len(self.sides[1])], y[1] / 2)]
        notes = [self._note(f"{self.down} down, {self.across} across", 0, x[-1], y[0] / 2)]
        for b, title in enumerate(self.titles if len(self.titles) <= 40 else []):
            left, right = x[columns[0, 0, b] - 1], x[columns[0, -1, b] + 1]
            notes.append(self._note(title, left, right, y[rows[0, 0, b] - 1] - self.high / 4, INK))
        return notes

    def _note(
        self, text: str | None, left: float, right: float, y: float, color: str = GREY
    ) -> Spec:
        text = shorten(text or "", max(int((right - left) / 4.5), 4))
        size = np.clip(min((right - left) / (0.52 * len(text) + 1), 0.55 * self.high), 8, 17)
        font = {"size": float(size), "weight": 600, "color": color}
        where = {"x": float(left + right) / 2, "y": float(y), "xanchor": "center"}
        return {"text": literal(text), "font": font, "showarrow": False, **where}

    def heatmap(self, z: Cells, alphas: Sequence[float], color: str) -> Spec:
        scale = [[end, translucent(color, alpha)] for end, alpha in enumerate(alphas)]
        gap = 3 if self.high > 30 else 1
        return {
            "type": "heatmap", "x": self.x.tolist(), "y": self.y.tolist(), "z": z,
            "zmin": 0, "zmax": 1, "colorscale": scale, "showscale": False,
            "xgap": gap, "ygap": gap, "hoverinfo": "skip",
        }  # fmt: skip
