"""The distribution behind a synthetic data set."""

from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from engine.arrays import Floats, Ints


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
        """A draw from the Gaussian of each class in `y`."""
        X = rng.standard_normal((len(y), self.means.shape[1]))
        for c, root in enumerate(np.linalg.cholesky(self.covariances)):
            X[y == c] = self.means[c] + X[y == c] @ root.T
        return X

    def posterior(self, X: Floats) -> Floats:
        """The true P(label | x), a column for each class."""
        log_joint = np.empty((len(X), len(self.priors)))
        for c, root in enumerate(np.linalg.cholesky(self.covariances)):
            z = (X - self.means[c]) @ np.linalg.inv(root).T
            log_joint[:, c] = np.log(self.priors[c]) - np.log(np.diag(root)).sum()
            log_joint[:, c] -= np.einsum("ij,ij->i", z, z) / 2
        P, rate = softmax(log_joint, axis=1), self.label_noise
        return np.asarray((1 - rate) * P + rate * (1 - P) / (len(self.priors) - 1))
