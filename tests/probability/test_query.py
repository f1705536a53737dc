"""The query parser: what it reads, what it refuses, and that it reads back what it writes."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.errors import LabError
from engine.probability.events import And, Is, Not, Or
from engine.probability.notation import quoted
from engine.probability.query import Query, parse_query
from engine.probability.table import Table

STATES = {
    "Rain": ("true", "false"),
    "Wet": ("no", "yes"),
    "X": ("x1", "x2", "both"),
    "mail kind": ("not spam", "a, b", "both", "≤2.5"),
}
RAIN, WET = Is("Rain", "true"), Is("Wet", "yes")

names = st.text(max_size=5) | st.sampled_from(["or", "NOT", "*", "a b", "it's", "1", "01", "P"])
own_states = st.lists(names, min_size=1, max_size=3, unique=True) | st.just(["yes", "no"])
variables = st.dictionaries(names, own_states, min_size=1, max_size=3)


def events(states):
    def compound(parts):
        several = st.lists(parts, min_size=2, max_size=3).map(tuple)
        return parts.map(Not) | several.map(And) | several.map(Or)

    simple = st.sampled_from([Is(v, state) for v in states for state in states[v]])
    return st.recursive(simple, compound, max_leaves=5)


def is_true(event, cell):
    match event:
        case Is():
            return cell[event.variable] == event.state
        case Not():
            return not is_true(event.part, cell)
    return (all if isinstance(event, And) else any)(is_true(part, cell) for part in event.parts)


@given(variables, st.data())
def test_any_event_with_any_names_has_the_probability_of_its_cells(states, data):
    event, condition = data.draw(events(states)), data.draw(events(states))
    shape = [len(own) for own in states.values()]
    table = Table.from_counts(states, 1 + np.arange(np.prod(shape)) ** 2)
    cells = zip(table.assignments(), table.values.flat, strict=True)
    possible = [(cell, p) for cell, p in cells if is_true(condition, cell)]
    text = f"P({event} | {condition})"
    if not possible:
        with pytest.raises(LabError, match="undefined"):
            table.query(text)
        return
    above = sum((p for cell, p in possible if is_true(event, cell)), Fraction())
    answer = table.query(text)
    assert answer.value == above / sum(p for _, p in possible)
    assert parse_query(answer.text, states) == answer.query


@given(variables)
def test_ranging_variables_read_back(states):
    first, *rest = states
    query = Query((first,), given=tuple(rest))
    assert parse_query(query.text(states), states) == query
    assert parse_query(f"P({quoted(first)} = *)", states).variables == (first,)


pieces = [*STATES, *"()|,=≠¬*\"' “", "x1", "both", "true", " and ", " or ", " not ", "P("]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(pieces) | st.text(max_size=2), max_size=8))
def test_any_text_is_read_or_refused_plainly(parts):
    try:
        query = parse_query(f"P({''.join(parts)})", STATES)
    except LabError as error:
        assert str(error).endswith((".", "?"))
    else:
        assert parse_query(query.text(STATES), STATES) == query


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("p( wet|RAIN )", Query(events=(WET,), conditions=(RAIN,))),
        ("Pr(Wet & !Rain)", Query(events=(WET, Not(RAIN)))),
        ("P(Wet ∪ Rain != true)", Query(events=(Or((WET, Not(RAIN))),))),
        ("P(X and mail kind)", Query(("X", "mail kind"))),
        ("P(mail kind = not spam)", Query(events=(Is("mail kind", "not spam"),))),
        ("P(“mail kind”='a, b')", Query(events=(Is("mail kind", "a, b"),))),
        ("P(mail kind=≤2.5 | X)", Query(events=(Is("mail kind", "≤2.5"),), given=("X",))),
    ],
)
def test_spellings(text, expected):
    assert parse_query(text, STATES) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("P(Rian)", "Did you mean Rain"),
        ("P(Wet=yess)", "Did you mean yes"),
        ("P(X=qqq)", "Choose from x1, x2, both"),
        ("P(X) = 0.5", "a number for each state of X"),
        ("P(X=x1) = 0.5", "a statement"),
        ("P(both)", "Write X=both"),
        ("P(X | X)", "both sides"),
        ("P(X | Wet | Rain)", "one bar"),
        ("P(not X)", "needs a state"),
        ("P(X", "closing bracket"),
        ("P()", "needs a variable"),
        ('P("X)', "no partner"),
        ("", "inside P"),
        ("P(X) P(Wet)", "one question"),
        pytest.param("P(" + "(" * 5000, "nested", id="deep"),
        pytest.param("P(" + "X," * 50_000, "100,002 characters", id="long"),
    ],
)
def test_mistakes_are_explained(text, message):
    with pytest.raises(LabError, match=message):
        parse_query(text, STATES)
