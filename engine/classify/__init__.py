"""Discriminative and generative classifiers, and how they are judged."""

from engine.classify.curves import learning_curve
from engine.classify.discriminative import MLP, LogisticRegression, Perceptron, SoftmaxRegression
from engine.classify.generative import GaussianClassifier, MixedNaiveBayes, NaiveBayes
from engine.classify.separator import RandomSeparator

__all__ = [
    "MLP", "GaussianClassifier", "LogisticRegression", "MixedNaiveBayes", "NaiveBayes",
    "Perceptron", "RandomSeparator", "SoftmaxRegression", "learning_curve",
]  # fmt: skip
