"""When descent ends: at the bottom, out of epochs, or flying off."""

import warnings
from collections.abc import Iterator

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from lecturekit.models.matrices import Array, Matrix
from lecturekit.models.objective import Objective
from lecturekit.models.runs import Ending, Run, Step, overflowed

CONVERGED = Ending("converged", "Converged: the loss is level here.")
DIVERGED = Ending("diverged", "The run diverged: the loss grew. Use a smaller learning rate.")


def until_settled(
    steps: Iterator[Step],
    J: Objective,
    X: Matrix,
    y: Array,
    w: Array,
    epochs: int,
    tol: Array | float,
) -> Run:
    """Yield the start `w`, then the steps.

    Looking at the loss and its slopes costs as much as two epochs. So that is done after each of
    the first five, and then whenever the run has grown by a fifth.
    """
    yield Step(w)
    # A start at the bottom must not make ordinary noise look like divergence.
    start = max(J.value(w, X, y), J.value(np.zeros_like(w), X, y))
    m = len(y)
    seen = 0  # examples so far
    due = 1  # the epoch after which to look next
    quietly = np.errstate(over="ignore", invalid="ignore")  # divergence is reported below
    advance = quietly(next)
    value = quietly(J.value)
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
            if loss > 1.5 * start:
                return DIVERGED
            return Ending("max_iter", f"Stopped at the limit of {epochs:,} epochs.")


def separates(P: Array, Y: Array) -> bool:
    """Tell whether probabilities split all the classes, or one from the rest beyond doubt."""
    all_right = (P[Y == 1] > 0.5).all()
    one_is_certain = (np.abs(P - Y).max(axis=0) < 1e-3).any()
    return bool(all_right or one_is_certain)


def warn_of_separable_classes() -> None:
    message = (
        "The classes are linearly separable, so without a penalty no weights are best: "
        "larger ones always fit better. Use a finite C."
    )
    warnings.warn(message, ConvergenceWarning, stacklevel=3)


def warn_unless_converged(ending: Ending) -> None:
    if ending.rule == "converged":
        return
    message = ending.message
    if ending.rule == "max_iter":
        message += " That is short of the optimum: raise max_iter, or scale the features."
    warnings.warn(message, ConvergenceWarning, stacklevel=3)
