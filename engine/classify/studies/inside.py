"""What a fitted model has learnt: its weights, one row's sum, its mistakes and its units."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from engine.arrays import Floats, Ints
from engine.classify.evaluation import Split, row_weights
from engine.classify.recipe import Fitted
from engine.classify.studies.picture import Picture
from engine.data import Dataset
from engine.errors import LabError


@dataclass(frozen=True, eq=False)
class Layer:
    b: Floats
    W: Floats  # a row for each unit, and a column for each input
    units: list[str]
    inputs: list[str]


@dataclass(frozen=True, eq=False)
class Weights:
    fitted: Fitted
    layers: list[Layer]

    def numbers(self) -> pd.DataFrame:
        return pd.DataFrame(
            [
                (depth, unit, name, value)
                for depth, layer in enumerate(self.layers, 1)
                for unit, b, w in zip(layer.units, layer.b, layer.W, strict=True)
                for name, value in zip(["(bias)", *layer.inputs], [b, *w], strict=True)
            ],
            columns=["layer", "unit", "input", "weight"],
        )


def read_weights(fitted: Fitted) -> Weights:
    """Each layer's matrix, with names. Two classes may share one score, the second's."""
    model, inputs, layers = fitted.model, fitted.inputs, []
    *hidden, last = model.risk_.layers(model.theta_)
    for depth, (b, W) in enumerate(hidden, 1):
        prefix = f"h{depth}." if len(hidden) > 1 else "h"
        layers.append(Layer(b, W, [f"{prefix}{i + 1}" for i in range(len(b))], inputs))
        inputs = layers[-1].units
    classes = [fitted.train.classes[c] for c in model.classes_[-len(last[0]) :]]
    return Weights(fitted, [*layers, Layer(*last, classes, inputs)])


def read_images(fitted: Fitted) -> Weights:
    """The weights of a model whose inputs are pixels."""
    shape = fitted.train.image_shape
    if shape is None or shape[0] * shape[1] != len(fitted.inputs):
        raise LabError("These rows are not pictures. Choose the Digits data to see weight images.")
    return read_weights(fitted)


@dataclass(frozen=True, eq=False)
class Explanation:
    """How one class's lead over another adds up, for one row."""

    classes: list[str]
    label: int
    leader: int  # the second of two classes, or else the predicted one
    rival: int  # the first, or else the runner-up
    names: list[str]  # the bias first
    values: Floats
    weights: Floats  # the leader's, less the rival's
    probabilities: Floats

    @property
    def contributions(self) -> Floats:
        return self.values * self.weights

    def numbers(self) -> pd.DataFrame:
        columns = {"value": self.values, "weight": self.weights, "product": self.contributions}
        return pd.DataFrame({"input": self.names, **columns})


def explain_row(fitted: Fitted, row: int) -> Explanation:
    """For a network, the terms are the units of its last hidden layer."""
    data, model, last = fitted.train, fitted.model, read_weights(fitted).layers[-1]
    x = data.X[[row]]
    inputs = fitted.terms.transform(x)
    outputs = np.append(inputs, model.risk_.units(model.theta_, inputs))
    values = np.append(1, outputs[: -len(last.b)][-len(last.inputs) :])
    W = np.zeros((len(data.classes), len(values)))
    W[model.classes_[-len(last.b) :]] = np.column_stack([last.b, last.W])
    ranked = np.argsort(-fitted.scores(x)[0], kind="stable").tolist()
    leader, rival = ranked[:2] if len(ranked) > 2 else (1, 0)
    return Explanation(
        data.classes, int(data.y[row]), leader, rival, ["bias", *last.inputs], values,
        W[leader] - W[rival], fitted.probabilities(x)[0],
    )  # fmt: skip


@dataclass(frozen=True, eq=False)
class Mistakes:
    rows: Dataset
    error: float
    worst: Ints  # the wrong rows that give their own class least, or else the least sure rows
    predicted: Ints
    P: Floats  # (worst, classes)

    def numbers(self) -> pd.DataFrame:
        names, true, each = np.array(self.rows.classes), self.rows.y[self.worst], range(len(self.P))
        return pd.DataFrame(
            {
                "row": self.rows.frame.index[self.worst] + 1,
                "true": names[true],
                "predicted": names[self.predicted],
                "P(true)": self.P[each, true],
                "P(predicted)": self.P[each, self.predicted],
            }
        )


def worst_mistakes(fitted: Fitted, split: Split, most: int = 10) -> Mistakes:
    rows = split.held_out()
    P = fitted.probabilities(rows.X)
    predicted = P.argmax(axis=1)
    wrong = predicted != rows.y
    worst = np.lexsort((P[np.arange(len(P)), rows.y], ~wrong))[: min(wrong.sum() or most, most)]
    error = float(np.average(wrong, weights=row_weights(rows)))
    return Mistakes(rows, error, worst, predicted[worst], P[worst])


@dataclass(frozen=True, eq=False)
class Network(Weights):
    picture: Picture
    responses: Floats  # (units, height, width): the hidden units, then the scores
    probabilities: Floats  # on the plane
    error: float  # on the training rows

    @property
    def by_layer(self) -> list[Floats]:
        return np.split(self.responses, np.cumsum([len(layer.b) for layer in self.layers[:-1]]))

    @property
    def has_idle_units(self) -> bool:
        """Whether some hidden unit's picture is far fainter than others in its layer."""
        sizes = [np.abs(layer).max(axis=(1, 2)) for layer in self.by_layer[:-1]]
        return any(size.min() < 0.2 * size.max() for size in sizes)


def open_network(fitted: Fitted, axes: tuple[int, int] | None = None) -> Network:
    """Each unit's output across the plane or, for pictures, how it varies with each pixel."""
    data, model = fitted.train, fitted.model
    picture = Picture.of(fitted, data.X, axes)
    grid, shape = picture.encoded(picture.plane.grid), data.image_shape
    if shape:
        X = data.X[:: len(data.X) // 2000 + 1]
        A = model.risk_.units(model.theta_, fitted.terms.transform(X))
        responses = ((A - A.mean(axis=0)).T @ X / len(X)).reshape(-1, *shape)[:, ::-1]
    else:
        A = model.risk_.units(model.theta_, fitted.terms.transform(grid))
        responses = A.T.reshape(-1, len(picture.plane.vs), len(picture.plane.us))
    error = float(fitted.measure(data)[1])
    layers = read_weights(fitted).layers
    return Network(fitted, layers, picture, responses, fitted.probabilities(grid), error)
