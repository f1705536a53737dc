"""Parts of Side by side: the two models, the covariance ladder, and rows arriving."""

import streamlit as st

from engine.classify.studies.arena import Arena, Rivals
from engine.classify.studies.side_by_side import (
    Best,
    Comparison,
    climb_ladder,
    compare,
    watch_arrivals,
)
from engine.figures.generative_vs_discriminative.side_by_side import (
    arrivals_chart,
    comparison_chart,
    ladder_chart,
)
from ui.cache import compute
from ui.layout import facts, maths, say, show

LADDER = r"""
Each class is a Gaussian, $p(x \mid y = c) = \mathcal N(x;\ \mu_c, \Sigma_c)$. With $D$ features and
$K$ classes, every rung has $KD$ means and $K - 1$ priors, and differs only in $\Sigma_c$.

| Model | $\Sigma_c$ | More parameters | Boundary |
|---|---|---|---|
| Nearest mean | the identity | none | straight |
| Naive Bayes, shared variances | diagonal, one for all | $D$ | straight |
| Naive Bayes | diagonal, one each | $KD$ | curved |
| LDA | full, one for all | $D(D+1)/2$ | straight |
| QDA | full, one each | $KD(D+1)/2$ | curved |

With one $\Sigma$ the terms in $x^2$ cancel, and Bayes' rule gives logistic regression's own form,
$P(y = 1 \mid x) = \sigma(w^\top x + b)$ with $w = \Sigma^{-1}(\mu_1 - \mu_0)$. Only the way of
choosing $w$ differs.
"""


def _floor(best: Best | None) -> str:
    if best is None:
        return ""
    facts(bayes_error=best.error, long_run_bayes_error=best.long_run_error)
    return (
        f" The Bayes-optimal rule, which knows the truth, gets **{best.error:.1%}** "
        f"(about {best.long_run_error:.0%} in the long run)."
    )


def models(arena: Arena, rivals: Rivals, _seed: int) -> list[str]:
    result = compute(compare, arena, rivals)
    show(comparison_chart(result))
    ours, theirs = result.sides
    facts(generative_error=ours.error, logistic_error=theirs.error)
    facts(generative_parameters=ours.parameters, logistic_parameters=theirs.parameters)
    say(
        f"{ours.name} has a {arena.error_name} of **{ours.error:.1%}** and logistic regression "
        f"**{theirs.error:.1%}**, on {len(arena.test.y):,} rows.{_floor(result.best)}"
    )
    _three_questions(result)
    maths(LADDER)
    if not (tally := result.tally):
        return result.notes
    (bayes_low, bayes_high), (low, high) = (P[[0, -1], -1] for P in tally.posteriors)
    facts(bayes_low=bayes_low, bayes_high=bayes_high, logistic_low=low, logistic_high=high)
    alone = f"The bars show each model refitted to {tally.feature} alone."
    return [alone] * (not arena.axes and len(arena.train.columns) > 1) + result.notes


def _three_questions(result: Comparison) -> None:
    ours, theirs = result.sides
    squash = r"\sigma(w^\top x + b)" if len(result.priors) == 2 else r"\mathrm{softmax}(Wx + b)"
    st.markdown(
        rf"""
| | Generative: {ours.called} | Discriminative: logistic regression |
|---|---|---|
| **Modelling** | The joint, $P(y)\,p(x \mid y)$: **{ours.parameters:,}** parameters \
| Only $P(y \mid x)$: **{theirs.parameters:,}** parameters |
| **Inference** | Bayes' rule: $P(y \mid x) \propto P(y)\,p(x \mid y)$ | Direct: ${squash}$ |
| **Learning** | Maximise $\sum_i \log p(x_i, y_i)$, by counting and averaging \
| Maximise $\sum_i \log P(y_i \mid x_i)$, step by step |
""".replace("\\\n", "")
    )


def ladder(arena: Arena, rivals: Rivals, _seed: int) -> list[str]:
    result = compute(climb_ladder, arena, rivals)
    show(ladder_chart(result))
    rungs, logistic = result.sides[:-1], result.sides[-1]
    first, last, top = rungs[0], rungs[-1], min(rungs, key=lambda rung: rung.error)
    facts(nearest_error=first.error, naive_error=rungs[2].error, lda_error=rungs[3].error)
    facts(qda_error=last.error, qda_parameters=last.parameters, logistic_error=logistic.error)
    say(
        f"Of the five covariances, **{top.called}** has the lowest {arena.error_name} here, "
        f"**{top.error:.1%}**.{_floor(result.best)}"
    )
    maths(LADDER)
    return []


def arrivals(arena: Arena, rivals: Rivals, seed: int) -> list[str]:
    result = compute(watch_arrivals, arena, rivals, seed)
    show(arrivals_chart(result), seconds=7)
    (ours, theirs), (ours_last, theirs_last) = result.stages[0], result.stages[-1]
    say(
        f"From {result.sizes[0]} rows to {result.sizes[-1]:,}, {ours.called} goes from "
        f"{ours.error:.1%} wrong to **{ours_last.error:.1%}**, and logistic regression from "
        f"{theirs.error:.1%} to **{theirs_last.error:.1%}**. This is one order of arrival: "
        "Learning curves averages many."
    )
    maths(LADDER)
    return []
