from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.stats import chisquare, hypergeom
from sklearn import linear_model
from sklearn.dummy import DummyClassifier
from sklearn.impute import SimpleImputer
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from threadpoolctl import threadpool_info, threadpool_limits

from engine.classify.batched import batched
from engine.classify.curves import error_of, learning_curve, seeds, split_errors, training_sets
from engine.classify.discriminative import LogisticRegression, SoftmaxRegression
from engine.classify.generative import GaussianClassifier, MixedNaiveBayes, NaiveBayes
from engine.classify.separator import RandomSeparator
from engine.errors import LabError
from engine.progress import listening

rng = np.random.default_rng(0)
Y3 = rng.choice(3, 150, p=[0.5, 0.3, 0.2])
Y2 = np.minimum(Y3, 1)
PLAIN = rng.normal(size=(150, 4)) + 0.7 * Y3[:, None]
WILD = np.column_stack([PLAIN * [1e-4, 1, 1e4, 1] + [0, 1e5, 0, 0], np.full(150, 0.1)])
HOLED = np.where(rng.random(WILD.shape) < 0.15, np.nan, WILD)
COUNTS = rng.poisson(rng.uniform(0.2, 2, (3, 12))[Y3])
TABLE = pd.DataFrame(HOLED[:, :2], columns=["a", "b"]).assign(
    c=pd.Series(COUNTS[:, 0]).map(dict(enumerate("pqrs"))), d=COUNTS[:, 1]
)
CODED = np.where(np.arange(600).reshape(150, 4) % 280 == 20, 1e8, PLAIN)  # for a missing value
FILL = SimpleImputer(keep_empty_features=True)
UNEVEN = {"priors": [0.451, 0.337, 0.212]}  # so that no two classes tie


@pytest.mark.filterwarnings("ignore:A category unseen")
@pytest.mark.parametrize(
    ("model", "X", "y"),
    [
        (LogisticRegression(l2=0.01), PLAIN, Y2),
        (LogisticRegression(), PLAIN, Y2),
        (make_pipeline(FILL, StandardScaler(), LogisticRegression(l2=0.1)), HOLED, Y2),
        (SoftmaxRegression(l2=0.1), PLAIN, Y2),
        (SoftmaxRegression(l2=1e-4), PLAIN, Y3),
        (LogisticRegression(l2=0.01), WILD, Y3),
        (make_pipeline(FILL, MinMaxScaler(), LogisticRegression(l2=0.01)), HOLED, Y3),
        (RandomSeparator(), PLAIN, Y2),
        (make_pipeline(FILL, MinMaxScaler(), RandomSeparator()), HOLED[:, :4], Y2),
        (GaussianClassifier(), WILD, Y3),
        (GaussianClassifier("shared-diagonal", prior_alpha=1), HOLED, Y3),
        (GaussianClassifier("identity", **UNEVEN), PLAIN, Y3),
        (GaussianClassifier("shared"), WILD[:, :4], Y3),
        (GaussianClassifier("full", **UNEVEN), WILD[:, :4], Y3),
        (GaussianClassifier("full", floor=0.01, **UNEVEN), COUNTS[:, :3], Y3),
        (GaussianClassifier("shared"), WILD, Y2),
        (make_pipeline(StandardScaler(), GaussianClassifier("full")), PLAIN, Y2),
        (make_pipeline(MinMaxScaler(), GaussianClassifier()), HOLED[:, :4], Y3),
        (GaussianClassifier(**UNEVEN), CODED, Y3),
        (GaussianClassifier("full", **UNEVEN), CODED, Y3),
        (GaussianClassifier(**UNEVEN), PLAIN + 1e7 * (Y3 > 0)[:, None], Y3),
        (NaiveBayes(**UNEVEN), COUNTS, Y3),
        (NaiveBayes("bernoulli", 0.5, **UNEVEN), COUNTS, Y3),
        (NaiveBayes("multinomial", **UNEVEN), COUNTS, Y3),
        (MixedNaiveBayes(categorical=["d"], **UNEVEN), TABLE, Y3),
    ],
)
def test_a_batch_equals_fitting_one_at_a_time(model, X, y):
    assert batched(model, X, y)
    sizes, (for_rows, for_fits) = [5, 12, 70], seeds(12, 3)
    singly = [
        [
            error_of(model, X, y, rows, int(seed))
            for rows, seed in zip(training_sets(y, m, for_rows), for_fits, strict=True)
        ]
        for m in sizes
    ]
    together = split_errors({"m": model}, X, y, sizes, 12, seed=3)["m"]
    assert together == pytest.approx(np.array(singly))


