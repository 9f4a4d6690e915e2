"""The scores and losses of many weights at once, which is far quicker than one by one."""

from collections.abc import Callable

import numpy as np

from lecturekit.models.objective import Objective

_MOST_SCORES = 32_000  # at a time, so that they fit in the processor's cache


def from_scores(summary: Callable[..., np.ndarray], W: np.ndarray, X: np.ndarray) -> np.ndarray:
    """Return a summary of the scores of each w in W. The last axis of the scores is the example."""
    scores = ((w.reshape(-1, X.shape[1]) @ X.T).reshape(*w.shape[:-1], -1) for w in _parts(W, X))
    return np.concatenate([summary(z) for z in scores])


def losses(J: Objective, W: np.ndarray, X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Return `J.value` for each w in W, for linear, logistic or softmax regression."""
    # The models' own losses broadcast over weights that are stacked along a last axis.
    targets = y[:, None] if y.ndim == 1 else y
    means = [J.loss(np.moveaxis(stack, 0, -1), X, targets) for stack in _parts(W, X)]
    return np.concatenate(means) + J.penalties(W).reshape(len(W), -1).sum(axis=1)


def _parts(W: np.ndarray, X: np.ndarray) -> list[np.ndarray]:
    return np.array_split(W, min(len(W), 1 + W[..., 0].size * len(X) // _MOST_SCORES))
