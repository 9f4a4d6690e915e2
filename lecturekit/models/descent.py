"""The one descent loop that every model with a gradient shares, and Newton's method."""

from collections.abc import Iterator
from itertools import count

import numpy as np

from lecturekit.models._solvers.matrices import Array, Matrix
from lecturekit.models._solvers.runs import Step
from lecturekit.models.objective import Objective


def descent_steps(
    J: Objective, X: Matrix, y: Array, w: Array, eta: float, size: int, rng: np.random.Generator
) -> Iterator[Step]:
    """Yield the weights after each batch of `size` examples, epoch after epoch."""
    m = len(y)
    for _epoch in count():
        batches = [None] if size >= m else np.split(rng.permutation(m), range(size, m, size))
        for rows in batches:
            X_batch, y_batch = (X, y) if rows is None else (X[rows], y[rows])
            w = w - eta * J.gradient(w, X_batch, y_batch)  # w ← w − η ∇J(w)
            w = J.shrink(w, eta)  # does nothing without an L1 penalty
            yield Step(w, rows)


def newton_steps(J: Objective, X: Matrix, y: Array, w: Array) -> Iterator[Step]:
    """Yield the weights after each jump to the bottom of the bowl that fits J around w."""
    while True:
        gradient, H = J.gradient(w, X, y), J.hessian(w, X, y)
        jump = np.linalg.lstsq(H, gradient.ravel())[0].reshape(w.shape)  # H⁻¹ ∇J(w)
        before, share = J.value(w, X, y), 1.0
        while J.value(w - share * jump, X, y) > before * (1 + 1e-14) and share > 1e-30:
            share /= 2  # far from the bottom, the full jump can overshoot
        w = w - share * jump
        yield Step(w)
