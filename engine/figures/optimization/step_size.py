"""What the step does to a run."""

import numpy as np

from engine.classify.studies.step_size import (
    MULTIPLES,
    Scaling,
    Schedules,
    Sweep,
    Trial,
    Validation,
)
from engine.figures.chart import Chart, Panel, Spec, axis
from engine.figures.optimization.axes import log_axis
from engine.figures.optimization.terrain import loss_bands, loss_panel, path_on
from engine.figures.style import BLUE, GREEN, GREY, INK, ORANGE, PLUM, RED, VIOLET
from engine.figures.traces import dots, line, span, trail
from engine.optimize import Status

ENDINGS = {
    Status.OUT_OF_STEPS: (BLUE, "circle"),
    Status.CONVERGED: (GREEN, "square"),
    Status.OSCILLATING: (ORANGE, "diamond"),
    Status.DIVERGED: (RED, "x"),
    Status.NO_MINIMUM: (VIOLET, "triangle-down"),
}


def trial_chart(trial: Trial) -> Chart:
    problem, run = trial.sweep.problem, trial.run
    at = np.unique(np.ceil((len(run.updates) - 1) * np.linspace(0, 1, 56) ** 2).astype(int))
    best = None if problem.risk.lacks_minimum else problem.best.thetas[-1]
    ground = loss_panel(trial.map, best, path_on(trial.map.plane, run.thetas, at, RED))
    gaps = np.minimum(np.append(trial.gaps, trial.sweep.gaps), 1e4)
    heights = span(gaps, log=True)
    curve = trail(run.updates, trial.gaps, at, "", RED)
    updates = axis("updates", span([0, trial.sweep.updates], pad=0.03))
    steps = log_axis("step, times 1/L", span(MULTIPLES, log=True))
    return Chart(
        ground,
        Panel("Gap to the minimum, J − J*", updates, log_axis("", heights), curve),
        Panel(
            f"Gap after {trial.sweep.updates:,} updates",
            steps,
            log_axis("", heights),
            [line([trial.multiple] * 2, heights, "this step", RED, "dot"), *_ends(trial.sweep)],
        ),
        captions=[f"update {t:,}" for t in run.updates[at]],
        shapes=loss_bands(trial.map),
    )


def _ends(sweep: Sweep) -> list[Spec]:
    x, y = np.array(MULTIPLES), np.fmin(sweep.gaps, 1e4)
    traces = [line(x, y) | {"line": {"color": GREY, "width": 1}}]
    for status, look in ENDINGS.items():
        if (ended := np.array([s == status for s in sweep.statuses])).any():
            traces.append(dots(x[ended], y[ended], status.label, *look, 9))
    return traces


def schedule_chart(result: Schedules) -> Chart:
    t = max((run.updates for run in result.runs.values()), key=len)
    t = np.maximum(t, 1)
    schedule, across = result.schedule, log_axis("updates t", span(t, log=True))
    colour = PLUM if schedule.p else ORANGE
    curves = [
        line(run.updates[1:], result.gaps[name][1:], name, look)
        for (name, run), look in zip(result.runs.items(), (ORANGE, PLUM), strict=False)
    ]
    gaps = span(*(np.minimum(gap, 1e4) for gap in result.gaps.values()), log=True)
    panels = [Panel("SGD's gap J − J*", across, log_axis("", gaps), curves, 1.4)]
    limits = schedule.total, schedule.total_of_squares
    for name, sums, limit in zip(("Σ α", "Σ α²"), schedule.partial_sums(t), limits, strict=True):
        traces, finite = [line(t, sums, "", colour)], bool(np.isfinite(limit))
        if finite:
            traces.append(line(t[[0, -1]], [limit] * 2, "", GREY, "dash"))
        verdict = "✓" if finite == (name == "Σ α²") else "✗"
        title = f"{name} → {f'{limit:.3g}' if finite else '∞'} {verdict}"
        panels.append(Panel(title, across, axis("", span(0, sums, limit)), traces))
    return Chart(*panels)


def validation_chart(result: Validation) -> Chart:
    steps, mean, k = result.steps, result.losses.mean(axis=0), result.chosen
    heights = span(np.minimum(result.losses, mean[k] + 1))
    thin = {"line": {"color": GREY, "width": 1}}
    traces = [
        *(line(steps, fold, "each fold" * (i == 0)) | thin for i, fold in enumerate(result.losses)),
        line([1 / result.problem.risk.smoothness] * 2, heights, "1/L", INK, "dot"),
        line(steps, mean, "mean", BLUE, mode="lines+markers"),
        dots(steps[[k]], mean[[k]], "chosen", RED, "star", 18),
    ]
    across = log_axis("SGD's step", span(steps, log=True))
    return Chart(Panel("Loss on held-out rows", across, axis("loss", heights), traces))


def scaling_chart(result: Scaling) -> Chart:
    spectra, curves = [], []
    for (name, run), colour, mark in zip(
        result.runs.items(), (ORANGE, BLUE), ("diamond", "circle"), strict=True
    ):
        values = result.curvatures[name]
        ranks = np.arange(1, len(values) + 1)
        spectra.append(dots(ranks, values, name, colour, mark, 10 if len(ranks) < 40 else 6))
        curves.append(line(run.updates, run.losses, "", colour))
    losses = span(*(run.losses for run in result.runs.values()))
    across = axis("direction, steepest first", span(ranks), dtick=max(len(ranks) // 6, 1))
    heights = log_axis("curvature", span(*result.curvatures.values(), log=True))
    return Chart(
        Panel("The Hessian's eigenvalues at the start", across, heights, spectra),
        Panel("GD, each at its own 1/L", axis("updates"), axis("loss", losses), curves),
    )
