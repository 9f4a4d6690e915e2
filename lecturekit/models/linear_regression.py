"""Linear regression: the weights with the least mean squared error."""

from typing import Any, Self

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import lsqr
from sklearn.base import RegressorMixin

from lecturekit.models._estimator.linear import DESCENT_SOLVERS, LinearModel
from lecturekit.models._solvers.matrices import Array, Matrix
from lecturekit.models._solvers.rescaling import Rescaled
from lecturekit.models._solvers.stopping import CONVERGED
from lecturekit.models.objective import Objective


def squared_loss(w: Array, X: Matrix, y: Array) -> float:
    """Return the mean squared error."""
    return np.mean((X @ w - y) ** 2)  # the mean of (ŷᵢ − yᵢ)²


def squared_gradient(w: Array, X: Matrix, y: Array) -> Array:
    """Return the slope of the mean squared error along each weight."""
    return 2 * (X @ w - y) @ X / len(y)  # the mean of 2 (ŷᵢ − yᵢ) xᵢ


def least_squares(X: Matrix, y: Array) -> Array:
    """Return the weights at which the gradient is zero: XᵀX w = Xᵀy.

    >>> least_squares(np.array([[1, 0], [1, 1], [1, 2]]), np.array([1, 3, 5])).round(6)
    array([1., 2.])
    """
    if sparse.issparse(X):
        return lsqr(X, y, atol=1e-14, btol=1e-14, iter_lim=100 * min(X.shape))[0]
    return np.linalg.lstsq(X, y)[0]  # solves it without forming XᵀX, which would lose digits


class LinearRegression(RegressorMixin, LinearModel):
    """ŷ = w·x. `solver` is "analytic", "batch", "stochastic" or "minibatch".

    The last three descend at the rate `eta` from `init` ("zeros", "random" or the weights, bias
    first) for at most `max_iter` epochs.
    """

    _curvature = 2
    _solvers = ("analytic", *DESCENT_SOLVERS)

    def __init__(
        self,
        *,
        solver: str = "analytic",
        eta: float | str = "auto",
        batch_size: int = 16,
        max_iter: int = 1000,
        tol: float = 1e-7,
        init: Any = "zeros",
        random_state: Any = None,
    ) -> None:
        self.solver, self.eta, self.batch_size = solver, eta, batch_size
        self.max_iter, self.tol = max_iter, tol
        self.init, self.random_state = init, random_state

    def fit(self, X: Any, y: Any) -> Self:
        if self.solver == "analytic":
            X, y, _ = self._problem(X, y)
            units = Rescaled(X)
            w = units.to_original(least_squares(units.X, y - y.mean()))
            w[0] += y.mean()
            self.n_iter_, self.ending_ = 1, CONVERGED
        else:
            w, self.n_iter_, self.ending_ = self._fit_by_steps(X, y)
        self.intercept_, self.coef_ = w[0], w[1:]
        self._warn_unless_converged()
        return self

    def predict(self, X: Any) -> Array:
        return self._query_data(X) @ self.coef_ + self.intercept_

    def _problem(self, X: Any, y: Any) -> tuple[Matrix, Array, Objective]:
        X, y = self._numeric_data(X, y)
        return X, y, Objective(squared_loss, squared_gradient)
