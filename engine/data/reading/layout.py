"""Find the header among the first rows: under any title, and over any row of units."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from statistics import median_high

from engine.data.names import counted, fold, listed, quoted
from engine.data.reading.spelling import CURRENCY, NUMBER_GAPS, UNIT, looks_numeric
from engine.errors import LabError

HEAD = 200  # rows looked at
Row = list[str]

_UNITS = re.compile(rf"|[(\[].*[)\]]|-+|units?:?|text|s|{UNIT}|{CURRENCY}", re.IGNORECASE)
_NAME = re.compile(r"(?i)class|label|target|outcome|category|text|message|name|id")
_RULE = re.compile(r"[-=:+| ]*[-=]{3}[-=:+| ]*|```\w*")


@dataclass(frozen=True)
class Layout:
    names: list[str]  # as written, so perhaps blank or repeated
    header: int  # counted from 1, or 0 for none
    start: int  # how many rows come before the data
    notes: list[str]


def is_blank(row: Row) -> bool:
    """Empty, or only a ruled line or a code fence."""
    text = "".join(row).strip()
    return not text or (bool(_RULE.fullmatch(text[:200])) and not set(row) <= NUMBER_GAPS)


def find_layout(head: list[Row], header: int | None) -> Layout:
    rows = {i: [c.strip() for c in row] for i, row in enumerate(head) if not is_blank(row)}
    if not rows:
        raise LabError("The file is empty." if len(head) < HEAD else "The first rows are empty.")
    if header and header - 1 not in rows:
        raise LabError(f"Row {header} is empty or too far down, so it cannot be the header.")
    table, notes = _Head(rows), []
    top = header - 1 if header else table.top()
    if above := [quoted(" ".join(row).strip()) for i, row in rows.items() if i < top]:
        notes.append(f"Skipped {counted(len(above), 'row')} above the table: {listed(above, 3)}.")
    if header == 0 or (header is None and not table.is_header(top)):
        if header is None:
            notes.append("Found no header, so the first row is data and the columns are numbered.")
        return Layout([""] * table.width_from(top), 0, top, notes)

    names, start, below = rows[top], top + 1, table.after(top)
    if header is None and not table.words(top):
        notes.append(f"Took row {top + 1} as the header: {listed(map(quoted, names), 3)}.")
    if below and table.is_units(below[0]):
        units = [quoted(cell) for cell in rows[below[0]] if cell]
        notes.append(f"Skipped row {below[0] + 1}, which holds units: {listed(units)}.")
        start = below.pop(0) + 1
    if names[0].startswith("# ") and len(names[0]) > 2:
        names = [names[0][2:], *names[1:]]
    elif names[0] == "#" and below and len(names) == table.width_from(start) + 1:
        names = names[1:]
    if _has_row_names(names, [rows[i] for i in below]):
        names = ["", *names]
    return Layout(names, top + 1, start, notes)


class _Head:
    """The rows that are not blank, by position, and which of their columns hold numbers."""

    def __init__(self, rows: dict[int, Row]) -> None:
        self.rows = rows
        lower = list(rows.values())[min(len(rows) // 2, 15) :]
        lower = lower[-max(3000 // len(lower[-1]), 5) :]
        self.usual = median_high(map(_filled, lower))
        self.numeric = set()
        for j in range(max(map(len, lower))):
            cells = [row[j] for row in lower if j < len(row) and row[j] not in NUMBER_GAPS]
            share = 0.5 if len(cells) < 12 else 0.75
            if cells and sum(map(looks_numeric, cells)) >= share * len(cells):
                self.numeric.add(j)

    def after(self, i: int) -> list[int]:
        return [k for k in self.rows if k > i]

    def width_from(self, i: int) -> int:
        return Counter(len(row) for k, row in self.rows.items() if k >= i).most_common(1)[0][0]

    def numbers(self, i: int) -> list[str]:
        return [cell for cell in self._in_numeric(i) if looks_numeric(cell)]

    def words(self, i: int) -> int:
        """How many of this row's cells are words where the rows below have numbers."""
        return len(self._in_numeric(i)) - len(self.numbers(i))

    def recurring(self, i: int) -> int:
        """How many of this row's words come up again lower in their columns."""
        row = self.rows[i]
        below = [self.rows[k] for k in self.after(i) if self.rows[k] != row or not self.numeric]
        return sum(
            any(fold(other[j][:80]) == fold(cell[:80]) for other in below if j < len(other))
            for j, cell in enumerate(row)
            if j not in self.numeric and cell not in NUMBER_GAPS
        )

    def is_header(self, i: int) -> bool:
        words, numbers, row = self.words(i), self.numbers(i), self.rows[i]
        if self._has_usual_name(i):
            return True
        if words:
            return (
                words > len(numbers)
                or self._is_series(i)
                or (words == len(numbers) and not self.recurring(i))
            )
        if numbers:
            return self._is_series(i)
        if self.numeric and len(row) >= self.usual:  # only gaps over the numbers
            return not any(row[j] for j in self.numeric if j < len(row)) and not self.recurring(i)
        again = self.recurring(i) + self._is_prose(i)
        return not again or (3 * again < len(row) == len(set(row)))

    def is_units(self, i: int) -> bool:
        words, row = self.words(i), self.rows[i]
        if not self.numeric or len(self.numbers(i)) > words / 2 or not self.after(i):
            return False
        if all(_UNITS.fullmatch(cell) for cell in row):
            return bool(words) or (len(row) > 1 and not self.recurring(i))
        if not words:
            return False
        others = [cell for j, cell in enumerate(row) if j not in self.numeric]
        bare = all(_UNITS.fullmatch(cell) for cell in others) and len(row) > 1
        marks = set(self._in_numeric(i))  # one word throughout, such as "absent", is no unit
        several = words >= 2 and (len(marks) > 1 or all(map(_UNITS.fullmatch, marks)))
        return (bare or several) and not self.recurring(i)

    def top(self) -> int:
        """The table's first row, which is its header if it has one."""
        order = list(self.rows)
        wide = [i for i in order if not self._is_thin(i)] or order
        first = wide[0]
        for i in wide[1:12]:  # notes as wide as the table, then an empty row, then the header
            fresh = i - 1 not in self.rows and self.rows[i] != self.rows[first]
            if fresh and self.words(i) == len(self.numeric) > 0 and self._heads_rest(i):
                data = [k for k in wide if k < i and self.numbers(k) and not self.words(k)]
                if len(data) > 3 or len(data) >= len(self.after(i)):
                    raise LabError(
                        f"Row {i + 1} seems to start a second table. Keep one table in the file, "
                        "or choose the header row."
                    )
                first = i
                break
        for i, below in pairwise(i for i in wide if i >= first):
            if not (self._is_note(i, below) or self._groups(i, below)):
                break
            first = below
        if not self.is_header(first):  # a thin row above may be a header with blanks, or data
            for i in reversed([i for i in order if i < first]):
                row = self.rows[i]
                if len(row) < len(self.rows[first]) - 1 or self._is_remark(i):
                    break
                if _filled(row) < 2 and row[0] and not (0 in self.numeric and self.numbers(i)):
                    break
                first = i
                if self.is_header(i):
                    break
        return first

    def _in_numeric(self, i: int) -> list[str]:
        return [c for j, c in enumerate(self.rows[i]) if j in self.numeric and c not in NUMBER_GAPS]

    def _has_usual_name(self, i: int) -> bool:
        """A cell such as "label", above a column whose values repeat or are sentences."""
        row, below = self.rows[i], [self.rows[k] for k in self.after(i)]
        for j, cell in enumerate(row):
            if j not in self.numeric and _NAME.fullmatch(cell) and len(row) >= self.usual:
                under = [fold(other[j][:80]) for other in below if j < len(other)]
                repeats = len(set(under)) < min(len(under), 20)
                if fold(cell) not in under and (repeats or all(" " in text for text in under)):
                    return bool(under)
        return False

    def _is_thin(self, i: int) -> bool:
        row = self.rows[i]
        return 2 * _filled(row) <= self.usual or len(row) < self.usual - 1

    def _is_prose(self, i: int) -> bool:
        """A sentence above more sentences. A survey's questions have short answers."""
        below = [self.rows[k] for k in self.after(i)[:20]]
        return any(
            cell.count(" ") >= 7
            and 2 * sum(r[j].count(" ") >= 5 for r in below if j < len(r)) > len(below)
            for j, cell in enumerate(self.rows[i])
        )

    def _is_remark(self, i: int) -> bool:
        return self.rows[i][0].startswith(("#", "//")) or self.rows[i][0].endswith(":")

    def _heads_rest(self, i: int) -> bool:
        units = all(_UNITS.fullmatch(cell) for cell in self.rows[i])
        return bool(self.after(i)) and not units and not self.recurring(i)

    def _is_note(self, i: int, below: int) -> bool:
        """A remark or a narrower row, with more of the same or a header beneath it."""
        row, under = self.rows[i], self.rows[below]
        if self._is_remark(i) and self._is_remark(below):
            return not self.numbers(below) or under[0].endswith(":") or len(under) < self.usual
        if len(row) != len(under) and self._is_remark(i) and row[0] != "#":
            return True
        narrow = _filled(row) < min(self.usual, 3) and bool(row[0])
        if not self.numeric and narrow and len(row) < len(under):
            return self.is_header(below) and len(under) - len(row) > 1
        named = bool(self.words(below)) and self.is_header(below) and self._heads_rest(below)
        # A title over a single column, unless what follows is a spoilt number, such as "about 5".
        alone = (
            len(row) == 1 and bool(self.words(i)) and not re.search(r"(?<!\w)\d{1,3}\b", under[0])
        )
        return (named and (narrow or alone or self._is_remark(i))) or (
            narrow and len(row) == len(under) < self.usual
        )

    def _groups(self, i: int, below: int) -> bool:
        """Names that span several columns, over the columns' own names."""
        upper, lower = (set(self.rows[k]) - {""} for k in (i, below))
        named = self.words(below) > len(self.numbers(below)) or not self.numeric
        complete = len(lower) >= self.usual and len(lower) > len(upper) + (not self.numeric)
        return named and complete and not self.numbers(i) and self._heads_rest(below)

    def _is_series(self, i: int) -> bool:
        """Names such as 0, 1, 2 or 2019, 2020, unlike the numbers beneath them."""
        cells = self.numbers(i)
        if len(cells) < 2 or not all(c.isdecimal() for c in cells) or self.recurring(i):
            return False
        values = [int(c) for c in cells]
        steps = {b - a for a, b in pairwise(values)}
        under = [c for k in self.after(i)[:20] for c in self.numbers(k)]
        whole = [int(c) for c in under if c.isdecimal()]
        if 1900 <= values[0] <= values[-1] <= 2100 and min(steps) > 0:
            return 2 * sum(1900 <= v <= 2100 for v in whole) < len(under)
        counting = steps == {1} and values[0] <= 1
        fractions = 2 * len(whole) < len(under)
        if len(values) >= 6 and len(steps) == 1 and min(steps) > 0 and fractions:
            return True  # wavelengths, say
        return counting and (len(values) >= 6 or (fractions and (len(values) > 2 or not values[0])))


def _filled(row: Row) -> int:
    return sum(map(bool, row))


def _has_row_names(names: Row, below: list[Row]) -> bool:
    """R writes a name before each row, and nothing above those names."""
    longer = [row for row in below if len(row) == len(names) + 1]
    if not any(row[-1] for row in longer) or len(longer) < max(0.9 * len(below), 2):
        return False
    firsts = [row[0] for row in longer]
    counting = firsts == [str(k + 1) for k in range(len(firsts))]
    split_number = len(firsts) < 20 and all(
        row[0].isdecimal() and row[1].isdecimal() for row in longer
    )
    return len(set(firsts)) == len(firsts) and (counting or (len(names) > 1 and not split_number))
