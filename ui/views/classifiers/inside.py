"""Open a fitted model and look at what it has learnt."""

import numpy as np
import streamlit as st

from engine.classify.evaluation import split_rows
from engine.classify.recipe import Fitted, Recipe
from engine.classify.studies import inside
from engine.classify.studies.odds import odds_ratios
from engine.data import Dataset
from engine.errors import LabError
from engine.figures.classifiers import inside as figures
from engine.figures.classifiers.network import network_chart
from engine.probability.mle.spelling import plain
from ui import controls, escape
from ui.cache import compute
from ui.data_picker import choose_data
from ui.layout import choose_part, details, facts, maths, more, panel, say, show
from ui.views.classifiers import choices

PARTS = {  # each with the data that it opens on
    "matrix": ("Matrix", "iris"),
    "row": ("One row", "spam"),
    "odds": ("Odds", "spam"),
    "images": ("Images", "digits"),
    "mistakes": ("Mistakes", "digits"),
    "network": ("Network", "circles"),
}
L2 = 0.001  # keeps the weights finite where classes are separated


def draw() -> None:
    part = choose_part({id_: name for id_, (name, _) in PARTS.items()})
    data = choose_data(PARTS[part][1])
    parts = (_matrix, _row, _odds, _images, _mistakes, _network)
    dict(zip(PARTS, parts, strict=True))[part](data)


def _choose(data: Dataset) -> Recipe:
    with panel():
        model = choices.choose_model(data)
    return choices.choose_recipe(model, panel(), more(), l2=L2)


def _matrix(data: Dataset) -> None:
    fitted = compute(_choose(data).fit, data)
    weights = compute(inside.read_weights, fitted)
    rows = max(len(layer.b) for layer in weights.layers)
    show(figures.matrix_chart(weights), height=None if rows > 2 else 200 + 70 * rows)

    (k, d), size = weights.layers[0].W.shape, fitted.model.risk_.size
    facts(rows=k, columns=d, size=size, examples=len(data.y))
    each = "each class" if k > 1 else "the one score that two classes need"
    if len(weights.layers) > 1:
        each = "each hidden unit"
    say(
        f"The {'first ' * (len(weights.layers) > 1)}matrix is **{k} × {d:,}**: a row for {each}, "
        f"and a column for each input. With the biases the model has **{size:,}** numbers, "
        f"however long the table. {_units(fitted)}"
    )
    maths(
        r"""
$$\underbrace{s}_{K} = \underbrace{W}_{K \times D} \, \underbrace{x}_{D} + \underbrace{b}_{K}$$
Some courses put a 1 in front of $x$ and keep $b$ inside $W$, which is then $K \times (D + 1)$.
Others store the transpose. Adding the same vector to every row of $W$ changes no probability.
"""
    )


def _standardised(data: Dataset) -> bool:
    return data.standardize and "number" in data.roles.values()


def _units(fitted: Fitted) -> str:
    inputs = "standardised inputs" if _standardised(fitted.train) else "the inputs as they are"
    return f"These weights are for {inputs}, with an L2 penalty of {fitted.recipe.l2:g}."


def _row(data: Dataset) -> None:
    numbers = data.frame.index + 1  # rows that were left out keep their numbers, as in Mistakes
    with panel():
        number = controls.number("Row", "row", 1, int(numbers[-1]), int(numbers[0]))
    recipe = _choose(data)
    if number not in numbers:
        raise LabError(f"Row {number:,} was left out, for having no label or no weight.")
    place = int(numbers.searchsorted(number))
    row = compute(inside.explain_row, compute(recipe.fit, data), place)
    show(figures.contributions_chart(row, recipe.probabilistic))

    label, leader, rival = (
        escape.markdown(row.classes[c]) for c in (row.label, row.leader, row.rival)
    )
    top = 1 + int(np.abs(row.contributions[1:]).argmax())
    lead, strongest = row.contributions.sum(), row.contributions[top]
    facts(lead=lead, strongest=row.names[top], contribution=strongest)
    say(
        f"Row {number:,} is labelled “{label}”. The model puts “{leader}” **{abs(lead):.2f}** "
        f"{'ahead of' if lead > 0 else 'behind'} “{rival}”, and "
        f"“{escape.markdown(row.names[top])}” counts most: {strongest:+.2f}."
        + " Numbers are standardised, so a negative value lies below its mean."
        * (_standardised(data) and recipe.model != "mlp")
    )
    with details("The row in the file"):
        st.dataframe(data.frame.iloc[[place]], hide_index=True)
    maths(
        r"$$s_a - s_c = (b_a - b_c) + \sum_j (W_{aj} - W_{cj}) \, x_j$$ The values $x_j$ are "
        "the inputs as the model sees them or, in a network, the last hidden layer's outputs."
    )


