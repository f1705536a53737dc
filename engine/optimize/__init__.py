"""Objectives, and the one `minimize` that runs any solver on any of them."""

from engine.optimize.diagnosis import Status
from engine.optimize.driver import minimize
from engine.optimize.objective import Objective
from engine.optimize.risk import Risk
from engine.optimize.solver import Solver
from engine.optimize.surface import Surface
from engine.optimize.trajectory import Trajectory

__all__ = ["Objective", "Risk", "Solver", "Status", "Surface", "Trajectory", "minimize"]
