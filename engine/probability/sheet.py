"""A joint table as it is typed, and its forms in a link and in a CSV file."""

import csv
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from io import StringIO
from itertools import product
from math import lcm

import numpy as np
import orjson
import pandas as pd

from engine.errors import LabError
from engine.probability.answer import check_joint
from engine.probability.notation import brief, exactly, quoted, read_number, spell, spell_assignment
from engine.probability.table import Table, check_size

MAX_TYPED = 2_000  # cells
MAX_TEXT = 500_000  # characters in a link or a file
MAX_DIGITS = 60  # in the cells' common denominator, and in their total
HEADING = re.compile(r"probability|count(?: \(add (?P<added>.+) to each\))?")  # of the last column

_NAME = r'"(?:[^"]|"")*+"|[^",:;\s](?:[^",:;\n]*[^",:;\s])?'


@dataclass(frozen=True)
class Sheet:
    """Cells are text, with the last variable changing fastest, and one may be "?".

    With `added`, the cells are counts even if they are not whole, and that is added to each.
    """

    states: dict[str, tuple[str, ...]]
    cells: tuple[str, ...]
    added: str | None = None

    def __post_init__(self) -> None:
        if not self.states or len(self.cells) != check_size(self.states, MAX_TYPED):
            raise LabError("A table needs a variable, and one cell for each combination of states.")

    @classmethod
    def of(cls, table: Table) -> "Sheet":
        """A table's counts if it has them, else its probabilities."""
        check_size(table.states, MAX_TYPED)
        cells = table.values if table.counts is None else table.counts
        values = np.array([n if table.exact else Fraction(f"{n:.15g}") for n in cells.flat])
        if table.counts is None:
            return cls(table.states, tuple(map(exactly, values / (values.sum() or 1))))
        plain = not table.alpha and _are_counts(list(values))
        added = None if plain else exactly(table.alpha)
        return cls(table.states, tuple(map(exactly, values)), added)

    def places(self) -> Iterator[str]:
        """Each cell's name."""
        rows = product(*self.states.values())
        return (spell_assignment(dict(zip(self.states, row, strict=True))) for row in rows)

    def read(self) -> list[Fraction]:
        """The cells as numbers. A blank is 0, and "?" is whatever brings the total to 1."""
        cells = [cell.strip() or "0" for cell in self.cells]
        if cells.count("?") > 1:
            raise LabError(f"{cells.count('?')} cells are “?”, and only one can be solved for.")
        values, common = [], 1
        for cell, place in zip(cells, self.places(), strict=True):
            values.append(Fraction() if cell == "?" else read_number(cell, f"The cell {place}"))
            common = lcm(common, values[-1].denominator)
            if max(common, values[-1]) > 10**MAX_DIGITS:
                raise LabError(f"From the cell {place}, exact sums need over {MAX_DIGITS} digits.")
        if "?" in cells:
            if (known := sum(values, Fraction())) > 1:
                raise LabError(
                    f"The other cells already sum to {brief(known)}, so no probability fits “?”."
                )
            values[cells.index("?")] = 1 - known
        return values

    def table(self) -> Table:
        """The joint. Whole numbers that sum to more than 1 are counts."""
        values = self.read()
        if self.added is not None or _are_counts(values):
            alpha = read_number(self.added or "0", "What is added to each count")
            return Table.from_counts(self.states, values, alpha)
        if not any(values):
            raise LabError("Every cell is zero. Type probabilities or counts.")
        check_joint(joint := Table(self.states, values))
        return joint

    def solved(self) -> tuple[str, Fraction] | None:
        """The cell that was "?", and its value."""
        found = zip(self.cells, self.places(), self.read(), strict=True)
        return next(((place, p) for cell, place, p in found if cell.strip() == "?"), None)

    def normalised(self) -> "Sheet":
        """The same shares as probabilities, with no counts behind them."""
        values = self.read() if self.added is None else self.table().values
        return Sheet.of(Table(self.states, values).normalise())

    def variables_text(self) -> str:
        def name(text: str) -> str:
            return text if re.fullmatch(_NAME, text) and '"' not in text else quoted(text)

        lines = (f"{name(v)}: {', '.join(map(name, own))}" for v, own in self.states.items())
        return "\n".join(lines)

    def with_variables(self, text: str) -> "Sheet":
        """Take new variables, written as "Rain: true, false", and keep what cells can be kept."""
        states = _read_variables(text)
        size = check_size(states, MAX_TYPED)
        old_names = _renamed(list(self.states), list(states))
        if not old_names.keys() & self.states.keys() and size != len(self.cells):
            return Sheet(states, (f"1/{size}",) * size)
        cells = np.array(self.cells, dtype=object).reshape([*map(len, self.states.values())])
        old = Table.unchecked(self.states, cells)
        if len(old_names) < len(self.states):  # a variable that has gone is summed out
            summed = Table(self.states, self.read()).marginal(*old_names.values())
            old = Table.unchecked(summed.states, np.vectorize(exactly, "O")(summed.values))
        old_states = {v: _renamed(self.states[was], states[v]) for v, was in old_names.items()}

        def kept(row: tuple[str, ...]) -> str:
            """A new state starts at 0, and a new variable with everything in its first state."""
            at = dict(zip(states, row, strict=True))
            if any(at[v] not in old_states.get(v, states[v][:1]) for v in states):
                return "0"
            where = {was: old_states[v][at[v]] for v, was in old_names.items()}
            return str(old.restrict(where).values.item())

        return Sheet(states, tuple(map(kept, product(*states.values()))), self.added)

    def to_link(self) -> str:
        added = [] if self.added is None else [{"add": self.added}]
        return orjson.dumps([self.states, *self.cells, *added]).decode()

    @classmethod
    def from_link(cls, text: str) -> "Sheet":
        try:
            states, *cells = orjson.loads(text[:MAX_TEXT])
            named = {v: tuple(map(str, own)) for v, own in states.items()}
            added = str(cells.pop()["add"]) if isinstance(cells[-1], dict) else None
        except (ValueError, TypeError, AttributeError, LookupError):
            raise LabError("The table in this link is damaged. Copy the link again.") from None
        return cls(named, tuple(map(str, cells)), added)

    def to_frame(self) -> pd.DataFrame:
        """One row per cell, for saving. A name that `from_csv` would misread gets a leading '."""

        def guarded(name: str) -> str:
            return "'" * bool(name.startswith("'") or HEADING.fullmatch(name)) + name

        heading = "count" if all(cell.isdigit() for cell in self.cells) else "probability"
        if self.added is not None:
            heading = f"count (add {self.added} to each)"
        rows = zip(product(*self.states.values()), self.cells, strict=True)
        return pd.DataFrame(
            [[*map(guarded, row), cell] for row, cell in rows],
            columns=[*map(guarded, self.states), heading],
        )

    @classmethod
    def from_csv(cls, content: bytes) -> "Sheet":
        """Open a saved table. Names stay text, less the ' that guards them in a spreadsheet."""
        if len(content) > MAX_TEXT:
            raise LabError(f"A saved table can have {MAX_TEXT:,} bytes; this has {len(content):,}.")
        try:
            header, *rows = filter(None, csv.reader(StringIO(content.decode("utf-8-sig"), "")))
        except (ValueError, csv.Error):
            header, rows = [""], []
        heading = HEADING.fullmatch(header[-1])
        if not heading or not rows or any(len(r) != len(header) for r in rows):
            raise LabError(
                "This is not a saved table: that is a UTF-8 CSV file with a column for each "
                "variable, then one called probability or count."
            )
        names, *lines = ([text.removeprefix("'") for text in row] for row in [header, *rows])
        cells = {tuple(line[:-1]): line[-1] for line in lines}
        states = {
            v: tuple(dict.fromkeys(row[i] for row in cells)) for i, v in enumerate(names[:-1])
        }
        if len(cells) < len(lines) or len(states) < len(names) - 1:
            raise LabError("This saved table lists the same cell or the same variable twice.")
        check_size(states, MAX_TYPED)
        ordered = tuple(cells.get(row, "0") for row in product(*states.values()))
        return cls(states, ordered, heading["added"])


