"""The Bayesian Interchange Format, as bnlearn, JavaBayes and aGrUM write it.

    network name { property …; }
    variable wet { type discrete [ 2 ] { yes, no }; }
    probability ( wet | rain ) { (yes) 0.9, 0.1; default 0.2, 0.8; }

Commas, quotes and the bar are optional. `table` lists every cell at once, with the child changing
slowest and the last parent fastest. `default` fills the rows that are not listed.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import groupby, product
from os import PathLike
from pathlib import Path
from typing import NamedTuple

import chardet
import numpy as np

from engine.errors import LabError
from engine.probability import conditionals as rules
from engine.probability.notation import find, listed, spell
from engine.probability.table import Table, check_size

MAX_BYTES = 5_000_000
MAX_VARIABLES = 5_000
MAX_CELLS = 500_000  # over all the tables of a file

_END = "end of file"
_WORD = r'(?:[^\s{}()\[\];,|"/]|/(?![/*]))++'
_TOKEN = re.compile(
    r'(?P<comment>//[^\n]*|/\*.*?(?:\*/|\Z))|"(?P<quoted>(?:[^"\\\n]|\\.)*+)"'
    rf'|(?P<word>{_WORD})|"[^\n;]*|\S',
    re.DOTALL,
)


def check_variables(count: int) -> None:
    if not 0 < count <= MAX_VARIABLES:
        raise LabError(f"A net has from 1 to {MAX_VARIABLES:,} variables. This one has {count:,}.")


def read(source: str | PathLike[str] | bytes) -> tuple[str, list[Table], list[str]]:
    """The net's name, its tables in the order declared, and notes on whatever was assumed."""
    if not isinstance(source, bytes):
        try:
            with Path(source).open("rb") as file:
                source = file.read(MAX_BYTES + 1)
        except OSError as error:
            raise LabError(f"{str(source)[:200]} cannot be read: {error.strerror}.") from None
    if len(source) > MAX_BYTES:
        raise LabError(f"This file is over the limit of {MAX_BYTES // 10**6} MB for a net.")
    encoding = chardet.detect(source, max_bytes=MAX_BYTES)["encoding"]
    if encoding is None:
        raise LabError("Line 1: This is not a text file. If it is compressed, unpack it first.")
    reader = _Reader(re.sub("\r\n?", "\n", source.decode(encoding, "replace")))
    try:
        return reader.net()
    except LabError as error:
        raise LabError(f"Line {reader.line(reader.at)}: {error}") from None


def write(name: str, tables: Mapping[str, Table]) -> str:
    """In bnlearn's dialect, with quotes only where a name needs them."""
    lines = [f"network {_quoted(name)} {{", "}"]
    for v, table in tables.items():
        own = table.states[v]
        states = f"  type discrete [ {len(own)} ] {{ {', '.join(map(_quoted, own))} }};"
        lines += [f"variable {_quoted(v)} {{", states, "}"]
    for v, table in tables.items():
        given = " | " * bool(table.given) + ", ".join(map(_quoted, table.given))
        lines.append(f"probability ( {_quoted(v)}{given} ) {{")
        settings = product(*(table.states[parent] for parent in table.given))
        rows = table.as_floats().values.reshape(-1, len(table.states[v])).tolist()
        for setting, row in zip(settings, rows, strict=True):
            start = f"({', '.join(map(_quoted, setting))})" if setting else "table"
            lines.append(f"  {start} {', '.join(map(repr, row))};")
        lines.append("}")
    return "\n".join(lines) + "\n"


def _quoted(name: str) -> str:
    if re.fullmatch(_WORD, name):
        return name
    return '"' + re.sub(r'["\\\n]', r"\\\g<0>", name) + '"'


class _Token(NamedTuple):
    kind: str  # "name", _END, or the sign itself
    text: str
    at: int
    keyword: str = ""  # the text, unless it is quoted


