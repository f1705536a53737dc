"""The numbers behind Train, By hand, Losses and Inside, against oracles and known answers."""

from math import log

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn import linear_model
from sklearn.metrics import hinge_loss, log_loss
from sklearn.preprocessing import PolynomialFeatures, scale

from engine.classify.evaluation import split_rows
from engine.classify.polynomial import Polynomial
from engine.classify.recipe import Recipe
from engine.classify.studies import inside
from engine.classify.studies.by_hand import by_hand, set_board
from engine.classify.studies.losses import margin_losses, slide_boundary, softmax_twin
from engine.classify.studies.odds import odds_ratios
from engine.classify.studies.train import timeline, train
from engine.classify.studies.two_classes import two_classes
from engine.data import Dataset, load_dataset, read_table
from engine.errors import LabError
from engine.optimize import Solver


def test_polynomial_terms_are_scikit_learns_standardised():
    X = np.random.default_rng(0).normal(2, 3, (50, 3))
    terms = Polynomial(X, 3)
    expected = PolynomialFeatures(3, include_bias=False).fit_transform(X)
    assert_allclose(terms.transform(X), np.hstack([X, scale(expected[:, 3:])]), atol=1e-12)
    assert_allclose(terms.transform(X[:1]), terms.transform(X)[:1])
    assert terms.names("abc")[:5] == ["a", "b", "c", "a²", "a·b"]


def test_powers_of_a_flag_are_left_out_and_too_many_terms_refused():
    X = np.array([[0, 1], [1, 2], [1, 5.0]])
    assert Polynomial(X, 2).names("fx") == ["f", "x", "f·x", "x²"]
    assert Polynomial(X[:, :1], 4).transform(X[:, :1]).shape == (3, 1)
    with pytest.raises(LabError, match="Lower the degree"):
        Polynomial(np.zeros((5, 5000)), 10)


def test_the_four_losses_at_known_margins():
    values, slopes = margin_losses(np.array([-1, 0, 0.5, 2]), np.ones(4, int))
    zero_one, logistic, hinge, perceptron = values.T
    assert zero_one.tolist() == [1, 1, 0, 0]
    assert hinge.tolist() == [2, 1, 0.5, 0]
    assert perceptron.tolist() == [1, 0, 0, 0]
    assert logistic[1] == pytest.approx(log(2))
    assert slopes[1].tolist() == [0, -0.5, -1, -1]


def test_losses_match_scikit_learn_and_slopes_match_finite_differences():
    rng = np.random.default_rng(0)
    s, y = rng.normal(0, 2, 200), rng.integers(2, size=200)
    values, slopes = margin_losses(s, y)
    assert_allclose(values.mean(axis=0)[1:3], [log_loss(y, 1 / (1 + np.exp(-s))), hinge_loss(y, s)])
    up, down = (margin_losses(s + h, y)[0] for h in (1e-6, -1e-6))
    assert_allclose(slopes, (up - down) / 2e-6, atol=1e-7)


def test_the_zero_one_loss_is_a_staircase():
    slide = slide_boundary(two_classes(load_dataset("gaussians")), 8)
    assert slide.jumps == 8
    assert not slide.slopes[:, 0].any()
    assert slide_boundary(two_classes(load_dataset("gaussians")), 300).jumps == 300


def test_softmax_follows_logistic_regression_only_when_its_step_is_doubled():
    rows = two_classes(load_dataset("iris"), 2)
    assert softmax_twin(rows, 2.0).gap < 1e-12
    assert softmax_twin(rows, 1.0).gap > 0.05


def test_by_hand_on_the_eight_rows():
    data = load_dataset("eight-rows")
    board = set_board(data, two_classes(data))
    assert_allclose([*board.best, board.best_loss], [-log(3), log(9), 0.562335], atol=1e-6)
    zero = by_hand(board, [0, 0])
    assert_allclose([zero.loss, *zero.gradient], [log(2), 0, -0.125], atol=1e-12)
    assert_allclose(by_hand(board, list(board.best)).reading, [log(3), 3, 0.75], atol=1e-6)


@pytest.mark.parametrize("standardize", [False, True])
def test_the_fit_approaches_the_truth_only_where_the_log_odds_are_linear(standardize):
    def gap(name):
        data = load_dataset(name, n=20_000, dimensions=3, standardize=standardize)
        return set_board(data, two_classes(data), (1, 0)).truth_gap

    assert gap("correlated") < 0.005
    assert gap("unequal") > 0.02


@pytest.mark.parametrize(("epochs", "slope"), [(10, 2.103), (100, 4.018), (1000, 6.231)])
def test_separated_rows_have_no_minimum(epochs, slope):
    split = split_rows(Dataset.from_points([-2, -1, 1, 2], [0, 0, 1, 1]), 0.0)
    run = train(split, Recipe(solver=Solver.gd(1.0, epochs)))
    assert run.thetas[-1, 1] == pytest.approx(slope, abs=5e-4)
    assert (run.ending.status, run.final["train error"]) == ("no-minimum", 0)


