"""What follows from a joint table: the chain rule, Bayes' rule, decisions, Simpson's paradox."""

import streamlit as st

from engine.errors import LabError
from engine.figures.probability_tables.rules import (
    bayes_chart,
    chain_chart,
    decisions_chart,
    is_tall,
    simpson_chart,
)
from engine.probability.events import Is
from engine.probability.notation import brief, in_full, listed
from engine.probability.query import true_state
from engine.probability.rules import bayes_rule, chain_rule, compare_groups, decide
from engine.probability.table import Table
from engine.probability.worked import EXAMPLES, screening, worked_example
from ui import controls, escape, run
from ui.cache import compute
from ui.layout import choose_part, facts, maths, more, panel, say, show
from ui.views.probability_tables.source import choose_table, note_table

LONGEST_CHAIN = 5
PARTS = {
    "chain": "Chain rule",
    "bayes": "Bayes' rule",
    "classifier": "As a classifier",
    "simpson": "Simpson's paradox",
}


def draw() -> None:
    part = choose_part(PARTS)
    {"chain": _chain, "bayes": _bayes, "classifier": _classifier, "simpson": _simpson}[part]()


def _chain() -> None:
    table = choose_table()
    names = table.variables
    with panel():
        order = controls.several(
            "Order", "order", names, [], max_selections=LONGEST_CHAIN,
            placeholder=", ".join(names),
            help="Pick the variables in any order. The rest follow as they stand in the table.",
        )  # fmt: skip
    order = list(dict.fromkeys([*order, *names]))[:LONGEST_CHAIN]
    chain = compute(chain_rule, table, order)

    chart = chain_chart(chain)
    height = 780 if is_tall(chain) else None
    show(chart, height=height, autoplay=False, seconds=1.2 * len(chart.captions))
    cells = chain.product.values.size
    facts(cells=cells, gap=chain.gap)
    match = "exactly" if chain.gap == 0 else f"to within {float(chain.gap):.0e}"
    say(
        f"{escape.markdown(' × '.join(chain.factors))} rebuilds all {cells:,} cells of the joint "
        f"**{match}**. Another order gives other factors and the same joint."
    )
    if len(order) < len(names):
        st.caption(escape.markdown(f"All but {listed(order)} are summed out."))
    note_table(table)
    maths(
        r"$$P(A, B, C) = P(A)\,P(B \mid A)\,P(C \mid A, B)$$"
        "\n\nEach conditional is one marginal over the one before, so the product cancels "
        "down to the joint. Nothing is assumed. If a conditional is undefined, an earlier factor "
        "is 0, and so is the product."
    )


def _bayes() -> None:
    if _own_table("A rare disease"):
        table = _needing(2, choose_table(), "Bayes' rule")
        with panel():
            hypothesis = _event("Hypothesis", "h", table, list(table.variables))
            rest = [v for v in table.variables if v != hypothesis.variable]
            observed = _event("Evidence", "e", table, rest)
    else:
        with panel():
            percent = {"format_func": lambda p: f"{100 * p:.4g}%"}
            rare = [0.0001, 0.001, 0.003, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5]
            prior = controls.ladder("Have the disease", "prior", rare, 0.01, **percent)
            sure = [0.5, 0.7, 0.8, 0.9, 0.95, 0.99, 1.0]
            hit = controls.ladder("The ill test positive", "hit", sure, 0.9, **percent)
            alarm = controls.ladder(
                "The well test positive", "alarm", [0.0, *rare], 0.05, **percent
            )
        table = compute(screening, prior, hit, alarm)
        hypothesis, observed = Is("Disease", "true"), Is("Test", "positive")
    rule = compute(bayes_rule, table, hypothesis, observed)

    show(bayes_chart(rule), seconds=6)
    facts(posterior=rule.posterior, hits=rule.hits, false_hits=rule.evidence - rule.hits)
    H, E = escape.markdown(hypothesis), escape.markdown(observed)
    say(
        f"Seeing {E} takes the probability of {H} from {brief(rule.prior)} to "
        f"**{in_full(rule.posterior)}**: the orange area's share of orange and blue together."
    )
    maths(
        r"$$P(H \mid E) = \frac{P(E \mid H)\,P(H)}"
        r"{P(E \mid H)\,P(H) + P(E \mid \neg H)\,P(\neg H)}$$"
        "\n\nEach product is a height times a width. A small height over a wide base can outweigh "
        "a great height over a narrow one."
    )


