"""Are two sets of variables independent, perhaps given a third?"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import prod

import numpy as np
import pandas as pd
from scipy.stats import chi2, random_table

from engine.arrays import Floats
from engine.errors import LabError
from engine.probability.answer import check_joint
from engine.probability.notation import listed, spell, spell_probability
from engine.probability.table import Table

SHUFFLES = 1_999
ROUNDING = 1e-12  # the relative gap that a table of floats may have and still be independent


@dataclass(frozen=True)
class ChiSquare:
    """Pearson's statistic, summed over the conditions. With `shuffled`, p is by simulation."""

    statistic: float
    freedom: int
    p_value: float
    sparse: bool  # some expected count is under 5
    shuffled: bool


@dataclass(frozen=True)
class Independence:
    """P(A, B | C) beside P(A | C) P(B | C)."""

    joint: Table
    product: Table
    names: tuple[str, str]  # of those two
    worst: tuple[int, ...] | None  # the cell where they differ most, if they differ
    test: ChiSquare | None  # for counted data

    @property
    def worst_states(self) -> dict[str, str]:
        cell = zip(self.joint.states.items(), self.worst or (), strict=False)
        return {v: own[i] for (v, own), i in cell}

    def numbers(self) -> pd.DataFrame:
        frame = self.joint.numbers()
        product = self.product.as_floats().values.ravel()
        frame.insert(frame.shape[1], "product of marginals", product, allow_duplicates=True)
        return frame


def independence(
    table: Table,
    first: Sequence[str],
    second: Sequence[str],
    given: Sequence[str] = (),
    seed: int = 0,
) -> Independence:
    """Compare the two cell by cell. Conditions of probability zero say nothing either way."""
    check_joint(table)
    A, B, C = map(table.named, (first, second, given))
    if not A or not B:
        raise LabError("Independence needs at least one variable on each side.")
    if twice := [v for v in table.variables if (A + B + C).count(v) > 1]:
        raise LabError(f"{listed(twice)} can be in only one of the three sets.")
    kept = table.marginal(*A, *B, *C)
    joint = kept.conditional(C)
    product = kept.marginal(*A, *C).conditional(C) * kept.marginal(*B, *C).conditional(C)
    product = Table.unchecked(joint.states, product.spread(joint.variables), C)

    slack = 0 if table.exact else ROUNDING
    pairs = zip(joint.values.flat, product.values.flat, strict=True)
    gaps = [abs(p - q) if abs(p - q) > slack * max(p, q) else 0 for p, q in pairs]
    worst = tuple(map(int, np.unravel_index(gaps.index(max(gaps)), joint.values.shape)))
    test = None
    if kept.counts is not None:
        sizes = [prod(len(table.states[v]) for v in side) for side in (A, B, C)]
        test = chi_square(np.moveaxis(kept.counts.astype(float).reshape(sizes), 2, 0), seed)
    both, left, right = (
        spell_probability(map(spell, side), map(spell, C)) for side in (A + B, A, B)
    )
    return Independence(
        joint, product, (both, f"{left} × {right}"), worst if max(gaps) else None, test
    )


def chi_square(strata: Floats, seed: int = 0) -> ChiSquare:
    """Test a stack of two-way counts. Small counts are compared with shuffles of the rows."""
    tables = [n[n.any(axis=1)][:, n.any(axis=0)] for n in strata]
    tables = [n for n in tables if min(n.shape) > 1]
    expected = [np.outer(n.sum(axis=1), n.sum(axis=0)) / n.sum() for n in tables]

    def pearson(counts: Sequence[Floats]) -> Floats:
        terms = (
            ((n - e) ** 2 / e).sum(axis=(-2, -1)) for n, e in zip(counts, expected, strict=True)
        )
        return np.asarray(sum(terms))

    statistic = float(pearson(tables))
    freedom = sum((len(n) - 1) * (len(n.T) - 1) for n in tables)
    sparse = any(e.min() < 5 for e in expected)
    if not (sparse and strata.sum() <= 1e6 and (strata % 1 == 0).all()):
        p_value = float(chi2.sf(statistic, freedom)) if freedom else 1.0
        return ChiSquare(statistic, freedom, p_value, sparse, shuffled=False)
    rng = np.random.default_rng(seed)
    draws = [random_table.rvs(n.sum(1), n.sum(0), size=SHUFFLES, random_state=rng) for n in tables]
    as_large = int((pearson(draws) >= statistic - 1e-9).sum())
    return ChiSquare(statistic, freedom, (as_large + 1) / (SHUFFLES + 1), sparse, shuffled=True)
