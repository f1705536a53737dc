"""Controls and wording shared by the views that run a solver."""

from engine.optimize import Trajectory
from engine.optimize.diagnosis import Diagnosis
from ui import controls

RULES = {
    "plain": "Plain",
    "momentum": "Momentum",
    "nesterov": "Nesterov",
    "adagrad": "AdaGrad",
    "rmsprop": "RMSProp",
    "adam": "Adam",
}
SAMPLINGS = {"replace": "Random draws", "shuffle": "Shuffled", "in-order": "In file order"}


def sampling(default: str = "shuffle") -> str:
    return controls.menu("How rows are picked", "sampling", SAMPLINGS, default)


def decay(default: float = 0.0) -> float:
    hint = "Update t uses the step divided by t to this power. At 0 the step is constant."
    return controls.slider("Step decay p", "decay", 0.0, 1.5, default, 0.05, help=hint)


def endings(runs: dict[str, Trajectory]) -> str:
    """How each run ended and what to do, in Markdown, with the cause too if all ended alike."""
    alike: dict[Diagnosis, list[str]] = {}
    for name, run in runs.items():
        alike.setdefault(run.diagnosis, []).append(name)
    return " ".join(
        f"**{', '.join(names)}: {end.status.label}.** "
        + (end.advice if len(alike) > 1 else end.remedy)
        for end, names in alike.items()
    )
