"""Tables and their answers, against known answers and sums over the cells."""

from fractions import Fraction as F

import numpy as np
import pytest

from engine.errors import LabError
from engine.probability.table import Table
from engine.probability.worked import EXAMPLES, worked_example


@pytest.mark.parametrize(
    ("example", "query", "expected"),
    [
        ("rain", "P(Wet)", "0.19"),
        ("rain", "P(¬Rain)", "0.84"),
        ("rain", "P(Wet | Rain)", "15/16"),
        ("rain", "P(Rain | Wet)", "15/19"),
        ("rain", "P(Wet | not Rain)", "1/21"),
        ("rain", "P(Rain or Wet)", "0.2"),
        ("rain", "P(Rain, not Rain)", "0"),
        ("rain", "P(Wet=*)", "0.19 0.81"),
        ("missing", "P(X=x3, Y=y2)", "0.3"),
        ("missing", "P(X)", "0.3 0.3 0.4"),
        ("missing", "P(Y)", "0.4 0.6"),
        ("missing", "P(X | y1)", "1/2 1/4 1/4"),
        ("missing", "P(X | Y=y2)", "1/6 1/3 1/2"),
        ("missing", "P(y1 | X)", "2/3 1/3 1/4"),
        ("missing", "P(X=x1 | Y)", "1/2 1/6"),
        ("missing", "P(X | X≠x1)", "0 3/7 4/7"),
        ("missing", "P(x1 or x2 and y1)", "0.4"),
        ("missing", "P((x1 or x2) and y1)", "0.3"),
        ("grades", "P(top | Weather)", "0.38 0.62"),
        ("grades", "P(high | Weather)", "0.3 0.7"),
        ("grades", "P(top | Weather, Effort)", "0.8 0.2 0.8 0.2"),
        ("eight-rows", "P(y=1 | x)", "1/4 3/4"),
        ("xor", "P(X or Y)", "3/4"),
        ("disease", "P(Disease | positive)", "2/13"),
        ("berkeley", "P(Admitted | Gender)", "1198/2691 557/1835"),
    ],
)
def test_known_answers_are_exact_whatever_the_order(example, query, expected):
    table, expected = worked_example(example), [F(p) for p in expected.split()]
    answer = table.query(query)
    assert list(answer.values.flat) == expected
    assert table.as_floats().query(query).values.ravel() == pytest.approx(expected)

    backwards = table.marginal(*table.variables[::-1])
    backwards = backwards.arranged({v: own[::-1] for v, own in table.states.items()})
    assert list(backwards.query(query).values.flat) == expected[::-1]


@pytest.mark.parametrize(
    ("query", "shape", "sums"),
    [
        ("P(x1)", "scalar", "nothing has to sum to 1"),
        ("P(X | y1)", "vector of 3", "sums to 1 over X"),
        ("P(x1 | Y)", "vector of 2", "not a distribution"),
        ("P(X, y1)", "vector of 3", "sum to 0.4"),
        ("P(X | Y)", "3 × 2 matrix", "For each setting of Y"),
    ],
)
def test_an_answer_says_its_shape_and_what_sums_to_one(query, shape, sums):
    answer = worked_example("missing").query(query)
    assert answer.shape == shape
    assert sums in answer.sums


def test_the_working_selects_sums_and_divides():
    steps = worked_example("rain").query("P(Wet | Rain)").steps
    assert list(map(str, steps)) == [
        "Select the 2 cells where Rain=true.",
        "Sum: P(Rain=true) = 0.15 + 0.01 = 0.16",
        "Select the cell where Wet=true and Rain=true.",
        "Sum: P(Wet=true, Rain=true) = 0.15",
        "Divide: P(Wet=true | Rain=true) = 0.15 ÷ 0.16 = 15/16 = 0.9375",
    ]


@pytest.mark.parametrize("name", EXAMPLES)
def test_the_lit_cells_give_the_answer(name):
    table = worked_example(name)
    answer = table.query(EXAMPLES[name].query)
    divisions = [step for step in answer.steps if step.kind == "divide"]
    assert len(divisions) == answer.values.size
    for step in divisions:
        above, below = ((table.values * mask).sum() for mask in (step.event, step.condition))
        assert above / below == answer.values[step.cell]


def test_states_are_names_never_positions():
    assert Table({"A": [2, 1]}, ["0.9", "0.1"]).query("P(A=1)").value == F(1, 10)


def test_impossible_evidence_is_undefined():
    xor = worked_example("xor")
    with pytest.raises(LabError, match="undefined"):
        xor.query("P(X | X=0, Y=0, Z=1)")
    partly = xor.query("P(X=0 | Z, Y=0, X=0)")
    assert (partly.values[0], partly.undefined) == (1, 1)
    assert "undefined" in str(partly.steps[-1])


def test_factors_multiply_by_name():
    prior = Table({"A": ["a", "b"]}, ["1/4", "3/4"])
    likelihood = Table({"B": ["x", "y"], "A": ["b", "a"]}, [["0.5", 1], ["0.5", 0]], given=["A"])
    joint = prior * likelihood
    assert (joint.variables, joint.given) == (("A", "B"), ())
    assert joint.values.tolist() == [[F(1, 4), 0], [F(3, 8), F(3, 8)]]
    assert joint.restrict({"B": "x"}).normalise().values.tolist() == [F(2, 5), F(3, 5)]
    assert joint.sum_out("A").values.tolist() == [F(5, 8), F(3, 8)]
    assert not (prior.as_floats() * likelihood).exact
    with pytest.raises(LabError, match="conditional on A"):
        likelihood.query("P(B)")


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ([-0.5, 1.5], "A=a is -0.5"),
        ([0.5, np.nan], "A=b is “nan”"),
        ([1, 2, 3], "shape"),
        (["half", "half"], "number"),
        (["1e999999999", "0"], "number"),
        (["0.5", "0.4"], "0.1 too little"),
    ],
)
def test_bad_cells_are_refused(cells, message):
    with pytest.raises(LabError, match=message):
        Table({"A": ["a", "b"]}, cells).query("P(A)")


def test_floats_that_sum_to_one_only_up_to_rounding_are_accepted():
    assert float(Table({"A": "abcd"}, [0.04, 0.04, 0.82, 0.10]).query("P(d)")) == pytest.approx(0.1)


def test_sizes_are_counted_first():
    with pytest.raises(LabError, match="95,367,431,640,625 cells"):
        Table({f"V{i}": "abcde" for i in range(20)}, None)
    left, right = (Table({name: range(4000)}, np.ones(4000)) for name in "AB")
    with pytest.raises(LabError, match="16,000,000 cells"):
        left * right


def test_entries_under_different_conditions_are_not_added_up():
    said = worked_example("grades").query("P(Grade, Effort=high | Weather)").sums
    assert (
        said == "For each setting of Weather, it is the part of a distribution where Effort=high."
    )


def test_the_bar_that_is_pasted_from_typeset_notes():
    assert worked_example("rain").query("P(Wet∣Rain)").value == F(15, 16)
