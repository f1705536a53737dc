"""One posterior, on nets from asia to andes, beside pgmpy and pyAgrum.

The nets are read from the `networks` folder of LAB_REFERENCE_DATA. Each rival loads a net once and
then answers the same random questions, a new batch in every turn, so that no answer is reused.
"""

import os
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import cycle
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.timing import Row, fresh_rng, print_table, side_by_side
from engine.probability.network import BayesNet

NETS = ("asia", "sachs", "child", "alarm", "andes")
BATCH = 20

Ask = Callable[[str, dict[str, str]], Any]


def question(net: BayesNet, rng: np.random.Generator) -> tuple[str, dict[str, str]]:
    """A variable, and evidence on one to five others, taken from a case that can happen."""
    case: dict[str, int] = {}
    for v in net.order:
        row = net[v].values[tuple(case[u] for u in net.parents[v])].astype(float)
        case[v] = int(rng.choice(len(row), p=row / row.sum()))
    asked, *seen = (net.order[i] for i in rng.permutation(len(net))[: rng.integers(2, 7)])
    return asked, {v: net.states[v][case[v]] for v in seen}


def pgmpy_rivals(path: Path) -> dict[str, Ask]:
    os.environ["HF_HUB_OFFLINE"] = "1"  # pgmpy can fetch example models; nothing here asks it to
    from pgmpy.inference import VariableElimination
    from pgmpy.readwrite import BIFReader

    engine = VariableElimination(BIFReader(str(path)).get_model())
    return {"pgmpy": lambda v, seen: engine.query([v], seen, show_progress=False).values}


def agrum_rivals(net: BayesNet) -> dict[str, Ask]:
    """Each exact engine, kept from one question to the next, which is its fastest use."""
    import pyagrum as gum

    model = gum.BayesNet()  # built by hand: its reader refuses the state names of `child`
    for v, own in net.states.items():
        model.add(gum.LabelizedVariable(v, v, list(own)))
    for v, table in net.items():
        for parent in reversed(table.given):
            model.addArc(parent, v)
        model.cpt(v).fillWith(table.as_floats().values.ravel().tolist())

    def rival(engine: Any) -> Ask:
        engine.setNumberOfThreads(1)  # more are no faster on questions of this size

        def ask(v: str, seen: dict[str, str]) -> Any:
            engine.setEvidence(seen)
            engine.setTargets({v})
            return engine.posterior(v).toarray()

        return ask

    engines = (gum.VariableElimination, gum.LazyPropagation, gum.ShaferShenoyInference)
    return {f"pyAgrum {engine.__name__}": rival(engine(model)) for engine in engines}


def compare(name: str, net: BayesNet, peers: dict[str, Ask], goal: float) -> Row:
    rng = fresh_rng()

    def batch() -> list[tuple[str, dict[str, str]]]:
        return [question(net, rng) for _ in range(BATCH)]

    def ours(v: str, seen: dict[str, str]) -> Any:
        return net.posterior([v], seen).values

    def in_turns(ask: Ask) -> Callable[[], object]:
        turns = cycle(batches)
        return lambda: [ask(*asked) for asked in next(turns)]

    batches = [batch() for _ in range(4_000 // len(net))]  # more than are timed
    for asked in batch():
        for peer in peers.values():
            np.testing.assert_allclose(ours(*asked), peer(*asked), rtol=0, atol=1e-9)
    rivals = {peer: in_turns(ask) for peer, ask in peers.items()}
    row = side_by_side(f"One posterior, {name}", in_turns(ours), rivals, goal)
    return replace(row, seconds=row.seconds / BATCH, peer_seconds=row.peer_seconds / BATCH)


def rows() -> Iterator[Row]:
    for name in NETS:
        path = Path(os.environ["LAB_REFERENCE_DATA"]) / "networks" / f"{name}.bif"
        net = BayesNet.read_bif(path)
        yield compare(name, net, pgmpy_rivals(path), goal=5)
        yield compare(name, net, agrum_rivals(net), goal=2)


if __name__ == "__main__":
    print_table(rows())
