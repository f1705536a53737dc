"""Parts of Side by side: what only a joint model can do, and what it costs."""

from engine.classify.studies.arena import Arena, Rivals
from engine.classify.studies.joint_uses import draw_samples, hide_feature, shift_prior
from engine.classify.studies.side_by_side import in_sentence
from engine.classify.studies.strain import strain
from engine.figures.generative_vs_discriminative.joint_uses import (
    hiding_chart,
    samples_chart,
    shift_chart,
    strain_chart,
)
from ui import escape
from ui.cache import compute
from ui.layout import details, facts, maths, say, show

COSTS = {
    "copies": (
        "With {amount:g} copies of one feature",
        r"Naive Bayes multiplies one factor for each feature, so $k$ copies raise a factor to the "
        r"power $k + 1$: the same evidence is counted $k + 1$ times. Logistic regression shares "
        r"one weight among the copies, and LDA and QDA see that they move together.",
    ),
    "outliers": (
        "With a twentieth of one class moved far out on its own side",
        r"The rows move by the chosen multiple of the gap between the class means. Every row pulls "
        r"on a Gaussian's mean, and on its variance by its squared distance. In logistic "
        r"regression a row pulls by $y - P(y = 1 \mid x)$, which is nearly 0 far on the right "
        r"side. A far row with the *wrong* label would hurt both.",
    ),
    "shape": (
        "With each feature skewed by {amount:g}",
        r"Each standardised feature $z$ becomes $(e^{sz} - 1)/s$ for a skew $s$. No information is "
        r"lost, but the classes are no longer bell-shaped. A generative model must get the whole "
        r"of $p(x \mid y)$ right; logistic regression needs only a nearly straight boundary.",
    ),
}


def sample(arena: Arena, rivals: Rivals, seed: int) -> list[str]:
    result = compute(draw_samples, arena, rivals, seed)
    show(samples_chart(result))
    say(
        f"The new rows are invented: {in_sentence(result.name)} drew each one from the density "
        "of its class. Logistic regression has no model of x to draw from."
    )
    maths(
        r"$y \sim P(y)$, then $x \sim p(x \mid y)$. For a Gaussian, $x = \mu_y + L z$, where "
        r"$L L^\top = \Sigma_y$ and $z$ is standard normal. With a diagonal $\Sigma$ each feature "
        r"is drawn on its own, so whatever ties real features together is lost."
    )
    details("The sampled rows").dataframe(result.numbers().head(50), hide_index=True)
    return []


def hide(arena: Arena, rivals: Rivals, feature: str) -> list[str]:
    result = compute(hide_feature, arena, rivals, feature)
    show(hiding_chart(result))
    summed, filled, refitted = result.hidden
    facts(summed_error=summed.error, filled_error=filled.error, refitted_error=refitted.error)
    say(
        f"Without {escape.markdown(feature)}, {summed.called} sums it out and gets "
        f"**{summed.error:.1%}** wrong. Logistic regression needs a value: given the usual one it "
        f"gets **{filled.error:.1%}** wrong, and trained again without it {refitted.error:.1%}."
    )
    maths(
        r"$$P(y \mid x_1) \propto P(y) \int p(x_1, x_2 \mid y)\, dx_2 = P(y)\, p(x_1 \mid y)$$"
        "\n\nFor a Gaussian, drop the hidden feature from the mean and the covariance. For naive "
        "Bayes, drop its factor. The usual value is the training mean, or the commonest category."
    )
    return []


def prior(arena: Arena, rivals: Rivals, share: float, target: int) -> list[str]:
    result = compute(shift_prior, arena, rivals, share, target)
    show(shift_chart(result))
    told, fixed = result.sides
    facts(
        new_prior_error=told.error, old_prior_error=result.before.error, logistic_error=fixed.error
    )
    say(
        f"Class {escape.markdown(arena.train.classes[target])} was {result.learnt:.0%} of the "
        f"training rows and is now {share:.0%} of the cases. Given the new prior, and not "
        f"refitted, {told.called} goes from {result.before.error:.1%} wrong to "
        f"**{told.error:.1%}**. Logistic regression, left as it was, gets "
        f"**{fixed.error:.1%}** wrong."
    )
    maths(
        r"$$P'(y \mid x) \propto P'(y)\, p(x \mid y)$$"
        "\n\nThe densities stay, and the test rows are reweighted to the new shares. Logistic "
        "regression has no prior to swap, though the same rule can mend it: add the change in "
        "the prior log-odds to its intercept."
    )
    return []


def cost(arena: Arena, rivals: Rivals, kind: str, amount: float) -> list[str]:
    result = compute(strain, arena, rivals, kind, amount)
    show(strain_chart(result))
    (was, line_was), (now, line_now) = result.stages[0], result.stages[amount]
    facts(generative_before=was.error, generative_after=now.error, expected=now.expected_error)
    facts(logistic_before=line_was.error, logistic_after=line_now.error)
    opening, explanation = COSTS[kind]
    say(
        f"{opening.format(amount=amount)}, {now.called} goes from {was.error:.1%} wrong to "
        f"**{now.error:.1%}**, while its own probabilities promise {now.expected_error:.1%}. "
        f"Logistic regression goes from {line_was.error:.1%} to **{line_now.error:.1%}**."
    )
    maths(explanation)
    return []
