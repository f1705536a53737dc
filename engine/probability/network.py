"""A Bayes net: a table for each variable, given its parents."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from math import inf, prod
from operator import mul
from os import PathLike

import numpy as np

from engine.arrays import Floats, Ints
from engine.errors import LabError
from engine.lazy import cached_property
from engine.probability import bif, d_separation
from engine.probability.answer import Answer, Step, answer
from engine.probability.conditionals import checked, child, parents_first
from engine.probability.elimination import ASKED, HIDDEN, MOST_WORK, eliminate, plan
from engine.probability.events import Is
from engine.probability.notation import find, listed, spell
from engine.probability.parameters import Count, network_count, table_count
from engine.probability.propagation import propagate
from engine.probability.query import Query, parse_query
from engine.probability.table import EXACT_CELLS, Table, check_size
from engine.progress import report

Evidence = Mapping[str, str]
FEW_POSTERIORS = 48  # up to this many, one elimination each is the quicker way


class BayesNet(Mapping[str, Table]):
    """A mapping from each variable to its table, whose axes are its parents and then itself.

    >>> rain = Table({"Rain": ["yes", "no"]}, ["0.2", "0.8"])
    >>> wet = Table({"Rain": ["yes", "no"], "Wet": ["yes", "no"]},
    ...             [["0.9", "0.1"], ["0.1", "0.9"]], given=["Rain"])
    >>> BayesNet([rain, wet]).query("P(Rain | Wet)").value
    Fraction(9, 13)
    """

    def __init__(self, tables: Iterable[Table] | Mapping[str, Table], name: str = "net") -> None:
        self.name, self.notes = name, list[str]()  # notes: what reading a file had to assume
        own: dict[str, Table] = {}
        for table in tables.values() if isinstance(tables, Mapping) else tables:
            if child(table) in own:
                raise LabError(f"{spell(child(table))} has two tables. Keep one of them.")
            own[child(table)] = table
        bif.check_variables(len(own))
        self.states = {v: table.states[v] for v, table in own.items()}
        self.parents = {v: table.given for v, table in own.items()}
        self.children: dict[str, list[str]] = {v: [] for v in own}
        for v, parents in self.parents.items():
            for parent in parents:
                if parent not in own:
                    raise LabError(f"{spell(parent)}, a parent of {spell(v)}, has no table.")
                self.children[parent].append(v)
        self.order = parents_first(self.parents)
        self._tables = {v: checked(table, self.states) for v, table in own.items()}

        # The same net as arrays, for `elimination`.
        self._number = {v: i for i, v in enumerate(self.order)}
        ordered = [self._tables[v] for v in self.order]
        sizes = np.array([len(self.states[v]) for v in self.order])
        self._roles = np.where(sizes > 1, HIDDEN, 0)  # a variable with one state is always in it
        families = np.array([self._number[v] for table in ordered for v in table.states])
        self._graph = (sizes, families, np.cumsum([0, *(t.values.ndim for t in ordered)]))
        with np.errstate(divide="ignore"):
            logs = np.log(np.concatenate([t.as_floats().values.ravel() for t in ordered]))
        self._cells = (logs, np.cumsum([0, *(t.values.size for t in ordered)]))

    @classmethod
    def read_bif(cls, source: str | PathLike[str] | bytes) -> "BayesNet":
        """Read a path or bytes, in the dialect of bnlearn, JavaBayes or aGrUM."""
        name, tables, notes = bif.read(source)
        net = cls(tables, name)
        net.notes = notes
        return net

    def to_bif(self) -> str:
        return bif.write(self.name, self._tables)

    def __getitem__(self, variable: str) -> Table:
        return self._tables[variable]

    def __iter__(self) -> Iterator[str]:
        return iter(self._tables)

    def __len__(self) -> int:
        return len(self._tables)

    def __repr__(self) -> str:
        return f"BayesNet of {listed(self)}"

    def named(self, variables: Iterable[str]) -> tuple[str, ...]:
        """These variables, each once, or a message that offers the nearest name."""
        names = [variables] if isinstance(variables, str) else variables
        return tuple({find(name, self.states, "variable"): None for name in names})

    def observed(self, evidence: Evidence | None) -> dict[str, str]:
        """The evidence, with every name checked."""
        seen: dict[str, str] = {}
        for name, text in (evidence or {}).items():
            v = find(name, self.states, "variable")
            state = find(text, self.states[v], f"state of {v}")
            if seen.setdefault(v, state) != state:
                raise LabError(f"The evidence gives {spell(v)} two states. Keep one of them.")
        return seen

    @property
    def parameters(self) -> Count:
        """The number of free parameters, with the working."""
        return network_count({v: len(own) for v, own in self.states.items()}, self.parents)

    def parameters_of(self, variable: str) -> Count:
        """The same for one variable's table."""
        *given, own = self[variable].values.shape
        return table_count([own], given)

    @property
    def free_parameters(self) -> int:
        return self.parameters.value

    def posterior(self, variables: Iterable[str], evidence: Evidence | None = None) -> Table:
        """The joint distribution of `variables` given the evidence, as floats."""
        states = {v: self.states[v] for v in self.named(variables)}
        seen, size = self.observed(evidence), check_size(states)
        asked = [v for v in states if v not in seen and len(states[v]) > 1]
        values = self._infer(asked, seen)[0]
        table = np.zeros(size).reshape([len(own) for own in states.values()])
        where = tuple(own.index(seen[v]) if v in seen else slice(None) for v, own in states.items())
        table[where] = values.reshape(table[where].shape)
        return Table.unchecked(states, table)

    def posteriors(
        self, variables: Iterable[str], evidence: Evidence | None = None
    ) -> dict[str, Floats]:
        """Each variable's own distribution given the evidence."""
        names, seen = self.named(variables), self.observed(evidence)
        found: dict[str, Floats] = {}
        if len(names) > FEW_POSTERIORS:
            self._infer([], seen)  # refuses impossible evidence
            order, work = plan(self._roles_for([], seen), *self._graph, True)
            if work <= MOST_WORK:  # else a question about one variable may still drop enough
                fixed = {v: own[0] for v, own in self.states.items() if len(own) == 1} | seen
                found = propagate(self, fixed, [self.order[i] for i in order])
                found |= {
                    v: np.array([s == fixed[v] for s in self.states[v]], float) for v in fixed
                }
        for i, v in enumerate(names):
            if v not in found:
                report(i / len(names), "Working out each posterior")
                found[v] = self.posterior([v], seen).values
        return {v: found[v] for v in names}

    def log_probability(self, evidence: Evidence) -> float:
        """ln P(evidence), which stays finite where the probability itself underflows."""
        return self._infer([], self.observed(evidence), must_be_possible=False)[1]

    def elimination_order(self, variables: Iterable[str], evidence: Evidence) -> list[str]:
        """The hidden variables that matter, in the order in which `posterior` sums them out."""
        order, _ = self._plan(self.named(variables), self.observed(evidence))
        return [self.order[i] for i in order]

    def ancestral(self, variables: Iterable[str]) -> list[str]:
        """These variables and their ancestors. Every other table sums to 1 and drops out."""
        needed = d_separation.witnesses(self.parents, self.named(variables))
        return [v for v in self.order if v in needed]

    def joint(self, variables: Iterable[str] | None = None) -> Table:
        """By brute force: multiply the tables, then add up. Exact if they are."""
        kept = self.named(self if variables is None else variables)
        needed = self.ancestral(kept)
        check_size({v: self.states[v] for v in needed}, what="The joint table")
        return reduce(mul, (self[v] for v in needed), Table({}, 1)).marginal(*kept)

    def query(self, text: str) -> Answer:
        """Answer a question such as "P(lung | xray, ¬smoke)", with the working."""
        query = parse_query(text, self.states)

        def small(variables: Iterable[str]) -> bool:
            return prod(max(len(self.states[v]), 2) for v in variables) <= EXACT_CELLS

        needed = self.ancestral(query.variables)
        if small(needed) and all(self[v].exact for v in needed):
            return answer(query, self.joint(query.variables))
        if small(query.variables):
            return answer(query, self.posterior(query.variables))
        # Too many variables for one table: plain conditions go into the elimination instead.
        seen = {e.variable: e.state for e in query.conditions if isinstance(e, Is)}
        left = [e for e in query.conditions if not isinstance(e, Is) or seen[e.variable] != e.state]
        rest = replace(query, conditions=tuple(left))
        result = answer(rest, self.posterior(rest.variables, seen))
        return _GivenEvidence(rest, result.joint, result.table, query, len(seen))

    def d_separated(self, xs: Iterable[str], ys: Iterable[str], given: Iterable[str] = ()) -> bool:
        """Whether the arrows alone make xs independent of ys once `given` is observed."""
        sets = self._disjoint(xs, ys, given)
        return d_separation.active_path(self.parents, self.children, *sets) is None

    def separation(
        self, xs: Iterable[str], ys: Iterable[str], given: Iterable[str] = ()
    ) -> d_separation.Separation:
        """The same verdict, with the active path or what blocks each path."""
        return d_separation.explain(self.parents, self.children, *self._disjoint(xs, ys, given))

    def _disjoint(
        self, xs: Iterable[str], ys: Iterable[str], given: Iterable[str]
    ) -> tuple[Sequence[str], Sequence[str], Sequence[str]]:
        x, y, z = map(self.named, (xs, ys, given))
        if not x or not y:
            raise LabError("Choose at least one variable for each end of the path.")
        if twice := [v for v in x if v in y] + [v for v in z if v in x + y]:
            raise LabError(
                f"{spell(twice[0])} is chosen twice. The two ends and the observed variables "
                "must all differ."
            )
        return x, y, z

    def _roles_for(self, asked: Sequence[str], seen: Evidence) -> Ints:
        roles = self._roles.copy()
        for v in asked:
            roles[self._number[v]] = ASKED
        for v, state in seen.items():
            roles[self._number[v]] = self.states[v].index(state)
        return roles

    def _plan(self, asked: Sequence[str], seen: Evidence) -> tuple[Ints, Ints]:
        roles = self._roles_for(asked, seen)
        order, work = plan(roles, *self._graph, False)
        if work > MOST_WORK:
            raise LabError(
                f"This question needs factors with at least {work:,.0f} cells in all, and the "
                f"limit is {MOST_WORK:,}. Ask about fewer variables, or remove some arrows."
            )
        return order, roles

    def _infer(
        self, asked: Sequence[str], seen: Evidence, must_be_possible: bool = True
    ) -> tuple[Floats, float]:
        order, roles = self._plan(asked, seen)
        numbers = np.array([self._number[v] for v in asked], dtype=np.int64)
        values, log_total = eliminate(order, numbers, roles, *self._graph, *self._cells)
        if log_total == -inf and must_be_possible:
            spelt = [str(Is(v, state)) for v, state in seen.items()]
            raise LabError(
                f"The evidence {', '.join(spelt[:8])}{', …' * (len(spelt) > 8)} has probability "
                "zero, so the conditional is undefined. Remove some of it."
            )
        return values, log_total


@dataclass(frozen=True, eq=False, repr=False)
class _GivenEvidence(Answer):
    """An answer worked on a table that is already conditioned on the plain evidence."""

    whole: Query
    absorbed: int

    @property
    def text(self) -> str:
        return self.whole.text(self.joint.states)

    @cached_property
    def steps(self) -> list[Step]:
        text = (
            f"Condition on the {self.absorbed:,} observed variables by elimination. "
            "Every probability below is given them."
        )
        rest = Answer(self.query, self.joint, self.table).steps
        return [replace(rest[0], text=text), *rest]