def _odds(data: Dataset) -> None:
    with panel():
        rows = choices.choose_two_classes(data)
        l2 = controls.ladder("L2 penalty", "l2", choices.PENALTIES, 0.0)
    odds = compute(odds_ratios, data, rows, l2)
    height = 170 + 40 * len(rows.columns) if len(rows.columns) <= 6 else None
    outcome = f"{data.label} = {rows.classes[1]}"
    show(figures.odds_chart(odds, outcome), height=height)

    j = 1 + int(np.abs(odds.theta * odds.steps)[1:].argmax())
    ratio, name = odds.ratios(odds.steps)[1, j], escape.markdown(odds.names[j])
    facts(input=odds.names[j], change=odds.steps[j], weight=odds.theta[j], ratio=ratio)
    if odds.separated:
        say(
            "**No minimum.** Some or all rows are perfectly separated, so these weights would grow "
            "for ever and have no standard errors. Add an L2 penalty."
        )
    else:
        others = ", with the other inputs fixed," * (len(rows.columns) > 1)
        say(
            f"Adding {plain(odds.steps[j], 3)} to “{name}”{others} multiplies the odds that "
            f"{escape.markdown(outcome)} by **{plain(ratio, 3)}**. The table is per unit, in the "
            "file's own units." + " Standard errors need an unpenalised fit." * (l2 > 0)
        )
    table = odds.numbers().dropna(axis=1, how="all").set_index("input")
    shown = table.iloc[[0, *(1 + figures.largest((odds.theta * odds.steps)[1:]))]]
    cells = shown.map(plain, digits=7).replace({"nan": "unknown", "∞": "too large"})
    st.table(cells.rename(index=escape.markdown))
    if len(shown) < len(table):
        details(f"All {len(table):,} weights").dataframe(table)
    choices.say_which_class(data, rows)
    maths(
        r"""
The odds are $e^{w^\top x + b}$, so adding $\delta$ to $x_j$ multiplies them by $e^{w_j \delta}$.
The picture takes $\delta$ to be one standard deviation for a measurement, and 1 otherwise.
Standard errors are the roots of the diagonal of $(X^\top \mathrm{diag}(p\,(1 - p))\, X)^{-1}$, and
the interval is $e^{w_j \pm 1.96\, \mathrm{se}_j}$. An odds ratio is an association, not an effect.
"""
    )


def _images(data: Dataset) -> None:
    with panel():
        model = choices.choose_model(data)
        l2 = controls.ladder("L2 penalty", "l2", choices.PENALTIES, 0.01)
    weights = compute(inside.read_images, compute(Recipe(model, l2=l2, hidden=(10,)).fit, data))
    show(figures.images_chart(weights))
    k, d = weights.layers[0].W.shape
    facts(rows=k, columns=d)
    say(
        f"Each picture is one row of W: {d} weights, laid out as the pixels are. Ink on orange "
        f"raises that {'hidden unit' if model == 'mlp' else 'class'}'s score, and ink on blue "
        "lowers it."
    )


def _mistakes(data: Dataset) -> None:
    with panel():
        model = choices.choose_model(data, without="perceptron")  # which is never more or less sure
    recipe = choices.choose_recipe(model, panel(), more(), l2=L2)
    with more():
        seed = controls.seed()
    split = compute(split_rows, data, seed=seed)
    mistakes = compute(inside.worst_mistakes, compute(split.fit, recipe), split)
    show(figures.mistakes_chart(mistakes))
    facts(error=mistakes.error)
    which = (
        "mistakes where the true class had least chance"
        if mistakes.error
        else "answers it was least sure of"
    )
    say(
        f"The model gets **{mistakes.error:.1%}** of {mistakes.rows.size:,} held-out rows wrong. "
        f"These are the {which}."
    )
    if not data.image_shape:
        worst = mistakes.rows.frame.iloc[mistakes.worst]
        details("These rows in the file").dataframe(worst.set_axis(mistakes.numbers()["row"]))


def _network(data: Dataset) -> None:
    units = 3 if len(data.classes) == 2 else 8  # three lines are enough to enclose a region
    recipe = choices.choose_recipe("mlp", panel(), more(), l2=0.0001, units=units)
    with more():
        axes = None if data.image_shape else choices.choose_plane(data.columns)
    net = compute(inside.open_network, compute(recipe.fit, data), axes)
    show(network_chart(net))
    facts(error=net.error, size=net.fitted.model.risk_.size)
    squares = "one unit's output across the plane on the right"
    if data.image_shape:
        squares = "the ink that goes with a high output from one unit"
    say(
        f"Each square shows {squares}: orange is positive and blue negative. Thicker lines are "
        f"larger weights. The network gets **{net.error:.1%}** of its training rows wrong."
        + " A faint unit is one that training has found no use for."
        * net.has_idle_units
    )
    if net.picture.plane.description and not data.image_shape:
        st.caption(f"{net.picture.plane.description}. The model uses every input.")
    maths(
        r"$$h = f(W_1 x + b_1), \qquad s = W_2 \, h + b_2$$ Each unit of the first layer is a "
        "soft step across one line. Later layers add such steps up, and so can enclose a region."
    )
