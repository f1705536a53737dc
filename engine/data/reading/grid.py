"""The rows under the header, gathered into columns, less those that are not data."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.arrays import Ints
from engine.data.limits import check_size
from engine.data.names import counted, listed, quoted, spell
from engine.data.reading.layout import Layout, Row, is_blank
from engine.data.reading.spelling import looks_numeric
from engine.errors import LabError

TOTAL = re.compile(
    r"(?i)((grand|sub) ?)?(totals?|totale|totaal|summe|gesamt|итого|合计|合計)\b.{0,20}"
)
_SUMMARY = re.compile(r"(?i)(sum|mean|average|avg|median|count|min|max|std|sd|all):?")


@dataclass
class Grid:
    names: list[str]
    columns: list[Any]  # Arrow arrays: text, or numbers where the reader was sure of them
    rows: Ints  # each row's number in the file, as a spreadsheet would show it
    notes: list[str]
    reading: dict[str, Any] = field(default_factory=dict)
    nominal: set[int] = field(default_factory=set)  # columns declared not to be numbers

    def row(self, i: int) -> Row:
        cells = (column[i].as_py() for column in self.columns)
        return ["" if cell is None else spell(cell).strip() for cell in cells]

    def keep(self, wanted: Any) -> None:
        self.columns = [column.filter(wanted) for column in self.columns]
        self.rows = self.rows[wanted]


def gather(rows: Iterable[Row], layout: Layout) -> Grid:
    """Columns from the rows after `layout.start`, which may differ in length."""
    width, source = len(layout.names), enumerate(rows, layout.start + 1)
    chunks: list[list[Any]] = [[] for _ in range(width)]
    numbers, short, remarks, padded = [np.empty(0, int)], [], {}, []
    count = 0
    while batch := list(islice(source, 200_000 // width + 1)):
        for number, row in batch:
            if len(row) == width:
                continue
            if is_blank(row):
                row.clear()
            elif _is_remark(row, width):
                remarks[number] = " ".join(row)
                row.clear()
            elif len(row) < width:
                short += [number] * any(layout.names[len(row) :] if layout.header else [True])
            elif "".join(row[width:]).strip():
                raise LabError(
                    f"Row {number} has {len(row)} cells where {width} were expected: "
                    f"{listed(map(quoted, row), 8)}. Put quotes round any cell that contains the "
                    "separator, such as a decimal comma, or choose the separator or header row."
                )
            else:
                padded.append(number)
            row[:] = (row + [""] * width)[:width]
        check_size(count := count + len(batch), width)
        numbers.append(np.array([number for number, _ in batch]))
        for chunk, cells in zip(chunks, zip(*(row for _, row in batch), strict=True), strict=True):
            chunk.append(pa.array(cells, pa.string()))
    notes = list(layout.notes)
    if remarks:
        where = (f"{quoted(text)} in row {number}" for number, text in remarks.items())
        notes.append(f"Skipped as notes: {listed(where, 3)}.")
    if short:
        notes.append(f"Too few cells in row {listed(short)}: the last columns were left as gaps.")
    if padded:
        notes.append(f"Ignored empty cells past the last column in row {listed(padded)}.")
    columns = [pa.chunked_array(chunk, pa.string()) for chunk in chunks]
    grid = Grid(layout.names, columns, np.concatenate(numbers), notes, {"header": layout.header})
    if remarks:
        grid.keep(~np.isin(grid.rows, list(remarks)))
    return grid


def tidy(grid: Grid) -> Grid:
    """Drop empty rows, repeats of the header, and totals and notes at the foot."""
    empty = _matching(grid, [""] * len(grid.names))
    if empty.any():
        last = len(empty) - int(np.argmin(empty[::-1]))
        if inside := int(empty[:last].sum()) * (not empty.all()):
            grid.notes.append(f"Skipped {counted(inside, 'empty row')}.")
        grid.keep(~empty)
    if len(grid.rows) and is_blank(grid.row(0)):  # the line ruled under a header
        grid.keep(np.arange(len(grid.rows)) > 0)
    if len(grid.rows) and any(map(looks_numeric, grid.row(0))):
        again = _matching(grid, grid.names)
        if again.any() and not all(map(looks_numeric, grid.names)):
            grid.notes.append(f"Skipped a repeat of the header in row {listed(grid.rows[again])}.")
            grid.keep(~again)
    end = len(grid.rows)
    while end > max(len(grid.rows) - 20, 1) and (kind := _footer(grid, end - 1)):
        end -= 1
        text = quoted(" ".join(grid.row(end)).strip())
        grid.notes.append(f"Skipped row {grid.rows[end]}, which holds {kind}: {text}.")
    grid.columns, grid.rows = [column[:end] for column in grid.columns], grid.rows[:end]
    return grid


def _is_remark(row: Row, width: int) -> bool:
    text = row[0].strip()
    alone = len(row) == 1 and width > 2 and not looks_numeric(text)
    return alone or text.startswith(("# ", "//"))


def _matching(grid: Grid, cells: Row) -> Any:
    """Which rows are exactly these cells."""
    same = np.ones(len(grid.rows), bool)
    pairs = zip(grid.columns, cells, strict=True)
    for column, cell in sorted(pairs, key=lambda pair: pair[0].type == pa.string()):
        if column.type == pa.string():
            same &= pc.equal(pc.utf8_trim_whitespace(column), cell).to_numpy()
        else:
            same &= column.is_null().to_numpy() if column.null_count and not cell else False
        if not same.any():
            break
    return same


def _footer(grid: Grid, i: int) -> str | None:
    """What row i holds, if that is not data."""
    row, first = grid.row(i), grid.row(0)
    words = [(j, cell) for j, cell in enumerate(row) if cell and not looks_numeric(cell)]
    if not words or len(row) < 2:
        return None
    j, word = words[0]
    if grid.columns[j].type != pa.string():
        return None
    above = grid.columns[j][: min(i, 5)].to_pylist()
    misplaced = 2 * sum(map(looks_numeric, above)) > len(above)  # a word in a column of numbers
    apart = bool((np.diff(grid.rows[max(i - 3, 0) : i + 1]) > 1).any())
    if not misplaced and pc.index(grid.columns[j][:i], word).as_py() >= 0:
        return None
    if word.lower() in ("max", "min") and not misplaced:  # alone, these are people's names
        beside = (grid.row(k)[j] for k in (i - 1, i + 1) if k < len(grid.rows))
        if not any(TOTAL.fullmatch(cell) or _SUMMARY.fullmatch(cell) for cell in beside):
            return None
    filled = sum(map(bool, row))
    if filled == 1 and not any(row[:j]) and not any(first[:j]):
        prose = len(word.split()) > 2 + len(first[j].split())
        return "a note" if misplaced or apart or prose or is_blank(row) else None
    if filled > len(words) and all(cell in (word, "-") for _, cell in words):
        bare = filled < sum(map(bool, first)) or misplaced
        exact = word.rstrip(":").lower().removeprefix("grand ") in ("total", "totals", "sum")
        apart |= bool(TOTAL.fullmatch(grid.row(i - 1)[j]))
        if (exact and j == 0) or (
            (bare or apart) and (TOTAL.fullmatch(word) or _SUMMARY.fullmatch(word))
        ):
            return "totals"
    return None
