"""Read a question such as P(Grade=top | Weather, ¬Ill).

    query  = "P(" list [ "|" list ] ")"
    list   = either { "," either }
    either = both { "or" both }
    both   = item { "and" item }
    item   = "not" item | "(" list ")" | name [ ( "=" | "≠" ) name ]

A bare variable ranges over its states, unless they are true/false or yes/no: then it means that
the variable is true, and X=* asks for every state. A bare state stands for Variable=state.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from engine.errors import LabError
from engine.probability.events import And, Event, Is, Not, Or, mentioned
from engine.probability.notation import WORD, find, listed, matches, spell, spell_probability

MAX_LENGTH = 50_000
MAX_DEPTH = 40

_TOKEN = re.compile(
    r"""(?P<quoted>"(?:[^"]|"")*+"|'(?:[^']|'')*+'|“[^”]*”|‘[^’]*’)"""
    rf"|(?P<word>{WORD})|(?P<sign>[=!]=|&&|\|\||\S)"
)
_SYNONYMS = {
    **dict.fromkeys(["and", "&", "&&", "∧", "∩"], "and"),
    **dict.fromkeys(["or", "||", "∨", "∪"], "or"),
    **dict.fromkeys(["not", "¬", "!", "~"], "not"),
    **{"==": "=", "!=": "≠", "*": "*", "∣": "|"},
}
_TRUTHS = {"true": "false", "yes": "no", "t": "f"}


@dataclass(frozen=True)
class Query:
    """P(targets, events | given, conditions). Targets and given range over all their states."""

    targets: tuple[str, ...] = ()
    events: tuple[Event, ...] = ()
    given: tuple[str, ...] = ()
    conditions: tuple[Event, ...] = ()

    @property
    def variables(self) -> tuple[str, ...]:
        """Every variable mentioned. Their joint is all that the answer needs."""
        left, right = mentioned(And(self.events)), mentioned(And(self.conditions))
        return tuple(dict.fromkeys([*self.targets, *left, *self.given, *right]))

    def text(self, states: Mapping[str, Sequence[str]]) -> str:
        """The query spelt out, such that it reads back the same."""
        return spell_probability(*self.sides(states))

    def sides(self, states: Mapping[str, Sequence[str]]) -> tuple[list[str], list[str]]:
        """What stands left and right of the bar, part by part."""

        def side(variables: tuple[str, ...], events: tuple[Event, ...]) -> list[str]:
            ranging = [spell(v) + "=*" * (true_state(states[v]) is not None) for v in variables]
            return [*ranging, *map(str, events)]

        return side(self.targets, self.events), side(self.given, self.conditions)


def true_state(states: Sequence[str], truths: Mapping[str, str] = _TRUTHS) -> str | None:
    """The state that a bare true/false variable stands for."""
    folded = {state.casefold(): state for state in states}
    found = (folded[yes] for yes, no in truths.items() if {yes, no} == set(folded))
    return next(found, None) if len(states) == 2 else None


def parse_query(text: str, states: Mapping[str, Sequence[str]]) -> Query:
    """The query that `text` asks about variables with these states."""
    if len(text) > MAX_LENGTH:
        raise LabError(f"This query has {len(text):,} characters; the limit is {MAX_LENGTH:,}.")
    return _Parser(text, states).query()


class _Token(NamedTuple):
    kind: str  # "word", "quoted", "end", or the operator itself
    text: str


class _Every(NamedTuple):
    """A variable that ranges over its states."""

    variable: str


_Items = list[Event | _Every]  # all of them hold at once


def _token(match: re.Match[str]) -> _Token:
    text = match[0]
    if match["quoted"]:
        mark = text[0]
        return _Token("quoted", text[1:-1].replace(mark * 2, mark) if mark in "\"'" else text[1:-1])
    if text in "\"'“”‘’":
        raise LabError("A quotation mark has no partner. Put one on each side of the name.")
    return _Token(_SYNONYMS.get(text.lower(), "word" if match["word"] else text), text)


