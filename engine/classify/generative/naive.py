"""Naive Bayes: given the class, the features are independent."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.utils.validation import validate_data

from engine.arrays import Floats, Ints
from engine.classify.generative.bayes import (
    ClassDensities,
    GenerativeClassifier,
    not_negative,
)
from engine.classify.generative.columns import Columns
from engine.classify.generative.counts import Bernoullis, Multinomials
from engine.classify.generative.products import cells_of
from engine.data.names import listed
from engine.errors import LabError

COUNTERS = {"bernoulli": Bernoullis, "multinomial": Multinomials}


class _OnTables(GenerativeClassifier):
    """Takes cells as they come, so that a category may be text."""

    def _table(self, X: Any, reset: bool) -> Any:
        if isinstance(X, list):
            X = np.array(X, dtype=object)  # or else numbers beside text would turn into text
        is_frame = isinstance(X, pd.DataFrame) and X.size > 0
        if type(X) is np.ndarray and self._ready(X, reset):
            return X
        options = {"dtype": None, "ensure_all_finite": False, "skip_check_array": is_frame}
        try:
            return validate_data(self, X, reset=reset, **options)
        except ValueError as error:
            raise LabError(str(error)) from error

    def _ready(self, X: Any, reset: bool) -> bool:
        """Whether an array or a sparse matrix can be used as it is, with no slow checks."""
        if X.ndim != 2 or 0 in X.shape or hasattr(self, "feature_names_in_"):
            return False
        if not (X.dtype == np.int64 or (X.dtype == float and not np.isinf(cells_of(X)).any())):
            return False
        if reset:
            self.n_features_in_ = X.shape[1]
        return bool(X.shape[1] == self.n_features_in_)

    def _left_out(self, X: Any) -> list[str]:
        return self.model_.unseen(X) if isinstance(self.model_, Columns) else []


class NaiveBayes(_OnTables):
    """Each feature is a category, a presence ("bernoulli": above 0) or a count ("multinomial").

    `alpha` imagined counts are added to every outcome: 1 is add-one smoothing and 0 the MLE.
    `prior_alpha` does the same for the classes. An unseen category is left out of the product.
    """

    def __init__(
        self,
        family: str = "categorical",
        alpha: float = 1.0,
        priors: Any = None,
        prior_alpha: float = 0.0,
    ) -> None:
        self.family, self.alpha = family, alpha
        self.priors, self.prior_alpha = priors, prior_alpha

    @property
    def accepts_sparse(self) -> bool:  # type: ignore[override]
        return self.family != "categorical"

    def _checked(self, X: Any, reset: bool) -> Any:
        if self.family == "categorical":
            return self._table(X, reset)
        if sparse.issparse(X) and X.format == "csr" and self._ready(X, reset):
            return X
        return super()._checked(X, reset)

    def _fit_densities(self, X: Any, y: Ints, weights: Floats | None) -> ClassDensities:
        alpha = not_negative("alpha", self.alpha)
        if self.family == "categorical":
            return Columns(X, y, weights, self._names(), [], alpha)
        if self.family not in COUNTERS:
            raise LabError(f"Choose a family from: categorical, {', '.join(COUNTERS)}.")
        counter: Any = COUNTERS[self.family]
        return counter(X, y, weights, alpha)  # type: ignore[no-any-return]

    def _scores(self, X: Any) -> Floats:
        rows, model = self._new_rows(X), self.model_
        return model.scores(rows) if type(model) is Multinomials else model.log_likelihoods(rows)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.categorical = tags.input_tags.string = self.family == "categorical"
        tags.input_tags.positive_only = self.family == "multinomial"
        tags.classifier_tags.poor_score = True  # on continuous features, which it is not for
        return tags


class MixedNaiveBayes(_OnTables):
    """Naive Bayes on a table as it is: numbers, categories and gaps, with nothing imputed.

    A column of numbers is Gaussian, unless it is named in `categorical`. Any other column is
    categorical, smoothed by `alpha`.
    """

    def __init__(
        self,
        alpha: float = 1.0,
        categorical: Sequence[Any] = (),
        priors: Any = None,
        prior_alpha: float = 0.0,
    ) -> None:
        self.alpha, self.categorical = alpha, categorical
        self.priors, self.prior_alpha = priors, prior_alpha

    def _checked(self, X: Any, reset: bool) -> Any:
        return self._table(X, reset)

    def _fit_densities(self, X: Any, y: Ints, weights: Floats | None) -> ClassDensities:
        names = list(self._names())
        if unknown := [name for name in self.categorical if name not in names]:
            raise LabError(f"There is no column {listed(unknown)}.")
        numeric = [
            j
            for j, (_, column) in enumerate(pd.DataFrame(X, copy=False).items())
            if pd.api.types.infer_dtype(column) in ("integer", "floating", "mixed-integer-float")
            and names[j] not in self.categorical
        ]
        return Columns(X, y, weights, names, numeric, not_negative("alpha", self.alpha))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        return tags
