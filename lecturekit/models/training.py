"""Train a linear model: from its settings to a start, a learning rate and one of the loops."""

from dataclasses import dataclass, fields
from math import ceil

import numpy as np
from numpy.typing import ArrayLike

from lecturekit._arguments import check_count, check_positive
from lecturekit.models._solvers.lbfgs import lbfgs
from lecturekit.models._solvers.stopping import until_settled
from lecturekit.models.descent import descent_steps, newton_steps
from lecturekit.models.matrices import Array, Matrix, with_bias
from lecturekit.models.objective import Objective
from lecturekit.models.rescaling import Rescaled, center_and_spread
from lecturekit.models.runs import Ending, Run, Seed, converted, finish, starting_weights

DESCENT_SOLVERS = ("batch", "stochastic", "minibatch")
_MOST_NEWTON_WEIGHTS = 3000


@dataclass(frozen=True)
class Settings:
    """How to train. These are the arguments of `LogisticRegression` that have the same names."""

    solver: str
    eta: float | str
    batch_size: int
    max_iter: int
    tol: float
    init: ArrayLike
    random_state: Seed

    @classmethod
    def of(cls, model: object) -> "Settings":
        """Return the settings that a model was given."""
        names = [setting.name for setting in fields(cls)]
        return cls(**{name: getattr(model, name) for name in names})

    def __post_init__(self) -> None:
        check_count("max_iter", self.max_iter)
        check_count("batch_size", self.batch_size)
        if self.eta != "auto":
            check_positive("eta", self.eta)


class Training:
    """One search for the weights that minimize J on the examples X and y."""

    def __init__(self, J: Objective, X: Matrix, y: Array, settings: Settings) -> None:
        self.settings = settings
        self.y = y
        self.size = examples_per_update(settings.solver, settings.batch_size, len(y))
        self.rng = np.random.default_rng(settings.random_state)
        # One vector of weights, or one for each column of a one-hot y.
        w = starting_weights(settings.init, (*y.shape[1:], X.shape[1] + 1), self.rng)
        if settings.solver == "newton":
            _check_newton(J, w)

        if settings.solver in DESCENT_SOLVERS:
            # Descent gets the features as they are, as in the lessons.
            self.units = None
            self.J = J
            self.X = with_bias(X)
            self.w = w
            # A slope grows with the size of its feature, so "almost 0" must too.
            self.tol = settings.tol * np.r_[1, np.hypot(*center_and_spread(X))]
        else:
            # The other solvers get them rescaled, and their weights are converted back.
            self.units = Rescaled(X, l2=np.broadcast_to(J.l2, w.shape[-1])[1:])
            self.J = self.units.objective(J)
            self.X = self.units.X
            self.w = self.units.from_original(w)
            self.tol = np.array(settings.tol)
        self.eta = self._safe_rate() if settings.eta == "auto" else float(settings.eta)

    def minimize(self) -> tuple[Array, int, Ending]:
        """Return the weights that the solver ends on, its iterations, and why it stopped."""
        if self.settings.solver == "lbfgs":
            # L-BFGS stands in for descent: it finds the same optimum, in far fewer steps.
            w, iterations, ending = lbfgs(
                self.J, self.X, self.y, self.w, self.settings.max_iter, self.settings.tol
            )
            assert self.units is not None
            return self.units.to_original(w), iterations, ending
        w, updates, ending = finish(self.steps())
        updates_per_epoch = ceil(len(self.y) / self.size)
        return w, ceil(updates / updates_per_epoch), ending

    def steps(self) -> Run:
        """Yield the start and each update. A solver with no steps to show gets batch descent."""
        J, X, y, w = self.J, self.X, self.y, self.w
        if self.settings.solver == "newton":
            steps = newton_steps(J, X, y, w)
        else:
            steps = descent_steps(J, X, y, w, self.eta, self.size, self.rng)
        run = until_settled(steps, J, X, y, w, self.settings.max_iter, self.tol)
        return run if self.units is None else converted(run, self.units.to_original)

    def _safe_rate(self) -> float:
        """Return one over J's sharpest curvature, a rate at which batch descent cannot overshoot.

        The noise of a smaller batch needs a smaller rate.
        """
        m = len(self.y)
        sharpest = self.J.curvature * (self.X * self.X).sum() / m + np.max(self.J.l2)
        return (self.size / m) ** 0.5 / sharpest


def examples_per_update(solver: str, batch_size: int, m: int) -> int:
    """Return how many of the m examples a solver looks at for one update."""
    if solver == "stochastic":
        return 1
    if solver == "minibatch":
        return min(batch_size, m)
    return m


def _check_newton(J: Objective, w: Array) -> None:
    if J.has_l1:
        raise ValueError('Newton needs a smooth loss, and L1 has corners. Use solver="lbfgs".')
    if w.size > _MOST_NEWTON_WEIGHTS:
        raise ValueError(
            f"Newton is limited to {_MOST_NEWTON_WEIGHTS:,} weights, since its matrix has a cell "
            f'for each pair; this model has {w.size:,}. Use solver="lbfgs".'
        )
