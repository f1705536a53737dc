import gzip

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.errors import LabError
from engine.probability.classic_nets import classic_net
from engine.probability.network import BayesNet
from engine.probability.table import Table
from tests.nets.random_nets import random_net

GOOD = """network lawn { }
variable rain { type discrete [ 2 ] { yes, no }; }
variable wet { type discrete [ 2 ] { yes, no }; }
probability ( rain ) { table 0.2, 0.8; }
probability ( wet | rain ) {
  (yes) 0.9, 0.1;
  (no) 0.3, 0.7;
}
"""


def read(text):
    return BayesNet.read_bif(text.encode())


def assert_same(a, b):
    assert list(a.states.items()) == list(b.states.items()) and a.parents == b.parents
    for v in a:
        assert np.array_equal(a[v].as_floats().values, b[v].as_floats().values)


def test_every_shared_file_has_its_published_count_and_round_trips(reference):
    counts = {"asia": 18, "sachs": 178, "child": 230, "alarm": 509, "andes": 1157, "pigs": 5618}
    nets = {path.stem: BayesNet.read_bif(path) for path in (reference / "networks").glob("*.bif")}
    assert {name: nets[name].free_parameters for name in counts} == counts
    for net in nets.values():
        assert_same(net, read(net.to_bif()))


def test_flat_tables_have_the_child_slowest_and_the_last_parent_fastest(reference):
    folder = reference / "networks"
    dog = BayesNet.read_bif(folder / "javabayes_dog_problem.bif")
    asked = dog.query("P(family_out | light_on, ¬hear_bark)")
    assert asked.value == classic_net("dog").query("P(FamilyOut | LightOn, ¬HearBark)").value
    asia = BayesNet.read_bif(folder / "agrum_asia_table.bif")
    assert asia.posterior(["dyspnoea"]).values[0] == pytest.approx(0.435971, abs=5e-7)
    assert float(BayesNet.read_bif(folder / "agrum_default.bif").query("P(n1=1)")) == 0.8


names = st.text(st.sampled_from('ab01 ,;|(){}[]"\\/*=<é→\n'), max_size=5) | st.sampled_from(
    ["table", "default", "property", "variable", "name", "end of file"]
)


@given(st.integers(0, 999), st.lists(names, min_size=7, max_size=7, unique=True))
def test_round_trip_with_any_names(seed, words):
    rename = dict(zip(["v0", "v1", "v2", "v3", "s0", "s1", "s2"], words, strict=True)).get
    net = BayesNet(
        Table(
            {rename(v): [*map(rename, own)] for v, own in t.states.items()},
            t.values,
            [*map(rename, t.given)],
        )
        for t in random_net(seed, 4).values()
    )
    assert_same(net, read(net.to_bif()))


@given(st.integers(0, len(GOOD)), st.integers(0, 12), st.text('{}()[];,|"/* 01.e-\n', max_size=3))
def test_a_damaged_file_is_read_or_refused_with_a_line(at, cut, text):
    try:
        assert len(read(GOOD[:at] + text + GOOD[at + cut :])) <= 2
    except LabError as error:
        assert str(error).startswith("Line ")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("0.3, 0.7", "0.3, 0.8", r"Line 7: The row P\(wet \| rain=no\) sums to 1.1"),
        ("0.3, 0.7", "-0.5, 1.5", "Line 7: -0.5 is not a probability"),
        ("0.3, 0.7", "nan, 0.7", "Line 7: “nan” is not a number"),
        ("0.3, 0.7", "0.3", "Line 7: wet needs 2 numbers here, not 1"),
        ("0.9, 0.1;", "0.9, 0.1", "Line 7: .*needs “;”"),
        ("(no)", "(yes)", "Line 7: .*twice"),
        ("(no)", "(noo)", "Line 7: .*Did you mean no"),
        ("  (no) 0.3, 0.7;\n", "", r"Line 5: The row P\(wet \| rain=no\) is missing"),
        ("wet | rain", "wet | snow", "Line 5: There is no variable called snow"),
        ("( rain ) { table", "( rain | wet ) { default", "Line 5: .*rain → wet → rain.*cycle"),
        ("probability ( rain ) { table 0.2, 0.8; }", "", "Line 2: rain .*no probability block"),
        ("wet { type discrete [ 2", "wet { type discrete [ 3", "Line 3: wet promises 3 states"),
        ("variable wet", "variable rain", "Line 3: rain is declared twice"),
        ("0.7;\n}", "0.7;", "Line 7: .*the file ends"),
        (GOOD, "a,b\n1,2", "Line 1: A BIF file needs"),
        (GOOD, "", "Line 1: "),
    ],
)
def test_a_fault_is_named_with_its_line(old, new, message):
    with pytest.raises(LabError, match=message):
        read(GOOD.replace(old, new))


def test_comments_defaults_spaces_and_encodings():
    text = GOOD.replace("(no) 0.3", "/* the rest;\n */ default 0.3").replace("yes", "très oui")
    for content in (text.encode("utf-8-sig"), text.replace("\n", "\r\n").encode("utf-16")):
        net = BayesNet.read_bif(content)
        assert net.states["rain"] == ("très oui", "no")
        assert float(net.query("P(wet=no | rain=no)")) == 0.7


def test_rounded_rows_are_rescaled_with_a_note():
    net = read(GOOD.replace("0.3, 0.7", "0.333, 0.666"))
    assert float(net.query("P(wet | ¬rain)")) == pytest.approx(1 / 3)
    assert "line 7" in net.notes[0]


def test_files_that_cannot_be_used_are_refused(tmp_path):
    roots = [f"r{i}" for i in range(20)]
    text = "".join(f"variable {v} {{ type discrete [5] {{a b c d e}}; }}\n" for v in roots)
    with pytest.raises(LabError, match=r"Line 21: .*95,367,431,640,625 cells"):
        read(text + f"probability ({' '.join(roots)}) {{ default 1 0 0 0 0; }}")
    with pytest.raises(LabError, match="Line 1"):
        BayesNet.read_bif(gzip.compress(GOOD.encode()))
    with pytest.raises(LabError, match="cannot be read"):
        BayesNet.read_bif(tmp_path / "absent.bif")
