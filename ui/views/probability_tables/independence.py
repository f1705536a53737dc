"""The joint beside the product of its marginals."""

from engine.errors import LabError
from engine.figures.probability_tables.independence import independence_chart
from engine.probability.independence import SHUFFLES, ChiSquare, independence
from engine.probability.notation import decimal, in_full, listed, spell_assignment
from ui import controls, escape
from ui.cache import compute
from ui.layout import facts, maths, more, panel, say, show
from ui.views.probability_tables.source import choose_table, note_table


def draw() -> None:
    table = choose_table("grades")
    names = table.variables
    if len(names) < 2:
        raise LabError("Independence needs two variables. Add another to the table.")
    with panel():
        first = controls.several("Is", "a", names, names[:1], placeholder=names[0]) or [names[0]]
        rest = [v for v in names if v not in first]
        second = (
            controls.several("independent of", "b", rest, rest[:1], placeholder="".join(rest[:1]))
            or rest[:1]
        )
        rest = [v for v in rest if v not in second]
        given = controls.several("given", "given", rest, [], placeholder="nothing")
    seed = 0
    if table.counts is not None:
        with more():
            seed = controls.seed()

    result = compute(independence, table, first, second, given, seed)

    show(independence_chart(result))
    pair = " and ".join(f"({listed(s)})" if len(s) > 1 else listed(s) for s in (first, second))
    pair = escape.markdown(pair)
    when = f" given {escape.markdown(listed(given))}" * bool(given)
    cells = "Every cell equals the product"
    if result.worst:
        joint, product = (t.values[result.worst] for t in (result.joint, result.product))
        facts(joint=joint, product=product)
        write = in_full if result.test is None else decimal
        where = escape.markdown(spell_assignment(result.worst_states))
        cells = f"At {where} the table has {write(joint)} but the product is {write(product)}"
    if result.test:
        facts(p_value=result.test.p_value, statistic=result.test.statistic)
        say(f"{cells}. {_test(result.test, pair, when)}")
    elif result.worst:
        say(f"{pair} are **not independent**{when}. {cells}.")
    else:
        say(f"{pair} are **independent**{when}. {cells} exactly.")
    note_table(table)
    maths(
        r"$$A \perp B \mid C \iff P(A, B \mid C) = P(A \mid C)\,P(B \mid C)$$"
        "\n\nThis must hold in every cell, so one cell can break it. Neither independence nor "
        "conditional independence implies the other. Counts almost never match, so they get "
        r"Pearson's test, $\chi^2 = \sum (n - e)^2 / e$, where $e$ is the count that the product "
        "predicts. It uses the counts before any smoothing, and takes a weight as that many rows. "
        f"If any $e$ is under 5, the p-value comes from {SHUFFLES:,} shuffles of the rows."
    )


def _test(test: ChiSquare, pair: str, when: str) -> str:
    if not test.freedom:
        return f"These counts **cannot test** {pair}{when}: the two never both vary (p = 1)."
    p = "p < 10⁻¹⁰⁰" if test.p_value < 1e-100 else f"p = {decimal(test.p_value, 2)}"
    how = f"{test.freedom} degree{'s' * (test.freedom > 1)} of freedom"
    if test.shuffled:
        how = f"{SHUFFLES:,} shuffles"
        if test.p_value <= 1 / (SHUFFLES + 1):  # the least that shuffles can show
            p = p.replace("=", "≤")
    elif test.sparse:
        how += ", roughly, since some counts are small"
    verdict = (
        f"is evidence that {pair} are dependent{when}"
        if test.p_value < 0.05
        else f"does not show that {pair} are dependent{when}, nor prove them independent"
    )
    return (
        f"A test of the counts gives **{p}** (χ² = {test.statistic:,.1f}, {how}), which {verdict}."
    )
