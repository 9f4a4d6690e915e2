"""The scores and losses of many weights at once, which is far quicker than one by one."""

from collections.abc import Callable

import numpy as np

from lecturekit.models.linear_regression import squared_loss
from lecturekit.models.logistic import cross_entropy
from lecturekit.models.objective import Objective

_MOST_SCORES = 32_000  # at a time, so that they fit in the processor's cache


def from_scores(summary: Callable[..., np.ndarray], W: np.ndarray, X: np.ndarray) -> np.ndarray:
    """Return a summary of the scores of each w in W. The last axis of the scores is the example."""
    parts = np.array_split(W, min(len(W), 1 + W[..., 0].size * len(X) // _MOST_SCORES))
    scores = ((w.reshape(-1, X.shape[1]) @ X.T).reshape(*w.shape[:-1], -1) for w in parts)
    return np.concatenate([summary(z) for z in scores])


def losses(J: Objective, W: np.ndarray, X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Return `J.value` for each w in W, for linear, logistic or softmax regression."""

    def mean_loss(z: np.ndarray) -> np.ndarray:
        if z.ndim == 3:
            z = z - z.max(axis=1, keepdims=True)  # −log softmax, with the classes on axis 1
            true_scores = z.reshape(len(z), -1) @ y.T.ravel()
            return (np.log(np.exp(z).sum(axis=1)).sum(axis=1) - true_scores) / len(y)
        return ((z - y) ** 2 if J.loss is squared_loss else cross_entropy(z, y)).mean(axis=1)

    penalties = (J.l2 / 2 * W**2 + J.l1 * np.abs(W)).reshape(len(W), -1).sum(axis=1)
    return from_scores(mean_loss, W, X) + penalties
