"""Excel workbooks."""

import datetime
import io
import re
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from engine.data.limits import MOST_SHEET_CELLS, MOST_UNPACKED_BYTES, check_size
from engine.data.names import listed, quoted, spell
from engine.data.reading.grid import Grid, gather, tidy
from engine.data.reading.layout import HEAD, Layout, Row, find_layout
from engine.data.reading.spelling import EITHER_WAY
from engine.errors import LabError

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # .xlsx, and the older .xls

_DAMAGE = (CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError, EOFError)
_FILLED_CELL = re.compile(rb'[<:]c [^>]*?\br="([A-Z]+)(\d+)"[^>/]*>')
_EITHER_WAY = re.compile(EITHER_WAY)


def sheet_names(content: bytes) -> list[str]:
    """Empty, unless this is a workbook that can be opened."""
    with suppress(LabError, *_DAMAGE):
        if content.startswith(SIGNATURES):
            return _open(content).sheet_names
    return []


def read(content: bytes, sheet: str | None, header: int | None) -> Grid:
    try:
        book = _open(content)
        if content.startswith(b"PK"):
            _check_extent(zipfile.ZipFile(io.BytesIO(content)))
        if sheet is not None and sheet not in book.sheet_names:
            names = listed(map(quoted, book.sheet_names), 12)
            raise LabError(f"There is no sheet {quoted(sheet)}. The sheets are {names}.")
        shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        chosen = _first_table(book, shown if sheet is None else [sheet])
    except _DAMAGE:
        raise LabError(
            "The workbook is damaged or has a password. Save it again as .xlsx or CSV."
        ) from None
    if not chosen.height:
        raise LabError(f"The sheet {quoted(chosen.name)} is empty.")
    check_size(chosen.height, chosen.width, "The sheet")
    rows = ([_text(cell) for cell in row] for row in chosen.iter_rows())
    head = list(islice(rows, HEAD))
    layout = find_layout(head, header)
    grid = tidy(gather(_unmerged(chain(head[layout.start :], rows), chosen, layout), layout))
    grid.reading.update(sheet=chosen.name, sheets=book.sheet_names)
    if sheet is None and (others := [quoted(s) for s in book.sheet_names if s != chosen.name]):
        grid.notes.insert(0, f"Read the sheet {quoted(chosen.name)}, and not {listed(others)}.")
    return grid


def _open(content: bytes) -> CalamineWorkbook:
    if content.startswith(b"PK"):
        _check_unpacked(zipfile.ZipFile(io.BytesIO(content)))
    return CalamineWorkbook.from_filelike(io.BytesIO(content))


def _check_unpacked(archive: zipfile.ZipFile) -> None:
    if not any(name.endswith("workbook.xml") for name in archive.namelist()):
        raise LabError("This is an archive, not an .xlsx workbook. Save the table as CSV or .xlsx.")
    size = sum(entry.file_size for entry in archive.infolist())
    if size > MOST_UNPACKED_BYTES:
        raise LabError(
            f"The workbook unpacks to {size >> 20:,} MB, and the limit is "
            f"{MOST_UNPACKED_BYTES >> 20} MB. Save the sheet as CSV."
        )


def _check_extent(archive: zipfile.ZipFile) -> None:
    """A sheet is loaded as a full rectangle, so one far-off cell can cost gigabytes."""
    for name in filter(re.compile(r".*worksheets/[^/]+\.xml$").match, archive.namelist()):
        height, letters, tail = 0, {b"A"}, b""
        with archive.open(name) as xml:
            while chunk := xml.read(2**20):
                if cells := _FILLED_CELL.findall(tail + chunk):
                    letters.update(column for column, _ in cells)
                    height = max(height, int(cells[-1][1]))
                tail = chunk[-200:]
        last = max(letters, key=lambda column: (len(column), column))
        width = sum((letter - 64) * 26**k for k, letter in enumerate(reversed(last)))
        if height * width > MOST_SHEET_CELLS:
            raise LabError(
                f"A sheet reaches to {last.decode()}{height}, past the limit of "
                f"{MOST_SHEET_CELLS:,} cells. Delete any stray cells, or save it as CSV."
            )


def _first_table(book: CalamineWorkbook, names: list[str]) -> CalamineSheet:
    """The first of these sheets, unless it is only a cover or notes beside a far larger one."""
    best, size = None, -1.0
    for name in names:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
        cells = sheet.height * max(sheet.width - 0.9, 0)
        if size < 60 and cells > 3 * size:
            best, size = sheet, cells
        if size >= 60:
            break
    if best is None:
        raise LabError("The workbook has no sheets.")
    return best


def _unmerged(rows: Iterator[Row], sheet: CalamineSheet, layout: Layout) -> Iterator[Row]:
    """A cell merged down a column shows its value on every row, but is stored only on the first."""
    margin, carried, above = (sheet.start or (0, 0))[1], defaultdict(list), Row()
    for (top, left), (bottom, right) in sheet.merged_cell_ranges:
        if top >= layout.start and left == right and 0 <= left - margin < sheet.width:
            for i in range(top + 1, min(bottom + 1, (sheet.end or (0, 0))[0] + 1)):
                carried[i].append(left - margin)
    if carried:
        layout.notes.append("Gave each row under a merged cell that cell's value.")
    for i, row in enumerate(rows, layout.start):
        for j in carried.get(i, ()):
            row[j] = above[j]
        yield (above := row)


def _text(cell: object) -> str:
    match cell:
        case str():
            return cell
        case float():  # a stored 1.234 must not be taken for a thousand and more
            text = spell(cell)
            return text + "0" if _EITHER_WAY.match(text) else text
        case datetime.datetime():
            return str(cell).removesuffix(" 00:00:00")
    return str(cell)
