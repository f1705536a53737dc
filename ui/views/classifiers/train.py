"""Watch a classifier train, alone or beside a pinned run."""

from dataclasses import replace
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from engine.classify.evaluation import split_points, split_rows
from engine.classify.recipe import Recipe
from engine.classify.studies.train import MOST_ROWS, Timeline, Training, timeline, train
from engine.data import Dataset, can_edit
from engine.figures.classifiers.train import train_chart
from engine.figures.regions import MOST_POINTS
from engine.optimize import Solver
from ui import controls, escape, link, run, solver_controls
from ui.cache import compute
from ui.data_picker import choose_data, edit_point
from ui.layout import facts, maths, more, panel, say, show
from ui.views.classifiers.choices import choose_model, choose_plane, choose_recipe

SOLVERS = {"gd": "Gradient descent", "sgd": "SGD", "newton": "Newton", "auto": "Automatic"}
STEPS = [0.0, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0]
EPOCHS = [1, 3, 10, 30, 100, 300, 1000, 3000]
STARTS = {"random": "Random weights", "other": "Other random weights", "zero": "All zeros"}
BATCHES = [1, 4, 16, 64, 256]
PINNED = (
    *("model", "units", "layers", "activation", "degree", "l2"),
    *("solver", "step", "epochs", "batch", "rule", "sampling", "decay", "start"),
)


def draw() -> None:
    data = choose_data("moons")
    near, far = panel().container(), more().container()
    with more():
        usual = 0.25 if len(data.y) >= 20 else 0.0
        share = controls.ladder("Share for validation", "validation", [0.0, 0.1, 0.25, 0.5], usual)
        seed = controls.seed()
    recipes = [_choose_run(data, near, far, "", seed)]
    with panel():
        brush = _choose_brush(data) if can_edit(data) else None
        if controls.switch("Pin this run to compare", "pin", then=_pin):
            box = st.popover("The pinned run", width="stretch")
            recipes.append(_choose_run(data, box, box, "pin.", seed))

    splitter = split_points if link.get("data") == "drawn" else split_rows
    split = compute(splitter, data, share, seed=seed)
    with more():
        axes = choose_plane(split.train.columns)
    first, *pinned = (compute(train, split, recipe) for recipe in recipes)
    result = compute(timeline, split, first, pinned[0] if pinned else None, axes)

    show(train_chart(result), on_click=None if brush is None else partial(_edit, data, brush))
    for prefix, training in zip(("", "pinned_"), result.runs.values(), strict=False):
        status, size = training.ending.status.label, training.thetas.shape[1]
        facts(**{prefix + name.replace(" ", "_"): v for name, v in training.final.items()})
        facts(**{f"{prefix}status": status, f"{prefix}size": size})
    facts(first_weight=first.fitted.model.coef_[0, 0])
    say("  \n".join(_outcome(name, training) for name, training in result.runs.items()))
    _caveats(result)
    maths(MATHS)


