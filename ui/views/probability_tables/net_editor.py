"""Edit a net: its variables, its arrows and the rows of one table."""

from functools import partial
from itertools import chain, islice, product

import streamlit as st

from engine.figures.probability_tables.net_layout import arrange
from engine.figures.probability_tables.nets import HALF, family_chart
from engine.probability import net_edits
from engine.probability.events import Is
from engine.probability.notation import brief, spell, spell_assignment, spell_probability
from engine.probability.parameter_growth import net_counts
from ui import controls, escape, link
from ui.cache import compute
from ui.layout import facts, maths, panel, say, show, warn
from ui.views.probability_tables.editor import PAGE, cell_box
from ui.views.probability_tables.net_picker import Chosen, choose_parents, footnote, refusal

MOST_ROWS = 256  # of a table that is only shown
MOST_BOXES = 3  # side by side in a row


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
    net = chosen.net
    parents, states = net.parents[v], net.states[v]
    st.markdown(f"**{escape.markdown(spell_probability([spell(v)], map(spell, parents)))}**")
    settings = list(islice(product(*(net.states[u] for u in parents)), MOST_ROWS))
    numbers = net[v].values.reshape(-1, len(states))
    rows = [list(map(brief, row)) for row in numbers[:MOST_ROWS]]
    if not chosen.fitted and numbers.size <= net_edits.MAX_EDITED:
        _boxes(chosen, v, settings, rows)
        st.caption("Type a decimal or a fraction. The last state takes what is left of 1.")
        return
    titles = [*parents, *(f"P({state})" for state in states)]
    st.dataframe(
        {str(i): column for i, column in enumerate(zip(*map(chain, settings, rows), strict=True))},
        height=min(35 * len(rows) + 38, 318),
        column_config={str(i): st.column_config.TextColumn(t) for i, t in enumerate(titles)},
    )
    why = "These numbers are counted from the data." if chosen.fitted else "Too large to edit here."
    st.caption(why + f" The first {MOST_ROWS} rows are shown." * (len(numbers) > MOST_ROWS))


def _boxes(chosen: Chosen, v: str, settings: list[tuple[str, ...]], rows: list[list[str]]) -> None:
    """The last state's number is worked out, so a row always sums to 1."""
    parents, (*free, last) = chosen.net.parents[v], chosen.net.states[v]
    names = [spell_assignment(dict(zip(parents, s, strict=True))) for s in settings]
    start, page = 0, max(PAGE // (len(free) + 1), 1)
    if len(rows) > page:
        pages = {str(i): f"from {names[i]}" for i in range(0, len(rows), page)}
        start = int(controls.menu("Rows", "from", pages, label_visibility="collapsed"))
    shown = range(start, min(start + page, len(rows)))

    def changed(row: int, column: int) -> None:
        typed = {column: st.session_state[f"net cell {row} {column}"] or "0"}
        chosen.edit(lambda net: net_edits.with_cells(net, v, row, typed))

    lines = len(shown) * -(-(len(free) + 1) // MOST_BOXES)
    with st.container(height=330 if lines > 4 else "content", border=False):
        for row in shown:
            with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
                if parents:
                    given = (str(Is(u, s)) for u, s in zip(parents, settings[row], strict=True))
                    st.caption("  \n".join(map(escape.markdown, given)), width=120)
                for column, state in enumerate([*free, last]):
                    cell_box(
                        f"P({escape.markdown(state)})", f"net cell {row} {column}",
                        rows[row][column], partial(changed, row, column),
                        width=84, disabled=state == last,
                    )  # fmt: skip
