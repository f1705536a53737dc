"""Seeded random nets, and their joint by plain loops."""

from itertools import product

import numpy as np

from engine.probability.network import BayesNet
from engine.probability.table import Table


def random_net(seed, variables=7, zeros=0.15):
    rng = np.random.default_rng(seed)
    states = {f"v{i}": [f"s{j}" for j in range(rng.integers(1, 4))] for i in range(variables)}
    tables = []
    for i, v in enumerate(states):
        parents = [f"v{j}" for j in rng.permutation(i)[: rng.integers(0, 4)]]
        cells = rng.random([len(states[u]) for u in (*parents, v)])
        cells[..., 1:] *= rng.random(cells[..., 1:].shape) > zeros
        cells /= cells.sum(axis=-1, keepdims=True)
        tables.append(Table({u: states[u] for u in (*parents, v)}, cells, parents))
    return BayesNet([tables[i] for i in rng.permutation(variables)])


def brute_force(net, asked, evidence):
    """P(asked, evidence), from every full assignment in turn."""
    total = np.zeros([len(net.states[v]) for v in asked])
    for indices in product(*(range(len(own)) for own in net.states.values())):
        case = dict(zip(net, indices, strict=True))
        if all(net.states[v][case[v]] == state for v, state in evidence.items()):
            cells = [net[v].values[tuple(case[u] for u in net[v].variables)] for v in net]
            total[tuple(case[v] for v in asked)] += np.prod(cells)
    return total
