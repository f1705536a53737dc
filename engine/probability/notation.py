"""How names and probabilities are looked up and written down."""

import re
from collections.abc import Collection, Iterable, Mapping
from difflib import get_close_matches
from fractions import Fraction
from math import isnan

from engine.errors import LabError

Number = Fraction | float

WORD = r"""[^\s()|∣,=≠!¬~&∧∨∩∪"“”'‘’][^\s()|∣,=≠!¬~&∧∨∩∪"“”]*"""
KEYWORDS = ("and", "or", "not")
_DECIMAL = r"(?:[0-9]{1,70}(?:\.[0-9]{0,70})?|\.[0-9]{1,70})(?:[eE][+-]?[0-9]{1,3})?"
_NUMBER = re.compile(rf"(?P<above>[+-]?{_DECIMAL})(?: ?/ ?(?P<below>{_DECIMAL}))?(?P<per> ?%)?")


def matches(name: object, names: Collection[str]) -> list[str]:
    """The name itself, or else those that differ from it only in capitals."""
    text = str(name)
    return [text] if text in names else [n for n in names if n.casefold() == text.casefold()]


def find(name: object, names: Collection[str], kind: str) -> str:
    """The one of `names` that is meant, or a message that offers the nearest."""
    if len(found := matches(name, names)) == 1:
        return found[0]
    typed, folded = str(name)[:60], {n.casefold(): n for n in names}
    near = get_close_matches(typed.casefold(), folded, 1, cutoff=0.4)
    hint = f"Did you mean {spell(folded[near[0]])}?" if near else f"Choose from {listed(names)}."
    raise LabError(f"There is no {kind} called {spell(typed)}. {hint}")


def listed(names: Iterable[str], most: int = 8) -> str:
    spelt = [spell(name) for name in names]
    return ", ".join(spelt[:most]) + (f" and {len(spelt) - most:,} more" * (len(spelt) > most))


def spell(name: str) -> str:
    """A name as it is typed in a query: in quotes if it is odd."""
    words = name.split(" ")
    plain = all(re.fullmatch(WORD, w) and w.lower() not in (*KEYWORDS, "*") for w in words)
    return name if plain else quoted(name)


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def spell_assignment(states: Mapping[str, str]) -> str:
    return ", ".join(f"{spell(name)}={spell(state)}" for name, state in states.items())


def spell_probability(left: Iterable[str], right: Iterable[str] = ()) -> str:
    """P(left | right), from parts that are already spelt."""
    event, condition = (", ".join(filter(None, side)) for side in (left, right))
    return f"P({event} | {condition})" if condition else f"P({event})"


def decimal(value: Number, digits: int = 4) -> str:
    """Rounded, but never to 0 or 1 when it is neither."""
    if isnan(value):
        return "undefined"
    texts = (f"{float(value):.{d}g}" for d in range(digits, 13))
    return next((text for text in texts if text != "1"), "1")


def brief(value: Number, over: int | None = None) -> str:
    """A short decimal if that is exact, else a short fraction, else a rounded decimal.

    With `over`, a count out of that many.
    """
    if isinstance(value, Fraction):
        if over:
            return f"{value * over}/{over}"
        if 10**6 % value.denominator == 0:
            return f"{float(value):.15g}"
        if value.denominator < 10**5:
            return str(value)
    return decimal(value)


def in_full(value: Number) -> str:
    """The exact fraction and its decimal, as in "15/16 = 0.9375" or "1/3 ≈ 0.3333"."""
    if not isinstance(value, Fraction) or value.denominator > 10**18:
        return decimal(value)
    if value.denominator == 1:
        return str(value)
    ends = 10**6 % value.denominator == 0
    return f"{value} = {brief(value)}" if ends else f"{value} ≈ {decimal(value)}"


def exactly(value: Fraction) -> str:
    """Text that `read_number` reads back as the same number."""
    short = brief(value)
    return short if Fraction(short) == value else str(value)


def read_number(text: str, what: str) -> Fraction:
    """A decimal, fraction, percentage or count, read exactly. `what` names it in a message."""
    typed = text.strip().replace("−", "-")
    if not (match := _NUMBER.fullmatch(typed)) or not Fraction(match["below"] or 1):
        raise LabError(f"{what} is “{typed[:30]}”. Write a number such as 0.15, 1/6 or 42.")
    value = Fraction(match["above"]) / Fraction(match["below"] or 1) / (100 if match["per"] else 1)
    if value < 0:
        raise LabError(f"{what} is {typed}. It cannot be negative.")
    if value > 1e100:
        raise LabError(f"{what} is {typed}, which is too large.")
    return value
