"""A density with a movable interval, and a two-variable Gaussian with a movable slice."""

from functools import partial

from engine.figures.probability_tables.continuous import interval_chart, slices_chart
from engine.probability.densities import REACH, SHAPES, shrink_interval, slice_gaussian
from engine.probability.notation import decimal
from ui import controls, link
from ui.cache import compute
from ui.layout import choose_part, facts, maths, panel, say, show

PARTS = {"interval": "An interval", "slice": "Two variables"}


def draw() -> None:
    part = choose_part(PARTS)
    {"interval": _interval, "slice": _slice}[part]()


def _move(key: str, x: float, _y: float) -> None:
    link.put(key, f"{x:.2f}")


def _interval() -> None:
    with panel():
        shape = controls.menu("Density", "shape", {name: s.title for name, s in SHAPES.items()})
        scale = controls.slider(SHAPES[shape].scale_name, "scale", 0.1, 2.0, 0.3, 0.05)
        centre = controls.slider("Centre of the interval", "centre", -REACH, REACH, 0.2, 0.01)
        width = controls.slider("Width of the interval", "width", 0.0, 2 * REACH, 0.6, 0.01)
    result = compute(shrink_interval, shape, scale, centre, width)

    show(interval_chart(result), on_click=partial(_move, "centre"), autoplay=False)
    (low, high), area, peak = result.ends[0], result.probabilities[0], result.density.max()
    facts(area=area, peak=peak, density=result.centre_density)
    above = f" It peaks at {peak:.3g}, above 1, yet its whole area is 1." * bool(peak > 1)
    say(
        f"P({low:.3g} ≤ X ≤ {high:.3g}) = **{decimal(area)}**, the area. Click to move it, or "
        f"play to close it: P(X = {centre:g}) is **0**, while the density there is "
        f"{result.centre_density:.3g}.{above}".replace(" -", " −").replace("(-", "(−")
    )
    maths(
        r"$$P(a \le X \le b) = \int_a^b p(x)\,dx \approx (b - a)\,p(\text{centre})$$"
        "\n\nA density is probability per unit of $x$, so it may exceed 1. The approximation is "
        "for narrow intervals, and a point is an interval with no width."
    )


def _slice() -> None:
    with panel():
        correlation = controls.slider("Correlation", "correlation", -0.95, 0.95, 0.8, 0.05)
        x = controls.slider("Slice at x", "x", -REACH, REACH, 1.0, 0.01)
        sd_x = controls.slider("Standard deviation of X", "sd_x", 0.5, 1.5, 1.0, 0.05)
        sd_y = controls.slider("Standard deviation of Y", "sd_y", 0.5, 1.5, 1.0, 0.05)
    result = compute(slice_gaussian, correlation, x, sd_x, sd_y)

    show(slices_chart(result), on_click=partial(_move, "x"), autoplay=False, seconds=7)
    mean = result.means[0] + 0.0
    facts(mean=mean, spread=result.spread)
    moral = (
        "Click or play to move the slice: its centre follows x, and its width never changes."
        if correlation
        else "Every slice is the marginal, so X and Y are independent."
    )
    say(
        f"Given X = {x:g}, Y is Gaussian with mean **{mean:.3g}** and standard deviation "
        f"**{result.spread:.3g}**, against 0 and {sd_y:g} without it. {moral}".replace("-", "−")
    )
    maths(
        r"$$p(y) = \int p(x, y)\,dx, \qquad p(y \mid x) = \frac{p(x, y)}{p(x)} = \mathcal N\!\left("
        r"\rho \frac{\sigma_y}{\sigma_x} x,\; (1 - \rho^2)\,\sigma_y^2\right)$$"
        "\n\nAs with a table: select the slice, sum it (here, integrate), and divide."
    )
