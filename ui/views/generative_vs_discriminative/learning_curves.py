"""Ng and Jordan's experiment, on the chosen data."""

import streamlit as st

from engine.classify.studies.learning import (
    BAYES,
    LOGISTIC,
    Curves,
    Experiment,
    measure_curves,
    plan_curves,
)
from engine.classify.studies.side_by_side import in_sentence
from engine.figures.generative_vs_discriminative.learning_curves import (
    curves_chart,
    dimension_chart,
)
from ui import controls, escape, link, run
from ui.cache import compute
from ui.data_picker import choose_data
from ui.layout import choose_part, facts, maths, more, panel, say, show
from ui.turns import giving_way

PRESETS = {
    "It crosses": {"data": "breast-cancer"},
    "It doesn't": {"data": "gaussians", "data.dimensions": "20", "data.n": "2000"},
}
STAGES = (3, 20, 100, 400)  # splits on show on the way to the total
WIDE = 40  # features, past which a view opens on fewer splits
USELESS, NEAR = (0, 10, 40), 0.05
MATHS = r"""
Each split trains both models on the same $m$ random rows, redrawn until both classes are among
them, and tests on the rest. Scaling and the filling of gaps are learnt from those $m$ rows alone.

**The paper's method** (Ng and Jordan, 2001) scales inputs to $[0, 1]$ and uses no penalty. Where
many planes separate the training rows, it draws one at random. **L2** standardises the inputs and
takes the one penalised optimum. Naive Bayes adds one to every count, the prior's included. It has
one variance per feature, shared by the classes, unless the table has categories.

With $D$ features, their bounds put naive Bayes near its own best after about $\log D$ rows, and
logistic regression after about $D$. In the limit no model with linear log-odds has a lower log loss
than logistic regression. But where the naive assumption is true, there is nothing to overtake.

A lead counts only if the mean gap passes a paired $t$-test at 0.1% and exceeds a quarter of a
percentage point. A crossover needs such a lead for each model in turn. That allows for the luck
of the splits, not for the luck of which rows are in the data.
"""


def draw() -> None:
    by_dimension = choose_part({"curves": "Curves", "dimension": "Dimension"}) == "dimension"
    data = choose_data("gaussians", n=2000) if by_dimension else choose_data("breast-cancer")
    with panel():
        if not by_dimension:
            st.pills("Examples", list(PRESETS), key="preset", on_change=_use_preset)
        methods = {"paper": "Paper's method", "l2": "L2"}
        l2 = None
        if controls.buttons("Logistic regression", "method", methods) == "l2":
            l2 = controls.ladder("L2 penalty", "l2", [0.0001, 0.001, 0.01, 0.1, 1.0], 0.01)
        usual = 50 if by_dimension or len(data.features) > WIDE else 200
        repeats = controls.ladder("Splits", "splits", [10, 30, 50, 100, 200, 500, 1000], usual)
        target = data.classes[-1]
        if len(data.classes) > 2:
            target = controls.menu("Class, against the rest", "class", data.classes, target)
    with more():
        largest = controls.ladder("Most training rows", "largest", [20, 50, 100, 400, 1000], 400)
        kinds = {"all": "All", "continuous": "Only continuous", "discrete": "Only discrete"}
        inputs = controls.menu("Inputs", "inputs", kinds)
        shared = controls.switch("Classes share variances", "shared", True)
        bands = {"mean": "Two standard errors", "spread": "Middle 80% of splits"}
        spread = controls.menu("Bands", "bands", bands) == "spread"
        seed = controls.seed()

    experiment = compute(
        plan_curves, data, l2, largest, repeats, seed, data.classes.index(target), inputs, shared,
        USELESS if by_dimension else (0,),
    )  # fmt: skip
    key = run.current().calls[-1][0].key
    curves, upcoming = _so_far(experiment, key)
    show((dimension_chart if by_dimension else curves_chart)(curves, spread))
    sentences = _dimension(curves) if by_dimension else _verdict(curves)
    say(f"After {curves.splits} of {experiment.repeats:,} splits: " * bool(upcoming) + sentences)
    notes = [f"The task is {target} against the rest."] * (len(data.classes) > 2) + experiment.notes
    st.caption(
        escape.markdown(
            " ".join([f"Bands: {bands['spread' if spread else 'mean'].lower()}.", *notes])
        )
    )
    maths(MATHS)
    if upcoming:  # the browser shows these curves while the next splits are run
        with giving_way():
            compute(measure_curves, experiment, upcoming, curves)
        st.session_state["sharpened"] = (key, upcoming)
        st.rerun()


