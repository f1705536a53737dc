"""An engine call written out as Python. That text is its cache key and its exported script."""

import hashlib
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, is_dataclass
from enum import Enum
from fractions import Fraction
from inspect import ismethod
from math import isfinite
from typing import Any

import numpy as np

RESULT = "\0"  # stands for an earlier result; no repr contains it


class Upload(bytes):
    """A visitor's file. Scripts name it, and caches know it by its digest."""

    name: str
    digest: str

    def __new__(cls, content: bytes, name: str) -> "Upload":
        upload = super().__new__(cls, content)
        upload.name, upload.digest = name, hashlib.sha256(content).hexdigest()
        return upload


@dataclass(frozen=True)
class Call:
    function: str
    arguments: tuple[str, ...]
    needs: tuple["Call", ...]  # one for each RESULT, in order
    imports: frozenset[tuple[str, str]]  # (module, name)
    key: str
    private: bool  # it depends on an upload
    reads_upload: bool


def _home(thing: Any) -> str:
    """The shortest module path that offers `thing`."""
    parts = thing.__module__.split(".")
    paths = (".".join(parts[:n]) for n in range(1, len(parts) + 1))
    for path in paths:
        if vars(sys.modules[path]).get(thing.__name__) is thing:
            return path
    raise TypeError(f"A script cannot import {thing!r}.")


class _Writer:
    """Spells values as Python, noting what they import and depend on."""

    def __init__(self, earlier: Sequence[tuple[Call, Any]]) -> None:
        self.known = {id(result): call for call, result in earlier}
        self.imports: set[tuple[str, str]] = set()
        self.needs: list[Call] = []
        self.digests: list[str] = []

    def name(self, thing: Any) -> str:
        if ismethod(thing):
            owner = thing.__self__
            spelt = self.name(owner) if isinstance(owner, type) else self.value(owner)
            return f"{spelt}.{thing.__name__}"
        self.imports.add((_home(thing), thing.__name__))
        return str(thing.__name__)

    def arguments(self, args: Sequence[Any], kwargs: dict[str, Any]) -> tuple[str, ...]:
        return (*map(self.value, args), *(f"{k}={self.value(v)}" for k, v in kwargs.items()))

    def built(self, kind: type, *args: Any, **kwargs: Any) -> str:
        return f"{self.name(kind)}({', '.join(self.arguments(args, kwargs))})"

    def value(self, value: Any) -> str:
        match value:
            case Upload():
                self.digests.append(value.digest)
                return repr(value.name)
            case Enum():
                return f"{self.name(type(value))}.{value.name}"
            case np.generic():
                return self.value(value.item())
            case float() if not isfinite(value):
                return f"float('{value}')"
            case None | int() | float() | str() | bytes():
                return repr(value)
            case _ if id(value) in self.known:
                self.needs.append(self.known[id(value)])
                return RESULT
            case Fraction():
                return self.built(Fraction, value.numerator, value.denominator)
            case list():
                return f"[{', '.join(map(self.value, value))}]"
            case tuple() if hasattr(value, "_fields"):
                return self.built(type(value), *value)
            case tuple():
                return f"({', '.join(map(self.value, value))}{',' * (len(value) == 1)})"
            case dict():
                pairs = (f"{self.value(k)}: {self.value(v)}" for k, v in value.items())
                return f"{{{', '.join(pairs)}}}"
            case _ if is_dataclass(value):
                spelt = {f: self.value(getattr(value, f.name)) for f in fields(value) if f.init}
                changed = (f"{f.name}={v}" for f, v in spelt.items() if v != repr(f.default))
                return f"{self.name(type(value))}({', '.join(changed)})"
            case _ if hasattr(value, "get_params"):  # an unfitted estimator
                return self.built(type(value), **value.get_params(deep=False))
        raise TypeError(f"A {type(value).__name__} is neither a setting nor a computed result.")


def write_call(
    function: Callable[..., Any],
    args: Sequence[Any],
    kwargs: dict[str, Any],
    earlier: Sequence[tuple[Call, Any]],
) -> Call:
    writer = _Writer(earlier)
    name, arguments = writer.name(function), writer.arguments(args, kwargs)
    identity = [sorted(writer.imports), name, arguments, writer.digests]
    return Call(
        name,
        arguments,
        tuple(writer.needs),
        frozenset(writer.imports),
        key=hashlib.sha256(repr([*identity, *(c.key for c in writer.needs)]).encode()).hexdigest(),
        private=bool(writer.digests) or any(call.private for call in writer.needs),
        reads_upload=bool(writer.digests),
    )
