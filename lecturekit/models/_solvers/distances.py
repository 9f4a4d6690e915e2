"""Squared distances that keep their digits, and a fast way to pick the smallest."""

import numpy as np
from scipy import sparse
from scipy.spatial.distance import cdist

from lecturekit.models.matrices import Array, Matrix

MOST_CELLS = 100_000  # numbers in one block of work: few enough for the processor's cache


def squared_distances(A: Matrix, B: Matrix) -> Array:
    """Return Σⱼ (aⱼ − bⱼ)² for each row a of A and each row b of B, dense or sparse."""
    if not (sparse.issparse(A) or sparse.issparse(B)):
        return cdist(A, B, "sqeuclidean")
    A, B = sparse.csr_array(A), sparse.csr_array(B)
    lengths = (A * A).sum(axis=1)[:, None] + (B * B).sum(axis=1)
    D = lengths - 2 * (B @ A.T).toarray().T  # a·a + b·b − 2 a·b skips all the zeros
    # That shortcut cancels for close points far from the origin, so those are subtracted after all.
    close = np.argwhere(1e-4 * lengths > D)
    size = MOST_CELLS // max(np.diff(A.indptr).max(), np.diff(B.indptr).max(), 1) + 1
    for start in range(0, len(close), size):
        a, b = close[start : start + size].T
        D[a, b] = (A[a] - B[b]).power(2).sum(axis=1)
    return D


def nearest_by_partial_sort(queries: Matrix, X: Matrix, k: int) -> tuple[Array, Array]:
    """Return the same as `neighbors.nearest`, several times sooner."""
    D = squared_distances(queries, X)
    rows = smallest(D, k)
    return np.sqrt(np.take_along_axis(D, rows, axis=1)), rows


def smallest(D: Array, k: int) -> Array:
    """Return the columns of each row's k smallest values, in order; among equals, the first.

    >>> smallest(np.array([[5, 1, 3, 1, 3]]), 3)
    array([[1, 3, 2]])
    """
    limit = np.partition(D, k - 1, axis=1)[:, [k - 1]]
    chosen = limit >= D
    tied = np.flatnonzero(chosen.sum(axis=1) > k)
    below = D[tied] < limit[tied]
    level = D[tied] == limit[tied]
    places_left = k - below.sum(axis=1, keepdims=True)
    chosen[tied] = below | (level & (level.cumsum(axis=1) <= places_left))
    columns = (np.flatnonzero(chosen) % D.shape[1]).reshape(-1, k)
    order = np.take_along_axis(D, columns, axis=1).argsort(axis=1, kind="stable")
    return np.take_along_axis(columns, order, axis=1)
