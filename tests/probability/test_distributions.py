"""Each family against scipy.stats, and data that has no MLE."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import optimize, special, stats

from engine.errors import LabError
from engine.probability import distributions as d
from engine.probability.distributions import FAMILIES, fit_distribution

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

TWINS = {
    "bernoulli": (d.Bernoulli(0.3), stats.bernoulli(0.3)),
    "poisson": (d.Poisson(2.5), stats.poisson(2.5)),
    "exponential": (d.Exponential(4.0), stats.expon(scale=0.25)),
    "gaussian": (d.Gaussian(1.0, 4.0), stats.norm(1, 2)),
    "laplace": (d.Laplace(1.0, 3.0), stats.laplace(1, 3)),
    "uniform": (d.Uniform(-1.0, 2.0), stats.uniform(-1, 3)),
    "gamma": (d.Gamma(2.5, 4.0), stats.gamma(2.5, scale=0.25)),
}


def draws(name, n=200):
    member = TWINS["poisson" if name == "categorical" else name][0]
    return member.sample(n, np.random.default_rng(0))


@pytest.mark.parametrize("name", TWINS)
def test_densities_and_samples_match_scipy(name):
    ours, theirs = TWINS[name]
    x = np.array([-2, -1, 0, 0.5, 1, 2, 7, 900])
    assert_allclose(ours.log_density(x), theirs.logpmf(x) if ours.discrete else theirs.logpdf(x))
    points, many = theirs.ppf([0.1, 0.5, 0.9]), draws(name, 20_000)
    assert_allclose((many[:, None] <= points).mean(axis=0), theirs.cdf(points), atol=0.012)


@pytest.mark.parametrize(
    ("name", "oracle"),
    [
        ("bernoulli", lambda x: [x.mean()]),
        ("poisson", lambda x: [x.mean()]),
        ("categorical", lambda x: np.unique(x, return_counts=True)[1] / len(x)),
        ("exponential", lambda x: [1 / stats.expon.fit(x, floc=0)[1]]),
        ("gaussian", lambda x: np.array(stats.norm.fit(x)) ** [1, 2]),
        ("laplace", stats.laplace.fit),
        ("uniform", lambda x: np.cumsum(stats.uniform.fit(x))),
        ("gamma", lambda x: np.array(stats.gamma.fit(x, floc=0))[[0, 2]] ** [1, -1]),
    ],
)
def test_fits_match_scipy(name, oracle):
    assert_allclose([*fit_distribution(name, draws(name)).params.values()], oracle(draws(name)))


@pytest.mark.parametrize("name", FAMILIES)
def test_a_weight_counts_as_copies_and_a_gap_as_nothing(name):
    x, weights = draws(name, 30), np.arange(30) % 4
    weighted, copies = fit_distribution(name, x, weights), np.repeat(x, weights)
    assert weighted.params == pytest.approx(fit_distribution(name, [*copies, np.nan]).params)
    assert weighted.log_likelihood(x, weights) == pytest.approx(weighted.log_likelihood(copies))


@pytest.mark.parametrize(
    ("data", "rates", "likelihoods", "digits"),
    [
        ([0.5, 1], [0.5, 1, 1.5, 4 / 3], [0.1181, 0.2231, 0.2371, 0.2406], 4),
        ([2, 3], [0.5, 1, 1.5, 0.4], [0.02052, 0.00674, 0.00124, 0.02165], 5),
    ],
)
def test_the_two_exponential_examples(data, rates, likelihoods, digits):
    found = [np.exp(d.Exponential(rate).log_likelihood(data)) for rate in rates]
    assert np.round(found, digits).tolist() == likelihoods
    assert fit_distribution("exponential", data).params == pytest.approx({"rate": rates[-1]})


def test_a_density_may_exceed_one():
    assert fit_distribution("uniform", [0, 0.1]).density(0.05) == pytest.approx(10)


@given(st.floats(-1.5, 6), st.floats(-30, 30), st.integers(2, 200), st.floats(-1, 1))
def test_gamma_is_climbed_at_any_shape_and_scale(log_shape, log_scale, n, off):
    x = np.random.default_rng(n).gamma(10**log_shape, 1, n).clip(1e-25) * 10**log_scale
    gap = np.log(x.mean()) - np.log(x).mean()
    shape = optimize.brentq(lambda k: np.log(k) - special.digamma(k) - gap, 1e-4, 1e12)
    expected = pytest.approx({"shape": shape, "rate": shape / x.mean()}, rel=1e-6 + shape * 1e-13)
    assert fit_distribution("gamma", x).params == expected
    assert d.Gamma.climb(x, None, d.Gamma(shape * 10**off, shape / x.mean()))[-1].params == expected


@pytest.mark.parametrize("name", TWINS)
def test_many_samples_are_fitted_at_once(name):
    columns = draws(name).reshape(-1, 4)
    together = FAMILIES[name].estimate(columns)
    for j in range(4):
        for parameter, value in fit_distribution(name, columns[:, j]).params.items():
            assert getattr(together, parameter)[j] == pytest.approx(value, rel=1e-4)


@pytest.mark.parametrize("name", [name for name in TWINS if name != "uniform"])
def test_information_is_the_variance_of_the_score(name):
    member, x = TWINS[name][0], draws(name, 100_000)
    theta = np.array([*member.params.values()])
    scores = [
        (type(member)(*theta + h).log_density(x) - type(member)(*theta - h).log_density(x)) / 2e-6
        for h in 1e-6 * np.eye(len(theta))
    ]
    variances = np.linalg.inv(np.atleast_2d(np.cov(scores))).diagonal()
    assert_allclose(1 / member.information(), variances, rtol=0.05)


@pytest.mark.parametrize(
    ("name", "data", "why"),
    [
        ("bernoulli", [0, 2], "2 is outside the support"),
        ("poisson", [1, 2.5], "2.5 is outside the support"),
        ("exponential", [1, -1], "-1 is outside the support"),
        ("gamma", [1, -1], "-1 is outside the support"),
        ("gaussian", [1, "tall"], "tall.* is outside the support"),
        ("gaussian", [1, np.inf], "inf is outside the support"),
        ("exponential", [0, 0], "no finite MLE"),
        ("gamma", [0, 1], "no finite MLE"),
        *[(n, [0.1] * 3, "no finite MLE") for n in ("gaussian", "laplace", "uniform", "gamma")],
        ("gaussian", [], "no data"),
        ("gaussian", [[1, 2]], "one list"),
        ("gaussian", [1e200, 0], "Rescale"),
        ("cauchy", [1, 2], "Choose a family"),
    ],
)
def test_data_without_an_mle_is_told_why(name, data, why):
    with pytest.raises(LabError, match=why):
        fit_distribution(name, data)


def test_a_maximum_on_the_edge_is_an_answer():
    assert fit_distribution("bernoulli", [True, True]).params == {"p": 1}
    assert fit_distribution("poisson", [0, 0]).log_likelihood([0, 0]) == 0
    assert fit_distribution("categorical", ["NA", "b", "NA", 1]).params["NA"] == 0.5
