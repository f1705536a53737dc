"""The true posterior of the curved shapes."""

import numpy as np
import pytest
from scipy.integrate import quad_vec
from scipy.stats import norm

from engine.data import load_dataset

CURVED = ["moons", "circles", "xor", "spirals"]


@pytest.mark.parametrize("name", CURVED)
@pytest.mark.parametrize("fresh", [False, True])
def test_the_posterior_is_calibrated(name, fresh):
    data = load_dataset(name, n=20_000, classes=3, noise=2.5, imbalance=0.6, label_noise=0.1)
    X, y = data.truth.sample(20_000, np.random.default_rng(1)) if fresh else (data.X, data.y)
    for c, p in enumerate(data.truth.posterior(X).T):
        for rows in np.array_split(np.argsort(p), 5):
            assert (y[rows] == c).mean() == pytest.approx(p[rows].mean(), abs=0.025)


def test_moons_match_the_integral_along_each_arc():
    data = load_dataset("moons", noise=1.5)

    def densities(angle):
        upper = 1.5 * np.array([np.cos(angle) - 0.5, np.sin(angle) - 0.25])
        return np.array([norm.pdf(data.X, at, 0.33).prod(axis=1) for at in (upper, -upper)])

    joint = quad_vec(densities, 0, np.pi)[0]
    assert data.truth.posterior(data.X) == pytest.approx((joint / joint.sum(axis=0)).T, abs=0.004)


@pytest.mark.parametrize("name", CURVED)
def test_without_noise_every_row_is_certain(name):
    data = load_dataset(name, noise=0, classes=4)
    assert data.truth.posterior(data.X)[np.arange(300), data.y].min() > 0.99
    assert np.isfinite(data.truth.posterior(1e6 * data.X)).all()
