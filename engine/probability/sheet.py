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
HEADINGS = ("probability", "count")

_NAME = r'"(?:[^"]|"")*+"|[^",:;\s](?:[^",:;\n]*[^",:;\s])?'


@dataclass(frozen=True)
class Sheet:
    """Cells are text, with the last variable changing fastest, and one may be "?"."""

    states: dict[str, tuple[str, ...]]
    cells: tuple[str, ...]

    def __post_init__(self) -> None:
        if not self.states or len(self.cells) != check_size(self.states, MAX_TYPED):
            raise LabError("A table needs a variable, and one cell for each combination of states.")

    @classmethod
    def of(cls, table: Table) -> "Sheet":
        """A table's counts if it has them, else its probabilities."""
        check_size(table.states, MAX_TYPED)
        values = table.values * (table.rows or 1)
        if not table.exact:
            values = np.array([Fraction(f"{p:.15g}") for p in values.flat])
            values = values / values.sum()
        return cls(table.states, tuple(map(exactly, values.flat)))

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
        if sum(values) > 1 and all(value.denominator == 1 for value in values):
            return Table.from_counts(self.states, values)
        if not any(values):
            raise LabError("Every cell is zero. Type probabilities or counts.")
        check_joint(joint := Table(self.states, values))
        return joint

    def solved(self) -> tuple[str, Fraction] | None:
        """The cell that was "?", and its value."""
        found = zip(self.cells, self.places(), self.read(), strict=True)
        return next(((place, p) for cell, place, p in found if cell.strip() == "?"), None)

    def normalised(self) -> "Sheet":
        return Sheet.of(Table(self.states, self.read()).normalise())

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

        return Sheet(states, tuple(map(kept, product(*states.values()))))

    def to_link(self) -> str:
        return orjson.dumps([self.states, *self.cells]).decode()

    @classmethod
    def from_link(cls, text: str) -> "Sheet":
        try:
            states, *cells = orjson.loads(text[:MAX_TEXT])
            named = {v: tuple(map(str, own)) for v, own in states.items()}
        except (ValueError, TypeError, AttributeError):
            raise LabError("The table in this link is damaged. Copy the link again.") from None
        return cls(named, tuple(map(str, cells)))

    def to_frame(self) -> pd.DataFrame:
        """One row per cell, for saving. A name that `from_csv` would misread gets a leading '."""

        def guarded(name: str) -> str:
            return "'" * (name.startswith("'") or name in HEADINGS) + name

        heading = HEADINGS[all(cell.isdigit() for cell in self.cells)]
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
        if header[-1] not in HEADINGS or not rows or any(len(r) != len(header) for r in rows):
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
        return cls(states, tuple(cells.get(row, "0") for row in product(*states.values())))


def _renamed(old: Sequence[str], new: Sequence[str]) -> dict[str, str]:
    """What each new name was called before: itself, or else the next name that has gone."""
    come, gone = (n for n in new if n not in old), (n for n in old if n not in new)
    return {name: name for name in new if name in old} | dict(zip(come, gone, strict=False))


def _read_variables(text: str) -> dict[str, tuple[str, ...]]:
    line = re.compile(rf"[\s;]*({_NAME}) *: *((?:{_NAME})(?: *, *(?:{_NAME}))*+)[ ,]*(?:[;\r\n]|$)")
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
