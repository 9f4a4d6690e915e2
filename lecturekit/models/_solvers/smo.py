"""The support vector machine's solver: find how hard each example pushes on the boundary.

With the kernel matrix K, the scores are z = K a + w₀. The best a maximizes y·a − ½ a·Ka, where
Σ aᵢ = 0 and each yᵢ aᵢ lies between 0 and C. This is known as the dual problem.
"""

import numpy as np

from lecturekit.models._solvers.matrices import Array
from lecturekit.models._solvers.runs import Ending

_EPSILON = np.finfo(float).eps
_MOST_ROUNDING = 1e-3  # in a score, where the margin is at ±1
_MOST_SETTLED = 150  # moving n examples together costs n³


def solve_dual(K: Array, y: Array, C: float, max_iter: int) -> tuple[Array, float, int, Ending]:
    """Return a, the bias, the number of updates and why they ended.

    This is sequential minimal optimization: each update shifts push between two examples.
    """
    low, high = np.where(y > 0, 0, -C), np.where(y > 0, C, 0)
    a, diagonal = np.zeros(len(y)), K.diagonal().copy()
    flat = _EPSILON * np.maximum(diagonal, 1e-200)  # a curvature below this is only rounding
    wish = y.astype(float)  # y − K a: the bias that would put each example right on the margin
    ending = Ending("max_iter", f"No optimum was reached in {max_iter:,} updates.")

    def move(rows: Array, direction: Array) -> bool:
        """Go to the best a along a direction, or to the first limit. Return whether it is free."""
        change = direction @ K[rows]
        slope, curvature = wish[rows] @ direction, change[rows] @ direction
        if not slope > 0:
            return True
        best = slope / max(curvature, flat[rows] @ direction**2)
        limits = np.where(direction > 0, high[rows], low[rows])
        room = (limits - a[rows]) / direction
        step = min(best, room.min())
        a[rows] = np.where(room <= step * (1 + 1e-12), limits, a[rows] + step * direction)
        wish[:] -= step * change
        return bool(step == best)

    def settle() -> bool:
        """Move all examples that are at neither limit together, by Newton's method."""
        free = np.flatnonzero((low < a) & (a < high))
        if not 2 < len(free) <= _MOST_SETTLED:
            return True
        direction = _newton_direction(K[np.ix_(free, free)], wish[free], flat[free].max())
        return not direction.any() or move(free[direction != 0], direction[direction != 0])

    for update in range(max_iter + 1):
        # At the optimum, no example that can rise wishes for more than one that can fall.
        rising, falling = np.where(a < high, wish, -np.inf), np.where(a > low, wish, np.inf)
        i, rounding = rising.argmax(), np.abs(a) @ flat
        if rounding > _MOST_ROUNDING:
            ending = Ending("rounding", "Rounding swamps the scores.")
            break
        if rising[i] - falling.min() <= max(1e-7, rounding):
            ending = Ending("converged", "Converged: no shift of push improves the margin.")
            break
        if update == max_iter:
            break
        distances = np.maximum(diagonal[i] + diagonal - 2 * K[i], flat[i] + flat)
        j = np.argmax(np.maximum(rising[i] - falling, 0) / np.sqrt(distances))
        move(np.array([i, j]), np.array([1.0, -1.0]))
        # Pairs alone zigzag for millions of updates when C or the features are large.
        while update % 5 == 4 and not settle():
            pass

    free = (low < a) & (a < high)
    bias = wish[free].mean() if free.any() else (rising.max() + falling.min()) / 2
    return a, float(bias), update, ending


def largest_safe_C(K: Array) -> float:
    """Return a C so small that `solve_dual` cannot end because of rounding."""
    return float(_MOST_ROUNDING / (10 * _EPSILON * max(K.trace(), 1e-200 * len(K))))


def _newton_direction(K: Array, wish: Array, flat: float) -> Array:
    """Return the change in a, summing to 0, after which all these examples wish the same."""
    # The first example makes up for the others. A slight ridge keeps a singular K solvable.
    H = K[1:, 1:] - K[:1, 1:] - K[1:, :1] + K[0, 0]
    others = np.linalg.solve(H + 8 * len(K) * flat * np.eye(len(H)), wish[1:] - wish[0])
    return np.concatenate([[-others.sum()], others])
