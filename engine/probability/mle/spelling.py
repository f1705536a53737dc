"""Numbers for reading, including likelihoods that no float can hold."""

from math import exp, floor, inf, log

_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def _parts(value: float, digits: int) -> tuple[str, int]:
    """The digits, and the power of ten if one is needed."""
    if 10**digits <= abs(value) < 1e10:
        return f"{value:.0f}", 0
    mantissa, _, power = f"{value + 0.0:.{digits}g}".partition("e")
    return mantissa, int(power or 0)


def power_of_ten(power: int) -> str:
    return "10" + str(power).translate(_RAISED)


def plain(value: float, digits: int = 4) -> str:
    """Such as 0.2406, −1.425 or 3.2 × 10⁻⁹."""
    mantissa, power = _parts(value, digits)
    mantissa = mantissa.replace("-", "−").replace("inf", "∞")
    return f"{mantissa} × {power_of_ten(power)}" if power else mantissa


def tex(value: float, digits: int = 5) -> str:
    mantissa, power = _parts(value, digits)
    return rf"{{{mantissa} \times 10^{{{power}}}}}" if power else mantissa


def from_log(log_value: float) -> str:
    """The number whose natural logarithm this is."""
    if not 700 < abs(log_value) < inf:
        return plain(exp(log_value))
    power = floor(log_value / log(10))
    mantissa, _, carry = f"{10 ** (log_value / log(10) - power):.2e}".partition("e")
    return f"{float(mantissa):g} × {power_of_ten(power + int(carry))}"
