"""How values are spelt, compared and listed."""

import unicodedata
from collections.abc import Iterable

import numpy as np


def spell(value: object) -> str:
    """A cell as text. A whole number has no ".0", whether or not its column has gaps."""
    text = str(value)
    return text.removesuffix(".0") if isinstance(value, float | np.floating) else text


def fold(text: str) -> str:
    """The same for labels that differ only in case, spaces or Unicode form."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def quoted(value: object) -> str:
    text = spell(value)
    return f"“{text if len(text) <= 40 else text[:39] + '…'}”"


def shorten(name: str, most: int = 22) -> str:
    """Cut in the middle, since long names often differ only at the end."""
    tail = most // 3
    return name if len(name) <= most else f"{name[: most - tail - 1]}…{name[len(name) - tail :]}"


def listed(items: Iterable[object], most: int = 5) -> str:
    """The first few, for a message."""
    every = list(items)
    rest = f" and {len(every) - most:,} more" * (len(every) > most)
    return ", ".join(map(str, every[:most])) + rest


def counted(n: int, noun: str) -> str:
    return f"{n:,} {noun}{'s' * (n != 1)}"
