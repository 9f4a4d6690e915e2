"""How linear, logistic and softmax regression choose a solver and run it."""

import warnings
from dataclasses import replace
from math import ceil
from typing import Any, Self

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from lecturekit.models._estimator.base import Classifier, Model
from lecturekit.models._estimator.settings import (
    check_choice,
    check_count,
    check_positive,
    starting_weights,
)
from lecturekit.models._solvers.lbfgs import lbfgs
from lecturekit.models._solvers.matrices import Array, Matrix, with_bias
from lecturekit.models._solvers.rescaling import Rescaled, center_and_spread
from lecturekit.models._solvers.runs import Ending, Run, converted, finish
from lecturekit.models._solvers.stopping import until_settled
from lecturekit.models.descent import descent_steps, newton_steps
from lecturekit.models.objective import Objective

DESCENT_SOLVERS = ("batch", "stochastic", "minibatch")
MOST_NEWTON_WEIGHTS = 3000


class LinearModel(Model):
    """A subclass states its problem, and how sharply its loss can curve in the score."""

    _curvature: float
    _solvers: tuple[str, ...]

    def steps(self, X: Any, y: Any) -> Run:
        """Yield the starting weights, then those after each update. Return why it stopped.

        The default solver has no steps to show, so it yields batch descent on rescaled features.
        """
        X, targets, J, w, rng = self._prepare(X, y)
        if self.solver in DESCENT_SOLVERS:
            size = self._examples_per_update(len(targets))
            tol = self.tol * np.r_[1, np.hypot(*center_and_spread(X))]  # in each feature's units
            return self._descend(J, with_bias(X), targets, w, size, tol, rng)

        units = Rescaled(X, J.l2[1:])
        J, X, w = units.objective(J), units.X, units.from_original(w)
        if self.solver == "newton":
            _check_newton(J, w)
            steps = newton_steps(J, X, targets, w)
            run = until_settled(steps, J, X, targets, w, self.max_iter, self.tol)
        else:
            run = self._descend(J, X, targets, w, len(targets), self.tol, rng)
        return converted(run, units.to_original)

    def _problem(self, X: Any, y: Any) -> tuple[Matrix, Array, Objective]:
        """Return the checked features, the targets as numbers, and what to minimize."""
        raise NotImplementedError

    def _prepare(self, X: Any, y: Any) -> tuple[Matrix, Array, Objective, Array, Any]:
        check_choice("solver", self.solver, self._solvers)
        check_count("max_iter", self.max_iter)
        check_count("batch_size", self.batch_size)
        if self.eta != "auto":
            check_positive("eta", self.eta)
        X, targets, J = self._problem(X, y)
        rng = np.random.default_rng(self.random_state)
        w = starting_weights(self.init, (*targets.shape[1:], X.shape[1] + 1), rng)
        return X, targets, replace(J, l2=J.l2 + np.zeros(w.shape[-1])), w, rng

    def _descend(
        self, J: Objective, X: Matrix, y: Array, w: Array, size: int, tol: Any, rng: Any
    ) -> Run:
        self.eta_ = self.eta
        if self.eta == "auto":
            # Batch descent cannot overshoot at a rate of one over J's sharpest curvature. The
            # noise of a smaller batch needs a smaller rate.
            sharpest = self._curvature * (X * X).sum() / len(y) + np.max(J.l2)
            self.eta_ = min(1, size / len(y)) ** 0.5 / sharpest
        steps = descent_steps(J, X, y, w, self.eta_, size, rng)
        return until_settled(steps, J, X, y, w, self.max_iter, tol)

    def _fit_by_steps(self, X: Any, y: Any) -> tuple[Array, int, Ending]:
        """Return the last weights, the number of epochs begun, and the ending."""
        w, updates, ending = finish(self.steps(X, y))
        m = len(np.asarray(y))
        return w, ceil(updates / ceil(m / self._examples_per_update(m))), ending

    def _examples_per_update(self, m: int) -> int:
        return min(m, {"stochastic": 1, "minibatch": self.batch_size}.get(self.solver, m))

    def _warn_unless_converged(self) -> None:
        if self.ending_.rule != "converged":
            remedy = " That is short of the optimum: raise max_iter, or scale the features."
            message = self.ending_.message + (remedy if self.ending_.rule == "max_iter" else "")
            warnings.warn(message, ConvergenceWarning, stacklevel=3)


class LogLinearClassifier(LinearModel, Classifier):
    """The settings and the training that logistic and softmax regression have in common."""

    _solvers = ("lbfgs", "newton", *DESCENT_SOLVERS)

    def __init__(
        self,
        *,
        C: float = 1.0,
        l1_ratio: float = 0.0,
        solver: str = "lbfgs",
        eta: float | str = "auto",
        batch_size: int = 16,
        max_iter: int = 1000,
        tol: float = 1e-7,
        init: Any = "zeros",
        random_state: Any = None,
    ) -> None:
        self.C = C
        self.l1_ratio = l1_ratio
        self.solver = solver
        self.eta = eta
        self.batch_size = batch_size
        self.max_iter = max_iter
        self.tol = tol
        self.init = init
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        if self.solver == "lbfgs":
            features, targets, J, w, _ = self._prepare(X, y)
            units = Rescaled(features, J.l2[1:])
            start = units.from_original(w)
            v, self.n_iter_, self.ending_ = lbfgs(
                units.objective(J), units.X, targets, start, self.max_iter, self.tol
            )
            w = units.to_original(v)
        else:
            w, self.n_iter_, self.ending_ = self._fit_by_steps(X, y)
        W = np.atleast_2d(w)
        self.intercept_, self.coef_ = W[:, 0], W[:, 1:]
        if np.isinf(self.C) and self._separates(X, y):
            warnings.warn(
                "The classes are linearly separable, so without a penalty no weights are best: "
                "larger ones always fit better. Use a finite C.",
                ConvergenceWarning,
                stacklevel=2,
            )
        else:
            self._warn_unless_converged()
        return self

    def predict_proba(self, X: Any) -> Array:
        """Return the probability of each class, in the order of `classes_`."""
        return np.exp(self.predict_log_proba(X))

    def _penalized(self, J: Objective, X: Matrix) -> Objective:
        """Add scikit-learn's penalty, which leaves the bias out, to a mean loss."""
        check_positive("C", self.C)
        if not 0 <= self.l1_ratio <= 1:
            raise ValueError(f"l1_ratio must be from 0 (L2) to 1 (L1), not {self.l1_ratio!r}.")
        strength = np.r_[0, np.ones(X.shape[1])] / (self.C * X.shape[0])
        return replace(J, l2=(1 - self.l1_ratio) * strength, l1=self.l1_ratio * strength)

    def _separates(self, X: Any, y: Any) -> bool:
        """Tell whether the fit splits all the classes, or one from the rest beyond doubt."""
        truth = np.ravel(y)[:, None] == self.classes_
        p = self.predict_proba(X)
        return bool((p[truth] > 0.5).all() or (np.abs(p - truth).max(axis=0) < 1e-3).any())


def _check_newton(J: Objective, w: Array) -> None:
    if np.any(J.l1):
        raise ValueError('Newton needs a smooth loss, and L1 has corners. Use solver="lbfgs".')
    if w.size > MOST_NEWTON_WEIGHTS:
        raise ValueError(
            f"Newton is limited to {MOST_NEWTON_WEIGHTS:,} weights, since its matrix has a cell "
            f'for each pair; this model has {w.size:,}. Use solver="lbfgs".'
        )
