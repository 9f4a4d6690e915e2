"""Logistic regression: a linear score, squeezed into a probability."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import log_expit as log_sigmoid

from lecturekit._arguments import check_choice
from lecturekit.models._solvers.scores import elementwise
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
    init: ArrayLike = "zeros"
    random_state: Seed = None

    _binary = True

    def fit(self, X: Any, y: Any) -> Self:
        training = self._training(X, y)
        w, self.n_iter_, self.ending_ = training.minimize()
        self.intercept_ = w[:1]
        self.coef_ = w[None, 1:]
        if np.isinf(self.C) and separates(self.predict_proba(X), np.eye(2)[training.y]):
            warn_of_separable_classes()
        else:
            warn_unless_converged(self.ending_)
        return self

    def steps(self, X: Any, y: Any) -> Run:
        """Yield the starting weights, then those after each update. Return why it stopped."""
        return self._training(X, y).steps()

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

    def problem(self, X: Any, y: Any) -> tuple[Matrix, Array, Objective]:
        """Return the checked features, the labels as 0 and 1, and what to minimize."""
        X, codes = self._labeled_data(X, y)
        # The curvature p (1 − p) is largest at p = ½.
        J = Objective(logistic_loss, logistic_gradient, logistic_hessian, curvature=1 / 4)
        return X, codes, penalized(J, X, self.C, self.l1_ratio)

    def _training(self, X: Any, y: Any) -> Training:
        X, y, J = self.problem(X, y)
        check_choice("solver", self.solver, ("lbfgs", "newton", *DESCENT_SOLVERS))
        training = Training(J, X, y, Settings.of(self))
        self.eta_ = training.eta
        return training
