"""The distribution behind a synthetic data set."""

from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from engine.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Truth:
    """Gaussian classes, in the data's own units."""

    priors: Floats
    means: Floats
    covariances: Floats

    def sample(self, n: int, rng: np.random.Generator) -> tuple[Floats, Ints]:
        y = rng.choice(len(self.priors), n, p=self.priors)
        z = rng.standard_normal((n, self.means.shape[1]))
        return self.means[y] + np.einsum(
            "ijk,ik->ij", np.linalg.cholesky(self.covariances)[y], z
        ), y

    def posterior(self, X: Floats) -> Floats:
        """The true P(class | x), a column for each class."""
        offsets = X[:, None] - self.means
        distances = np.einsum("icj,cjk,ick->ic", offsets, np.linalg.inv(self.covariances), offsets)
        log_joint = np.log(self.priors) - (distances + np.linalg.slogdet(self.covariances)[1]) / 2
        return np.asarray(softmax(log_joint, axis=1))
