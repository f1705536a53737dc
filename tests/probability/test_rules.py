"""The rules, independence and densities, against known answers and SciPy."""

from fractions import Fraction as F
from itertools import combinations, permutations

import numpy as np
import pytest
from scipy import stats

from engine.errors import LabError
from engine.probability.densities import shrink_interval, slice_gaussian
from engine.probability.events import Is
from engine.probability.independence import independence
from engine.probability.rules import bayes_rule, chain_rule, compare_groups, decide
from engine.probability.table import Table
from engine.probability.worked import screening, worked_example

SICK, POSITIVE = Is("Disease", "true"), Is("Test", "positive")


@pytest.mark.parametrize("name", ["grades", "xor", "berkeley"])
def test_the_chain_rule_rebuilds_the_joint_in_every_order(name):
    joint = worked_example(name)
    for order in permutations(joint.variables):
        assert (chain_rule(joint, order).product.values == joint.values).all()


def test_the_chain_rule_passes_through_undefined_conditionals():
    joint = Table({"A": "ab", "B": "xy"}, [0, 0, "1/3", "2/3"])
    assert chain_rule(joint, ["A", "B"]).product.values.tolist() == joint.values.tolist()


def test_bayes_rule_on_a_rare_disease():
    rule = bayes_rule(screening(0.01, 0.9, 0.05), SICK, POSITIVE)
    assert (rule.evidence, rule.posterior) == (F("0.0585"), F(2, 13))
    with pytest.raises(LabError, match="undefined"):
        bayes_rule(screening(0.01, 0, 0), SICK, POSITIVE)
    with pytest.raises(LabError, match="no evidence can change it"):
        bayes_rule(screening(1, 0.9, 0.05), SICK, POSITIVE)


def test_a_table_classifies_with_evidence_missing():
    result = decide(worked_example("grades"), "Grade", ["Weather"])
    assert list(result.errors.values()) == [F("0.5"), F("0.38"), F("0.2"), F("0.2")]
    assert result.chosen.tolist() == [[False, True], [True, False]]


def test_simpsons_paradox_at_berkeley():
    groups = (Is("Gender", "Male"), Is("Gender", "Female"))
    result = compare_groups(worked_example("berkeley"), Is("Admit", "Admitted"), groups, "Dept")
    assert list(result.overall) == [F(1198, 2691), F(557, 1835)]
    assert (result.leads, result.reversed) == ([2, 4], True)
    assert list((result.within * result.shares).sum(axis=1)) == list(result.overall)


@pytest.mark.parametrize("convert", [lambda table: table, Table.as_floats])
def test_neither_kind_of_independence_implies_the_other(convert):
    xor, grades = convert(worked_example("xor")), convert(worked_example("grades"))
    assert all(independence(xor, [a], [b]).worst is None for a, b in combinations("XYZ", 2))
    assert independence(xor, ["X", "Y"], ["Z"]).worst
    assert independence(xor, ["X"], ["Y"], ["Z"]).worst
    assert independence(grades, ["Grade"], ["Weather"]).worst
    assert independence(grades, ["Grade"], ["Weather"], ["Effort"]).worst is None
    with pytest.raises(LabError, match="only one"):
        independence(xor, ["X"], ["X"])


def test_a_typed_table_is_judged_exactly():
    tiny = F(1, 10**20)
    table = Table({"A": "ab", "B": "xy"}, [F(1, 4) + s * tiny for s in (1, -1, -1, 1)])
    result = independence(table, ["A"], ["B"])
    assert result.worst and result.test is None


def test_counts_get_pearsons_test():
    table = worked_example("berkeley")
    counts = table.counts.astype(int)
    overall = independence(table, ["Gender"], ["Admit"]).test
    assert overall.p_value == pytest.approx(
        stats.chi2_contingency(counts.sum(axis=2), correction=False).pvalue, rel=1e-9, abs=0
    )
    within = independence(table, ["Gender"], ["Admit"], ["Dept"]).test
    parts = [stats.chi2_contingency(counts[..., d], correction=False).statistic for d in range(6)]
    assert (within.statistic, within.freedom) == (pytest.approx(sum(parts)), 6)


def test_small_counts_are_shuffled_and_agree_with_fisher():
    test = independence(worked_example("eight-rows"), ["x"], ["y"]).test
    assert test.shuffled
    assert test.p_value == pytest.approx(stats.fisher_exact([[3, 1], [1, 3]]).pvalue, abs=0.03)


@pytest.mark.parametrize(
    ("shape", "oracle"),
    [("gaussian", stats.norm), ("uniform", stats.uniform), ("exponential", stats.expon)],
)
def test_an_interval_has_the_area_under_the_density(shape, oracle):
    result, known = shrink_interval(shape, 0.3, 0.2, 0.6), oracle(scale=0.3)
    assert result.probabilities[0] == pytest.approx(known.cdf(0.5) - known.cdf(-0.1))
    assert result.probabilities[-1] == 0
    assert result.centre_density == pytest.approx(known.pdf(0.2))
    assert np.trapezoid(result.density, result.x) == pytest.approx(1, abs=1e-3)


def test_a_conditional_is_a_rescaled_slice_of_the_joint():
    result = slice_gaussian(-0.6, 1.0, sd_x=0.8, sd_y=1.2)
    known = stats.multivariate_normal(cov=[[0.64, -0.576], [-0.576, 1.44]])
    assert result.joint == pytest.approx(known.pdf(np.dstack(np.meshgrid(*[result.grid] * 2))))
    cut = known.pdf([(1.0, y) for y in result.grid])
    assert result.conditionals[0] == pytest.approx(cut / stats.norm(scale=0.8).pdf(1.0))
