"""The MLE worked out as on a blackboard, with one sample's numbers in it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from engine.probability import distributions as families
from engine.probability.distributions.base import mean
from engine.probability.mle.sample import Params, Sample, sample_of
from engine.probability.mle.spelling import plain, tex

MOST_CATEGORIES_SHOWN = 6


class Step(NamedTuple):
    words: str
    formula: str  # TeX. Neither holds any of the user's text.


@dataclass(frozen=True)
class Derivation:
    params: Params
    steps: list[Step]

    def markdown(self) -> str:
        lines = (f"{step.words} $\\displaystyle {step.formula}$" for step in self.steps)
        return "\n\n".join(f"{k}. {line}" for k, line in enumerate(lines, 1))


def derive(family: str, data: Any, weights: Any = None) -> Derivation:
    """The MLE of `data` with its working, from the log-likelihood to the zero derivative.

    >>> derive("exponential", [2, 3]).steps[-1].formula
    '\\\\hat\\\\lambda = \\\\frac{2}{5} = 0.4'
    """
    return derivation(sample_of(family, data, weights))


def derivation(sample: Sample) -> Derivation:
    params = sample.best
    if sample.family is families.Categorical:
        params = dict(zip(sample.states, (sample.counts / sample.n).tolist(), strict=True))
    return Derivation(params, _WORKINGS[sample.family](sample, tex(sample.n)))


_LOGS = "Add up the logs of the heights:"
_ZERO = "Set the derivative to zero:"
_SOLVE = "The curve bends down everywhere, so this is its maximum:"


def _total(sample: Sample, terms: Any) -> str:
    return tex(sample.n * mean(terms, sample.weights))


def _bernoulli(sample: Sample, n: str) -> list[Step]:
    ones, zeros, p = _total(sample, sample.x), _total(sample, 1 - sample.x), sample.best["p"]
    logs = Step(_LOGS, rf"\ell(p) = N_1 \log p + N_0 \log(1-p) = {ones} \log p + {zeros} \log(1-p)")
    slope = rf"\ell'(p) = \frac{{{ones}}}{{p}} - \frac{{{zeros}}}{{1-p}}"
    answer = rf"\hat p = \frac{{{ones}}}{{{n}}} = {tex(p)}"
    if p in (0, 1):
        return [logs, *_at_the_edge(slope, answer)]
    return [logs, Step(_ZERO, f"{slope} = 0"), Step(_SOLVE, answer)]


def _at_the_edge(slope: str, answer: str) -> list[Step]:
    return [
        Step("The derivative is never zero:", slope),
        Step(
            "So the maximum is at the edge, where what was not seen is called impossible:", answer
        ),
    ]


def _categorical(sample: Sample, n: str) -> list[Step]:
    shown = list(enumerate(sample.counts[:MOST_CATEGORIES_SHOWN], 1))
    more = [r"\cdots"] * (len(sample.counts) > len(shown))
    terms = [rf"{tex(count)} \log p_{j}" for j, count in shown]
    answers = [rf"\hat p_{j} = \frac{{{tex(c)}}}{{{n}}} = {tex(c / sample.n, 3)}" for j, c in shown]
    return [
        Step(_LOGS, r"\ell(p) = \sum_j N_j \log p_j = " + " + ".join(terms + more)),
        Step(
            "The probabilities must add up to 1, so add a Lagrange multiplier. " + _ZERO,
            r"\frac{\partial}{\partial p_j} \Big[\ell - \nu \big(\textstyle\sum_j p_j - 1\big)\Big]"
            r" = \dfrac{N_j}{p_j} - \nu = 0",
        ),
        Step("Adding these up fixes the multiplier:", rf"\nu = \sum_j N_j = {n}"),
        Step(
            "Each probability is its share of the data:", r", \allowbreak\; ".join(answers + more)
        ),
    ]


def _poisson(sample: Sample, n: str) -> list[Step]:
    total, rate = _total(sample, sample.x), sample.best["rate"]
    logs = Step(
        _LOGS,
        r"\ell(\lambda) = \sum_i (x_i \log\lambda - \lambda - \log x_i!)"
        rf" = {total} \log\lambda - {n}\,\lambda + \text{{constant}}",
    )
    slope = rf"\ell'(\lambda) = \frac{{{total}}}{{\lambda}} - {n}"
    answer = rf"\hat\lambda = \frac{{{total}}}{{{n}}} = {tex(rate)}"
    if rate == 0:
        return [logs, *_at_the_edge(slope, answer)]
    return [logs, Step(_ZERO, f"{slope} = 0"), Step(_SOLVE, answer)]


def _exponential(sample: Sample, n: str) -> list[Step]:
    total = _total(sample, sample.x)
    return [
        Step(
            _LOGS,
            r"\ell(\lambda) = N \log\lambda - \lambda \sum_i x_i"
            rf" = {n} \log\lambda - {total}\,\lambda",
        ),
        Step(_ZERO, rf"\ell'(\lambda) = \frac{{{n}}}{{\lambda}} - {total} = 0"),
        Step(_SOLVE, rf"\hat\lambda = \frac{{{n}}}{{{total}}} = {tex(sample.best['rate'])}"),
    ]


def _gaussian(sample: Sample, n: str) -> list[Step]:
    mu, variance = sample.best.values()
    total, squares = _total(sample, sample.x), tex(sample.n * variance)
    return [
        Step(
            _LOGS,
            rf"\ell(\mu, \sigma^2) = -\frac{{{n}}}{{2}} \log(2\pi\sigma^2)"
            r" - \frac{1}{2\sigma^2} \sum_i (x_i - \mu)^2",
        ),
        Step(
            "Set the derivative in μ to zero:",
            rf"\frac{{{total} - {n}\,\mu}}{{\sigma^2}} = 0"
            rf" \;\Rightarrow\; \hat\mu = \frac{{{total}}}{{{n}}} = {tex(mu)}",
        ),
        Step(
            "The squared distances from that mean add up to",
            rf"\sum_i (x_i - \hat\mu)^2 = {squares}",
        ),
        Step(
            "Set the derivative in σ² to zero:",
            rf"-\frac{{{n}}}{{2\sigma^2}} + \frac{{{squares}}}{{2\sigma^4}} = 0"
            rf" \;\Rightarrow\; \hat\sigma^2 = \frac{{{squares}}}{{{n}}} = {tex(variance)}",
        ),
    ]


def _laplace(sample: Sample, n: str) -> list[Step]:
    location, scale = sample.best.values()
    distances = tex(sample.n * scale)
    low, high = families.Laplace.medians(sample.x, sample.weights)
    tie = f" (any μ from {plain(low)} to {plain(high)} does as well)" * bool(low < high)
    return [
        Step(_LOGS, rf"\ell(\mu, b) = -{n} \log 2b - \frac{{1}}{{b}} \sum_i |x_i - \mu|"),
        Step(
            "The derivative in μ counts the values on each side:",
            r"\frac{\partial\ell}{\partial\mu} = \frac{\#\{x_i > \mu\} - \#\{x_i < \mu\}}{b}",
        ),
        Step(f"It changes sign at the median{tie}:", rf"\hat\mu = {tex(location)}"),
        Step(
            "Set the derivative in b to zero:",
            rf"-\frac{{{n}}}{{b}} + \frac{{{distances}}}{{b^2}} = 0"
            rf" \;\Rightarrow\; \hat b = \frac{{{distances}}}{{{n}}} = {tex(scale)}",
        ),
    ]


def _uniform(sample: Sample, n: str) -> list[Step]:
    low, high = map(tex, sample.best.values())
    return [
        Step(
            "One value outside the ends makes the likelihood 0. Otherwise:",
            rf"\ell(a, b) = -{n} \log(b - a), \quad a \le {low}, \; b \ge {high}",
        ),
        Step(
            "The derivatives are never zero, so narrower is always better:",
            r"\frac{\partial\ell}{\partial a} = -\frac{\partial\ell}{\partial b}"
            rf" = \frac{{{n}}}{{b - a}} > 0",
        ),
        Step(
            "The maximum is at the edge of the cliff:",
            rf"\hat a = \min_i x_i = {low}, \quad \hat b = \max_i x_i = {high}",
        ),
    ]


def _gamma(sample: Sample, n: str) -> list[Step]:
    shape, rate = map(tex, sample.best.values())
    centre = mean(sample.x, sample.weights)
    total, gap = _total(sample, sample.x), mean(np.log(centre / sample.x), sample.weights)
    return [
        Step(
            _LOGS,
            rf"\ell(k, \lambda) = {n}\,\big(k \log\lambda - \log\Gamma(k)\big)"
            rf" + (k - 1)({_total(sample, np.log(sample.x))}) - {total}\,\lambda",
        ),
        Step(
            "Set the derivative in λ to zero:",
            rf"\frac{{{n}\,k}}{{\lambda}} - {total} = 0"
            rf" \;\Rightarrow\; \lambda = \frac{{k}}{{{tex(centre)}}}",
        ),
        Step(
            "Set the derivative in k to zero, writing ψ for the derivative of log Γ:",
            rf"\log k - \psi(k) = \log \bar x - \overline{{\log x}} = {tex(gap)}",
        ),
        Step(
            "No formula solves that. Newton's method climbs to",
            rf"\hat k = {shape}, \quad \hat\lambda = {rate}",
        ),
    ]


_WORKINGS: dict[type[families.Family], Callable[[Sample, str], list[Step]]] = {
    families.Bernoulli: _bernoulli,
    families.Categorical: _categorical,
    families.Poisson: _poisson,
    families.Exponential: _exponential,
    families.Gaussian: _gaussian,
    families.Laplace: _laplace,
    families.Uniform: _uniform,
    families.Gamma: _gamma,
}
