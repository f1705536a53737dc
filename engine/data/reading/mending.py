"""Rewrite aligned columns and bare quotes, which a CSV parser would misread."""

import io
import re
from dataclasses import dataclass
from itertools import pairwise
from mmap import mmap

import numpy as np

from engine.data.limits import check_size
from engine.data.reading.layout import HEAD

Text = bytes | mmap  # a large file is mapped rather than copied; text[:] is always bytes

NO_SEPARATOR = "\x1f"  # stands for "no separator", and for a run of spaces once those are found
BLOCK = 2**20  # bytes that one core parses at a time, few enough to stay in its cache


@dataclass(frozen=True)
class Dialect:
    separator: str
    quote: str = '"'
    escape: str | None = None


def mark_spaces(text: bytes, dialect: Dialect) -> bytes:
    """Put one separator for each run of spaces. Aligned columns may hold single spaces."""
    lines = [line.strip() for line in text[:50_000].splitlines()[:HEAD] if line.strip()]
    widths = {len(re.split(rb"[ \t]{2,}|\t", line)) for line in lines}
    aligned = len(widths) == 1 and widths != {1} and len({len(s.split()) for s in lines}) > 1
    source = io.BytesIO(text.replace(b"\r\n", b"\n").replace(b"\r", b"\n"))
    marked = io.BytesIO()
    if names := _printed_names(text[:50_000].decode(errors="ignore").splitlines()[:HEAD]):
        aligned = False
        source.readline()
        marked.write(f"{NO_SEPARATOR.join(names)}\n".encode())
    gap = rb"[ \t]{2,}|\t" if aligned else rb"[ \t]+"
    cells = re.compile(
        rb"(?:^|%s)((?:Q[^Q]*Q)++(?!\S)|(?:(?!%s).)+)".replace(b"Q", dialect.quote.encode())
        % (gap, gap)
    )
    for line in source:
        simple = not aligned and dialect.quote.encode() not in line
        if simple and len(line) > BLOCK:  # count before splitting
            filled = np.frombuffer(line, np.uint8) > ord(" ")
            check_size(0, int(filled[0] + np.count_nonzero(filled[1:] > filled[:-1])))
        row = line.split() if simple else cells.findall(line.strip())
        marked.write(NO_SEPARATOR.encode().join(row) + b"\n")
    return marked.getvalue()


def _printed_names(lines: list[str]) -> list[str]:
    """In a table that pandas or R printed, each name ends where its column does. Else empty."""
    if len(lines) < 2 or re.search("[\"'\t]", "".join(lines)):
        return []
    top, *rows = ([word.end() for word in re.finditer("[^ ]+", line)] for line in lines)
    rows = list(filter(None, rows))
    if not rows or len(rows[0]) < 2 or any(row[1:] != rows[0][1:] for row in rows):
        return []
    ends = [max(row[0] for row in rows), *rows[0][1:]]
    unnamed = not lines[0][: ends[0]].strip()  # the row names
    if not set(ends[unnamed:]) <= set(top) or top[-1] != ends[-1]:
        return []
    return [lines[0][start:end].strip() for start, end in pairwise([0, *ends])]


def is_simply_quoted(text: Text, dialect: Dialect) -> bool:
    """Whether quotes pair off at the edges of cells, and each block's last line end ends a row."""
    if text.find(dialect.quote.encode()) < 0:
        return True
    edges = f"{dialect.separator}{dialect.quote}\r\n".encode()
    codes, seen = np.frombuffer(text, np.uint8), 0
    for start in range(0, len(text), BLOCK):
        block = codes[start : start + BLOCK]
        at = np.flatnonzero(block == ord(dialect.quote))
        cut = max(text.rfind(end, start, start + BLOCK) for end in (b"\r", b"\n")) - start
        if (seen + np.searchsorted(at, cut)) % 2:
            return False
        at[seen % 2 :: 2] += start - 1  # the byte before an opening quote
        at[1 - seen % 2 :: 2] += start + 1  # and the one after a closing quote
        if codes.take(at, mode="clip").tobytes().translate(None, edges):
            return False
        seen += len(at)
    return seen % 2 == 0 and not dialect.escape


def mend_quotes(text: bytes, dialect: Dialect) -> bytes:
    """Rewrite each cell that opens with a quote but is not a properly quoted cell.

    Left alone, a bare quote would swallow the rows beneath it.
    """
    quote = dialect.quote.encode()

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
