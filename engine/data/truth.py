"""The distribution behind a synthetic data set."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.special import softmax

from engine.arrays import Floats, Ints
from engine.lazy import cached_property

BLOCK = 50_000  # rows times centres, worked on at once


def mislabel(y: Ints, classes: int, rate: float, rng: np.random.Generator) -> Ints:
    """With probability `rate`, each label becomes one of the others, all equally likely."""
    wrong = rng.random(len(y)) < rate
    return (y + wrong * rng.integers(1, classes, len(y))) % classes


@dataclass(frozen=True, eq=False)
class Truth:
    """Gaussian classes, in the data's own units. `priors` are those before any mislabelling."""

    priors: Floats
    means: Floats
    covariances: Floats
    label_noise: float = 0.0

    def sample(self, n: int, rng: np.random.Generator) -> tuple[Floats, Ints]:
        y = rng.choice(len(self.priors), n, p=self.priors)
        return self.features(y, rng), mislabel(y, len(self.priors), self.label_noise, rng)

    def features(self, y: Ints, rng: np.random.Generator) -> Floats:
        """A draw from the distribution of each class in `y`."""
        X = rng.standard_normal((len(y), self.means.shape[1]))
        for c, root in enumerate(np.linalg.cholesky(self.covariances)):
            X[y == c] = self.means[c] + X[y == c] @ root.T
        return X

    def marginal(self, inputs: Sequence[int]) -> Self:
        """Of these inputs alone: a Gaussian keeps their part of its mean and covariance."""
        kept = list(inputs)
        spreads = self.covariances[:, kept][:, :, kept]
        return replace(self, means=self.means[:, kept], covariances=spreads)

    def posterior(self, X: Floats) -> Floats:
        """The true P(label | x), a column for each class."""
        P, rate = softmax(np.log(self.priors) + self._log_densities(X), axis=1), self.label_noise
        return np.asarray((1 - rate) * P + rate * (1 - P) / (len(self.priors) - 1))

    @cached_property
    def lowest_error(self) -> float:
        """What the best classifier gets wrong in the long run, judged on 10,000 fresh rows."""
        P = self.posterior(self.sample(10_000, np.random.default_rng(0))[0])
        return float(1 - P.T.max(axis=0).mean())

    def _log_densities(self, X: Floats) -> Floats:
        """ln p(x | class), give or take a term that the classes share."""
        logs = np.empty((len(X), len(self.priors)))
        for c, root in enumerate(np.linalg.cholesky(self.covariances)):
            z = (X - self.means[c]) @ np.linalg.inv(root).T
            logs[:, c] = -np.log(np.diag(root)).sum() - np.einsum("ij,ij->i", z, z) / 2
        return logs


@dataclass(frozen=True, eq=False)
class Mixture(Truth):
    """Each class is an even mixture of as many Gaussians as any other, all with one covariance.

    `means` lists the first class's centres, then the second's, and so on.
    """

    def features(self, y: Ints, rng: np.random.Generator) -> Floats:
        each = len(self.means) // len(self.priors)
        centres = self.means[y * each + rng.integers(each, size=len(y))]
        root = np.linalg.cholesky(self.covariances[0])
        return np.asarray(centres + rng.standard_normal(centres.shape) @ root.T)

    def _log_densities(self, X: Floats) -> Floats:
        pulls = self.means @ np.linalg.inv(self.covariances[0])
        offsets = np.einsum("ij,ij->i", pulls, self.means)[:, None] / 2
        k, logs = len(self.priors), []
        for block in np.array_split(X, len(X) * len(pulls) // BLOCK + 1):
            S = pulls @ block.T - offsets
            terms = np.exp(np.maximum(S - S.max(axis=0), -700))  # any less underflows, slowly
            logs.append(np.log(terms.reshape(k, len(pulls) // k, -1).sum(axis=1)).T)
        return np.vstack(logs)
