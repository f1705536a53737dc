"""What follows from a joint table: the chain rule, Bayes' rule, a classifier, Simpson's paradox."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from operator import mul

import numpy as np
import pandas as pd

from engine.errors import LabError
from engine.probability.answer import answer, check_joint
from engine.probability.events import Event, Is, Mask, Not
from engine.probability.notation import Number, find, spell, spell_probability
from engine.probability.query import Query
from engine.probability.table import Cells, Table


@dataclass(frozen=True)
class Chain:
    """P(A) P(B | A) P(C | A, B) …, and what those factors multiply to."""

    factors: dict[str, Table]  # by name, such as "P(B | A)"
    product: Table
    gap: Number  # the most by which a cell of the product differs from the joint

    def numbers(self) -> pd.DataFrame:
        return self.product.numbers()


def chain_rule(joint: Table, order: Sequence[str]) -> Chain:
    """Factorise the joint of `order`, and multiply it out again."""
    check_joint(joint)
    names = joint.named(order)
    if not names:
        raise LabError("The chain rule needs at least one variable.")
    factors = {}
    for i, name in enumerate(names):
        title = spell_probability([spell(name)], map(spell, names[:i]))
        factors[title] = joint.marginal(*names[: i + 1]).conditional(names[:i])
    # A factor is undefined only where an earlier one is zero, so any value will do there.
    whole = reduce(mul, (Table.unchecked(f.states, _or_zero(f), f.given) for f in factors.values()))
    original = joint.marginal(*(v for v in joint.variables if v in names))
    product = whole.marginal(*original.variables)
    return Chain(factors, product, np.abs(product.values - original.values).max())


@dataclass(frozen=True)
class Bayes:
    """The terms of Bayes' rule for a hypothesis H and evidence E."""

    hypothesis: Is
    observed: Is
    prior: Number  # P(H)
    likelihood: Number  # P(E | H)
    false_alarms: Number  # P(E | not H)

    @property
    def hits(self) -> Number:
        return self.likelihood * self.prior

    @property
    def evidence(self) -> Number:
        return self.hits + self.false_alarms * (1 - self.prior)

    @property
    def posterior(self) -> Number:
        return self.hits / self.evidence

    def numbers(self) -> pd.DataFrame:
        terms = ["prior", "likelihood", "false_alarms", "evidence", "posterior"]
        return pd.DataFrame({"term": terms, "value": [float(getattr(self, t)) for t in terms]})


def bayes_rule(joint: Table, hypothesis: Is, observed: Is) -> Bayes:
    H, E = _known(joint, hypothesis), _known(joint, observed)
    if H.variable == E.variable:
        raise LabError("The hypothesis and the evidence must be about different variables.")

    def P(event: Event, *conditions: Event) -> Number:
        return answer(Query(events=(event,), conditions=conditions), joint).value

    P(H, E)  # refuses evidence that cannot happen
    if P(H) in (0, 1):
        raise LabError(f"P({H}) is {P(H)}, so no evidence can change it. Choose another.")
    return Bayes(H, E, P(H), P(E, H), P(E, Not(H)))


@dataclass(frozen=True)
class Decisions:
    """The likeliest label for each setting of what is observed. The label's axis is the second."""

    label: str
    observed: tuple[str, ...]
    posterior: Table
    chosen: Mask
    errors: dict[tuple[str, ...], Number]  # by what is observed

    def numbers(self) -> pd.DataFrame:
        rows = [(", ".join(seen), float(error)) for seen, error in self.errors.items()]
        return pd.DataFrame(rows, columns=["observed", "error"])


def decide(joint: Table, label: str, observed: Sequence[str]) -> Decisions:
    """Classify with the table. Evidence that is missing is summed out; ties go to the first."""
    check_joint(joint)
    (label,) = joint.named([label])
    seen = tuple(v for v in joint.variables if v in joint.named(observed) and v != label)
    features = tuple(v for v in joint.variables if v != label)

    def error(variables: tuple[str, ...]) -> Number:
        cells = joint.marginal(label, *variables).values
        wrong: Number = cells.sum() - np.sum(cells.max(axis=0))
        return wrong

    kept = joint.marginal(*seen[:1], label, *seen[1:])
    axis, chosen = kept.variables.index(label), np.zeros(kept.values.shape, dtype=bool)
    np.put_along_axis(chosen, kept.values.argmax(axis, keepdims=True), True, axis)
    subsets = sorted(dict.fromkeys([(), *((v,) for v in features), seen, features]), key=len)
    errors = {variables: error(variables) for variables in subsets}
    return Decisions(label, seen, kept.conditional(seen), chosen & (kept.values > 0), errors)


@dataclass(frozen=True)
class Comparison:
    """An outcome's rate in two groups: overall, and within each state of a third variable."""

    outcome: Is
    groups: tuple[Is, Is]
    split: str
    strata: tuple[str, ...]
    overall: Cells  # P(outcome | group)
    within: Cells  # P(outcome | group, stratum), NaN where a group has nobody
    shares: Cells  # P(stratum | group)
    adjusted: Cells  # the rates if both groups had the same mix of the strata that they share

    @property
    def leads(self) -> list[int]:
        """How many strata each group leads in."""
        pairs = list(zip(*self.within, strict=True))
        return [sum(a > b for a, b in pairs), sum(b > a for a, b in pairs)]

    @property
    def reversed(self) -> bool:
        """Whether the group that leads overall trails once the mix is the same."""
        (a, b), (c, d) = self.overall, self.adjusted
        return bool((a - b) * (c - d) < 0)

    def numbers(self) -> pd.DataFrame:
        rates = np.column_stack([self.within, self.overall, self.adjusted]).astype(float)
        columns = {f"rate for {group}": row for group, row in zip(self.groups, rates, strict=True)}
        return pd.DataFrame({"stratum": [*self.strata, "overall", "same mix"], **columns})


def compare_groups(joint: Table, outcome: Is, groups: tuple[Is, Is], split: str) -> Comparison:
    """Simpson's paradox is a comparison whose `reversed` is true."""
    outcome, first, second = (_known(joint, event) for event in (outcome, *groups))
    (split,) = joint.named([split])
    if first == second or first.variable != second.variable:
        raise LabError("Compare two different states of one variable.")
    if len({outcome.variable, first.variable, split}) < 3:
        raise LabError("The outcome, the groups and the split need three different variables.")

    def each(
        targets: tuple[str, ...], events: tuple[Event, ...], given: tuple[str, ...] = ()
    ) -> Cells:
        asked = (Query(targets, events, given, (group,)) for group in (first, second))
        return np.array([answer(query, joint).values[()] for query in asked])

    within, shares = each((), (outcome,), (split,)), each((split,), ())
    shared = (shares > 0).all(axis=0)
    if not shared.any():
        raise LabError(f"No state of {split} holds both groups, so they cannot be compared in one.")
    mix = joint.marginal(split).values[shared]
    adjusted = within[:, shared] @ mix / mix.sum()
    overall, strata = each((), (outcome,)), joint.states[split]
    return Comparison(outcome, (first, second), split, strata, overall, within, shares, adjusted)


def _known(joint: Table, event: Is) -> Is:
    (name,) = joint.named([event.variable])
    return Is(name, find(event.state, joint.states[name], f"state of {name}"))


def _or_zero(table: Table) -> Cells:
    return np.where(table.values == table.values, table.values, 0)
