"""Every variable's posterior from one elimination: forwards to divide, backwards to multiply."""

from collections.abc import Mapping, Sequence

import numpy as np

from engine.arrays import Floats
from engine.probability.table import Table
from engine.progress import report

Scope = tuple[str, ...]  # a factor's axes, in the order of elimination


def propagate(
    tables: Mapping[str, Table], seen: Mapping[str, str], order: Sequence[str]
) -> dict[str, Floats]:
    """P(v | seen) for each v in `order`. Every other variable is seen, and that is possible."""
    rank = {v: i for i, v in enumerate(order)}
    waiting: dict[str, list[tuple[Scope, Floats]]] = {v: [] for v in order}
    for table in tables.values():
        factor = table.as_floats().restrict(seen)
        if scope := tuple(sorted(factor.states, key=rank.__getitem__)):
            with np.errstate(divide="ignore"):
                waiting[scope[0]].append((scope, np.log(factor.spread(scope))))

    # Summing v out of a product leaves a message. The product over it is P(v | the rest of it).
    scopes, joints = dict[str, Scope](), dict[str, Floats]()
    for i, v in enumerate(order):
        report(i / len(order), "Working out each posterior")
        factors = waiting.pop(v)
        scope = tuple(sorted({u for own, _ in factors for u in own}, key=rank.__getitem__))
        product = np.zeros(())
        for own, logs in factors:
            product = product + np.expand_dims(logs, _lacking(scope, own))
        message = np.logaddexp.reduce(product, axis=0)
        scopes[v], joints[v] = scope, np.exp(product - np.where(message > -np.inf, message, 0))
        if rest := scope[1:]:
            waiting[rest[0]].append((rest, message))

    # The chain rule: the rest all lie in the scope of the next of them to go.
    for v in reversed(order):
        if rest := scopes[v][1:]:
            joints[v] = joints[v] * joints[rest[0]].sum(axis=_lacking(scopes[rest[0]], rest))
    return {v: joints[v].reshape(len(joints[v]), -1).sum(axis=1) for v in order}


def _lacking(scope: Scope, part: Scope) -> tuple[int, ...]:
    return tuple(axis for axis, v in enumerate(scope) if v not in part)
