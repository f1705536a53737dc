"""Choosing the step: by the curvature L, by a schedule, by cross-validation, and after scaling."""

from math import isfinite

from engine.classify.studies import step_size as study
from engine.figures.optimization import step_size as figures
from ui import controls, solver_controls
from ui.cache import compute
from ui.data_picker import choose_data
from ui.layout import choose_part, facts, maths, more, panel, show
from ui.views.optimization.problem import conclude, penalty, pose

PARTS = {
    "sweep": "Sweep",
    "schedule": "Decay",
    "validate": "Cross-validation",
    "scaling": "Standardising",
}
MATHS = r"""
The logistic loss curves most at $w = 0$, so no curvature exceeds

$$L = \frac{\lambda_{\max}(X^\top X)}{4N} + \lambda,$$

where $X$ includes the column of ones and $\lambda$ is the L2 penalty. A step of $1/L$ always lowers
the loss, but it is not the limit. On a quadratic the limit is $2/L$, and this loss is flatter near
its minimum, so it bears more. Its gradients are bounded: with no penalty, too large a step
oscillates and never overflows.

SGD is sure to converge if $\sum_t \alpha_t = \infty$, so that it can travel any distance, and
$\sum_t \alpha_t^2 < \infty$, so that the noise dies down (Robbins and Monro, 1951). For
$\alpha_t = c/t^p$ both hold when $\frac12 < p \le 1$. These conditions are enough, not necessary.

The condition number $\kappa$ is the largest curvature over the smallest. The steepest direction
limits the step and the flattest sets the pace, so GD needs of the order of $\kappa$ updates.
"""


def draw() -> None:
    shown = choose_part(PARTS)
    {"sweep": _sweep, "schedule": _schedule, "validate": _validate, "scaling": _scaling}[shown]()
    maths(MATHS)


def _multiple(label: str, default: float) -> float:
    return controls.ladder(label, "multiple", study.MULTIPLES, default)


def _updates() -> int:
    return controls.ladder("Updates", "updates", [10, 30, 100, 300, 1000], 100)


def _sweep() -> None:
    data = choose_data("eight-rows")
    with panel():
        multiple, updates, l2 = _multiple("Step, times 1/L", 2.5), _updates(), penalty()

    problem = pose(data, l2, small=True)
    result = compute(study.trial, compute(study.sweep, problem, updates), multiple)
    show(figures.trial_chart(result))
    L, run = problem.risk.smoothness, result.run
    intercept, *_, slope = problem.best.thetas[-1]
    facts(L=L, arrival=result.arrival, lowest=problem.lowest, status=run.status.label)
    facts(intercept=intercept, slope=slope, end_slope=run.thetas[-1][-1], gap=result.gaps[-1])
    lowest = "the lowest loss found" if problem.risk.lacks_minimum else "the minimum"
    when = f"takes **{result.arrival}** updates to come" if result.arrival else "has yet to come"
    when = "starts" if result.arrival == 0 else when
    finding = (
        f"Here **L = {L:.6g}**, so the step is {multiple / L:.4g}. GD {when} within 10⁻⁶ of "
        f"{lowest}, J\\* = {problem.lowest:.6g}."
    )
    conclude(problem, finding, solver_controls.endings({"GD": run}))


def _schedule() -> None:
    data = choose_data("gaussians")
    with panel():
        multiple, p = _multiple("First step c, times 1/L", 2.0), solver_controls.decay(0.6)
        epochs = controls.ladder("Epochs", "epochs", [1, 10, 30, 100, 300, 1000], 100)
    with more():
        l2, seed = penalty(), controls.seed()

    problem = pose(data, l2, small=True)
    result = compute(study.compare_schedules, problem, multiple, p, epochs, seed)
    show(figures.schedule_chart(result))
    schedule, ends = result.schedule, [gaps[-1] for gaps in result.gaps.values()]
    facts(total=schedule.total, constant_gap=ends[0], decaying_gap=ends[-1])
    if isfinite(schedule.total):
        verdict = f"**The first condition fails:** the steps add up to only {schedule.total:.3g}, "
        verdict += "so SGD may stop short of the minimum."
    elif isfinite(schedule.total_of_squares):
        verdict = "**Both Robbins–Monro conditions hold:** Σα is infinite and Σα² is finite."
    else:
        verdict = "**The second condition fails:** Σα² is infinite, so "
        verdict += "this theorem promises nothing." if p else "the noise never dies down."
    finding = f"The step is $\\alpha_t = c / t^{{{p:g}}}$ with c = {schedule.c:.3g}. {verdict}"
    conclude(problem, finding, solver_controls.endings(result.runs))


def _validate() -> None:
    data = choose_data("gaussians")
    with panel():
        rows = controls.ladder("Rows in the subsample", "rows", [30, 100, 200, 500, 2000], 200)
        folds = controls.slider("Folds", "folds", 2, 10, 3)
        epochs = controls.ladder("Epochs for each try", "tries", [1, 3, 10, 30], 3)
    with more():
        l2, seed = penalty(), controls.seed()

    result = compute(study.validate_step, data, rows, folds, epochs, l2, seed)
    show(figures.validation_chart(result))
    k, risk = result.chosen, result.problem.risk
    facts(step=result.steps[k], multiple=study.CANDIDATES[k])
    edge = " That is the end of the range tried." * (k in (0, len(result.steps) - 1))
    conclude(
        result.problem,
        f"On {risk.n:,} rows, {folds}-fold cross-validation picks a step of "
        f"**{result.steps[k]:.3g}**, which is {study.CANDIDATES[k]:.3g}/L. Its held-out loss is "
        f"{result.losses[:, k].mean():.4g}.{edge}",
    )


def _scaling() -> None:
    data = choose_data("spam")
    with panel():
        updates = _updates()

    result = compute(study.compare_scaling, data, updates)
    show(figures.scaling_chart(result))
    before, after = map(result.condition, result.runs)
    raw, scaled = (run.losses[-1] for run in result.runs.values())
    facts(raw_condition=before, condition=after, raw_loss=raw, loss=scaled)
    rounded = [f"{float(f'{kappa:.3g}'):,.15g}" for kappa in (before, after)]
    finding = (
        f"Standardising takes the condition number from **{rounded[0]}** to **{rounded[1]}**. "
        f"After {updates:,} updates the loss is {raw:.4g} without it and {scaled:.4g} with it."
    )
    conclude(result.problem, finding, solver_controls.endings(result.runs))
