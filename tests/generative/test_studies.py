from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB

from engine.classify.curves import learning_curve
from engine.classify.studies.arena import Rivals, split_arena
from engine.classify.studies.individuals import individuals
from engine.classify.studies.joint_uses import draw_samples, hide_feature, shift_prior
from engine.classify.studies.learning import BAYES, LOGISTIC, Rivalry, measure_curves, plan_curves
from engine.classify.studies.side_by_side import climb_ladder, compare, watch_arrivals
from engine.classify.studies.strain import strain
from engine.data import Dataset, load_dataset, read_table

ROUND = split_arena(load_dataset("gaussians", n=1200))
TILTED = split_arena(load_dataset("correlated", n=1200, imbalance=0.7))


def error_of(oracle, arena, columns=slice(None)):
    oracle.fit(arena.train.X[:, columns], arena.train.y)
    return 1 - oracle.score(arena.test.X[:, columns], arena.test.y)


def test_both_errors_match_scikit_learn_and_the_bayes_error_theory():
    result = compare(ROUND, Rivals())
    expected = [error_of(o, ROUND) for o in (GaussianNB(), LogisticRegression(C=np.inf))]
    assert [side.error for side in result.sides] == pytest.approx(expected)
    assert result.best.long_run_error == pytest.approx(norm.cdf(-1.2), abs=0.004)
    assert [side.error for side in watch_arrivals(ROUND, Rivals()).stages[-1]] == pytest.approx(
        expected
    )


def test_densities_are_drawn_in_the_datas_own_units():
    arena = split_arena(load_dataset("iris"), x="petal width (cm)", y="sepal length (cm)")
    setosa = arena.train.frame[arena.axes][arena.train.y == 0]
    density = compare(arena, Rivals("full", l2=0.1)).densities[0]
    assert density.mean == pytest.approx(setosa.mean().to_numpy())
    assert density.covariance == pytest.approx(setosa.cov(ddof=0).to_numpy())


def test_parameter_counts_up_the_ladder():
    ladder = climb_ladder(split_arena(load_dataset("iris")), Rivals(l2=0.1))
    assert [side.parameters for side in ladder.sides] == [14, 18, 26, 24, 44, 10]


def test_the_eight_rows_give_a_quarter_and_three_quarters():
    tally = compare(split_arena(load_dataset("eight-rows")), Rivals(alpha=0)).tally
    for P in (*tally.posteriors, tally.counted):
        assert P[:, 1] == pytest.approx([1 / 4, 3 / 4])


def test_a_word_found_in_every_text_still_splits_the_rows():
    frame = pd.DataFrame({"text": ["the " * 2, "the " * 9] * 3, "y": [0, 1] * 3})
    arena = split_arena(Dataset.from_frame(frame, "y", roles={"text": "text"}))
    tally = compare(arena, Rivals(l2=0.1)).tally
    assert tally.states == ["5 or fewer", "over 5"]
    assert tally.counted.tolist() == [[1, 0], [0, 1]]


def test_titanic_reaches_naive_bayes_with_its_gaps(reference):
    arena = split_arena(Dataset.from_frame(read_table(reference / "tables/titanic_train.csv")))
    generative, _ = arena.fit(Rivals())
    died = arena.train.frame[arena.train.y == 0]
    assert generative.model.densities_[0].parts["Age"].variance == pytest.approx(
        died["Age"].var(ddof=0)
    )
    assert all(0.15 < side.error < 0.27 for side in compare(arena, Rivals()).sides)


def test_a_hidden_feature_is_as_if_never_measured():
    summed, filled, refitted = hide_feature(TILTED, Rivals("shared"), "x2").hidden
    assert summed.error == pytest.approx(error_of(LinearDiscriminantAnalysis(), TILTED, [0]))
    assert refitted.error == pytest.approx(error_of(LogisticRegression(C=np.inf), TILTED, [0]))
    assert filled.error > summed.error + 0.03


def test_a_new_prior_is_as_if_given_at_the_start():
    train, test = ROUND.train, ROUND.test
    wrong = GaussianNB(priors=[0.9, 0.1]).fit(train.X, train.y).predict(test.X) != test.y
    expected = 0.9 * wrong[test.y == 0].mean() + 0.1 * wrong[test.y == 1].mean()
    shift = shift_prior(ROUND, Rivals(), 0.1)
    assert [shift.sides[0].error, *shift.errors[shift.shares == 0.1, 0]] == pytest.approx(
        [expected] * 2
    )


