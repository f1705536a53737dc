"""Text files: bytes to text, the dialect, and then rows or whole columns."""

import codecs
import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import Any

import chardet
import clevercsv
import numpy as np
import pyarrow as pa
import pyarrow.csv

from engine.data.limits import MOST_BYTES, MOST_COLUMNS, MOST_ROWS, check_size
from engine.data.names import quoted
from engine.data.reading.grid import Grid, gather, tidy
from engine.data.reading.layout import HEAD, Layout, Row, find_layout
from engine.data.reading.mending import NO_SEPARATOR, Dialect, mark_spaces, mend_quotes
from engine.data.reading.spelling import EITHER_WAY, NUMBER_GAPS, PLAIN, looks_numeric
from engine.errors import LabError

SEPARATORS = {",": "comma", ";": "semicolon", "\t": "tab", "|": "pipe", " ": "spaces"}
ENCODINGS = {
    "utf-8": "UTF-8", "utf-16": "UTF-16", "utf-16-le": "UTF-16 LE", "utf-16-be": "UTF-16 BE",
    "cp1252": "Western (Windows)", "mac-roman": "Western (Mac)",
    "cp1250": "Central European", "cp1251": "Cyrillic", "cp1253": "Greek", "cp1254": "Turkish",
    "cp1255": "Hebrew", "cp1256": "Arabic", "cp874": "Thai", "cp932": "Japanese",
    "gb18030": "Chinese, simplified", "big5hkscs": "Chinese, traditional", "cp949": "Korean",
}  # fmt: skip

_END_OF_FILE = b"\x1a"  # Ctrl-Z, with which some Windows programs end a file
_SEP_LINE = re.compile(rb'"?sep=([,;\t|:])"?[,;\t ]*(?=[\r\n])', re.IGNORECASE)

csv.field_size_limit(MOST_BYTES)


def decode(content: bytes, encoding: str | None) -> tuple[bytes, str]:
    """The text as UTF-8, which is what Arrow parses, and the encoding that it was in."""
    name = (
        encoding
        or chardet.detect(
            content.rstrip(_END_OF_FILE),
            max_bytes=4096 if content.isascii() else len(content),
            include_encodings=["ascii", "utf-8-sig", "utf-32", *ENCODINGS],
            compat_names=False,
        )["encoding"]
    )
    if name is None:
        raise LabError("This is not a text file or a workbook. Save the table as CSV or .xlsx.")
    try:
        text = content if name == "ascii" and not encoding else content.decode(name).encode()
    except (UnicodeError, LookupError):
        raise LabError(f"The file is not {quoted(name)} text. Choose its encoding.") from None
    return text.removeprefix(codecs.BOM_UTF8).rstrip(_END_OF_FILE), name


def read(text: bytes, separator: str | None, header: int | None, decimal: str | None) -> Grid:
    _check_length(text)
    if declared := _SEP_LINE.match(text):
        text = text[declared.end() :]  # its empty line stays, so that rows keep their numbers
        separator = declared[1].decode() if separator is None else separator
    found = _sniff(text) if separator is None else Dialect(separator)
    if len(found.separator.encode()) > 1 or found.separator in ('"', "\r", "\n"):
        raise LabError("The separator must be a single character, such as a comma.")
    dialect = Dialect(found.separator.strip(" ") or NO_SEPARATOR, found.quote, found.escape)
    if found.separator == " ":
        text = mark_spaces(text, dialect)
    text = mend_quotes(text, dialect)

    reader = csv.reader(
        _lines(text, dialect),
        delimiter=dialect.separator, quotechar=dialect.quote, escapechar=dialect.escape,
    )  # fmt: skip
    head, ends = [], [0]
    for row in islice(reader, HEAD):
        head.append(row)
        ends.append(reader.line_num)
    doubts = _could_be_one_column(head, found.separator) if separator is None else []
    layout = find_layout(head, header)
    layout.notes.extend(doubts)
    check_size(0, len(layout.names))
    body, grid = head[layout.start :], None
    if len(head) == HEAD:
        types = _types(body, len(layout.names), dialect.separator, decimal)
        grid = _columns(text, dialect, layout, ends[layout.start], types)
    grid = grid or gather(chain(body, reader), layout)
    grid.reading["separator"] = found.separator
    if declared:
        grid.notes.insert(0, "Skipped the first line, which names the separator.")
    return tidy(grid)


