"""Read the numbers out of a matplotlib plot, whichever calls drew it."""

from typing import Any, NamedTuple, Self

import numpy as np


def is_plot(value: Any) -> bool:
    return hasattr(value, "get_xlabel") or hasattr(value, "gca")


class Plot(NamedTuple):
    """Rows of (x, y) for lines and markers, the lengths of bars, and the cells of images."""

    points: np.ndarray
    lengths: np.ndarray
    cells: np.ndarray
    labeled: bool

    @classmethod
    def of(cls, plot: Any) -> Self:
        """Read an `Axes`, or the first in a `Figure`."""
        ax = plot.axes[0] if hasattr(plot, "gca") else plot
        points = [line.get_xydata() for line in ax.lines]
        points += [markers.get_offsets() for markers in ax.collections]
        lengths = [getattr(bars, "datavalues", []) for bars in ax.containers]
        return cls(
            np.concatenate([np.empty((0, 2)), *points]),
            np.concatenate([[], *lengths]),
            np.concatenate([[], *(image.get_array().ravel() for image in ax.images)]),
            bool(ax.get_xlabel() and ax.get_ylabel()),
        )

    def shows(self, other: "Plot", tolerance: float) -> bool:
        """Tell whether the other's numbers are here. Extra points, such as a guide, do no harm."""
        from scipy.spatial import KDTree

        mine, wanted = (p[np.isfinite(p).all(axis=1)] for p in (self.points, other.points))
        pairs = [(np.sort(self.lengths), np.sort(other.lengths)), (self.cells, other.cells)]
        return bool((KDTree(mine).query(wanted, p=np.inf)[0] <= tolerance).all()) and all(
            a.shape == b.shape and np.allclose(a, b, 0, tolerance) for a, b in pairs
        )
