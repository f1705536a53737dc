"""Weka's ARFF: a list of attributes, then dense or sparse rows."""

import io
import re
from collections.abc import Iterator

from engine.data.limits import check_size
from engine.data.names import quoted
from engine.data.reading.grid import Grid, gather
from engine.data.reading.layout import Layout, Row
from engine.errors import LabError

START = re.compile(rb"(?i)(?:\s++|%[^\r\n]*+)*+@(relation|attribute)\s")

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"(?i)@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.+)")
_CELL = re.compile(rf"(?:^|,)\s*({_QUOTED}|[^,]*)\s*")
_SPARSE_CELL = re.compile(rf"(\d+)\s+({_QUOTED}|[^,}}]*)")
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t"}


def read(text: bytes) -> Grid:
    lines = (line.strip() for line in io.TextIOWrapper(io.BytesIO(text), "utf-8"))
    names: Row = []
    zeros, nominal, start = [], set(), 0
    for line in lines:
        start += 1
        if line.lower().startswith("@data"):
            break
        if attribute := _ATTRIBUTE.match(line):
            name, kind = attribute.groups()
            if kind.lower().startswith("relational"):
                raise LabError(f"{quoted(name)} is a table within the table, which is not read.")
            if not kind.lower().startswith(("numeric", "real", "integer")):
                nominal.add(len(names))
            names.append(_unquote(name))
            zeros.append(_cells(kind.strip("{}"))[0] if kind.startswith("{") else "0")
            check_size(0, len(names))
    if not names:
        raise LabError("The ARFF file has no @attribute lines.")
    grid = gather(_rows(lines, zeros), Layout(names, 1, start, []))
    grid.keep(~(grid.columns[0].to_numpy() == ""))
    grid.nominal, grid.reading = nominal, {}
    return grid


def _rows(lines: Iterator[str], zeros: Row) -> Iterator[Row]:
    for line in lines:
        if line.startswith("{"):  # only the cells that are not zero, each after its position
            cells = {int(j): _unquote(cell) for j, cell in _SPARSE_CELL.findall(line)}
            yield [cells.get(j, zero) for j, zero in enumerate(zeros)]
        else:
            yield [] if not line or line.startswith("%") else [c or "?" for c in _cells(line)]


def _cells(line: str) -> Row:
    if "'" in line or '"' in line:
        return [_unquote(cell) for cell in _CELL.findall(line)]
    return line.split("," if "," in line else None)


def _unquote(cell: str) -> str:
    if not cell.startswith(("'", '"')):
        return cell.strip()
    return re.sub(r"\\(.)", lambda escape: _ESCAPED.get(escape[1], escape[1]), cell[1:-1])
