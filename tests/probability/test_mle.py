"""The experiments behind the Maximum Likelihood page."""

from contextlib import suppress

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import integrate, stats

from engine.classify.generative import NaiveBayes
from engine.errors import LabError
from engine.figures.maximum_likelihood.fit import fit_chart
from engine.figures.maximum_likelihood.spread import spread_chart
from engine.figures.maximum_likelihood.why_logs import why_logs_chart
from engine.probability.distributions import FAMILIES
from engine.probability.mle.derivation import derivation, derive
from engine.probability.mle.landscape import landscape
from engine.probability.mle.likelihood import log_area, log_likelihood
from engine.probability.mle.prior import Coin
from engine.probability.mle.repeats import spread, variance_bias
from engine.probability.mle.sample import column_sample, drawn_sample, sample_of, typed_sample
from engine.probability.mle.spelling import from_log, plain
from engine.probability.mle.underflow import underflow
from ui.views.maximum_likelihood.sample_picker import EXAMPLES

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def drawn(name, n=12):
    return drawn_sample(name, EXAMPLES[name][1], n)


@pytest.mark.parametrize("name", FAMILIES)
def test_the_landscape_is_the_sum_of_log_heights_and_peaks_at_the_mle(name):
    sample = sample_of(name, drawn(name).x, np.arange(12) % 3 + 0.5)
    table = landscape(sample).numbers()
    for _, row in table.iloc[:: len(table) // 40].iterrows():
        heights = sample.log_heights(sample.x, **row[list(sample.best)])
        assert row.log_likelihood == pytest.approx(heights @ sample.weights)
    assert table.log_likelihood.max() == pytest.approx(table.log_likelihood[1])


@pytest.mark.parametrize("name", ["bernoulli", "categorical", "poisson", "exponential"])
def test_a_likelihood_is_not_a_distribution_over_its_parameter(name):
    sample = typed_sample(name, EXAMPLES[name][0])
    ell = log_likelihood(sample)
    area = integrate.quad(lambda t: np.exp(ell(t)), 0, 1 if "p" in sample.best else 40)[0]
    assert np.exp(log_area(sample)) == pytest.approx(area, rel=1e-4)
    assert area < 0.6


@pytest.mark.parametrize(
    ("name", "data", "ending"),
    [
        ("exponential", [0.5, 1], r"\frac{2}{1.5} = 1.3333"),
        ("exponential", [2, 3], r"\frac{2}{5} = 0.4"),
        ("bernoulli", ["H", "T", "H", "H"], r"\frac{3}{4} = 0.75"),
        ("bernoulli", ["T", "T"], r"\frac{0}{2} = 0"),
        ("categorical", list("abaa"), r"\frac{1}{4} = 0.25"),
        ("poisson", [2, 0, 4], r"\frac{6}{3} = 2"),
        ("gaussian", [1, 2, 6], r"\frac{14}{3} = 4.6667"),
        ("laplace", [1, 2, 6], r"\frac{5}{3} = 1.6667"),
        ("uniform", [4, 2, 6], r"\max_i x_i = 6"),
        ("gamma", [1, 2, 6], f"{1 / stats.gamma.fit([1, 2, 6], floc=0)[2]:.5g}"),
    ],
)
def test_the_derivation_ends_in_this_data(name, data, ending):
    assert derive(name, data).steps[-1].formula.endswith(ending)


def test_typed_values():
    assert typed_sample("gaussian", "{1/2, −3; 1e2  .5}").x.tolist() == [0.5, -3, 100, 0.5]
    assert typed_sample("bernoulli", "T F T").x.tolist() == [1, 0, 1]
    assert typed_sample("bernoulli", "T H T").x.tolist() == [0, 1, 0]
    for tosses in ("HHTH", "h, H, T, h", "1101"):
        assert typed_sample("bernoulli", tosses).x.tolist() == [1, 1, 0, 1]
    assert typed_sample("categorical", "NA, New York, NA").states == ("NA", "New York")
    for text in ("", "1/0", "1 two", "1 " * 6000):
        with pytest.raises(LabError):
            typed_sample("gaussian", text)


def test_a_column_with_gaps_and_row_counts():
    frame = pd.DataFrame(
        {"admit": ["no", "yes", None], "n": [1, 3, 9], "x": pd.array([1, 5, None])}
    )
    sample = column_sample("bernoulli", frame, "admit", "n")
    assert sample.best == {"p": 0.75}
    assert "1 of the 3 values" in sample.notes[0]
    assert column_sample("poisson", frame, "x", "n").best == {"rate": 4}


def test_1075_halves_underflow_and_their_logs_do_not():
    coin = drawn_sample("bernoulli", {"p": 0.5}, 1100)
    run = underflow(coin, 1100)
    assert (run.lost_at, underflow(coin, 1100, bits=32).lost_at) == (1075, 150)
    assert run.sums[1074] == pytest.approx(-1075 * np.log(2))
    assert from_log(run.sums[1074]) == "2.47 × 10⁻³²⁴"
    assert from_log(-1000 * np.log(10) - 1e-9) == "1 × 10⁻¹⁰⁰⁰"


def test_tall_densities_overflow():
    assert underflow(typed_sample("uniform", "0 0.01"), 200).lost_at == 155


def test_factors_above_one_half_leave_the_product_stuck():
    run = underflow(typed_sample("uniform", "0 1.5"), 2000)
    assert run.stuck
    assert run.products[-1] == 5e-324
    assert run.sums[-1] == pytest.approx(-2000 * np.log(1.5))


@pytest.mark.parametrize("name", FAMILIES)
def test_the_product_and_the_sum_peak_together(name):
    run = underflow(drawn(name, 300), 300)
    assert len(run.usable) > 20
    assert all(len(set(run.peaks(frame))) == 1 for frame in run.usable)


@pytest.mark.parametrize("name", [name for name in FAMILIES if name != "uniform"])
def test_estimates_spread_as_fisher_predicts(name):
    last = spread(drawn(name), list(EXAMPLES[name][1])[-1], 300, 1000).numbers().iloc[-1]
    assert last.sd == pytest.approx(last.fisher_se, rel=0.08)
    assert last.coverage == pytest.approx(0.95, abs=0.025)


def test_the_end_of_a_uniform_has_no_fisher_interval():
    run = spread(drawn("uniform"), "high", 100, 2000)
    assert run.fisher is None
    assert_allclose(10 - run.estimates.mean(axis=1), 10 / (run.sizes + 1), rtol=0.08)


def test_the_variance_mle_is_short_by_one_part_in_n():
    table = variance_bias(3, 4.0, 20_000).numbers()
    assert_allclose(table.average_mle, 4 * (table.N - 1) / table.N, rtol=0.03)
    assert_allclose(table.average_corrected, 4, rtol=0.03)


def test_map_is_the_posteriors_peak_and_add_one_smoothing():
    coin, p = Coin(7, 2, 3, 5.5), np.linspace(0, 1, 10_001)
    assert_allclose(coin.posterior(p), stats.beta(10, 7.5).pdf(p))
    assert coin.map == pytest.approx(p[coin.posterior(p).argmax()], abs=1e-4)
    smoothed = NaiveBayes("bernoulli").fit([[1], [1], [1], [0]], [0, 0, 0, 1]).densities_[0].p[0]
    assert Coin(3, 0, 2, 2).map == Coin(3, 0, 1, 1).posterior_mean == smoothed == 0.8
    assert Coin(3, 0, 1, 1).map == 1


def test_spelling():
    assert [plain(v) for v in (-1.42464, 123456.7, 3.2e-9, -0.0)] == [
        "−1.425", "123457", "3.2 × 10⁻⁹", "0",
    ]  # fmt: skip


ODD = st.sampled_from([0, 1, 2, 3, -1, 0.1, 1e-9, 1e-50, 1e-300, 1e9, 1e9 + 1, 1e17, 1e55])


@pytest.mark.parametrize("name", FAMILIES)
@settings(max_examples=15)
@given(values=st.lists(ODD, min_size=1, max_size=4))
def test_any_values_give_a_picture_or_a_message(name, values):
    with suppress(LabError):
        sample = sample_of(name, values)
        land = landscape(sample)
        assert np.isfinite(land.path_logs[-1])
        assert "nan" not in derivation(sample).markdown()
        charts = [fit_chart(land, reveal=True), why_logs_chart(underflow(sample, 20, 32))]
        charts.append(spread_chart(spread(sample, n=6, repeats=20)))
        for panel in (panel for chart in charts for panel in chart.panels):
            assert np.isfinite([panel.x["range"], panel.y["range"]]).all()
