"""Softmax regression: one weight vector for each class."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from lecturekit._arguments import check_choice
from lecturekit.models._solvers.scores import rowwise
from lecturekit.models._solvers.stopping import (
    separates,
    warn_of_separable_classes,
    warn_unless_converged,
)
from lecturekit.models.base import Classifier
from lecturekit.models.matrices import Array, Matrix, weighted_gram
from lecturekit.models.objective import Objective, penalized
from lecturekit.models.runs import Run, Seed
from lecturekit.models.training import DESCENT_SOLVERS, Settings, Training


@rowwise
def softmax(z: Any) -> Array:
    """Return probabilities in proportion to eᶻ, for each row of scores.

    >>> softmax([900, 901, 902]).round(5)
    array([0.09003, 0.24473, 0.66524])
    """
    z = z - np.max(z, axis=-1, keepdims=True)  # changes no ratio, and eᶻ cannot overflow
    exponentials = np.exp(z)
    return exponentials / exponentials.sum(axis=-1, keepdims=True)


@rowwise
def log_softmax(z: Any) -> Array:
    """Return log softmax(z), which is still exact where the probability rounds to 0."""
    z = z - np.max(z, axis=-1, keepdims=True)
    return z - np.log(np.exp(z).sum(axis=-1, keepdims=True))


def softmax_loss(W: Array, X: Matrix, Y: Array) -> float:
    """Return the mean of −log P(true class). W has a row per class; Y is 1 at the true one."""
    log_P = log_softmax(X @ W.T)  # np.log(softmax(...)), but safe for tiny probabilities
    losses = -np.sum(Y * log_P, axis=-1)  # Y picks out each example's true class
    return losses.mean(axis=-1)


def softmax_gradient(W: Array, X: Matrix, Y: Array) -> Array:
    """Return the slope of the loss along each weight of each class."""
    P = softmax(X @ W.T)
    return (P - Y).T @ X / len(Y)  # row c is the mean of (p_c − y_c) x


def softmax_hessian(W: Array, X: Matrix, Y: Array) -> Array:
    """Return the curvature: for classes c and d, the mean of p_c ([c = d] − p_d) x xᵀ."""
    P = softmax(X @ W.T)
    classes = range(len(W))
    return np.block(
        [[weighted_gram(X, P[:, c] * ((c == d) - P[:, d])) for d in classes] for c in classes]
    )


@dataclass(kw_only=True, eq=False, repr=False)
class SoftmaxRegression(Classifier):
    """P(c | x) = softmax(W x), with the same settings as `LogisticRegression`.

    `coef_` has a row for each class, even for two; then it predicts like logistic regression
    with twice the `C` (for L2), since two half-size weight vectors pay half the penalty.
    """

    C: float = 1.0
    l1_ratio: float = 0.0
    solver: str = "lbfgs"
    eta: float | str = "auto"
    batch_size: int = 16
    max_iter: int = 1000
    tol: float = 1e-7
    init: ArrayLike = "zeros"
    random_state: Seed = None

    def fit(self, X: Any, y: Any) -> Self:
        training = self._training(X, y)
        W, self.n_iter_, self.ending_ = training.minimize()
        self.intercept_ = W[:, 0]
        self.coef_ = W[:, 1:]
        if np.isinf(self.C) and separates(self.predict_proba(X), training.y):
            warn_of_separable_classes()
        else:
            warn_unless_converged(self.ending_)
        return self

    def steps(self, X: Any, y: Any) -> Run:
        """Yield the starting weights, then those after each update. Return why it stopped."""
        return self._training(X, y).steps()

    def decision_function(self, X: Any) -> Array:
        """Return each class's score; for two classes, the lead of the second over the first."""
        Z = self._scores(X)
        return Z[:, 1] - Z[:, 0] if Z.shape[1] == 2 else Z

    def predict_proba(self, X: Any) -> Array:
        """Return the probability of each class, in the order of `classes_`."""
        return softmax(self._scores(X))

    def predict_log_proba(self, X: Any) -> Array:
        return log_softmax(self._scores(X))

    def _scores(self, X: Any) -> Array:
        return self._query_data(X) @ self.coef_.T + self.intercept_

    def problem(self, X: Any, y: Any) -> tuple[Matrix, Array, Objective]:
        """Return the checked features, the labels as one-hot rows, and what to minimize."""
        X, codes = self._labeled_data(X, y)
        J = Objective(softmax_loss, softmax_gradient, softmax_hessian, curvature=1 / 2)
        Y = np.eye(len(self.classes_))[codes]
        return X, np.asfortranarray(Y), penalized(J, X, self.C, self.l1_ratio)

    def _training(self, X: Any, y: Any) -> Training:
        X, y, J = self.problem(X, y)
        check_choice("solver", self.solver, ("lbfgs", "newton", *DESCENT_SOLVERS))
        training = Training(J, X, y, Settings.of(self))
        self.eta_ = training.eta
        return training