def test_final_figures_use_every_row_and_its_weight():
    data = load_dataset("gaussians", n=9000, classes=3)
    frame = data.frame.assign(w=np.random.default_rng(0).integers(1, 9, 9000))
    split = split_rows(Dataset.from_frame(frame, "y", roles={"w": "weight"}), 0.5)
    final, rows = train(split, Recipe("softmax")).final, split.validation
    oracle = linear_model.LogisticRegression(C=np.inf, tol=1e-10)
    oracle.fit(split.train.X, split.train.y, split.train.weights)
    loss = log_loss(rows.y, oracle.predict_proba(rows.X), sample_weight=rows.weights)
    assert final["validation loss"] == pytest.approx(loss, abs=1e-5)
    assert 1 - final["validation error"] == pytest.approx(
        oracle.score(rows.X, rows.y, rows.weights)
    )


@pytest.mark.parametrize("model", ["logistic", "softmax"])
def test_a_projection_called_exact_keeps_each_rows_prediction(model):
    split = split_rows(load_dataset("breast-cancer"))
    run = train(split, Recipe(model, l2=0.01))
    picture, X = timeline(split, run).picture, split.train.X
    beneath = picture.encoded(picture.plane.lift(picture.plane.project(picture.shown(X))))
    assert picture.exact
    assert_allclose(run.fitted.probabilities(beneath), run.fitted.probabilities(X), atol=1e-9)


def test_a_network_from_zero_moves_only_its_last_bias():
    recipe = Recipe("mlp", solver=Solver.gd(0.5, 20), from_zero=True)
    model = recipe.fit(load_dataset("xor", imbalance=0.5)).model
    assert np.count_nonzero(model.theta_) == 1


@pytest.mark.parametrize("name", ["spam", "iris"])
@pytest.mark.parametrize("model", ["logistic", "softmax", "mlp"])
def test_contributions_add_up_to_the_log_odds(name, model):
    fitted = Recipe(model, degree=2, l2=0.1, hidden=(4, 3)).fit(load_dataset(name))
    row = inside.explain_row(fitted, 60)
    odds = row.probabilities[row.leader] / row.probabilities[row.rival]
    assert row.contributions.sum() == pytest.approx(log(odds))


def test_the_worst_mistakes_are_wrong_and_in_order():
    split = split_rows(load_dataset("moons"))
    table = inside.worst_mistakes(split.fit(Recipe()), split).numbers()
    assert (table["true"] != table["predicted"]).all()
    assert table["P(true)"].is_monotonic_increasing
    assert split.validation.frame["y"].loc[table["row"] - 1].astype(str).tolist() == [
        *table["true"]
    ]


def test_the_published_admissions_model_in_the_files_units(reference):
    frame = read_table(reference / "tables/binary.csv")
    data = Dataset.from_frame(frame, "admit", roles={"rank": "category"})
    table = odds_ratios(data, two_classes(data)).numbers()
    weights = [-3.989979, 0.002264, 0.804038, -0.675443, -1.340204, -1.551464]
    errors = [1.139951, 0.001094, 0.331819, 0.316490, 0.345306, 0.417832]
    assert_allclose(table[["weight", "standard error"]].T, [weights, errors], atol=1e-6)
    assert_allclose(table["odds ratio"], np.exp(weights), rtol=1e-5)
    assert_allclose(odds_ratios(data, two_classes(data), 1e-12).theta, weights, atol=1e-5)


def test_the_published_default_model(reference):
    frame = read_table(reference / "tables/ISLR_Default.csv")
    data = Dataset.from_frame(frame, "default", ["balance"])
    assert_allclose(odds_ratios(data, two_classes(data)).theta, [-10.6513, 0.0055], atol=5e-5)


def test_a_frequency_column_gives_the_standard_error_of_the_full_table():
    cells = {"x": [0, 0, 1, 1], "y": [0, 1, 0, 1], "n": [30, 10, 15, 45]}
    data = Dataset.from_frame(pd.DataFrame(cells), "y", ["x"], roles={"n": "weight"})
    odds = odds_ratios(data, two_classes(data))
    assert odds.ratios(odds.steps)[1, 1] == pytest.approx(9)
    assert odds.errors[1] == pytest.approx(sum(1 / n for n in cells["n"]) ** 0.5)  # Woolf's formula


def test_a_repeated_column_has_no_standard_error_and_spoils_no_other():
    data = load_dataset("gaussians")
    twice = Dataset.from_points(data.X[:, [0, 1, 1]], data.y)
    plain, repeated = (odds_ratios(d, two_classes(d)).errors for d in (data, twice))
    assert_allclose(repeated, [*plain[:2], np.nan, np.nan], rtol=1e-5)
