"""Putting fitted word models to use: weigh a message, invent one, or attribute unknown rows."""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.special import logsumexp
from sklearn.feature_extraction.text import CountVectorizer

from engine.arrays import Floats, Ints
from engine.classify.studies.words import BAYES, WordModels
from engine.errors import LabError

LONGEST, MOST_INVENTED_WORDS = 100_000, 20


@dataclass(frozen=True, eq=False)
class Evidence:
    """Log-odds of class `leader` against `rival`, as a sum."""

    classes: list[str]
    leader: int
    rival: int
    counts: dict[str, int]  # the known words, in order of appearance
    unknown: list[str]
    terms: dict[str, Floats]  # by model: the start, then each word's count times its weight

    def total(self, name: str) -> float:
        """NaN if the words rule out both classes."""
        return float(sum(self.terms[name].tolist()))

    def numbers(self) -> pd.DataFrame:
        counts = [1, *self.counts.values()]
        return pd.DataFrame({"word": ["(start)", *self.counts], "count": counts, **self.terms})


def weigh_message(models: WordModels, message: str) -> Evidence:
    """What each word adds. Of many classes, the two that naive Bayes finds likeliest compete."""
    if len(message) > LONGEST:
        raise LabError(f"Keep the message to {LONGEST:,} characters.")
    place = {word: j for j, word in enumerate(models.words)}
    found = Counter(CountVectorizer().build_analyzer()(message))
    counts = {word: count for word, count in found.items() if word in place}
    at, x = [place[word] for word in counts], np.zeros(len(place))
    x[at] = list(counts.values())
    a, b = sorted(np.argsort(models.bayes.predict_log_proba(x[None])[0])[-2:].tolist())[::-1]
    terms = {name: np.append(w0, w[at] * x[at]) for name, (w0, w) in models.weights(a, b).items()}
    return Evidence(models.classes, a, b, counts, [w for w in found if w not in place], terms)


def example_message(models: WordModels) -> str:
    """Words that speak for the second class, around one that speaks for the first."""
    pro, con = models.telling(1, 0, 4), models.telling(0, 1, 1)
    return " ".join(models.words[j] for j in [*pro[:2], *con, *pro[2:]])


def trap_message(models: WordModels) -> str:
    """Clear signs of one class, then a word that its training rows happen to lack.

    `models` must be unsmoothed. The message is empty if every class has every word.
    """
    P = models.probabilities
    for a, b in ((1, 0), (0, 1)):
        if (lacking := (P[a] == 0) & (P[b] > 0)).any():
            signs = [j for j in models.telling(a, b, 200) if P[b, j] > 0][:5]
            return " ".join(models.words[j] for j in [*signs, np.where(lacking, P[b], 2).argmin()])
    return ""


def compare_smoothing(plain: WordModels, smoothed: WordModels, message: str) -> Evidence:
    """Naive Bayes on one message, with no smoothing and with some."""
    evidence = weigh_message(smoothed, message)
    start, w = plain.weights(evidence.leader, evidence.rival)[BAYES]
    added = [count * w[plain.words.index(word)] for word, count in evidence.counts.items()]
    terms = {"No smoothing": np.array([start, *added]), "Smoothed": evidence.terms[BAYES]}
    return replace(evidence, terms=terms)


@dataclass(frozen=True, eq=False)
class Invented:
    models: WordModels
    label: int
    messages: list[str]  # each cut to MOST_INVENTED_WORDS
    shares: Floats  # of each word, among all that were drawn
    drawn: int

    def numbers(self) -> pd.DataFrame:
        return pd.DataFrame({"label": self.models.classes[self.label], "message": self.messages})


def invent_messages(models: WordModels, label: str, seed: int = 0, n: int = 20) -> Invented:
    """Draw a length, then each word on its own from P(word | label)."""
    c, rng = models.classes.index(label), np.random.default_rng(seed)
    X, words = models.bayes.sample(n, seed, label=c)[0].astype(int), np.array(models.words)
    bags = (rng.permutation(np.repeat(np.arange(len(words)), x)) for x in X)
    messages = [" ".join(words[bag[:MOST_INVENTED_WORDS]]) for bag in bags]
    return Invented(models, c, messages, X.sum(axis=0) / X.sum(), int(X.sum()))


@dataclass(frozen=True, eq=False)
class Attribution:
    models: WordModels
    verdicts: dict[str, Ints]  # by model: the likeliest class of every row of the corpus
    log_odds: dict[str, Floats]  # of the second class against the rest

    @property
    def others(self) -> list[int]:
        """The labels that were not trained on."""
        return sorted(set(self.models.corpus.y.tolist()) - set(self.models.trained))

    def tally(self, name: str, label: int) -> Ints:
        """How many rows with this label the model gives to each class."""
        verdicts = self.verdicts[name][self.models.corpus.y == label]
        return np.bincount(verdicts, minlength=len(self.models.trained))

    def numbers(self) -> pd.DataFrame:
        """The rows that were not trained on, or else all."""
        corpus, classes = self.models.corpus, np.array(self.models.classes)
        table = pd.DataFrame(
            {
                "row": corpus.texts.index + 1,
                "label": np.array(corpus.labels)[corpus.y],
                **{name: classes[verdicts] for name, verdicts in self.verdicts.items()},
                **{f"{name} log-odds of {classes[1]}": v for name, v in self.log_odds.items()},
                "begins": corpus.texts.str[:80].to_numpy(),
            }
        )
        return table[np.isin(corpus.y, self.others)] if self.others else table


def attribute(models: WordModels) -> Attribution:
    logs = models.log_posteriors(np.arange(len(models.corpus.y)))
    odds = {n: L[:, 1] - logsumexp(np.delete(L, 1, axis=1), axis=1) for n, L in logs.items()}
    return Attribution(models, {name: L.argmax(axis=1) for name, L in logs.items()}, odds)
