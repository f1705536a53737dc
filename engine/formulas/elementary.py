"""exp and log1p as series, for compiled code. Uncompiled, they are the math module's.

The C library takes one number a call. A series written out lets the processor take eight at once.
"""

import math

import numpy as np

from engine.formulas.compiler import compiled_as, formula

LN2_HIGH, LN2_LOW = 0.6931471803691238, 1.9082149292705877e-10  # n · LN2_HIGH is exact
TAYLOR = tuple(1 / math.factorial(power) for power in range(16))
ODD = tuple(1 / power for power in range(3, 34, 2))


@formula
def _polynomial(c: tuple[float, ...], x: float) -> float:
    """Σ c[i] xⁱ for 16 terms, in groups that need not wait for each other (Estrin's scheme)."""
    x2 = x * x
    x4 = x2 * x2
    first = c[0] + x * c[1] + x2 * (c[2] + x * c[3])
    second = c[4] + x * c[5] + x2 * (c[6] + x * c[7])
    third = c[8] + x * c[9] + x2 * (c[10] + x * c[11])
    fourth = c[12] + x * c[13] + x2 * (c[14] + x * c[15])
    return first + x4 * second + x4 * x4 * (third + x4 * fourth)


def _exp_series(x: float) -> float:
    """e^x = 2ⁿ · e^r, with |r| ≤ ln(2)/2."""
    n = np.rint(x * (1 / math.log(2)))
    r = x - n * LN2_HIGH - n * LN2_LOW
    exponent = np.float64(n + (2.0**52 + 1023)).view(np.int64)  # n + 1023 lands in the low bits
    two_to_the_n = np.int64(exponent << 52).view(np.float64)
    return 0.0 if x < -708 else float(two_to_the_n * _polynomial(TAYLOR, r))


def _log1p_series(x: float) -> float:
    """log(1 + x) = 2 (z + z³/3 + z⁵/5 + ...), with z = x / (2 + x)."""
    z = x / (2.0 + x)
    return x - z * (x - 2.0 * z * z * _polynomial(ODD, z * z))  # 2z = x - zx, and x is exact


@compiled_as(_exp_series)
def exp(x: float) -> float:
    """For x ≤ 0, which is all that a formula safe from overflow needs."""
    return math.exp(x)


@compiled_as(_log1p_series)
def log1p(x: float) -> float:
    """For 0 ≤ x ≤ 1."""
    return math.log1p(x)
