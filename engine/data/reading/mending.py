"""Rewrite aligned columns and bare quotes, which a CSV parser would misread."""

import io
import re
from dataclasses import dataclass

import numpy as np

from engine.data.reading.layout import HEAD

NO_SEPARATOR = "\x1f"  # stands for "no separator", and for a run of spaces once those are found
_BLOCK = 2**18  # bytes, few enough to stay in the processor's cache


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
    gap = rb"[ \t]{2,}|\t" if aligned else rb"[ \t]+"
    cells = re.compile(
        rb"(?:^|%s)((?:Q[^Q]*Q)++(?!\S)|(?:(?!%s).)+)".replace(b"Q", dialect.quote.encode())
        % (gap, gap)
    )
    marked = io.BytesIO()
    for line in io.BytesIO(text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")):
        simple = not aligned and dialect.quote.encode() not in line
        row = line.split() if simple else cells.findall(line.strip())
        marked.write(NO_SEPARATOR.encode().join(row) + b"\n")
    return marked.getvalue()


def _is_well_quoted(text: bytes, dialect: Dialect) -> bool:
    """Whether quotes pair off, each pair opening and closing at the edge of a cell."""
    edge = np.zeros(256, bool)
    edge[list(f"{dialect.separator}{dialect.quote}\r\n".encode())] = True
    codes, seen = np.frombuffer(text, np.uint8), 0
    for start in range(0, len(text), _BLOCK):
        at = np.flatnonzero(codes[start : start + _BLOCK] == ord(dialect.quote)) + start
        at[seen % 2 :: 2] -= 1
        at[1 - seen % 2 :: 2] += 1
        if not edge.take(codes.take(at, mode="clip")).all():
            return False
        seen += len(at)
    return seen % 2 == 0 and not dialect.escape


def mend_quotes(text: bytes, dialect: Dialect) -> bytes:
    """Rewrite each cell that opens with a quote but is not a properly quoted cell.

    Left alone, a bare quote would swallow the rows beneath it.
    """
    quote = dialect.quote.encode()
    if quote not in text or _is_well_quoted(text, dialect):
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
