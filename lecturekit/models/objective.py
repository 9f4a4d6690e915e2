"""What training minimizes: a mean loss plus a penalty on the weights."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from lecturekit._arguments import check_positive
from lecturekit.models.matrices import Array, Matrix

_OfWeights = Callable[[Array, Matrix, Array], Any]


@dataclass(frozen=True)
class Objective:
    """J(w) = loss(w) + Σⱼ (½ l2ⱼ wⱼ² + l1ⱼ |wⱼ|), where l2 and l1 are 0 for a bias.

    `curvature` is the most that one example's loss can bend along its score.
    """

    loss: _OfWeights
    loss_gradient: _OfWeights
    loss_hessian: _OfWeights | None = None
    l2: Array | float = 0.0
    l1: Array | float = 0.0
    curvature: float = 1.0

    @cached_property
    def has_l1(self) -> bool:
        return bool(np.any(self.l1))

    def value(self, w: Array, X: Matrix, y: Array) -> float:
        return float(self.loss(w, X, y) + self.penalties(w).sum())

    def penalties(self, w: Array) -> Array:
        """Return what each weight adds to J."""
        squares = self.l2 / 2 * w**2
        return squares + self.l1 * np.abs(w) if self.has_l1 else squares

    def gradient(self, w: Array, X: Matrix, y: Array) -> Array:
        """Return the gradient without the L1 term, which has none at 0: `shrink` applies that."""
        return self.loss_gradient(w, X, y) + self.l2 * w

    def hessian(self, w: Array, X: Matrix, y: Array) -> Array:
        assert self.loss_hessian is not None
        return self.loss_hessian(w, X, y) + np.diag(np.broadcast_to(self.l2, w.shape).ravel())

    def shrink(self, w: Array, eta: float) -> Array:
        """Move each weight toward zero by η·l1, and stop at exactly zero."""
        if not self.has_l1:
            return w
        return w - np.clip(w, -eta * self.l1, eta * self.l1)

    def slopes(self, w: Array, X: Matrix, y: Array) -> Array:
        """Return how steeply J, L1 term included, falls along each weight: all 0 at the optimum."""
        gradient = self.gradient(w, X, y)
        at_zero = np.maximum(np.abs(gradient) - self.l1, 0)
        return np.where(w == 0, at_zero, np.abs(gradient + self.l1 * np.sign(w)))


def penalized(J: Objective, X: Matrix, C: float, l1_ratio: float = 0.0) -> Objective:
    """Add scikit-learn's penalty, which leaves the bias out, to a mean loss over X."""
    check_positive("C", C)
    if not 0 <= l1_ratio <= 1:
        raise ValueError(f"l1_ratio must be from 0 (L2) to 1 (L1), not {l1_ratio!r}.")
    m, n = X.shape
    strength = np.r_[0, np.ones(n)] / (C * m)
    return replace(J, l2=(1 - l1_ratio) * strength, l1=l1_ratio * strength)
