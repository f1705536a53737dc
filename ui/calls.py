"""An engine call written out as Python. That text is its cache key and its exported script."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, is_dataclass
from enum import Enum
from fractions import Fraction
from inspect import ismethod
from math import isfinite
from typing import Any

import numpy as np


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
    variable: str
    code: str  # refers to earlier results by their variables
    imports: frozenset[str]
    key: str
    needs: tuple["Call", ...]
    private: bool  # it depends on an upload
    reads_upload: bool


class _Writer:
    """Spells values as Python, noting what they import and depend on."""

    def __init__(self, earlier: Sequence[tuple[Call, Any]]) -> None:
        self.known = {id(result): call for call, result in earlier}
        self.imports: set[str] = set()
        self.needs: list[Call] = []
        self.digests: list[str] = []

    def name(self, thing: Any) -> str:
        if ismethod(thing):
            owner = thing.__self__
            spelt = self.name(owner) if isinstance(owner, type) else self.value(owner)
            return f"{spelt}.{thing.__name__}"
        self.imports.add(f"from {thing.__module__} import {thing.__name__}")
        return str(thing.__name__)

    def call(self, function: Any, args: Sequence[Any], kwargs: dict[str, Any]) -> str:
        spelt = [*map(self.value, args), *(f"{k}={self.value(v)}" for k, v in kwargs.items())]
        return f"{self.name(function)}({', '.join(spelt)})"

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
                return self.needs[-1].variable
            case Fraction():
                return self.call(Fraction, [str(value)], {})
            case list():
                return f"[{', '.join(map(self.value, value))}]"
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
                return self.call(type(value), [], value.get_params(deep=False))
        raise TypeError(f"A {type(value).__name__} is neither a setting nor a computed result.")


def write_call(
    function: Callable[..., Any],
    args: Sequence[Any],
    kwargs: dict[str, Any],
    earlier: Sequence[tuple[Call, Any]],
) -> Call:
    writer = _Writer(earlier)
    code = writer.call(function, args, kwargs)
    identity = [function.__module__, code, *writer.digests, *(call.key for call in writer.needs)]
    return Call(
        variable=f"result_{len(earlier) + 1}",
        code=code,
        imports=frozenset(writer.imports),
        key=hashlib.sha256(repr(identity).encode()).hexdigest(),
        needs=tuple(writer.needs),
        private=bool(writer.digests) or any(call.private for call in writer.needs),
        reads_upload=bool(writer.digests),
    )
