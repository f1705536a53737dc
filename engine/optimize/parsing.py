"""Read a formula as people write it: x^2, 2x, e^-x, ln x, |x|, sin^2(x), x² + y².

The text is never run as Python. Its length, depth, powers and numbers are all limited, so the
algebra that follows is too.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from typing import NamedTuple, NoReturn

import numpy as np
import sympy

from engine.errors import LabError
from engine.optimize import symbols
from engine.optimize.symbols import FUNCTIONS, NAMES, Expr, Program

LONGEST = 200  # characters
DEEPEST = 8  # brackets, functions and powers inside each other
HIGHEST_POWER = 64
LARGEST = 10**40  # numerator or denominator

BRACKETS = {"(": ")", "[": "]", "{": "}", "|": "|"}
SPELLINGS = str.maketrans("−–×·⋅÷", "--***/")
RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")
LOG_BASE = r"log_?[0-9]+(?=\(|\s+[xy(])"  # log2(x) has a base, but log2x is the log of 2x
WORD = "|".join(sorted([*FUNCTIONS, *NAMES], key=len, reverse=True))
TOKEN = re.compile(
    r"(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[+-]?[0-9]+)?)|(?P<raised>⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]+)"
    rf"|(?P<word>{LOG_BASE}|{WORD})|(?P<mark>\*\*|\S)",
    re.IGNORECASE,
)
HEADING = re.compile(r"\s*(?:[fgJLz]'?\s*(?:\([xy,\s]*\))?|y)\s*=")


class Token(NamedTuple):
    kind: str
    text: str
    at: int


def parse(text: str) -> Expr:
    """One formula in x and y."""
    parser = _Parser(text)
    formula = parser.sum()
    parser.expect("")
    return formula


def parse_vector(text: str) -> list[Expr]:
    """Formulas between commas, with or without brackets around them all."""
    with_brackets = len(text) <= LONGEST and re.fullmatch(r"\s*[(\[](.*,.*)[)\]]\s*", text)
    if with_brackets and _balanced(with_brackets[1]):
        text = with_brackets[1]
    parser = _Parser(text)
    formulas = [parser.sum()]
    while parser.take(","):
        formulas.append(parser.sum())
    parser.expect("")
    return formulas


def _balanced(text: str) -> bool:
    return bool(np.cumsum([(c in "([") - (c in ")]") for c in text]).min() >= 0)


class _Parser:
    """Recursive descent: a sum of products of signed powers of atoms."""

    def __init__(self, text: str) -> None:
        if len(text) > LONGEST:
            raise LabError(f"A formula may have {LONGEST} characters. This has {len(text):,}.")
        if not text.strip():
            raise LabError("Type a formula, such as x^2 + 10y^2.")
        heading = HEADING.match(text)
        found = TOKEN.finditer(text.translate(SPELLINGS), heading.end() if heading else 0)
        self.tokens = [Token(str(m.lastgroup), m[0].lower(), m.start()) for m in found]
        self.tokens.append(Token("end", "", len(text)))
        self.text, self.position = text, 0
        self.open: list[str] = []  # what the next token is inside

    def sum(self) -> Expr:
        total = self.product()
        while sign := self.take("+", "-"):
            term = self.product()
            total = self.checked(total + term if sign.text == "+" else total - term, sign)
        return total

    def product(self) -> Expr:
        result = self.signed()
        while (mark := self.take("*", "/")) or self.starts_factor():
            token = mark or self.next
            if token.kind == "number" and self.tokens[self.position - 1].text not in ")]}":
                self.fail("Put an operator such as * or ^ before this number", token)
            factor = self.signed()
            result = self.checked(result / factor if token.text == "/" else result * factor, token)
        return result

    def signed(self) -> Expr:
        sign = 1
        while mark := self.take("+", "-"):
            sign = -sign if mark.text == "-" else sign
        return sign * self.raised(self.atom(), self.next, self.exponent())

    def exponent(self) -> Expr | None:
        if self.next.kind == "raised":
            return sympy.Integer(self.advance().text.translate(RAISED))
        if not self.take("^", "**"):
            return None
        with self.inside("^"):
            return self.signed()

    def raised(self, base: Expr, mark: Token, exponent: Expr | None) -> Expr:
        if exponent is None:
            return base
        if base == symbols.e:
            return self.checked(symbols.exp(exponent), mark)
        whole = exponent.is_Integer and abs(exponent) <= HIGHEST_POWER
        return self.checked(base**exponent if whole else symbols.power(base, exponent), mark)

    def atom(self) -> Expr:
        token = self.advance()
        if token.kind == "number":
            if abs(int(token.text.partition("e")[2] or 0)) > 40:
                self.fail("This number has too many digits", token)
            return self.checked(sympy.Rational(token.text), token)
        if token.text in NAMES:
            return NAMES[token.text]
        if token.text in FUNCTIONS:
            return self.call(token)
        if token.kind == "word":  # log10, log_2
            base = sympy.Integer(token.text.lstrip("log_"))
            if base < 2:
                self.fail("A logarithm's base must be 2 or more", token)
            return self.call(token._replace(text="log"), 1 / symbols.ln(base))
        if token.text not in BRACKETS:
            self.unexpected(token, "A number, x, y or a bracket is needed")
        with self.inside(token.text):
            inner = self.sum()
        self.expect(BRACKETS[token.text])
        return symbols.absolute(inner) if token.text == "|" else inner

    def call(self, name: Token, factor: Expr = 1) -> Expr:
        function, mark, exponent = FUNCTIONS[name.text], self.next, self.exponent()
        if exponent is not None and not (exponent.is_Integer and exponent > 0):
            self.fail("Put this power after the function's brackets", mark)
        with self.inside("("):
            if self.take("("):
                arguments = [self.sum()]
                while self.take(","):
                    arguments.append(self.sum())
                self.expect(")")
            elif self.next.kind == "number" and self.tokens[self.position + 1].text == "(":
                self.fail(f"Put brackets around all that {name.text} applies to", self.next)
            else:  # ln x, sin 2x
                arguments = [self.signed()]
                while self.next.text in NAMES:
                    arguments[0] = self.checked(arguments[0] * self.signed(), name)
        if len(arguments) not in function.nargs:
            count = "one value" if 1 in function.nargs else "two values, with a comma between"
            self.fail(f"{name.text} takes {count}", name)
        return self.raised(self.checked(factor * function(*arguments), name), mark, exponent)

    def starts_factor(self) -> bool:
        if self.next.text == "|":
            return self.open[-1:] != ["|"]
        return self.next.kind in ("number", "word") or self.next.text in BRACKETS

    def checked(self, result: Expr, token: Token) -> Expr:
        """Refuse a result that is undefined, or that would make later steps expensive."""
        if result.has(sympy.zoo, sympy.nan):
            self.fail("This divides by zero", token)
        if any(max(abs(n.p), n.q) > LARGEST for n in result.atoms(sympy.Rational)):
            self.fail("This makes a number with too many digits", token)
        if any(abs(part.exp) > HIGHEST_POWER for part in result.atoms(sympy.Pow)):
            self.fail(f"This makes a power above {HIGHEST_POWER}", token)
        if not result.has(symbols.x, symbols.y):
            with np.errstate(all="ignore"):
                if not np.isfinite(Program([result])([0.0])[0]):
                    self.fail("This number is too large, or undefined", token)
        return result

    @contextmanager
    def inside(self, mark: str) -> Iterator[None]:
        self.open.append(mark)
        if len(self.open) > DEEPEST:
            self.fail(f"Brackets and powers may be {DEEPEST} deep at most", self.next)
        yield
        self.open.pop()

    @property
    def next(self) -> Token:
        return self.tokens[self.position]

    def advance(self) -> Token:
        token = self.next
        self.position += token.kind != "end"
        return token

    def take(self, *texts: str) -> Token | None:
        return self.advance() if self.next.text in texts else None

    def expect(self, text: str) -> None:
        if not self.take(text):
            wanted = f"A closing {text} is needed" if text else f"{self.next.text} does not belong"
            self.unexpected(self.next, wanted)

    def unexpected(self, token: Token, problem: str) -> NoReturn:
        for word in re.finditer(r"[^\W\d_]+", self.text):
            if token.kind == "mark" and word.start() <= token.at < word.end():
                close = get_close_matches(word[0].lower(), FUNCTIONS, 1, 0.7)
                hint = f"Did you mean {close[0]}?" if close else "The variables are x and y."
                self.fail(f"{word[0]} is not known", token._replace(at=word.start()), hint)
        self.fail(problem, token)

    def fail(self, problem: str, token: Token, hint: str = "") -> NoReturn:
        before, after = self.text[: token.at][-20:], self.text[token.at :][:20]
        where = f"character {token.at + 1}: {before} ► {after}"
        raise LabError(f"{problem} ({where.strip()}). {hint}".strip())
