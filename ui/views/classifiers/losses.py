"""The losses that stand in for counting mistakes."""

import streamlit as st

from engine.classify.studies.losses import NAMES, slide_boundary, softmax_twin, watch_margins
from engine.classify.studies.two_classes import TwoClasses
from engine.figures.classifiers.losses import margins_chart, slide_chart, twins_chart
from engine.probability.mle.spelling import plain
from ui import controls, escape
from ui.cache import compute
from ui.data_picker import choose_data
from ui.layout import choose_part, facts, maths, more, panel, say, show
from ui.views.classifiers.choices import choose_two_classes, say_which_class

PARTS = {"margins": "Margins", "flat": "Why not 0-1?", "softmax": "Softmax = logistic"}


def draw() -> None:
    part, data = choose_part(PARTS), choose_data("gaussians")
    with panel():
        rows = choose_two_classes(data)
    {"margins": _margins, "flat": _flat, "softmax": _softmax}[part](rows)
    say_which_class(data, rows)


def _margins(rows: TwoClasses) -> None:
    with panel():
        epochs = controls.ladder("Epochs of GD", "epochs", [1, 3, 10, 20, 40, 100, 300], 40)
    result = compute(watch_margins, rows, epochs)
    show(margins_chart(result))

    ids = ("zero_one", *NAMES[1:])
    start, end = (dict(zip(ids, result.means[at], strict=True)) for at in (0, -1))
    facts(**end, **{f"{name}_at_zero": value for name, value in start.items()})
    say(
        "At w = 0 every margin is 0, which counts as a mistake, yet the perceptron loss is "
        f"already {start['perceptron']:g}. After training, **{end['zero_one']:.1%}** of rows are "
        f"wrong. The perceptron loss ({end['perceptron']:.3f}) charges only those; the hinge "
        f"({end['hinge']:.3f}) also charges right rows with a margin under 1."
    )
    maths(
        r"""
With the label written $t = 2y - 1 = \pm 1$, the margin is $m = t\,(w^\top x + b)$.

| Loss | Value | Slope in $m$ |
|---|---|---|
| 0-1 | $1$ if $m \le 0$, else $0$ | $0$, and undefined at $m = 0$ |
| logistic | $\ln(1 + e^{-m})$ | $-\sigma(-m)$ |
| hinge | $\max(0,\, 1 - m)$ | $-1$ if $m < 1$, else $0$ |
| perceptron | $\max(0,\, -m)$ | $-1$ if $m \le 0$, else $0$ |

The hinge is never below the 0-1 loss. Nor is the logistic loss, once divided by $\ln 2$.
Margins past either end of the axis are drawn at that end.
"""
    )


def _flat(rows: TwoClasses) -> None:
    with panel():
        n = controls.ladder("Rows", "rows", [4, 8, 12, 20, 50, 100, 300], 20)
    with more():
        seed = controls.seed()
    slide = compute(slide_boundary, rows, n, seed)
    show(slide_chart(slide), seconds=7)

    facts(rows=len(slide.rows.y), jumps=slide.jumps)
    say(
        f"The 0-1 loss changes only when the boundary crosses a row: **{slide.jumps}** jumps here. "
        "Between them its slope is exactly 0, so descent has no direction to follow. The logistic "
        "loss slopes towards its minimum from everywhere."
    )
    maths(
        r"""
$$\frac{\partial}{\partial b}\, \frac1n \sum_i [\, t_i (w^\top x_i + b) \le 0 \,] = 0$$
wherever it exists. So we descend a convex stand-in for the 0-1 loss, and count mistakes afterwards.
Here $w$ is held where ten steps of gradient descent left it.
"""
    )


def _softmax(rows: TwoClasses) -> None:
    with panel():
        doubled = controls.switch("Double the logistic step", "doubled", True)
        epochs = controls.slider("Epochs of GD", "steps", 1, 50, 15)
    twins = compute(softmax_twin, rows, 2.0 if doubled else 1.0, epochs)
    show(twins_chart(twins), height=330)

    facts(gap=plain(twins.gap, 1), softmax_step=twins.steps[0], logistic_step=twins.steps[1])
    verdict = "only rounding" if twins.gap < 1e-9 else "the same model, trained at half the pace"
    say(
        f"With steps of {twins.steps[0]:g} for softmax and {twins.steps[1]:g} for logistic "
        f"regression, w₁ − w₀ and w differ by at most **{plain(twins.gap, 2)}**: {verdict}."
    )
    table = twins.numbers().head(8)
    st.table(
        table.assign(weight=table["weight"].map(escape.markdown))
        .set_index("weight")
        .map("{:.6f}".format)
    )
    maths(
        r"""
$$\frac{e^{w_1^\top x}}{e^{w_0^\top x} + e^{w_1^\top x}} = \frac{1}{1 + e^{-(w_1 - w_0)^\top x}}
= \sigma\big((w_1 - w_0)^\top x\big)$$

A softmax step moves $w_1$ by $-\alpha (p - y)\, x$ and $w_0$ by $+\alpha (p - y)\, x$. Their
difference moves twice as far: it is a logistic step of size $2\alpha$.
"""
    )
