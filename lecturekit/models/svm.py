"""The support vector machine: the boundary with the widest margin."""

import warnings
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning

from lecturekit._arguments import check_choice, check_count, check_positive
from lecturekit.models._solvers.distances import squared_distances
from lecturekit.models._solvers.smo import largest_safe_C, smo
from lecturekit.models.base import Classifier
from lecturekit.models.matrices import Array, Matrix

_MOST_ROWS = 6000  # their kernel matrix takes 288 MB
_BLOCK = 250  # rows whose similarities are computed at a time


def hinge_loss(z: Any, y: Any) -> Any:
    """Return how far the score z falls short of the margin, for the label y, −1 or +1.

    >>> hinge_loss(np.array([2, 0.5, -1]), 1)
    array([0. , 0.5, 2. ])
    """
    return np.maximum(0, 1 - y * z)


def hinge_gradient(w: Array, X: Matrix, y: Array) -> Array:
    """Return the slope of the mean hinge loss along each weight."""
    short = y * (X @ w) < 1  # the points that fall short of their edge of the margin
    return -(y * short) @ X / len(y)  # each adds −y⁽ⁱ⁾ x⁽ⁱ⁾, and the others nothing


def rbf_kernel(A: Matrix, B: Matrix, gamma: float) -> Array:
    """Return the similarity of each row of A to each row of B: 1 if equal, near 0 if far apart."""
    return np.exp(-gamma * squared_distances(A, B))  # exp(−γ ‖a − b‖²)


@dataclass(kw_only=True, eq=False, repr=False)
class SupportVectorMachine(Classifier):
    """Minimize ½‖w‖² + C Σ hinge loss, for two classes; the later one in sorted order is +1.

    `C=np.inf` asks for a hard margin. `kernel` is "linear" or "rbf", whose `gamma` is a number or
    "scale", for 1 / (number of features · variance of X). `support_` holds the row numbers of the
    support vectors. A linear fit also has `coef_`, and `margin_`, which is 1 / ‖w‖.

    Descent with `hinge_gradient` only creeps toward the optimum, so `fit` finds it by sequential
    minimal optimization (SMO).

    >>> model = SupportVectorMachine().fit([[0], [1], [5], [9]], ["no", "no", "yes", "yes"])
    >>> model.intercept_, model.coef_, model.support_, model.margin_
    (array([-1.5]), array([[0.5]]), array([1, 2]), 2.0)
    """

    C: float = 1.0
    kernel: str = "linear"
    gamma: float | str = "scale"
    max_iter: int = 100_000

    _binary = True

    def fit(self, X: Any, y: Any) -> Self:
        X, codes = self._labeled_data(X, y)
        self._check(X)
        self._gamma = _scaled_gamma(X) if isinstance(self.gamma, str) else self.gamma
        # Moving the origin changes only the bias, and keeps a large offset out of the products.
        self._origin = None if sparse.issparse(X) else np.median(X, axis=0)
        centered = self._centered(X)
        K = np.empty((len(codes), len(codes)))
        for start in range(0, len(K), _BLOCK):
            K[start : start + _BLOCK] = self._kernel(centered[start : start + _BLOCK], centered)
        a, self._bias, self.n_iter_ = self._solve(K, 2 * codes - 1)

        self.support_ = np.flatnonzero(a)
        self.support_vectors_ = X[self.support_]
        self.dual_coef_ = a[None, self.support_]
        self.intercept_ = np.array([self._bias])
        self._w = a @ centered if self.kernel == "linear" else None  # w = Σ a⁽ⁱ⁾ x⁽ⁱ⁾
        if self._w is not None and self._origin is not None:
            self.intercept_ -= self._w @ self._origin
        return self

    def decision_function(self, X: Any) -> Array:
        """Return each row's score: 0 on the boundary, and ±1 on the edges of the margin."""
        X = self._query_data(X)
        blocks = (self._centered(X[i : i + _BLOCK]) for i in range(0, X.shape[0], _BLOCK))
        if self._w is not None:
            return np.concatenate([block @ self._w for block in blocks]) + self._bias
        # z = Σ a⁽ⁱ⁾ similarity(x, x⁽ⁱ⁾) + w₀, over the support vectors
        vectors = self._centered(self.support_vectors_)
        a = self.dual_coef_[0]
        return np.concatenate([self._kernel(block, vectors) @ a for block in blocks]) + self._bias

    @property
    def coef_(self) -> Array:
        if self._w is None:
            raise AttributeError('Only kernel="linear" has coef_ and margin_. See dual_coef_.')
        return self._w[None]

    @property
    def margin_(self) -> float:
        """The distance from the boundary to either edge of the margin."""
        length = float(np.linalg.norm(self.coef_))
        return 1 / length if length else np.inf

    def _centered(self, X: Matrix) -> Matrix:
        """Return X around the training data's origin, and sparse if and only if that was."""
        if self._origin is None:
            return sparse.csr_array(X)
        return (X.toarray() if sparse.issparse(X) else X) - self._origin

    def _kernel(self, A: Matrix, B: Matrix) -> Array:
        return _dot_products(A, B) if self.kernel == "linear" else rbf_kernel(A, B, self._gamma)

    def _check(self, X: Matrix) -> None:
        check_positive("C", self.C)
        check_choice("kernel", self.kernel, ("linear", "rbf"))
        check_count("max_iter", self.max_iter)
        if self.gamma != "scale":
            check_positive('gamma, if not "scale",', self.gamma)
        if self.gamma == np.inf or abs(X).max() > 1e100:
            raise ValueError("X or gamma is too large to compute with. Scale it down.")
        if X.shape[0] > _MOST_ROWS:
            raise ValueError(
                f"X has {X.shape[0]:,} rows, but this model compares every pair and takes at most "
                f"{_MOST_ROWS:,}. Use a sample, or scikit-learn's LinearSVC."
            )

    def _solve(self, K: Array, y: Array) -> tuple[Array, float, int]:
        a, bias, updates, ending = smo(K, y, self.C, self.max_iter)
        if ending.rule == "rounding" and np.isinf(self.C):
            raise ValueError(
                "C=np.inf asks for a hard margin, but no gap between the classes was found. "
                "Use a finite C, such as 1."
            )
        if ending.rule == "rounding":
            raise ValueError(
                f"With C={self.C:g} and features of this size, rounding errors hide the optimum. "
                f"Standardize the features, or lower C to {largest_safe_C(K):.0e}."
            )
        if ending.rule != "converged":
            message = f"{ending.message} Standardize the features, or lower C."
            warnings.warn(message, ConvergenceWarning, stacklevel=3)
        return a, bias, updates


def _dot_products(A: Matrix, B: Matrix) -> Array:
    return (B @ A.T).toarray().T if sparse.issparse(A) else A @ B.T


def _scaled_gamma(X: Matrix) -> float:
    variance = (X * X).mean() - X.mean() ** 2 if sparse.issparse(X) else X.var()
    return 1 / (X.shape[1] * variance) if variance > 0 else 1.0
