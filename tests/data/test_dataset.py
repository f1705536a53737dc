"""Roles, encoding and splits."""

import numpy as np
import pandas as pd
import pytest
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from engine.data import Dataset, read_table
from engine.data.encoding import Encoding
from engine.data.roles import propose_label
from engine.errors import LabError


@pytest.fixture
def people():
    rng, n = np.random.default_rng(0), 60
    return pd.DataFrame(
        {
            "row": np.arange(n) + 1,
            "customer_id": rng.choice(10**6, n, replace=False),
            "name": [f"Person {k}" for k in range(n)],
            "joined": pd.date_range("2024-01-01", periods=n).strftime("%d/%m/%Y"),
            "planet": "Earth",
            "weight": rng.normal(70, 9, n),
            "town": rng.choice(["Ayr", "Bath", "Cork"], n),
            "bought": rng.choice(["no", "yes"], n),
        }
    )


def test_proposals_say_what_they_leave_out(people):
    data = Dataset.from_frame(people)
    assert (data.label, data.weights) == ("bought", None)
    assert data.roles == {"weight": "number", "town": "category"}
    assert all(f"“{name}”" in " ".join(data.notes) for name in people.columns[:5])
    assert Dataset.from_frame(people, "bought", ["row"]).features == ["row"]


@pytest.mark.parametrize(
    ("names", "label"),
    [
        ("x,y,class", "class"),
        ("X,Y,colour", "colour"),
        ("x,z,y", "y"),
        ("target,age,sex", "target"),
    ],
)
def test_the_proposed_label(names, label):
    rows = [(k * 1.5, k % 5, k % 2) for k in range(30)]
    assert propose_label(pd.DataFrame(rows, columns=names.split(","))) == label


@pytest.mark.parametrize("form", ["%Y/%m/%d 9:30:00 AM GMT+1", "%a %b %d %Y", "%A, %d %B %Y"])
def test_dates_that_repeat_are_still_left_out(people, form):
    people["joined"] = pd.date_range("2024-01-01", periods=3).repeat(20).strftime(form)
    assert "Left out “joined”: it holds dates or times." in Dataset.from_frame(people).notes


def test_a_new_row_may_have_na_for_a_number(people):
    encoding = Dataset.from_frame(people).encoding
    assert encoding.transform(read_table(b"weight,town,age\nNA,Bath,3")).tolist() == [[0, 1, 0]]


def test_a_lone_feature_that_counts_up_is_kept():
    frame = pd.DataFrame({"hours": range(1, 31), "passed": [0] * 14 + [1, 0] + [1] * 14})
    assert Dataset.from_frame(frame).features == ["hours"]


def test_a_column_that_gives_the_label_away_is_named(people):
    people["receipt"] = people["bought"].map({"no": "none", "yes": "sent"})
    people["spent"] = (people["bought"] == "yes") * 100 + people["weight"] / 10
    warnings = Dataset.from_frame(people, "bought").warnings
    assert [warning.split()[0] for warning in warnings] == ["“receipt”", "“spent”"]


def test_encoding_is_fitted_on_training_rows_alone(people):
    people.loc[::7, "weight"] = np.nan
    train, test = Dataset.from_frame(people).split()
    filled = [part.frame[["weight"]].fillna(train.frame["weight"].mean()) for part in (train, test)]
    flags = OneHotEncoder(drop="first", sparse_output=False).fit(train.frame[["town"]])
    scaled = StandardScaler().fit(filled[0]).transform(filled[1])
    np.testing.assert_allclose(
        test.X, np.c_[scaled, flags.transform(test.frame[["town"]])], atol=1e-12
    )
    assert test.columns == ["weight", "town=Bath", "town=Cork"]


def test_new_rows_are_matched_by_name():
    frame = pd.DataFrame({"x": [1.0, 3, 5], "rank": [1, 2, 2], "y": list("aba")})
    encoding = Dataset.from_frame(frame, "y", None, False, {"rank": "category"}).encoding
    new = pd.DataFrame({"more": 0, "Rank": [1.0, 9.0, np.nan], "x": [7, np.inf, 0]})
    assert encoding.transform(new).tolist() == [[7, 0], [3, 1], [0, 1]]
    assert "“9” never came up" in " ".join(encoding.notes(new))
    with pytest.raises(LabError, match="“x”, “rank”"):
        encoding.transform(new[["more"]])
    with pytest.raises(LabError, match="“tall”"):
        encoding.transform(new.assign(x="tall"))


