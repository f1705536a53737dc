"""Bayes' rule in log space: log P(class | x) = log P(class) + log p(x | class) - log p(x)."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from copy import copy
from typing import Any, Protocol, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from engine.arrays import Floats, Ints
from engine.classify.base import Classifier
from engine.data.names import counted, listed
from engine.errors import LabError
from engine.probability.distributions.base import log
from engine.probability.distributions.discrete import shares

MOST_SAMPLED_CELLS = 50_000_000
BLOCK_CELLS = 32_768


class ClassDensities(Protocol):
    """p(x | class) for every class, once fitted."""

    densities: list[Any]  # a Distribution for each class
    n_parameters: int
    notes: list[str]

    def log_likelihoods(self, X: Any) -> Floats:
        """A row for each class and a column for each row of X."""


class GenerativeClassifier(Classifier, ABC):
    """A subclass says how to fit the class densities, and the rest follows.

    Fitted attributes: `classes_`, `priors_`, `densities_` (a Distribution for each class),
    `n_parameters_` (free ones, the prior's included) and `notes_` (what was floored or left out).
    NaN hides a feature, which is then marginalised out.
    """

    accepts_gaps = True
    priors: Any  # fixed class probabilities, or None to learn them
    prior_alpha: float  # imagined rows added to each class's count

    @abstractmethod
    def _fit_densities(self, X: Any, y: Ints, weights: Floats | None) -> ClassDensities: ...

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit the prior and each class's density. A weight counts as that many copies of a row."""
        X, y, weights = self._training_rows(X, y, sample_weight)
        if weights is not None and not weights.all():
            rows = np.flatnonzero(weights)
            kept, y = np.unique(y[rows], return_inverse=True)
            if len(kept) < 2:
                raise LabError("Only one class has any weight. A classifier needs at least two.")
            X = X.iloc[rows] if isinstance(X, pd.DataFrame) else X[rows]
            weights, self.classes_ = weights[rows], self.classes_[kept]
        self.class_counts_ = np.bincount(y, weights).astype(float)
        learnt = shares(self.class_counts_, not_negative("prior_alpha", self.prior_alpha))
        self.priors_ = learnt if self.priors is None else self._checked_priors(self.priors)
        self.model_ = self._fit_densities(X, y, weights)
        self.densities_, self.notes_ = self.model_.densities, self.model_.notes
        self.n_parameters_ = self.model_.n_parameters + (len(learnt) - 1) * (self.priors is None)
        return self

    def with_priors(self, priors: Any) -> Self:
        """A copy with the same densities and another prior. Nothing is refitted."""
        other = copy(self)
        other.priors, other.priors_ = priors, self._checked_priors(priors)
        return other

    def class_log_likelihoods(self, X: Any) -> Floats:
        """log p(x | class), with a column for each class."""
        rows = self._new_rows(X)
        return self.model_.log_likelihoods(rows).T

    def predict_joint_log_proba(self, X: Any) -> Floats:
        """log p(x, class), with a column for each class."""
        return np.asarray(self.class_log_likelihoods(X) + log(self.priors_))

    def predict_log_proba(self, X: Any) -> Floats:
        scores = self._behind_best(X)
        scores -= np.log(np.exp(scores).sum(axis=0))
        return scores.T

    def predict_proba(self, X: Any) -> Floats:
        odds = np.exp(scores := self._behind_best(X), out=scores)
        odds /= odds.sum(axis=0)
        return np.asarray(odds.T)

    def predict(self, X: Any) -> NDArray[Any]:
        behind = self._behind_best(X) < 0
        for c in range(1, len(behind)):  # count the classes before the first best: a fast argmax
            behind[c] &= behind[c - 1]
        return np.asarray(self.classes_.take(behind.sum(axis=0, dtype=np.uint32)))

    def sample(self, n: int, seed: int = 0, label: Any = None) -> tuple[Any, NDArray[Any]]:
        """New rows and their classes: draw a class (or take `label`), then from its density."""
        if not 0 <= n <= (most := MOST_SAMPLED_CELLS // self.n_features_in_):
            raise LabError(f"Sample from 0 to {most:,} rows.")
        if label is not None and label not in self.classes_.tolist():
            raise LabError(f"Choose a class from: {listed(self.classes_)}.")
        rng, k = np.random.default_rng(seed), len(self.classes_)
        y = rng.choice(k, n, p=self.priors_ if label is None else self.classes_ == label)
        counts = np.bincount(y, minlength=k)
        draws = [d.sample(m, rng) for d, m in zip(self.densities_, counts, strict=True)]
        order = np.argsort(np.argsort(y, kind="stable"))
        if isinstance(draws[0], pd.DataFrame):
            X = pd.concat(draws).iloc[order].reset_index(drop=True).reindex(columns=self._names())
            return X if hasattr(self, "feature_names_in_") else X.to_numpy(), self.classes_[y]
        return np.concatenate(draws)[order], self.classes_[y]

    def notes(self, X: Any = None) -> list[str]:
        """In plain text, what was floored or left out: in fitting, and in predicting X."""
        if X is None:
            return list(self.notes_)
        notes = [*self.notes_, *self._left_out(self._new_rows(X))]
        if stuck := int(np.isneginf(self.predict_joint_log_proba(X)).all(axis=1).sum()):
            notes.append(
                f"Every class gives probability 0 to {counted(stuck, 'row')}. "
                "Bayes' rule is then 0/0, so the prior is given instead."
            )
        return notes

    def _left_out(self, X: Any) -> list[str]:
        return []

    def _scores(self, X: Any) -> Floats:
        """The class log-likelihoods, give or take a term that is the same for every class."""
        return self.class_log_likelihoods(X).T

    def _behind_best(self, X: Any) -> Floats:
        """How far each class's log joint is below the best: a row for each class."""
        scores, log_priors = self._scores(X), log(self.priors_)[:, None]
        scores += log_priors
        best = scores.max(axis=0)
        if not (possible := np.isfinite(best)).all():
            scores[:, ~possible], best[~possible] = log_priors, log_priors.max()
        scores -= best
        return scores

    def _checked_priors(self, priors: Any) -> Floats:
        p = np.array(priors, dtype=float)
        if p.shape != self.classes_.shape or not (p.min() >= 0 and abs(p.sum() - 1) < 1e-6):
            raise LabError(f"Give {len(self.classes_)} priors, none negative, that add up to 1.")
        return np.asarray(p / p.sum())

    def _names(self) -> Sequence[Any]:
        """The columns' names, or else their positions."""
        return getattr(self, "feature_names_in_", range(self.n_features_in_))


def blocks(X: Any) -> list[slice]:
    """The rows in runs that stay in the processor's cache while every class scores them."""
    step = max(BLOCK_CELLS // X.shape[1], 256)
    return [slice(start, start + step) for start in range(0, len(X), step)]


def not_negative(name: str, value: float) -> float:
    if not 0 <= value < np.inf:
        raise LabError(f"{name} must be a number from 0 up, not {value}.")
    return value
