import doctest
from fractions import Fraction
from itertools import combinations, pairwise
from math import log

import networkx as nx
import numpy as np
import pytest

from benchmarks.inference import pgmpy_rivals, question
from engine.errors import LabError
from engine.probability import network, parameters
from engine.probability.beliefs import beliefs
from engine.probability.classic_nets import classic_net
from engine.probability.elimination_steps import eliminate_stepwise
from engine.probability.network import BayesNet
from engine.probability.table import Table
from tests.nets.random_nets import brute_force, random_net

YES_NO = ["yes", "no"]


def star(children, rows=((0.9, 0.1), (0.1, 0.9)), extra=()):
    leaves = (Table({"C": ["a", "b"], f"x{i}": YES_NO}, rows, ["C"]) for i in range(children))
    return BayesNet([Table({"C": ["a", "b"]}, [0.3, 0.7]), *leaves, *extra])


@pytest.mark.parametrize("module", [network, parameters])
def test_the_examples_in_docstrings(module):
    result = doctest.testmod(module)
    assert result.attempted and not result.failed


@pytest.mark.parametrize("seed", range(8))
def test_all_posteriors_at_once_agree_with_one_at_a_time(seed):
    net = random_net(seed, network.FEW_POSTERIORS + 12)
    seen = {v: net.states[v][0] for v in list(net)[: 2 * seed]}
    for v, values in net.posteriors(net, seen).items():
        assert values == pytest.approx(net.posterior([v], seen).values, abs=1e-12)


def test_all_posteriors_survive_evidence_that_underflows():
    seen = {f"x{i}": YES_NO[i >= 400] for i in range(800)}
    found = star(801).posteriors(["C", "x800", *seen], seen)
    assert [found["C"][0], found["x800"][0]] == pytest.approx([0.3, 0.34])


@pytest.mark.parametrize("seed", range(40))
def test_posteriors_agree_with_brute_force(seed):
    net, rng = random_net(seed), np.random.default_rng(seed)
    names = list(net)
    for _ in range(3):
        asked = [names[i] for i in rng.permutation(7)[: rng.integers(1, 4)]]
        seen = {names[i]: rng.choice(net.states[names[i]]) for i in rng.permutation(7)[:3]}
        expected = brute_force(net, asked, seen)
        if expected.sum() == 0:
            with pytest.raises(LabError, match="undefined"):
                net.posterior(asked, seen)
            continue
        assert net.posterior(asked, seen).values == pytest.approx(expected / expected.sum())
        assert net.log_probability(seen) == pytest.approx(log(expected.sum()), abs=1e-12)
        if asked[0] not in seen:
            by_hand = eliminate_stepwise(net, asked[0], seen, first=names[:2]).posterior
            assert by_hand.values == pytest.approx(net.posterior(asked[:1], seen).values)


@pytest.mark.filterwarnings("ignore::FutureWarning")
@pytest.mark.parametrize("name", ["asia", "sachs", "child", "alarm", "andes", "pigs"])
def test_posteriors_agree_with_pgmpy(reference, name):
    path = reference / "networks" / f"{name}.bif"
    net, rng, pgmpy = BayesNet.read_bif(path), np.random.default_rng(0), pgmpy_rivals(path)["pgmpy"]
    for _ in range(15):
        v, seen = question(net, rng)
        assert net.posterior([v], seen).values == pytest.approx(pgmpy(v, seen), abs=1e-9, rel=0)


def test_pigs_with_every_leaf_observed_stays_within_the_limit(reference):
    net = BayesNet.read_bif(reference / "networks" / "pigs.bif")
    seen = {v: "1" for v in net if not net.children[v]}
    root = net.order[0]
    joint = np.array([net.log_probability({**seen, root: state}) for state in net.states[root]])
    expected = np.exp(joint - np.logaddexp.reduce(joint))
    assert net.posterior([root], seen).values == pytest.approx(expected)


def test_published_marginals_of_asia(reference):
    published = {
        "tub": 0.0104,
        "lung": 0.055,
        "either": 0.064828,
        "xray": 0.11029,
        "dysp": 0.435971,
    }
    ours = ["Tuberculosis", "Cancer", "Either", "XRay", "Dyspnoea"]
    net = BayesNet.read_bif(reference / "networks" / "asia.bif")
    for (v, p), own in zip(published.items(), ours, strict=True):
        assert net.posterior([v]).values[0] == pytest.approx(p, abs=5e-7)
        assert float(net.query(f"P({v}=yes)")) == pytest.approx(p, abs=5e-7)
        assert classic_net("asia").posterior([own]).values[0] == pytest.approx(p, abs=5e-7)


@pytest.mark.parametrize(
    ("name", "text", "published"),
    [
        ("burglary", "P(Burglary | JohnCalls, MaryCalls)", 0.284),
        ("sprinkler", "P(Rain | WetGrass)", 0.708),
        ("sprinkler", "P(Sprinkler | WetGrass)", 0.430),
        ("dog", "P(FamilyOut | LightOn, ¬HearBark)", 0.5006),
    ],
)
def test_textbook_answers(name, text, published):
    answer = classic_net(name).query(text)
    assert isinstance(answer.value, Fraction) and answer.steps
    assert float(answer) == pytest.approx(published, abs=5e-4)


