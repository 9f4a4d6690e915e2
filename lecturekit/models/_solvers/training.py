"""A linear model's settings, turned into a start, a learning rate and a rule for stopping."""

import warnings
from collections.abc import Iterator
from dataclasses import replace
from math import ceil
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from lecturekit.models._estimator.settings import (
    check_choice,
    check_count,
    check_positive,
    starting_weights,
)
from lecturekit.models._solvers.lbfgs import lbfgs
from lecturekit.models._solvers.matrices import Array, Matrix, with_bias
from lecturekit.models._solvers.rescaling import Rescaled, center_and_spread
from lecturekit.models._solvers.runs import Ending, Run, Step, converted, finish
from lecturekit.models._solvers.stopping import until_settled
from lecturekit.models.objective import Objective

DESCENT_SOLVERS = ("batch", "stochastic", "minibatch")
MOST_NEWTON_WEIGHTS = 3000


class Training:
    """What a loop needs to train a model: `J`, `X` with its bias column, `y`, `w`, `size`, `rng`.

    The descent solvers get the features as they are, and the others get them rescaled.
    """

    def __init__(self, model: Any, X: Matrix, y: Array, J: Objective) -> None:
        check_choice("solver", model.solver, (*model._fast_solvers, *DESCENT_SOLVERS))
        check_count("max_iter", model.max_iter)
        check_count("batch_size", model.batch_size)
        if model.eta != "auto":
            check_positive("eta", model.eta)
        self.model, self.y, self.size = model, y, examples_per_update(model, len(y))
        self.rng = np.random.default_rng(model.random_state)
        w = starting_weights(model.init, (*y.shape[1:], X.shape[1] + 1), self.rng)
        if model.solver in DESCENT_SOLVERS:
            self._units, self.J, self.X, self.w = None, J, with_bias(X), w
            self._tol = model.tol * np.r_[1, np.hypot(*center_and_spread(X))]  # in their units
        else:
            units = self._units = Rescaled(X, np.broadcast_to(J.l2, w.shape[-1])[1:])
            self.J, self.X, self.w = units.objective(J), units.X, units.from_original(w)
            self._tol = model.tol
        if model.solver == "newton":
            _check_newton(J, w)

    def learning_rate(self) -> float:
        """Return the rate to descend at, and note it in the model's `eta_`."""
        model, m = self.model, len(self.y)
        model.eta_ = model.eta
        if model.eta == "auto":
            # Batch descent cannot overshoot at a rate of one over J's sharpest curvature. The
            # noise of a smaller batch needs a smaller rate.
            sharpest = model._curvature * (self.X * self.X).sum() / m + np.max(self.J.l2)
            model.eta_ = (self.size / m) ** 0.5 / sharpest
        return model.eta_

    def until_settled(self, steps: Iterator[Step]) -> Run:
        """Yield the start and then the steps, in the features' own units, until a rule ends it."""
        run = until_settled(steps, self.J, self.X, self.y, self.w, self.model.max_iter, self._tol)
        return converted(run, self._units.to_original) if self._units else run

    def finish(self, run: Run) -> tuple[Array, int, Ending]:
        """Return a run's last weights, the number of epochs begun, and its ending."""
        w, updates, ending = finish(run)
        return w, ceil(updates / ceil(len(self.y) / self.size)), ending

    def lbfgs(self) -> tuple[Array, int, Ending]:
        """Return the best weights, the number of iterations, and the ending."""
        assert self._units
        w, count, ending = lbfgs(self.J, self.X, self.y, self.w, self.model.max_iter, self._tol)
        return self._units.to_original(w), count, ending


def examples_per_update(model: Any, m: int) -> int:
    return min(m, {"stochastic": 1, "minibatch": model.batch_size}.get(model.solver, m))


def penalized(J: Objective, X: Matrix, C: float, l1_ratio: float = 0.0) -> Objective:
    """Add scikit-learn's penalty, which leaves the bias out, to a mean loss over X."""
    check_positive("C", C)
    if not 0 <= l1_ratio <= 1:
        raise ValueError(f"l1_ratio must be from 0 (L2) to 1 (L1), not {l1_ratio!r}.")
    strength = np.r_[0, np.ones(X.shape[1])] / (C * X.shape[0])
    return replace(J, l2=(1 - l1_ratio) * strength, l1=l1_ratio * strength)


def warn_unless_converged(ending: Ending, stacklevel: int = 3) -> None:
    if ending.rule != "converged":
        remedy = " That is short of the optimum: raise max_iter, or scale the features."
        message = ending.message + (remedy if ending.rule == "max_iter" else "")
        warnings.warn(message, ConvergenceWarning, stacklevel=stacklevel)


def warn_unless_best(model: Any, X: Any, y: Array) -> None:
    """Warn if a classifier stopped short of the best weights, or if there are none."""
    if np.isinf(model.C):
        truth = y if y.ndim == 2 else np.eye(2)[y]
        p = model.predict_proba(X)
        # The fit splits all the classes, or one from the rest beyond doubt.
        if (p[truth == 1] > 0.5).all() or (np.abs(p - truth).max(axis=0) < 1e-3).any():
            message = (
                "The classes are linearly separable, so without a penalty no weights are best: "
                "larger ones always fit better. Use a finite C."
            )
            return warnings.warn(message, ConvergenceWarning, stacklevel=3)
    warn_unless_converged(model.ending_, stacklevel=4)


def _check_newton(J: Objective, w: Array) -> None:
    if np.any(J.l1):
        raise ValueError('Newton needs a smooth loss, and L1 has corners. Use solver="lbfgs".')
    if w.size > MOST_NEWTON_WEIGHTS:
        raise ValueError(
            f"Newton is limited to {MOST_NEWTON_WEIGHTS:,} weights, since its matrix has a cell "
            f'for each pair; this model has {w.size:,}. Use solver="lbfgs".'
        )
