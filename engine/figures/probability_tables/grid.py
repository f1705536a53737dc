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
from engine.figures.probability_tables.fitted_chart import FittedChart, cut, ems
from engine.figures.style import GREY, INK, LAYOUT, literal, translucent
from engine.probability.events import Mask
from engine.probability.notation import Number, brief, decimal, in_full, listed, spell_assignment
from engine.probability.table import Cells, Table, check_size

FONT = 17
MAX_DRAWN = 2_000
MAX_WRITTEN = 600  # beyond this many cells, numbers appear only on hovering
MOST_TITLES = 40  # and so do the names of more blocks than this
CRAMPED = 9  # and the states of rows or columns of fewer pixels

_Label = tuple[str | None, float, float, float]  # text, left, right, y


def table_chart(*panels: Panel, captions: Sequence[str] = (), columns: int | None = None) -> Chart:
    """A chart of grids, whose numbers grow to fit their cells."""
    font, margin = {**LAYOUT["font"], "size": FONT}, {"l": 8, "r": 8, "t": 34, "b": 8}
    return FittedChart(*panels, captions=captions, columns=columns, font=font, margin=margin)


def table_panel(
    table: Table,
    title: str = "",
    *,
    margins: bool = False,
    lit: Mapping[str, Sequence[Mask]] | None = None,
    shown: Sequence[Mask] = (),
    write: Callable[[Number], str] | None = None,
    font: float = FONT,
    size: tuple[float, float] = (440, 390),
    footer: float = 0,
) -> Panel:
    """`title` is plain text. `size` is in pixels, of which `footer` stay empty below the grid.

    `lit` maps a colour to one mask per frame, and later colours lie on top. `shown` says, per
    frame, whose numbers are written. Masks broadcast over `table.values`. NaN is a dash.
    Without `write`, a cell holds its fraction and its decimal if there is room for both.
    """
    check_size(table.states, MAX_DRAWN, "A drawing of this table")
    grid = _Grid(table, margins, size[0], size[1] - footer)
    values, write = grid.extended(table.values), write or grid.fullest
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
    hover = np.array([in_full(p) for p in values.flat], dtype=object).reshape(values.shape)
    places = [literal(spell_assignment(where)) + "<br>" for where in table.assignments()]
    hover[grid.inner > 0] = places + hover[grid.inner > 0]
    numbers = {  # a clear heatmap, because Plotly fits a heatmap's text to its cells
        **grid.heatmap(traces[0]["z"], [0, 0], GREY),
        "text": grid.place(texts, "").tolist(),
        "texttemplate": "%{text}" if values.size <= MAX_WRITTEN else "",
        "textfont": {"color": INK},
        "hoverinfo": "text",
        "hovertext": grid.place(hover, "").tolist(),
        "hoverongaps": False,
    }
    if 1 in values.shape[:2]:  # Plotly does not fit the text of a lone row or column
        widest = max(ems(line) for text in texts.flat for line in text.split("<br>"))
        numbers["textfont"]["size"] = min(font, 0.75 * grid.high, grid.wide / widest)
    if shown and values.size <= MAX_WRITTEN:
        known = (np.where(grid.every(mask), texts, "") for mask in shown)
        numbers.update(_moving([{"text": grid.place(text, "").tolist()} for text in known]))
    traces.append(numbers)

    x, y = axis("", (0, size[0]), visible=False), axis("", (size[1], 0), visible=False)
    return Panel(
        literal(cut(title, size[0], font)), x, y, traces, size[0] / 440, notes=grid.notes()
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

    look = {"mode": "text", "textfont": {"size": size, "color": INK}, "cliponaxis": False}
    look |= {"textposition": "bottom right", "hoverinfo": "skip", "showlegend": False}
    return {"x": [x], "y": [y], **look, **_moving([*map(written, texts)])}


def _unbroken(line: str) -> str:
    """Keep a bar, a division and the term after an equals sign each on one line."""
    return re.sub(r" [|÷] |[=≈] ", lambda sign: sign[0].replace(" ", "\u00a0"), line)


def _moving(frames: list[Spec]) -> Spec:
    return {"frames": frames} if len(frames) > 1 else frames[0]


class _Grid:
    """Where each cell goes. Each block has a title, and all share the states at the edges."""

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
        if len(rest) > 1:  # the caption names the variables once
            self.titles = [", ".join(s) for s in product(*(table.states[v] for v in rest))]
        self.summed = [d for d in range(3) if margins and len(names) > d]
        if 2 in self.summed:
            self.titles.append(f"Σ over {listed(rest)}" if len(rest) == 1 else "Σ of the blocks")
        self.inner = np.pad(np.ones(table.values.shape).reshape(self.shape), self._padding())
        rows, columns, blocks = self.inner.shape

        longest = max(map(len, [*names[: int(not rest)], *self.sides[0]]))
        left = [min(max(longest / 6, 0.8), 2) * bool(names)]
        title = 0.8 if rest else 0.6 * bool(names)
        top = [0.7 * bool(rest), title, 0.7 * bool(names)]  # caption, first titles, states
        across, down = [*[1.0] * columns, 0.25], [*[1.0] * rows, 0.15, title]

        def edges(abreast: int) -> tuple[Cells, Cells]:
            deep = -(-blocks // abreast)
            x, y = [*left, *across * abreast][:-1], [*top, *down * deep][:-1]
            return np.cumsum([0, *np.maximum(x, 1e-3)]), np.cumsum([0, *np.maximum(y, 1e-3)])

        def unit(abreast: int) -> tuple[float, float]:
            deep = -(-blocks // abreast)
            wide = min(width / (sum(left) + abreast * sum(across) - 0.25), 125)
            return wide, min(height / (sum(top) + deep * sum(down) - title), 68, wide)

        abreast = max(range(1, blocks + 1), key=lambda n: min(unit(n)[0], 2.2 * unit(n)[1]))
        self.abreast, (self.wide, self.high), (x, y) = abreast, unit(abreast), edges(abreast)
        self.x, self.y = x * self.wide, y * self.high
        r, c, b = np.indices(self.inner.shape)
        self.at: tuple[Any, Any] = (
            len(top) + b // abreast * len(down) + r,
            len(left) + b % abreast * len(across) + c,
        )

    def fullest(self, p: Number) -> str:
        if self.wide >= 60 and self.high >= 44:
            return in_full(p).replace(" ", "<br>", 1)
        return in_full(p) if self.wide >= 100 else decimal(p, 3)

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

    def notes(self) -> list[Spec]:
        """The names of the variables, of the blocks and of the states."""
        x, y, (rows, columns) = self.x, self.y, self.at
        middle = (y[:-1] + y[1:]) / 2
        if rest := self.table.variables[2:]:
            blocks = f"; blocks: {', '.join(rest)}" * (len(rest) > 1)
            caption = f"{self.down} down, {self.across} across{blocks}"
            notes = self._notes([(caption, 0, x[-1], middle[0])], GREY, 600)
            titles = [
                (title, x[j[0]], x[j[-1] + 1], middle[1 if b < self.abreast else rows[0, 0, b] - 1])
                for b, (title, j) in enumerate(zip(self.titles, columns[0].T, strict=True))
            ]
            notes += self._notes(titles if len(titles) <= MOST_TITLES else [], INK, 600)
        else:
            end = x[1 + len(self.sides[1])]
            notes = self._notes([(self.down, x[0], x[1], middle[2])], GREY, 600)
            notes += self._notes([(self.across, x[1], end, middle[1])], GREY, 600)
        down, across = (own + ["Σ"] * (d in self.summed) for d, own in enumerate(self.sides))
        if self.high >= CRAMPED:
            beside = (zip(down, i, strict=True) for i in rows[:, 0, :: self.abreast].T)
            notes += self._notes([(s, x[0], x[1], middle[i]) for own in beside for s, i in own])
        if self.wide >= CRAMPED:
            above = (zip(across, j, strict=True) for j in columns[0, :, : self.abreast].T)
            notes += self._notes([(s, x[j], x[j + 1], middle[2]) for own in above for s, j in own])
        return notes

    def _notes(self, labels: Sequence[_Label], color: str = INK, weight: int = 400) -> list[Spec]:
        """Labels of one size, at which they all fit."""
        fitted = [(cut(text, b - a - 3, 8.5), a, b, y) for text, a, b, y in labels if text]
        sizes = ((right - left) / (ems(text) + 0.5) for text, left, right, _ in fitted)
        size = max(min([*sizes, 0.68 * self.high, FONT]), 7)
        look = {"font": {"size": float(size), "weight": weight, "color": color}, "showarrow": False}
        look |= {"xanchor": "center", "yanchor": "middle"}
        return [
            {"text": literal(text), "x": float(left + right) / 2, "y": float(y), **look}
            for text, left, right, y in fitted
        ]

    def heatmap(self, z: Cells, alphas: Sequence[float], color: str) -> Spec:
        scale = [[end, translucent(color, alpha)] for end, alpha in enumerate(alphas)]
        gap = 3 if self.high > 30 else 1
        return {
            "type": "heatmap", "x": self.x.tolist(), "y": self.y.tolist(), "z": z,
            "zmin": 0, "zmax": 1, "colorscale": scale, "showscale": False,
            "xgap": gap, "ygap": gap, "hoverinfo": "skip",
        }  # fmt: skip
