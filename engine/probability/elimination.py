"""Variable elimination, compiled: choose an order, then multiply and sum out, in logarithms.

Variables are numbers here. `roles[v]` is v's observed state, or HIDDEN, or ASKED. The table of v
has the axes `families[starts[v]:starts[v + 1]]`: its parents, then v. Parents have lower numbers.
To follow the same steps on named tables, read `elimination_steps.py`.
"""

import numpy as np

from engine.arrays import Floats, Ints
from engine.formulas.compiler import formula, kernel
from engine.probability.events import Mask

HIDDEN, ASKED, IRRELEVANT = -1, -2, -3
MOST_WORK = 20_000_000  # cells, over all the products that one question needs
_CROWD = 32  # a variable with this many neighbours is far too costly to sum out yet


@kernel
def plan(roles: Ints, sizes: Ints, families: Ints, starts: Ints, whole: bool) -> tuple[Ints, float]:
    """The order in which to sum out, and the cells that it takes (counted until past MOST_WORK).

    A hidden variable that is no ancestor of the question sums to 1: it is marked IRRELEVANT,
    unless the `whole` net is wanted. Of the rest, next goes the one that links the fewest new
    pairs of its neighbours.
    """
    n = len(roles)
    needed = np.zeros(n, np.bool_)
    free, place, m = np.zeros(n, np.int64), np.zeros(n, np.int64), 0
    for v in range(n - 1, -1, -1):
        if roles[v] == HIDDEN and not (needed[v] or whole):
            roles[v] = IRRELEVANT
            continue
        for k in range(starts[v], starts[v + 1]):
            needed[families[k]] = True
        if roles[v] < 0:
            free[m], place[v] = v, m
            m += 1

    linked = np.zeros((m, m), np.bool_)  # two free variables share a factor
    for v in range(n):
        if roles[v] != IRRELEVANT:
            for k in range(starts[v], starts[v + 1]):
                for j in range(starts[v], k):
                    if roles[families[k]] < 0 and roles[families[j]] < 0:
                        a, b = place[families[k]], place[families[j]]
                        linked[a, b] = linked[b, a] = True

    order, near = np.zeros(m, np.int64), np.zeros(m, np.int64)
    cost = np.zeros(m, np.float64)  # 0: to be worked out; infinite: gone, or asked about
    steps, work = 0, 0.0
    while work <= MOST_WORK:
        best = -1
        for a in range(m):
            if cost[a] == 0 and roles[free[a]] == HIDDEN:
                count, cells = _neighbours(a, linked, near, free, sizes)
                cost[a] = _new_links(linked, near, count) + 1 - 0.5 / cells
            if 0 < cost[a] < (np.inf if best < 0 else cost[best]):
                best = a
        if best < 0:
            break
        count, cells = _neighbours(best, linked, near, free, sizes)
        for i in range(count):
            for j in range(count):
                linked[near[i], near[j]] = i != j
            linked[near[i], best], cost[near[i]] = False, 0.0
        order[steps], cost[best] = free[best], np.inf
        steps, work = steps + 1, work + cells
    return order[:steps], work


@formula
def _neighbours(a: int, linked: Mask, near: Ints, free: Ints, sizes: Ints) -> tuple[int, float]:
    """List a's neighbours in `near`. Returns how many, and the cells of a table over them and a."""
    count, cells = 0, 1.0 * sizes[free[a]]
    for b in range(len(linked)):
        if linked[a, b]:
            near[count] = b
            count, cells = count + 1, cells * sizes[free[b]]
    return count, cells


@formula
def _new_links(linked: Mask, near: Ints, count: int) -> int:
    if count >= _CROWD:
        return count * count
    new = 0
    for i in range(count):
        for j in range(i):
            new += not linked[near[i], near[j]]
    return new


@kernel
def eliminate(
    order: Ints, asked: Ints, roles: Ints, sizes: Ints, families: Ints, starts: Ints,
    logs: Floats, offsets: Ints,
) -> tuple[Floats, float]:  # fmt: skip
    """P(asked | evidence), flat, and log P(evidence). `logs[offsets[v]:]` is the table of v."""
    n, last = len(roles), len(order)
    rank = np.zeros(n, np.int64)  # how many steps before the last a variable goes
    for step in range(last):
        rank[order[step]] = last - step
    axes = [families[starts[v] : starts[v + 1]] for v in range(n)]
    factors = [logs[offsets[v] : offsets[v + 1]] for v in range(n)]
    due = np.zeros(n + last, np.int64)  # a factor is used when the first of its variables goes
    for v in range(n):
        due[v] = -1 if roles[v] == IRRELEVANT else _first(axes[v], rank)

    seen, step = np.zeros(n, np.int64), 0
    while True:
        scope, width, cells = np.zeros(_CROWD, np.int64), 0, 1
        for v in order[step : step + 1] if step < last else asked:
            scope[width], seen[v] = v, step + 1
            width, cells = width + 1, cells * sizes[v]
        for f in range(n + step):
            if due[f] == last - step:
                for v in axes[f]:
                    if roles[v] < 0 and seen[v] <= step:
                        scope[width], seen[v] = v, step + 1
                        width, cells = width + 1, cells * sizes[v]
        product, index = np.zeros(cells, np.float64), np.zeros(cells, np.int64)
        for f in range(n + step):
            if due[f] == last - step:
                _multiply(product, scope[:width], factors[f], axes[f], roles, sizes, index)
        summed = _sum_out(product, sizes[scope[0]] if step < last else cells)
        if step == last:
            for j in range(cells):
                product[j] = np.exp(product[j] - summed[0])
            return product, summed[0]
        axes.append(scope[1:width])
        factors.append(summed)
        due[n + step] = _first(scope[1:width], rank)
        step += 1


@formula
def _first(axes: Ints, rank: Ints) -> int:
    highest = 0
    for v in axes:
        highest = max(highest, rank[v])
    return highest


@formula
def _multiply(
    product: Floats, scope: Ints, factor: Floats, axes: Ints, roles: Ints, sizes: Ints, index: Ints
) -> None:
    """Multiply each cell by the cell of `factor` that agrees with it and with the evidence."""
    index[0], filled = 0, 1
    for v in axes:
        index[0] = index[0] * sizes[v] + max(roles[v], 0)
    for k in range(len(scope) - 1, -1, -1):
        stride = 0  # how far one state of scope[k] moves in the factor
        for v in axes:
            stride = 1 if v == scope[k] else stride * sizes[v]
        for j in range(filled * (sizes[scope[k]] - 1)):
            index[filled + j] = index[j] + stride
        filled *= sizes[scope[k]]
    for j in range(filled):
        product[j] += factor[index[j]]


@formula
def _sum_out(product: Floats, states: int) -> Floats:
    """Sum over the first axis: log Σ exp, taken about the largest term."""
    summed = np.zeros(len(product) // states, np.float64)
    for j in range(len(summed)):
        top, total = product[j], 1.0
        for s in range(1, states):
            term = product[s * len(summed) + j]
            if term > top:
                top, total = term, 1 + total * np.exp(top - term)
            elif term > -np.inf:
                total += np.exp(term - top)
        summed[j] = top + np.log(total)
    return summed
