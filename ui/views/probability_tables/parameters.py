"""How many numbers a joint distribution needs, and what each assumption saves."""

import streamlit as st

from engine.classify.studies.model_sizes import model_sizes
from engine.figures.probability_tables.net_layout import arrange
from engine.figures.probability_tables.nets import HALF, counted_chart
from engine.figures.probability_tables.parameters import counts_chart, fit_chart
from engine.probability.notation import listed
from engine.probability.parameter_growth import (
    Comparison,
    author_counts,
    net_counts,
    variable_counts,
)
from ui import controls, escape, link
from ui.cache import compute
from ui.data_picker import choose_data
from ui.layout import choose_part, details, facts, maths, more, panel, say, show, warn
from ui.views.probability_tables.net_picker import choose_net, choose_parents, footnote, refusal

PARTS = {
    "authors": "Authors",
    "variables": "N variables",
    "network": "Any network",
    "data": "Fit to data",
}
SIZES = [*range(1, 13), 15, 20, 25, 30, 50, 100, 300, 1000]


def draw() -> None:
    part = choose_part(PARTS)
    {"authors": _authors, "variables": _variables, "network": _network, "data": _data}[part]()


def _authors() -> None:
    with panel():
        words = controls.ladder("Words in the text, N", "words", SIZES, 6)
        authors = controls.slider("Authors", "authors", 2, 100, 15)
        rungs = [2, 10, 100, 300, 1000, 3000, 10_000, 50_000]
        vocabulary = controls.ladder("Vocabulary", "vocabulary", rungs, 3000)
    result = compute(author_counts, authors, vocabulary, words)
    show(counts_chart(result, "words"))
    full, naive, bag = (
        result.counts[name] for name in ("Full joint", "Naive Bayes", "Bag of words")
    )
    say(
        f"A full table over the author and {words:,} word{'s' * (words > 1)} needs "
        f"**{full.short}** numbers. Words that are independent given the author (naive Bayes) "
        f"need **{naive.short}**. If every position also shares one distribution (bag of words), "
        f"that leaves **{bag.short}**."
    )
    _working(result)
    maths(
        "With $K$ authors and a vocabulary of $V$, the full table has $K V^N$ cells that sum to 1."
        r"""

| Model | Free parameters |
|---|---|
| Full joint | $K V^N - 1$ |
| Naive Bayes | $(K - 1) + K N (V - 1)$ |
| Bag of words | $(K - 1) + K (V - 1)$ |
| All independent, which cannot tell authors apart | $(K - 1) + N (V - 1)$ |"""
    )


def _variables() -> None:
    with panel():
        n = controls.ladder("Variables, N", "n", SIZES, 10)
        states = controls.slider("States of each", "states", 2, 10, 2)
        group = controls.slider("Variables in a group", "group", 1, 10, 5)
        parents = controls.slider("Parents in the network", "fan", 0, 8, 2)
    result = compute(variable_counts, n, states, group, parents)
    show(counts_chart(result, "variables"))
    full, groups, free = (
        result.counts[name] for name in ("Full joint", "Groups", "All independent")
    )
    say(
        f"With no assumption, the count is **{full.short}**, and each new variable multiplies it "
        f"by about {states}. Independent groups of up to {group} need **{groups.short}**, and "
        f"independence of all needs **{free.short}**: those grow in step with N."
    )
    _working(result)
    maths(
        "A table of $c$ cells that sums to 1 has $c - 1$ free numbers. With $k$ states, the full "
        "joint needs $k^N - 1$, each independent group of $g$ needs $k^g - 1$, and a variable "
        "with $p$ parents needs $k^p (k - 1)$. In naive Bayes, one of the $N$ is the class and "
        "the only parent of the rest. In the network, each has the ones just before it as parents."
    )


def _network() -> None:
    chosen = choose_net()
    net = chosen.net
    with panel():
        v = controls.menu("Variable", "variable", list(net), chosen.busiest)
        choose_parents(chosen, v)
        if problem := refusal():
            warn(problem)
    result = compute(net_counts, net)
    layout = arrange(net, [v], HALF)
    left, right = st.columns([5, 4])
    with left:
        chart = counted_chart(layout)
        show(
            chart, on_click=lambda x, y: link.put("variable", layout.hit(x, y)[0] or v), height=420
        )
    with right:
        show(counts_chart(result), height=420)
    say(
        f"This net needs **{result.counts['Network'].short}** numbers, where the full joint needs "
        f"**{result.counts['Full joint'].short}**. The table of {escape.markdown(v)} takes "
        f"{net.parameters_of(v).short} of them."
    )
    footnote(chosen, list(layout.boxes), [v], "Beside each name is the count for its table.")
    _working(result)
    maths(
        r"$$\sum_i \, (\text{states of } X_i - 1) "
        r"\prod_{U \in \text{parents of } X_i} \text{states of } U$$"
    )


def _data() -> None:
    data = choose_data("wine", standardize=False)
    with panel():
        features = controls.slider("Features", "features", 1, 20, 7)
        shares = [0.01, 0.03, 0.1, 0.25, 0.5, 0.75, 0.9]
        train = controls.ladder(
            "Rows used for training", "train", shares, 0.5, format_func="{:.0%}".format
        )
        bins = controls.slider("Bins for numbers", "bins", 2, 6, 3)
    with more():
        alpha = controls.ladder("Added to every count", "alpha", [0.001, 0.01, 0.1, 1.0, 10.0], 0.1)
        seed = controls.seed()
    result = compute(model_sizes, data, features, bins, train, alpha, seed)
    show(fit_chart(result))
    best, full = result.fits[result.best], result.fits["Full joint"]
    facts(
        best=result.best, best_count=best.count.short, best_test=best.test, rows=result.train_rows,
        full=full.count.short, full_train=full.train, full_test=full.test,
    )  # fmt: skip
    rival = (
        "There are enough rows for it."
        if result.best == "Full joint"
        else f"The full joint, with {full.count.short}, scores {_score(full.train)} on its "
        f"training rows and {_score(full.test)} on new ones."
    )
    say(
        f"Training rows: {result.train_rows:,.10g}. **{result.best}** fits the held-out rows best, "
        f"scoring **{_score(best.test)}** with {best.count.short} parameters. {rival}"
    )
    st.caption(escape.markdown(f"Each is a model of the joint of {listed(result.variables, 21)}."))
    maths(
        r"$$\hat P(x \mid u) = \frac{n(x, u) + \alpha}{n(u) + \alpha \, (\text{cells of } x)}$$"
        "\n\nThe score is the mean of $\\ln \\hat P(\\text{row})$, label included. Groups are runs "
        "of neighbouring columns, independent of one another. The best tree joins the pairs with "
        "the most mutual information in the training rows (Chow and Liu)."
    )


def _score(value: float) -> str:
    return f"{value:.2f}".replace("-", "−")


def _working(result: Comparison) -> None:
    facts(**{name.lower().replace(" ", "_"): c.written(30) for name, c in result.counts.items()})
    with details("The working, with every digit"):
        lines = (f"{name}: {count}" for name, count in result.counts.items())
        st.code("\n".join(lines), language=None, wrap_lines=True)
