"""The best weights of a linear model."""

from engine.optimize.driver import minimize
from engine.optimize.risk import Risk
from engine.optimize.solver import Solver
from engine.optimize.trajectory import Trajectory


def optimum(risk: Risk) -> Trajectory:
    """A path from zero to the minimum or, where there is none, far along the way down."""
    return minimize(risk, Solver.newton())