def _use_preset() -> None:
    """An example only sets other controls, so it does not stay selected."""
    name, st.session_state["preset"] = st.session_state["preset"], None
    link.forget("data.")
    for key in ("method", "largest", "inputs", "shared"):
        link.put(key, None)
    for key, value in PRESETS.get(name, {}).items():
        link.put(key, value)


def _so_far(experiment: Experiment, key: str) -> tuple[Curves, int | None]:
    """The sharpest curves that this visitor has had, and the number of splits to show next."""
    last, reached = st.session_state.get("sharpened", (None, 0))
    first, *later = [*(n for n in STAGES if n < experiment.repeats), experiment.repeats]
    curves = compute(measure_curves, experiment, first)
    for splits in later:
        if last != key or splits > reached:
            return curves, splits
        curves = compute(measure_curves, experiment, splits, curves)
    return curves, None


def _verdict(curves: Curves) -> str:
    (rivalry,) = curves.rivalries.values()
    sizes, bayes, logistic = rivalry.sizes, *(E.mean(axis=1) for E in rivalry.errors.values())
    facts(bayes_first=bayes[0], logistic_first=logistic[0], fewest=sizes[0], most=sizes[-1])
    facts(bayes_last=bayes[-1], logistic_last=logistic[-1], crossover=rivalry.crossover)
    ahead = [(m, name) for m, name in zip(sizes, rivalry.leaders, strict=True) if name]
    if not ahead:
        story = "At no size is either model clearly ahead, so there is **no crossover** to claim."
    elif rivalry.crossover:
        early, late = (BAYES, LOGISTIC) if ahead[-1][1] == LOGISTIC else (LOGISTIC, BAYES)
        story = (
            f"{early} leads, until {in_sentence(late)} overtakes it at "
            f"**about {rivalry.crossover:.0f} rows**."
        )
    else:
        story = (
            f"{ahead[0][1]} is clearly ahead at {len(ahead)} of {len(sizes)} sizes and never "
            "clearly behind: **no crossover** in this range."
        )
    return (
        f"{story} With {sizes[-1]:,} rows, naive Bayes gets {bayes[-1]:.1%} wrong and logistic "
        f"regression {logistic[-1]:.1%}."
    )


def _dimension(curves: Curves) -> str:
    plain, *_ = rivalries = list(curves.rivalries.values())
    goal = min(E[-1].mean() for E in plain.errors.values()) + NEAR

    def needs(name: str) -> list[str]:
        sizes = (rivalry.rows_to_reach(name, goal) for rivalry in rivalries)
        return [
            f"over {plain.sizes[-1]}"
            if m is None
            else "at most " * (m == plain.sizes[0]) + f"{m:.0f}"
            for m in sizes
        ]

    bayes, logistic, features = needs(BAYES), needs(LOGISTIC), list(map(str, curves.rivalries))
    facts(goal=goal, bayes_few=bayes[0], bayes_many=bayes[-1])
    facts(logistic_few=logistic[0], logistic_many=logistic[-1])
    return (
        f"The added features are shuffled copies, so the best possible error stays the same. To "
        f"get down to {goal:.0%} with {', '.join(features)} features, naive Bayes needs "
        f"**{', '.join(bayes)}** rows and logistic regression **{', '.join(logistic)}**."
    )
