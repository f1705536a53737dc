"""How many free numbers a distribution needs, as exact integers with the working.

A table of c cells that sums to 1 has c − 1 free numbers. Every count here is a sum of such terms.

>>> print(grouped_count([[2] * 5, [2] * 5]))
2·(2^5 − 1) = 62
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from math import log10, prod
from operator import index

from engine.errors import LabError

MAX_DIGITS = 20_000

_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True)
class Count:
    value: int
    working: str  # plain text, such as "15·3000^6 − 1"

    @property
    def digits(self) -> str:
        """Every digit. Python's own `str` refuses very long integers."""
        return str(Decimal(self.value))

    @property
    def short(self) -> str:
        return self.written(15)

    def written(self, most: int) -> str:
        """In full up to `most` digits, and then rounded."""
        if self.value < 10**most:
            return f"{self.value:,}"
        mantissa, exponent = f"{Decimal(self.value):.2e}".split("e+")
        return f"{mantissa} × 10{exponent.translate(_RAISED)}"

    def __int__(self) -> int:
        return self.value

    def __str__(self) -> str:
        return f"{self.working} = {Decimal(self.value):,}"


def table_count(sizes: Iterable[int], given: Iterable[int] = ()) -> Count:
    """A table over variables with `sizes` states, for each setting of those with `given` states."""
    (cells, spelt), (rows, times) = _product(sizes), _product(given)
    working = f"{spelt} − 1" if times == "1" else f"{times}·({spelt} − 1)"
    return Count(rows * (cells - 1), working)


def full_count(sizes: Iterable[int]) -> Count:
    """No assumption: one table over every variable. `sizes` are their numbers of states."""
    return table_count(sizes)


def grouped_count(groups: Iterable[Iterable[int]]) -> Count:
    """Groups that are independent of one another: a full table for each."""
    return _sum((group, []) for group in groups)


def independent_count(sizes: Iterable[int]) -> Count:
    return grouped_count([size] for size in sizes)


def naive_bayes_count(classes: int, sizes: Iterable[int]) -> Count:
    """Features that are independent given the class: a prior, and a table for each."""
    return _sum([([classes], []), *(([size], [classes]) for size in sizes)])


def network_count(sizes: Mapping[str, int], parents: Mapping[str, Sequence[str]]) -> Count:
    """Any Bayes net: a table for each variable given its parents."""
    return _sum(([sizes[v]], [sizes[u] for u in parents.get(v, ())]) for v in sizes)


def _product(sizes: Iterable[int]) -> tuple[int, str]:
    powers = Counter(map(index, sizes))
    if any(size < 1 for size in powers):
        raise LabError("Every variable needs at least one state.")
    if (digits := sum(n * log10(size) for size, n in powers.items())) > MAX_DIGITS:
        raise LabError(f"This count has about {digits:,.0f} digits. The limit is {MAX_DIGITS:,}.")
    spelt = "·".join(f"{size}^{n}" if n > 1 else f"{size}" for size, n in powers.items())
    return prod(size**n for size, n in powers.items()), spelt or "1"


def _sum(tables: Iterable[tuple[Iterable[int], Iterable[int]]]) -> Count:
    """The total over tables given as (sizes, given). Equal terms are gathered: 3·2·(2 − 1)."""
    value, spelt = 0, []
    for (sizes, given), times in Counter((tuple(s), tuple(g)) for s, g in tables).items():
        count = table_count(sizes, given)
        term = count.working if count.working.endswith(")") else f"({count.working})"
        spelt.append(f"{times}·{term}" if times > 1 else term)
        value += times * count.value
    return Count(value, " + ".join(spelt) or "0")
