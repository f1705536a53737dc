"""d-separation: what the arrows alone say about independence."""

from collections import deque
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise
from typing import Literal

import networkx as nx
import pandas as pd

from engine.probability.conditionals import Parents

MOST_PATHS = 8


@dataclass(frozen=True)
class Junction:
    """A variable inside a path, and whether influence passes it."""

    variable: str
    kind: Literal["chain", "fork", "collider"]
    witness: str | None  # the variable if it is observed, or a collider's observed descendant

    @property
    def blocks(self) -> bool:
        return (self.witness is None) == (self.kind == "collider")

    def __str__(self) -> str:
        if self.kind != "collider":
            seen = "observed" if self.witness else "not observed"
            return f"{self.variable} is the middle of a {self.kind} and is {seen}"
        if self.witness is None:
            return f"{self.variable} is a collider, and neither it nor a descendant is observed"
        which = "it" if self.witness == self.variable else f"its descendant {self.witness}"
        return f"{self.variable} is a collider and {which} is observed"


@dataclass(frozen=True)
class Path:
    variables: tuple[str, ...]
    junctions: tuple[Junction, ...]
    text: str  # such as "A → B ← C"

    @property
    def blockers(self) -> list[Junction]:
        return [junction for junction in self.junctions if junction.blocks]

    @property
    def reason(self) -> str:
        return "; ".join(map(str, self.blockers or self.junctions)) or "an arrow joins them"


@dataclass(frozen=True)
class Separation:
    """The verdict, and the shortest paths. If any path is active, the first one is."""

    xs: tuple[str, ...]
    ys: tuple[str, ...]
    given: tuple[str, ...]
    paths: tuple[Path, ...]
    complete: bool  # there are no other paths

    @property
    def separated(self) -> bool:
        return all(path.blockers for path in self.paths)

    def numbers(self) -> pd.DataFrame:
        rows = [(p.text, "blocked" if p.blockers else "active", p.reason) for p in self.paths]
        return pd.DataFrame(rows or [("none", "blocked", "no path joins them")]).set_axis(
            ["path", "status", "because"], axis=1
        )


def witnesses(parents: Parents, given: Iterable[str]) -> dict[str, str]:
    """Every observed variable and every ancestor of one, with its nearest observed descendant."""
    found = {v: v for v in given}
    queue = deque(found)
    while queue:
        child = queue.popleft()
        for parent in parents[child]:
            if parent not in found:
                found[parent] = found[child]
                queue.append(parent)
    return found


def active_path(
    parents: Parents,
    children: Parents,
    xs: Sequence[str],
    ys: Sequence[str],
    given: Collection[str],
) -> tuple[str, ...] | None:
    """The shortest path that carries influence, or None. This is Shachter's Bayes ball."""
    opened = witnesses(parents, given)
    # The ball is at a variable, and either came down an arrow into it or did not.
    before: dict[tuple[str, bool], tuple[str, bool] | None] = {(x, False): None for x in xs}
    queue = deque(before)
    while queue:
        v, came_down = here = queue.popleft()
        if v in ys:
            trail = [here]
            while previous := before[trail[-1]]:
                trail.append(previous)
            return tuple(name for name, _ in reversed(trail))
        moves = [] if v in given else [(child, True) for child in children[v]]
        if v in opened if came_down else v not in given:
            moves += [(parent, False) for parent in parents[v]]
        for move in moves:
            if move not in before:
                before[move] = here
                queue.append(move)
    return None


def explain(
    parents: Parents, children: Parents, xs: Sequence[str], ys: Sequence[str], given: Sequence[str]
) -> Separation:
    """The active path if there is one, and the shortest other paths with what blocks each."""
    start, end = 0, 1  # two extra nodes, joined to every x and every y
    graph = nx.Graph((parent, child) for child in parents for parent in parents[child])
    graph.add_edges_from([*((start, x) for x in xs), *((y, end) for y in ys)])
    found = []
    if nx.has_path(graph, start, end):
        shortest = islice(nx.shortest_simple_paths(graph, start, end), MOST_PATHS + 1)
        found = [tuple(path[1:-1]) for path in shortest]
    ends, opened = {*xs, *ys}, witnesses(parents, given)
    routes = [route for route in found if not ends.intersection(route[1:-1])]
    if active := active_path(parents, children, xs, ys, set(given)):
        routes = list(dict.fromkeys([active, *routes]))
    paths = tuple(_describe(route, parents, opened) for route in routes[:MOST_PATHS])
    return Separation(tuple(xs), tuple(ys), tuple(given), paths, len(found) <= MOST_PATHS)


def _describe(route: tuple[str, ...], parents: Parents, opened: Mapping[str, str]) -> Path:
    junctions, text = [], route[0]
    for a, v, b in zip(route, route[1:], route[2:], strict=False):
        arrows_in = (a in parents[v]) + (b in parents[v])
        witness = opened.get(v) if arrows_in == 2 or opened.get(v) == v else None
        kind: Literal["chain", "fork", "collider"] = (
            "collider" if arrows_in == 2 else "chain" if arrows_in else "fork"
        )
        junctions.append(Junction(v, kind, witness))
    for a, b in pairwise(route):
        text += f" {'→' if a in parents[b] else '←'} {b}"
    return Path(route, tuple(junctions), text)
