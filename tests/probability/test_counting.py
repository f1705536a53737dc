"""Tables counted from data, against pandas and published counts."""

from fractions import Fraction as F

import numpy as np
import pandas as pd
import pytest

from engine.data import read_table
from engine.errors import LabError
from engine.probability.counting import telling_columns
from engine.probability.table import Table
from engine.probability.worked import worked_example


def test_berkeley(reference):
    table = Table.from_frame(read_table(reference / "tables/UCBAdmissions.csv"), weight="Freq")
    assert table.query("P(Admit=Admitted | Gender=Female)").value == F(557, 1835)
    built_in = worked_example("berkeley")
    counted = table.marginal(*built_in.variables).arranged(built_in.states)
    assert (counted.values == built_in.values).all()


def test_titanic(reference):
    frame = read_table(reference / "tables/titanic_train.csv")
    assert telling_columns(frame, "Survived") == ["Sex", "Survived"]
    table = Table.from_frame(frame, ["Sex", "Survived", "Age"], bins=3)
    assert table.query("P(Survived=1 | Sex=female)").value == F(233, 314)
    assert table.query("P(Age=missing)").value == F(177, 891)
    for name in ("PassengerId", "Name", "Ticket"):
        with pytest.raises(LabError, match=rf"{name} has \d+"):
            Table.from_frame(frame, [name], bins=3)


def test_counts_match_a_crosstab_and_states_keep_their_order():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(
        {"a": [*"zyx", *rng.choice([*"xyz"], 97)], "b": rng.choice([10.0, 2], 100)}
    )
    table = Table.from_frame(frame)
    assert table.states == {"a": ("z", "y", "x"), "b": ("2", "10")}
    assert table.counts.tolist() == pd.crosstab(frame.a, frame.b).to_numpy()[::-1].tolist()


@pytest.mark.parametrize(("shift", "scale"), [(0, 1), (1.7e9, 1), (0, 1e-9)])
def test_bins_hold_what_their_names_say(shift, scale):
    x = shift + scale * np.random.default_rng(0).normal(size=400)
    table = Table.from_frame(pd.DataFrame({"x": x}), bins=4)
    edges = [float(state.split()[-1]) for state in table.states["x"][:-1]]
    assert list(np.cumsum(table.counts)[:-1]) == [(x <= edge).sum() for edge in edges]
    assert all(90 <= n <= 110 for n in table.counts)


def test_weights_and_smoothing_are_exact():
    frame = pd.DataFrame({"a": ["x", "x", "y"], "w": [0.1, 0.2, 0.7]})
    shares = Table.from_frame(frame, weight="w")
    assert (shares.query("P(x)").value, shares.counts) == (F(3, 10), None)
    smoothed = Table.from_frame(frame, ["a"], alpha=0.5)
    assert (smoothed.query("P(x)").value, list(smoothed.counts)) == (F(5, 8), [2, 1])


def test_many_different_weights():
    weights = np.random.default_rng(0).random(6000)
    table = Table.from_frame(pd.DataFrame({"a": weights > 0.5, "w": weights}), weight="w")
    assert float(table.query("P(a)")) == pytest.approx(weights[weights > 0.5].sum() / weights.sum())


@pytest.mark.parametrize(
    ("weights", "variables", "message"),
    [
        ([1, -1], None, "negative"),
        ([1, np.nan], None, "weight"),
        ([0, 0], None, "zero"),
        ([1, 1], ["a", "a"], "once"),
        ([1, 1], ["a", "w"], "once"),
        ([1, 1], ["aa"], "Did you mean a"),
    ],
)
def test_bad_choices_are_refused(weights, variables, message):
    with pytest.raises(LabError, match=message):
        Table.from_frame(pd.DataFrame({"a": ["x", "y"], "w": weights}), variables, weight="w")


def test_too_many_cells_are_counted_and_refused():
    with pytest.raises(LabError, match="95,367,431,640,625"):
        Table.from_frame(pd.DataFrame({f"v{i}": range(5) for i in range(20)}))


def test_an_id_column_is_not_proposed_however_long_the_file():
    frame = pd.DataFrame({"id": range(5_000), "x": [*"ab"] * 2_500, "y": [*"aabb"] * 1_250})
    assert telling_columns(frame, "y", most=4) == ["x", "y"]
