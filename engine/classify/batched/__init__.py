"""Fit one of the lab's models on many training sets at once, and predict every row with each.

All the models here score a row by a weighted sum of its features, so one matrix product makes
every prediction. The answers are those of `fit` and `predict`, but for rounding in a tie.
"""

from typing import Any

from scipy import sparse
from sklearn.impute import SimpleImputer
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from engine.arrays import Ints
from engine.classify.batched.generative import generative_batch
from engine.classify.batched.linear import linear_batch
from engine.classify.batched.scores import MOST_CELLS, Batch
from engine.classify.generative import GaussianClassifier, MixedNaiveBayes, NaiveBayes

_STEPS = {
    SimpleImputer: SimpleImputer(keep_empty_features=True).get_params(),
    StandardScaler: StandardScaler().get_params(),
    MinMaxScaler: MinMaxScaler().get_params(),
}


def batched(model: Any, X: Any, y: Ints) -> Batch | None:
    """A batch that stands in for `model` on X and labels 0..k-1, or None if there is none."""
    if sparse.issparse(X) or X.ndim != 2 or not 0 < X.size <= MOST_CELLS:
        return None
    if type(model) in (GaussianClassifier, NaiveBayes, MixedNaiveBayes):
        return generative_batch(model, X, y)
    *steps, last = [step for _, step in model.steps] if type(model) is Pipeline else [model]
    if not all(_is_usual(step) for step in steps):
        return None
    if type(last) is GaussianClassifier and last.covariance != "identity":  # which needs no units
        return None if SimpleImputer in map(type, steps) else generative_batch(last, X, y)
    return linear_batch(last, [type(step) for step in steps], X, y)


def _is_usual(step: Any) -> bool:
    return type(step) in _STEPS and step.get_params() == _STEPS[type(step)]