@pytest.mark.parametrize(
    ("ours", "theirs", "X"),
    [
        (GaussianClassifier(), GaussianNB(var_smoothing=0), PLAIN),
        (LogisticRegression(l2=1 / 40), linear_model.LogisticRegression(tol=1e-10), PLAIN),
        (NaiveBayes("multinomial"), MultinomialNB(), sparse.coo_array(COUNTS)),
    ],
)
def test_curves_match_scikit_learns_models(ours, theirs, X):
    names = np.array(["no", "yes"])[Y2]
    curve = learning_curve({"ours": ours, "theirs": theirs}, X, names, sizes=[40], repeats=15)
    assert list(curve) == ["model", "size", "error", "stderr"]
    assert curve.iloc[0, 1:].tolist() == pytest.approx(curve.iloc[1, 1:].tolist())


def test_only_rows_not_trained_on_are_tested():
    X, y = [[0], [1], [2], [3]], [0, 1, 0, 1]  # the nearest other row is always of the other class
    curve = learning_curve({"1-NN": KNeighborsClassifier(1)}, X, y, [3], repeats=10)
    assert curve[["error", "stderr"]].to_numpy().tolist() == [[1, 0]]


def test_training_sets_are_uniform_given_that_each_class_is_present():
    y = (np.arange(30) < 6).astype(np.intp)
    sets = training_sets(y, 5, seeds(6000, 0)[0])
    assert all(len(set(rows)) == 5 for rows in sets)
    expected = hypergeom(30, 6, 5).pmf([1, 2, 3, 4])
    found = np.bincount(y[sets].sum(axis=1), minlength=6)
    assert found[0] == found[5] == 0
    assert chisquare(found[1:5], 6000 * expected / expected.sum()).pvalue > 0.01
    assert chisquare(np.bincount(sets.ravel())[6:]).pvalue > 0.01


def test_very_rare_classes_are_still_present():
    y = np.concatenate([np.arange(1, 10), np.zeros(5000, np.intp)])
    assert all(set(y[rows]) == {*range(10)} for rows in training_sets(y, 12, seeds(3, 0)[0]))


def test_splits_depend_only_on_the_seed_the_size_and_their_number():
    models = {"plane": RandomSeparator(), "guess": DummyClassifier(strategy="uniform")}
    whole = split_errors(models, PLAIN, Y2, [4, 9], 20, seed=5)
    part = split_errors(models, PLAIN, Y2, [9], 20, seed=5, first=8)
    other = split_errors(models, PLAIN, Y2, [4, 9], 20, seed=6)
    for name in models:
        assert whole[name][1, 8:].tolist() == part[name][0].tolist()
        assert whole[name].tolist() != other[name].tolist()


def test_threads_change_no_error_and_are_given_back(monkeypatch):
    monkeypatch.setattr("engine.classify.curves.BLOCK", 1000)
    models = {"plane": RandomSeparator(), "logistic": LogisticRegression(l2=0.1)}
    curve = partial(learning_curve, models, PLAIN, Y2, [4, 9, 60], 100)
    with threadpool_limits(1):
        alone = curve()
    with threadpool_limits(2):
        assert curve().equals(alone)
        with listening(lambda done, _: 1 / (done < 0.5)), pytest.raises(ZeroDivisionError):
            curve()
        assert {pool["num_threads"] for pool in threadpool_info()} == {2}


@pytest.mark.parametrize(
    "settings",
    [{"sizes": [1]}, {"sizes": [150]}, {"sizes": []}, {"sizes": [0.5]}, {"repeats": 0},
     {"repeats": 10**9}, {"seed": -1}, {"y": np.zeros(150, int)}, {"y": Y2[1:]}, {"models": {}},
     {"X": HOLED}, {"y": pd.Series([[1], [1, 2]] * 75)}, {"X": PLAIN[:0], "y": np.zeros(0)},
     {"models": {"m": GaussianClassifier(floor=-1)}}],
)  # fmt: skip
def test_bad_input_is_refused(settings):
    usual = {"models": {"m": LogisticRegression(l2=1)}, "X": PLAIN, "y": Y2, "sizes": [10]}
    with pytest.raises(LabError):
        learning_curve(**{**usual, "repeats": 2, **settings})
