"""What evidence does to every variable of a net."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np
import pandas as pd

from engine.arrays import Floats
from engine.probability.d_separation import witnesses
from engine.probability.network import BayesNet, Evidence

NOTICEABLE = 0.005  # a smaller change of probability is not worth a sentence


@dataclass(frozen=True)
class ExplainingAway:
    """Evidence on a common effect raised one cause, and news of a rival cause took that back."""

    cause: str
    state: str
    rival: str
    effect: str
    prior: float
    raised: float  # given all the evidence but the rival
    lowered: float  # given the rival too


@dataclass(frozen=True, eq=False)
class Beliefs:
    net: BayesNet
    evidence: dict[str, str]
    prior: dict[str, Floats]
    posterior: dict[str, Floats]
    log_evidence: float  # ln P(evidence)
    explained_away: ExplainingAway | None

    def rise(self, preferred: str) -> tuple[str, str, float, float] | None:
        """The state that gained most, of `preferred` if that moved, with before and after."""
        rises = [
            (v, state, float(before), float(after))
            for v, own in self.posterior.items()
            for state, before, after in zip(self.net.states[v], self.prior[v], own, strict=True)
            if v not in self.evidence and after - before > NOTICEABLE
        ]
        return max(rises, key=lambda r: (r[0] == preferred, r[3] - r[2]), default=None)

    def numbers(self) -> pd.DataFrame:
        rows = [
            (v, *cells)
            for v, own in self.posterior.items()
            for cells in zip(self.net.states[v], self.prior[v], own, strict=True)
        ]
        return pd.DataFrame(rows, columns=["variable", "state", "prior", "posterior"])


def beliefs(net: BayesNet, evidence: Evidence, variables: Iterable[str] | None = None) -> Beliefs:
    """The distribution of each variable (by default, of all) before and after the evidence."""
    seen, names = net.observed(evidence), net.named(net if variables is None else variables)
    prior, posterior = net.posteriors(names), net.posteriors(names, seen)
    cases = _explained_away(net, seen, prior, posterior)
    best = max(cases, key=lambda case: case.raised - case.lowered, default=None)
    return Beliefs(net, seen, prior, posterior, net.log_probability(seen), best)


def _explained_away(
    net: BayesNet, seen: dict[str, str], prior: dict[str, Floats], posterior: dict[str, Floats]
) -> Iterator[ExplainingAway]:
    informed = witnesses(net.parents, seen)
    triples = (
        (cause, effect, rival)
        for rival in reversed(seen)
        for effect in net.children[rival]
        for cause in net.parents[effect]
        if effect in informed and cause in posterior and cause not in seen
    )
    for cause, effect, rival in islice(triples, 20):
        others = {v: state for v, state in seen.items() if v != rival}
        raised = net.posterior([cause], others).values
        # The rival's own state must have become likelier too, or it explains nothing.
        k = net.states[rival].index(seen[rival])
        if net.posterior([rival], others).values[k] <= net.posterior([rival]).values[k]:
            continue
        taken_back = np.minimum(raised - prior[cause], raised - posterior[cause])
        if taken_back[i := int(taken_back.argmax())] > NOTICEABLE:
            numbers = (float(p[i]) for p in (prior[cause], raised, posterior[cause]))
            yield ExplainingAway(cause, net.states[cause][i], rival, effect, *numbers)