@dataclass
class _Block:
    """One probability block, as written. An entry is a keyword or a row's states, then numbers."""

    at: int
    family: list[_Token]
    entries: list[tuple[_Token, list[_Token], list[_Token]]] = field(default_factory=list)


def _token(match: re.Match[str]) -> _Token:
    if match["quoted"] is not None:
        return _Token("name", re.sub(r'\\(["\\\n])', r"\1", match["quoted"]), match.start())
    return _Token("name" if match["word"] else match[0], match[0], match.start(), match[0])


def _names(tokens: list[_Token], expected: int) -> list[str]:
    """Names are parted by spaces, or else by commas if that gives the number expected."""
    words = [token.text for token in tokens if token.kind == "name"]
    groups = groupby(tokens, lambda token: token.kind == "name")
    phrases = [" ".join(token.text for token in group) for is_name, group in groups if is_name]
    return phrases if len(words) != expected == len(phrases) else words


class _Reader:
    """`at` is where in the text the blame lies if something is wrong."""

    def __init__(self, text: str) -> None:
        self.text, self.at, self.room = text, 0, MAX_CELLS
        self.tokens = (_token(m) for m in _TOKEN.finditer(text) if not m["comment"])
        self.states: dict[str, tuple[str, ...]] = {}
        self.rounded: list[int] = []

    def line(self, at: int) -> int:
        return self.text.count("\n", 0, at) + 1

    def take(self, what: str, *allowed: str) -> _Token:
        """The next token, which is one of these kinds or keywords."""
        token = next(self.tokens, None) or _Token(_END, "", self.at)
        self.at = token.at
        if allowed and token.kind not in allowed and token.keyword not in allowed:
            found = "the file ends" if token.kind == _END else f"there is “{token.text[:40]}”"
            raise LabError(f"A BIF file needs {what} where {found}.")
        return token

    def until(self, close: str) -> list[_Token]:
        found = []
        while (token := self.take(f"“{close}”", "name", ",", "|", close)).kind != close:
            found.append(token)
        return found

    def entry(self, what: str, *allowed: str) -> _Token | None:
        """The start of the block's next entry, properties aside. None at its closing brace."""
        while (token := self.take(what, "}", ";", "property", *allowed)).kind != "}":
            if token.keyword in allowed:
                return token
            while token.kind not in (";", _END):
                token = self.take("")
        return None

    def net(self) -> tuple[str, list[Table], list[str]]:
        name, declared, written = "net", {}, []
        keywords = ("network", "variable", "probability", _END)
        while (token := self.take("network, variable or probability", *keywords)).kind != _END:
            if token.text == "network":
                name = " ".join(word.text for word in self.until("{")) or name
                self.entry("a property or “}”")
            elif token.text == "variable":
                declared[self.variable()] = token.at
            else:
                written.append(self.block())
        check_variables(len(declared))

        tables, places = dict[str, Table](), dict[str, int]()
        for block in written:
            self.at = block.at
            v, *parents = (find(t.text, self.states, "variable") for t in block.family)
            if v in tables:
                raise LabError(f"{spell(v)} already has a table, on line {self.line(places[v])}.")
            tables[v], places[v] = self.table(v, parents, block), block.at
        for v, self.at in declared.items():
            if v not in tables:
                raise LabError(f"{spell(v)} is declared but has no probability block.")
        try:
            rules.parents_first({v: table.given for v, table in tables.items()})
        except rules.CycleError as error:
            self.at = max(places[v] for v in error.cycle)
            raise
        notes = [
            f"Rows that miss 1 only by rounding were rescaled: {len(self.rounded):,} in all, the "
            f"first on line {self.line(at)}."
            for at in self.rounded[:1]
        ]
        return name, [tables[v] for v in declared], notes

    def variable(self) -> str:
        name = self.take("the variable's name", "name").text
        if name in self.states:
            raise LabError(f"{spell(name)} is declared twice.")
        self.take("“{”", "{")
        while self.entry("type, property or “}”", "type"):
            self.take("“discrete”", "discrete")
            self.take("“[”", "[")
            count = " ".join(token.text for token in self.until("]"))
            if not re.fullmatch("[0-9]{1,7}", count):
                raise LabError(f"The number of states of {spell(name)} must be a whole number.")
            self.take("“{”", "{")
            own = self.states[name] = tuple(_names(self.until("}"), int(count)))
            if len(own) != int(count):
                raise LabError(f"{spell(name)} promises {count} states and lists {len(own)}.")
            if not own or len(set(own)) < len(own):
                raise LabError(f"{spell(name)} needs at least one state, and no state twice.")
        if name not in self.states:
            raise LabError(f"{spell(name)} needs a line such as: type discrete [2] {{yes, no}};")
        return name

    def block(self) -> _Block:
        at = self.take("“(”", "(").at
        block = _Block(at, [token for token in self.until(")") if token.kind == "name"])
        if not block.family:
            raise LabError("This probability block names no variable.")
        self.take("“{”", "{")
        while start := self.entry("a row, table, default or “}”", "(", "table", "default"):
            setting = self.until(")") if start.kind == "(" else []
            numbers = [token for token in self.until(";") if token.kind == "name"]
            block.entries.append((start, setting, numbers))
        return block

    def table(self, v: str, parents: list[str], block: _Block) -> Table:
        if v in parents:
            raise rules.CycleError([v])
        if len(set(parents)) < len(parents):
            raise LabError(f"{spell(v)} lists the same parent twice.")
        family = {u: self.states[u] for u in (*parents, v)}
        self.room -= check_size(family, MAX_CELLS, f"The table of {spell(v)}")
        if self.room < 0:
            total = f"{MAX_CELLS - self.room:,}"
            raise LabError(f"The tables have {total} cells by here. The limit is {MAX_CELLS:,}.")
        settings, width = list(product(*(family[u] for u in parents))), len(family[v])
        rows: dict[tuple[str, ...] | None, list[Fraction]] = {}  # the default's key is None

        def add(setting: tuple[str, ...] | None, numbers: list[_Token]) -> None:
            where = dict(zip(parents, setting or (), strict=False))
            if setting in rows:
                raise LabError(f"The row {rules.row_name(v, where)} is given twice.")
            row = []
            for number in numbers:
                self.at = number.at
                row.append(rules.read_probability(number.text))
            total = sum(row, Fraction())
            if abs(float(total) - 1) > rules.ROUNDING:
                raise LabError(rules.bad_row(v, where, total))
            if abs(float(total) - 1) > rules.TOLERANCE * 0.99:
                row = [p / total for p in row]
                self.rounded.append(self.at)
            rows[setting] = row

        for start, named, numbers in block.entries:
            self.at = start.at
            wanted = width * len(settings) if start.text == "table" else width
            if len(numbers) != wanted:
                raise LabError(f"{spell(v)} needs {wanted:,} numbers here, not {len(numbers):,}.")
            if start.text == "table":
                for i, setting in enumerate(settings):
                    add(setting, numbers[i :: len(settings)])
            elif start.text == "default":
                add(None, numbers)
            elif len(states := _names(named, len(parents))) != len(parents):
                each = f"one state for each of {listed(parents)}" if parents else "no states"
                raise LabError(f"A row of {spell(v)} names {each}.")
            else:
                pairs = zip(parents, states, strict=True)
                add(tuple(find(s, family[u], f"state of {u}") for u, s in pairs), numbers)
        self.at = block.at
        for setting in settings:
            if setting not in rows and None not in rows:
                where = dict(zip(parents, setting, strict=True))
                raise LabError(f"The row {rules.row_name(v, where)} is missing.")
        cells = np.array([rows.get(setting) or rows[None] for setting in settings], dtype=object)
        return rules.conditional(v, parents, family, cells)
