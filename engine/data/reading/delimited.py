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

from engine.data.limits import MOST_BYTES, MOST_CELLS, MOST_COLUMNS, MOST_ROWS, check_size
from engine.data.names import quoted
from engine.data.reading.grid import Grid, gather, tidy
from engine.data.reading.layout import HEAD, Layout, Row, find_layout
from engine.data.reading.mending import (
    BLOCK,
    NO_SEPARATOR,
    Dialect,
    Text,
    is_simply_quoted,
    mark_spaces,
    mend_quotes,
)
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
# As guesses these would win many Western tables, and make £ into Ł or the é of café into Thai.
_ONLY_IF_CHOSEN = ("cp1250", "cp874", "big5hkscs")
_GUESSED = ["ascii", "utf-8-sig", "utf-32", *(e for e in ENCODINGS if e not in _ONLY_IF_CHOSEN)]

_STRIDE = 997  # a prime, so that it does not fall in step with the lines
_END_OF_FILE = b"\x1a"  # Ctrl-Z, with which some Windows programs end a file
_PLAIN_NUMBER = re.compile(rf"(?!0\d){PLAIN}")  # a leading zero suggests a code
_SEP_LINE = re.compile(rb'"?sep=([,;\t|:])"?[,;\t ]*(?=[\r\n])', re.IGNORECASE)

csv.field_size_limit(MOST_BYTES)


def decode(content: Text, encoding: str | None) -> tuple[Text, str]:
    """The text as UTF-8, which is what Arrow parses, and the encoding that it was in."""
    seven_bit = np.frombuffer(content, np.uint8).max(initial=0) < 128
    sample = content[: 4096 if seven_bit else None].rstrip(_END_OF_FILE)
    name = (
        encoding
        or chardet.detect(
            sample,
            max_bytes=len(sample) + 1,
            include_encodings=_GUESSED,
            compat_names=False,
        )["encoding"]
    )
    if name is None:
        raise LabError("This is not a text file or a workbook. Save the table as CSV or .xlsx.")
    try:
        text = content if name == "ascii" and not encoding else str(content, name).encode()
    except (UnicodeError, LookupError):
        raise LabError(f"The file is not {quoted(name)} text. Choose its encoding.") from None
    if text[:3] == codecs.BOM_UTF8 or text[-1:] == _END_OF_FILE:
        text = text[:].removeprefix(codecs.BOM_UTF8).rstrip(_END_OF_FILE)
    return text, name


def read(text: Text, separator: str | None, header: int | None, decimal: str | None) -> Grid:
    _check_length(text, 1)
    if declared := _SEP_LINE.match(text):
        text = text[declared.end() :]  # its empty line stays, so that rows keep their numbers
        separator = declared[1].decode() if separator is None else separator
    found = _sniff(text) if separator is None else Dialect(separator)
    if len(found.separator.encode()) > 1 or found.separator in ('"', "\r", "\n"):
        raise LabError("The separator must be a single character, such as a comma.")
    dialect = Dialect(found.separator.strip(" ") or NO_SEPARATOR, found.quote, found.escape)
    if found.separator == " ":
        text = mark_spaces(text[:], dialect)
    if not (simple := is_simply_quoted(text, dialect)):
        text = mend_quotes(text[:], dialect)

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
    _check_length(text, len(layout.names))
    body, grid = head[layout.start :], None
    if len(head) == HEAD:
        types = _types(body, len(layout.names), dialect.separator, decimal)
        grid = _columns(text, dialect, layout, ends[layout.start], types, simple)
    grid = grid or gather(chain(body, reader), layout)
    grid.reading["separator"] = found.separator
    if declared:
        grid.notes.insert(0, "Skipped the first line, which names the separator.")
    return tidy(grid)


def _sniff(text: Text) -> Dialect:
    # With one digit for all, cells keep their shape but repeat, and each is examined only once.
    top = text[:200_000].translate(bytes.maketrans(b"023456789", b"1" * 9), b"\0")
    lines = top.decode(errors="ignore").splitlines()[:100]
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


def _check_length(text: Text, width: int) -> None:
    """Count the lines before parsing, if a sample of the bytes suggests that there are too many."""
    sample = text[::_STRIDE]
    end = max(b"\n", b"\r", key=sample.count)
    most = min(MOST_ROWS, MOST_CELLS // max(width, 1))
    if sample.count(end) * _STRIDE > most / 2:
        lines = sum(text[i : i + BLOCK].count(end) for i in range(0, len(text), BLOCK))
        if lines > most + HEAD:
            check_size(lines, width)


def _lines(text: Text, dialect: Dialect) -> Iterator[str]:
    """Each line, checked before it is split: a cell takes far more memory than its text."""
    for line in io.TextIOWrapper(pa.BufferReader(text), "utf-8", newline=""):
        if len(line) > MOST_COLUMNS:
            bare = re.sub(r'"[^"]*"?', "", line[:BLOCK]).rstrip()
            if bare.removesuffix(dialect.separator).count(dialect.separator) >= MOST_COLUMNS:
                check_size(0, line.count(dialect.separator) + 1)
        yield line


def _types(body: list[Row], width: int, separator: str, decimal: str | None) -> list[Any]:
    """Arrow may parse a column as numbers if its first rows can be read in no other way."""
    types = []
    for j in range(width):
        cells = [row[j] for row in body[: 20_000 // width + 20] if j < len(row) and row[j]]
        if not cells or not all(map(_PLAIN_NUMBER.match, cells)):
            types.append(pa.string())
        elif all(cell.lstrip("+-").isdecimal() for cell in cells):
            types.append(pa.int64())
        else:
            sure = separator == "," or any("." in c and not re.match(EITHER_WAY, c) for c in cells)
            types.append(pa.float64() if sure and decimal != "," else pa.string())
    return types


def _columns(
    text: Text, dialect: Dialect, layout: Layout, skip: int, types: list[Any], simple: bool
) -> Grid | None:
    """The quick way, on every core. It gives None if the rows differ in length."""
    names = [str(j) for j in range(len(types))]
    reading = pyarrow.csv.ReadOptions(column_names=names, skip_rows=skip, block_size=BLOCK)
    parsing = pyarrow.csv.ParseOptions(
        delimiter=dialect.separator,
        quote_char=text.find(dialect.quote.encode()) >= 0 and dialect.quote,  # False is quicker
        escape_char=dialect.escape or False,
        newlines_in_values=not simple,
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