class _Parser:
    def __init__(self, text: str, states: Mapping[str, Sequence[str]]) -> None:
        self.states, self.depth = states, 0
        self.tokens = [*map(_token, _TOKEN.finditer(text)), _Token("end", "")][::-1]

    def take(self, *kinds: str) -> _Token | None:
        return self.tokens.pop() if self.tokens[-1].kind in kinds else None

    def expected(self, what: str) -> LabError:
        kind, text = self.tokens[-1]
        found = "the query ends" if kind == "end" else f"there is “{text[:40]}”"
        return LabError(f"The query needs {what} where {found}.")

    def query(self) -> Query:
        start = self.take("word")
        if not (start and start.text.lower() in ("p", "pr") and self.take("(")):
            example = spell(next(iter(self.states), "X"))
            raise LabError(f"Write the question inside P( ), as in P({example}).")
        targets, events = self.side()
        given, conditions = self.side() if self.take("|") else ((), ())
        if self.take("|"):
            raise LabError("A query has one bar. Separate conditions with commas: P(A | B, C).")
        if not self.take(")"):
            raise self.expected("a closing bracket")
        query = Query(targets, events, given, conditions)
        if self.take("="):
            raise LabError(self.not_an_equation(query))
        if not self.take("end"):
            raise LabError("Ask one question at a time, with nothing after its closing bracket.")
        if both := [v for v in targets if v in given]:
            raise LabError(f"{spell(both[0])} is on both sides of the bar. Remove one of them.")
        return query

    def not_an_equation(self, query: Query) -> str:
        asked = query.text(self.states)
        if ranging := query.targets + query.given:
            name, own = ranging[0], self.states[ranging[0]]
            return (
                f"{asked} is a table with a number for each state of {spell(name)}, so it cannot "
                f"equal one number. Name a state, as in P({Is(name, own[0])}), and leave out the "
                "part after the bracket."
            )
        return f"That is a statement, not a question. Type {asked} alone to find its value."

    def side(self) -> tuple[tuple[str, ...], tuple[Event, ...]]:
        items = self.joined(",", self.either)
        ranging = dict.fromkeys(item.variable for item in items if isinstance(item, _Every))
        return tuple(ranging), tuple(item for item in items if not isinstance(item, _Every))

    def joined(self, separator: str, part: Callable[[], _Items]) -> _Items:
        items = part()
        while self.take(separator):
            items += part()
        return items

    def either(self) -> _Items:
        options = [self.joined("and", self.item)]
        while self.take("or"):
            options.append(self.joined("and", self.item))
        if len(options) == 1:
            return options[0]
        events = map(self.event, options)
        return [Or(tuple(p for e in events for p in (e.parts if isinstance(e, Or) else [e])))]

    def item(self) -> _Items:
        opener = self.take("not", "(")
        if opener is None:
            return [self.comparison()]
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise LabError(f"This query is nested more than {MAX_DEPTH} deep. Simplify it.")
        items: _Items
        if opener.kind == "not":
            items = [Not(self.event(self.item()))]
        else:
            items = self.joined(",", self.either)
            if not self.take(")"):
                raise self.expected("a closing bracket")
        self.depth -= 1
        return items

    def comparison(self) -> Event | _Every:
        name = self.name("a variable")
        sign = self.take("=", "≠")
        if sign is None:
            return self.bare(name)
        variable = find(name, self.states, "variable")
        if sign.kind == "=" and self.take("*"):
            return _Every(variable)
        state = self.name(f"a state of {spell(variable)}", "not")
        event = Is(variable, find(state, self.states[variable], f"state of {spell(variable)}"))
        return event if sign.kind == "=" else Not(event)

    def name(self, what: str, *also: str) -> str:
        if quoted := self.take("quoted"):
            return quoted.text
        words = [word.text for word in iter(lambda: self.take("word", *also), None)]
        if not words:
            raise self.expected(what)
        return " ".join(words)

    def bare(self, name: str) -> Event | _Every:
        if name not in self.states:
            owners = [v for v, own in self.states.items() if name in own]
            if len(owners) == 1:
                return Is(owners[0], name)
            if owners and not matches(name, self.states):
                example = Is(owners[0], name)
                raise LabError(f"{spell(name)} is a state of {listed(owners)}. Write {example}.")
            if not matches(name, self.states):
                known = [*(state for own in self.states.values() for state in own), *self.states]
                return self.bare(find(name, dict.fromkeys(known), "variable or state"))
        variable = find(name, self.states, "variable")
        true = true_state(self.states[variable])
        return _Every(variable) if true is None else Is(variable, true)

    def event(self, items: _Items) -> Event:
        """Under "or" and "not" each item is true or false, so a bare 0/1 variable means 1."""
        events = []
        for item in items:
            if isinstance(item, _Every):
                name, own = item.variable, self.states[item.variable]
                if true_state(own, {"1": "0"}) is None:
                    raise LabError(
                        f"With “or” and “not”, {spell(name)} needs a state, as in "
                        f"{Is(name, own[0])}."
                    )
                item = Is(name, "1")
            events.append(item)
        return events[0] if len(events) == 1 else And(tuple(events))
