"""Splits, tuning, reports, shifts and deployment."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn import metrics
from sklearn.calibration import calibration_curve
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from statsmodels.stats.proportion import proportion_confint

from engine.classify.deployment import predict_rows
from engine.classify.evaluation import Report, assess, folds, split_points, split_rows
from engine.classify.recipe import Recipe
from engine.classify.shift import shift_balance, shift_input
from engine.classify.tuning import tune
from engine.data import Dataset, load_dataset, read_table
from engine.errors import LabError
from engine.optimize import Solver
from engine.progress import listening


@pytest.fixture(scope="module")
def spam():
    split = split_rows(load_dataset("spam", n=1000, imbalance=0.5), 0.2, 0.2)
    return split.fit(Recipe(l2=0.01)), split


def test_three_parts_share_no_row_and_one_encoding():
    data = load_dataset("penguins")
    split = split_rows(data, 0.2, 0.2)
    parts = split.train, split.validation, split.test
    assert sorted(i for part in parts for i in part.frame.index) == list(data.frame.index)
    assert [len(part.y) for part in parts] == [206, 69, 69]
    assert all(part.encoding is split.train.encoding for part in parts)
    again = split_rows(data, 0.4, 0.2, features=["island"])
    assert again.test.frame.index.equals(split.test.frame.index)


def test_a_click_moves_no_other_point_between_training_and_validation():
    X, y = np.random.default_rng(0).normal(size=(400, 2)), np.arange(400) % 2

    def held(X, y):
        return set(split_points(Dataset.from_points(X, y)).validation.frame["x1"])

    assert 80 < len(held(X, y)) < 120
    assert held(np.delete(X, 7, axis=0), np.delete(y, 7)) == held(X, y) - {X[7, 0]}


@pytest.mark.parametrize("k", [None, 3])
def test_tuning_never_reads_the_test_rows(k):
    data = load_dataset("spam")
    split, frame = split_rows(data, 0.2, 0.2), data.frame.copy()
    frame.loc[split.test.frame.index, "length"] *= 1000
    spoilt = split_rows(replace(data, frame=frame), 0.2, 0.2)
    assert tune(spoilt, Recipe(), k=k).numbers().equals(tune(split, Recipe(), k=k).numbers())


def test_cross_validation_matches_a_pipeline_refitted_in_each_fold():
    frame = load_dataset("breast-cancer").frame.iloc[:, [0, 1, 4, -1]].copy()
    frame.iloc[::5, 0] = np.nan
    split = split_rows(Dataset.from_frame(frame, "diagnosis"), 0.2, 0.2)
    tuning, P, y = tune(split, Recipe(), k=4), [], []
    for train, held in folds(split.train, 4):
        oracle = LogisticRegression(C=1 / (0.1 * len(train.y)), tol=1e-10)
        pipeline = make_pipeline(SimpleImputer(), StandardScaler(), oracle)
        pipeline.fit(train.frame.iloc[:, :3], train.y)
        P += list(pipeline.predict_proba(held.frame.iloc[:, :3]))
        y += list(held.y)
    assert len(y) == len(split.train.y)
    expected = [metrics.log_loss(y, P), metrics.zero_one_loss(y, np.argmax(P, axis=1))]
    assert_allclose(tuning.held_out[:, tuning.values.index(0.1)], expected, atol=1e-6)


def test_tuning_finds_the_degree_that_rings_need_and_reports_steady_progress():
    heard = []
    with listening(lambda done, task: heard.append(done)):
        tuning = tune(split_rows(load_dataset("circles")), Recipe(l2=0.001), "degree")
    assert tuning.fitted.recipe.degree > 1
    assert tuning.held_out[1, 0] > 0.3 > 0.05 > tuning.held_out[1, tuning.best]
    assert heard == sorted(heard) and 0.8 < heard[-1] <= 1


def test_a_perceptron_is_tuned_by_its_mistakes_and_offers_no_probabilities():
    split = split_rows(load_dataset("breast-cancer"))
    tuning, rows = tune(split, Recipe("perceptron")), split.validation
    assert tuning.held_out[1, tuning.best] == tuning.held_out[1].min()
    scores = tuning.fitted.model.decision_function(rows.X)
    assert assess(tuning.fitted, split).auc == pytest.approx(metrics.roc_auc_score(rows.y, scores))
    assert not predict_rows(tuning.fitted, rows.frame).numbers().filter(like="P(").size


def test_the_roc_ranks_rows_whose_probabilities_round_to_one():
    S = np.column_stack([np.zeros(4), [100, 200, 300, 400]])
    assert Report(["a", "b"], S, np.array([0, 0, 1, 1]), np.ones(4), 0.5, 0).auc == 1


def test_too_much_work_is_refused_before_it_starts():
    split, heard = split_rows(load_dataset("digits")), []
    network = Recipe("mlp", hidden=(32, 32, 32))
    with listening(lambda done, task: heard.append(task)):
        with pytest.raises(LabError, match="epochs"):
            split.fit(replace(network, solver=Solver.sgd(epochs=10**6)))
        with pytest.raises(LabError, match="holdout"):
            tune(split, replace(network, solver=Solver.sgd(epochs=1000)), k=10)
    assert not heard


def test_a_class_missing_from_a_fold_is_a_mistake_and_keeps_the_others_names():
    data = Dataset.from_points([9, 0, 0.1, 0.2, 5, 5.1, 5.2], list("abbbccc"))
    train, held = next(folds(data, 3))
    fitted = Recipe("softmax", l2=0.01).fit(train)
    assert 0 not in train.y
    assert fitted.probabilities(held.X).argmax(axis=1).tolist() == [2, 1, 2]
    assert fitted.measure(held)[1] == pytest.approx(1 / 3)


def test_a_report_matches_scikit_learn(spam):
    report = assess(*spam, threshold=0.3)
    y, p = report.y, report.P[:, 1]
    assert_allclose(report.confusion, metrics.confusion_matrix(y, p > 0.3))
    assert report.auc == pytest.approx(metrics.roc_auc_score(y, p))
    assert report.baseline == pytest.approx(y.mean())
    assert_allclose(report.calibration[1::-1], calibration_curve(y, p, n_bins=10))
    wrong = int(((p > 0.3) != y).sum())
    assert_allclose(report.interval, proportion_confint(wrong, len(y), method="wilson"))


def test_many_classes_are_each_set_against_the_rest():
    split = split_rows(load_dataset("gaussians", classes=4, noise=2))
    report = assess(split.fit(Recipe("softmax")), split)
    assert report.auc == pytest.approx(metrics.roc_auc_score(report.y, report.P, multi_class="ovr"))


def test_shifts_start_from_the_plain_error_and_end_at_known_ones(spam):
    (fitted, split), report = spam, assess(*spam)
    balance, drift = shift_balance(*spam), shift_input(*spam, 3, drift=True)
    for shift in (balance, drift, shift_input(*spam, 3)):
        assert shift.errors[shift.start] == pytest.approx(report.error)
        assert_allclose(shift.after.sum(axis=1), 1)
    recalls = report.confusion.diagonal() / report.confusion.sum(axis=1)
    assert_allclose(balance.errors[[0, -1]], 1 - recalls)
    rows = split.validation.frame
    moved = predict_rows(fitted, rows.assign(length=rows["length"] + drift.amounts[-1]))
    assert drift.errors[-1] == pytest.approx((moved.predicted != report.y).mean())


def test_new_rows_are_matched_by_name(spam):
    fitted, split = spam
    rows = split.validation.frame
    shuffled = rows.iloc[:, ::-1].assign(note="kept", **{"P(spam)": 7})
    table = predict_rows(fitted, shuffled).numbers()
    assert_allclose(table["P(spam) (new)"], assess(*spam).P[:, 1])
    assert (table["note"] == "kept").all() and (table["P(spam)"] == 7).all()
    assert_allclose(predict_rows(fitted, rows[:1]).P, assess(*spam).P[:1])
    with pytest.raises(LabError, match="length"):
        predict_rows(fitted, rows.drop(columns="length"))


def test_titanic_from_one_file_to_the_other(reference):
    data = Dataset.from_frame(read_table(reference / "tables/titanic_train.csv"), "Survived")
    split, new = split_rows(data, 0.2, 0.2), read_table(reference / "tables/titanic_test.csv")
    fitted = tune(split, Recipe(), k=5).fitted
    assert assess(fitted, split, test=True).error < 0.25
    table = predict_rows(fitted, new).numbers()
    pd.testing.assert_series_equal(table["PassengerId"], new["PassengerId"])
    assert ((table["predicted Survived"] == "1") == (new["Sex"] == "female")).mean() > 0.85


def test_a_table_of_counts_is_split_by_individuals():
    cells = {"x": list("aabb"), "y": [0, 1, 0, 1], "n": [3000, 1000, 1000, 3000]}
    data = Dataset.from_frame(pd.DataFrame(cells), "y")
    split = split_rows(data, 0.2, 0.2)
    parts = (split.train, split.validation, split.test)
    assert [part.size for part in parts] == [4800, 1600, 1600]
    assert sum(part.weights for part in parts).tolist() == cells["n"]
    assert sum(held.weights for _, held in folds(data, 5)).tolist() == cells["n"]
    low, high = assess(split.fit(Recipe()), split).interval
    assert 0.2 < low < 0.25 < high < 0.3
