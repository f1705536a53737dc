"""Move the weights of logistic regression before any training."""

import streamlit as st

from engine.classify.studies.by_hand import Board, ByHand, by_hand, set_board
from engine.errors import LabError
from engine.figures.classifiers.by_hand import log_odds_chart, move_chart, truth_chart
from engine.probability.mle.spelling import plain
from ui import controls, escape, link
from ui.cache import compute
from ui.data_picker import choose_data
from ui.layout import choose_part, facts, maths, more, panel, say, show
from ui.views.classifiers.choices import choose_axes, choose_two_classes, say_which_class

PARTS = {"move": "Weights", "log-odds": "Log-odds", "truth": "Truth"}
SLIDERS = {"b": ("Bias b", 0.5), "w1": ("Weight w₁", 1.0), "w2": ("Weight w₂", 0.0)}
REACH = 5.0
SCALES = [0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 10.0, 100.0]


def draw() -> None:
    part, data = choose_part(PARTS), choose_data("gaussians")
    with panel():
        weights = [
            controls.slider(label, key, -REACH, REACH, default, 0.05)
            for key, (label, default) in list(SLIDERS.items())[: len(data.columns) + 1]
        ]
        scale = controls.ladder("Multiply them all by", "scale", SCALES, 1.0)
        room = st.container()
    with more():
        rows = choose_two_classes(data)
        axes = choose_axes(data.columns)
        u, v = (controls.number(f"Probe {x}", f"probe.{x}", -1e12, 1e12, 1.0, 0.1) for x in "xy")

    board = compute(set_board, data, rows, axes)
    room.button("Use the fitted weights", on_click=_use_best, args=(board,), width="stretch")
    unscaled = compute(by_hand, board, weights, 1.0, (u, v))
    facts(unscaled_loss=unscaled.loss, unscaled_error=unscaled.error)
    hand = compute(by_hand, board, weights, scale, (u, v))
    score, odds, probability = hand.reading
    facts(loss=hand.loss, error=hand.error, best_loss=board.best_loss)
    facts(score=score, odds=odds, probability=probability)
    {"move": _move, "log-odds": _log_odds, "truth": _truth}[part](hand)
    say_which_class(data, rows)
    if len(data.columns) > 2:
        st.caption(f"This model uses only the two inputs drawn, of {len(data.columns):,}.")
    maths(DERIVATION + f"\nHere it is ({', '.join(f'{g:.4f}' for g in hand.gradient)}), b first.")


def _move(hand: ByHand) -> None:
    show(move_chart(hand), on_click=_move_probe)
    say(
        f"{_reading(hand)} The mean loss is **{hand.loss:.3f}** (the fit reaches "
        f"{hand.board.best_loss:.3f}) and **{hand.error:.1%}** of rows are wrong. Multiplying the "
        "weights changes the loss, but neither the boundary nor the mistakes."
    )


def _log_odds(hand: ByHand) -> None:
    show(log_odds_chart(hand), on_click=_move_probe)
    facts(slope=hand.theta[1])
    say(
        f"{_reading(hand)} One unit to the right adds **{hand.theta[1]:.2f}** to the log-odds, "
        "wherever you start. The boundary, p = ½, is where w·x + b = 0: the equation of a line."
    )


def _truth(hand: ByHand) -> None:
    board = hand.board
    if board.truth is None:
        raise LabError("The true P(y | x) is not known for these data. Try Gaussians or Moons.")
    show(truth_chart(hand, board.truth))
    facts(truth_gap=board.truth_gap)
    say(
        f"On these rows the fitted probabilities are on average **{board.truth_gap:.3f}** from the "
        "true ones. The lines mark 0.1, 0.5 and 0.9. Logistic regression can only draw them "
        "straight and parallel, so more rows close the gap only if the true ones are too."
    )


def _reading(hand: ByHand) -> str:
    score, odds, probability = hand.reading
    name = escape.markdown(hand.board.rows.classes[1])
    return (
        f"At the probe the score is **{score:.2f}**, the odds are **{plain(odds, 3)}** to 1, "
        f"and P(y = {name}) = **{probability:.3f}**."
    )


def _move_probe(x: float, y: float) -> None:
    link.put("probe.x", f"{x:.4g}")
    link.put("probe.y", f"{y:.4g}")


def _use_best(board: Board) -> None:
    scale = next((s for s in SCALES if s >= max(1, *abs(board.best) / REACH)), None)
    link.put("scale", str(scale or SCALES[-1]))
    for key, value in zip(SLIDERS, board.best, strict=False):
        link.put(key, f"{value / (scale or max(abs(board.best)) / REACH):.4g}")


DERIVATION = r"""
The model is $p = P(y = 1 \mid x) = \sigma(s) = 1 / (1 + e^{-s})$ with the score $s = w^\top x + b$.
So the odds are $p / (1 - p) = e^s$, and the log-odds are $s$: linear in $x$.

1. The conditional likelihood of the labels is $\prod_i p_i^{\,y_i} (1 - p_i)^{1 - y_i}$.
2. Its negative log, per row, is the loss
   $J = -\frac1n \sum_i \big[\, y_i \ln p_i + (1 - y_i) \ln (1 - p_i) \,\big]$.
3. Since $\sigma' = \sigma (1 - \sigma)$, row $i$'s loss has slope $p_i - y_i$ in its score.
4. The score has slope $x_i$ in $w$ and $1$ in $b$, so the gradient is

$$\nabla J = \frac1n \sum_i (p_i - y_i) \, (1, x_i).$$
"""
