"""Changes to a net. Each returns a new net, and the difference between two is short text."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from math import prod

import numpy as np
import orjson

from engine.errors import LabError
from engine.probability import conditionals as rules
from engine.probability.network import BayesNet
from engine.probability.notation import brief, read_number, spell
from engine.probability.table import Table, check_size

MAX_EDITED = 512  # cells in one edited table
MAX_TEXT = 16_000  # characters, so that the edits fit in a link
DAMAGED = "The edits in this link do not fit this net. Undo them to carry on."


def with_parents(net: BayesNet, v: str, parents: Sequence[str]) -> BayesNet:
    """Rows are averaged over a parent that goes, and copied for each state of one that comes."""
    parents = net.named(parents)
    rules.parents_first({**net.parents, v: parents})
    states = {u: net.states[u] for u in (*parents, v)}
    check_size(states, MAX_EDITED, f"The table of {spell(v)}")
    gone = [u for u in net.parents[v] if u not in parents]
    summed = net[v].sum_out(*gone).spread(list(states))
    cells = np.broadcast_to(summed, [len(own) for own in states.values()])
    mean = cells / prod(len(net.states[u]) for u in gone)
    return BayesNet({**net, v: Table(states, mean, parents)}, net.name)


def with_states(net: BayesNet, v: str, states: Sequence[str]) -> BayesNet:
    """Rename, reorder, add or remove states. A new one starts at probability 0."""
    old = net.states[v]
    if len(states) < 2 or len(set(states)) < len(states):
        raise LabError(f"{spell(v)} needs at least two states, and no state twice.")
    spare = iter([i for i, state in enumerate(old) if state not in states])
    source = [old.index(state) if state in old else next(spare, len(old)) for state in states]
    tables = dict(net)
    for u in (v, *net.children[v]):
        own, cells = {**net[u].states, v: tuple(states)}, net[u].values
        check_size(own, MAX_EDITED, f"The table of {spell(u)}")
        axis = net[u].variables.index(v)
        extra = cells.sum(axis, keepdims=True) * (u != v) / len(old)  # the average row, or 0
        cells = np.concatenate([cells, extra], axis).take(source, axis)
        cells = np.where(cells.sum(-1, keepdims=True) == 0, cells + 1, cells)
        tables[u] = Table(own, cells, net.parents[u]).normalise()
    return BayesNet(tables, net.name)


def with_cells(net: BayesNet, v: str, row: int, typed: Mapping[int, str]) -> BayesNet:
    """Set some numbers of a row, by column. The last column takes what is left of 1."""
    rows = net[v].values.reshape(-1, len(net.states[v])).astype(object)
    free = [
        read_number(typed[i], "That cell") if i in typed else Fraction(str(p))
        for i, p in enumerate(rows[row, :-1])
    ]
    if sum(free) > 1:
        setting = list(net[v].sum_out(v).assignments())[row]
        raise LabError(
            f"The row {rules.row_name(v, setting)} would sum to at least "
            f"{brief(sum(free, Fraction()))}. Each row must sum to 1: lower another number first."
        )
    rows[row] = [*free, 1 - sum(free)]
    cells = rows if net[v].exact else rows.astype(float)
    return BayesNet({**net, v: rules.conditional(v, net.parents[v], net.states, cells)}, net.name)


def with_variable(net: BayesNet, name: str) -> BayesNet:
    """A new yes/no variable with no arrows."""
    if not name or name in net:
        raise LabError("Give the new variable a name that no other has.")
    return BayesNet([*net.values(), Table({name: ["yes", "no"]}, ["1/2", "1/2"])], net.name)


def without_variable(net: BayesNet, v: str) -> BayesNet:
    for child in net.children[v]:
        net = with_parents(net, child, [u for u in net.parents[child] if u != v])
    return BayesNet([table for u, table in net.items() if u != v], net.name)


def write_edits(base: BayesNet, net: BayesNet) -> str:
    """JSON that maps each changed variable to [states, parents, cells], or to null if it went."""

    def differs(v: str) -> bool:
        same = v in base and list(base[v].states.items()) == list(net[v].states.items())
        return not (same and np.array_equal(base[v].values, net[v].values))

    edits: dict[str, object] = {v: None for v in base if v not in net}
    for v in filter(differs, net):
        cells = " ".join(map(rules.write_probability, net[v].values.flat))
        edits[v] = [net.states[v], net.parents[v], cells]
    text = orjson.dumps(edits).decode() if edits else ""
    _check_length(text)
    return text


def apply_edits(base: BayesNet, text: str) -> BayesNet:
    """The net that `write_edits` described."""
    edits = _read_mapping(text)
    states = {v: own for v, own in base.states.items() if v not in edits}
    families = {}
    for v, edit in edits.items():
        match edit:
            case [list(own), list(parents), str(cells)]:
                states[v], families[v] = tuple(map(str, own)), (list(map(str, parents)), cells)
            case None:
                pass
            case _:
                raise LabError(DAMAGED)
    tables = {v: table for v, table in base.items() if v in states}
    for v, (parents, cells) in families.items():
        numbers = [rules.read_probability(cell) for cell in cells.split()]
        if v in parents or not states.keys() >= set(parents) or not numbers:
            raise LabError(DAMAGED)
        if len(numbers) != prod(len(states[u]) for u in (*parents, v)):
            raise LabError(DAMAGED)
        rows = np.array(numbers, dtype=object).reshape(-1, len(states[v]))
        tables[v] = rules.conditional(v, parents, states, rows)
    return BayesNet(tables, base.name)


def read_arrows(text: str) -> dict[str, list[str]]:
    """JSON that maps variables to their parents: the only edits that a fitted net has."""
    edits = _read_mapping(text)
    arrows = {v: list(map(str, own)) for v, own in edits.items() if isinstance(own, list)}
    if len(arrows) < len(edits):
        raise LabError(DAMAGED)
    return arrows


def _read_mapping(text: str) -> dict[str, object]:
    _check_length(text)
    try:
        edits = orjson.loads(text or "{}")
    except orjson.JSONDecodeError:
        raise LabError(DAMAGED) from None
    if not isinstance(edits, dict):
        raise LabError(DAMAGED)
    return edits


def _check_length(text: str) -> None:
    if len(text) > MAX_TEXT:
        raise LabError(
            f"These edits take {len(text):,} characters, and a link holds {MAX_TEXT:,}. "
            "Save the net as BIF and open that file to carry on."
        )
