"""Logistic regression: a linear score, squeezed into a probability."""

from typing import Any

import numpy as np

from lecturekit.models._estimator.linear import LogLinearClassifier
from lecturekit.models._solvers.matrices import Array, Matrix, weighted_gram
from lecturekit.models.objective import Objective


def sigmoid(z: Any) -> Any:
    """Return σ(z) = 1 / (1 + e⁻ᶻ).

    >>> sigmoid(np.array([-800, 0, np.log(3)]))
    array([0.  , 0.5 , 0.75])
    """
    small = np.exp(-np.abs(z))  # at most 1, so it cannot overflow
    return np.where(np.greater_equal(z, 0), 1, small) / (1 + small)


def cross_entropy(z: Any, y: Any) -> Any:
    """Return −log of the probability that the score z gives to the true label y, 0 or 1."""
    # −log σ(z) = log(1 + e⁻ᶻ) for y = 1, and −log(1 − σ(z)) = log(1 + eᶻ) for y = 0
    return np.logaddexp(0, np.where(np.equal(y, 1), np.negative(z), z))


def logistic_loss(w: Array, X: Matrix, y: Array) -> float:
    """Return the mean cross-entropy over the examples."""
    return cross_entropy(X @ w, y).mean()


def logistic_gradient(w: Array, X: Matrix, y: Array) -> Array:
    """Return the slope of the loss along each weight."""
    p = sigmoid(X @ w)
    return (p - y) @ X / len(y)  # the mean of (pᵢ − yᵢ) xᵢ


def logistic_hessian(w: Array, X: Matrix, y: Array) -> Array:
    """Return the curvature of the loss along each pair of weights."""
    z = X @ w
    return weighted_gram(X, sigmoid(z) * sigmoid(-z))  # the mean of pᵢ (1 − pᵢ) xᵢ xᵢᵀ


class LogisticRegression(LogLinearClassifier):
    """P(y = 1 | x) = σ(w·x), where class 1 is the later of the two in sorted order.

    `C` and `l1_ratio` set the penalty as in scikit-learn; `C=np.inf` is none. `solver` is "lbfgs",
    "newton", "batch", "stochastic" or "minibatch". The last three descend at the rate `eta` from
    `init` ("zeros", "random" or the weights, bias first) for at most `max_iter` epochs.

    >>> LogisticRegression().fit([[-3], [-1], [1], [3]], [0, 0, 1, 1]).coef_.round(4)
    array([[0.9229]])
    """

    _binary = True
    _curvature = 1 / 4  # the largest value of p (1 − p)

    def decision_function(self, X: Any) -> Array:
        """Return the score z = w·x of each row: the log odds of class 1."""
        return self._query_data(X) @ self.coef_[0] + self.intercept_[0]

    def predict_log_proba(self, X: Any) -> Array:
        z = self.decision_function(X)
        return -np.column_stack([cross_entropy(z, 0), cross_entropy(z, 1)])

    def _problem(self, X: Any, y: Any) -> tuple[Matrix, Array, Objective]:
        X, codes = self._labeled_data(X, y)
        J = Objective(logistic_loss, logistic_gradient, logistic_hessian)
        return X, codes, self._penalized(J, X)
