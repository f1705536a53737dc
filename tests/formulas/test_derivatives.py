"""Every derivative against finite differences, and the formulas at their extremes."""

import math

import numpy as np
import pytest
from scipy.special import softmax

from engine.formulas.compiler import kernel
from engine.formulas.elementary import exp, log1p
from engine.formulas.losses import LOSSES
from engine.formulas.scores import ACTIVATIONS, SCORES
from engine.optimize.kernels import row_losses


def differences(f, x, h=1e-6):
    return np.array([(f(x + nudge) - f(x - nudge)) / (2 * h) for nudge in h * np.eye(len(x))])


@pytest.mark.parametrize("name", LOSSES)
def test_each_loss_gradient(name):
    loss, rng = LOSSES[name], np.random.default_rng(0)
    for _ in range(40):
        s = rng.normal(0, 3, 1 if loss.one_score else rng.integers(2, 6))
        y, ds = int(rng.integers(max(len(s), 2))), np.full(len(s), np.nan)
        loss.gradient(s, y, ds)
        assert ds == pytest.approx(differences(lambda s, y=y: loss.value(s, y), s), abs=1e-7)


@pytest.mark.parametrize(
    ("name", "activation"),
    [
        ("tanh", math.tanh),
        ("relu", lambda z: z * (z > 0)),
        ("sigmoid", lambda z: 1 / (1 + math.e**-z)),
    ],
)
def test_each_activation_and_its_slope(name, activation):
    activate, slope = ACTIVATIONS[name]
    for z in np.linspace(-8, 8, 32):
        assert activate(z) == pytest.approx(activation(z), abs=1e-15)
        rise = activate(z + 1e-6) - activate(z - 1e-6)
        assert slope(activate(z)) == pytest.approx(rise / 2e-6, abs=1e-8)


@pytest.mark.parametrize("outputs", [1, 3])
@pytest.mark.parametrize("name", SCORES)
def test_each_backward_pass(name, outputs):
    (forward, backward), rng = SCORES[name], np.random.default_rng(1)
    widths = np.array([3, outputs] if name == "linear" else [3, 5, 2, 4, outputs])
    theta, x = rng.normal(size=(widths[:-1] + 1) @ widths[1:]), rng.normal(size=3)
    a, da = np.zeros((2, widths[1:].sum()))
    mix = rng.normal(size=outputs)

    def mixed_scores(theta):
        forward(theta, x, widths, a)
        return mix @ a[-outputs:]

    expected, g = differences(mixed_scores, theta), np.ones(len(theta))
    forward(theta, x, widths, a)
    da[:], da[-outputs:] = np.nan, mix
    backward(theta, x, widths, a, da, g)
    assert expected.any()
    assert g - 1 == pytest.approx(expected, abs=1e-7)


def both_ways(name, s, y):
    """The loss and its gradient: uncompiled, and then compiled."""
    s, ds, out, dS = np.array(s, float), np.empty(len(s)), np.empty(1), np.empty((1, len(s)))
    LOSSES[name].gradient(s, y, ds)
    yield LOSSES[name].value(s, y), ds
    labels = np.array([y])
    labels.flags.writeable = False
    row_losses(name)(s[None], labels, out, dS)
    yield out[0], dS[0]


@pytest.mark.parametrize("name", LOSSES)
def test_compiled_losses_agree_with_uncompiled(name):
    for s in np.random.default_rng(2).normal(0, 5, (30, 1 if LOSSES[name].one_score else 4)):
        plain, compiled = both_ways(name, s, 1)
        assert np.hstack(compiled) == pytest.approx(np.hstack(plain), rel=1e-12, abs=1e-14)


def test_softmax_of_very_negative_scores():
    for value, ds in both_ways("softmax", [-1000, -1001, -1002], 0):
        p = ds + np.eye(3)[0]
        assert p == pytest.approx([0.6652, 0.2447, 0.0900], abs=5e-5)
        assert value == pytest.approx(-math.log(softmax([2, 1, 0])[0]))


def test_logistic_of_huge_scores():
    assert [(v, *ds) for v, ds in both_ways("logistic", [1e300], 0)] == [(1e300, 1)] * 2
    assert [(v, *ds) for v, ds in both_ways("logistic", [1e300], 1)] == [(0, 0)] * 2


def test_a_zero_score_is_a_perceptron_mistake():
    assert [list(ds) for _, ds in both_ways("perceptron", [0], 1)] == [[-1]] * 2
    assert [list(ds) for _, ds in both_ways("multiclass-perceptron", [0] * 3, 0)] == [
        [-1, 1, 0]
    ] * 2


@pytest.mark.parametrize("name", LOSSES)
def test_no_loss_hides_a_score_that_is_not_a_number(name):
    for value, _ in both_ways(name, [np.nan] * (1 if LOSSES[name].one_score else 3), 1):
        assert np.isnan(value)


@pytest.fixture(scope="module")
def series():
    @kernel
    def each(x, exps, logs):
        for i in range(len(x)):
            exps[i], logs[i] = exp(-x[i]), log1p(x[i])

    def run(x):
        exps, logs = np.empty((2, len(x)))
        each(np.array(x, float), exps, logs)
        return exps, logs

    return run


def ulps(found, expected):
    return np.max(np.abs(found - expected) / np.spacing(expected))


def test_the_compiled_exp_is_right_to_a_few_ulps(series):
    x = np.concatenate([np.linspace(0, 708, 50_001), np.geomspace(1e-300, 1, 5000)])
    assert ulps(series(x)[0], [math.exp(-v) for v in x]) <= 4


def test_the_compiled_log1p_is_right_to_a_few_ulps(series):
    x = np.concatenate([np.linspace(0, 1, 50_001), np.geomspace(1e-300, 1, 5000)])
    assert ulps(series(x)[1], [math.log1p(v) for v in x]) <= 4


def test_the_series_at_their_edges(series):
    exps, logs = series([0, np.nan, np.inf, 1e308, 1e17, 746, 720])
    np.testing.assert_array_equal(exps[:-1], [1, np.nan, 0, 0, 0, 0])
    assert exps[-1] == pytest.approx(math.exp(-720), abs=1e-307)
    np.testing.assert_array_equal(logs[:2], [0, np.nan])
