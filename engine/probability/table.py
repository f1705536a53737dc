"""One table with named axes and named states: a joint, a marginal, a conditional or a factor."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import product
from math import log10, prod
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from engine.errors import LabError
from engine.probability.notation import find, read_number, spell_assignment

if TYPE_CHECKING:
    from engine.probability.answer import Answer

Cells = NDArray[Any]  # Fractions when exact, else floats
States = Mapping[str, Sequence[str]]

MAX_CELLS = 10_000_000
MAX_VARIABLES = 32
EXACT_CELLS = 5_000  # counted tables up to this size are kept as fractions


def check_size(states: States, limit: int = MAX_CELLS, what: str = "This table") -> int:
    """Count a table's cells before any is allocated, and refuse too many."""
    cells = prod(map(len, states.values()))
    if cells > limit:
        count = f"{cells:,}" if cells < 10**24 else f"about 10^{log10(cells):.0f}"
        raise LabError(
            f"{what} would have {count} cells, and the limit is {limit:,}. "
            "Use fewer variables or fewer states."
        )
    if len(states) > MAX_VARIABLES:
        raise LabError(f"{what} has {len(states):,} variables, and the limit is {MAX_VARIABLES}.")
    return cells


class Table:
    """Numbers with one axis per variable. The variables in `given` stand right of the bar.

    Fractions, whole numbers and text such as "0.15" or "1/6" are kept exact. Floats stay floats.

    >>> joint = Table({"Rain": ["true", "false"], "Wet": ["true", "false"]},
    ...               [["0.15", "0.01"], ["0.04", "0.8"]])
    >>> joint.query("P(Wet | Rain)").value
    Fraction(15, 16)
    """

    __slots__ = ("alpha", "counts", "given", "states", "values")

    states: dict[str, tuple[str, ...]]
    values: Cells
    given: tuple[str, ...]
    counts: Cells | None  # the tallies behind a table that was counted from data
    alpha: Fraction  # what was added to each of them

    def __init__(self, states: States, values: Any, given: Iterable[str] = ()) -> None:
        self.states = {str(name): tuple(map(str, own)) for name, own in states.items()}
        for name, own in self.states.items():
            if not own or len(set(own)) < len(own):
                raise LabError(f"{name} needs at least one state, and no state twice.")
        check_size(self.states)
        self.given, self.counts, self.alpha = self.named(given), None, Fraction()
        self.values = self._checked(values)

    @classmethod
    def unchecked(
        cls, states: dict[str, tuple[str, ...]], values: Any, given: tuple[str, ...] = ()
    ) -> "Table":
        """A table made of parts that are known to be sound. Nothing is copied."""
        table = object.__new__(cls)
        table.states, table.values, table.given = states, np.asarray(values), given
        table.counts, table.alpha = None, Fraction()
        return table

    @classmethod
    def from_frame(
        cls,
        frame: pd.DataFrame,
        variables: Sequence[str] | None = None,
        *,
        weight: str | None = None,
        bins: int | None = None,
        alpha: float = 0,
        limit: int = MAX_CELLS,
    ) -> "Table":
        """The joint of these columns (by default, all), counting each row once or by `weight`.

        Numbers with many values are cut into `bins` of about equal count. A gap is a state of its
        own. `alpha` is added to every count, and more than `limit` cells are refused.
        """
        from engine.probability.counting import count_rows

        return cls.from_counts(*count_rows(frame, variables, weight, bins, limit), alpha)

    @classmethod
    def from_counts(cls, states: States, counts: Any, alpha: float | Fraction = 0) -> "Table":
        """Each count's share of the total, after adding `alpha` to each."""
        if not 0 <= alpha < np.inf:
            raise LabError("Smoothing must be a number, 0 or more.")
        tally = cls(states, counts)
        if not tally.values.any():
            raise LabError("Every count is zero, so there is nothing to share out.")
        smoothed = tally.values + (Fraction(str(alpha)) if tally.exact else float(alpha))
        table = cls.unchecked(tally.states, smoothed / np.sum(smoothed))
        if tally.values.sum() > 1.001 or (tally.values % 1 == 0).all():  # else they are shares
            table.counts, table.alpha = tally.values, Fraction(str(alpha))
        return table

    @property
    def rows(self) -> int | None:
        """N, if every cell is exactly a whole count over N."""
        if self.counts is None or not self.exact:
            return None
        total = self.counts.sum()
        pairs = zip(self.counts.flat, self.values.flat, strict=True)
        return int(total) if all(n.denominator == 1 and n == p * total for n, p in pairs) else None

    @property
    def variables(self) -> tuple[str, ...]:
        return tuple(self.states)

    @property
    def exact(self) -> bool:
        return bool(self.values.dtype == object)

    def named(self, variables: Iterable[str]) -> tuple[str, ...]:
        """These variables, each once, or a message that offers the nearest name."""
        names = [variables] if isinstance(variables, str) else variables
        return tuple(dict.fromkeys(find(name, self.states, "variable") for name in names))

    def assignments(self) -> Iterator[dict[str, str]]:
        """Each cell's states, in the order of `values.flat`."""
        return (dict(zip(self.states, s, strict=True)) for s in product(*self.states.values()))

    def spread(self, variables: Sequence[str]) -> Cells:
        """The values with their axes in the order of `variables`, ready to broadcast."""
        mine = self.variables
        moved = self.values.transpose([mine.index(v) for v in variables if v in self.states])
        return moved.reshape([len(self.states[v]) if v in self.states else 1 for v in variables])

    def __mul__(self, other: "Table") -> "Table":
        """The factor product. Variables and states are matched by name."""
        states = {**self.states, **{v: s for v, s in other.states.items() if v not in self.states}}
        check_size(states, what="This product")
        left, right = self, other.arranged(states)
        if left.exact != right.exact:
            left, right = left.as_floats(), right.as_floats()
        order = tuple(states)
        given = [v for v in order if all(v in t.given for t in (self, other) if v in t.states)]
        return Table.unchecked(states, left.spread(order) * right.spread(order), tuple(given))

    def sum_out(self, *variables: str) -> "Table":
        """Add up over these variables."""
        gone = self.named(variables)
        axes = tuple(i for i, v in enumerate(self.states) if v in gone)
        return self._without(gone, self.values.sum(axis=axes))

    def marginal(self, *variables: str) -> "Table":
        """Keep these variables, in this order, and add up over the rest."""
        kept = self.named(variables)
        summed = self.sum_out(*(v for v in self.states if v not in kept))
        table = Table.unchecked(
            {v: self.states[v] for v in kept}, summed.spread(kept), summed.given
        )
        if self.counts is not None:
            table.counts = Table.unchecked(self.states, self.counts).marginal(*kept).values
            table.alpha = self.alpha * (self.values.size // table.values.size)
        return table

    def restrict(self, evidence: Mapping[str, str]) -> "Table":
        """The slice that agrees with the evidence. Evidence on other variables is ignored."""
        index = tuple(
            own.index(find(evidence[v], own, f"state of {v}")) if v in evidence else slice(None)
            for v, own in self.states.items()
        )
        return self._without(evidence, self.values[index])

    def normalise(self, given: Iterable[str] | None = None) -> "Table":
        """Rescale to sum to 1, for each setting of `given` (by default, the table's own)."""
        kept = self.given if given is None else self.named(given)
        totals = self.marginal(*kept)
        for where, total in zip(totals.assignments(), totals.values.flat, strict=True):
            if total == 0:
                what = spell_assignment(where) or "The evidence"
                raise LabError(f"{what} has probability zero, so the conditional is undefined.")
        return Table.unchecked(self.states, self.values / totals.spread(self.variables), kept)

    def conditional(self, given: Sequence[str]) -> "Table":
        """As `normalise`, with NaN wherever the condition has probability zero."""
        return self.over(self.marginal(*given))

    def over(self, below: "Table") -> "Table":
        """Divide by a table of some of the same variables. Dividing by zero gives NaN."""
        totals = below.arranged(self.states).spread(self.variables)
        values = np.where(totals > 0, self.values / np.where(totals > 0, totals, 1), np.nan)
        return Table.unchecked(self.states, values, below.variables)

    def arranged(self, states: States) -> "Table":
        """The same table, with each variable's states in the order that `states` gives."""
        values, own = self.values, dict(self.states)
        for axis, (name, mine) in enumerate(self.states.items()):
            own[name] = tuple(states.get(name, mine))
            if own[name] != mine:
                if sorted(own[name]) != sorted(mine):
                    raise LabError(f"The two tables give {name} different states.")
                values = values.take([mine.index(state) for state in own[name]], axis)
        return Table.unchecked(own, values, self.given)

    def as_floats(self) -> "Table":
        return Table.unchecked(self.states, self.values.astype(float, copy=False), self.given)

    def query(self, text: str) -> "Answer":
        """Answer a question such as "P(Wet | ¬Rain)", with the working."""
        from engine.probability.answer import answer
        from engine.probability.query import parse_query

        return answer(parse_query(text, self.states), self)

    def numbers(self) -> pd.DataFrame:
        """One row per cell."""
        rows = zip(product(*self.states.values()), self.as_floats().values.flat, strict=True)
        heading = "probability"
        while heading in self.states:
            heading += "_"
        return pd.DataFrame([(*states, p) for states, p in rows], columns=[*self.states, heading])

    def __float__(self) -> float:
        if self.values.size != 1:
            raise LabError(
                f"This is a table of {self.values.size:,} numbers, not one. "
                f"Name a state of {' and of '.join(self.states)}."
            )
        return float(self.values.item())

    def __repr__(self) -> str:
        return str(self.numbers().to_string(index=False, max_rows=40))

    def _without(self, gone: Iterable[str], values: Any) -> "Table":
        states = {v: own for v, own in self.states.items() if v not in gone}
        return Table.unchecked(states, values, tuple(v for v in self.given if v in states))

    def _checked(self, values: Any) -> Cells:
        shape = tuple(map(len, self.states.values()))
        try:
            cells = np.array(values)
        except ValueError:
            raise LabError("The rows of this table have different lengths.") from None
        if cells.shape not in (shape, (prod(shape),)):
            raise LabError(f"These variables need cells of shape {shape}, not {cells.shape}.")
        cells = cells.reshape(shape)
        if cells.dtype.kind == "f" and ((cells >= 0) & (cells < np.inf)).all():
            return cells
        exact = [
            cell
            if isinstance(cell, Fraction) and cell >= 0
            else read_number(str(cell), f"The cell {spell_assignment(where)}")
            for cell, where in zip(cells.flat, self.assignments(), strict=True)
        ]
        return np.array(exact, dtype=object).reshape(shape)
