"""Compile what the views and lessons need into the disk cache: `python -m engine.warmup`.

The pages' first views come first. Each stage imports its own modules, so that the first kernels do
not wait for pandas and scikit-learn.
"""

import numpy as np

from engine.optimize import Risk, Solver, minimize

X, Y = np.array([[-2.0, 1.0], [-1.0, 0.0], [1.0, 1.0], [2.0, 0.0]]), np.array([0, 0, 1, 1])


def warm_up() -> None:
    """Run a tiny case of each kernel. Those already in the cache are only loaded."""
    _train("logistic")
    _learning_curves()
    _train("softmax")
    _bayes_nets()
    _losses_and_text()
    _train("logistic", "adam", hidden=(2,))
    _train("logistic", hidden=(2,))
    _train("perceptron")


def _train(loss: str, rule: str = "plain", hidden: tuple[int, ...] = ()) -> None:
    risk = Risk(X, Y, loss, hidden=hidden)
    risk.gradient(minimize(risk, Solver.sgd(0.1, 1, rule=rule)).thetas[-1])


def _learning_curves() -> None:
    from engine.classify import GaussianClassifier, RandomSeparator, learning_curve

    models = {"Bayes": GaussianClassifier(), "separator": RandomSeparator()}
    learning_curve(models, X, Y, sizes=[3], repeats=2)


def _bayes_nets() -> None:
    from engine.probability import BayesNet, Table

    BayesNet([Table({"Coin": ["heads", "tails"]}, [0.5, 0.5])]).posterior(["Coin"])


def _losses_and_text() -> None:
    from scipy.sparse import csr_array

    from engine.classify.generative.products import class_totals, times
    from engine.classify.studies.losses import margin_losses

    margin_losses(X[:, 0], Y)
    counts = csr_array(np.abs(X))
    times(class_totals(counts, counts.data, Y, None), counts, counts.data)


if __name__ == "__main__":
    warm_up()
