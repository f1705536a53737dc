"""Text files: bytes to text, the dialect, and then rows or whole columns."""

import codecs
import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

import chardet
import clevercsv
import numpy as np
import pyarrow as pa
import pyarrow.csv

from engine.data.limits import MOST_BYTES, MOST_COLUMNS, check_size
from engine.data.names import quoted
from engine.data.reading.grid import Grid, gather, tidy
from engine.data.reading.layout import HEAD, Layout, Row, find_layout
from engine.data.reading.spelling import EITHER_WAY, PLAIN
from engine.errors import LabError

SEPARATORS = {",": "comma", ";": "semicolon", "\t": "tab", "|": "pipe", " ": "spaces"}
ENCODINGS = {
    "utf-8": "UTF-8", "utf-16": "UTF-16", "utf-16-le": "UTF-16 LE", "utf-16-be": "UTF-16 BE",
    "cp1252": "Western (Windows)", "mac-roman": "Western (Mac)",
    "cp1250": "Central European", "cp1251": "Cyrillic", "cp1253": "Greek", "cp1254": "Turkish",
    "cp1255": "Hebrew", "cp1256": "Arabic", "cp874": "Thai", "cp932": "Japanese",
    "gb18030": "Chinese, simplified", "big5hkscs": "Chinese, traditional", "cp949": "Korean",
}  # fmt: skip

_NONE = "\x1f"  # stands for "no separator", and for a run of spaces once those are found
_SEP_LINE = re.compile(rb'"?sep=([,;\t|:])"?[,;\t ]*(?=[\r\n])', re.IGNORECASE)

csv.field_size_limit(MOST_BYTES)


@dataclass(frozen=True)
class Dialect:
    separator: str
    quote: str = '"'
    escape: str | None = None


