"""Variable elimination as it is done by hand, keeping every factor on the way."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from math import prod
from operator import mul

import pandas as pd

from engine.errors import LabError
from engine.probability.events import Is
from engine.probability.network import BayesNet, Evidence
from engine.probability.notation import spell, spell_probability
from engine.probability.table import Table

MAX_KEPT = 500_000  # cells, over all the steps
LEAST_LOG_EVIDENCE = -600.0  # below this, plain floats underflow


@dataclass(frozen=True, eq=False)
class Factor:
    name: str  # such as "P(JohnCalls=yes | Alarm)" or "f1(Alarm)"
    table: Table


@dataclass(frozen=True, eq=False)
class Step:
    """Multiply `inputs`, then sum out `variable`. The last step has none, and normalises."""

    variable: str | None
    inputs: list[Factor]
    product: Table
    result: Factor

    def __str__(self) -> str:
        terms = " × ".join(
            [factor.name for factor in self.inputs[:6]] + ["…"] * (len(self.inputs) > 6)
        )
        if self.variable is None:
            return f"{self.result.name} ∝ {terms}"
        return f"{self.result.name} = Σ over {spell(self.variable)} of {terms}"


@dataclass(frozen=True, eq=False)
class Elimination:
    variable: str
    evidence: dict[str, str]
    steps: list[Step]
    dropped: list[str]  # their tables sum to 1, so they are never touched
    brute_force: int  # cells in one table over every unobserved variable

    @property
    def largest(self) -> int:
        return max(step.product.values.size for step in self.steps)

    @property
    def posterior(self) -> Table:
        return self.steps[-1].result.table

    def numbers(self) -> pd.DataFrame:
        rows = [
            (k + 1, step.result.name, ", ".join(map(str, map(Is, where, where.values()))), p)
            for k, step in enumerate(self.steps)
            for where, p in zip(
                step.result.table.assignments(), step.result.table.values.flat, strict=True
            )
        ]
        return pd.DataFrame(rows, columns=["step", "factor", "cell", "value"])


def eliminate_stepwise(
    net: BayesNet, variable: str, evidence: Evidence, first: Sequence[str] = ()
) -> Elimination:
    """P(variable | evidence). Hidden variables in `first` go first; the rest in a good order."""
    (asked,), seen = net.named([variable]), net.observed(evidence)
    if asked in seen:
        raise LabError(f"{spell(asked)} is observed, so it is known. Ask about another variable.")
    net.posterior([asked], seen)  # refuses evidence that is impossible
    if net.log_probability(seen) < LEAST_LOG_EVIDENCE:
        raise LabError("With this much evidence the factors are too small to write. Remove some.")
    needed = net.ancestral([asked, *seen])
    hidden = [v for v in needed if v != asked and v not in seen]
    preferred = [*net.named(first), *net.elimination_order([asked], seen), *hidden]
    order = [v for v in dict.fromkeys(preferred) if v in hidden]

    factors = [_observed(net, v, seen) for v in needed]
    steps, kept = list[Step](), 0
    for v in order:
        inputs = [factor for factor in factors if v in factor.table.states]
        kept += prod(len(net.states[u]) for u in {u for f in inputs for u in f.table.states})
        if kept > MAX_KEPT:
            raise LabError(
                f"These steps have at least {kept:,} cells, and the limit for showing them is "
                f"{MAX_KEPT:,}. Try less evidence or another order."
            )
        product = reduce(mul, (factor.table for factor in inputs))
        summed = product.sum_out(v)
        result = Factor(f"f{len(steps) + 1}({', '.join(map(spell, summed.states))})", summed)
        factors = [factor for factor in factors if factor not in inputs] + [result]
        steps.append(Step(v, inputs, product, result))

    product = reduce(mul, (factor.table for factor in factors))
    name = spell_probability([spell(asked)], ["evidence"] * bool(seen))
    steps.append(Step(None, factors, product, Factor(name, product.normalise(()))))
    brute_force = prod(len(own) for v, own in net.states.items() if v not in seen)
    return Elimination(asked, seen, steps, [v for v in net if v not in needed], brute_force)


def _observed(net: BayesNet, v: str, seen: Evidence) -> Factor:
    """The table of v, cut down to the cells that agree with the evidence."""
    *parents, own = (str(Is(u, seen[u])) if u in seen else spell(u) for u in net[v].states)
    return Factor(spell_probability([own], parents), net[v].as_floats().restrict(seen))
