"""What a model does when it is given no solver: a linear one goes to its best weights."""

from engine.errors import LabError
from engine.formulas.losses import LOSSES
from engine.optimize.risk import Risk
from engine.optimize.solver import Solver
from engine.optimize.trajectory import Trajectory


def default_solver(risk: Risk) -> Solver | None:
    """A solver that suits the model, or None if it can be fitted to the optimum."""
    if risk.hidden:
        epochs = min(max(100_000 // risk.n, 5), 500)
        return Solver.sgd(0.02, epochs, batch_size=16, rule="adam")
    return None if LOSSES[risk.loss].curvature else Solver.sgd(epochs=50)


def optimum(risk: Risk) -> Trajectory:
    """A path from zero to the minimum or, where there is none, far along the way down."""
    if default_solver(risk):
        raise LabError("Only logistic and softmax regression can be fitted to the optimum.")
    thetas, steps, seconds, _ = risk.best_path
    return Trajectory(risk, Solver.newton(int(steps[-1]) + 1), thetas, steps, seconds)
