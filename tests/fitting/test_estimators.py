import pickle

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import sparse
from sklearn import datasets, linear_model
from sklearn.model_selection import GridSearchCV, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from engine.classify.discriminative import MLP, LogisticRegression, Perceptron, SoftmaxRegression
from engine.errors import LabError
from engine.optimize import Solver, minimize

X8, Y8 = np.repeat([[0.0], [1.0]], 4, axis=0), np.array([1, 0, 0, 0, 1, 1, 1, 0])
MODELS = [LogisticRegression, SoftmaxRegression, Perceptron, MLP]
BY_SGD = {
    f"check_sample_weight_equivalence_on_{kind}_data": "SGD's path depends on the order of the rows"
    for kind in ("dense", "sparse")
}


@pytest.mark.parametrize("model", MODELS)
def test_scikit_learn_accepts_the_estimator(model):
    expected = BY_SGD if model in (Perceptron, MLP) else {}
    results = check_estimator(model(), expected_failed_checks=expected, on_skip=None, on_fail=None)
    assert not {r["check_name"]: r["exception"] for r in results if r["status"] == "failed"}
    assert {r["check_name"] for r in results if r["status"] == "xfail"} == set(expected)


@pytest.mark.parametrize("model", MODELS)
def test_a_tuned_pipeline_survives_pickling(model):
    X, y = datasets.load_wine(return_X_y=True, as_frame=True)
    grid = {f"{model.__name__.lower()}__l2": [1e-3, 100.0]}
    search = GridSearchCV(make_pipeline(StandardScaler(), model()), grid, cv=3, error_score="raise")
    assert search.fit(X, y).best_score_ > 0.9
    assert search.best_index_ == 0
    copy = pickle.loads(pickle.dumps(search))
    assert (copy.decision_function(X) == search.decision_function(X)).all()


@pytest.mark.parametrize("load", [datasets.load_breast_cancer, datasets.load_wine])
def test_raw_weighted_fits_match_scikit_learn(load):
    X, y = load(return_X_y=True)
    counts = np.random.default_rng(0).integers(4, size=len(y))
    peer = linear_model.LogisticRegression(
        C=100 / counts.sum(), solver="newton-cholesky", tol=1e-12
    )
    ours = LogisticRegression(l2=0.01).fit(X, y, counts)
    assert ours.coef_ == pytest.approx(peer.fit(X, y, counts).coef_, abs=1e-6)
    assert ours.predict_proba(X) == pytest.approx(peer.predict_proba(X), abs=1e-6)


def test_standard_errors_count_weights_as_statsmodels_does():
    X, y = datasets.load_breast_cancer(return_X_y=True)
    X, counts = X[:, :5], np.random.default_rng(0).integers(1, 4, size=len(y))
    peer = sm.GLM(y, sm.add_constant(X), sm.families.Binomial(), freq_weights=counts).fit(tol=1e-12)
    ours = LogisticRegression().fit(X, y, counts)
    assert ours.theta_ == pytest.approx(peer.params, rel=1e-6)
    assert ours.standard_errors_ == pytest.approx(peer.bse, rel=1e-6)
    assert not hasattr(LogisticRegression(l2=1).fit(X, y), "standard_errors_")


def test_softmax_matches_statsmodels():
    X, y = datasets.load_wine(return_X_y=True)
    X = X[:, :3]
    expected = sm.MNLogit(y, sm.add_constant(X)).fit(disp=False).predict()
    assert SoftmaxRegression().fit(X, y).predict_proba(X) == pytest.approx(expected, abs=1e-7)


def test_published_admissions_fit(reference):
    table = pd.read_csv(reference / "tables/binary.csv")
    X = pd.get_dummies(table[["gre", "gpa", "rank"]], columns=["rank"], drop_first=True)
    model = LogisticRegression().fit(X, table["admit"])
    weights = [-3.989979, 0.002264, 0.804038, -0.675443, -1.340204, -1.551464]
    errors = [1.139951, 0.001094, 0.331819, 0.316490, 0.345306, 0.417832]
    assert model.theta_ == pytest.approx(weights, abs=5e-7)
    assert model.standard_errors_ == pytest.approx(errors, abs=5e-7)


def test_published_default_fit(reference):
    table = pd.read_csv(reference / "tables/ISLR_Default.csv")
    model = LogisticRegression().fit(table[["balance"]], table["default"])
    assert model.theta_ == pytest.approx([-10.6513, 0.0055], abs=5e-5)


@pytest.mark.parametrize("scale", [1, 1000])
def test_the_eight_rows(scale):
    model = LogisticRegression().fit(X8 * scale, Y8)
    assert model.theta_ == pytest.approx([-np.log(3), np.log(9) / scale], rel=1e-9)
    assert model.trajectory_.losses[[0, -1]] == pytest.approx([np.log(2), 0.562335], abs=5e-7)
    assert model.trajectory_.status == "converged"


@pytest.mark.parametrize("model", [LogisticRegression, SoftmaxRegression])
@pytest.mark.parametrize("extra", [X8, 0 * X8, 0 * X8 + 0.1, 1 - X8])
def test_a_repeated_or_constant_column_changes_no_prediction(model, extra):
    X = np.hstack([X8, extra])
    fitted = model().fit(X, Y8)
    assert fitted.predict_proba(X)[:, 1] == pytest.approx(np.repeat([0.25, 0.75], 4))
    assert fitted.trajectory_.status == "converged"


