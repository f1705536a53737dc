"""What every classifier shares: input checks, label coding and sample weights.

scikit-learn's checks take longer than a small fit, so arrays that are plainly fine skip them.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import pandas as pd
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
        names = X.columns.tolist() if type(X) is pd.DataFrame else []
        if (rows := _plain(X, names)) is not None:
            if reset:
                self.n_features_in_ = rows.shape[1]
                self.__dict__.pop("feature_names_in_", None)
                if names:
                    self.feature_names_in_ = np.array(names, object)
            known = list(getattr(self, "feature_names_in_", []))
            if rows.shape[1] == self.n_features_in_ and names == known:
                return rows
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
    if type(y) is pd.Series and y.dtype == "str" and not y.hasnans and len(y) == n:
        codes, classes = y.factorize(sort=True)
        return classes.to_numpy(object), codes
    y = y.to_numpy() if type(y) is pd.Series and y.dtype in (int, float, bool) else y
    if not _plain_labels(y):
        with _as_lab_error():
            y = column_or_1d(y, warn=True)
        kinds = set(map(type, y)) if y.dtype.kind == "O" else set()
        if str in kinds and len(kinds) > 1:
            raise LabError("The labels mix text with numbers or gaps. Give every row a class.")
        if y.dtype.kind == "f" and not np.isfinite(y).all():
            raise LabError("Input y contains NaN or infinity. Give every row a class.")
        with _as_lab_error():
            check_classification_targets(pd.unique(y) if kinds == {str} else y)
    if len(y) != n:
        raise LabError(f"X and y have inconsistent numbers of samples: {n} rows, {len(y)} labels.")
    if y.dtype.kind == "O":  # hashing beats sorting
        codes, classes = pd.factorize(y, sort=True)
        return classes, codes
    if n and y.dtype.kind in "biuf" and (low := min(int(y.min()), 0)) >= -n and y.max() <= n:
        numbers = y.astype(np.intp) - low if low else y.astype(np.intp, copy=False)
        present = np.bincount(numbers) > 0  # and so does counting
        codes = numbers if present.all() else (np.cumsum(present) - 1)[numbers]
        return (np.flatnonzero(present) + low).astype(y.dtype), codes
    return np.unique(y, return_inverse=True)


def _plain_labels(y: Any) -> bool:
    """Whether y is a row of texts or of whole numbers."""
    if type(y) is not np.ndarray or y.ndim != 1:
        return False
    return y.dtype.kind in "biuU" or (
        y.dtype == float and ((abs(y) < 1e15) & (y.round() == y)).all()
    )


def _plain(X: Any, names: list[Any]) -> Floats | None:
    """X as floats, if it is a non-empty table of finite numbers with distinct names or none."""
    named = names and all(type(name) is str for name in names) and len(set(names)) == len(names)
    if named and all(isinstance(t, np.dtype) and t.kind in "fiu" for t in X.dtypes.array):
        X = X.to_numpy()
    if not (type(X) is np.ndarray and X.dtype.kind in "fiu" and X.ndim == 2 and X.size):
        return None
    cells = (rows := X.astype(float, copy=False)).ravel("K")
    return rows if np.isfinite(np.vdot(cells, cells)) else None


@contextmanager
def _as_lab_error() -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise LabError(str(error).split("\n")[0] if "NaN" in str(error) else str(error)) from error
