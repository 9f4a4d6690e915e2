"""Input checks and scikit-learn's conventions, kept apart from the algorithms."""

import warnings
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, check_array, column_or_1d
from sklearn.utils.validation import check_is_fitted, validate_data

from lecturekit import _inputs, _labels
from lecturekit.models.matrices import Array, Matrix

_FOR_TEXT = "Choose numeric columns, or turn the text into counts with a vectorizer first."


class Model(BaseEstimator):
    """A model of numeric features."""

    _takes_sparse = True

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = self._takes_sparse
        return tags

    def _numeric_data(self, X: Any, y: Any) -> tuple[Matrix, Array]:
        X = self._features(X, fitting=True)
        return X, _inputs.as_targets(_required(y), X.shape[0])

    def _query_data(self, X: Any) -> Matrix:
        check_is_fitted(self)
        return self._features(X, fitting=False)

    def _features(self, X: Any, fitting: bool) -> Matrix:
        """Return X as a matrix. Fitting notes its columns, and later tables must have the same."""
        table = _inputs.as_rows(X)
        matrix = self._matrix(table)
        named = table if isinstance(table, pd.DataFrame) else matrix
        if fitting or not self._is_like_training_array(named):
            validate_data(self, named, reset=fitting, skip_check_array=True)
        return matrix

    def _is_like_training_array(self, X: Any) -> bool:
        """Tell whether the widths agree and there are no names, which are slow to look for."""
        has_names = isinstance(X, pd.DataFrame) or hasattr(self, "feature_names_in_")
        return not has_names and X.shape[1] == getattr(self, "n_features_in_", None)

    def _matrix(self, table: Any) -> Matrix:
        X = _inputs.as_numbers(table, _FOR_TEXT)
        if sparse.issparse(X) and isinstance(table, pd.DataFrame) and not self._takes_sparse:
            X = X.toarray()
        _inputs.check_finite(X)
        return self._shaped(X)

    def _shaped(self, X: Matrix) -> Matrix:
        if X.ndim == 1:
            raise ValueError(
                "X must have one row per example. Reshape your data: for a single feature, "
                'write table[["name"]] or x.reshape(-1, 1).'
            )
        if sparse.issparse(X) and not self._takes_sparse:
            raise TypeError("This model needs dense rows, and X is sparse. Use X.toarray().")
        if X.ndim != 2 or 0 in X.shape:
            check_array(X, accept_sparse=True, dtype=None)  # raises, in the conventional words
        return X


class Classifier(ClassifierMixin, Model):
    """A model that predicts the class with the highest score."""

    _binary = False
    _most_classes = _inputs.MOST_CLASSES

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = not self._binary
        return tags

    def predict(self, X: Any) -> Array:
        """Return a label for each row, of the kind that `fit` was given."""
        scores = self.decision_function(X)
        if scores.ndim == 1:  # two classes: the lead of the second
            return self.classes_[(scores > 0).astype(int)]
        return self.classes_[scores.argmax(axis=1)]

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Return the accuracy: the share of the rows whose prediction is right."""
        predicted = self.predict(X)
        if predicted.ndim == 2:  # multi-label
            return super().score(X, _inputs.as_cells(y).astype(int), sample_weight)
        y = _inputs.one_per_row(_inputs.as_column(y, "y"), len(predicted))
        _, true, predicted = _labels.encoded(y, predicted)
        return float(np.average(true == predicted, weights=sample_weight))

    def _labeled_data(self, X: Any, y: Any) -> tuple[Matrix, Array]:
        """Set `classes_`; return X, and each label as its position there."""
        X = self._features(X, fitting=True)
        y = _inputs.as_labels(_required(y), X.shape[0])
        if y.dtype.kind == "f" and not (np.isfinite(y) & (y == y.round())).all():
            raise ValueError(
                "Unknown label type: y is continuous, so it looks like a number, not a class. "
                "Use a regressor, or group its values (pd.cut)."
            )
        self.classes_, codes = np.unique(y, return_inverse=True)
        self._check_classes(len(y))
        return X, codes

    def _check_classes(self, rows: int) -> None:
        count = len(self.classes_)
        _inputs.check_class_count(count, self._most_classes)
        if count < 2:
            raise ValueError(
                f"y has only one class, {self.classes_[0]}. Add examples of a second class."
            )
        if count > max(20, rows / 2):
            warnings.warn(
                f"y has {count:,} classes in {rows:,} rows. It looks like a number or an "
                "identifier: is it the right column?",
                stacklevel=4,
            )
        if count > 2 and self._binary:
            raise ValueError(
                f"Only binary classification is supported. y has {count} classes: use "
                f"OneVsRest({type(self).__name__}()) or SoftmaxRegression()."
            )


def _required(y: Any) -> Any:
    """Treat a missing y, and an array of shape (m, 1), as scikit-learn's estimators must."""
    if y is None:
        raise ValueError("fit requires y to be passed, but the target y is None. Give the labels.")
    is_column_vector = isinstance(y, np.ndarray) and y.shape[1:] == (1,)
    return column_or_1d(y, warn=True) if is_column_vector else y
