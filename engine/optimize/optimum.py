"""What a model does when it is given no solver: a linear one goes to its best weights."""

from dataclasses import replace

import numpy as np

from engine.errors import LabError
from engine.formulas.losses import LOSSES
from engine.optimize.axes import moments
from engine.optimize.driver import minimize
from engine.optimize.risk import Risk
from engine.optimize.solver import Solver
from engine.optimize.trajectory import Trajectory


def default_fit(risk: Risk) -> Trajectory:
    solver = default_solver(risk)
    if solver is None:
        return optimum(risk)
    return _on_standard_columns(risk, solver) if risk.hidden else minimize(risk, solver)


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


def _on_standard_columns(risk: Risk, solver: Solver) -> Trajectory:
    """Train a network on standardised columns, and give its weights in the columns' own units."""
    centre, variance = moments(risk)
    if risk.sparse:  # centring would fill in the zeros
        centre, variance = np.zeros_like(centre), variance + centre**2
    scales = (variance > 0) / np.sqrt(np.where(variance > 0, variance + risk.l2, 1))
    X = risk.X * scales if risk.sparse else risk.X - centre
    if not risk.sparse:
        X *= scales
    standard = risk.on(X, risk.y, risk.frequencies, risk.l2)
    standard.layers(standard.penalty)[0][1][:] *= scales**2  # the penalty is on the raw weights
    start = risk.start(solver.seed)
    if risk.activation != "tanh":  # the others bend less, and often stall on a straight boundary
        for part in risk.layers(start)[0]:
            part *= 2
    run = minimize(standard, solver, start)
    b, W = risk.layers(run.thetas)[0]
    W *= scales
    b -= W @ centre
    return replace(run, objective=risk)
