"""Typed tables, and their round trips through a link and a CSV file."""

from fractions import Fraction as F
from math import prod

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from engine.errors import LabError
from engine.probability.independence import independence
from engine.probability.sheet import Sheet
from engine.probability.table import Table
from engine.probability.worked import EXAMPLES
from ui.downloads import to_csv

AWKWARD = ["=1+1", "01", "1", "NA", "'=x", "'", "-1", "@a", " a ", "a,b", '"', "count", "a\nb", ""]
AWKWARD += ["a\rb", "\r", "count (add 1 to each)"]
names = st.sampled_from(AWKWARD) | st.text(st.characters(codec="utf-8"), max_size=4)
variables = st.dictionaries(
    names, st.lists(names, min_size=1, max_size=3, unique=True).map(tuple), min_size=1, max_size=3
)


def typed(*cells):
    return Sheet({"A": tuple("abcd"[: len(cells)])}, cells)


def test_cells_are_read_exactly():
    assert typed(".3", "1/6", "20%", "?").read() == [F(3, 10), F(1, 6), F(1, 5), F(1, 3)]
    assert typed("0.04", "0.04", "0.82", "0.10").table().counts is None
    assert typed("0.7", "?").solved() == ("A=b", F(3, 10))
    counted = typed("3", "", "1").table()
    assert (counted.rows, list(counted.values)) == (4, [F(3, 4), 0, F(1, 4)])


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (("-0.5", "1.5"), "A=a is -0.5"),
        (("0.5", "half"), "A=b is “half”"),
        (("1/0", "1"), "A=a"),
        (("1e999999999", "1"), "A=a"),
        (("1e-99", "?"), "60 digits"),
        (("?", "?"), "only one"),
        (("0.7", "0.4", "?"), "already sum to 1.1"),
        (("0.7", "0.4"), "0.1 too much"),
        (("0", ""), "zero"),
    ],
)
def test_bad_cells_are_named(cells, message):
    with pytest.raises(LabError, match=message):
        typed(*cells).table()


def test_normalising_is_exact():
    assert typed("0.7", "0.4").normalised().cells == ("7/11", "4/11")


@given(variables, st.booleans())
@example({"probability": tuple(AWKWARD), "=A": ("x",)}, False)
def test_a_table_survives_its_link_its_file_and_its_editor(states, counted):
    size = prod(map(len, states.values()))
    total = 1 if counted else sum(range(2, size + 2))
    table = Sheet(states, tuple(f"{n}/{total}" for n in range(2, size + 2))).table()
    sheet = Sheet.of(table)
    for again in (
        Sheet.from_link(sheet.to_link()),
        Sheet.from_csv(to_csv(sheet.to_frame())),
        sheet.with_variables(sheet.variables_text()),
    ):
        opened = again.table()
        assert list(opened.states.items()) == list(states.items())
        assert (opened.values.tolist(), opened.rows) == (table.values.tolist(), table.rows)


@pytest.mark.parametrize("alpha", [0, 0.5, 1])
@pytest.mark.parametrize("counts", ["3 1 1 3", "2.5 1/3 0 7", "1 0 0 0", [2.5, 0.125, 0.0, 7.0]])
def test_counted_data_is_still_tested_after_saving(counts, alpha):
    counts = counts.split() if isinstance(counts, str) else counts
    table = Table.from_counts({"A": "ab", "B": "xy"}, counts, alpha)
    sheet = Sheet.of(table)
    for again in (Sheet.from_link(sheet.to_link()), Sheet.from_csv(to_csv(sheet.to_frame()))):
        opened = again.table()
        assert opened.as_floats().values == pytest.approx(table.as_floats().values, abs=1e-15)
        assert independence(opened, ["A"], ["B"]).test == independence(table, ["A"], ["B"]).test
    assert Sheet.of(table.marginal("A")).table().as_floats().values == pytest.approx(
        table.marginal("A").as_floats().values
    )
    assert sheet.normalised().table().values.tolist() == opened.values.tolist()


@pytest.mark.parametrize(
    ("text", "cells"),
    [
        ("R: y, n; W: y, n", "0.15 0.01 0.04 0.8"),
        ("Wet: true, false\nRain: false, true", "0.04 0.15 0.8 0.01"),
        ("Wet: true, false\nRaining: true, false", "0.15 0.04 0.01 0.8"),
        ("Rain: false, true\nWet: yes, no", "0.04 0.8 0.15 0.01"),
        ("Rain: true, false\nWet: true, damp, false", "0.15 0 0.01 0.04 0 0.8"),
        ("Rain: true, false\nWet: true, false\nC: a, b", "0.15 0 0.01 0 0.04 0 0.8 0"),
        ("Wet: true, false", "0.19 0.81"),
        ("Die: 1, 2, 3", "1/3 1/3 1/3"),
    ],
)
def test_changing_the_variables_keeps_the_cells(text, cells):
    assert EXAMPLES["rain"].sheet.with_variables(text).cells == tuple(cells.split())


@pytest.mark.parametrize("text", ["", "Rain", "A: x, x", "A: x\nA: y", "A: 1,2,3,4,5;" * 20])
def test_bad_variables_are_refused(text):
    with pytest.raises(LabError):
        typed("1").with_variables(text)


@pytest.mark.parametrize("text", ["", "[]", "3", "[3]", '[{"A":3}]', '[{"A":["a"]}]', "[{},1]"])
def test_a_damaged_link_is_refused(text):
    with pytest.raises(LabError):
        Sheet.from_link(text)


@pytest.mark.parametrize("file", [b"", b"\xff", b"a,b\n1,2", b"A,count\nx,1\nx,2", b"count\n1"])
def test_other_files_are_refused(file):
    with pytest.raises(LabError):
        Sheet.from_csv(file)


def test_variables_may_be_pasted_with_tabs():
    sheet = Sheet({"A": ("a", "b")}, ("0.3", "0.7"))
    assert sheet.with_variables("A:\ta,\tb\t\n") == sheet
