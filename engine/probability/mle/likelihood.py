"""The log-likelihood as a function of the parameters, with the data held fixed."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.special import betaln, gammaln, xlogy

from engine.arrays import Floats
from engine.probability.distributions import (
    Bernoulli,
    Categorical,
    Exponential,
    Gamma,
    Gaussian,
    Laplace,
    Poisson,
    Uniform,
)
from engine.probability.distributions.base import mean
from engine.probability.mle.sample import Sample


def log_likelihood(sample: Sample) -> Callable[..., Floats]:
    """ℓ(parameters). It needs only a few sums of the data, so a whole grid costs little."""
    x, w, n, family = sample.x, sample.weights, sample.n, sample.family
    centre = mean(x, w)
    if family in (Bernoulli, Categorical):
        ones, zeros, rest = _tally(sample)
        return lambda p: xlogy(ones, p) + xlogy(zeros, 1 - p) + rest
    if family is Poisson:
        factorials = mean(gammaln(x + 1), w)
        return lambda rate: n * (xlogy(centre, rate) - rate - factorials)
    if family is Exponential:
        return lambda rate: n * Exponential(rate).log_density(centre)
    if family is Gaussian:
        s2 = Gaussian.estimate(x, w).variance
        return lambda mean, variance: (
            n * (Gaussian(mean, variance).log_density(centre) - s2 / variance / 2)
        )
    if family is Gamma:
        gap = mean(np.log(centre / x), w)
        return lambda shape, rate: n * (Gamma(shape, rate).log_density(centre) - (shape - 1) * gap)
    if family is Laplace:
        distance = _mean_distance(sample)
        return lambda location, scale: n * Laplace(0, scale).log_density(distance(location))
    ends = x.min(), x.max()
    return lambda low, high: n * np.minimum(*map(Uniform(low, high).log_density, ends))


def log_area(sample: Sample) -> float | None:
    """The log of the area under a likelihood curve of one parameter. Nothing makes it 0."""
    n, total = sample.n, sample.n * mean(sample.x, sample.weights)
    if sample.family in (Bernoulli, Categorical):
        ones, zeros, rest = _tally(sample)
        return float(betaln(ones + 1, zeros + 1) + rest)
    if sample.family is Exponential:
        return float(gammaln(n + 1) - (n + 1) * np.log(total))
    if sample.family is Poisson:
        factorials = n * mean(gammaln(sample.x + 1), sample.weights)
        return float(gammaln(total + 1) - (total + 1) * np.log(n) - factorials)
    return None


def _tally(sample: Sample) -> tuple[float, float, float]:
    """How often p's outcome came and did not, and the part of ℓ that p does not touch."""
    if sample.family is Bernoulli:
        zeros, ones = np.bincount(sample.x.astype(int), sample.weights, 2)
        return ones, zeros, 0.0
    others = np.delete(sample.counts, sample.focus)
    rest = xlogy(others, others).sum() - xlogy(others.sum(), others.sum())
    return sample.counts[sample.focus], others.sum(), rest


def _mean_distance(sample: Sample) -> Callable[[Any], Any]:
    """The mean of |x - location|, from running totals of the sorted values."""
    order = np.argsort(sample.x)
    least = sample.x[order[0]]
    x = sample.x[order] - least
    w = (np.ones(len(x)) if sample.weights is None else sample.weights[order]) / sample.n
    shares, totals = np.append(0, np.cumsum(w)), np.append(0, np.cumsum(w * x))

    def distance(location: Any) -> Any:
        below = np.searchsorted(x, location - least)
        return (location - least) * (2 * shares[below] - 1) + totals[-1] - 2 * totals[below]

    return distance
