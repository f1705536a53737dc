"""Distributions, maximum likelihood, probability tables and Bayes nets."""

from engine.probability.distributions import Distribution, fit_distribution
from engine.probability.network import BayesNet
from engine.probability.table import Table

__all__ = ["BayesNet", "Distribution", "Table", "fit_distribution"]
