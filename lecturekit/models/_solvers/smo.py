"""Sequential minimal optimization (SMO) for the support vector machine's dual problem.

Each example has a Lagrange multiplier αᵢ between 0 and C. Here aᵢ = yᵢ αᵢ, its dual coefficient.
With the kernel matrix K, the scores are z = K a + w₀, and the best a maximizes y·a − ½ a·Ka where
Σ aᵢ = 0. Each update changes two multipliers, a working set chosen by second-order information.
"""

import numpy as np

from lecturekit.models.matrices import Array
from lecturekit.models.runs import Ending

_EPSILON = np.finfo(float).eps
_MOST_ROUNDING = 1e-3  # in a score, where the margin is at ±1
_MOST_FREE = 150  # moving n examples together costs n³


def smo(K: Array, y: Array, C: float, max_iter: int) -> tuple[Array, float, int, Ending]:
    """Return a, the bias, the number of updates and why they ended."""
    low, high = np.where(y > 0, 0, -C), np.where(y > 0, C, 0)
    a = np.zeros(len(y))
    diagonal = K.diagonal().copy()
    tau = _EPSILON * np.maximum(diagonal, 1e-200)  # a curvature below this is only rounding
    gradient = y.astype(float)  # y − K a, the gradient of the dual objective
    ending = Ending("max_iter", f"No optimum was reached in {max_iter:,} updates.")

    def line_search(rows: Array, direction: Array) -> bool:
        """Go to the best a along a direction, clipped to the box. Return whether unclipped."""
        change = direction @ K[rows]
        slope = gradient[rows] @ direction
        curvature = change[rows] @ direction
        if not slope > 0:
            return True
        best = slope / max(curvature, tau[rows] @ direction**2)
        bounds = np.where(direction > 0, high[rows], low[rows])
        room = (bounds - a[rows]) / direction
        step = min(best, room.min())
        a[rows] = np.where(room <= step * (1 + 1e-12), bounds, a[rows] + step * direction)
        gradient[:] -= step * change
        return bool(step == best)

    def newton_step() -> bool:
        """Optimize all the free multipliers, those at neither bound, together."""
        free = np.flatnonzero((low < a) & (a < high))
        if not 2 < len(free) <= _MOST_FREE:
            return True
        direction = _newton_direction(K[np.ix_(free, free)], gradient[free], tau[free].max())
        if not direction.any():
            return True
        moving = direction != 0
        return line_search(free[moving], direction[moving])

    for update in range(max_iter + 1):
        # The KKT conditions: no gradient where a can go up exceeds one where it can go down.
        up = np.where(a < high, gradient, -np.inf)
        down = np.where(a > low, gradient, np.inf)
        i = up.argmax()
        rounding = np.abs(a) @ tau
        if rounding > _MOST_ROUNDING:
            ending = Ending("rounding", "Rounding swamps the scores.")
            break
        if up[i] - down.min() <= max(1e-7, rounding):
            ending = Ending("converged", "Converged: the KKT conditions hold.")
            break
        if update == max_iter:
            break
        curvatures = np.maximum(diagonal[i] + diagonal - 2 * K[i], tau[i] + tau)
        j = np.argmax(np.maximum(up[i] - down, 0) / np.sqrt(curvatures))
        line_search(np.array([i, j]), np.array([1.0, -1.0]))
        # Pairs alone zigzag for millions of updates when C or the features are large.
        if update % 5 == 4:
            unclipped = False
            while not unclipped:  # a clipped step has fixed one multiplier at its bound
                unclipped = newton_step()

    free = (low < a) & (a < high)
    bias = gradient[free].mean() if free.any() else (up.max() + down.min()) / 2
    return a, float(bias), update, ending


def largest_safe_C(K: Array) -> float:
    """Return a C so small that `smo` cannot end because of rounding."""
    return float(_MOST_ROUNDING / (10 * _EPSILON * max(K.trace(), 1e-200 * len(K))))


def _newton_direction(K: Array, gradient: Array, tau: float) -> Array:
    """Return the change in a, summing to 0, after which all these gradients are equal."""
    # The first example makes up for the others. A slight ridge keeps a singular K solvable.
    H = K[1:, 1:] - K[:1, 1:] - K[1:, :1] + K[0, 0]
    others = np.linalg.solve(H + 8 * len(K) * tau * np.eye(len(H)), gradient[1:] - gradient[0])
    return np.concatenate([[-others.sum()], others])