@pytest.mark.parametrize(("covariance", "correlation"), [("diagonal", 0), ("full", 0.85)])
def test_samples_keep_only_the_correlation_that_is_modelled(covariance, correlation):
    samples = draw_samples(TILTED, Rivals(covariance))
    assert samples.frame[samples.y == 0].corr().iloc[0, 1] == pytest.approx(correlation, abs=0.1)


@pytest.mark.parametrize(("kind", "amount"), [("copies", 5), ("outliers", 10), ("shape", 1.5)])
def test_each_strain_costs_naive_bayes_more(kind, amount):
    stages = strain(ROUND, Rivals(), kind, amount).stages
    bayes, logistic = (
        now.error - was.error for now, was in zip(stages[amount], stages[0], strict=True)
    )
    assert bayes > logistic + 0.03
    assert kind == "shape" or logistic == pytest.approx(0)


def test_counts_become_individuals_and_other_weights_never_become_copies():
    frame = pd.DataFrame({"x": [1, 2, 3, 4], "y": [0, 0, 1, 1], "w": [3, 1, 2, 50]})
    data = Dataset.from_frame(frame, "y", roles={"w": "weight", "x": "number"})
    assert individuals(data, 100).frame["x"].value_counts().to_dict() == {1: 3, 2: 1, 3: 2, 4: 50}
    thinned = individuals(replace(data, weights=data.weights + 0.5), 100)
    assert thinned.frame["x"].is_unique and set(thinned.y) == {0, 1}


def rivalry(gaps, noise):
    errors = np.random.default_rng(0).normal(0.3, noise, (2, len(gaps), 100))
    errors[1] += np.array(gaps)[:, None]
    return Rivalry([10, 40, 160], dict(zip((BAYES, LOGISTIC), errors, strict=True)))


def test_a_crossover_needs_a_clear_lead_each_way():
    assert rivalry([0.1, 0.02, -0.02], 1e-6).crossover == pytest.approx(80, rel=1e-3)
    assert rivalry([-0.1, 0.1, 0.1], 1e-6).crossover == pytest.approx(20, rel=1e-3)
    assert rivalry([0.1, 0.02, -0.02], 0.1).crossover is None
    assert rivalry([0.1, 0.02, -0.001], 1e-6).crossover is None
    assert rivalry([0, 0, 0], 0.1).leaders == [None] * 3


def test_curves_built_in_stages_are_those_of_learning_curve():
    experiment = plan_curves(load_dataset("penguins"), largest=30, seed=4)
    staged = measure_curves(experiment, 20, measure_curves(experiment, 5)).numbers()
    for name, (model, X) in experiment.trials[6].items():
        whole = learning_curve({name: model}, X, experiment.y, experiment.sizes, 20, seed=4)
        assert staged[staged["model"] == name]["error"].tolist() == whole["error"].tolist()


@pytest.mark.parametrize("l2", [None, 0.01])
def test_a_test_row_cannot_change_how_the_others_are_judged(l2):
    data = load_dataset("gaussians", n=400)
    frame = data.frame.copy()
    frame.loc[1::7, "x2"] = np.nan
    wild = frame.assign(x2=frame["x2"].mask(frame.index == 0, 1e9))
    errors = [
        measure_curves(plan_curves(replace(data, frame=f, truth=None), l2, largest=12), 3)
        .rivalries[2].errors
        for f in (frame, wild)
    ]  # fmt: skip
    for name in (BAYES, LOGISTIC):
        assert np.abs(errors[0][name] - errors[1][name]).max() < 1.5 / 388


@pytest.mark.parametrize("name", ["gaussians", "penguins"])
def test_each_arrival_is_a_fresh_fit_to_the_rows_so_far(name):
    arena, rivals = split_arena(load_dataset(name)), Rivals(l2=0.01)
    result = watch_arrivals(arena, rivals)
    rows = result.rows.take(np.arange(result.sizes[8]), like=arena.train)
    afresh = [fitted.judge(arena.test) for fitted in arena.fit(rivals, rows)]
    assert np.allclose([(s.error, s.expected_error) for s in result.stages[8]], afresh)
