import numpy as np
import pytest
from scipy.stats import ks_2samp
from sklearn.datasets import load_iris, load_wine
from sklearn.linear_model import LogisticRegression as Oracle
from sklearn.preprocessing import minmax_scale
from sklearn.utils.estimator_checks import check_estimator

from engine.classify.separator import RandomSeparator, random_planes
from engine.errors import LabError


def test_is_a_scikit_learn_estimator():
    check_estimator(RandomSeparator(), on_skip=None)


@pytest.mark.parametrize(("m", "d"), [(2, 1), (8, 2), (6, 12)])
def test_planes_are_uniform_over_all_separators(m, d):
    rng = np.random.default_rng(m)
    X = rng.random((m, d))
    y = (X[:, 0] > np.median(X[:, 0])).astype(int)
    sphere = rng.standard_normal((600_000, d + 1))
    sphere /= np.linalg.norm(sphere, axis=1, keepdims=True)
    exact = sphere[((sphere[:, 1:] @ X.T + sphere[:, :1] > 0) == y).all(axis=1)]
    walked, separable = random_planes(
        np.tile(X, (2000, 1, 1)), np.tile(y, (2000, 1)), 2, np.arange(2000)
    )
    assert separable.all() and len(exact) > 200
    assert min(ks_2samp(exact[:, j], walked[:, 0, j]).pvalue for j in range(d + 1)) > 1e-3


@pytest.mark.parametrize("scale", [1e-6, 1.0, 1e6])
def test_separates_in_any_units_beside_constant_and_repeated_columns(scale):
    X = np.random.default_rng(0).normal(size=(60, 5))
    y = X @ [1, -2, 0, 1, 3] > 0.5
    X = np.column_stack([X, X[:, 0], np.ones(60)]) * scale
    model = RandomSeparator().fit(X, y)
    assert model.separable_ and model.score(X, y) == 1
    assert np.hypot(model.intercept_[0], np.linalg.norm(model.coef_)) == pytest.approx(1)


def test_the_seed_chooses_the_plane():
    X, y = [[-2], [-1], [1], [2]], [0, 0, 1, 1]
    first, again, other = (RandomSeparator(s).fit(X, y).intercept_[0] for s in (1, 1, 2))
    assert first == again != other


def test_is_logistic_regression_when_no_plane_separates():
    model = RandomSeparator().fit([[0]] * 4 + [[1]] * 4, [1, 0, 0, 0, 1, 1, 1, 0])
    assert not model.separable_
    assert [*model.intercept_, *model.coef_[0]] == pytest.approx([-np.log(3), np.log(9)])
    X, y = load_iris(return_X_y=True)
    oracle = Oracle(C=np.inf, solver="newton-cholesky", tol=1e-12).fit(X[50:], y[50:])
    assert RandomSeparator().fit(X[50:], y[50:]).coef_ == pytest.approx(oracle.coef_, rel=1e-6)


def test_three_classes():
    X, y = load_wine(return_X_y=True)
    model = RandomSeparator().fit(minmax_scale(X), y)
    assert model.separable_ and model.score(minmax_scale(X), y) == 1
    X, y = load_iris(return_X_y=True)
    model = RandomSeparator().fit(X, y)
    assert not model.separable_ and model.score(X, y) == pytest.approx(148 / 150)


def test_too_many_parameters_are_refused():
    with pytest.raises(LabError, match="too many"):
        RandomSeparator().fit(np.eye(2, 5000), [0, 1])
