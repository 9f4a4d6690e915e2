"""Arithmetic that works alike on dense and sparse matrices."""

from typing import Any, TypeAlias

import numpy as np
from scipy import sparse

Array: TypeAlias = np.ndarray
Matrix: TypeAlias = Any  # a two-dimensional array, dense or sparse


def with_bias(X: Matrix) -> Matrix:
    """Return X with a first column of ones, x₀ = 1."""
    if sparse.issparse(X):
        return sparse.hstack([sparse.csr_array(np.ones((X.shape[0], 1))), X], format="csr")
    return np.column_stack([np.ones(len(X)), X])


def weighted_gram(X: Matrix, weights: Array) -> Array:
    """Return the mean of weightᵢ xᵢ xᵢᵀ over the rows, as a dense matrix."""
    gram = X.T @ (X * weights[:, None]) / len(weights)
    return np.asarray(gram.toarray() if sparse.issparse(gram) else gram)
