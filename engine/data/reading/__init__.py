"""Read a table as people really save it.

A format (`delimited`, `workbook`, `arff`) gives rows of text. `layout` finds the header, `grid`
gathers the rows beneath it into columns, and `cells` decides what each column holds.
"""

import re
from mmap import ACCESS_READ, mmap
from pathlib import Path

import pandas as pd

from engine.data.limits import MOST_BYTES
from engine.data.reading import arff, delimited, workbook
from engine.data.reading.cells import to_frame
from engine.data.reading.mending import BLOCK, Text
from engine.errors import LabError

_JSON = re.compile(rb'[\[\s]*\{\s*"[^"\n]*"\s*:')


def read_table(
    source: str | Path | bytes,
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    header: int | None = None,
    decimal: str | None = None,
    merge: bool = True,
) -> pd.DataFrame:
    """A typed frame from a path or a file's bytes. Whatever is not given is worked out.

    `header` is the row of names, counted from 1, or 0 for none. The `separator` " " means runs of
    spaces. Without `merge`, labels that differ only in case or spacing stay apart.

    `frame.attrs["notes"]` lists each thing skipped, merged or assumed, and
    `frame.attrs["reading"]` holds the settings that were used.
    """
    content = _content(source)
    if decimal not in (None, ".", ","):
        raise LabError("The decimal mark must be a point or a comma.")
    if content[:4] in workbook.SIGNATURES:
        grid = workbook.read(content[:], sheet, header)
    else:
        text, used = delimited.decode(content, encoding)
        if _JSON.match(text):
            raise LabError("This is JSON, which the lab does not read. Save the table as CSV.")
        grid = (
            arff.read(text[:])
            if arff.START.match(text)
            else delimited.read(text, separator, header, decimal)
        )
        grid.reading["encoding"] = used
        if encoding is None and not used.startswith(("ascii", "utf")):
            grid.notes.insert(0, f"Assumed the encoding {used}. Change it if letters look wrong.")
    frame = to_frame(grid, decimal, merge)
    frame.attrs.update(notes=grid.notes, reading=grid.reading)
    return frame


def _content(source: str | Path | bytes) -> Text:
    try:
        size = len(source) if isinstance(source, bytes) else Path(source).stat().st_size
        if size > MOST_BYTES:
            raise LabError(
                f"The file is {size / 2**20:,.0f} MB, and the limit is {MOST_BYTES >> 20} MB. "
                "Use a part of it."
            )
        if isinstance(source, bytes):
            return source
        with Path(source).open("rb") as file:
            return mmap(file.fileno(), 0, access=ACCESS_READ) if size > BLOCK else file.read()
    except OSError as error:
        raise LabError(f"Cannot open {str(source)[:200]}: {error.strerror}.") from None