def test_a_query_with_or_and_not_matches_the_whole_joint():
    net, text = random_net(3, zeros=0), "P(v1=s0 or not v5=s0, v6 | v2=s0)"
    assert net.query(text).values == pytest.approx(net.joint().query(text).values)


def test_two_thousand_observed_children():
    net = star(2000)
    seen = {f"x{i}": YES_NO[i >= 1000] for i in range(2000)}  # each half alone would underflow
    assert net.posterior(["C"], seen).values == pytest.approx([0.3, 0.7])
    assert net.log_probability(seen) == pytest.approx(1000 * log(0.09))
    answer = net.query(f"P(C=a | {', '.join(f'{v}={s}' for v, s in seen.items())})")
    assert float(answer) == pytest.approx(0.3)
    assert "x1999=no" in answer.text and "2,000" in answer.steps[0].text


def test_one_certain_clue_outweighs_two_thousand_likely_ones():
    net = star(2000, extra=[Table({"C": ["a", "b"], "z": YES_NO}, [[0, 1], [1, 0]], ["C"])])
    seen = dict.fromkeys(list(net)[1:], "yes")
    assert net.posterior(["C"], seen).values.tolist() == [0, 1]


def test_impossible_evidence_is_noticed_even_far_from_the_question():
    with pytest.raises(LabError, match=r"probability zero.*undefined"):
        classic_net("asia").posterior(["Asia"], {"Cancer": "yes", "Either": "no"})


def test_states_are_names_and_tables_may_come_in_any_arrangement():
    a = Table({"A": ["2", "1"]}, [0.9, 0.1])
    b = Table({"B": YES_NO, "A": ["1", "2"]}, [[0.8, 0.3], [0.2, 0.7]], ["A"])
    net = BayesNet([b, a])
    assert float(net.query("P(A=1)")) == pytest.approx(0.1)
    assert net.posterior(["B"], {"A": 1}).values == pytest.approx([0.8, 0.2])


def test_too_large_a_question_is_refused_with_its_count():
    with pytest.raises(LabError, match="1,099,511,627,776 cells"):
        star(40).posterior([f"x{i}" for i in range(40)])
    roots = [f"r{i}" for i in range(40)]
    pairs = [
        Table({a: YES_NO, b: YES_NO, a + b: YES_NO}, np.full(8, 0.5), [a, b])
        for a, b in combinations(roots, 2)
    ]
    net = BayesNet([*(Table({r: YES_NO}, [0.5, 0.5]) for r in roots), *pairs])
    with pytest.raises(LabError, match="1,099,511,627,776 cells"):
        net.posterior(["r0"], {v: "yes" for v in net if v not in roots})


def test_bad_nets_and_names_are_explained():
    half = np.full(4, 0.5)
    with pytest.raises(LabError, match="A → B → A"):
        BayesNet([Table({"A": YES_NO, "B": YES_NO}, half, [given]) for given in "BA"])
    with pytest.raises(LabError, match=r"P\(B \| A=no\) sums to 1.1"):
        rows = [[0.5, 0.5], [0.5, 0.6]]
        BayesNet([Table({"A": YES_NO}, half[:2]), Table({"A": YES_NO, "B": YES_NO}, rows, ["A"])])
    with pytest.raises(LabError, match="Did you mean Smoker"):
        classic_net("asia").posterior(["Smokr"])


def test_explaining_away_is_claimed_only_when_it_happens():
    net = classic_net("burglary")
    case = beliefs(net, {"Alarm": "yes", "Earthquake": "yes"}).explained_away
    assert (case.cause, case.rival, case.effect) == ("Burglary", "Earthquake", "Alarm")
    assert (case.prior, case.raised, case.lowered) == pytest.approx(
        (0.001, 0.37355, 0.00327), abs=1e-5
    )
    assert beliefs(net, {"Earthquake": "yes"}).explained_away is None
    assert beliefs(net, {"Alarm": "yes", "Earthquake": "no"}).explained_away is None


@pytest.mark.parametrize("seed", range(25))
def test_d_separation_agrees_with_networkx_and_shows_real_paths(seed):
    net, rng = random_net(seed, 10), np.random.default_rng(seed)
    graph = nx.DiGraph(net.children)
    for _ in range(20):
        names = [f"v{i}" for i in rng.permutation(10)]
        a, b, c = np.cumsum([rng.integers(1, 3), rng.integers(1, 3), rng.integers(0, 5)])
        xs, ys, given = names[:a], names[a:b], names[b:c]
        expected = nx.is_d_separator(graph, set(xs), set(ys), set(given))
        result = net.separation(xs, ys, given)
        assert net.d_separated(xs, ys, given=given) == result.separated == expected
        assert expected or not result.paths[0].blockers
        for path in result.paths:
            route = path.variables
            assert route[0] in xs and route[-1] in ys and len(set(route)) == len(route)
            assert all(graph.has_edge(u, v) or graph.has_edge(v, u) for u, v in pairwise(route))


def test_a_path_says_what_blocks_or_opens_it():
    net = classic_net("burglary")
    (blocked,) = net.separation(["Burglary"], ["Earthquake"]).paths
    (opened,) = net.separation(["Burglary"], ["Earthquake"], ["MaryCalls"]).paths
    assert blocked.text == "Burglary → Alarm ← Earthquake"
    assert [junction.variable for junction in blocked.blockers] == ["Alarm"]
    assert "descendant MaryCalls" in opened.reason and not opened.blockers
