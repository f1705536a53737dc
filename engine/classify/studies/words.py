"""Text as word counts, through multinomial naive Bayes and through logistic regression."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import CountVectorizer

from engine.arrays import Floats, Ints
from engine.classify.discriminative import LogisticRegression
from engine.classify.generative import NaiveBayes
from engine.classify.studies.individuals import individuals
from engine.data import Dataset
from engine.data.names import quoted
from engine.errors import LabError
from engine.lazy import cached_property

BAYES, LOGISTIC, UNLABELLED = "Naive Bayes", "Logistic regression", "(no label)"
MOST_ROWS = 20_000
MOST_CELLS = 6_000_000  # logistic regression reads the counts as a full table


def text_columns(data: Dataset) -> list[str]:
    """The text features, then any unused column of words."""
    unused = [c for c in data.frame if c not in data.roles and c != data.label]
    return [c for c, role in data.roles.items() if role == "text"] + [
        c for c in unused if pd.api.types.is_string_dtype(data.frame[c].dtype)
    ]


@dataclass(frozen=True, eq=False)
class Corpus:
    counts: Any  # sparse: a row for each text and a column for each of `words`
    words: Any
    y: Ints  # positions in `labels`
    labels: list[str]  # the classes, then UNLABELLED
    texts: pd.Series
    notes: list[str]


def count_words(data: Dataset, column: str) -> Corpus:
    """Count every word of two letters or more, in labelled and unlabelled rows alike."""
    rows = individuals(data, MOST_ROWS)
    extra = rows.frame[:0] if data.unlabelled is None else data.unlabelled[:MOST_ROWS]
    texts = pd.concat([rows.frame[column], extra[column]]).astype("str").fillna("")
    counter = CountVectorizer(dtype=float)
    try:
        counts = counter.fit_transform(texts)
    except ValueError:
        raise LabError(f"{quoted(column)} has no words to count.") from None
    y = np.concatenate([rows.y, np.full(len(extra), len(data.classes))])
    notes = [f"A random sample of {len(rows.y):,} rows is used."] * (len(rows.y) < len(data.y))
    words = counter.get_feature_names_out()
    return Corpus(counts, words, y, [*data.classes, UNLABELLED], texts, notes)


@dataclass(frozen=True, eq=False)
class WordModels:
    corpus: Corpus
    trained: list[int]  # the labels that are the models' classes, in order
    rows: Ints  # those trained on
    columns: Ints  # the words used
    bayes: NaiveBayes
    logistic: LogisticRegression
    errors: dict[str, float]  # from a separate fit, on a quarter of the rows held out
    notes: list[str]

    @property
    def classes(self) -> list[str]:
        return [self.corpus.labels[c] for c in self.trained]

    @cached_property
    def words(self) -> list[str]:
        return list(self.corpus.words[self.columns].tolist())

    @cached_property
    def probabilities(self) -> Floats:
        """P(word | class), with a row for each class."""
        return np.array([density.p for density in self.bayes.densities_])

    def weights(self, a: int, b: int) -> dict[str, tuple[float, Floats]]:
        """Each model's log-odds of class a against b: its start, and what each word adds."""
        P, priors = self.probabilities, self.bayes.priors_
        with np.errstate(divide="ignore", invalid="ignore"):
            ratios = np.where(P[a] == P[b], 0, np.log(P[a] / P[b]))
        W = np.column_stack([self.logistic.intercept_, self.logistic.coef_])
        W = np.vstack([0 * W, W]) if len(W) == 1 else W
        w = W[a] - W[b]
        return {BAYES: (float(np.log(priors[a] / priors[b])), ratios), LOGISTIC: (w[0], w[1:])}

    def telling(self, a: int, b: int, most: int) -> Ints:
        """The words that are most in excess in class a over b, for how common they are."""
        P = self.probabilities
        excess = (P[a] - P[b]) / np.sqrt(P[a] + P[b] + 1e-300)
        return np.argsort(-excess, kind="stable")[: min(most, int((excess > 0).sum()))]

    def log_posteriors(self, rows: Ints) -> dict[str, Floats]:
        """log P(class | text) by each model, give or take a constant in each row."""
        X = self.corpus.counts[rows][:, self.columns]
        S = np.asarray(X @ self.logistic.coef_.T + self.logistic.intercept_)
        S = np.hstack([0 * S, S]) if S.shape[1] == 1 else S
        return {BAYES: self.bayes.predict_log_proba(X), LOGISTIC: S}

    def numbers(self) -> pd.DataFrame:
        chances = {
            f"P(word | {c})": p for c, p in zip(self.classes, self.probabilities, strict=True)
        }
        weights = {f"{name} weight": w for name, (_, w) in self.weights(1, 0).items()}
        return pd.DataFrame({"word": self.words, **chances, **weights})


def fit_words(
    corpus: Corpus,
    labels: list[str],
    words: int = 1000,
    alpha: float = 1.0,
    l2: float = 0.01,
    seed: int = 0,
    most: int = MOST_ROWS,
) -> WordModels:
    """Train on at most `most` rows with these labels, using the commonest words in those rows."""
    trained = [c for c, name in enumerate(corpus.labels[:-1]) if name in labels]
    if len(trained) < 2:
        raise LabError("Choose at least two labels to train on.")
    order = np.random.default_rng(seed).permutation(np.flatnonzero(np.isin(corpus.y, trained)))
    turn = pd.Series(order).groupby(corpus.y[order]).cumcount().to_numpy()
    # Each class is spread evenly down the queue, with one row of each at its head.
    queue = order[np.argsort(turn / np.bincount(corpus.y)[corpus.y[order]], kind="stable")]
    queue = queue[: max(most, len(trained))]

    def fit(rows: Ints, errors: dict[str, float]) -> WordModels:
        counts, y = corpus.counts[rows], np.searchsorted(trained, corpus.y[rows])
        totals = np.ravel(counts.sum(axis=0))
        columns = np.argsort(-totals, kind="stable")[: min(words, np.count_nonzero(totals))]
        if not len(columns):
            raise LabError("The rows to train on have no words. Choose other labels.")
        X, few = counts[:, columns], max(MOST_CELLS // len(columns), len(trained))
        bayes = NaiveBayes("multinomial", alpha).fit(X, y)
        logistic = LogisticRegression(l2).fit(X[:few].toarray(), y[:few])
        notes = [f"Logistic regression learns from a sample of {few:,} rows."] * (few < len(y))
        return WordModels(corpus, trained, rows, columns, bayes, logistic, errors, notes)

    errors, cut = {}, max(len(queue) - len(queue) // 4, len(trained))
    if cut < len(queue):
        truth = np.searchsorted(trained, corpus.y[queue[cut:]])
        for name, logs in fit(queue[:cut], {}).log_posteriors(queue[cut:]).items():
            errors[name] = float(np.mean(logs.argmax(axis=1) != truth))
    return fit(queue, errors)