def test_weights_act_as_repeated_rows():
    counts = pd.DataFrame(
        {"x": [0, 0, 1, 4], "kind": list("pqpq"), "y": list("abba"), "Freq": [5, 1, 0, 3]}
    )
    data = Dataset.from_frame(counts, "y")
    repeated = Dataset.from_frame(counts.loc[counts.index.repeat(counts.pop("Freq"))], "y")
    np.testing.assert_allclose(np.repeat(data.X, data.weights.astype(int), axis=0), repeated.X)


def test_labels(people):
    people.loc[:2, "bought"] = None
    data = Dataset.from_frame(people, "bought")
    assert (len(data.y), len(data.unlabelled)) == (57, 3)
    assert "3 rows" in data.notes[0]
    heavy = Dataset.from_frame(people, "weight", threshold=70)
    assert heavy.classes == ["≤ 70", "> 70"]
    assert heavy.y.tolist() == (people["weight"] > 70).tolist()


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"label": "planet"}, "only one class"),
        ({"label": "weight"}, "threshold"),
        ({"label": "weight", "threshold": 500}, "between"),
        ({"label": "town", "threshold": 1}, "numeric"),
        ({"label": "absent"}, "no column"),
        ({"label": "town", "features": ["town"]}, "cannot be a feature"),
        ({"roles": {"town": "weight"}}, "0 or more"),
        ({"roles": {"town": "hat"}}, "not a role"),
        (
            {
                "roles": {
                    "weight": "ignored",
                    "town": "ignored",
                    "row": "ignored",
                    "name": "ignored",
                }
            },
            "no usable",
        ),
    ],
)
def test_refusals(people, settings, message):
    with pytest.raises(LabError, match=message):
        Dataset.from_frame(people, **settings)


@pytest.mark.parametrize("seed", range(10))
def test_splits_are_stratified(seed):
    data = Dataset.from_points(np.arange(123.0), np.repeat([0, 1, 2, 3], [80, 40, 2, 1]))
    train, test = data.split(0.25, seed)
    assert sorted([*train.X.ravel(), *test.X.ravel()]) == list(range(123))
    assert len(test.y) == 31
    np.testing.assert_allclose(np.bincount(test.y)[:2], [20, 10], atol=1)
    assert set(data.split(0.99, seed)[0].y) == {0, 1, 2, 3}


def test_words_are_counted_and_capped(monkeypatch):
    frame = pd.DataFrame({"text": ["Win win a prize", "see a report", None], "y": [1, 0, 0]})
    data = Dataset.from_frame(frame, "y")
    assert data.columns == ["a", "prize", "report", "see", "win"]
    assert data.X.tolist() == [[1, 1, 0, 0, 2], [1, 0, 1, 1, 0], [0] * 5]
    monkeypatch.setattr("engine.data.encoding.MOST_WORD_CELLS", 6)
    assert Dataset.from_frame(frame, "y").columns == ["a", "win"]


def test_rare_levels_share_a_column():
    frame = pd.DataFrame({"code": [f"c{k % 200}" for k in range(1000)], "y": [0, 1] * 500})
    data = Dataset.from_frame(frame, "y")
    assert data.X.shape == (1000, 49)
    assert data.columns[-1] == "code=(other)"


@pytest.mark.parametrize("unit", [1e-200, 1e200])
def test_standardising_at_any_scale(unit):
    data = Dataset.from_points(np.array([[1, 0.1], [3, 0.1]]) * unit, [0, 1], standardize=True)
    np.testing.assert_allclose(data.X, [[-1, 0], [1, 0]])


def test_serial_dates_are_left_out_but_amounts_of_that_size_are_not():
    names = ["OrderDate", "day", "created_at", "salary", "pay_per_day"]
    frame = pd.DataFrame({name: [45321, 45400, 44100, 45322] for name in names})
    assert Dataset.from_frame(frame.assign(y=[0, 1, 0, 1])).features == names[3:]


def test_words_that_are_equally_common_are_kept_by_the_alphabet():
    frame = pd.DataFrame({"text": [f"w{k:03} zoo" for k in reversed(range(300))]})
    encoding = Encoding(frame, {"text": "text"}, False, words=4)
    assert encoding.columns == ["w000", "w001", "w002", "zoo"]
    assert encoding.transform(frame).sum(axis=0).tolist() == [1, 1, 1, 300]
