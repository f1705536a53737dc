"""How much training a page may ask for. Scripts that use the estimators are not limited.

Work is counted from the sizes alone, so a request gets the same answer on every machine.
"""

from engine.errors import LabError
from engine.optimize.optimum import default_solver
from engine.optimize.risk import Risk
from engine.optimize.solver import Solver

MOST_WORK = 30e9  # a unit is about a nanosecond on a laptop, so this is half a minute
NEWTON_STEPS = 30  # a linear model has stopped by then
OPTIMUM_PASSES = 150  # over the data, on a hard problem


def check_budget(risk: Risk, solver: Solver | None, runs: int = 1) -> None:
    """Refuse `runs` runs of `solver` if they are too much work. None is the default fit."""
    excess = runs * work(risk, solver) / MOST_WORK
    if excess <= 1:
        return
    remedies = ["fewer rows", "fewer features"]
    if risk.hidden:
        remedies.insert(0, "fewer hidden units")
    if solver and solver.rule == "newton":
        remedies.insert(0, "a solver other than Newton's")
    elif solver and solver.epochs >= excess:
        remedies.insert(0, f"at most {int(solver.epochs / excess):,} epochs")
    raise LabError(
        f"Training {risk.size:,} weights on {risk.n:,} rows this way would take about "
        f"{excess * MOST_WORK / 1e9:,.0f} seconds, and the limit is {MOST_WORK / 1e9:.0f}. "
        f"Use {', '.join(remedies[:-1])} or {remedies[-1]}."
    )


def work(risk: Risk, solver: Solver | None) -> float:
    """The cost of one run. The constants are measured."""
    solver = solver or default_solver(risk)
    one_pass = risk.n * (20 + 8 * (sum(risk.hidden) + risk.outputs) + 0.4 * risk.size)
    if solver is None:
        return OPTIMUM_PASSES * one_pass
    if solver.rule == "newton":
        hessian = 2 * risk.size * one_pass if risk.hidden else risk.n * risk.size**2 / 20
        steps = solver.epochs if risk.hidden else min(solver.epochs, NEWTON_STEPS)
        return steps * (5 * one_pass + hessian + risk.size**3 / 5)
    updates = -(-risk.n // (solver.batch_size or risk.n))
    one_update = 50 + risk.size if solver.adaptive else 20 + 0.4 * risk.size
    return solver.epochs * (one_pass + updates * one_update)
