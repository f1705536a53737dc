"""Powers and products of the inputs, which let a linear model draw a curved boundary."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations_with_replacement
from math import comb

import numpy as np

from engine.arrays import Floats
from engine.errors import LabError

MOST_TERMS = 500
MOST_CELLS = 30_000_000  # rows times terms

_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def affordable(n: int, d: int, degree: int) -> bool:
    terms = comb(d + degree, d) - 1
    return terms <= MOST_TERMS and n * terms <= MOST_CELLS


class Polynomial:
    """The inputs as they are, then each product of 2 to `degree` of them.

    The products are standardised on the rows given here, since their sizes differ wildly.
    Powers of an input with only two values add nothing, and are left out.
    """

    def __init__(self, X: Floats, degree: int, weights: Floats | None = None) -> None:
        n, d = X.shape
        self.products: list[tuple[int, ...]] = []
        if degree == 1:
            return
        if not affordable(n, d, degree):
            terms = comb(d + degree, d) - 1
            raise LabError(
                f"Degree {degree} makes {terms:,} terms from {d:,} inputs, on {n:,} rows. The "
                f"limit is {MOST_TERMS} terms, or {MOST_CELLS:,} terms times rows. Lower the "
                "degree, or use fewer features."
            )
        is_flag = ((X.min(axis=0) == X) | (X.max(axis=0) == X)).all(axis=0)
        self.products = [
            factors
            for size in range(2, degree + 1)
            for factors in combinations_with_replacement(range(d), size)
            if not any(is_flag[j] and factors.count(j) > 1 for j in factors)
        ]
        if not self.products:
            return
        values = self._multiplied(X)
        self.center = np.average(values, axis=0, weights=weights)
        spread = np.sqrt(np.average((values - self.center) ** 2, axis=0, weights=weights))
        self.scale = np.where(spread > 1e-12 * np.abs(self.center), spread, 1.0)

    def transform(self, X: Floats) -> Floats:
        if not self.products:
            return X
        return np.hstack([X, (self._multiplied(X) - self.center) / self.scale])

    def names(self, columns: Sequence[str]) -> list[str]:
        def power(j: int, times: int) -> str:
            return columns[j] + str(times).translate(_RAISED) * (times > 1)

        products = (Counter(factors).items() for factors in self.products)
        return [*columns, *("·".join(power(*factor) for factor in each) for each in products)]

    def _multiplied(self, X: Floats) -> Floats:
        """Each product is an earlier one times one more input."""
        made: dict[tuple[int, ...], Floats] = {(j,): column for j, column in enumerate(X.T)}
        values = np.empty((len(self.products), len(X)))
        for row, factors in zip(values, self.products, strict=True):
            made[factors] = np.multiply(made[factors[:-1]], made[factors[-1:]], out=row)
        return values.T
