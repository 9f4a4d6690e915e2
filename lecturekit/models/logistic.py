"""Logistic regression: a linear score, squeezed into a probability."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy.special import log_expit as log_sigmoid

from lecturekit.models._estimator.base import Classifier
from lecturekit.models._solvers.matrices import Array, Matrix, weighted_gram
from lecturekit.models._solvers.runs import Run
from lecturekit.models._solvers.scores import elementwise
from lecturekit.models._solvers.training import (
    Training,
    penalized,
    warn_unless_best,
)
from lecturekit.models.descent import descend, minimize
from lecturekit.models.objective import Objective


@elementwise
def sigmoid(z: Any) -> Any:
    """Return σ(z) = 1 / (1 + e⁻ᶻ).

    >>> sigmoid(np.array([-np.log(3), 0, np.log(3)]))
    array([0.25, 0.5 , 0.75])
    """
    return 1 / (1 + np.exp(-z))


@elementwise
def cross_entropy(z: Any, y: Any) -> Any:
    """Return −log of the probability that the score z gives to the true label y, 0 or 1."""
    z_true = np.where(y == 1, z, -z)  # P(y = 1) = σ(z), and P(y = 0) = 1 − σ(z) = σ(−z)
    return -log_sigmoid(z_true)


def logistic_loss(w: Array, X: Matrix, y: Array) -> float:
    """Return the mean cross-entropy over the examples."""
    return cross_entropy(X @ w, y).mean(axis=0)


def logistic_gradient(w: Array, X: Matrix, y: Array) -> Array:
    """Return the slope of the loss along each weight."""
    p = sigmoid(X @ w)
    return (p - y) @ X / len(y)  # the mean of (p⁽ⁱ⁾ − y⁽ⁱ⁾) x⁽ⁱ⁾


def logistic_hessian(w: Array, X: Matrix, y: Array) -> Array:
    """Return the curvature of the loss along each pair of weights."""
    z = X @ w
    return weighted_gram(X, sigmoid(z) * sigmoid(-z))  # the mean of p⁽ⁱ⁾ (1 − p⁽ⁱ⁾) x⁽ⁱ⁾ x⁽ⁱ⁾ᵀ


@dataclass(kw_only=True, eq=False, repr=False)
class LogisticRegression(Classifier):
    """P(y = 1 | x) = σ(w·x), where class 1 is the later of the two in sorted order.

    `C` and `l1_ratio` set the penalty as in scikit-learn; `C=np.inf` is none. `solver` is "lbfgs",
    "newton", "batch", "stochastic" or "minibatch". The last three descend at the rate `eta` from
    `init` ("zeros", "random" or the weights, bias first) for at most `max_iter` epochs.

    >>> LogisticRegression().fit([[-3], [-1], [1], [3]], [0, 0, 1, 1]).coef_.round(4)
    array([[0.9229]])
    """

    C: float = 1.0
    l1_ratio: float = 0.0
    solver: str = "lbfgs"
    eta: float | str = "auto"
    batch_size: int = 16
    max_iter: int = 1000
    tol: float = 1e-7
    init: Any = "zeros"
    random_state: Any = None

    _binary = True
    _fast_solvers = ("lbfgs", "newton")
    _curvature = 1 / 4  # the largest value of p (1 − p)

    def fit(self, X: Any, y: Any) -> Self:
        task = Training(self, *self._problem(X, y))
        w, self.n_iter_, self.ending_ = minimize(task)
        self.intercept_, self.coef_ = w[:1], w[None, 1:]
        warn_unless_best(self, X, task.y)
        return self

    def steps(self, X: Any, y: Any) -> Run:
        """Yield the starting weights, then those after each update. Return why it stopped."""
        return descend(Training(self, *self._problem(X, y)))

    def decision_function(self, X: Any) -> Array:
        """Return the score z = w·x of each row: the log odds of class 1."""
        return self._query_data(X) @ self.coef_[0] + self.intercept_[0]

    def predict_proba(self, X: Any) -> Array:
        """Return the probability of each class, in the order of `classes_`."""
        z = self.decision_function(X)
        return np.column_stack([sigmoid(-z), sigmoid(z)])

    def predict_log_proba(self, X: Any) -> Array:
        z = self.decision_function(X)
        return np.column_stack([log_sigmoid(-z), log_sigmoid(z)])

    def _problem(self, X: Any, y: Any) -> tuple[Matrix, Array, Objective]:
        """Return the checked features, the labels as 0 and 1, and what to minimize."""
        X, codes = self._labeled_data(X, y)
        J = Objective(logistic_loss, logistic_gradient, logistic_hessian)
        return X, codes, penalized(J, X, self.C, self.l1_ratio)
