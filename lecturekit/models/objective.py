"""What training minimizes: a mean loss plus a penalty on the weights."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from lecturekit.models._solvers.matrices import Array, Matrix

_OfWeights = Callable[[Array, Matrix, Array], Any]


@dataclass(frozen=True)
class Objective:
    """J(w) = loss(w) + Σⱼ (½ l2ⱼ wⱼ² + l1ⱼ |wⱼ|), where l2 and l1 are 0 for a bias."""

    loss: _OfWeights
    loss_gradient: _OfWeights
    loss_hessian: _OfWeights | None = None
    l2: Any = 0.0
    l1: Any = 0.0

    def value(self, w: Array, X: Matrix, y: Array) -> float:
        return float(self.loss(w, X, y) + self._penalties(w).sum())

    def _penalties(self, w: Array) -> Array:
        return self.l2 / 2 * w**2 + self.l1 * np.abs(w)

    def gradient(self, w: Array, X: Matrix, y: Array) -> Array:
        """Return the gradient without the L1 term, which has none at 0: `shrink` applies that."""
        return self.loss_gradient(w, X, y) + self.l2 * w

    def hessian(self, w: Array, X: Matrix, y: Array) -> Array:
        assert self.loss_hessian is not None
        return self.loss_hessian(w, X, y) + np.diag(np.broadcast_to(self.l2, w.shape).ravel())

    def shrink(self, w: Array, eta: float) -> Array:
        """Move each weight toward zero by η·l1, and stop at exactly zero."""
        return w - np.clip(w, -eta * self.l1, eta * self.l1) if np.count_nonzero(self.l1) else w

    def slopes(self, w: Array, X: Matrix, y: Array) -> Array:
        """Return how steeply J, L1 term included, falls along each weight: all 0 at the optimum."""
        gradient = self.gradient(w, X, y)
        at_zero = np.maximum(np.abs(gradient) - self.l1, 0)
        return np.where(w == 0, at_zero, np.abs(gradient + self.l1 * np.sign(w)))
