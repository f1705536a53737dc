"""How much the lab takes on. docs/data.md states the same figures."""

from engine.errors import LabError

MOST_BYTES = 200 * 2**20
MOST_UNPACKED_BYTES = 400 * 2**20  # of a workbook
MOST_SHEET_CELLS = 20_000_000
MOST_ROWS = 5_000_000
MOST_COLUMNS = 5_000
MOST_CELLS = 110_000_000  # of a table, and of X
MOST_CLASSES = 100
MOST_LEVELS = 50  # of one category; rarer values share a column
MOST_WORD_CELLS = 20_000_000  # rows times words; the vocabulary shrinks to fit
MOST_LINK_CHARACTERS = 12_000


def check_size(rows: int, columns: int, what: str = "The table") -> None:
    for count, most, unit in (
        (columns, MOST_COLUMNS, "columns"),
        (rows, MOST_ROWS, "rows"),
        (rows * columns, MOST_CELLS, "cells"),
    ):
        if count > most:
            raise LabError(
                f"{what} has {count:,} {unit}, and the limit is {most:,}. Use a part of it."
            )
