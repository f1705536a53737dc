"""Spam, or any labelled text, both ways."""

from math import isinf, isnan

import numpy as np
import streamlit as st
from scipy.special import expit

from engine.classify.studies import messages
from engine.classify.studies.messages import Evidence
from engine.classify.studies.words import (
    BAYES,
    LOGISTIC,
    WordModels,
    count_words,
    fit_words,
    text_columns,
)
from engine.data.names import listed, quoted
from engine.errors import LabError
from engine.figures.generative_vs_discriminative import text as figures
from ui import controls, escape, link
from ui.cache import compute
from ui.data_picker import choose_data
from ui.layout import choose_part, details, facts, maths, more, panel, say, show

PARTS = {
    "words": "Words",
    "message": "Message",
    "generate": "Generate",
    "unseen": "Unseen",
    "attribute": "Attribute",
}
MATHS = r"""
Both models add up the log-odds, one weight for each use of a word. With $n_j$ uses of word $j$:

$$\log \frac{P(1 \mid \text{text})}{P(0 \mid \text{text})} = b + \sum_j n_j w_j$$

Naive Bayes finds each weight on its own, by counting: $w_j = \log P(j \mid 1) - \log P(j \mid 0)$,
and $b$ is the prior log-odds. With $V$ words and smoothing $\alpha$,

$$P(j \mid c) = \frac{\text{uses of } j \text{ in class } c + \alpha}
{\text{words in class } c + \alpha V}$$

Logistic regression fits all the weights together, so words that travel together share the credit.
Test errors come from a separate fit that chooses its words and weights on three quarters of the
rows. A word has two letters or more, and case is ignored.
"""


def draw() -> None:
    data = choose_data("emails")
    if not (columns := text_columns(data)):
        panel().button("Use the built-in emails", on_click=link.forget, args=["data"])
        raise LabError("This view needs a column of text. Choose the emails, or upload a file.")
    by_size = np.argsort(-np.bincount(data.y, data.weights), kind="stable")
    unlabelled = data.unlabelled is not None and len(data.unlabelled) > 0
    part = choose_part(PARTS, "attribute" if len(data.classes) > 2 or unlabelled else "words")
    with panel():
        column = controls.menu("Text", "column", columns) if len(columns) > 1 else columns[0]
        labels = [data.classes[c] for c in sorted(by_size[:2])]
        if len(data.classes) > 2:
            labels = controls.several("Train on", "data.train", data.classes, labels)
        words = controls.ladder(
            "Commonest words", "words", [10, 100, 300, 1000, 3000, 10_000], 1000
        )
        rungs = [0.01, 0.1, 1.0, 10.0]
        alpha = controls.ladder("Smoothing", "alpha", [0.0] * (part != "unseen") + rungs, 1.0)
        if part == "unseen":
            few = controls.ladder("Training rows", "rows", [6, 10, 20, 50, 200, 1000, 10_000], 20)
        if part == "generate" and labels:
            label = controls.menu("Write as", "as", labels, labels[-1])
    with more():
        l2 = controls.ladder("Logistic L2 penalty", "l2", [0.0001, 0.001, 0.01, 0.1, 1.0], 0.001)
        seed = controls.seed()

    corpus = compute(count_words, data, column)
    if part == "unseen":
        plain, models = (
            compute(fit_words, corpus, labels, words, a, l2, seed, few) for a in (0.0, alpha)
        )
        _unseen(plain, models)
    else:
        models = compute(fit_words, corpus, labels, words, alpha, l2, seed)
        if part == "generate":
            _generate(models, label, seed)
        else:
            {"words": _words, "message": _message, "attribute": _attribute}[part](models)
    if notes := corpus.notes + models.notes:
        st.caption(" ".join(notes))
    maths(MATHS)


def _named(label: str) -> str:
    """A class in a sentence, where a bare 1 would read as a number."""
    return "class " * (not label[:1].isalpha()) + escape.markdown(label)


def _errors(models: WordModels) -> str:
    if not models.errors:
        return ""
    facts(bayes_error=models.errors[BAYES], logistic_error=models.errors[LOGISTIC])
    return (
        f" On rows held out, naive Bayes gets **{models.errors[BAYES]:.1%}** wrong and logistic "
        f"regression **{models.errors[LOGISTIC]:.1%}**."
    )


