"""The one descent loop that every model with a gradient shares, and Newton's method."""

from collections.abc import Iterator

import numpy as np

from lecturekit.models._solvers.rounding import overshoots
from lecturekit.models.matrices import Array, Matrix
from lecturekit.models.objective import Objective
from lecturekit.models.runs import Step


def descent_steps(
    J: Objective, X: Matrix, y: Array, w: Array, eta: float, size: int, rng: np.random.Generator
) -> Iterator[Step]:
    """Yield the weights after each batch of `size` examples, epoch after epoch."""
    while True:  # each turn is an epoch
        for rows, X_batch, y_batch in shuffled_batches(X, y, size, rng):
            w = w - eta * J.gradient(w, X_batch, y_batch)  # w ← w − η ∇J(w)
            w = J.shrink(w, eta)  # does nothing without an L1 penalty
            yield Step(w, rows)


def shuffled_batches(
    X: Matrix, y: Array, size: int, rng: np.random.Generator
) -> Iterator[tuple[Array | None, Matrix, Array]]:
    """Yield the row numbers, features and targets of each batch. None stands for all the rows."""
    if size >= len(y):
        yield None, X, y
        return
    order = rng.permutation(len(y))
    for start in range(0, len(y), size):
        rows = order[start : start + size]
        yield rows, X[rows], y[rows]


def newton_steps(J: Objective, X: Matrix, y: Array, w: Array) -> Iterator[Step]:
    """Yield the weights after each jump to the bottom of the bowl that fits J around w."""
    while True:
        gradient = J.gradient(w, X, y)
        H = J.hessian(w, X, y)
        jump = np.linalg.lstsq(H, gradient.ravel())[0].reshape(w.shape)  # H⁻¹ ∇J(w)
        before = J.value(w, X, y)
        share = 1.0
        while overshoots(J.value(w - share * jump, X, y), before, share):
            share /= 2  # far from the bottom, the full jump can overshoot
        w = w - share * jump
        yield Step(w)
