"""The product underflows, the sum of logs does not, and their peak is the same."""

from engine.figures.maximum_likelihood.why_logs import why_logs_chart
from engine.probability.mle.spelling import from_log, plain
from engine.probability.mle.underflow import Underflow, underflow
from ui import controls
from ui.cache import compute
from ui.layout import facts, maths, more, panel, say, show
from ui.views.maximum_likelihood.sample_picker import choose_sample, choose_seed

SIZES = [20, 50, 100, 300, 500, 1000, 1500, 2000, 5000, 10_000]


def draw() -> None:
    with panel():
        n = controls.ladder("Values to multiply", "n", SIZES, 1000)
        bits = controls.buttons("Arithmetic", "bits", {"64": "64-bit", "32": "32-bit"})
    with more():
        seed = choose_seed()
    sample = choose_sample("sampled", n, seed)

    run = compute(underflow, sample, n, int(bits), seed)

    show(why_logs_chart(run))
    by_product, by_sum = run.peaks(run.early)
    few, symbol = run.sizes[run.early], run.dial.symbol
    facts(lost_at=run.lost_at, n=n, log_likelihood=run.sums[-1], likelihood=from_log(run.sums[-1]))
    facts(few=few, product_peak=by_product, sum_peak=by_sum)
    if by_product == by_sum:
        peaks = f"At N = {few} both curves peak at {symbol} = **{plain(by_sum)}**."
    else:
        peaks = f"Even at N = {few}, only the sum can find the peak at {symbol} = {plain(by_sum)}."
    reused = " Your values are reused to reach N." * (sample.n < n)
    say(f"{_fate(run)} {peaks}{reused}")
    maths(
        "$$\n"
        r"\log \prod_i p(x_i \mid \theta) = \sum_i \log p(x_i \mid \theta), \qquad"
        r" \arg\max_\theta L(\theta) = \arg\max_\theta \log L(\theta)"
        "\n$$\nThe logarithm only ever rises, so it keeps the order of any two likelihoods and "
        f"leaves the peak where it was. A {bits}-bit float holds positive numbers from "
        f"{plain(run.limits[0], 2)} to {plain(run.limits[1], 2)}. Both curves here are really "
        "computed that way, on a grid, with any other parameter held fixed. A sum is also far "
        "easier to differentiate than a product."
    )


def _fate(run: Underflow) -> str:
    n, total = len(run.sums), f"**{plain(run.sums[-1])}**"
    if run.stuck:
        return (
            f"The product sticks at {plain(run.products[-1], 2)}, where each new factor is lost to "
            f"rounding. The sum of logs carries on to {total}."
        )
    if run.lost_at is None:
        return (
            f"After {n:,} factors the product is still a number, {plain(run.products[-1], 3)}, "
            f"and the sum of logs is {total}."
        )
    fate = "underflows to exactly 0" if run.products[run.lost_at - 1] == 0 else "overflows to ∞"
    return (
        f"The product {fate} at factor **{run.lost_at:,}**. The sum of logs carries on to {total} "
        f"at N = {n:,}, a likelihood of {from_log(run.sums[-1])}."
    )
