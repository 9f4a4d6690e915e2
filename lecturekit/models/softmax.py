"""Softmax regression: one weight vector for each class."""

from typing import Any

import numpy as np

from lecturekit.models._estimator.linear import LogLinearClassifier
from lecturekit.models._solvers.matrices import Array, Matrix, weighted_gram
from lecturekit.models.objective import Objective


def softmax(z: Any) -> Array:
    """Return probabilities in proportion to eᶻ, for each row of scores.

    >>> softmax([900, 901, 902]).round(5)
    array([0.09003, 0.24473, 0.66524])
    """
    z = np.asfortranarray(z)  # the same numbers, stored so that short rows are quick to sum
    z = z - z.max(axis=-1, keepdims=True)  # changes no ratio, and eᶻ cannot overflow
    exponentials = np.exp(z)
    return exponentials / exponentials.sum(axis=-1, keepdims=True)


def log_softmax(z: Any) -> Array:
    """Return log softmax(z), which is still exact where the probability rounds to 0."""
    z = np.asfortranarray(z)
    z = z - z.max(axis=-1, keepdims=True)
    return z - np.log(np.exp(z).sum(axis=-1, keepdims=True))


def softmax_loss(W: Array, X: Matrix, Y: Array) -> float:
    """Return the mean of −log P(true class). W has a row per class; Y is 1 at the true one."""
    log_P = log_softmax(X @ W.T)  # np.log(softmax(...)), but safe for tiny probabilities
    return -np.sum(Y * log_P) / len(Y)


def softmax_gradient(W: Array, X: Matrix, Y: Array) -> Array:
    """Return the slope of the loss along each weight of each class."""
    P = softmax(X @ W.T)
    return (P - Y).T @ X / len(Y)  # row c is the mean of (p_c − y_c) x


def softmax_hessian(W: Array, X: Matrix, Y: Array) -> Array:
    """Return the curvature: for classes c and d, the mean of p_c ([c = d] − p_d) x xᵀ."""
    P, classes = softmax(X @ W.T), range(len(W))
    return np.block(
        [[weighted_gram(X, P[:, c] * ((c == d) - P[:, d])) for d in classes] for c in classes]
    )


class SoftmaxRegression(LogLinearClassifier):
    """P(c | x) = softmax(W x), with the same settings as `LogisticRegression`.

    `coef_` has a row for each class, even for two; then it predicts like logistic regression
    with twice the `C` (for L2), since two half-size weight vectors pay half the penalty.
    """

    _curvature = 1 / 2

    def decision_function(self, X: Any) -> Array:
        """Return each class's score; for two classes, the lead of the second over the first."""
        Z = self._scores(X)
        return Z[:, 1] - Z[:, 0] if Z.shape[1] == 2 else Z

    def predict_log_proba(self, X: Any) -> Array:
        return log_softmax(self._scores(X))

    def _scores(self, X: Any) -> Array:
        return self._query_data(X) @ self.coef_.T + self.intercept_

    def _problem(self, X: Any, y: Any) -> tuple[Matrix, Array, Objective]:
        X, codes = self._labeled_data(X, y)
        J = Objective(softmax_loss, softmax_gradient, softmax_hessian)
        Y = np.eye(len(self.classes_))[codes]
        return X, np.asfortranarray(Y), self._penalized(J, X)