def _sniff(text: bytes) -> Dialect:
    lines = text[:200_000].replace(b"\0", b"").decode(errors="ignore").splitlines()[:100]
    enough = int(np.searchsorted(np.cumsum([len(line) for line in lines]), 20_000))
    sample = [re.sub(" +", " ", line.strip(" ")) for line in lines[: max(enough, 4)]]
    sample = list(filter(None, sample))
    spaced = 3 * sum(" " in line for line in sample) > 2 * len(sample)
    found = clevercsv.Detector().detect(
        "\n".join(sample), [s for s in SEPARATORS if s != " " or spaced], method="consistency"
    )
    if found is None:
        raise LabError("The separator is unclear: several fit equally well. Choose the separator.")
    quote = "'" if found.quotechar == "'" else '"'
    return Dialect(found.delimiter, quote, "\\" if found.escapechar == "\\" else None)


def _could_be_one_column(head: list[Row], separator: str) -> list[str]:
    """Commas and spaces also occur within cells. Refuse if the rows suggest so, or else note it."""
    name, *rows = [row for row in head if row] or [[]]
    split = [separator.join(row) for row in rows if len(row) > 1]
    if separator not in (",", " ") or not split:
        return []
    example, mark = quoted(split[0]), SEPARATORS[separator]
    cells = [separator.join(row) for row in rows]
    if all(looks_numeric(cell) or cell in NUMBER_GAPS for cell in cells):
        if not looks_numeric(separator.join(name)) and len(name) == max(map(len, rows)):
            return []  # each column has its name
        if any(len(row) != len(name) for row in rows):
            raise LabError(
                f"{example} could be one number, or separate cells. "
                f"Choose the separator: none for one number, or {mark} for separate cells."
            )
    elif separator == "," or any(looks_numeric(cell) for row in rows for cell in row):
        return []
    return [f"Split rows such as {example} into cells. To keep them whole, set no separator."]


def _check_length(text: bytes) -> None:
    """Count the lines before parsing, if the first ones suggest that there are too many."""
    top = text[: 2**16]
    end = b"\n" if b"\n" in top else b"\r"
    if top.count(end) * len(text) > len(top) * MOST_ROWS / 2:
        lines = text.count(end)
        if lines > MOST_ROWS + HEAD:
            check_size(lines, 1)


def _lines(text: bytes, dialect: Dialect) -> Iterator[str]:
    for line in io.TextIOWrapper(io.BytesIO(text), "utf-8", newline=""):
        if len(line) > MOST_COLUMNS:
            bare = re.sub(r'"[^"]*"', "", line)
            check_size(
                0, bare.count(dialect.separator) + (not bare.rstrip().endswith(dialect.separator))
            )
        yield line


def _types(body: list[Row], width: int, separator: str, decimal: str | None) -> list[Any]:
    """Arrow may parse a column as numbers if its first rows can be read in no other way."""
    types = []
    for j in range(width):
        cells = [row[j] for row in body[: 20_000 // width + 20] if j < len(row) and row[j]]
        if not cells or not all(re.match(PLAIN, c) and not re.match(r"0\d", c) for c in cells):
            types.append(pa.string())
        elif all(cell.lstrip("+-").isdecimal() for cell in cells):
            types.append(pa.int64())
        else:
            sure = separator == "," or any("." in c and not re.match(EITHER_WAY, c) for c in cells)
            types.append(pa.float64() if sure and decimal != "," else pa.string())
    return types


def _columns(
    text: bytes, dialect: Dialect, layout: Layout, skip: int, types: list[Any]
) -> Grid | None:
    """The quick way, on every core. It gives None if the rows differ in length."""
    names = [str(j) for j in range(len(types))]
    reading = pyarrow.csv.ReadOptions(column_names=names, skip_rows=skip)
    parsing = pyarrow.csv.ParseOptions(
        delimiter=dialect.separator,
        quote_char=dialect.quote,
        escape_char=dialect.escape or False,
        newlines_in_values=dialect.quote.encode() in text,
        ignore_empty_lines=False,
    )
    for attempt in (types, [pa.string()] * len(types)):
        converting = pyarrow.csv.ConvertOptions(
            column_types=dict(zip(names, attempt, strict=True)), null_values=[""], check_utf8=False
        )
        with suppress(pa.ArrowInvalid):
            table = pyarrow.csv.read_csv(pa.BufferReader(text), reading, parsing, converting)
            rows = np.arange(layout.start + 1, layout.start + 1 + len(table))
            return Grid(layout.names, table.columns, rows, layout.notes, {"header": layout.header})
    return None
