"""What the vectorizers have in common."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted


class Vectorizer(TransformerMixin, BaseEstimator):
    """`fit` chooses the columns, `vocabulary_`, and `transform` fills them in a sparse array."""

    vocabulary_: dict[str, int]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = False
        return tags

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """Return the name of each column."""
        check_is_fitted(self)
        return np.fromiter(self.vocabulary_, dtype=object, count=len(self.vocabulary_))

    def _set_columns(self, names: Iterable[str]) -> None:
        self.vocabulary_ = {name: column for column, name in enumerate(names)}


def sparse_rows(values: Any, columns: Any, starts: Any, width: int) -> sparse.csr_array:
    """Return the array whose row i has the entries from starts[i] up to starts[i + 1].

    Entries in the same cell are added up, and zeros are not stored.
    """
    # Several of scikit-learn's models refuse 64-bit indices.
    index = np.int32 if max(len(columns), width) < 2**31 else np.int64
    parts = values, np.asarray(columns, dtype=index), np.asarray(starts, dtype=index)
    X = sparse.csr_array(parts, shape=(len(starts) - 1, width))
    X.sum_duplicates()
    X.eliminate_zeros()
    return X
