"""The chain rule, Bayes' rule as areas, a table's decisions, and Simpson's paradox."""

import numpy as np

from engine.data.names import shorten
from engine.figures.chart import Chart, Panel, Spec, axis
from engine.figures.probability_tables.grid import (
    cell_writer,
    paragraph,
    table_chart,
    table_panel,
)
from engine.figures.style import (
    BLUE,
    GREEN,
    GREY,
    ORANGE,
    PAPER,
    color,
    literal,
    symbol,
    translucent,
)  # fmt: skip
from engine.figures.traces import dots, line
from engine.probability.events import And, Is, holds
from engine.probability.notation import brief, spell, spell_probability
from engine.probability.rules import Bayes, Chain, Comparison, Decisions

MOST_FRAMES = 32


def is_tall(chain: Chain) -> bool:
    """Whether its two rows of tables need more than one screen."""
    return len(chain.factors) > 2 and chain.product.values.size > 24


def chain_chart(chain: Chain) -> Chart:
    """Each frame lights one cell of the joint, and the one cell of each factor that makes it."""
    product, count = chain.product, len(chain.factors) + 1
    cells = list(product.assignments())[:MOST_FRAMES]
    columns = 2 if count == 4 else min(count, 3)
    size = (900 / columns, 390 if count <= 3 else 330 if is_tall(chain) else 180)
    write = cell_writer(product)
    tables = [(f"{'× ' * bool(i)}{name}", f) for i, (name, f) in enumerate(chain.factors.items())]
    tables.append((f"= {spell_probability(map(spell, product.variables))}", product))
    panels = []
    for name, table in tables:
        events = (And(tuple(Is(v, cell[v]) for v in table.states)) for cell in cells)
        lit = {ORANGE if table is product else BLUE: [holds(e, table.states) for e in events]}
        panels.append(table_panel(table, name, lit=lit, write=write, size=size))
    captions = []
    for cell in cells:
        *factors, whole = (write(table.restrict(cell).values.item()) for _, table in tables)
        captions.append(f"{' × '.join(factors)} = {whole}")
    return table_chart(*panels, captions=captions, columns=columns)


def bayes_chart(rule: Bayes) -> Chart:
    """Everyone is a unit square. The hypothesis cuts it across, and the evidence cuts each part."""
    H, E = rule.hypothesis, rule.observed
    prior, hit, alarm = map(float, (rule.prior, rule.likelihood, rule.false_alarms))
    share, others = float(rule.posterior), rule.evidence - rule.hits
    terms = [
        f"Prior: P(H) = {brief(rule.prior)}",
        f"Likelihood: P(E | H) = {brief(rule.likelihood)}. Orange area: {brief(rule.hits)}",
        f"Otherwise: P(E | ¬H) = {brief(rule.false_alarms)}. Blue area: {brief(others)}",
        f"Evidence: P(E) = orange + blue = {brief(rule.evidence)}",
        f"Posterior: P(H | E) = orange ÷ P(E) = {brief(rule.posterior)}",
    ]

    def box(
        x: tuple[float, float], y: tuple[float, float], fill: str, frames: range, name: str = ""
    ) -> Spec:
        outline = {"x": [x[0], x[1], x[1], x[0], x[0]], "y": [y[0], y[0], y[1], y[1], y[0]]}
        shown = [outline if k in frames else {"x": [None], "y": [None]} for k in range(len(terms))]
        trace = line([], [], name, fill="toself", fillcolor=fill)
        return {**trace, "line": {"width": 0}, "hoverinfo": "skip", "frames": shown}

    square = [
        box((0, prior), (0, 1), translucent(ORANGE, 0.35), range(5)),
        box((prior, 1), (0, 1), translucent(BLUE, 0.13), range(5)),
        box((0, prior), (0, hit), ORANGE, range(1, 5), "E and H"),
        box((prior, 1), (0, alarm), BLUE, range(2, 5), "E and ¬H"),
    ]
    working = [
        box((0, share), (0.88, 1), ORANGE, range(3, 5)),
        box((share, 1), (0.88, 1), BLUE, range(3, 5)),
        paragraph([terms[: k + 1] for k in range(len(terms))], 0, 0.8, 48),
    ]
    across = axis("share of everyone: H, then ¬H", (0, 1), showgrid=False)
    up = axis("share with E", (0, 1), showgrid=False)
    title = literal(f"H is {shorten(str(H), 26)}, and E is {shorten(str(E), 26)}")
    hidden = axis("", (0, 1), visible=False)
    return Chart(
        Panel(title, across, up, square),
        Panel("Only those with E", hidden, hidden, working, 1.15),
        captions=[term.partition(":")[0].lower() for term in terms],
    )


