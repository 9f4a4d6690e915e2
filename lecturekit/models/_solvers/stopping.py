"""When descent ends: at the bottom, out of epochs, or flying off."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from lecturekit.models._solvers.matrices import Array, Matrix
from lecturekit.models._solvers.runs import Ending, Run, Step
from lecturekit.models.objective import Objective

CONVERGED = Ending("converged", "Converged: the loss is level here.")
DIVERGED = Ending("diverged", "The run diverged: the loss grew. Use a smaller learning rate.")


def overflowed(w: Array) -> bool:
    """Tell whether some weights are NaN, or so large that no loss of them could be computed."""
    return not np.vdot(w, w) < 1e200


def until_settled(
    steps: Iterator[Step], J: Objective, X: Matrix, y: Array, w: Array, epochs: int, tol: Any
) -> Run:
    """Yield the start `w`, then the steps.

    Looking at the loss and its slopes costs as much as two epochs. So that is done after each of
    the first five, and then whenever the run has grown by a fifth.
    """
    yield Step(w)
    # A start at the bottom must not make ordinary noise look like divergence.
    start = max(J.value(w, X, y), J.value(np.zeros_like(w), X, y))
    seen, m, due = 0, len(y), 1
    quietly = np.errstate(over="ignore", invalid="ignore")  # divergence is reported below
    advance, value = quietly(next), quietly(J.value)
    while True:
        step = advance(steps)
        if overflowed(step.w):
            return DIVERGED
        yield step
        seen += m if step.rows is None else len(step.rows)
        if seen < due * m:
            continue
        due = min(epochs, due + 1 + due // 5)
        loss = value(step.w, X, y)
        if not loss <= 100 * start:
            return DIVERGED
        if (J.slopes(step.w, X, y) <= tol).all():
            return CONVERGED
        if seen == epochs * m:
            stopped = Ending("max_iter", f"Stopped at the limit of {epochs:,} epochs.")
            return DIVERGED if loss > 1.5 * start else stopped