def decode(content: bytes, encoding: str | None) -> tuple[bytes, str]:
    """The text as UTF-8, which is what Arrow parses, and the encoding that it was in."""
    name = (
        encoding
        or chardet.detect(
            content,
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
    return text.removeprefix(codecs.BOM_UTF8), name


def read(text: bytes, separator: str | None, header: int | None, decimal: str | None) -> Grid:
    lines = _count(text, b"\n") or _count(text, b"\r")
    check_size(lines - HEAD if lines < 5_000_000 + HEAD else lines, 1)
    if declared := _SEP_LINE.match(text):
        text = text[declared.end() :]  # its empty line stays, so that rows keep their numbers
        separator = declared[1].decode() if separator is None else separator
    found = _sniff(text) if separator is None else Dialect(separator)
    if len(found.separator.encode()) > 1 or found.separator in ('"', "\r", "\n"):
        raise LabError("The separator must be a single character, such as a comma.")
    dialect = Dialect(found.separator.strip(" ") or _NONE, found.quote, found.escape)
    if found.separator == " ":
        text = _mark_spaces(text, dialect)
    text = _mend_quotes(text, dialect)

    reader = csv.reader(
        _lines(text, dialect),
        delimiter=dialect.separator, quotechar=dialect.quote, escapechar=dialect.escape,
    )  # fmt: skip
    head, ends = [], [0]
    for row in islice(reader, HEAD):
        head.append(row)
        ends.append(reader.line_num)
    if separator is None and found.separator == ",":
        _check_not_one_column(head)
    layout = find_layout(head, header)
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


def _check_not_one_column(head: list[Row]) -> None:
    name, *rows = [row for row in head if row] or [[]]
    cells = [",".join(row) for row in rows]
    numbers = all(re.fullmatch(r"-?\d+(,\d+)?", cell) for cell in cells)
    if len(name) == 1 and numbers and (example := next((c for c in cells if "," in c), None)):
        raise LabError(
            f"{quoted(example)} could be one number with a decimal comma, or two numbers. "
            "Choose the separator: none for one number, or comma for two."
        )


def _count(text: bytes, byte: bytes) -> int:
    codes, step = np.frombuffer(text, np.uint8), 2**18
    return int(
        np.sum(
            [np.count_nonzero(codes[i : i + step] == byte[0]) for i in range(0, len(text), step)]
        )
    )


def _lines(text: bytes, dialect: Dialect) -> Iterator[str]:
    for line in io.TextIOWrapper(io.BytesIO(text), "utf-8", newline=""):
        if len(line) > MOST_COLUMNS:
            bare = re.sub(r'"[^"]*"', "", line)
            check_size(
                0, bare.count(dialect.separator) + (not bare.rstrip().endswith(dialect.separator))
            )
        yield line


def _mark_spaces(text: bytes, dialect: Dialect) -> bytes:
    """Put one separator for each run of spaces. Aligned columns may hold single spaces."""
    lines = [line.strip() for line in text[:50_000].splitlines()[:HEAD] if line.strip()]
    widths = {len(re.split(rb"[ \t]{2,}|\t", line)) for line in lines}
    aligned = len(widths) == 1 and widths != {1} and len({len(s.split()) for s in lines}) > 1
    gap = rb"[ \t]{2,}|\t" if aligned else rb"[ \t]+"
    cells = re.compile(
        rb"(?:^|%s)((?:Q[^Q]*Q)++(?!\S)|(?:(?!%s).)+)".replace(b"Q", dialect.quote.encode())
        % (gap, gap)
    )
    marked = io.BytesIO()
    for line in io.BytesIO(text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")):
        simple = not aligned and dialect.quote.encode() not in line
        row = line.split() if simple else cells.findall(line.strip())
        marked.write(_NONE.encode().join(row) + b"\n")
    return marked.getvalue()


def _mend_quotes(text: bytes, dialect: Dialect) -> bytes:
    """Rewrite each cell that opens with a quote but is not a properly quoted cell.

    Left alone, a bare quote would swallow the rows beneath it.
    """
    quote = dialect.quote.encode()
    if quote not in text:
        return text

    def pattern(source: bytes) -> re.Pattern[bytes]:
        inside = rb"(?:[^Q\\]++|\\.|QQ)*+" if dialect.escape else rb"[^Q]*+(?:QQ[^Q]*+)*+"
        source = source.replace(b"END", rb"(?=[|\r\n]|\Z)".replace(b"[|", b"[S"))
        source = source.replace(b"INSIDE", inside).replace(b"Q", quote)
        return re.compile(source.replace(b"[S", b"[" + mark).replace(b"[^S", b"[^" + mark), re.S)

    mark = re.escape(dialect.separator.encode())
    sound = pattern(rb"(?:[^Q]*+(?<![^S\r\n])QINSIDEQEND)*+[^Q]*+")
    padded = pattern(rb"(QINSIDEQ) *END")
    loose = pattern(rb"Q([^\r\n]*?)Q *END")
    bare = pattern(rb"[^S\r\n]*")
    pieces, done, at = [], 0, 0
    while (at := _end(sound, text, at)) < len(text):
        start = at
        while start and text[start - 1] == ord(" "):
            start -= 1
        stop = _end(bare, text, at)
        if start and text[start - 1 : start] not in (dialect.separator.encode(), b"\r", b"\n"):
            at = stop  # a quote within a cell, as in 5" nail, is only a character
            continue
        if match := padded.match(text, at):
            cell, stop = match[1], match.end()
        else:
            inner = text[at:stop]
            if (
                (match := loose.match(text, at))
                and match.end() > stop
                and dialect.separator != "\t"
            ):
                inner, stop = match[1], match.end()
            cell = quote + inner.replace(quote, 2 * quote) + quote
        pieces += [text[done:start], cell]
        done = at = stop
    return b"".join([*pieces, text[done:]]) if pieces else text


def _end(pattern: re.Pattern[bytes], text: bytes, at: int) -> int:
    match = pattern.match(text, at)
    return match.end() if match else at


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