def _choose_run(
    data: Dataset, near: DeltaGenerator, far: DeltaGenerator, prefix: str, seed: int
) -> Recipe:
    with near:
        model = choose_model(data, prefix)
    recipe, network = choose_recipe(model, near, far, prefix), model == "mlp"
    curved = model in ("logistic", "softmax")
    with near:
        offered = {id_: name for id_, name in SOLVERS.items() if curved or id_ != "newton"}
        kind = controls.menu("Solver", f"{prefix}solver", offered, "gd" if curved else "sgd")
    if kind in ("auto", "newton"):
        return replace(recipe, solver=Solver.newton() if kind == "newton" else None)

    cells, stochastic = data.X.size, kind == "sgd"
    epochs = 300 if cells < 150_000 else 30
    if stochastic:
        epochs = (100 if network else 30) if cells < 5000 else 30 if cells < 150_000 else 3
    with far:
        step = controls.ladder(
            "Step", f"{prefix}step", STEPS, 0.01 if network and stochastic else 0.0,
            format_func=lambda value: f"{value:g}" if value else "safe",
        )  # fmt: skip
        epochs = controls.ladder("Epochs", f"{prefix}epochs", EPOCHS, epochs)
        usual = "adam" if network and stochastic else "plain"
        rule = controls.menu("Update rule", f"{prefix}rule", solver_controls.RULES, usual)
        start = controls.menu("Start", f"{prefix}start", STARTS) if network else None
        solver = Solver(step or None, epochs, rule=rule, seed=seed + (start == "other"))
        if stochastic:
            batch = controls.ladder("Batch size", f"{prefix}batch", BATCHES, 16 if network else 1)
            order = controls.menu(
                "How rows are picked", f"{prefix}sampling", solver_controls.SAMPLINGS, "shuffle"
            )
            decay = controls.slider("Step decay p", f"{prefix}decay", 0.0, 1.0, 0.0, 0.05)
            solver = replace(solver, batch_size=batch, sampling=order, decay=decay)
    return replace(recipe, solver=solver, from_zero=start == "zero")


def _choose_brush(data: Dataset) -> int:
    names = [f"Class {name}" for name in data.classes] + ["A new class"] * (len(data.classes) < 10)
    hint = "Click the picture to add a point. Click a point to remove it."
    options = {str(i): name for i, name in enumerate(names)}
    return int(controls.menu("A click adds", "brush", options, help=hint))


def _edit(data: Dataset, brush: int, x: float, y: float) -> None:
    """The picture is in the file's units, and `edit_point` takes those of X."""
    center, scale = data.encoding.center, data.encoding.scale
    edit_point(data, (x - center[0]) / scale[0], (y - center[-1]) / scale[-1], brush)


def _pin() -> None:
    shown = run.current().controls
    for key in PINNED:
        keep = link.get("pin") == "1" and key in shown
        link.put(f"pin.{key}", shown[key].value if keep else None)


def _outcome(name: str, training: Training) -> str:
    final, ending = training.final, training.ending
    held = "validation error" in final
    verdict = f"**{ending.status.label.capitalize()}.** {ending.remedy}"
    if training.fitted.recipe.from_zero:  # no change of step would help
        verdict = "**Stuck.** Units that start alike stay alike. Use a random start."
    return (
        f"{escape.markdown(name)} gets **{final['train error']:.1%}** of training rows wrong"
        + (f" and **{final['validation error']:.1%}** of validation rows" if held else "")
        + f". {verdict}"
    )


def _caveats(result: Timeline) -> None:
    notes = []
    if not result.picture.exact or (len(result.runs) > 1 and result.picture.plane.description):
        notes.append(
            "The model uses every input. The shading shows it on this plane alone, so a row off "
            "the plane may get a different prediction from the colour beneath it."
        )
    if (n := len(result.split.train.y)) > MOST_POINTS:
        notes.append(f"The picture shows a sample of the {n:,} training rows.")
    if any(training.sampled for training in result.runs.values()):
        notes.append(f"The curves use {MOST_ROWS:,} rows each; the final figures use every row.")
    if notes:
        st.caption(" ".join(notes))


MATHS = r"""
Each model is a score and a loss. Training minimises the mean loss plus
$\frac{\lambda}{2} \lVert w \rVert^2$. The curves show the mean loss alone.

| Model | Score | Loss of a row |
|---|---|---|
| Logistic | $s = w^\top x + b$ | $-\ln P(y \mid x)$, with $P(1 \mid x) = \sigma(s)$ |
| Softmax | $s = W x + b$ | $-\ln P(y \mid x)$, with $P(c \mid x) \propto e^{s_c}$ |
| Perceptron | as above | the lead of the best wrong class, or $0$ |
| MLP | $s = W_2 \, f(W_1 x + b_1) + b_2$ | as for logistic or softmax |

A polynomial degree adds every product of up to that many inputs, standardised on the training rows.
Linear models start from zero, and a network from random weights set by the seed.
"""
