"""Simulated mail: as four measurements, or as words."""

import numpy as np
import pandas as pd

from engine.data.dataset import Dataset
from engine.data.synthetic import class_shares, draw_labels

KINDS = np.array(["ham", "spam"])

# How often each word is drawn, in parts per hundred: (in ham, in spam).
WORD_MODEL = {
    "the": (14, 11), "to": (10, 10), "you": (8, 11), "and": (8, 6), "for": (6, 6), "today": (4, 4),
    "please": (5, 3), "meeting": (7, 1), "project": (6, 1), "thanks": (6, 2), "tomorrow": (5, 1),
    "lunch": (4, 1), "report": (5, 1), "notes": (4, 1), "free": (1, 8), "win": (1, 6),
    "money": (1, 6), "click": (1, 6), "offer": (1, 5), "now": (2, 6), "prize": (1, 4),
}  # fmt: skip


def spam(n: int = 400, imbalance: float = 0.0, label_noise: float = 0.0, seed: int = 0) -> Dataset:
    """The features are independent given the class, and on very different scales."""
    rng = np.random.default_rng(seed)
    y, labels = draw_labels(n, class_shares(2, imbalance), label_noise, rng)
    length = np.round(rng.lognormal(np.where(y, 4.4, 4.9), 0.5)).astype(int) + 5
    frame = pd.DataFrame(
        {
            "hyperlinks": rng.poisson(np.where(y, 2.2, 0.7)),
            "in contacts": rng.binomial(1, np.where(y, 0.15, 0.7)),
            "misspelling rate": rng.beta(np.where(y, 4, 2), 100).round(4),
            "length": length,
        }
    )
    roles = dict.fromkeys(frame.columns, "number")
    return Dataset.from_frame(frame.assign(kind=KINDS[labels]), "kind", roles=roles)


def emails(
    n: int = 400, imbalance: float = 0.0, label_noise: float = 0.0, seed: int = 0
) -> Dataset:
    """Each email is 4 + Poisson(6) words, drawn independently from its class's WORD_MODEL."""
    rng = np.random.default_rng(seed)
    y, labels = draw_labels(n, class_shares(2, imbalance), label_noise, rng)
    lengths = 4 + rng.poisson(6, n)
    rates = np.array(list(WORD_MODEL.values())).T
    ham, junk = (rng.choice(list(WORD_MODEL), lengths.sum(), p=r / r.sum()) for r in rates)
    words = np.where(np.repeat(y, lengths), junk, ham).tolist()
    texts = [
        " ".join(words[end - k : end]) for end, k in zip(lengths.cumsum(), lengths, strict=True)
    ]
    frame = pd.DataFrame({"text": texts, "kind": KINDS[labels]})
    return Dataset.from_frame(frame, "kind", standardize=False, roles={"text": "text"})
