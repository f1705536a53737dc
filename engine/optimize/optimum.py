"""The best weights of a linear model."""

from engine.errors import LabError
from engine.formulas.losses import LOSSES
from engine.optimize.risk import Risk
from engine.optimize.solver import Solver
from engine.optimize.trajectory import Trajectory


def optimum(risk: Risk) -> Trajectory:
    """A path from zero to the minimum or, where there is none, far along the way down."""
    if risk.hidden or not LOSSES[risk.loss].curvature:
        raise LabError("Only logistic and softmax regression can be fitted to the optimum.")
    thetas, steps, seconds = risk.best_path
    return Trajectory(risk, Solver.newton(int(steps[-1]) + 1), thetas, steps, seconds)
