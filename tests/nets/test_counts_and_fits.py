from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from engine.classify.studies.model_sizes import model_sizes
from engine.data import Dataset, load_dataset, load_frame, read_table
from engine.errors import LabError
from engine.probability import net_edits as edits
from engine.probability.classic_nets import classic_net
from engine.probability.net_fitting import Sample, fit_net, refit
from engine.probability.parameter_growth import author_counts, variable_counts
from engine.probability.parameters import full_count


@pytest.mark.parametrize("n", [1, 5, 6, 1000])
def test_fifteen_authors(n):
    counts = author_counts(15, 3000, n).counts
    assert counts["Full joint"].value == 15 * 3000**n - 1
    assert (counts["Full joint"].value >= 2**63) == (n >= 6)
    assert counts["Naive Bayes"].value == 14 + 15 * n * 2999
    assert counts["Bag of words"].value == 44_999


def test_binary_variables_and_the_working():
    counts = variable_counts(10, 2, group=5, parents=2).counts
    assert [count.value for count in counts.values()] == [1023, 19, 62, 10, 35]
    assert str(counts["Groups"]) == "2·(2^5 − 1) = 62"
    assert full_count(np.full(70, 2)).value == 2**70 - 1
    assert full_count([10] * 5000).digits == "9" * 5000


def test_edits_survive_the_link():
    base = classic_net("burglary")
    net = edits.with_cells(base, "Alarm", 3, {0: "1/6"})
    net = edits.with_parents(edits.with_variable(net, "Radio"), "Radio", ["Earthquake"])
    net = edits.with_states(net, "Earthquake", ["no", "big", "small"])
    net = edits.without_variable(net, "JohnCalls")
    again = edits.apply_edits(base, edits.write_edits(base, net))
    assert again.to_bif() == net.to_bif()
    assert again.query("P(Alarm | ¬Burglary, Earthquake=no)").value == Fraction(1, 6)
    assert again.query("P(Earthquake=big)").value == Fraction(2, 1000)
    assert again.query("P(Earthquake=small)").value == 0
    assert edits.write_edits(base, base) == ""


def test_a_new_arrow_changes_nothing_and_a_removed_one_averages():
    net = classic_net("burglary")
    added = edits.with_parents(net, "MaryCalls", ["JohnCalls", "Alarm"])
    assert (
        added.query("P(Burglary | MaryCalls)").value == net.query("P(Burglary | MaryCalls)").value
    )
    assert edits.with_parents(net, "MaryCalls", [])["MaryCalls"].values[0] == Fraction("0.355")


def test_bad_edits_are_named():
    net = classic_net("burglary")
    with pytest.raises(LabError, match=r"Burglary → Alarm → JohnCalls → Burglary.*cycle"):
        edits.with_parents(net, "Burglary", ["JohnCalls"])
    with pytest.raises(LabError, match=r"P\(JohnCalls \| Alarm=no\) would sum to at least 1.5"):
        edits.with_cells(net, "JohnCalls", 1, {0: "1.5"})


@pytest.mark.parametrize(
    "text",
    ["[", "[]", '{"Alarm":null}', '{"A":[[],[],"1"]}', '{"A":[["x"],["B"],"1"]}', '{"A":3}',
     '{"A":[["x","y"],[],"1 1"]}', '{"Alarm":[["x","y"],[],"1 0"]}', "1" * 20_000,
     '{"A":[["x"],["Alarm","Alarm"],"1 1 1 1"]}'],
)  # fmt: skip
def test_damaged_edits_are_refused(text):
    with pytest.raises(LabError):
        edits.apply_edits(classic_net("burglary"), text)


def test_a_fitted_net_gives_the_counted_answers():
    sample = Sample.from_frame(load_frame("eight-rows"), ["y", "x"])
    assert float(fit_net(sample, "naive", alpha=0).query("P(y=1 | x=1)")) == pytest.approx(3 / 4)
    assert fit_net(sample, "naive", alpha=1)["x"].values[1] == pytest.approx([2 / 6, 4 / 6])


def test_weighted_rows_recover_tables_and_a_tree():
    net = classic_net("burglary")
    frame = net.joint().numbers()
    again = refit(net, frame, "probability", alpha=0)
    for v in net:
        assert again[v].values == pytest.approx(net[v].as_floats().values)
    sample = Sample.from_frame(frame, ["JohnCalls", "MaryCalls", "Alarm"], "probability")
    assert fit_net(sample).parents == {
        "JohnCalls": (),
        "Alarm": ("JohnCalls",),
        "MaryCalls": ("Alarm",),
    }
    with pytest.raises(LabError, match="no column for Alarm"):
        refit(net, frame.drop(columns="Alarm"))


def test_held_out_scores_approach_the_entropy_and_miss_what_a_tree_cannot_hold():
    x, z = [0, 0, 1, 1], [0, 1, 0, 1]
    frame = pd.DataFrame({"x": x, "z": z, "y": np.bitwise_xor(x, z), "w": 50_000})
    result = model_sizes(Dataset.from_frame(frame, "y", roles={"w": "weight"}))
    assert result.train_rows == result.test_rows == 100_000
    assert result.best == "Full joint"
    assert result.fits["Full joint"].test == pytest.approx(-np.log(4), abs=1e-3)
    assert result.fits["Best tree"].test == pytest.approx(-np.log(8), abs=1e-3)


def test_the_full_joint_overfits_and_is_never_allocated():
    result = model_sizes(load_dataset("breast-cancer"), features=29, bins=4)
    full = result.fits["Full joint"]
    assert full.count.value == 2 * 4**29 - 1
    assert full.test < result.fits["Naive Bayes"].test


def test_words_stand_in_when_no_other_column_can_be_binned(reference):
    data = Dataset.from_frame(read_table(reference / "text" / "federalist.csv"), "author")
    assert (
        model_sizes(data, features=7).fits["Full joint"].count.value == len(data.classes) * 2**7 - 1
    )
