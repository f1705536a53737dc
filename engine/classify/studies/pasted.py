"""Numbers and rows, as students type them or paste them from a notebook."""

import re
from typing import NamedTuple

import numpy as np

from engine.arrays import Floats
from engine.classify.studies.two_classes import TwoClasses
from engine.data.names import quoted
from engine.errors import LabError

LONGEST = 100_000  # characters
LARGEST = 1e50
_WRAPPING = re.compile(r"^\s*\w+\s*=|(?:np\.|torch\.)?(?:array|tensor|float\d\d)|dtype=[\w.]+")
_NUMBER = re.compile(r"[+-]?(?=\.?[0-9])([0-9]*)\.?([0-9]*)(?:[eE]([+-]?[0-9]{1,3}))?")


class Numbers(NamedTuple):
    values: Floats
    slack: Floats  # how far rounding may have moved each


def read_numbers(text: str) -> Numbers:
    """Decimals or fractions, between commas, spaces or brackets."""
    _check_length(text)
    read = [_number(word) for word in _words(_WRAPPING.sub(" ", text.strip()))]
    return Numbers(*np.array(read, dtype=float).reshape(-1, 2).T)


def read_rows(text: str) -> TwoClasses:
    """A row on each line, its label (0/1 or ±1) last. A first line of names is optional."""
    _check_length(text)
    lines = [line for line in text.splitlines() if line.strip()]
    names: list[str] = []
    if lines and not any(_NUMBER.match(word) for word in _words(lines[0])):
        header = lines.pop(0)
        names = [name.strip() for name in header.split("," if "," in header else None)]
    rows = [read_numbers(line).values for line in lines]
    if not rows or len(rows[0]) < 2:
        raise LabError("Type a row as its features and then its label, such as: 1, 0.5, 80, 1")
    for number, row in enumerate(rows, 1):
        if len(row) != len(rows[0]):
            raise LabError(f"Row {number} has {len(row)} numbers, and row 1 has {len(rows[0])}.")
        if row[-1] not in (-1, 0, 1):
            raise LabError(f"Row {number} ends in {row[-1]:g}. Its label must be 0, 1 or -1.")
    table = np.array(rows)
    if names and len(names) != table.shape[1]:
        raise LabError(f"The first line has {len(names)} names, but a row has {len(row)} numbers.")
    columns = names[:-1] or [f"x{j}" for j in range(1, table.shape[1])]
    y = (table[:, -1] > 0).astype(np.intp)
    return TwoClasses(table[:, :-1], y, np.ones(len(y)), columns, ("0", "1"))


def _check_length(text: str) -> None:
    if len(text) > LONGEST:
        raise LabError(f"That is {len(text):,} characters, and the limit is {LONGEST:,}.")


def _words(text: str) -> list[str]:
    return re.findall(r"[^\s,;()\[\]{}]+", text.replace("−", "-"))


def _number(word: str) -> tuple[float, float]:
    top, slash, bottom = word.partition("/")
    digits = len(word) < 100 and _NUMBER.fullmatch(top)
    if not digits or (slash and not (_NUMBER.fullmatch(bottom) and float(bottom))):
        raise LabError(f"{quoted(word)} is not a number.")
    value = float(top) / float(bottom or 1)
    if not abs(value) <= LARGEST:
        raise LabError(f"{quoted(word)} is too large.")
    last_place = 0.0 if slash else 10.0 ** min(int(digits[3] or 0) - len(digits[2]), 50)
    precise = len((digits[1] + digits[2]).lstrip("0")) >= 3
    return value, last_place if precise else min(last_place, 0.01)  # "0" is not 0.4 rounded
