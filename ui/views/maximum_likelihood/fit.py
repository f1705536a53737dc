"""Move the parameters, watch the likelihood, and reveal its maximum."""

from math import exp, isfinite

import streamlit as st

from engine.figures.maximum_likelihood.fit import fit_chart
from engine.probability.mle.derivation import derivation
from engine.probability.mle.dials import dials
from engine.probability.mle.landscape import Landscape, landscape
from engine.probability.mle.spelling import from_log, plain
from ui import controls, escape
from ui.cache import compute
from ui.layout import facts, maths, more, panel, presenting, say, show
from ui.views.maximum_likelihood.sample_picker import choose_sample, turn

MOST_CHOICES = 20
SURFACES = {"maps": "From above", "likelihood": "Likelihood in 3-D", "log": "Its log in 3-D"}


def draw() -> None:
    sample = choose_sample("typed")
    with panel():
        if states := sample.states[:MOST_CHOICES]:
            sample = compute(sample.moving, controls.menu("Category to move", "category", states))
        guess = {
            dial.name: turn(dial, f"Your {dial.label}", f"sample.guess.{dial.name}", dial.start)
            for dial in dials(sample.family, sample.best)
        }
        reveal = controls.switch("Reveal the maximum", "reveal")
    with more():
        areas = len(guess) == 1 and controls.switch("Compare the areas", "areas")
        surface = controls.menu("Surface", "surface", SURFACES) if len(guess) == 2 else "maps"

    land = compute(landscape, sample, guess)

    height = 390 if reveal and not presenting() else None  # leaves room for the derivation
    show(fit_chart(land, reveal, areas, surface), height=height, seconds=2.5)
    _name_facts(land)
    say(f"{_guessed(land)} {_areas(land) if areas else _best(land) if reveal else ''}")
    if sample.notes:
        st.caption(escape.markdown(" ".join(sample.notes)))
    if reveal:
        st.markdown(derivation(sample).markdown())
    maths(
        "$$\n"
        r"L(\theta) = \prod_{i=1}^N p(x_i \mid \theta), \qquad"
        r" \ell(\theta) = \log L(\theta) = \sum_{i=1}^N \log p(x_i \mid \theta), \qquad"
        r" \hat\theta = \arg\max_\theta \ell(\theta)"
        "\n$$\nThe values are taken to be independent draws, so their heights multiply. A density "
        "may exceed 1, and so may a likelihood. The data is fixed and θ varies, so L is not a "
        "distribution over θ. Logs are natural."
        + " When one category's probability moves, the others share the rest in proportion to "
        "their counts." * bool(sample.states)
    )


def _at(land: Landscape, step: int) -> str:
    pairs = zip(land.dials, land.path[step], strict=True)
    return ", ".join(f"{dial.symbol} = {plain(value)}" for dial, value in pairs)


def _guessed(land: Landscape) -> str:
    log, n, at = land.path_logs[0], land.sample.n, _at(land, 0)
    if not isfinite(log):
        return f"At {at} some value is impossible. One height of 0 makes the likelihood **0**."
    heights = "the one height is" if n == 1 else f"the {plain(n)} heights multiply to"
    return f"At {at} {heights} a likelihood of **{from_log(log)}**, whose log is {plain(log)}."


def _best(land: Landscape) -> str:
    best = f"The maximum is **{from_log(land.path_logs[-1])}**, at **{_at(land, -1)}**"
    if truth := land.sample.truth:
        best += f"; the values were drawn at {', '.join(map(plain, truth.values()))}"
    return f"{best}."


def _areas(land: Landscape) -> str:
    whole = "probabilities add up to" if land.sample.family.discrete else "density has area"
    return (
        f"Over the data's axis the {whole} 1. Over the parameter's, the likelihood has area "
        f"**{from_log(land.log_area or 0)}**: unlike a distribution's, it need not be 1."
    )


def _name_facts(land: Landscape) -> None:
    guess, best = land.path_logs[[0, -1]]
    facts(n=land.sample.n, likelihood=from_log(guess), best_likelihood=from_log(best))
    facts(**{f"best_{name}": value for name, value in land.sample.best.items()})
    facts(share_of_best=exp(guess - best), steps=len(land.path) - 1)
    if land.log_area is not None:
        facts(area=from_log(land.log_area))
