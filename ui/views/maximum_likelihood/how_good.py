"""The MLE's spread, its bias, and what a prior does to it."""

from engine.figures.maximum_likelihood.bias import bias_chart
from engine.figures.maximum_likelihood.prior import prior_chart
from engine.figures.maximum_likelihood.spread import spread_chart
from engine.probability.mle.dials import dials
from engine.probability.mle.prior import Coin
from engine.probability.mle.repeats import spread, variance_bias
from engine.probability.mle.spelling import plain
from ui import controls
from ui.cache import compute
from ui.layout import choose_part, facts, maths, more, panel, say, show
from ui.views.maximum_likelihood.sample_picker import choose_sample, choose_seed


def draw() -> None:
    part = choose_part({"spread": "Spread", "bias": "Bias", "prior": "Prior"})
    {"spread": _spread, "bias": _bias, "prior": _prior}[part]()


def _spread() -> None:
    with panel():
        n = controls.ladder("Largest sample", "n", [10, 30, 100, 300, 500, 1000], 300)
    with more():
        repeats = controls.ladder("Samples of each size", "repeats", [100, 500, 2000], 500)
        seed = choose_seed()
    sample = choose_sample("sampled", n, seed)
    names = {dial.name: dial.label for dial in dials(sample.family, sample.truth or sample.best)}
    with panel():
        parameter = controls.menu("Estimate the", "parameter", names) if len(names) > 1 else None

    result = compute(spread, sample, parameter, n, repeats, seed)

    show(spread_chart(result))
    first, (wide, narrow) = result.sizes[0], result.deviations[[0, -1]]
    facts(first=first, n=n, first_sd=wide, sd=narrow)
    truth = f"{result.dial.symbol} = {plain(result.truth)}" + " (your data's fit)" * (
        not sample.truth
    )
    shrinks = (
        f"Over {repeats:,} samples drawn at {truth}, the estimate's standard deviation goes from "
        f"{plain(wide, 3)} at N = {first} to **{plain(narrow, 3)}** at N = {n:,}"
    )
    if result.fisher is None or result.covered is None:
        say(
            f"{shrinks}. There is no Fisher interval, because the support moves with the "
            "parameter: the error is one-sided and shrinks like 1/N."
        )
    else:
        early, late = result.covered[[0, -1]].mean(axis=1)
        facts(fisher=result.fisher[-1], coverage=late, first_coverage=early)
        say(
            f"{shrinks}, where Fisher predicts **{plain(result.fisher[-1], 3)}**. A sample's own "
            f"95% interval holds the truth {early:.0%} of the time at N = {first} and "
            f"{late:.0%} at N = {n:,}."
        )
    maths(
        "$$\n"
        r"I(\theta) = \mathbb E\Big[\big(\tfrac{\partial}{\partial\theta} \log p(x \mid \theta)"
        r"\big)^2\Big], \qquad \text{se} = \frac{1}{\sqrt{N\,I(\theta)}}, \qquad"
        r" \hat\theta \pm 1.96\,\text{se}"
        "\n$$\nThe Fisher information I says how sharply the log-likelihood bends at its peak. For "
        "large N the MLE is close to Gaussian about the truth, with this standard error, so four "
        "times the data halves the error. For small N it is only a guide. The dashed curves use I "
        "at the truth, and each sample's interval uses I at its own estimate. With two parameters, "
        "1/I is the diagonal of the inverse information matrix."
    )


def _bias() -> None:
    with panel():
        n = controls.slider("Values in a sample, N", "size", 2, 30, 3)
        repeats = controls.ladder("Samples", "samples", [100, 1000, 5000, 20_000, 50_000], 5000)
    with more():
        variance = controls.ladder("True variance", "variance", [0.25, 1.0, 4.0, 9.0], 1.0)
        seed = choose_seed()

    result = compute(variance_bias, n, variance, repeats, seed)

    show(bias_chart(result))
    average, expected = result.running[-1], float(result.expected(n))
    corrected = float(result.corrected(average, n))
    facts(n=n, repeats=repeats, average=average, expected=expected, corrected=corrected)
    say(
        f"Over {repeats:,} Gaussian samples of {n}, the variance MLE averages **{average:.3f}** "
        f"when the truth is {variance:g}. Theory says {n - 1}/{n} of it, {expected:.3f}. "
        f"Dividing by N − 1 gives **{corrected:.3f}**."
    )
    maths(
        "$$\n"
        r"\underbrace{\frac1N \sum_i (x_i - \mu)^2}_{\text{averages } \sigma^2}"
        r" = \underbrace{\frac1N \sum_i (x_i - \bar x)^2}_{\text{the MLE}}"
        r" + \underbrace{(\bar x - \mu)^2}_{\text{averages } \sigma^2 / N}"
        r" \quad\Rightarrow\quad \mathbb E[\hat\sigma^2] = \frac{N - 1}{N}\,\sigma^2"
        "\n$$\nThe MLE measures spread about the sample's own mean, which is the centre that makes "
        "it smallest. The bias fades as N grows, so the MLE is still consistent."
    )


def _prior() -> None:
    with panel():
        heads = controls.slider("Heads seen", "heads", 0, 50, 3)
        tails = controls.slider("Tails seen", "tails", 0, 50, 0)
        a = controls.slider("Beta prior: a", "a", 1.0, 20.0, 2.0, 0.5, format="%g")
        b = controls.slider("Beta prior: b", "b", 1.0, 20.0, 2.0, 0.5, format="%g")

    coin = compute(Coin, heads, tails, a, b)

    show(prior_chart(coin), seconds=2.5)
    facts(mle=coin.mle, map=coin.map, posterior_mean=coin.posterior_mean)
    n, unseen = heads + tails, "tails" if tails == 0 else "heads" if heads == 0 else ""
    verdict = f", which calls {unseen} impossible" * bool(unseen)
    named = (
        "A flat prior adds nothing." if a == b == 1
        else "That is **add-one smoothing**." if a == b == 2
        else f"That is smoothing with α = {a - 1:g}." if a == b
        else ""
    )  # fmt: skip
    say(
        f"The MLE is {heads}/{n} = **{coin.mle:.3f}**{verdict}. With a Beta({a:g}, {b:g}) prior "
        f"the MAP is ({heads} + {a - 1:g})/({n} + {a + b - 2:g}) = **{coin.map:.3f}**. {named}"
    )
    maths(
        "$$\n"
        r"\underbrace{p^{a-1}(1-p)^{b-1}}_{\text{prior}} \times"
        r" \underbrace{p^{H}(1-p)^{T}}_{\text{likelihood}} = p^{H+a-1}(1-p)^{T+b-1}, \qquad"
        r" \hat p_{\text{MAP}} = \frac{H + a - 1}{H + T + a + b - 2}"
        "\n$$\nThe posterior has the shape of a likelihood with a − 1 more heads and b − 1 more "
        "tails. Beta(1, 1) gives back the MLE. Beta(2, 2) gives (H + 1)/(H + T + 2), the add-one "
        "smoothing of naive Bayes, which is also the posterior *mean* under Beta(1, 1). Under this "
        f"prior the posterior mean is {coin.posterior_mean:.3f}."
    )
