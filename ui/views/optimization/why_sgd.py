"""Why a gradient from a few rows is good enough."""

from engine.classify.studies.why_sgd import batch_variance, row_gradients, visits
from engine.data import Dataset
from engine.figures.optimization.why_sgd import arrows_chart, batch_chart, visits_chart
from ui import controls, solver_controls
from ui.cache import compute
from ui.data_picker import choose_data
from ui.layout import choose_part, facts, maths, panel, say, show
from ui.views.optimization.problem import conclude, pose

MATHS = r"""
The loss is a mean over rows, so its gradient is the mean of theirs. For a row $i$ drawn uniformly,

$$\mathbb E[\nabla \ell_i(w)] = \frac1N \sum_i \nabla \ell_i(w) = \nabla J(w).$$

If one row's gradient has the total variance $\sigma^2$, a batch of $B$ independent draws has
$\sigma^2 / B$. Without repeats it has $\frac{\sigma^2}{B} \cdot \frac{N - B}{N - 1}$.

Each update is unbiased only if its draw is independent of the earlier ones. Partway through a
shuffled epoch the next row must be one of those not yet seen, so that update is biased, although
the epoch as a whole uses every row once.
"""


def draw() -> None:
    data = choose_data("gaussians")
    shown = choose_part({"arrows": "Mean", "batch": "Batch size", "visits": "Visits"})
    if shown == "visits":
        _visits(len(data.y))
    else:
        _gradients(data, batches=shown == "batch")
    maths(MATHS)


def _gradients(data: Dataset, batches: bool) -> None:
    with panel():
        rungs = [0, 1, 2, 5, 10, 30, 100, 1000]
        updates = controls.ladder("At the weights after GD update", "updates", rungs, 0)
        seed = controls.seed()

    problem = pose(data, small=True)
    gradients = compute(row_gradients, problem, updates, seed)
    n, length = problem.risk.n, float(gradients.full @ gradients.full) ** 0.5
    spread = gradients.variance**0.5
    facts(rows=n, length=length, spread=spread, variance=gradients.variance)
    if batches:
        show(batch_chart(compute(batch_variance, gradients, seed)))
        finding = (
            f"One row's gradient has variance **σ² = {gradients.variance:.3g}**. A batch of B "
            "random draws divides that by B, so four times the work only halves the typical error."
        )
    else:
        show(arrows_chart(gradients))
        finding = (
            f"A single row's gradient typically misses the full gradient by **{spread:.3g}**, and "
            f"the full gradient's length is **{length:.3g}**. The mean of all {n:,} lands on it."
        )
    size = problem.risk.size
    conclude(
        problem, finding, f"The picture shows 2 of the gradient's {size:,} directions." * (size > 2)
    )


def _visits(n: int) -> None:
    with panel():
        epochs, seed = controls.slider("Epochs", "epochs", 1, 10, 1), controls.seed()

    result = compute(visits, min(n, 100_000), epochs, seed)
    show(visits_chart(result, solver_controls.SAMPLINGS))
    missed, expected = result.missed
    facts(missed=missed, expected=expected)
    say(
        f"After {result.draws[-1]:,} picks, random draws have missed **{missed:.1%}** of the rows "
        f"(theory: {expected:.1%}). Shuffling and file order visit every row exactly "
        + ("once." if epochs == 1 else f"{epochs} times.")
        + " This follows the first 100,000 rows." * (n > 100_000)
    )