def _are_counts(values: Sequence[Fraction]) -> bool:
    return sum(values) > 1 and all(value.denominator == 1 for value in values)


def _renamed(old: Sequence[str], new: Sequence[str]) -> dict[str, str]:
    """What each new name was called before: itself, or else the next name that has gone."""
    come, gone = (n for n in new if n not in old), (n for n in old if n not in new)
    return {name: name for name in new if name in old} | dict(zip(come, gone, strict=False))


def _read_variables(text: str) -> dict[str, tuple[str, ...]]:
    names = rf"(?:{_NAME})(?:[ \t]*,[ \t]*(?:{_NAME}))*+"
    line = re.compile(rf"[\s;]*({_NAME})[ \t]*:[ \t]*({names})[ \t,]*(?:[;\r\n]|$)")
    states: dict[str, tuple[str, ...]] = {}
    rest = text.strip()

    def bare(name: str) -> str:
        return name[1:-1].replace('""', '"') if name.startswith('"') else name

    while rest or not states:
        if not (match := line.match(rest)):
            raise LabError(
                f"Write each variable as “Rain: true, false”, not “{rest.strip()[:30]}”. "
                "A name with a comma or a colon goes in double quotes."
            )
        name, own = bare(match[1]), tuple(map(bare, re.findall(_NAME, match[2])))
        if name in states or len(set(own)) < len(own):
            raise LabError(f"{spell(name)}, or one of its states, is listed twice.")
        states[name], rest = own, rest[match.end() :].lstrip("; \r\n")
    return states
