"""What every classifier shares: input checks, label coding and sample weights.

scikit-learn's checks take longer than a small fit, so arrays that are plainly fine skip them.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

from engine.arrays import Floats, Ints
from engine.errors import LabError
from engine.optimize.risk import check_weights


class Classifier(ClassifierMixin, BaseEstimator):
    """A subclass starts `fit` with `_training_rows`, and each prediction with `_new_rows`."""

    accepts_sparse = False  # if so, any sparse matrix arrives as CSR
    accepts_gaps = False  # if so, NaN passes the checks
    classes_: NDArray[Any]
    n_features_in_: int

    def _training_rows(
        self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None
    ) -> tuple[Any, Ints, Floats | None]:
        """X as floats, y as positions in `classes_` (which this sets), and the weights or None."""
        rows = self._checked(X, reset=True)
        classes, codes = code_labels(y, rows.shape[0])
        if len(classes) < 2:
            raise LabError("The labels hold only one class. A classifier needs at least two.")
        weights = check_weights(sample_weight, len(codes))
        self.classes_ = classes
        return rows, codes, weights

    def _new_rows(self, X: ArrayLike) -> Any:
        """X as floats, with the columns that the model was fitted on."""
        if not hasattr(self, "classes_"):
            check_is_fitted(self, "classes_")
        return self._checked(X, reset=False)

    def _checked(self, X: Any, reset: bool) -> Any:
        if _is_plain(X) and not hasattr(self, "feature_names_in_"):
            if reset:
                self.n_features_in_ = X.shape[1]
            if X.shape[1] == self.n_features_in_:
                return X
        with _as_lab_error():
            return validate_data(
                self,
                X,
                reset=reset,
                dtype=np.float64,
                accept_sparse="csr" if self.accepts_sparse else False,
                ensure_all_finite="allow-nan" if self.accepts_gaps else True,
            )

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse, tags.input_tags.allow_nan = self.accepts_sparse, self.accepts_gaps
        return tags


def code_labels(y: Any, n: int) -> tuple[NDArray[Any], Ints]:
    """The sorted classes, and the position among them of each of the n labels."""
    if y is None:
        raise LabError("A classifier requires y to be passed, but the target y is None.")
    if not (type(y) is np.ndarray and y.ndim == 1 and y.dtype.kind in "biuU"):
        with _as_lab_error():
            y = column_or_1d(y, warn=True)
        if y.dtype.kind == "O" and len({type(label) is str for label in y}) > 1:
            raise LabError("The labels mix text with numbers or gaps. Give every row a class.")
        if y.dtype.kind == "f" and not np.isfinite(y).all():
            raise LabError("Input y contains NaN or infinity. Give every row a class.")
        with _as_lab_error():
            check_classification_targets(y)
    if len(y) != n:
        raise LabError(f"X and y have inconsistent numbers of samples: {n} rows, {len(y)} labels.")
    if y.dtype.kind in "biu" and y.min() >= 0 and y.max() <= n:  # counting beats sorting
        numbers = y.astype(np.intp, copy=False)
        present = np.bincount(numbers) > 0
        codes = numbers if present.all() else (np.cumsum(present) - 1)[numbers]
        return np.flatnonzero(present).astype(y.dtype), codes
    return np.unique(y, return_inverse=True)


def _is_plain(X: Any) -> bool:
    """Whether X is a non-empty table of finite floats."""
    if not (type(X) is np.ndarray and X.dtype == np.float64 and X.ndim == 2 and X.size):
        return False
    cells = X.ravel("K")
    return bool(np.isfinite(np.vdot(cells, cells)))


@contextmanager
def _as_lab_error() -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise LabError(str(error).split("\n")[0] if "NaN" in str(error) else str(error)) from error
