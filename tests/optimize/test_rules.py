"""Each rule against the equations of its paper, and on every preset."""

import numpy as np
import pytest

from engine.formulas.rules import RULES
from engine.optimize import Risk, Solver, Surface, minimize
from engine.optimize.surface import PRESETS

STEP, BETA, EPSILON, UPDATES = 0.01, 0.9, 1e-8, 25


def heavy_ball(gradient, w):
    previous = w
    while True:
        w, previous = w - STEP * gradient(w) + BETA * (w - previous), w
        yield w


def accelerated(gradient, w):
    ahead = w
    while True:
        w, previous = ahead - STEP * gradient(ahead), w
        ahead = w + BETA * (w - previous)
        yield ahead


def from_history(direction):
    """A rule written as sums over all past gradients, where the lab keeps running memories."""

    def iterates(gradient, w):
        history = []
        while True:
            history.append(gradient(w))
            w = w - STEP * direction(np.array(history), np.arange(len(history))[::-1])
            yield w

    return iterates


def adam(G, age):
    mean, square = np.average(G, 0, BETA**age), np.average(G**2, 0, 0.999**age)
    return mean / (np.sqrt(square) + EPSILON)


PAPERS = {
    "plain": from_history(lambda G, age: G[-1]),
    "momentum": heavy_ball,
    "nesterov": accelerated,
    "adagrad": from_history(lambda G, age: G[-1] / (np.linalg.norm(G, axis=0) + EPSILON)),
    "rmsprop": from_history(lambda G, age: G[-1] / (np.sqrt(0.1 * 0.9**age @ G**2) + EPSILON)),
    "adam": from_history(adam),
}


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize(
    "objective",
    [Surface("x^2 + 3y^2 + sin(xy)"), Risk([[0], [1], [2], [3]], [0, 1, 0, 1], l2=0.1)],
    ids=["plain Python", "compiled"],
)
def test_rule_matches_its_paper(rule, objective):
    start = np.array([1.0, -2.0])
    paper = PAPERS[rule](objective.gradient, start)
    run = minimize(objective, Solver.gd(STEP, UPDATES, rule), start)
    assert run.thetas[1:] == pytest.approx(np.array([next(paper) for _ in range(UPDATES)]))


@pytest.mark.parametrize("rule", [*RULES, "newton"])
@pytest.mark.parametrize("name", PRESETS)
def test_every_rule_descends_every_preset(name, rule):
    preset = PRESETS[name]
    run = minimize(Surface(preset.formula), Solver.gd(None, 400, rule), preset.start)
    assert np.isfinite(run.thetas).all()
    if name in ("cap", "saddle"):
        assert run.status == "no-minimum"
        return
    assert run.status not in ("diverged", "no-minimum")
    if (name, rule) == ("kink", "newton"):  # there is no curvature to go by
        assert (np.diff(run.losses) <= 0).all()
        return
    lowest = run.losses[-20:].min()  # the true minimum is 0 on all the rest
    assert lowest < (0.2 if name in ("kink", "rosenbrock") else 0.01) * run.losses[0]
    assert run.status != "converged" or run.losses[-1] < 1e-6
    if rule in ("plain", "newton") and name not in ("kink", "rosenbrock"):
        assert run.status == "converged"


def test_noise_is_seeded_and_settles_at_the_predicted_floor():
    solver = Solver(0.1, 4000, noise=2.0)
    runs = [minimize(Surface("x^2"), solver, [1], checkpoints=4000) for _ in range(2)]
    assert np.array_equal(runs[0].thetas, runs[1].thetas)
    assert runs[0].losses[100:].mean() == pytest.approx(0.2**2 / (1 - 0.8**2), rel=0.15)
    assert runs[0].status == "noise-floor"
