"""One SGD update, opened into arithmetic that matches paper."""

import numpy as np
import streamlit as st

from engine.classify.studies.one_update import SPAM, open_update, typed_problem
from engine.figures.optimization.one_update import update_chart
from engine.optimize.update import spell
from ui import controls, escape, solver_controls
from ui.cache import compute
from ui.data_picker import choose_data
from ui.layout import details, facts, maths, more, panel, say, show
from ui.views.optimization.problem import pose

MATHS = r"""
With a 1 put in front of $x$, the score is $s = w^\top x$ and $\sigma(s) = 1/(1 + e^{-s})$.

| Labels | The row's loss | The scalar $\delta$ |
|---|---|---|
| $y \in \{0, 1\}$ | $-y \ln \sigma(s) - (1 - y) \ln (1 - \sigma(s))$ | $y - \sigma(s)$ |
| $y = \pm 1$ | $\ln(1 + e^{-ys})$ | $y \, (1 - \sigma(ys))$ |
| Perceptron, $y = \pm 1$ | $\max(0, -ys)$ | $y$ if $ys \le 0$, else $0$ |

The first two are the same number. In each case the gradient is $-\delta x$ and the update is
$w \gets w + \alpha \, \delta \, x$. For the perceptron, a score of zero counts as a mistake.
"""


def draw() -> None:
    with panel():
        source = controls.buttons("Rows", "source", {"typed": "Typed", "data": "Your data"})
        if source == "typed":
            hint = "One row on each line, with its label last. The line of names is optional."
            text = controls.text("Features, then the label", "rows", SPAM, lines=3, help=hint)
        step = controls.number("Step α", "step", 1e-9, 1e6, 0.1, 0.05, format="%g")
        number = controls.number("Update number", "update", 1, 5000, 1, 1)
        signed = controls.switch("Write labels as ±1", "signed")
    with more():
        hint = "The intercept first. Leave it empty to start from zero."
        start = controls.text("Starting weights", "start", help=hint)
        sampling = solver_controls.sampling("in-order")
        seed = 0 if sampling == "in-order" else controls.seed()

    problem = compute(typed_problem, text) if source == "typed" else pose(choose_data("eight-rows"))
    opened = compute(open_update, problem, number, step, start, sampling, seed)
    show(update_chart(opened, signed), seconds=4)

    update, table = opened.logistic, opened.numbers()
    top = int(np.abs(update.x).argmax())
    share = update.x[top] ** 2 / (update.x @ update.x)
    facts(scalar=update.scalar, score=update.new_score, probability=update.new_probability)
    facts(share=share, intercept=update.after[0], last=update.after[-1])
    facts(perceptron_scalar=opened.perceptron.scalar, perceptron_last=opened.perceptron.after[-1])
    name = escape.markdown(problem.names[top])
    cause = f" {share:.2%} of the score's change comes from **{name}**."
    say(
        f"Update {number:,} uses row {opened.row:,}. Its score goes from {spell(update.score)} to "
        f"**{spell(update.new_score)}**, and its probability of label 1 from "
        f"{update.probability:.4f} to **{update.new_probability:.4f}**."
        f"{cause * bool(update.scalar and share > 0.5)} {escape.markdown(problem.note)}"
    )
    with details("The working in full, and every weight"):
        lines = [f"{code}\n    {sums}" for code, sums in update.working(signed, width=2000)]
        st.code("\n".join(lines), language=None, wrap_lines=True)
        digits = {name: st.column_config.NumberColumn(format="%.6g") for name in table.columns[1:]}
        st.dataframe(table, hide_index=True, column_config=digits)
    maths(MATHS)
