"""Generative classifiers: a prior and a density for each class, turned round by Bayes' rule."""

from engine.classify.generative.bayes import GenerativeClassifier
from engine.classify.generative.gaussian import COVARIANCES, GaussianClassifier
from engine.classify.generative.naive import MixedNaiveBayes, NaiveBayes

__all__ = [
    "COVARIANCES", "GaussianClassifier", "GenerativeClassifier", "MixedNaiveBayes", "NaiveBayes",
]  # fmt: skip
