"""The same data through a generative model and through logistic regression."""

from collections.abc import Callable
from typing import Any, NamedTuple

import streamlit as st

from engine.classify.generative import COVARIANCES
from engine.classify.studies.arena import MOST_ROWS, Arena, Rivals, split_arena
from engine.classify.studies.individuals import without_text
from engine.classify.studies.strain import STRAINS
from engine.data import Dataset
from engine.data.names import quoted
from ui import controls, escape
from ui.cache import compute
from ui.data_picker import choose_data
from ui.layout import choose_part, more, panel
from ui.views.generative_vs_discriminative import both_models, joint_uses


class Part(NamedTuple):
    name: str
    data: str  # with `settings` and `covariance`, an example that makes the point
    settings: dict[str, Any]
    covariance: str = "diagonal"
    most_rows: int = 10_000


PARTS = {
    "models": Part("Both models", "unequal", {"n": 600}, most_rows=MOST_ROWS),
    "ladder": Part("The covariance ladder", "unequal", {"n": 600}),
    "arrivals": Part("As rows arrive", "gaussians", {"n": 600}),
    "sample": Part("Use: sample new rows", "digits", {}, "full"),
    "hide": Part("Use: hide a feature", "correlated", {"n": 1200, "imbalance": 0.7}, "shared"),
    "prior": Part("Use: change the prior", "gaussians", {"n": 1200}),
    "copies": Part("Cost: copied features", "gaussians", {"n": 1200}),
    "outliers": Part("Cost: outliers", "gaussians", {"n": 1200}),
    "shape": Part("Cost: a wrong shape", "gaussians", {"n": 1200}),
}


def draw() -> None:
    show = choose_part({id_: part.name for id_, part in PARTS.items()})
    part = PARTS[show]
    data = choose_data(part.data, **part.settings)
    numbers = [name for name, role in data.roles.items() if role == "number"]
    with panel():
        covariance = part.covariance if numbers else "diagonal"
        if show != "ladder" and numbers:
            covariance = controls.menu("Generative model", "covariance", COVARIANCES, covariance)
        l2 = 0.0
        if show != "sample":
            l2 = controls.ladder("Logistic L2 penalty", "l2", [0.0, 0.001, 0.01, 0.1, 1.0], 0.0)
        draw_part = _controls_of(show, data)
    with more():
        seed = controls.seed()
        alpha = controls.ladder("Smoothing of categories", "alpha", [0.0, 0.1, 1.0, 10.0], 1.0)
        x = y = ""
        if len(numbers) > 2:
            options = {"": "The most telling"} | {name: name for name in numbers}
            x, y = controls.menu("Across", "x", options), controls.menu("Up", "y", options)

    arena = compute(split_arena, data, seed, x, y, part.most_rows)
    if arena.axes and not arena.is_whole and show != "sample":
        shown = escape.markdown(" and ".join(map(quoted, arena.axes)))
        st.caption(
            f"Errors use all {len(arena.train.features)} features. "
            f"Boundaries are of each model refitted to {shown} alone."
        )
    if notes := [*draw_part(arena, Rivals(covariance, alpha, l2), seed), *arena.notes]:
        st.caption(escape.markdown(" ".join(notes)))


def _controls_of(show: str, data: Dataset) -> Callable[[Arena, Rivals, int], list[str]]:
    """Draw a part's own controls, and return what draws the rest of it and gives its notes."""
    if show == "hide":
        names = without_text(data)[0].features
        feature = controls.menu("Hidden feature", "hide", names, names[min(1, len(names) - 1)])
        return lambda arena, rivals, _: joint_uses.hide(arena, rivals, feature)
    if show == "prior":
        label = controls.menu("Class", "class", data.classes, data.classes[-1])
        share = controls.slider("Its new share", "share", 0.01, 0.99, 0.1, 0.01)
        target = data.classes.index(label)
        return lambda arena, rivals, _: joint_uses.prior(arena, rivals, share, target)
    if cost := STRAINS.get(show):
        amount = controls.ladder(cost.measure.capitalize(), show, cost.amounts, cost.usual)
        return lambda arena, rivals, _: joint_uses.cost(arena, rivals, show, amount)
    return {
        "models": both_models.models,
        "ladder": both_models.ladder,
        "arrivals": both_models.arrivals,
        "sample": joint_uses.sample,
    }[show]
