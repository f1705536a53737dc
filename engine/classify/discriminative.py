"""Discriminative classifiers. Each is a score plus a loss, trained by any solver."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine.arrays import Floats, Ints
from engine.classify.base import Classifier, code_labels
from engine.errors import LabError
from engine.optimize.curvature import standard_errors
from engine.optimize.driver import minimize
from engine.optimize.model import Model
from engine.optimize.optimum import default_fit
from engine.optimize.risk import Risk, check_weights
from engine.optimize.solver import Solver
from engine.optimize.stream import Stream, streaming_solver
from engine.optimize.trajectory import Trajectory


class Discriminative(Classifier):
    """Minimises the mean loss plus l2/2 · ‖w‖².

    After `fit`, `trajectory_` is the run and `trajectory_.objective` its Risk. `coef_` has a row
    for each unit that reads the inputs, and `intercept_` holds their biases. `partial_fit` keeps
    no rows, so it leaves no `trajectory_`.
    """

    losses: tuple[str, str]  # for two classes, and for more
    accepts_sparse = True
    _stream: Stream | None

    def __init__(self, l2: float = 0.0, solver: Solver | None = None) -> None:
        self.l2 = l2
        self.solver = solver

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        risk = self._risk(*self._training_rows(X, y, sample_weight))
        self.trajectory_ = minimize(risk, self.solver) if self.solver else self._train(risk)
        self.risk_, self._stream = risk, None
        return self._keep(risk, self.trajectory_.thetas[-1], int(self.trajectory_.updates[-1]))

    def partial_fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        classes: ArrayLike | None = None,
        sample_weight: ArrayLike | None = None,
    ) -> Self:
        """One more pass, over these rows only. Name the `classes` if the first chunk lacks any."""
        first = not hasattr(self, "theta_")
        rows = self._checked(X, reset=first)
        codes = self._chunk_codes(y, rows.shape[0], classes, first)
        chunk = self._risk(rows, codes, check_weights(sample_weight, len(codes)))
        solver = self.solver or streaming_solver(chunk)
        if first:
            self._stream = Stream(chunk, solver, chunk.start(solver.seed))
        elif chunk.size != len(self.theta_):  # the compiled loop checks no index
            raise LabError("The layers have changed since the last chunk. Start a new model.")
        elif self._stream is None:  # carry on from `fit`
            self._stream = Stream(chunk, solver, self.theta_, self.updates_)
            del self.trajectory_, self.risk_
        return self._keep(chunk, self._stream.learn(chunk), self._stream.updates)

    def decision_function(self, X: ArrayLike) -> Floats:
        """A score for each class or, with two classes, the lead of the second."""
        rows = self._new_rows(X)
        S = self.model_.scores(self.theta_, rows)
        return S if S.shape[1] > 2 else S[:, 0] if S.shape[1] == 1 else S[:, 1] - S[:, 0]

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        S = self.decision_function(X)
        return np.asarray(self.classes_[(S > 0).astype(int) if S.ndim == 1 else S.argmax(axis=1)])

    def _risk(self, X: Any, y: Ints, weights: Floats | None, **network: Any) -> Risk:
        k = len(self.classes_)
        return Risk(X, y, self.losses[k > 2], self.l2, classes=k, weights=weights, **network)

    def _train(self, risk: Risk) -> Trajectory:
        """What `solver=None` does."""
        return default_fit(risk)

    def _keep(self, risk: Risk, theta: Floats, updates: int) -> Self:
        self.model_ = Model(risk.X.shape[1], risk.hidden, risk.outputs, risk.activation)
        self.theta_, self.updates_ = theta, updates
        self.intercept_, self.coef_ = risk.layers(theta)[0]
        return self

    def _chunk_codes(self, y: ArrayLike, n: int, classes: ArrayLike | None, first: bool) -> Ints:
        """Each label's position in `classes_`, which the first chunk sets."""
        present, codes = code_labels(y, n)
        if first:
            named = present if classes is None else np.unique(classes)
            if len(named) < 2:
                raise LabError("This chunk holds only one class. Pass them all as `classes`.")
            self.classes_ = named
        elif classes is not None and not np.array_equal(np.unique(classes), self.classes_):
            raise LabError("`classes` is not the same as on the first call.")
        if len(strangers := present[~np.isin(present, self.classes_)]):
            raise LabError(f"The label {strangers[0]} is new. Pass all the `classes` at the start.")
        return np.searchsorted(self.classes_, present)[codes]


class Probabilistic(Discriminative):
    """A model of P(y | x), fitted by conditional likelihood."""

    def predict_proba(self, X: ArrayLike) -> Floats:
        rows = self._new_rows(X)
        return self.model_.probabilities(self.theta_, rows)


class LogisticRegression(Probabilistic):
    """P(y = 1 | x) = sigmoid(w·x + b). With three or more classes, softmax regression."""

    losses = ("logistic", "softmax")

    @property
    def standard_errors_(self) -> Floats:
        """Of the intercept and then each weight. Sample weights count as repeated rows.

        NaN marks what the data do not settle: a repeated column, or all if there is no minimum.
        """
        risk = self.risk_
        if risk.l2 or risk.classes > 2:
            raise AttributeError("Standard errors need two classes and no penalty.")
        if risk.lacks_minimum:
            return np.full(risk.size, np.nan)
        return standard_errors(risk, self.theta_)


class SoftmaxRegression(Probabilistic):
    """P(y | x) = softmax(W x + b), with a row of W for each class even when there are two."""

    losses = ("softmax", "softmax")


class Perceptron(Discriminative):
    """Each mistake adds x to the right class's weights, and takes it from the wrong one's."""

    losses = ("perceptron", "multiclass-perceptron")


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


MODELS: dict[str, type[Discriminative]] = {
    "logistic": LogisticRegression,
    "softmax": SoftmaxRegression,
    "perceptron": Perceptron,
    "mlp": MLP,
}
