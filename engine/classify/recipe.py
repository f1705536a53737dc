"""A model with its features and settings, and the same once fitted to a Dataset."""

from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from engine.arrays import Floats
from engine.classify.discriminative import MLP, MODELS, Discriminative
from engine.classify.polynomial import Polynomial
from engine.data import Dataset
from engine.errors import LabError
from engine.optimize import Risk, Solver, Trajectory, minimize
from engine.optimize.budget import check_budget, work


class _FromZero(MLP):
    """A network that starts as a linear model does, to show why it must not."""

    plan: Solver

    def _train(self, risk: Risk) -> Trajectory:
        return minimize(risk, self.plan, np.zeros(risk.size))


@dataclass(frozen=True)
class Recipe:
    model: str = "logistic"  # one of `MODELS`
    degree: int = 1
    l2: float = 0.0
    hidden: tuple[int, ...] = (5,)  # this and the activation matter only to an MLP
    activation: str = "tanh"
    solver: Solver | None = None
    from_zero: bool = False  # for an MLP with a solver

    @property
    def name(self) -> str:
        name = self.model.capitalize()
        if self.model == "mlp":
            name = f"MLP ({'-'.join(map(str, self.hidden))} {self.activation})"
            name += " from 0" * self.from_zero
        return name + f", degree {self.degree}" * (self.degree > 1)

    @property
    def probabilistic(self) -> bool:
        """A perceptron only picks a side: the size of its scores means nothing."""
        return self.model != "perceptron"

    def estimator(self) -> Discriminative:
        if self.model not in MODELS:
            raise LabError(f"Choose a model from: {', '.join(MODELS)}.")
        if self.model == "mlp" and self.from_zero and self.solver:
            network = _FromZero(self.hidden, self.activation, self.l2)
            network.plan = self.solver
            return network
        if self.model == "mlp":
            return MLP(self.hidden, self.activation, self.l2, self.solver)
        return MODELS[self.model](self.l2, self.solver)

    def fit(self, train: Dataset) -> "Fitted":
        """Work past the budget is refused before any of it is done."""
        terms = Polynomial(train.X, self.degree, train.weights)
        X = terms.transform(train.X)
        check_budget(self._problem(X, train), self.solver)
        return Fitted(self, train, terms, self.estimator().fit(X, train.y, train.weights))

    def work(self, train: Dataset) -> float:
        """What `fit` would cost, in the budget's units."""
        X = Polynomial(train.X, self.degree).transform(train.X)
        return work(self._problem(X, train), self.solver)

    def _problem(self, X: Floats, train: Dataset) -> Risk:
        k, hidden = len(train.classes), self.hidden if self.model == "mlp" else ()
        return Risk(X, train.y, self.estimator().losses[k > 2], classes=k, hidden=hidden)


@dataclass(frozen=True, eq=False)
class Fitted:
    """Takes rows encoded as `train` is, and answers for every class, seen in training or not."""

    recipe: Recipe
    train: Dataset
    terms: Polynomial
    model: Discriminative

    @property
    def inputs(self) -> list[str]:
        return self.terms.names(self.train.columns)

    def scores(self, X: Floats, thetas: Floats | None = None) -> Floats:
        """A score for each class: by the final weights, or a table for each of `thetas`."""
        model, k = self.model, len(self.train.classes)
        with np.errstate(all="ignore"):  # a diverged run still has to answer
            X = self.terms.transform(X)
            S = model.risk_.scores(model.theta_ if thetas is None else thetas, X)
        S = np.nan_to_num(S.clip(-1e150, 1e150), copy=False)
        if S.shape[-1] == 1:
            S = np.concatenate([np.zeros_like(S), S], axis=-1)
        if S.shape[-1] == k:
            return S
        every = np.repeat(S.min(axis=-1, keepdims=True) - 1000, k, axis=-1)
        every[..., model.classes_] = S
        return every

    def probabilities(self, X: Floats) -> Floats:
        return np.asarray(softmax(self.scores(X), axis=-1))

    def measure(self, rows: Dataset) -> Floats:
        """The final mean loss and error."""
        return self.history(rows, self.model.theta_[None])[:, 0]

    def history(self, rows: Dataset, thetas: Floats, most: int | None = None) -> Floats:
        """The mean loss, without the penalty, and the error at each of `thetas`: (2, thetas).

        With `most`, they are estimated from that many rows. A class that training never saw is
        always a mistake, and is left out of the loss.
        """
        n, seen = len(rows.y), self.model.classes_
        chosen = np.arange(n)
        if most and n > most:
            chosen = np.sort(np.random.default_rng(0).choice(n, most, replace=False))
        weights = np.ones(n) if rows.weights is None else rows.weights
        known = chosen[np.isin(rows.y[chosen], seen) & (weights[chosen] > 0)]
        if not known.size:
            return np.array([np.full(len(thetas), np.inf), np.ones(len(thetas))])
        X, y = self.terms.transform(rows.X[known]), np.searchsorted(seen, rows.y[known])
        risk, share = self.model.risk_.on(X, y, weights[known]), weights[known].sum()
        with np.errstate(all="ignore"):
            right = (1 - risk.errors(thetas)) * (share / weights[chosen].sum())
            return np.array([risk.values(thetas), 1 - right])
