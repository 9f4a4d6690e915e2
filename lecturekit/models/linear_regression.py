"""Linear regression: the weights with the least mean squared error."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.sparse.linalg import lsqr
from sklearn.base import RegressorMixin

from lecturekit._arguments import check_choice
from lecturekit.models._solvers.stopping import CONVERGED, warn_unless_converged
from lecturekit.models.base import Model
from lecturekit.models.matrices import Array, Matrix
from lecturekit.models.objective import Objective
from lecturekit.models.rescaling import Rescaled
from lecturekit.models.runs import Run, Seed
from lecturekit.models.training import DESCENT_SOLVERS, Settings, Training


def squared_loss(w: Array, X: Matrix, y: Array) -> float:
    """Return the mean squared error."""
    return np.mean((X @ w - y) ** 2, axis=0)  # the mean of (ŷ⁽ⁱ⁾ − y⁽ⁱ⁾)²


def squared_gradient(w: Array, X: Matrix, y: Array) -> Array:
    """Return the slope of the mean squared error along each weight."""
    return 2 * (X @ w - y) @ X / len(y)  # the mean of 2 (ŷ⁽ⁱ⁾ − y⁽ⁱ⁾) x⁽ⁱ⁾


def least_squares(X: Matrix, y: Array) -> Array:
    """Return the weights at which the gradient is zero: XᵀX w = Xᵀy.

    >>> least_squares(np.array([[1, 0], [1, 1], [1, 2]]), np.array([1, 3, 5])).round(6)
    array([1., 2.])
    """
    if sparse.issparse(X):
        return lsqr(X, y, atol=1e-14, btol=1e-14, iter_lim=100 * min(X.shape))[0]
    return np.linalg.lstsq(X, y)[0]  # solves it without forming XᵀX, which would lose digits


@dataclass(kw_only=True, eq=False, repr=False)
class LinearRegression(RegressorMixin, Model):
    """ŷ = w·x. `solver` is "analytic", "batch", "stochastic" or "minibatch".

    The last three descend at the rate `eta` from `init` ("zeros", "random" or the weights, bias
    first) for at most `max_iter` epochs.
    """

    solver: str = "analytic"
    eta: float | str = "auto"
    batch_size: int = 16
    max_iter: int = 1000
    tol: float = 1e-7
    init: ArrayLike = "zeros"
    random_state: Seed = None

    def fit(self, X: Any, y: Any) -> Self:
        if self.solver == "analytic":
            X, y = self._numeric_data(X, y)
            units = Rescaled(X)
            w = units.to_original(least_squares(units.X, y - y.mean()))
            w[0] += y.mean()
            self.n_iter_ = 1
            self.ending_ = CONVERGED
        else:
            w, self.n_iter_, self.ending_ = self._training(X, y).minimize()
        self.intercept_ = w[0]
        self.coef_ = w[1:]
        warn_unless_converged(self.ending_)
        return self

    def steps(self, X: Any, y: Any) -> Run:
        """Yield the starting weights, then those after each update. Return why it stopped."""
        return self._training(X, y).steps()

    def predict(self, X: Any) -> Array:
        return self._query_data(X) @ self.coef_ + self.intercept_

    def problem(self, X: Any, y: Any) -> tuple[Matrix, Array, Objective]:
        """Return the checked features and targets, and what to minimize."""
        X, y = self._numeric_data(X, y)
        return X, y, Objective(squared_loss, squared_gradient, curvature=2)

    def _training(self, X: Any, y: Any) -> Training:
        X, y, J = self.problem(X, y)
        check_choice("solver", self.solver, ("analytic", *DESCENT_SOLVERS))
        training = Training(J, X, y, Settings.of(self))
        self.eta_ = training.eta
        return training
