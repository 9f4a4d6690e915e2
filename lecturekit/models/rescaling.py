"""A change of units that leaves the optimum where it is, but makes it easy to reach.

Solvers see centered features of similar spread, so a timestamp beside a fraction costs neither
time nor precision. The penalty is converted with them, and the weights are converted back.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

import numpy as np
from scipy import sparse

from lecturekit.models.matrices import Array, Matrix, with_bias
from lecturekit.models.objective import Objective


def center_and_spread(X: Matrix) -> tuple[Array, Array]:
    """Return each column's center, and its root mean square distance from that.

    A constant column has spread exactly 0. A sparse column that is mostly zeros has center 0, so
    that it stays sparse.
    """
    m, n = X.shape
    if not sparse.issparse(X):
        center = X[0] + (X - X[0]).mean(axis=0)
        reach = np.abs(X - center).max(axis=0)  # dividing by it keeps the squares in range
        shares = (X - center) / np.where(reach > 0, reach, 1)
        return center, reach * np.sqrt((shares**2).mean(axis=0))
    center = np.zeros(n)
    spread = np.sqrt(np.bincount(X.indices, X.data**2, n) / m)
    full = np.flatnonzero(np.bincount(X.indices, minlength=n) > m / 2)
    if len(full):
        center[full], spread[full] = center_and_spread(X[:, full].toarray())
    return center, spread


def center_and_size(X: Matrix) -> tuple[Array, Array]:
    """Return `center_and_spread`, but 0 and the mean size of its values for a column of mostly 0.

    Standardizing such a column would turn the rarest words into the largest numbers.
    """
    m, n = X.shape
    entries = sparse.coo_array(X)
    entries.sum_duplicates()
    entries.eliminate_zeros()
    counts = np.bincount(entries.col, minlength=n)
    center = np.zeros(n)
    size = np.bincount(entries.col, np.abs(entries.data), n) / counts.clip(1)
    full = np.flatnonzero(counts > m / 2)
    columns = X[:, full].toarray() if sparse.issparse(X) else X[:, full]
    center[full], size[full] = center_and_spread(columns)
    return center, np.where(size > 0, size, np.abs(center))


class Rescaled:
    """The `features` in the new units; with their bias column, `X`."""

    def __init__(
        self,
        X: Matrix,
        l2: Array | float = 0.0,
        measure: Callable[[Matrix], tuple[Array, Array]] = center_and_spread,
    ) -> None:
        self.center, spread = measure(X)
        # The penalty adds to a weight's curvature, as 4·l2 would to its feature's variance.
        scale = np.hypot(spread, 2 * np.sqrt(l2))
        self.scale = np.where(scale > 0, scale, 1)
        if sparse.issparse(X):
            ones = sparse.csr_array(np.ones((X.shape[0], 1)))
            self.features = X - ones @ sparse.csr_array(self.center[None])
            self.features.data /= self.scale[self.features.indices]
        else:
            self.features = (X - self.center) / self.scale

    @cached_property
    def X(self) -> Matrix:
        return with_bias(self.features)

    def objective(self, J: Objective) -> Objective:
        scale = np.r_[1, self.scale]
        return replace(J, l2=J.l2 / scale / scale, l1=J.l1 / scale)

    def from_original(self, w: Array) -> Array:
        bias = w[..., :1] + w[..., 1:] @ self.center[:, None]
        return np.concatenate([bias, w[..., 1:] * self.scale], axis=-1)

    def to_original(self, v: Array) -> Array:
        w = v[..., 1:] / self.scale
        return np.concatenate([v[..., :1] - w @ self.center[:, None], w], axis=-1)
