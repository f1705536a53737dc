"""GD against SGD on the logistic loss of the chosen data: the race, the rates and the cost."""

from engine.classify.studies.race import COSTS, Race, race
from engine.classify.studies.rates import DECAYING, FIXED, GD, rates
from engine.data import Dataset
from engine.data.names import counted
from engine.figures.optimization.race import race_chart
from engine.figures.optimization.rates import cost_chart, rates_chart
from engine.optimize import Solver, Status
from engine.optimize.cost import products, step_costs
from ui import controls, solver_controls
from ui.cache import compute
from ui.data_picker import choose_data
from ui.layout import choose_part, facts, maths, more, panel, say, show
from ui.views.optimization.problem import conclude, penalty, pose

MATHS = r"""
The loss is $J(w) = \frac1N \sum_i \ell_i(w) + \frac\lambda2 \lVert w \rVert^2$, with the intercept
left out of the penalty. Row $i$ has the gradient $\nabla \ell_i = (\sigma(w^\top x_i) - y_i)\,x_i$.
Each solver starts at zero and repeats

$$w \gets w - \alpha_t \Big( \frac{1}{|B|} \sum_{i \in B} \nabla \ell_i(w) + \lambda w \Big).$$

The batch $B$ is every row for GD, at a cost of $O(ND)$, and one row for SGD, at $O(D)$. An epoch
is $N$ gradient evaluations.

If the curvature lies between $\mu > 0$ and $L$, GD at step $1/L$ shrinks the gap by $1 - \mu/L$ or
better each time, so it needs $O(\log 1/\varepsilon)$ updates. SGD needs $O(1/\varepsilon)$, and a
decaying step. With a fixed step it settles near $\alpha \sigma^2 / 4$, where $\sigma^2$ is the
total variance of a row's gradient. Both rates need strong convexity, $\mu > 0$. The dashed lines
take $\mu$ and $\sigma^2$ at the optimum, and describe the late part of a run with random draws.
The step $c/t$ is held to $1/L$ at most.
"""


def draw() -> None:
    data = choose_data("gaussians")
    shown = choose_part({"race": "Race", "rates": "Long run", "cost": "Cost per step"})
    {"race": _race, "rates": _rates, "cost": _cost}[shown](data)
    maths(MATHS)


def _race(data: Dataset) -> None:
    with panel():
        cost = controls.menu("Count the cost in", "cost", COSTS)
        usual = 20 if len(data.y) <= 20_000 else 5
        epochs = controls.ladder("Epochs", "epochs", [1, 2, 5, 10, 20, 50, 100, 300, 1000], usual)
        sizes = [2, 4, 8, 16, 32, 64, 128, 256]
        batch = controls.ladder("Mini-batch size", "batch", sizes, 16 if len(data.y) > 32 else 2)
        sampling = solver_controls.sampling()
    with more():
        rungs = [0.0, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0]
        step = controls.ladder(
            "One step for all", "step", rungs, 0.0, format_func=lambda v: f"{v:g}" if v else "safe"
        )
        decay, l2, seed = solver_controls.decay(), penalty(), controls.seed()

    problem = pose(data, l2)
    solvers = {"GD": Solver.gd(step or None, epochs)} | {
        name: Solver.sgd(step or None, epochs, size, sampling, decay, seed=seed)
        for name, size in (("Mini-batch", batch), ("SGD", 1))
    }
    result = compute(race, problem, solvers, cost)
    show(race_chart(result), seconds=7)
    gd, sgd = result.runs["GD"], result.runs["SGD"]
    facts(gd_loss=gd.losses[-1], sgd_loss=sgd.losses[-1], rows=problem.risk.n)
    facts(gd_slope=gd.thetas[-1][-1], gd_status=gd.status.label)
    conclude(problem, _early_lead(result), solver_controls.endings(result.runs))


def _early_lead(result: Race) -> str:
    gd, sgd, n = result.runs["GD"], result.runs["SGD"], result.problem.risk.n
    end = f"Final loss: GD {gd.losses[-1]:.4g}, SGD {sgd.losses[-1]:.4g}."
    end *= Status.DIVERGED not in (gd.status, sgd.status)
    k = result.overtaking("SGD", "GD")
    if k == 0:
        return f"GD's first step overshoots, and raises the loss. {end}"
    if k is None or sgd.evaluations[k] >= n:
        return f"SGD was not seen to beat GD's first step within one epoch. {end}"
    facts(rows_needed=sgd.evaluations[k])
    seen = f"**After {counted(int(sgd.evaluations[k]), 'row')}, SGD had beaten GD's first step,**"
    return f"{seen} which reads all {n:,} rows. {end}"


def _rates(data: Dataset) -> None:
    with panel():
        epochs = controls.ladder("Epochs", "epochs", [1, 10, 30, 100, 300, 1000, 3000], 100)
        rungs = [0.003, 0.01, 0.03, 0.1, 0.3, 1.0]
        multiple = controls.ladder("SGD's fixed step, times 1/L", "multiple", rungs, 0.1)
        l2, sampling = penalty(0.01), solver_controls.sampling("replace")
    with more():
        seeds, seed = controls.slider("Seeds in the band", "seeds", 2, 20, 6), controls.seed()

    problem = pose(data, l2, small=True)
    result = compute(rates, problem, epochs, multiple, sampling, seeds, seed)
    show(rates_chart(result))
    gd, fixed, decaying = (result.curves[name].mean[-1] for name in (GD, FIXED, DECAYING))
    facts(crossover=result.crossover, floor=result.curves[FIXED].theory[-1])
    facts(gd_gap=gd, fixed_gap=fixed, decaying_gap=decaying)
    lead = "GD has not overtaken yet: give it more epochs."
    if result.crossover:
        lead = f"**GD leads from epoch {result.crossover:,} on.**"
    finding = (
        f"{lead} Bands span {seeds} seeds and dashes are theory, "
        f"with L = {result.L:.3g} and μ = {result.mu:.3g}."
    )
    runs = {name: curve.run for name, curve in result.curves.items()}
    conclude(problem, finding, solver_controls.endings(runs))


def _cost(data: Dataset) -> None:
    with panel():
        n = controls.number("Rows N", "rows", 2, 10**9, len(data.y), 100)
        d = controls.number("Features D", "features", 1, 10**6, len(data.columns), 1)
        timed = controls.switch("Time it on this computer", "timed")

    show(cost_chart(compute(step_costs, n, d, timed)))
    facts(gd_cost=products(n, d), sgd_cost=products(1, d), rows=n)
    say(
        f"One GD update takes **{products(n, d):,}** multiplications. One SGD update takes "
        f"**{products(1, d):,}**, whatever N is. So SGD makes {n:,} updates for the price of one."
        + " Timings use random rows, and skip sizes that would take long."
        * timed
    )
