"""Words as evidence."""

from typing import Any

import numpy as np

from engine.arrays import Floats
from engine.classify.studies.messages import Attribution, Evidence, Invented
from engine.classify.studies.words import WordModels
from engine.figures.chart import Chart, Panel, Spec, axis
from engine.figures.classifiers.signed import short, ticks
from engine.figures.generative_vs_discriminative.marks import guide
from engine.figures.style import GREY, INK, color, symbol
from engine.figures.traces import dots, span

MOST_WORDS, MOST_LABELS, MOST_PER_LABEL = 12, 12, 150


def _rows(names: list[str], letters: int = 16) -> Spec:
    return axis("", (len(names) - 0.4, -0.6), **ticks(names, letters))


def _bars(values: Floats, colors: Any, **more: Any) -> Spec:
    return {"type": "bar", "orientation": "h", "x": values, "marker": {"color": colors},
            "showlegend": False, **more}  # fmt: skip


def _signed(terms: Floats) -> list[str]:
    """Infinite evidence rules a class out. Both at once settle nothing."""
    words = {"+inf": "+∞", "-inf": "-∞", "+nan": "undefined", "-0.00": "+0.00"}
    return [words.get(text := f"{term:+.2f}", text).replace("-", "−") for term in terms]


def _capped(values: Floats, *others: Floats) -> Floats:
    """Infinities are drawn a little past the largest finite value."""
    sizes = np.abs(np.concatenate([values, *others]))
    edge = 1.5 * (sizes[np.isfinite(sizes)].max(initial=0) or 1)
    return np.nan_to_num(values, nan=0, posinf=edge, neginf=-edge)


def words_chart(models: WordModels) -> Chart:
    half, P = MOST_WORDS // 2 + 1, models.probabilities
    shown = np.append(models.telling(1, 0, half), models.telling(0, 1, half)[::-1])
    shown = shown if len(shown) else np.arange(min(len(models.words), MOST_WORDS))
    names, places = [models.words[j] for j in shown], np.arange(len(shown))
    gaps = np.full(len(shown), np.nan)
    marks = [guide(np.ravel([*P[:2, shown], gaps], "F"), np.repeat(places, 3))]
    marks += [
        dots(P[c, shown], places, short(models.classes[c]), color(c), symbol(c), 11) for c in (0, 1)
    ]
    x = axis("P(word | class)", span(0, P[:2, shown], pad=0.06), nticks=5)
    panels = [Panel("Naive Bayes: word probabilities", x, _rows(names), marks)]
    titles = "Naive Bayes: their log ratio", "Logistic regression: weights"
    for title, (_, w) in zip(titles, models.weights(1, 0).values(), strict=True):
        drawn = _capped(w[shown])
        text = {"text": _signed(w[shown]), "textposition": "outside", "hoverinfo": "skip"}
        bars = _bars(drawn, [color(int(v > 0)) for v in drawn], **text)
        x = axis(
            f"added to the log-odds of {short(models.classes[1], 12)}", span(0, drawn, pad=0.3)
        )
        panels.append(Panel(title, x, _rows(names, 10), [bars]))
    return Chart(*panels)


def evidence_chart(evidence: Evidence) -> Chart:
    """A waterfall for each model, to which the words are added one by one."""
    names = [word + f" ×{count}" * (count > 1) for word, count in evidence.counts.items()]
    size = np.max([np.abs(terms[1:]) for terms in evidence.terms.values()], axis=0)
    kept = np.sort(np.argsort(-size, kind="stable")[: MOST_WORDS - (len(names) > MOST_WORDS)])
    rest = len(names) - len(kept)
    labels = ["the start", *(names[j] for j in kept), *[f"{rest:,} others"] * bool(rest)]
    leader, rival = (short(evidence.classes[c], 14) for c in (evidence.leader, evidence.rival))
    steps = {
        name: np.array(
            [terms[0], *terms[1 + kept], *[sum(np.delete(terms[1:], kept).tolist())] * bool(rest)]
        )
        for name, terms in evidence.terms.items()
    }
    with np.errstate(invalid="ignore"):
        totals = {name: np.cumsum(step) for name, step in steps.items()}
    ends = {name: _capped(total, *totals.values()) for name, total in totals.items()}
    x = axis(f"log-odds of {leader} against {rival}", span(0, *ends.values(), pad=0.22))
    panels: list[Panel] = []
    for name, step in steps.items():
        end, text = ends[name], _signed(step)
        start = np.append(0, end[:-1])
        colors = [color(evidence.leader if term > 0 else evidence.rival) for term in step]
        style = {"textposition": "outside", "hoverinfo": "skip"}
        frames = [{"x": (end - start)[: k + 1].tolist()} for k in range(len(end))]
        bars = _bars(end - start, colors, base=start.tolist(), text=text, frames=frames, **style)
        sums = [
            {"x": [at], "text": [said]} for at, said in zip(end, _signed(totals[name]), strict=True)
        ]
        total = _bars(end[-1:], GREY, y=[len(labels)], frames=sums, **style)
        marks = [guide([0, 0], [-1, len(labels) + 1]), bars, total]
        panels.append(Panel(name, x, _rows([*labels, "total"], 12 if panels else 16), marks))
    return Chart(*panels, captions=labels, barmode="overlay")


def invented_chart(result: Invented) -> Chart:
    models, p = result.models, result.models.probabilities[result.label]
    shown = np.argsort(-p, kind="stable")[:MOST_WORDS]
    bars = {"type": "bar", "y": p[shown], "marker": {"color": color(result.label)},
            "name": "the model's probability"}  # fmt: skip
    name = f"share of the {result.drawn:,} words drawn"
    drawn = dots(np.arange(len(shown)), result.shares[shown], name, INK, "diamond", 10)
    x = axis("", **ticks([models.words[j] for j in shown], 12))
    y = axis(f"P(word | {short(models.classes[result.label], 12)})", rangemode="tozero")
    return Chart(Panel("The likeliest words", x, y, [bars, drawn]))


def attribution_chart(result: Attribution) -> Chart:
    models, y = result.models, result.models.corpus.y
    labels = [*models.trained[: MOST_LABELS - 4], *result.others][:MOST_LABELS]
    groups = [np.flatnonzero(y == label)[:MOST_PER_LABEL] for label in labels]
    rows = np.concatenate(groups)
    places = np.repeat(np.arange(len(labels)), list(map(len, groups)))
    heights = places + 0.6 * (np.arange(len(rows)) * 0.618 % 1 - 0.5)
    numbers = np.asarray(models.corpus.texts.index)[rows] + 1
    names = [
        short(models.corpus.labels[label], 12) + "<br>(trained on)" * (label in models.trained)
        for label in labels
    ]
    panels: list[Panel] = []
    for name, odds in result.log_odds.items():
        x, verdicts = _capped(odds[rows]), result.verdicts[name][rows]
        marks = [guide([0, 0], [-1, len(labels)])] + [
            dots(
                x[verdicts == c], heights[verdicts == c], f"given to {short(label)}", color(c),
                symbol(c), 9, showlegend=not panels, hoverinfo="text",
                text=[f"row {number}" for number in numbers[verdicts == c]],
            )
            for c, label in enumerate(models.classes)
        ]  # fmt: skip
        across = axis(f"log-odds of {short(models.classes[1])}", span(0, x))
        panels.append(Panel(name, across, _rows(names) | {"ticktext": names}, marks))
    if len(rows) < np.isin(y, labels).sum():
        panels[0].traces.append(
            dots([None], [None], f"(up to {MOST_PER_LABEL} rows a label)", size=0.1)
        )
    return Chart(*panels)
