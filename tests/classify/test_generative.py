"""Generative classifiers against scikit-learn, scipy and answers worked by hand."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import sparse, stats
from sklearn import discriminant_analysis, naive_bayes
from sklearn.datasets import load_digits, load_wine
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import confusion_matrix
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import NearestCentroid
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

from engine.classify.generative import COVARIANCES, GaussianClassifier, MixedNaiveBayes, NaiveBayes
from engine.errors import LabError

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning", "ignore:A category unseen")

WINE, CULTIVAR = load_wine(return_X_y=True)
RNG = np.random.default_rng(0)
LABELS = RNG.integers(3, size=300)
COUNTS = RNG.binomial(3, RNG.uniform(0.15, 0.7, (3, 6))[LABELS]).astype(float)
WEIGHTS = RNG.integers(4, size=300)
MODELS = [
    *map(GaussianClassifier, COVARIANCES),
    *map(NaiveBayes, ["categorical", "bernoulli", "multinomial"]),
    MixedNaiveBayes(),
]
every_model = pytest.mark.parametrize("model", MODELS, ids=repr)
every_covariance = pytest.mark.parametrize("covariance", COVARIANCES)


def column(*values):
    return np.array(values)[:, None]


@every_model
def test_follows_the_scikit_learn_protocol(model):
    check_estimator(model, on_skip=None)


@pytest.mark.parametrize(
    ("covariance", "peer"),
    [
        ("diagonal", naive_bayes.GaussianNB(var_smoothing=0)),
        ("shared", discriminant_analysis.LinearDiscriminantAnalysis(solver="lsqr")),
    ],
)
def test_gaussian_posteriors_match_scikit_learn(covariance, peer):
    ours = GaussianClassifier(covariance).fit(WINE, CULTIVAR)
    assert_allclose(ours.predict_proba(WINE), peer.fit(WINE, CULTIVAR).predict_proba(WINE), 1e-6)
    assert ours.notes_ == []


def test_identity_with_equal_priors_is_the_nearest_mean():
    ours = GaussianClassifier("identity", priors=[1 / 3] * 3).fit(WINE, CULTIVAR)
    assert (ours.predict(WINE) == NearestCentroid().fit(WINE, CULTIVAR).predict(WINE)).all()


@every_covariance
def test_gaussian_likelihoods_match_scipy_with_and_without_a_hidden_feature(covariance):
    X = WINE[:, :4]
    own = np.array([np.cov(X[c == CULTIVAR].T, bias=True) for c in range(3)])
    pooled = np.average(own, axis=0, weights=np.bincount(CULTIVAR))
    expected = {
        "identity": [np.eye(4)] * 3,
        "shared-diagonal": [pooled * np.eye(4)] * 3,
        "diagonal": own * np.eye(4),
        "shared": [pooled] * 3,
        "full": own,
    }[covariance]
    model = GaussianClassifier(covariance).fit(X, CULTIVAR)
    assert_allclose(model.covariances_, expected)
    for first in (0, 1):
        rows = np.where(np.arange(4) < first, np.nan, X)
        logs = [
            stats.multivariate_normal(X[c == CULTIVAR].mean(0)[first:], S[first:, first:]).logpdf(
                X[:, first:]
            )
            for c, S in enumerate(expected)
        ]
        assert_allclose(model.class_log_likelihoods(rows).T, logs)
        joint = np.exp(logs).T * np.bincount(CULTIVAR)
        assert_allclose(model.predict_proba(rows), joint / joint.sum(1, keepdims=True))


@pytest.mark.parametrize(
    ("family", "peer", "forms"),
    [
        ("categorical", naive_bayes.CategoricalNB, [np.array, np.int64, pd.DataFrame]),
        ("bernoulli", naive_bayes.BernoulliNB, [np.array, sparse.csr_array, sparse.csc_matrix]),
        ("multinomial", naive_bayes.MultinomialNB, [np.array, sparse.csr_array, sparse.coo_matrix]),
    ],
)
def test_naive_bayes_matches_scikit_learn(family, peer, forms):
    expected = peer(alpha=0.5).fit(COUNTS, LABELS, WEIGHTS).predict_joint_log_proba(COUNTS)
    for form in forms:
        model = NaiveBayes(family, alpha=0.5).fit(form(COUNTS), LABELS, WEIGHTS)
        assert_allclose(model.predict_joint_log_proba(form(COUNTS)), expected)


@pytest.mark.parametrize("family", ["categorical", "bernoulli", "multinomial"])
@pytest.mark.parametrize("k", [2, 5, 9])
@pytest.mark.parametrize("odd", [2, 9, -1, np.nan])
def test_fast_forms_of_input_agree_with_a_frame(family, k, odd):
    y, seen, new = np.arange(300) % k, COUNTS * 3, COUNTS * 3
    new[0, 0] = 0 if (family, odd) == ("multinomial", -1) else odd
    expected = NaiveBayes(family, 0).fit(pd.DataFrame(seen), y).predict_proba(pd.DataFrame(new))
    form = np.array if family == "categorical" else sparse.csr_array
    kind = float if np.isnan(odd) else int
    model = NaiveBayes(family, 0).fit(form(seen.astype(kind)), y)
    assert_allclose(model.predict_proba(form(new.astype(kind))), expected)
    assert (model.predict(form(new.astype(kind))) == expected.argmax(axis=1)).mean() > 0.97


@every_covariance
def test_infinity_is_refused_in_any_row(covariance):
    with pytest.raises(LabError, match="infinity"):
        GaussianClassifier(covariance).fit(COUNTS, LABELS).predict(COUNTS[:2] + column(0, np.inf))


@every_model
def test_the_classifier_is_its_prior_and_densities(model):
    rows = np.where(np.random.default_rng(1).random(COUNTS.shape) < 0.1, np.nan, COUNTS)
    model.fit(rows, LABELS)
    logs = np.column_stack([density.log_density(rows) for density in model.densities_])
    assert_allclose(model.class_log_likelihoods(rows), logs)
    assert_allclose(model.predict_proba(np.full((1, 6), np.nan))[0], np.bincount(LABELS) / 300)


@every_model
def test_a_new_prior_needs_no_refit(model):
    before, prior = model.fit(COUNTS, LABELS).predict_proba(COUNTS), [0.9, 0.1, 0]
    expected = before / model.priors_ * prior
    expected /= expected.sum(axis=1, keepdims=True)
    assert_allclose(model.with_priors(prior).predict_proba(COUNTS), expected)
    assert_allclose(model.predict_proba(COUNTS), before)


@every_model
def test_samples_have_the_fitted_means(model):
    X, y = model.fit(COUNTS, LABELS).sample(6000, seed=1)
    source = COUNTS > 0 if getattr(model, "family", "") == "bernoulli" else COUNTS
    for c in range(3):
        assert_allclose(X[y == c].mean(0), source[c == LABELS].mean(0), atol=0.13)
    assert (model.sample(6000, seed=1)[0] == X).all()
    assert (model.sample(5, label=2)[1] == 2).all()


def test_parameter_counts():
    counts = [model.fit(COUNTS, LABELS).n_parameters_ - 2 for model in MODELS]
    assert counts == [18, 18 + 6, 18 + 18, 18 + 21, 18 + 63, 18 * 3, 18, 15, 36]


@pytest.mark.parametrize("covariance", list(COVARIANCES)[1:])
def test_units_do_not_matter(covariance):
    X, y = column(0.0, 2, 2, 4, 2.5), [0, 0, 1, 1]
    for rows in (X, X * 1e-7, X + 1e9):
        p = GaussianClassifier(covariance).fit(rows[:4], y).predict_proba(rows[4:])
        assert p[0, 1] == pytest.approx(0.7311, abs=1e-4)
    digits, digit = load_digits(return_X_y=True)
    units = 10.0 ** np.random.default_rng(0).uniform(-9, 9, 64)
    plain, scaled = (
        GaussianClassifier(covariance).fit(rows[:300], digit[:300]).predict_proba(rows[300:400])
        for rows in (digits, digits * units)
    )
    assert_allclose(plain, scaled, atol=1e-3)


def test_a_column_of_far_larger_scale_does_not_drown_a_small_one():
    X = np.array([[0, -1e9], [2, 1e9], [2, -1e9], [4, 1e9]])
    p = GaussianClassifier().fit(X, [0, 0, 1, 1]).predict_proba([[2.5, 3e8]])
    assert p[0, 1] == pytest.approx(0.7311, abs=1e-4)


@pytest.mark.parametrize("covariance", list(COVARIANCES)[1:])
@pytest.mark.parametrize("values", [(0.1, 0.1, 0.1, 0.7), (0.1, 0.1, 0.1, 0.3, 0.3)])
def test_classes_with_one_row_or_no_variance_stay_finite(covariance, values):
    model = GaussianClassifier(covariance).fit(column(*values), np.array(values) > 0.1)
    assert np.isfinite(model.predict_log_proba(column(0.1, 0.25, 1e6))).all()
    assert model.predict(column(0.11, 0.6)).tolist() == [False, True]
    assert "floor of 1e-09" in model.notes()[0]


@every_covariance
def test_a_constant_column_is_left_out(covariance):
    model = GaussianClassifier(covariance)
    expected = model.fit(WINE, CULTIVAR).predict_proba(WINE)
    model.fit(np.insert(WINE, 2, 0.1, axis=1), CULTIVAR)
    assert_allclose(model.predict_proba(np.insert(WINE, 2, 1e8, axis=1)), expected, atol=1e-9)
    assert model.notes() == ["Columns that never vary were left out: 2."]
    assert_allclose(
        model.fit(np.ones((4, 2)), [0, 1, 1, 1]).predict_proba([[1, 2]]), [[0.25, 0.75]]
    )


@pytest.mark.parametrize("covariance", ["shared", "full"])
def test_a_repeated_column_changes_nothing_if_correlation_is_modelled(covariance):
    model, twice = GaussianClassifier(covariance), np.hstack([WINE, WINE[:, :1]])
    expected = model.fit(WINE, CULTIVAR).predict_proba(WINE)
    assert_allclose(model.fit(twice, CULTIVAR).predict_proba(twice), expected, atol=1e-5)


@pytest.mark.parametrize("model", [NaiveBayes(), MixedNaiveBayes()], ids=repr)
def test_an_unseen_category_is_left_out_and_that_is_said(model):
    model.fit([["a"], ["a"], ["b"]], [0, 0, 1])
    with pytest.warns(UserWarning, match="unseen in training"):
        assert_allclose(model.predict_proba([["c"]]), [[2 / 3, 1 / 3]])
    assert model.notes([["c"], ["a"], [None]]) == [
        "Column 0 never had “c” in training, so it is left out of 1 prediction."
    ]


@pytest.mark.parametrize("family", ["categorical", "bernoulli"])
def test_counts_worked_by_hand(family):
    unsmoothed = NaiveBayes(family, alpha=0)
    p = unsmoothed.fit(column(1, 0, 1), [0, 0, 1]).predict_proba(column(1, 0))
    assert_allclose(p, [[0.5, 0.5], [1, 0]])
    unsmoothed.fit(column(0, 0, 0, 0, 1, 1, 1, 1), [1, 0, 0, 0, 1, 1, 1, 0])
    assert_allclose(unsmoothed.predict_proba(column(0, 1))[:, 1], [1 / 4, 3 / 4])
    smoothed = NaiveBayes(family, prior_alpha=1).fit(column(1, 1, 0, 0), [0, 0, 1, 2])
    assert np.exp(smoothed.class_log_likelihoods([[1]])[0, 0]) == pytest.approx(3 / 4)
    assert_allclose(smoothed.priors_, [3 / 7, 2 / 7, 2 / 7])


@pytest.mark.parametrize("family", ["categorical", "bernoulli", "multinomial"])
def test_a_row_that_every_class_rules_out_gets_the_prior(family):
    model = NaiveBayes(family, alpha=0).fit([[1, 0, 0], [1, 0, 0], [0, 1, 0]], [0, 0, 1])
    assert_allclose(model.predict_proba([[1, 1, 0], [1, 0, 1]]), [[2 / 3, 1 / 3], [1, 0]])
    assert "0/0" in model.notes([[1, 1, 0]])[-1]


def test_the_product_underflows_and_the_posterior_does_not():
    X = np.tile(column(0, 1, 0, 1), 1075)
    model = NaiveBayes("bernoulli", priors=[0.2, 0.8]).fit(X, [0, 0, 1, 1])
    assert_allclose(model.class_log_likelihoods(X[:1]), -1075 * np.log(2))
    assert_allclose(model.predict_proba(X[:1]), [[0.2, 0.8]])


@pytest.mark.parametrize(
    "model",
    [
        GaussianClassifier("round"),
        GaussianClassifier(priors=[0.5, 0.5]),
        GaussianClassifier(floor=0),
        NaiveBayes("poisson"),
        NaiveBayes(alpha=-1),
        MixedNaiveBayes(categorical=["absent"]),
    ],
    ids=repr,
)
def test_bad_settings_are_refused(model):
    with pytest.raises(LabError):
        model.fit(COUNTS, LABELS)


def test_lda_gives_the_confusion_matrix_in_islr(reference):
    frame = pd.read_csv(reference / "tables/ISLR_Default.csv")
    X, y = np.column_stack([frame.balance, frame.student == "Yes"]), frame.default
    predicted = GaussianClassifier("shared").fit(X, y).predict(X)
    assert confusion_matrix(y, predicted).tolist() == [[9644, 23], [252, 81]]


def test_titanic_with_its_gaps_matches_a_product_of_column_fits(reference):
    frame = pd.read_csv(reference / "tables/titanic_train.csv")
    X, y = frame[["Pclass", "Sex", "Age", "Fare", "Embarked"]], frame.Survived
    expected = np.zeros((len(X), 2)) + np.log(y.value_counts(normalize=True)[[0, 1]].to_numpy())
    for c, rows in X.groupby(y):
        for name in ("Age", "Fare"):
            fit = stats.norm(*stats.norm.fit(rows[name].dropna()))
            expected[:, c] += np.nan_to_num(fit.logpdf(X[name]))
        for name in ("Pclass", "Sex", "Embarked"):
            counts = rows[name].value_counts() + 1
            expected[:, c] += X[name].map(np.log(counts / counts.sum())).fillna(0)
    for table in (X, X.convert_dtypes(), X.astype({"Sex": "category"})):
        model = MixedNaiveBayes(categorical=["Pclass"]).fit(table, y)
        assert_allclose(model.predict_joint_log_proba(table), expected)
    assert model.score(X, y) > 0.76
    assert list(model.sample(3)[0].columns) == list(X.columns)


def test_spam_by_five_fold(reference):
    lines = (reference / "text/SMSSpamCollection").read_text("utf-8").splitlines()
    y, texts = zip(*(line.split("\t", 1) for line in lines), strict=True)
    model = make_pipeline(CountVectorizer(max_features=3000), NaiveBayes("multinomial"))
    assert cross_val_score(model, texts, np.array(y)).mean() == pytest.approx(0.984, abs=0.003)


@pytest.mark.parametrize("form", [np.array, sparse.csr_matrix])
def test_predicting_counts_skips_a_gap_and_refuses_a_negative(form):
    model = NaiveBayes("multinomial").fit([[3, 0], [1, 2], [0, 4]], [0, 1, 2])
    holed, whole = (model.predict_proba(form([[x, 2.0]])) for x in (np.nan, 0))
    assert holed == pytest.approx(whole)
    with pytest.raises(LabError, match="Negative"):
        model.predict(form([[1, 1], [-1, 2]]))