def decisions_chart(result: Decisions) -> Chart:
    """The posterior with each decision lit, beside the error for each amount of evidence."""
    title = spell_probability([spell(result.label)], map(spell, result.observed))
    write = cell_writer(result.posterior)
    table = table_panel(result.posterior, title, lit={GREEN: [result.chosen]}, write=write)
    errors = [float(error) for error in result.errors.values()]
    names = [literal(shorten(", ".join(seen) or "nothing", 40)) for seen in result.errors]
    bars = {
        "type": "bar", "orientation": "h", "x": errors, "y": list(range(len(errors))), "width": 0.4,
        "marker": {"color": [GREEN if seen == result.observed else GREY for seen in result.errors]},
        "text": [f"{error:.1%}" for error in errors], "textposition": "outside",
        "showlegend": False, "hoverinfo": "x",
    }  # fmt: skip
    above = {
        "x": 0,
        "xanchor": "left",
        "yanchor": "bottom",
        "showarrow": False,
        "font": {"size": 15},
    }
    notes = [{"text": f"knowing {name}", "y": i - 0.2, **above} for i, name in enumerate(names)]
    x = axis("error", (0, 1.25 * max(*errors, 0.01)), tickformat=".0%", tickfont={"size": 14})
    y = axis("", (max(len(errors), 3) - 0.6, -0.7), visible=False)
    return table_chart(table, Panel("How often it is wrong", x, y, [bars], 0.8, notes=notes))


def simpson_chart(result: Comparison) -> Chart:
    """Each group's rate, overall and in each stratum, beside where its members are."""
    places = [-1.0, *np.arange(len(result.strata)) + 0.5]
    names = ["<b>Overall</b>", *(literal(shorten(s, 14)) for s in result.strata)]
    rates = np.column_stack([result.overall, result.within]).astype(float)
    stems = [point for place in places for point in (place, place, None)]
    heights = [point for pair in rates.T.tolist() for point in (*pair, None)]
    marks, bars = [line(stems, heights, color=GREY, hoverinfo="skip")], []
    for i, group in enumerate(result.groups):
        above = rates[i] > rates[1 - i] if i else ~(rates[1] > rates[0])
        labels = {
            "mode": "markers+text" if len(places) <= 12 else "markers",
            "text": [f"{rate:.0%}" if rate == rate else "" for rate in rates[i]],
            "textposition": ["top center" if top else "bottom center" for top in above],
            "cliponaxis": False,
        }
        name = literal(shorten(str(group), 40))
        marks.append(dots(places, rates[i], name, color(i), symbol(i), 15) | labels)
        hatch = {"shape": "/" * i, "fgcolor": PAPER, "bgcolor": color(i), "solidity": 0.15}
        bar = {"type": "bar", "x": places[1:], "y": result.shares[i].astype(float), "name": name}
        bars.append({**bar, "marker": {"color": color(i), "pattern": hatch}, "showlegend": False})

    split, by = literal(shorten(result.split, 30)), spell(result.groups[0].variable)

    def strata(first: int) -> Spec:
        ticks: Spec = {"tickvals": places[first:], "ticktext": names[first:], "showgrid": False}
        return axis(split, (places[first] - 0.6, places[-1] + 0.6), **ticks)

    rate = literal(shorten(f"rate of {result.outcome}", 44))
    mix = literal(shorten(spell_probability([spell(result.split)], [by]), 40))
    return Chart(
        Panel(
            "Overall, and within each",
            strata(0),
            axis(rate, (-0.06, 1.06), tickformat=".0%"),
            marks,
            1.5,
        ),
        Panel("Where each group is", strata(1), axis(mix, tickformat=".0%"), bars),
    )