def _words(models: WordModels) -> None:
    show(figures.words_chart(models))
    other, name = map(_named, models.classes[:2])
    story = f"No word tells {name} from {other}."
    for j in models.telling(1, 0, 1):
        rare, often = models.probabilities[:2, j]
        story = (
            f"“{escape.markdown(models.words[j])}” makes up {often:.2%} of the words in {name} and "
            f"{rare:.2%} in {other}."
        )
    say(story + _errors(models))


def _typed(key: str, example: str) -> str:
    return controls.text(
        "Message",
        key,
        example,
        label_visibility="collapsed",
        icon=":material/edit:",
        placeholder="Type a message and press Enter",
    )


def _belief(evidence: Evidence, model: str) -> str:
    total = evidence.total(model)
    if isnan(total):
        return "**undefined**, as both classes are ruled out"
    p = float(expit(total))
    if isinf(total):
        return f"**exactly {p:.0f}**"
    return "**under 0.001**" if p < 0.001 else "**over 0.999**" if p > 0.999 else f"**{p:.3f}**"


def _weighed(evidence: Evidence) -> str:
    """Draw the evidence, and name the probability that it is about."""
    show(figures.evidence_chart(evidence), seconds=0.35 * (len(evidence.counts) + 1))
    leader, rival = (_named(evidence.classes[c]) for c in (evidence.leader, evidence.rival))
    return f"The probability of {leader}" + f" rather than {rival}" * (len(evidence.classes) > 2)


def _ignored(evidence: Evidence) -> str:
    words = escape.markdown(listed(map(quoted, evidence.unknown)))
    return f" Left out, as the models do not know them: {words}." * bool(words)


def _message(models: WordModels) -> None:
    message = _typed("message", messages.example_message(models))
    evidence = compute(messages.weigh_message, models, message)
    facts(bayes_odds=evidence.total(BAYES), logistic_odds=evidence.total(LOGISTIC))
    say(
        f"{_weighed(evidence)} is {_belief(evidence, BAYES)} by naive Bayes and "
        f"{_belief(evidence, LOGISTIC)} by logistic regression.{_ignored(evidence)}"
    )


def _unseen(plain: WordModels, smoothed: WordModels) -> None:
    message = _typed("trap", messages.trap_message(plain) or messages.example_message(plain))
    evidence = compute(messages.compare_smoothing, plain, smoothed, message)
    (rough, terms), (smooth, _) = evidence.terms.items()
    fatal = [quoted(w) for w, term in zip(evidence.counts, terms[1:], strict=True) if isinf(term)]
    facts(fatal=listed(fatal), rows=len(plain.rows), smoothed=expit(evidence.total(smooth)))
    cause = (
        f"In {len(plain.rows):,} training rows, one class never used "
        f"{escape.markdown(listed(fatal))}, and one factor of 0 outweighs every other word."
        if fatal
        else "Both classes used all these words in training: try fewer rows, or other words."
    )
    say(
        f"{_weighed(evidence)} is {_belief(evidence, rough)} without smoothing and "
        f"{_belief(evidence, smooth)} with it. {cause}{_ignored(evidence)}"
    )


def _generate(models: WordModels, label: str, seed: int) -> None:
    result = compute(messages.invent_messages, models, label, seed)
    st.code("\n".join(result.messages[:4]), language=None)
    show(figures.invented_chart(result))
    say(
        f"Naive Bayes wrote these as {_named(label)}, drawing each word on its own. The "
        "words are right and the order is nonsense: that is its assumption. Logistic regression "
        "has no model of text to draw from."
    )


def _attribute(models: WordModels) -> None:
    result = compute(messages.attribute, models)
    show(figures.attribution_chart(result))
    stories = []
    for label in sorted(result.others, key=lambda c: -result.tally(BAYES, c).sum())[:3]:
        bayes, logistic = result.tally(BAYES, label), result.tally(LOGISTIC, label)
        top = int(bayes.argmax())
        stories.append(
            f"{escape.markdown(models.corpus.labels[label])}: naive Bayes gives "
            f"**{bayes[top]:,} of {bayes.sum():,}** to {_named(models.classes[top])}, "
            f"and logistic regression {logistic[top]:,}."
        )
    none = "Every row was trained on. Rows with another label, or none, would be attributed here."
    say(" ".join(stories or [none]) + _errors(models))
    details("Row by row").dataframe(result.numbers().head(1000), hide_index=True)
