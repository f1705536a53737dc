"""Parameter counts of rival models, side by side and as the problem grows."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from engine.errors import LabError
from engine.probability.network import BayesNet
from engine.probability.parameters import (
    Count,
    full_count,
    grouped_count,
    independent_count,
    naive_bayes_count,
    network_count,
)  # fmt: skip

MOST = 1_000  # words or variables


@dataclass(frozen=True, eq=False)
class Comparison:
    """Each model's count, and where there is a size to vary, its count at each of `sizes`."""

    counts: dict[str, Count]
    size: int = 0
    sizes: list[int] = field(default_factory=list)
    curves: dict[str, list[Count]] = field(default_factory=dict)

    def numbers(self) -> pd.DataFrame:
        """The counts are text, since they outgrow any fixed-width integer."""
        rows = [
            (name, size, count.digits, count.working)
            for name, own in self.counts.items()
            for size, count in zip(
                self.sizes or [self.size], self.curves.get(name, [own]), strict=True
            )
        ]
        return pd.DataFrame(rows, columns=["model", "N", "parameters", "working"])


def author_counts(authors: int = 15, vocabulary: int = 3000, words: int = 6) -> Comparison:
    """Models of P(author, word 1, …, word N)."""

    def counts(n: int) -> dict[str, Count]:
        return {
            "Full joint": full_count([authors, *[vocabulary] * n]),
            "Naive Bayes": naive_bayes_count(authors, [vocabulary] * n),
            "Bag of words": naive_bayes_count(authors, [vocabulary]),
            "All independent": independent_count([authors, *[vocabulary] * n]),
        }

    return _growth(counts, words)


def variable_counts(
    variables: int = 10, states: int = 2, group: int = 5, parents: int = 2
) -> Comparison:
    """Models of N like variables. In the net, each has the `parents` before it as its parents."""
    if group < 1 or parents < 0:
        raise LabError("A group needs at least one variable, and parents cannot be negative.")

    def counts(n: int) -> dict[str, Count]:
        names = [*map(str, range(n))]
        arrows = {v: names[max(i - parents, 0) : i] for i, v in enumerate(names)}
        groups = ([states] * min(group, n - i) for i in range(0, n, group))
        return {
            "Full joint": full_count([states] * n),
            "Naive Bayes": naive_bayes_count(states, [states] * (n - 1)),
            "Groups": grouped_count(groups),
            "All independent": independent_count([states] * n),
            "Network": network_count(dict.fromkeys(names, states), arrows),
        }

    return _growth(counts, variables)


def net_counts(net: BayesNet) -> Comparison:
    """A net between the two extremes on the same variables."""
    sizes = [len(own) for own in net.states.values()]
    counts = {
        "Full joint": full_count(sizes),
        "Network": net.parameters,
        "All independent": independent_count(sizes),
    }
    return Comparison(counts, len(net))


def _growth(counts: Callable[[int], dict[str, Count]], size: int) -> Comparison:
    if not 1 <= size <= MOST:
        raise LabError(f"N must be between 1 and {MOST:,}.")
    sizes = sorted({size, *np.linspace(1, max(size, 12), 20).round().astype(int).tolist()})
    rows = [counts(n) for n in sizes]
    curves = {name: [row[name] for row in rows] for name in rows[0]}
    return Comparison(rows[sizes.index(size)], size, sizes, curves)
