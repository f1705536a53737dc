"""Distributions, maximum likelihood, probability tables and Bayes nets."""
