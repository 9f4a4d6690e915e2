"""Adam: gradient descent in which every weight gets a step size of its own."""

from collections.abc import Callable, Collection, Iterable, Iterator
from typing import Any

import numpy as np

from lecturekit.models.autodiff import Tensor


def adam_steps(
    loss_on: Callable[[Any], Tensor],
    weights: Collection[Tensor],
    batches: Iterable[Any],
    eta: float,
) -> Iterator[float]:
    """Update the weights on one batch after another, and yield each batch's loss."""
    means = {w: np.zeros(w.data.shape) for w in weights}  # of each weight's recent slopes
    squares = {w: np.zeros(w.data.shape) for w in weights}  # and of their squares
    for t, batch in enumerate(batches, start=1):
        loss = loss_on(batch)
        loss.backward()
        for w in weights:
            means[w] = 0.9 * means[w] + 0.1 * w.grad
            squares[w] = 0.999 * squares[w] + 0.001 * w.grad**2
            # Both started at 0, so at first they are too small by these factors.
            mean, square = means[w] / (1 - 0.9**t), squares[w] / (1 - 0.999**t)
            w.data = w.data - eta * mean / (np.sqrt(square) + 1e-8)
        yield loss.data.item()
