"""Type a question about the table, and step through its answer."""

import re

import streamlit as st

from engine.errors import LabError
from engine.figures.probability_tables.ask import ask_chart, joint_chart
from engine.probability.answer import Answer
from engine.probability.events import Is, Not
from engine.probability.notation import in_full, listed, spell, spell_probability
from engine.probability.query import Query, parse_query, true_state
from engine.probability.table import Table
from engine.probability.worked import EXAMPLES
from ui import controls, escape, link, run
from ui.cache import compute
from ui.layout import details, facts, maths, more, panel, say, show
from ui.views.probability_tables.source import choose_table, hold_message, note_table

ROOMY = 72  # a larger joint is summed down to the variables in the question
FORMS = {
    "auto": "Whatever fits",
    "decimals": "Decimals",
    "fractions": "Fractions",
    "counts": "Counts",
}
HELP = (
    "Try `P(X)`, `P(X=x1, Y=y2)`, `P(X | Y=y1)` or `P(Wet | ¬Rain)`. Combine with `and`, `or`, "
    '`not` and `≠` (or `!=`). Put odd names in quotes: `"a, b"`. A true/false or yes/no variable '
    "alone means that it is true, and `Rain=*` asks for both of its states."
)


def draw() -> None:
    table = choose_table()
    text = _question(table)
    with more():
        form = controls.menu("Write the joint as", "cells", FORMS)
    query = _parsed(text, table)
    with panel():
        _menus(table, query or Query())

    try:
        kept = [v for v in table.variables if not query or v in query.variables]
        crowded = table.values.size > ROOMY and len(kept) < len(table.states)
        joint = compute(table.marginal, *kept) if crowded else table
        answer = compute(joint.query, text)
    except LabError:
        hold_message()
        show(joint_chart(table, form=form), height=340)
        raise

    show(ask_chart(answer, form), autoplay=False, seconds=1.5 * len(answer.steps))
    facts(**{f"p{i}": p for i, p in enumerate(answer.values.ravel()[:12], 1)})
    say(_summary(answer.as_joint))
    if crowded:
        st.caption(escape.markdown(f"The picture sums out all but {listed(joint.variables)}."))
    note_table(table)
    with details("The working"):
        st.text("\n".join(map(str, answer.steps)))
    maths(
        r"$$P(A \mid B) = \frac{P(A, B)}{P(B)}$$"
        "\n\n**Select** the cells that agree with $B$ (blue and orange), and of them those "
        "that agree with $A$ (orange). **Sum** each set. **Divide** the second sum by the first. "
        "With no condition there is nothing to divide by, and the sum is a marginal: "
        r"$P(X) = \sum_y P(X, Y = y)$."
    )


def _parsed(text: str, table: Table) -> Query | None:
    try:
        return parse_query(text, table.states)
    except LabError:
        return None


def _question(table: Table) -> str:
    """The query box, and beside it the marginals and conditionals of the first two variables."""
    first, *second = map(spell, table.variables[:2])  # bare, as a student would type them
    texts = [f"P({first})"]
    for other in second:
        texts += [f"P({other})", f"P({first} | {other})", f"P({other} | {first})"]
    example = EXAMPLES.get(run.current().controls["table"].value)

    typed = link.get("q")
    states, typed_before = st.session_state.get("asked", (table.states, typed))
    if typed and typed == typed_before and states != table.states and not _parsed(typed, table):
        link.put("q", None)  # it was about the table before this one
    st.session_state["asked"] = (table.states, link.get("q"))

    letters = len("".join(texts))
    box, row = st.columns([100 - letters, 25 + letters]) if letters < 60 else (st.container(),) * 2
    with box:
        usual = example.query if example else texts[-1]
        text = controls.text(
            "Question", "q", usual, label_visibility="collapsed", placeholder=usual
        )
    with row.container(horizontal=True, vertical_alignment="center"):
        for i, asked in enumerate(texts):
            label = escape.markdown(asked[:60])
            st.button(label, f"quick {i}", on_click=link.put, args=["q", asked], type="tertiary")
        st.markdown("", help=HELP, width="content")
    return text.strip() or usual


def _menus(table: Table, query: Query) -> None:
    """The same question as two lists, which rewrite it when they change."""
    options = []
    for name, states in table.states.items():
        options += Query((name,)).sides(table.states)[0]
        options += [str(Is(name, state)) for state in states]
        options += [str(Not(Is(name, state))) for state in states]

    def rewrite() -> None:
        left, right = (st.session_state[f"menu {side}"] for side in ("Probability of", "Given"))
        st.session_state["menu draft"] = right
        link.put("q", spell_probability(left, right))

    left, right = query.sides(table.states)
    if not left:  # keep the conditions while the other list is empty
        right = [part for part in st.session_state.get("menu draft", []) if part in options]
    for side, parts in {"Probability of": left, "Given": right}.items():
        st.session_state[f"menu {side}"] = list(dict.fromkeys(parts))
        choices = list(dict.fromkeys([*options, *parts]))
        st.multiselect(
            side, choices, key=f"menu {side}", on_change=rewrite, placeholder="nothing",
            format_func=lambda part: re.sub(r"=\*$", ", each state", part),
        )  # fmt: skip


def _summary(answer: Answer) -> str:
    asked, values = escape.markdown(answer.text), answer.values
    if values.ndim == 0:
        result = f"{asked} = **{in_full(answer.value)}**, a scalar."
    else:
        axes = escape.markdown(" × ".join(answer.table.variables))
        result = f"{asked} is a **{answer.shape}** over {axes}."
    if any(true_state(own) for own in answer.table.states.values()):
        result += " The star stands for each state."
    if answer.undefined:
        result += " It is undefined (–) where the condition has probability zero."
    return f"{result} {escape.markdown(answer.sums)}"
