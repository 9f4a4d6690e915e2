"""Input checks and scikit-learn's conventions, kept apart from the algorithms."""

from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from lecturekit.models._solvers.matrices import Array, Matrix


class Model(BaseEstimator):
    """A model of numeric features."""

    _takes_sparse = True

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = self._takes_sparse
        return tags

    @classmethod
    @cache
    def _get_param_names(cls) -> list[str]:
        """Read the signature once, and not for every copy that a refit makes."""
        return super()._get_param_names()

    def _training_data(self, X: Any, y: Any, **checks: Any) -> tuple[Matrix, Array]:
        if hasattr(X, "__len__") and hasattr(y, "__len__") and np.ndim(y):
            rows = X.shape[0] if sparse.issparse(X) else len(X)
            if rows != len(y):
                raise ValueError(f"X has {rows} rows but y has {len(y)}. Give one label per row.")
            if pd.isna(np.asarray(y, dtype=object)).any():
                raise ValueError("Input y contains NaN. Drop the rows that have no label.")
        X, y = self._checked(X, y, **checks)
        return self._finite(X), y

    def _numeric_data(self, X: Any, y: Any) -> tuple[Matrix, Array]:
        X, y = self._training_data(X, y)
        try:
            return X, y.astype(float)
        except ValueError:
            raise ValueError(
                "y holds text, but regression needs numbers. Use a classifier."
            ) from None

    def _query_data(self, X: Any) -> Matrix:
        check_is_fitted(self)
        return self._finite(self._checked(X, reset=False))

    def _checked(self, *data: Any, **checks: Any) -> Any:
        if self._needs_no_checks(*data):
            if len(data) == 2:
                self.n_features_in_ = data[0].shape[1]
                return data
            if data[0].shape[1] == self.n_features_in_:
                return data[0]
        checks |= {"accept_sparse": self._takes_sparse and "csr", "ensure_all_finite": False}
        try:
            return validate_data(self, *data, dtype=np.float64, **checks)
        except ValueError as error:
            if "could not convert string" in str(error):
                raise ValueError(
                    "X holds text, but this model needs numbers. Choose numeric columns, or turn "
                    "the text into counts with a vectorizer first."
                ) from None
            if "got 1D array" in str(error) or "2-dimensional container" in str(error):
                raise ValueError(
                    "X must have one row per example. Reshape your data: for a single feature, "
                    'write table[["name"]] or x.reshape(-1, 1).'
                ) from None
            raise

    def _needs_no_checks(self, X: Any, *y: Any) -> bool:
        """Tell whether scikit-learn's checks would change nothing. They outlast a small fit."""
        return (
            all(type(part) is np.ndarray for part in (X, *y))
            and (X.dtype == np.float64 and X.ndim == 2 and X.size > 0)
            and all(part.shape == X.shape[:1] and part.dtype.kind in "biuUO" for part in y)
            and not hasattr(self, "feature_names_in_")
        )

    @staticmethod
    def _finite(X: Matrix) -> Matrix:
        if not np.isfinite(X.data if sparse.issparse(X) else X).all():
            raise ValueError("X contains NaN or inf. Drop those rows with dropna(), or fill them.")
        return sparse.csr_array(X) if sparse.issparse(X) else X


class Classifier(ClassifierMixin, Model):
    """A model that predicts the class with the highest score."""

    _binary = False

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = not self._binary
        return tags

    def predict(self, X: Any) -> Array:
        """Return a label for each row, of the kind that `fit` was given."""
        scores = self.decision_function(X)
        return self.classes_[(scores > 0).astype(int) if scores.ndim == 1 else scores.argmax(1)]

    def _labeled_data(self, X: Any, y: Any) -> tuple[Matrix, Array]:
        """Set `classes_`; return X, and each label as its position there."""
        X, y = self._training_data(X, y)
        return X, self._encode(y)

    def _encode(self, y: Array) -> Array:
        labels = y.tolist()
        # A few words or a few whole numbers are surely labels, and need no slow check.
        if set(map(type, labels)) not in ({str}, {int}) or len(set(labels)) > 10:
            check_classification_targets(labels if y.dtype == object else y)
        self.classes_, codes = np.unique(y, return_inverse=True)
        name, count = type(self).__name__, len(self.classes_)
        if count < 2:
            raise ValueError(f"y has only one class, {y[0]}. Add examples of a second class.")
        if count > 2 and self._binary:
            raise ValueError(
                f"Only binary classification is supported. y has {count} classes: use "
                f"OneVsRest({name}()) or SoftmaxRegression()."
            )
        return codes
