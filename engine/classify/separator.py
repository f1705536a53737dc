"""Logistic regression as Ng and Jordan ran it: no penalty, and a random plane where many fit."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.utils import check_random_state

from engine.arrays import Floats, Ints
from engine.classify.base import Classifier
from engine.classify.discriminative import LogisticRegression
from engine.classify.planes import SEPARATED, hit_and_run, newton, signed_rows
from engine.errors import LabError

MOST_PARAMETERS, MOST_CELLS = 2_000, 50_000_000


class RandomSeparator(Classifier):
    """A plane drawn uniformly from all that get every training row right.

    Uniform means over the unit sphere of (intercept, weights), so the inputs' scale matters: the
    paper's lie in [0, 1]. If no plane separates the rows, `separable_` is False and the fit is
    unpenalised logistic regression. With three or more classes each class has a linear score.
    """

    def __init__(self, random_state: int | None = 0) -> None:
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        rows, codes, _ = self._training_rows(X, y)
        k = len(self.classes_)
        seed = self.random_state
        seed = seed if isinstance(seed, int) else check_random_state(seed).randint(2**31)
        (theta,), (separable,) = random_planes(rows[None], codes[None], k, np.array([seed]))
        self.separable_, self.intercept_, self.coef_ = bool(separable), theta[:, 0], theta[:, 1:]
        if k > 2 and not separable:
            softmax = LogisticRegression().fit(rows, codes)
            self.intercept_, self.coef_ = softmax.intercept_, softmax.coef_
        return self

    def decision_function(self, X: ArrayLike) -> Floats:
        """A score for each class or, with two classes, the lead of the second."""
        S = self._new_rows(X) @ self.coef_.T + self.intercept_
        return np.asarray(S if S.shape[1] > 1 else S[:, 0])

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        S = self.decision_function(X)
        return np.asarray(self.classes_[(S > 0).astype(int) if S.ndim == 1 else S.argmax(axis=1)])


def logistic_planes(X: Floats, y: Ints, k: int = 2, l2: float = 0.0) -> tuple[Floats, Ints]:
    """Minimise the logistic loss of the margins for each training set X[r], y[r].

    With a penalty and three or more classes, that is softmax regression.
    Returns a row (intercept, weights) for each set and score, and how each fit ended.
    """
    # Measuring from amid the rows moves only the intercept, and spares the rounding.
    centre = X[:, :1] + (X[:, 1:8] - X[:, :1]).sum(axis=1, keepdims=True) / min(X.shape[1], 8)
    if l2:  # from one origin the answers are alike, so each is a good start for the next
        centre = np.median(centre, axis=0, keepdims=True)
    M = _margin_rows(X, y, k, centre)
    count, _, size = M.shape
    thetas, penalty = np.zeros((count, size)), np.full(size, float(l2) * X.shape[1])
    penalty[:: X.shape[2] + 1][: k - 1] = 0  # of k intercepts, one may as well be held at zero
    outcomes = newton(M, thetas, penalty, False, k - 1 if l2 else 1, np.empty((1, size, size)))
    planes = thetas.reshape(count, -1, X.shape[2] + 1)
    planes[..., 0] -= (planes[..., 1:] * centre).sum(axis=2)
    return planes, outcomes


def random_planes(X: Floats, y: Ints, k: int, seeds: Ints) -> tuple[Floats, NDArray[np.bool_]]:
    """As `logistic_planes`, but a random separator for each set that has one; and which do."""
    planes, outcomes = logistic_planes(X, y, k)
    separable = outcomes == SEPARATED
    M = _margin_rows(X[separable], y[separable], k, np.zeros((1, 1, 1)))
    count, m, size = M.shape
    thetas, shapes = planes[separable].reshape(count, size), np.zeros((count, size, size))
    thetas *= np.sqrt(m) / np.linalg.norm(thetas, axis=1, keepdims=True)
    newton(M, thetas, np.ones(size), True, 1, shapes)  # to the cone's centre, where |θ|² = m
    thetas *= min(size / m, 1) ** 0.5
    hit_and_run(M, thetas, shapes, seeds[separable].astype(np.uint32))
    thetas /= np.linalg.norm(thetas, axis=1, keepdims=True)  # N(0, I) favours no direction
    planes[separable] = thetas.reshape(count, *planes.shape[1:])
    return planes, separable


def _margin_rows(X: Floats, y: Ints, k: int, origin: Floats) -> Floats:
    """For each set, the matrix that turns θ into each row's lead over each wrong class."""
    (count, m, d), scores = X.shape, 1 if k == 2 else k
    size = scores * (d + 1)
    if size > MOST_PARAMETERS or m * (k - 1) * size > MOST_CELLS:
        raise LabError(
            f"{m:,} rows and {size:,} parameters are too many for this fit. "
            f"Keep to {MOST_PARAMETERS:,} parameters, or use fewer rows."
        )
    origins = np.broadcast_to(origin[:, 0], (count, d)).copy()
    codes = np.eye(k)[:, -scores:]
    leads = (codes[:, None] - codes[(np.arange(k)[:, None] + np.arange(1, k)) % k]).copy()
    M = np.empty((count, m * (k - 1), size))
    signed_rows(np.require(X, float, ["C", "W"]), origins, y.astype(np.intp), leads, M)
    return M
