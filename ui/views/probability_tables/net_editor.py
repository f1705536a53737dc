"""Edit a net: its variables, its arrows and the rows of one table."""

from itertools import product

import pandas as pd
import streamlit as st

from engine.figures.probability_tables.net_layout import arrange
from engine.figures.probability_tables.nets import HALF, family_chart
from engine.probability import net_edits
from engine.probability.network import BayesNet
from engine.probability.notation import brief, spell, spell_probability
from engine.probability.parameter_growth import net_counts
from ui import controls, escape, link
from ui.cache import compute
from ui.layout import facts, maths, panel, say, show, warn
from ui.views.probability_tables.net_picker import Chosen, choose_parents, footnote, refusal

MOST_ROWS = 256


def draw(chosen: Chosen) -> None:
    net = chosen.net
    with panel():
        v = controls.menu("Variable", "variable", list(net), chosen.busiest)
        choose_parents(chosen, v)
        if chosen.source != "data":
            _variable_controls(chosen, v)
    counts = compute(net_counts, net).counts
    layout = arrange(net, [v], HALF)

    def clicked(x: float, y: float) -> None:
        link.put("variable", layout.hit(x, y)[0] or v)

    left, right = st.columns([5, 4])
    with left:
        show(family_chart(layout, v), on_click=clicked, height=420)
    with right:
        _table(chosen, v)
        if problem := refusal():
            warn(problem)
    own, whole, full = net.parameters_of(v), counts["Network"], counts["Full joint"]
    facts(table=own.value, parameters=whole.value, full=full.short)
    say(
        f"The table of {escape.markdown(v)} holds **{own.short}** of this net's "
        f"**{whole.short}** free parameters. One full joint table would need **{full.short}**."
    )
    footnote(chosen, list(layout.boxes), [v], "Click a variable to see its table.")
    maths(
        r"$$P(X_1, \dots, X_n) = \prod_i P(X_i \mid \text{parents of } X_i)$$"
        "\n\nA new parent starts with no effect: each row is copied for its states. "
        "When a parent is removed, the rows are averaged over its states."
    )


def _variable_controls(chosen: Chosen, v: str) -> None:
    def restate() -> None:
        states = [state.strip() for state in st.session_state["net states"].split(",")]
        chosen.edit(lambda net: net_edits.with_states(net, v, [s for s in states if s]))

    def add() -> None:
        name = st.session_state["net variable"].strip()
        st.session_state["net variable"] = ""
        if name and chosen.edit(lambda net: net_edits.with_variable(net, name)):
            link.put("variable", name)

    def remove() -> None:
        if chosen.edit(lambda net: net_edits.without_variable(net, v)):
            link.put("variable", None)

    own = chosen.net.states[v]
    st.session_state["net states"] = ", ".join(own)
    locked = any("," in state for state in own)
    st.text_input("Its states, with commas", key="net states", on_change=restate, disabled=locked)
    st.text_input(
        "Add a variable", key="net variable", on_change=add, max_chars=40, placeholder="Name"
    )
    label = f"Remove {escape.markdown(v)}"
    st.button(label, type="tertiary", on_click=remove, disabled=len(chosen.net) == 1)


def _table(chosen: Chosen, v: str) -> None:
    """The last state's column is worked out, so a row always sums to 1."""
    net = chosen.net
    parents, states = net.parents[v], net.states[v]
    settings = product(*(net.states[u] for u in parents))
    numbers = net[v].values.reshape(-1, len(states))
    rows = [[*s, *map(brief, row)] for s, row in zip(settings, numbers[:MOST_ROWS], strict=False)]
    titles = [*parents, *(f"P({state})" for state in states)]
    ids = [str(i) for i in range(len(titles))]
    locked = chosen.fitted or numbers.size > net_edits.MAX_EDITED
    key = f"net table {st.session_state.setdefault('net table version', 0)}"

    def edited() -> None:
        def change(net: BayesNet) -> BayesNet:
            for row, cells in st.session_state[key]["edited_rows"].items():
                typed = {int(i) - len(parents): text or "0" for i, text in cells.items()}
                net = net_edits.with_cells(net, v, int(row), typed)
            return net

        chosen.edit(change)
        st.session_state["net table version"] += 1  # the next editor starts from the new table

    st.markdown(f"**{escape.markdown(spell_probability([spell(v)], map(spell, parents)))}**")
    st.data_editor(
        pd.DataFrame(rows, columns=ids),
        key=key,
        on_change=edited,
        hide_index=True,
        height=min(35 * len(rows) + 38, 318),
        column_config={i: st.column_config.TextColumn(t) for i, t in zip(ids, titles, strict=True)},
        disabled=locked or [*ids[: len(parents)], ids[-1]],
    )
    if not locked:
        st.caption("Type a decimal or a fraction. The last column takes what is left of 1.")
    else:
        why = (
            "These numbers are counted from the data."
            if chosen.fitted
            else "This table is too large to edit here."
        )
        st.caption(why + f" The first {MOST_ROWS} rows are shown." * (len(numbers) > MOST_ROWS))
