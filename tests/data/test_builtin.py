"""The built-in sets, and points in a link."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import multivariate_normal
from sklearn.svm import SVC

from engine.data import DATASETS, Dataset, load_dataset, read_points, write_points
from engine.data.mail import WORD_MODEL
from engine.data.points import edited_points, points_dataset
from engine.errors import LabError

SHAPES = [name for name, builtin in DATASETS.items() if "classes" in builtin.settings]


@pytest.mark.parametrize("name", DATASETS)
def test_every_set_is_credited_finite_and_repeatable(name):
    data = load_dataset(name)
    assert data.title and data.credit and np.isfinite(data.X).all()
    np.testing.assert_array_equal(data.X, load_dataset(name).X)
    assert data.image_shape == ((8, 8) if name == "digits" else None)


def test_sizes_of_the_real_sets():
    shapes = [load_dataset(name).X.shape for name in ("iris", "wine", "breast-cancer", "digits")]
    assert shapes == [(150, 4), (178, 13), (569, 30), (1797, 64)]
    assert np.bincount(load_dataset("penguins").y).tolist() == [152, 68, 124]


@pytest.mark.parametrize("name", SHAPES)
def test_generator_settings(name):
    tiny = load_dataset(name, n=10, classes=10, imbalance=0.95, label_noise=0.5, noise=0)
    assert len(tiny.classes) == 10
    assert np.bincount(load_dataset(name, n=110, imbalance=0.9).y).tolist() == [100, 10]
    assert not np.array_equal(load_dataset(name).X, load_dataset(name, seed=1).X)


@pytest.mark.parametrize("name", ["gaussians", "correlated", "unequal"])
def test_the_true_posterior(name):
    clean = load_dataset(name, classes=3, dimensions=3, imbalance=0.7)
    truth = clean.truth
    densities = map(multivariate_normal, truth.means, truth.covariances)
    joint = truth.priors * np.column_stack([density.pdf(clean.X) for density in densities])
    np.testing.assert_allclose(truth.posterior(clean.X), joint / joint.sum(axis=1, keepdims=True))

    noisy = load_dataset(name, n=60_000, classes=3, imbalance=0.7, label_noise=0.2)
    P = noisy.truth.posterior(noisy.X)
    for c in range(3):  # calibrated where it is sure and where it is not
        for rows in (P[:, c] > 0.5, P[:, c] <= 0.5):
            assert (noisy.y[rows] == c).mean() == pytest.approx(P[rows, c].mean(), abs=0.02)


@pytest.mark.parametrize("classes", [2, 5])
def test_separable_stays_separable(classes):
    data = load_dataset("separable", classes=classes, noise=3)
    assert SVC(kernel="linear", C=1e5).fit(data.X, data.y).score(data.X, data.y) == 1


def test_emails_follow_their_word_model():
    data = load_dataset("emails", n=4000)
    for c in (0, 1):
        counts = data.X[data.y == c].sum(axis=0)
        stated = [WORD_MODEL[word][c] for word in data.columns]
        np.testing.assert_allclose(100 * counts / counts.sum(), stated, atol=0.8)


@pytest.mark.parametrize(
    "settings", [{"n": 10**9}, {"classes": 11}, {"colour": 1}, {"noise": np.nan}]
)
def test_bad_settings(settings):
    with pytest.raises(LabError):
        load_dataset("moons", **settings)


def test_typed_rows_survive_the_link():
    frame = pd.DataFrame({"2020": [1.5, np.nan], "a;b": ["x,y", "100%"], "y": ["01", "1"]})
    pd.testing.assert_frame_equal(read_points(write_points(frame)), frame)
    with pytest.raises(LabError, match="500 rows"):
        read_points("1,a;" * 600)


def test_a_click_adds_a_point_and_another_removes_it():
    data = Dataset.from_points([[0, 0], [10, 200]], ["a", "b"], standardize=True)
    added = edited_points(data, 0.0, 0.5, 1)
    assert added == "x1,x2,y;0,0,a;10,200,b;5,150,b"
    assert edited_points(points_dataset(added), 5.01, 150.5, 0) == "x1,x2,y;0,0,a;10,200,b"
    with pytest.raises(LabError, match="last point"):
        edited_points(data, -1, -1, 0)
