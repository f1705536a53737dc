"""Bayes nets from data: a structure to start from, and tables by counting."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

import networkx as nx
import numpy as np
import pandas as pd
from scipy.special import entr

from engine.arrays import Floats, Ints
from engine.errors import LabError
from engine.probability.conditionals import Parents, parents_first
from engine.probability.counting import code_column
from engine.probability.network import BayesNet
from engine.probability.notation import find, listed, spell
from engine.probability.table import Table, check_size

SHAPES = {"tree": "Best tree", "naive": "Naive Bayes", "none": "No arrows"}
MAX_COLUMNS = 30
MAX_FITTED = 100_000  # cells in one table


@dataclass(frozen=True, eq=False)
class Sample:
    """Rows as state numbers, each with a weight. The number −1 is a gap."""

    states: dict[str, tuple[str, ...]]
    codes: dict[str, Ints]
    weights: Floats

    @classmethod
    def from_frame(
        cls, frame: pd.DataFrame, columns: Sequence[str], weight: str | None = None, bins: int = 3
    ) -> "Sample":
        """States are found as for `Table.from_frame`."""
        frame = frame.rename(columns=str)
        if not 0 < len(columns) <= MAX_COLUMNS or frame.empty:
            raise LabError(f"Choose from 1 to {MAX_COLUMNS} columns of a table that has rows.")
        names = [find(name, list(frame), "column") for name in columns]
        coded = {v: code_column(frame[v], bins, weight is not None) for v in names}
        states = {v: tuple(own) for v, (own, _) in coded.items()}
        return cls(states, {v: c for v, (_, c) in coded.items()}, _weights(frame, weight))

    def tally(self, variables: Sequence[str]) -> Floats:
        """The weight in each cell, over the rows with no gap in these variables."""
        own = {v: self.states[v] for v in variables}
        size = check_size(own, MAX_FITTED, f"The table of {spell(variables[-1])}")
        shape, codes = [*map(len, own.values())], [self.codes[v] for v in variables]
        whole = np.minimum.reduce(codes) >= 0
        cells = np.ravel_multi_index(codes, shape, mode="clip")
        return np.bincount(cells, self.weights * whole, size).astype(float).reshape(shape)


def structure(sample: Sample, shape: str) -> dict[str, tuple[str, ...]]:
    """Each variable's parents, with the first variable as the root.

    The best tree is Chow and Liu's: it joins the pairs of greatest mutual information.
    """
    root, *rest = sample.states
    parents = dict.fromkeys(sample.states, tuple[str, ...]())
    if (shape := find(shape, SHAPES, "structure")) == "naive":
        parents |= dict.fromkeys(rest, (root,))
    elif shape == "tree" and rest:
        graph = nx.Graph()
        for a, b in combinations(sample.states, 2):
            p = sample.tally([a, b]) / sample.weights.sum()
            information = entr(p.sum(axis=0)).sum() + entr(p.sum(axis=1)).sum() - entr(p).sum()
            graph.add_edge(a, b, weight=information)
        parents |= {v: (u,) for u, v in nx.bfs_edges(nx.maximum_spanning_tree(graph), root)}
    return parents


def fit_net(
    sample: Sample, shape: str = "tree", arrows: Parents | None = None, alpha: float = 1.0
) -> BayesNet:
    """Count each table, adding `alpha` to every cell. `arrows` replaces some variables' parents.

    A row with no data and no smoothing is uniform, and the net's notes say so.
    """
    if not 0 <= alpha < np.inf:
        raise LabError("Smoothing must be a number, 0 or more.")
    parents = structure(sample, shape)
    for v, own in (arrows or {}).items():
        found = (find(u, parents, "variable") for u in own)
        parents[find(v, parents, "variable")] = tuple(dict.fromkeys(found))
    parents_first(parents)
    tables, empty = [], 0
    for v, own in parents.items():
        counts = sample.tally([*own, v]) + alpha
        unseen = counts.sum(axis=-1, keepdims=True) == 0
        counts, empty = counts + unseen, empty + int(unseen.sum())
        states = {u: sample.states[u] for u in (*own, v)}
        tables.append(Table(states, counts / counts.sum(axis=-1, keepdims=True), own))
    net = BayesNet(tables, "fitted")
    net.notes += [f"Table rows with no data are uniform: {empty:,} of them."] * bool(empty)
    return net


def refit(
    net: BayesNet, frame: pd.DataFrame, weight: str | None = None, alpha: float = 1.0
) -> BayesNet:
    """The same arrows and states, with tables counted from the columns of the same names."""
    frame = frame.rename(columns=str)
    if absent := [v for v in net if v not in frame]:
        raise LabError(
            f"The data has no column for {listed(absent)}. Choose data with a column for each "
            "variable, or build a net from the data's own columns."
        )
    codes = {v: _matched(frame[v], own) for v, own in net.states.items()}
    fitted = fit_net(Sample(net.states, codes, _weights(frame, weight)), "none", net.parents, alpha)
    if gaps := [v for v in net if (codes[v] < 0).any()]:
        fitted.notes.append(
            f"A row with a gap in {listed(gaps)} is left out of the tables that need it."
        )
    return fitted


def _matched(column: pd.Series, states: Sequence[str]) -> Ints:
    codes, values = pd.factorize(column)
    known: Mapping[str, str] = {"yes": "true", "no": "false"} if column.dtype.kind == "b" else {}
    spelt = [known.get(state.lower(), state) for state in states]
    texts = (f"{v:.15g}" if isinstance(v, float) else str(v) for v in values)
    places = [spelt.index(find(text, spelt, f"state of {column.name}")) for text in texts]
    return np.asarray(np.array([*places, -1])[codes])


def _weights(frame: pd.DataFrame, weight: str | None) -> Floats:
    if weight is None:
        return np.ones(len(frame))
    column = pd.to_numeric(frame[find(weight, list(frame), "column")], errors="coerce")
    weights: Floats = column.to_numpy(float, na_value=np.nan)
    if not ((weights >= 0).all() and 0 < weights.sum() < np.inf):
        raise LabError(f"To be a weight, {spell(weight)} needs 0 or more in every row, not all 0.")
    return weights
