"""Find the first wrong number in a student's work, and name the likely slip."""

import streamlit as st

from engine.classify.studies.check import Marked, Recipe, check_numbers
from engine.figures.optimization.check import gradient_chart, numbers_chart
from engine.optimize import Surface
from engine.optimize.gradient_check import check_gradient
from engine.optimize.update import spell
from ui import controls, escape
from ui.cache import compute
from ui.data_picker import choose_data
from ui.layout import choose_part, details, facts, maths, more, panel, say, show
from ui.views.optimization.problem import pose

PARTS = {"formula": "Formula", "weights": "Weights", "gradient": "Gradient"}
EXAMPLES = {"weights": "-0.9242, 1.0758", "gradient": "0, 0.125"}  # slips on the eight rows
MATHS = r"""
On data, the lab puts a 1 in front of each row, codes the labels 0 and 1, starts at zero, and uses

$$\nabla J(w) = \frac1N \sum_i (\sigma(w^\top x_i) - y_i)\, x_i + \lambda w,
\qquad w \gets w - \alpha \nabla J(w).$$

The intercept is not penalised. SGD takes one row for each update, in file order. A number agrees if
it is right to its last typed digit. To name a slip, the lab makes each common one on purpose, and
sees which gives your numbers.

A formula is compared with the exact derivative at about 200 points, so any equivalent form passes.
"""


def draw() -> None:
    shown = choose_part(PARTS)
    if shown == "formula":
        _formula()
    else:
        _on_data(shown)
    maths(MATHS)


def _formula() -> None:
    with panel():
        text = controls.text("The function f", "f", "x^2 y + (3y - 1)^2")
        hint = "For f(x, y), give ∂f/∂x and then ∂f/∂y, with a comma between."
        answer = controls.text("Your gradient", "answer", "2xy, x^2 + 2(3y - 1)", help=hint)

    surface = compute(Surface, text)
    check = compute(check_gradient, surface, answer)
    show(gradient_chart(check))
    if check.first_difference is None:
        say(f"**Correct.** Yours agrees with the gradient at all {len(check.points)} points tried.")
    else:
        j, k = check.first_difference
        at = ", ".join(f"{v:.4g}" for v in check.points[k])
        yours, right = check.typed[k, j], check.true[k, j]
        facts(yours=yours, right=right)
        given = spell(yours) if abs(yours) < float("inf") else "no number"
        say(
            f"**∂f/∂{'xy'[j]} differs.** At ({at}) yours gives {given}, and it should be "
            f"{spell(right)}.  \n{check.slip}"
        )
    with details("The right gradient"):
        st.latex(rf"f = {surface.tex[0]} \qquad \nabla f = {surface.tex[1]}")


def _on_data(wanted: str) -> None:
    data = choose_data("eight-rows")
    with panel():
        example = EXAMPLES[wanted] if data.title == "Eight rows" else ""
        hint = "The intercept's number first. Brackets and fractions are fine."
        answer = controls.text(f"Your {wanted}", wanted, example, help=hint)
        updates = controls.number(
            "After this many updates", "k", 0, 1000, 2 * (wanted == "weights")
        )
        step = controls.number("Step α", "step", 1e-9, 1e6, 1.0, 0.1, format="%g")
        method = controls.buttons("Method", "method", {"gd": "GD", "sgd": "SGD, in order"})
    with more():
        l2 = controls.number("L2 penalty λ", "l2", 0.0, 100.0, 0.0, 0.01, format="%g")

    recipe = Recipe(wanted, updates, step, method == "sgd", l2)
    marked = compute(check_numbers, data, pose(data), recipe, answer)
    title = f"The {wanted} after {updates:,} {method.upper()} update{'s' * (updates != 1)}"
    show(numbers_chart(marked, title))
    facts(intercept=marked.true[0], last=marked.true[-1])
    scaled = "standardised" if data.standardize else "not rescaled"
    positive = escape.markdown(f"{data.label} = {marked.problem.rows.classes[1]}")
    setting = f"Rows with {positive} have the label 1, and the columns are {scaled}."
    verdict = _verdict(marked) if answer.strip() else f"Paste your {wanted} to compare with these."
    say(f"{verdict}  \n{setting}")
    with details("Every number"):
        digits = {name: st.column_config.NumberColumn(format="%.8g") for name in ("right", "yours")}
        st.dataframe(marked.numbers(), hide_index=True, column_config=digits)


def _verdict(marked: Marked) -> str:
    if (j := marked.wrong) is None:
        return "**Correct,** to the digits that you gave."
    yours = spell(marked.typed[j]) if abs(marked.typed[j]) >= 0 else "nothing"
    cause = " ".join(marked.causes) or "No common slip explains it. Try checking fewer updates."
    return (
        f"**Number {j + 1} ({escape.markdown(marked.problem.names[j])}) differs:** you have "
        f"{yours}, and it should be {spell(marked.true[j])}. {cause}"
    )
