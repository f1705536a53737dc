"""The experiments behind the Optimization page, against worked examples and theory."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from engine.classify.studies import step_size, why_sgd
from engine.classify.studies.check import Recipe, check_numbers, follow
from engine.classify.studies.one_update import open_update, typed_problem
from engine.classify.studies.pasted import read_numbers, read_rows
from engine.classify.studies.problem import logistic_problem
from engine.classify.studies.race import COSTS, race
from engine.classify.studies.rates import DECAYING, FIXED, GD, rates
from engine.data import DATASETS, Dataset, load_dataset
from engine.errors import LabError
from engine.optimize import Solver, minimize
from engine.optimize.cost import step_costs
from engine.optimize.schedules import Schedule
from engine.optimize.update import one_update

EIGHT = load_dataset("eight-rows")
GAUSSIANS = load_dataset("gaussians")


def test_the_spam_update():
    update = open_update(typed_problem()).logistic
    assert update.scalar == 0.5
    assert update.after == pytest.approx([0.05, 0.05, 0, 0.001875, 4])
    assert update.new_score == pytest.approx(320.1, abs=1e-3)
    gentle = one_update([1, 0, 0.0375, 80], 1, step=0.001)
    assert [gentle.new_score, gentle.new_probability] == pytest.approx([3.201, 0.9609], abs=5e-5)


def test_both_label_codings_spell_the_same_update():
    update = one_update([2.0], -1, [0.5, 0.25])
    binary, signed = ([line.arithmetic for line in update.working(flag)] for flag in (False, True))
    assert binary[1:4] == ["0.5×1 + 0.25×2 = 1", "σ(1) = 0.731059", "0 − 0.731059 = −0.731059"]
    assert signed[3] == "(−1) × (1 − 0.268941) = −0.731059"
    assert binary[4:] == signed[4:]


@pytest.mark.parametrize(("label", "w", "scalar"), [(1, 0, 1), (0, 0, -1), (1, 1, 0), (0, 1, -1)])
def test_the_perceptron_counts_a_zero_score_as_a_mistake(label, w, scalar):
    assert one_update([2], label, [0, w], loss="perceptron").scalar == scalar


@pytest.mark.parametrize("sampling", ["in-order", "shuffle", "replace"])
def test_an_opened_update_is_the_one_that_training_makes(sampling):
    problem = logistic_problem(replace(EIGHT, weights=np.arange(1.0, 9)))
    run = minimize(problem.risk, Solver.sgd(0.5, 3, sampling=sampling, seed=4))
    assert open_update(problem, 19, 0.5, "", sampling, 4).logistic.after == pytest.approx(
        run.thetas[19]
    )


@pytest.mark.parametrize(
    "text",
    ["", "1", "a, b", "1, 2\n", "1, 1\n1, 2, 1", "a, b\n1, 2, 1", "nan, 1", "1e999, 1", "1/0, 1"],
)
def test_bad_rows_get_a_message(text):
    with pytest.raises(LabError):
        read_rows(text)


def test_numbers_can_be_pasted_from_a_notebook():
    text = "w = array([-1.5e-02,  .25, np.float64(3.), −1/8], dtype=float32)"
    assert read_numbers(text).values.tolist() == [-0.015, 0.25, 3, -0.125]


@pytest.mark.parametrize(("multiple", "arrival"), [(1.0, 48), (2.5, 43), (3.0, None)])
def test_steps_on_the_eight_rows(multiple, arrival):
    problem = logistic_problem(EIGHT)
    assert [problem.risk.smoothness, problem.lowest] == pytest.approx(
        [0.327254, 0.562335], abs=1e-6
    )
    trial = step_size.trial(step_size.sweep(problem), multiple)
    assert trial.arrival == arrival
    assert trial.sweep.statuses[0] == "out-of-steps"
    assert trial.sweep.statuses[-1] == "oscillating"


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize("name", DATASETS)
def test_the_default_gd_step_descends_on_every_built_in_set(name, standardize):
    risk = logistic_problem(load_dataset(name, standardize=standardize)).risk
    run = minimize(risk, Solver.gd())
    assert (np.diff(run.losses) < 1e-12).all()
    assert run.status not in ("oscillating", "diverged")


@pytest.mark.parametrize("cost", COSTS)
def test_sgd_gets_ahead_within_the_first_step_of_gd(cost):
    result = race(logistic_problem(GAUSSIANS), {"GD": Solver.gd(), "SGD": Solver.sgd()}, cost)
    assert result.runs["SGD"].epochs[result.overtaking("SGD", "GD")] < 0.5
    for name, run in result.runs.items():
        assert result.at[name][[0, -1]].tolist() == [0, len(run.thetas) - 1]
    assert ("seconds" in result.numbers()) == (cost == "seconds")


def test_the_rates_follow_theory_and_gd_overtakes():
    result = rates(logistic_problem(GAUSSIANS, 0.1), multiple=0.03, seeds=12)
    assert (result.curves[GD].mean <= result.curves[GD].theory + 1e-14).all()
    for name in (FIXED, DECAYING):
        curve = result.curves[name]
        assert np.mean(curve.mean[-20:] / curve.theory[-20:]) == pytest.approx(1, abs=0.3)
    assert 1 < result.crossover < 100
    with pytest.raises(LabError, match="L2"):
        rates(logistic_problem(load_dataset("separable")))


@pytest.mark.parametrize("name", ["wine", "breast-cancer", "digits"])
def test_the_decaying_step_follows_theory_on_unbalanced_classes(name):
    curve = rates(logistic_problem(load_dataset(name), 0.01, small=True)).curves[DECAYING]
    assert curve.mean[-1] < 3 * curve.theory[-1]


def test_a_gd_step_costs_n_times_an_sgd_step():
    table = step_costs(300, 2).table
    assert (table["GD"] == table["rows"] * table["SGD"]).all()
    assert (table["SGD"] == 2 * (table["features"] + 1)).all()


@pytest.mark.parametrize(
    ("p", "holds"), [(0, False), (0.5, False), (0.51, True), (1, True), (1.1, False)]
)
def test_robbins_monro(p, holds):
    schedule = Schedule(3.0, p)
    assert (np.isinf(schedule.total) and np.isfinite(schedule.total_of_squares)) == holds


def test_the_squares_of_c_over_t_sum_to_basel():
    assert Schedule(2, 1).total_of_squares == pytest.approx(4 * np.pi**2 / 6)
    assert np.ravel(Schedule(2, 1).partial_sums(np.array([2]))).tolist() == [3, 5]


def test_cross_validation_picks_neither_extreme():
    result = step_size.validate_step(GAUSSIANS)
    assert 0 < result.chosen < len(result.steps) - 1


def test_condition_numbers_match_numpy_and_ignore_a_repeated_column():
    data = load_dataset("iris", standardize=False)
    result = step_size.compare_scaling(data)
    for name, X in zip(result.runs, (data.X, load_dataset("iris").X), strict=True):
        assert result.condition(name) == pytest.approx(np.linalg.cond(np.c_[np.ones(150), X]) ** 2)
    twice = Dataset.from_points(np.c_[EIGHT.X, EIGHT.X, np.ones(8)], EIGHT.y)
    assert step_size.compare_scaling(twice).condition("Standardised") == pytest.approx(2)


def test_row_gradients_average_to_the_full_one_and_batches_follow_theory():
    data = replace(GAUSSIANS, weights=np.random.default_rng(0).uniform(1, 3, len(GAUSSIANS.y)))
    gradients = why_sgd.row_gradients(logistic_problem(data, 0.1), updates=2)
    assert gradients.running_means[-1] == pytest.approx(gradients.full)
    table = why_sgd.batch_variance(gradients).table
    for name in ("random draws", "no repeats"):
        assert table[name].to_numpy() == pytest.approx(table[f"{name}, theory"], rel=0.4, abs=1e-12)


def test_random_draws_miss_one_row_in_e():
    result = why_sgd.visits(20_000)
    assert result.missed == pytest.approx((np.exp(-1), np.exp(-1)), abs=0.01)
    assert (result.counts["shuffle"][-1] == 1).all()


@pytest.mark.parametrize(
    ("recipe", "answer", "wrong", "slip"),
    [
        (Recipe(), "-0.015605, 0.234395", None, ""),
        (Recipe(), "-0.016, 0.23", None, ""),
        (Recipe("gradient", 0), "0, -1/8", None, ""),
        (Recipe("weights", 8, 0.5, True), "-0.131430, 0.361342", None, ""),
        (Recipe(), "-0.015605, 0.234495", 1, ""),
        (Recipe("gradient", 0), "0, 0", 1, ""),
        (Recipe("gradient", 0), "0, 0.125", 1, "Sign"),
        (Recipe("gradient", 0), "0, -1", 1, "Sum for mean"),
        (Recipe("gradient", 0), "0.5, 0", 0, "±1 labels into"),
        (Recipe("gradient", 0), "-0.25, -0.1875", 0, "0/1 labels into"),
        (Recipe("gradient", 0), "-0.125", 0, "Missing intercept"),
        (Recipe("gradient", 0), "-0.125, 0", 0, "comes last"),
        (Recipe("gradient", 0), "0, -0.25", 1, "standardised"),
        (Recipe(), "-0.9242, 1.0758", 0, "Sum for mean"),
        (Recipe(), "0, 0.234395", 0, "Missing intercept"),
        (Recipe(), "0, 0.125", 0, "after 1 update,"),
        (Recipe("weights", 1), "0, 0.04625", 1, "step of 0.37"),
        (Recipe(), "-0.003905, 0.121095", 0, "step of 0.5"),
    ],
)
def test_checking_work_on_the_eight_rows(recipe, answer, wrong, slip):
    marked = check_numbers(EIGHT, logistic_problem(EIGHT), recipe, answer)
    assert marked.wrong == wrong
    assert slip in " ".join(marked.causes)


def test_the_checker_agrees_with_training_on_weighted_rows():
    frame = pd.DataFrame({"a": [0.5, 1, 2, 4], "y": [0, 1, 0, 1], "n": [3, 1, 2, 5]})
    data = Dataset.from_frame(frame, "y", roles={"n": "weight"})
    for stochastic, solver in ((False, Solver.gd(0.3, 8)), (True, Solver(0.3, 2, 1))):
        run = minimize(logistic_problem(data, 0.2).risk, solver)
        recipe = Recipe("weights", 8, 0.3, stochastic, 0.2)
        assert follow(logistic_problem(data), recipe) == pytest.approx(run.thetas[-1])