def test_a_repeated_column_has_no_standard_error():
    errors = LogisticRegression().fit(np.hstack([X8, X8]), Y8).standard_errors_
    assert errors == pytest.approx([(4 / 3) ** 0.5, np.nan, np.nan], nan_ok=True)


@pytest.mark.parametrize(
    ("X", "y", "accuracy"),
    [
        ([[-2], [-1], [1], [2]], [0, 0, 1, 1], 1),
        ([[0], [0], [1], [1]], [0, 1, 1, 1], 0.75),
        (*datasets.load_iris(return_X_y=True), 148 / 150),
    ],
)
def test_separated_classes_have_no_minimum_and_still_predict(X, y, accuracy):
    model = LogisticRegression().fit(X, y)
    assert model.trajectory_.status == "no-minimum"
    assert "L2" in model.trajectory_.remedy
    assert model.score(X, y) == pytest.approx(accuracy)
    assert LogisticRegression(l2=0.01).fit(X, y).trajectory_.status == "converged"


@pytest.mark.parametrize(("steps", "slope"), [(10, 2.103), (100, 4.018), (1000, 6.231)])
def test_the_slope_keeps_growing_on_separated_classes(steps, slope):
    model = LogisticRegression(solver=Solver.gd(1, steps)).fit([[-2], [-1], [1], [2]], [0, 0, 1, 1])
    assert model.coef_[0, 0] == pytest.approx(slope, abs=5e-4)
    assert model.trajectory_.status == "no-minimum"
    assert np.isnan(model.standard_errors_).all()


def test_very_low_scores_give_probabilities():
    model = SoftmaxRegression().fit([[0], [1], [2]], [0, 1, 2]).model_
    P = model.probabilities(np.array([-1000.0, 0, -1001, 0, -1002, 0]), np.zeros((1, 1)))
    assert P[0] == pytest.approx([0.6652, 0.2447, 0.0900], abs=5e-5)


@pytest.mark.parametrize("model", MODELS)
def test_one_class_gets_a_message(model):
    with pytest.raises(LabError, match="only one class"):
        model().fit(X8, np.ones(8))


@pytest.mark.parametrize("seed", range(10))
def test_five_units_learn_xor(seed):
    X = np.random.default_rng(seed).uniform(-1, 1, (200, 2))
    assert MLP().fit(X, X.prod(axis=1) > 0).score(X, X.prod(axis=1) > 0) >= 0.95


@pytest.mark.parametrize("activation", ["tanh", "relu", "sigmoid"])
@pytest.mark.parametrize("make", [datasets.make_moons, datasets.make_circles])
def test_the_default_network_learns_curved_boundaries(make, activation):
    X, y = make(300, noise=0.04, random_state=0)
    assert MLP((8,), activation).fit(X, y).score(X, y) >= 0.97


def test_the_default_network_reads_digits():
    X, X_test, y, y_test = train_test_split(*datasets.load_digits(return_X_y=True), random_state=0)
    assert MLP((32,)).fit(X, y).score(X_test, y_test) >= 0.95


def test_the_default_network_minimises_the_penalised_risk_in_raw_units():
    X, y = datasets.make_moons(300, noise=0.2, random_state=0)
    model = MLP(l2=0.01).fit(X * [1000, 0.5] + [5000, 0], y)
    polished = minimize(model.risk_, Solver.newton(10), model.theta_)
    assert polished.losses[0] - polished.losses[-1] < 0.02
    assert MLP().fit(X * [1e9, 1e-9] + [1e12, 0], y).trajectory_.losses[-1] < 0.15


@pytest.mark.parametrize(
    "y",
    [
        np.array([-1, 1, 1, -1]),
        np.array([-3.0, 2.0, 2.0, 0.0]),
        np.array([-100, 100, 100, 0], "i1"),
        np.array([1e12, 0, 0, 1e12]),
        np.array(["b", "B", "é", "b"], object),
        pd.Series(["b", "B", "é", "b"]),
        pd.Series([True, False, False, True]),
        pd.Series(["z", "a", "a", "z"], dtype="category"),
    ],
)
@pytest.mark.parametrize("names", [["u", "v"], [0, 1], None])
def test_classes_and_column_names_are_those_of_scikit_learn(y, names):
    X = np.array([[0, 1], [1, 0], [2, 2], [3, 1]])
    ours = LogisticRegression(l2=0.25).fit(pd.DataFrame(X, columns=["old", "names"]), y)
    X = pd.DataFrame(X, columns=names) if names else X
    ours, theirs = ours.fit(X, y), linear_model.LogisticRegression(tol=1e-10).fit(X, y)
    for name in "classes_", "feature_names_in_":
        assert repr(getattr(ours, name, None)) == repr(getattr(theirs, name, None))
    assert ours.predict_proba(X) == pytest.approx(theirs.predict_proba(X), abs=1e-6)


def test_swapped_columns_are_refused():
    frame = pd.DataFrame({"u": [0.0, 1, 2, 3], "v": [1.0, 0, 2, 1]})
    with pytest.raises(LabError, match="same order"):
        LogisticRegression(l2=1).fit(frame, [0, 1, 1, 0]).predict(frame[["v", "u"]])


def test_a_sparse_frame_stays_sparse():
    counts = sparse.random_array((1100, 1000), density=0.01, rng=0).astype(bool).astype(int)
    frame = pd.DataFrame.sparse.from_spmatrix(counts).add_prefix("w")
    assert LogisticRegression(l2=0.1).fit(frame, np.arange(1100) % 2).risk_.sparse
