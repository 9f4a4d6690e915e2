"""The one descent loop that every model with a gradient shares, and Newton's method."""

from collections.abc import Iterator

import numpy as np

from lecturekit.models._solvers.matrices import Array, Matrix, shuffled_batches
from lecturekit.models._solvers.rounding import overshoots
from lecturekit.models._solvers.runs import Ending, Run, Step
from lecturekit.models._solvers.training import Training
from lecturekit.models.objective import Objective

__all__ = ["descent_steps", "newton_steps"]


def descent_steps(
    J: Objective, X: Matrix, y: Array, w: Array, eta: float, size: int, rng: np.random.Generator
) -> Iterator[Step]:
    """Yield the weights after each batch of `size` examples, epoch after epoch."""
    while True:  # each turn is an epoch
        for rows, X_batch, y_batch in shuffled_batches(X, y, size, rng):
            w = w - eta * J.gradient(w, X_batch, y_batch)  # w ← w − η ∇J(w)
            w = J.shrink(w, eta)  # does nothing without an L1 penalty
            yield Step(w, rows)


def newton_steps(J: Objective, X: Matrix, y: Array, w: Array) -> Iterator[Step]:
    """Yield the weights after each jump to the bottom of the bowl that fits J around w."""
    while True:
        gradient, H = J.gradient(w, X, y), J.hessian(w, X, y)
        jump = np.linalg.lstsq(H, gradient.ravel())[0].reshape(w.shape)  # H⁻¹ ∇J(w)
        before, share = J.value(w, X, y), 1.0
        while overshoots(J.value(w - share * jump, X, y), before, share):
            share /= 2  # far from the bottom, the full jump can overshoot
        w = w - share * jump
        yield Step(w)


def minimize(task: Training) -> tuple[Array, int, Ending]:
    """Return the weights that a model's solver ends on, its iterations, and why it stopped."""
    if task.model.solver == "lbfgs":
        return task.lbfgs()  # stands in for descent: the same optimum, in far fewer steps
    return task.finish(descend(task))


def descend(task: Training) -> Run:
    """Yield the start and each update. A solver with no steps to show gets batch descent."""
    J, X, y, w = task.J, task.X, task.y, task.w
    if task.model.solver == "newton":
        steps = newton_steps(J, X, y, w)
    else:
        steps = descent_steps(J, X, y, w, task.learning_rate(), task.size, task.rng)
    return task.until_settled(steps)
