"""Events: statements about variables, each true in some cells of a table and false in the rest."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np
from numpy.typing import NDArray

from engine.probability.notation import spell

Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Is:
    variable: str
    state: str

    def __str__(self) -> str:
        return f"{spell(self.variable)}={spell(self.state)}"


@dataclass(frozen=True)
class Not:
    part: "Event"

    def __str__(self) -> str:
        if isinstance(self.part, Is):
            return f"{spell(self.part.variable)}≠{spell(self.part.state)}"
        return f"not ({self.part})"


@dataclass(frozen=True)
class And:
    parts: tuple["Event", ...]

    def __str__(self) -> str:
        return " and ".join(f"({p})" if isinstance(p, Or) else str(p) for p in self.parts)


@dataclass(frozen=True)
class Or:
    parts: tuple["Event", ...]

    def __str__(self) -> str:
        return " or ".join(f"({p})" if isinstance(p, And) else str(p) for p in self.parts)


Event = Is | Not | And | Or


def mentioned(event: Event) -> Iterator[str]:
    match event:
        case Is(variable, _):
            yield variable
        case Not(part):
            yield from mentioned(part)
        case And(parts) | Or(parts):
            for part in parts:
                yield from mentioned(part)


def holds(event: Event, states: Mapping[str, Sequence[str]]) -> Mask:
    """Where the event is true, ready to broadcast over a table with these states."""
    match event:
        case Is(variable, state):
            shape = [-1 if name == variable else 1 for name in states]
            return np.array([own == state for own in states[variable]]).reshape(shape)
        case Not(part):
            return ~holds(part, states)
        case And(parts):
            everywhere = np.ones([1] * len(states), dtype=bool)
            return reduce(np.logical_and, (holds(part, states) for part in parts), everywhere)
        case Or(parts):
            return reduce(np.logical_or, (holds(part, states) for part in parts))
