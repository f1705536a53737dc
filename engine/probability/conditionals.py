"""The table of one variable given its parents, and the checks on its rows and on the arrows."""

import re
from collections.abc import Mapping, Sequence
from fractions import Fraction

import networkx as nx
import numpy as np

from engine.errors import LabError
from engine.probability.notation import Number, brief, spell, spell_assignment, spell_probability
from engine.probability.table import EXACT_CELLS, States, Table

Parents = Mapping[str, Sequence[str]]

TOLERANCE = 1e-6  # a row this close to 1 is kept as written, as other tools keep it
ROUNDING = 1.5e-3  # a written row this close to 1, such as 0.333 0.333 0.333, is rescaled

_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d{1,3})?|\d+/0*[1-9]\d*", re.ASCII)


def read_probability(text: str) -> Fraction:
    """A decimal or a fraction, exactly."""
    if len(text) > 400 or not _NUMBER.fullmatch(text := text.strip()):
        raise LabError(f"“{text[:40]}” is not a number. Write a decimal or a fraction such as 1/6.")
    if not 0 <= (p := Fraction(text)) <= 1:
        raise LabError(f"{text[:40]} is not a probability, which lies between 0 and 1.")
    return p


def write_probability(p: Number) -> str:
    """Text that reads back as the same number."""
    short = repr(float(p))
    return str(p) if isinstance(p, Fraction) and Fraction(short) != p else short


def row_name(name: str, setting: Mapping[str, str]) -> str:
    return spell_probability([spell(name)], [spell_assignment(setting)])


def bad_row(name: str, setting: Mapping[str, str], total: Number) -> str:
    return f"The row {row_name(name, setting)} sums to {brief(total)}. Each row must sum to 1."


def conditional(name: str, parents: Sequence[str], states: States, rows: object) -> Table:
    """P(name | parents), from a row for each setting of the parents, the last changing fastest.

    A small table of fractions whose rows sum to exactly 1 stays exact.
    """
    own = {v: states[v] for v in (*parents, name)}
    cells = np.array(rows)
    if cells.dtype == object and (cells.size > EXACT_CELLS or (cells.sum(axis=-1) != 1).any()):
        cells = cells.astype(float)
    return Table(own, cells.ravel(), parents)


def checked(table: Table, states: States) -> Table:
    """The table with its parents' axes first and their states in order, if its rows sum to 1."""
    name = child(table)
    axes = (*table.given, name)
    values = table.arranged(states).spread(axes)
    totals = np.asarray(values.sum(axis=-1))
    for index in np.argwhere(~(abs(totals.astype(float) - 1) <= TOLERANCE))[:1]:
        setting = {v: states[v][i] for v, i in zip(table.given, index, strict=True)}
        raise LabError(bad_row(name, setting, totals[tuple(index)]))
    if table.exact and (totals != 1).any():
        values = values.astype(float)
    return Table.unchecked({v: tuple(states[v]) for v in axes}, values, table.given)


def child(table: Table) -> str:
    """The one variable left of the bar."""
    left = [v for v in table.states if v not in table.given]
    if len(left) != 1:
        raise LabError("Each table of a net is for one variable, with its parents as `given`.")
    return left[0]


class CycleError(LabError):
    def __init__(self, cycle: Sequence[str]) -> None:
        self.cycle = cycle
        loop = " → ".join([*cycle[:12], *["…"] * (len(cycle) > 12), cycle[0]])
        super().__init__(f"The arrows {loop} form a cycle. Remove or reverse one of them.")


def parents_first(parents: Parents) -> list[str]:
    """The variables, each after all of its parents."""
    graph = nx.DiGraph()
    graph.add_nodes_from(parents)
    graph.add_edges_from((parent, v) for v in parents for parent in parents[v])
    try:
        return list(nx.topological_sort(graph))
    except nx.NetworkXUnfeasible:
        raise CycleError([a for a, _ in nx.find_cycle(graph)]) from None
