"""Public files: each reads whole, trains on default settings and gives published figures."""

import json

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from sklearn.naive_bayes import MultinomialNB

from engine.classify import SoftmaxRegression
from engine.data import Dataset, read_table
from engine.data.names import spell

FILES = {  # rows, the label, and how many features are used
    "tables/titanic_train.csv": (891, "Survived", 7),
    "tables/penguins.csv": (344, "species", 7),
    "tables/iris.data": (150, "column 5", 4),
    "tables/iris_kaggle.csv": (150, "Species", 4),
    "tables/winequality-red.csv": (1599, "quality", 11),
    "tables/heart_with_header.csv": (303, "Target", 13),
    "tables/breast_cancer_wisconsin_kaggle.csv": (569, "diagnosis", 30),
    "tables/binary.csv": (400, "admit", 3),
    "tables/UCBAdmissions.csv": (24, "Admit", 2),
    "tables/ISLR_Default.csv": (10_000, "default", 3),
    "tables/ISLR_Default.xlsx": (10_000, "default", 3),
    "text/SMSSpamCollection": (5574, "column 1", 1),
    "text/federalist.csv": (85, "author", 1),
    "ng_jordan/adult-train.csv": (32_561, "column 15", 14),
    "ng_jordan/breast-cancer.arff": (286, "Class", 9),
    "ng_jordan/ionosphere.csv": (351, "column 35", 33),
    "ng_jordan/optdigits.arff": (5620, "class", 62),
    "ng_jordan/pima-indians-diabetes.csv": (768, "column 9", 8),
    "ng_jordan/promoters.data": (106, "column 1", 1),
    "ng_jordan/vote.arff": (435, "Class", 16),
}


@pytest.mark.parametrize("name", FILES)
def test_reads_and_trains(reference, name):
    data = Dataset.from_frame(read_table(reference / name), words=100)
    assert (len(data.y), data.label, len(data.features)) == FILES[name]
    train, test = data.split()
    model = SoftmaxRegression(l2=0.01).fit(train.X, train.y)
    guessing = np.bincount(train.y).max() / len(train.y)
    assert model.score(train.X, train.y) >= guessing
    assert np.isfinite(model.predict_proba(test.X)).all()


def test_csv_spectrum(reference):
    paths = list((reference / "csv_spectrum").glob("*.csv"))
    assert len(paths) == 11
    for path in paths:
        cells = read_table(path).map(lambda cell: "" if pd.isna(cell) else spell(cell))
        assert cells.to_dict("records") == json.loads(path.with_suffix(".json").read_bytes())


def test_admissions_with_rank_as_a_category(reference):
    frame = read_table(reference / "tables/binary.csv")
    data = Dataset.from_frame(frame, "admit", standardize=False, roles={"rank": "category"})
    fit = sm.Logit(data.y, sm.add_constant(data.X)).fit(disp=False)
    published = [-3.989979, 0.002264, 0.804038, -0.675443, -1.340204, -1.551464]
    np.testing.assert_allclose(fit.params, published, atol=1e-6)


def test_titanic_test_rows_are_encoded_like_the_training_rows(reference):
    data = Dataset.from_frame(read_table(reference / "tables/titanic_train.csv"))
    X = data.encoding.transform(read_table(reference / "tables/titanic_test.csv"))
    assert data.frame["Age"].isna().sum() == 177
    assert X.shape == (418, 8) and np.isfinite(X).all()


def test_the_iris_id_gives_the_label_away(reference):
    frame = read_table(reference / "tables/iris_kaggle.csv")
    assert "“Id”" in Dataset.from_frame(frame, roles={"Id": "number"}).warnings[0]


@pytest.mark.parametrize("words", [300, 1000])
def test_the_disputed_papers_go_to_madison(reference, words):
    frame = read_table(reference / "text/federalist.csv")
    data = Dataset.from_frame(
        frame[frame["author"].isin(["HAMILTON", "MADISON"])], "author", words=words
    )
    disputed = data.encoding.transform(frame[frame["author"] == "DISPUTED"])
    assert MultinomialNB().fit(data.X, data.y).predict(disputed).tolist() == [1] * 12


def test_sms_spam(reference):
    data = Dataset.from_frame(read_table(reference / "text/SMSSpamCollection"), words=3000)
    train, test = data.split()
    assert data.y.sum() == 747
    assert MultinomialNB().fit(train.X, train.y).score(test.X, test.y) > 0.975