def _classifier() -> None:
    table = _needing(2, choose_table("grades", columns=3), "A classifier")
    with panel():
        label = controls.menu("Predict", "label", table.variables, table.variables[1])
        features = [v for v in table.variables if v != label]
        missing = controls.several("Missing evidence", "missing", features, [], placeholder="none")
    observed = [v for v in features if v not in missing]
    result = compute(decide, table, label, observed)

    show(decisions_chart(result))
    error, blind = result.errors[result.observed], result.errors[()]
    facts(error=error, blind_error=blind, best_error=result.errors[tuple(features)])
    limit = (
        "No classifier with this evidence does better."
        if table.counts is None
        else "That is on the table's own counts: expect more on new rows."
    )
    against = f", against {float(blind):.4g} knowing nothing" * bool(observed)
    knowing = escape.markdown(listed(observed) or "nothing")
    say(
        f"Knowing {knowing}, choose the likeliest {escape.markdown(label)} (green). The error is "
        f"**{in_full(error)}**{against}. {limit}"
    )
    note_table(table)
    maths(
        r"$$\hat y(x) = \arg\max_y P(y \mid x), \qquad \text{error} = 1 - \sum_x \max_y P(x, y)$$"
        "\n\nMissing evidence is summed out of the joint, so nothing has to be guessed or filled "
        "in. A tie goes to the first state."
    )


def _simpson() -> None:
    own = _own_table("Berkeley")
    table = choose_table("drug", columns=3) if own else compute(worked_example, "berkeley")
    names = _needing(3, table, "Simpson's paradox").variables
    with panel():
        outcome = _event("Outcome", "outcome", table, [names[1], names[0], *names[2:]])
        rest = [v for v in names if v != outcome.variable]
        group = controls.menu("Compare by", "group", rest)
        split = controls.menu("Split by", "split", [v for v in rest if v != group])
    pair = list(table.states[group][:2])
    if len(table.states[group]) > 2:
        with more():
            chosen = controls.several(
                "Groups", "groups", table.states[group], pair, max_selections=2
            )
        pair = list(dict.fromkeys([*chosen, *pair]))
    groups = (Is(group, pair[0]), Is(group, pair[min(1, len(pair) - 1)]))
    result = compute(compare_groups, table, outcome, groups, split)

    show(simpson_chart(result))
    a, b, same_a, same_b = map(float, (*result.overall, *result.adjusted))
    facts(first=a, second=b, first_same=same_a, second_same=same_b, strata=len(result.strata))
    facts(first_leads=result.leads[0], second_leads=result.leads[1])
    behind = int(b <= a)
    A, B, Z = map(escape.markdown, (*groups, split))
    verdict = "**the comparison reverses**" if result.reversed else "there is no reversal"
    say(
        f"Overall the rate is **{a:.1%}** for {A} and **{b:.1%}** for {B}. Within {Z}, "
        f"{(A, B)[behind]} leads in {result.leads[behind]} of {len(result.strata)}. With the same "
        f"mix of {Z} for both, the rates are {same_a:.1%} and {same_b:.1%}: {verdict}."
    )
    if own:
        note_table(table)
    else:
        st.caption(EXAMPLES["berkeley"].credit)
    maths(
        r"$$P(y \mid g) = \sum_z P(y \mid g, z)\,P(z \mid g)$$"
        "\n\nAn overall rate averages the rates on the left, weighted by the bars beside them, and "
        "each group has its own weights. The same mix uses $P(z)$ for both, over the $z$ that hold "
        "both groups. Either is an association: whether it is an effect depends on what causes "
        "what, which no table says."
    )


def _own_table(classic: str) -> bool:
    with run.current().places["data"]:
        return (
            controls.buttons("Numbers", "on", {"classic": classic, "table": "Any table"}) == "table"
        )


def _needing(variables: int, table: Table, purpose: str) -> Table:
    if len(table.states) < variables:
        raise LabError(
            f"{purpose} needs a table of {variables} variables. Add one, or choose another table."
        )
    return table


def _event(label: str, key: str, table: Table, variables: list[str]) -> Is:
    """A menu of Variable=state. It opens on the first variable being true, or its first state."""
    events = {str(Is(v, s)): Is(v, s) for v in variables for s in table.states[v]}
    states = table.states[variables[0]]
    usual = true_state(states) or true_state(states, {"1": "0"}) or states[0]
    return events[controls.menu(label, key, list(events), str(Is(variables[0], usual)))]
