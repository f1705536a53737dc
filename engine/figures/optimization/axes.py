"""Log axes with tidy ticks."""

from math import log10

from engine.figures.chart import Spec, axis


def log_axis(title: str, ends: tuple[float, float]) -> Spec:
    """Ticks at powers of ten only, unless the axis is too short to have two of them."""
    decades = log10(ends[1]) - log10(ends[0])
    ticks: Spec = {"dtick": decades // 8 + 1} if decades >= 2 else {"minorloglabels": "complete"}
    if ends[0] > 2e-4 and ends[1] < 5e3:
        ticks["exponentformat"] = "none"  # 0.01 is quicker to read than 10⁻²
    return axis(title, ends, log=True, nticks=5, **ticks)
