"""Answer a query from a joint table in three moves: select, sum, divide."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from itertools import islice

import numpy as np
import pandas as pd

from engine.errors import LabError
from engine.lazy import cached_property
from engine.probability.events import And, Event, Is, Mask, holds
from engine.probability.notation import Number, brief, in_full, listed, spell_probability
from engine.probability.query import Query
from engine.probability.table import Cells, Table

WORKED_CELLS = 12  # the working is shown for this many cells of an answer
TOLERANCE = 1e-6  # on the total of a joint table of floats


@dataclass(frozen=True, eq=False)
class Step:
    """One line of working. The masks broadcast over the joint table."""

    kind: str  # "select", "sum" or "divide"
    text: str
    event: Mask  # the cells above the line
    condition: Mask  # the cells below it
    cell: tuple[int, ...]  # the cell of the answer that is being worked out
    found: tuple[tuple[int, ...], ...]  # the cells of the answer that are known after this step

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True, eq=False, repr=False)
class Answer:
    """A number or a table. Cells whose condition has probability zero are NaN."""

    query: Query
    joint: Table
    table: Table  # its axes are the query's targets, then its given variables

    @property
    def text(self) -> str:
        return self.query.text(self.joint.states)

    @property
    def values(self) -> Cells:
        return self.table.values

    @property
    def value(self) -> Number:
        """The one number, as a fraction if the table is exact."""
        rounded = float(self.table)
        return Fraction(self.values.item()) if self.table.exact else rounded

    @property
    def shape(self) -> str:
        sizes = " × ".join(map(str, self.values.shape))
        names = ["scalar", f"vector of {sizes}", f"{sizes} matrix", f"{sizes} array"]
        return names[min(self.values.ndim, 3)]

    @cached_property
    def as_joint(self) -> "Answer":
        """For drawing beside the joint: the same numbers, with the axes in the joint's order."""
        order = [v for v in self.joint.variables if v in self.table.states]
        return replace(self, table=self.table.marginal(*order))

    @property
    def undefined(self) -> int:
        """How many cells have a condition of probability zero."""
        return int(np.isnan(self.table.as_floats().values).sum())

    @property
    def sums(self) -> str:
        """What, if anything, sums to 1."""
        targets, given = listed(self.query.targets), listed(self.query.given)
        if not targets and not given:
            return "It is one probability, so nothing has to sum to 1."
        if targets and not self.query.events:
            if given:
                return f"For each setting of {given}, it sums to 1 over {targets}."
            return f"It is a distribution: it sums to 1 over {targets}."
        total = brief(self.values[self.values == self.values].sum())
        if not targets:
            here = "happen to" if total == "1" else f"sum to {total}"
            return (
                f"It is not a distribution: each entry has its own condition on {given}, "
                f"so they need not sum to 1. Here they {here}."
            )
        event = ", ".join(map(str, self.query.events))
        if given:
            return f"For each setting of {given}, it is the part of a distribution where {event}."
        return f"It is only the part of a distribution where {event}. Its entries sum to {total}."

    @cached_property
    def steps(self) -> list[Step]:
        """The working. Each step prints as one line of plain text."""
        return list(_working(self))

    def numbers(self) -> pd.DataFrame:
        return self.table.numbers()

    def __float__(self) -> float:
        return float(self.table)

    def __repr__(self) -> str:
        if self.values.ndim:
            return f"{self.text}\n{self.table}"
        return f"{self.text} = {in_full(self.value)}"


def check_joint(table: Table) -> None:
    """Refuse a table that is not a joint distribution."""
    if table.given:
        raise LabError(f"This table is conditional on {listed(table.given)}. A joint is needed.")
    total = table.values.sum()
    if abs(total - 1) > (0 if table.exact else TOLERANCE):
        gap = f"{brief(abs(total - 1))} too {'much' if total > 1 else 'little'}"
        raise LabError(f"The cells sum to {brief(total)}, which is {gap}. Normalise the table.")


def answer(query: Query, joint: Table) -> Answer:
    """P(A | B) = P(A, B) / P(B), where each is a sum of cells of the joint."""
    check_joint(joint)
    small = joint.marginal(*query.variables)

    def total(events: tuple[Event, ...], ranging: tuple[str, ...]) -> Table:
        selected = small.values * holds(And(events), small.states)
        return Table.unchecked(small.states, selected).marginal(*ranging)

    above = total(query.events + query.conditions, query.targets + query.given)
    below = total(query.conditions, query.given)
    if not below.values.any():
        raise LabError(
            f"{spell_probability(map(str, query.conditions))} is zero, so the conditional is "
            "undefined. Condition on something that can happen."
        )
    return Answer(query, joint, above.over(below))


def _working(result: Answer) -> Iterator[Step]:
    query, joint, states = result.query, result.joint, result.joint.states
    nothing = ~holds(And(()), states)
    write = partial(brief, over=joint.rows)
    found: tuple[tuple[int, ...], ...] = ()

    def settings(variables: tuple[str, ...]) -> Iterator[tuple[tuple[int, ...], list[Event]]]:
        for index in np.ndindex(*(len(states[v]) for v in variables)):
            yield index, [Is(v, states[v][i]) for v, i in zip(variables, index, strict=True)]

    def select(events: list[Event]) -> tuple[Mask, Number, str, str]:
        events = list(dict.fromkeys(events))
        mask = holds(And(tuple(events)), states)
        cells = joint.values[np.broadcast_to(mask, joint.values.shape)]
        terms = [*map(write, cells[:6]), *["…"] * (len(cells) > 6)]
        added = f"{' + '.join(terms)} = " * (len(cells) > 1) + write(cells.sum())
        count = "the cell" if len(cells) == 1 else f"the {len(cells):,} cells"
        where = f"Select {count} where {events[0] if len(events) == 1 else And(tuple(events))}."
        return mask, cells.sum(), where, f"Sum: {spell_probability(map(str, events))} = {added}"

    for column, fixed in settings(query.given):
        conditions, condition, below = [*fixed, *query.conditions], nothing, None
        if conditions:
            first = (0,) * len(query.targets) + column
            condition, below, where, added = select(conditions)
            yield Step("select", where, nothing, condition, first, found)
            yield Step("sum", added, nothing, condition, first, found)
        for row, chosen in islice(settings(query.targets), WORKED_CELLS - len(found)):
            events, cell, before = [*chosen, *query.events], row + column, found
            event, above, where, added = select(events + conditions)
            found += (cell,)
            yield Step("select", where, event, condition, cell, before)
            yield Step("sum", added, event, condition, cell, before if conditions else found)
            if below is not None:
                asked = spell_probability(map(str, events), map(str, conditions))
                value = in_full(result.values[cell])
                line = f"Divide: {asked} = {write(above)} ÷ {write(below)} = {value}"
                yield Step("divide", line, event, condition, cell, found)
        if len(found) == WORKED_CELLS:
            return
