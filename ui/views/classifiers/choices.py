"""Controls that several views of the page share."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from engine.classify.recipe import Recipe
from engine.classify.studies.two_classes import TwoClasses, two_classes
from engine.data import Dataset
from ui import controls, escape
from ui.cache import compute

MODELS = {
    "logistic": "Logistic regression",
    "softmax": "Softmax regression",
    "perceptron": "Perceptron",
    "mlp": "Neural network (MLP)",
}
ACTIVATIONS = {"tanh": "tanh", "relu": "ReLU", "sigmoid": "Sigmoid"}
PENALTIES = [0.0, 0.0001, 0.001, 0.01, 0.1, 1.0, 10.0]
UNITS = [1, 2, 3, 4, 5, 6, 8, 12, 16, 32]


def choose_class(data: Dataset) -> int:
    """Which class counts as y = 1."""
    if len(data.classes) == 2:
        return 1
    return data.classes.index(controls.menu("Against the rest", "class", data.classes, None))


def choose_two_classes(data: Dataset) -> TwoClasses:
    return compute(two_classes, data, choose_class(data))


def say_which_class(data: Dataset, rows: TwoClasses) -> None:
    if len(data.classes) > 2:
        name = escape.markdown(rows.classes[1])
        st.caption(f"Of the {len(data.classes)} classes, this sets {name} against the rest.")


def choose_axes(columns: list[str]) -> tuple[int, int] | None:
    """Two inputs to draw, if there is a choice."""
    if len(columns) <= 2:
        return None
    x = controls.menu("Across", "x", columns, columns[0])
    y = controls.menu("Up", "y", columns, columns[1])
    return columns.index(x), columns.index(y)


def choose_plane(columns: list[str]) -> tuple[int, int] | None:
    """A slice through two inputs, or None for a projection of them all."""
    if len(columns) > 2 and controls.switch("Slice through two inputs", "slice"):
        return choose_axes(columns)
    return None


def choose_model(data: Dataset, prefix: str = "", without: str = "") -> str:
    usual = "logistic" if len(data.classes) == 2 else "softmax"
    offered = {id_: name for id_, name in MODELS.items() if id_ != without}
    if usual == "softmax":
        del offered["logistic"]
    return controls.menu("Model", f"{prefix}model", offered, usual)


def choose_recipe(
    model: str,
    near: DeltaGenerator,
    far: DeltaGenerator,
    prefix: str = "",
    l2: float = 0.0,
    tuned: str = "",
    units: int = 5,
) -> Recipe:
    """A model's settings, but for the one being `tuned`. The main one is drawn in `near`."""
    layers, activation, degree = 1, "tanh", 1
    if model == "mlp":
        if tuned != "units":
            with near:
                units = controls.ladder("Units in a layer", f"{prefix}units", UNITS, units)
        with far:
            layers = controls.slider("Hidden layers", f"{prefix}layers", 1, 3, layers)
            activation = controls.menu("Activation", f"{prefix}activation", ACTIVATIONS)
    if tuned != "degree":
        with far if model == "mlp" else near:
            degree = controls.slider("Polynomial degree", f"{prefix}degree", 1, 10, degree)
    if tuned != "l2":
        with far:
            l2 = controls.ladder("L2 penalty", f"{prefix}l2", PENALTIES, l2)
    return Recipe(model, degree, l2, (units,) * layers, activation)
