"""Discriminative classifiers. Each is a score plus a loss, trained by any solver."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine.arrays import Floats, Ints
from engine.classify.base import Classifier
from engine.optimize.driver import minimize
from engine.optimize.optimum import optimum
from engine.optimize.risk import Risk
from engine.optimize.solver import Solver
from engine.optimize.trajectory import Trajectory


class Discriminative(Classifier):
    """Minimises the mean loss plus l2/2 · ‖w‖².

    After `fit`, `trajectory_` is the run and `trajectory_.objective` its Risk. `coef_` has a row
    for each unit that reads the inputs, and `intercept_` holds their biases.
    """

    losses: tuple[str, str]  # for two classes, and for more

    def __init__(self, l2: float = 0.0, solver: Solver | None = None) -> None:
        self.l2 = l2
        self.solver = solver

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        risk = self._risk(*self._training_rows(X, y, sample_weight))
        self.trajectory_ = minimize(risk, self.solver) if self.solver else self._train(risk)
        self.risk_, self.theta_ = risk, self.trajectory_.thetas[-1]
        self.intercept_, self.coef_ = risk.layers(self.theta_)[0]
        return self

    def decision_function(self, X: ArrayLike) -> Floats:
        """A score for each class or, with two classes, the lead of the second."""
        rows = self._new_rows(X)
        S = self.risk_.scores(self.theta_, rows)
        return S if S.shape[1] > 2 else S[:, 0] if S.shape[1] == 1 else S[:, 1] - S[:, 0]

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        S = self.decision_function(X)
        return np.asarray(self.classes_[(S > 0).astype(int) if S.ndim == 1 else S.argmax(axis=1)])

    def _risk(self, X: Any, y: Ints, weights: Floats | None, **network: Any) -> Risk:
        k = len(self.classes_)
        return Risk(X, y, self.losses[k > 2], self.l2, classes=k, weights=weights, **network)

    def _train(self, risk: Risk) -> Trajectory:
        """What `solver=None` does."""
        return optimum(risk)


class Probabilistic(Discriminative):
    """A model of P(y | x), fitted by conditional likelihood."""

    def predict_proba(self, X: ArrayLike) -> Floats:
        rows = self._new_rows(X)
        return self.risk_.probabilities(self.theta_, rows)


class LogisticRegression(Probabilistic):
    """P(y = 1 | x) = sigmoid(w·x + b). With three or more classes, softmax regression."""

    losses = ("logistic", "softmax")


class SoftmaxRegression(Probabilistic):
    """P(y | x) = softmax(W x + b), with a row of W for each class even when there are two."""

    losses = ("softmax", "softmax")


class Perceptron(Discriminative):
    """Each mistake adds x to the right class's weights, and takes it from the wrong one's."""

    losses = ("perceptron", "multiclass-perceptron")

    def _train(self, risk: Risk) -> Trajectory:
        return minimize(risk, Solver.sgd(epochs=50))


class MLP(Probabilistic):
    """Logistic or softmax regression on features that hidden layers learn."""

    losses = ("logistic", "softmax")

    def __init__(
        self,
        hidden: tuple[int, ...] = (5,),
        activation: str = "tanh",
        l2: float = 0.0,
        solver: Solver | None = None,
    ) -> None:
        super().__init__(l2, solver)
        self.hidden = hidden
        self.activation = activation

    def _risk(self, X: Any, y: Ints, weights: Floats | None, **network: Any) -> Risk:
        return super()._risk(X, y, weights, hidden=self.hidden, activation=self.activation)

    def _train(self, risk: Risk) -> Trajectory:
        epochs = min(max(100_000 // risk.n, 5), 500)
        return minimize(risk, Solver.sgd(0.02, epochs, batch_size=16, rule="adam"))


MODELS: dict[str, type[Discriminative]] = {
    "logistic": LogisticRegression,
    "softmax": SoftmaxRegression,
    "perceptron": Perceptron,
    "mlp": MLP,
}
