"""GD against SGD on the logistic loss of the chosen data."""

from engine.classify.studies.race import race
from engine.figures.optimization.race import race_chart
from engine.optimize import Solver
from ui import controls
from ui.cache import compute
from ui.data_picker import choose_data
from ui.layout import facts, maths, more, panel, say, show


def draw() -> None:
    data = choose_data("gaussians")
    with panel():
        step = controls.ladder("Step", "step", [0.01, 0.03, 0.1, 0.3, 1.0], 0.1)
        epochs = controls.slider("Epochs", "epochs", 1, 100, 20)
    with more():
        seed = controls.seed()

    solvers = {"GD": Solver.gd(step, epochs), "SGD": Solver.sgd(step, epochs, seed=seed)}
    result = compute(race, data, solvers)

    show(race_chart(result))
    gd, sgd = (run.losses[-1] for run in result.runs.values())
    facts(gd_loss=gd, sgd_loss=sgd)
    say(f"After {epochs} epochs, GD's loss is **{gd:.4f}** and SGD's is **{sgd:.4f}**.")
    maths(r"$$w \leftarrow w - \alpha \, (\sigma(w^\top x_i) - y_i) \, x_i$$")
