"""Read the numbers out of a matplotlib plot, whichever calls drew it."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple, Self

import numpy as np


def is_plot(value: Any) -> bool:
    return hasattr(value, "get_xlabel") or hasattr(value, "gca")


def as_read(value: Any) -> Any:
    """Return a plot as its numbers, and anything else as it is."""
    return Plot.of(value) if is_plot(value) else value


@contextmanager
def no_figures_left() -> Iterator[None]:
    """Close the plots that a check makes, or the notebook would show them all."""

    def figures() -> set[int]:
        pyplot = sys.modules.get("matplotlib.pyplot")
        return set(pyplot.get_fignums()) if pyplot else set()

    before = figures()
    try:
        yield
    finally:
        for number in figures() - before:
            sys.modules["matplotlib.pyplot"].close(number)


class Bar(NamedTuple):
    place: float
    word: str  # at its foot, unless that is a number
    length: float


class Plot(NamedTuple):
    """Rows of (x, y) for lines, markers and the ends of bars; the bars; and the cells of images."""

    points: np.ndarray
    bars: list[Bar]
    cells: np.ndarray
    labeled: bool
    lines: dict[str, np.ndarray]  # each line's points again, by its label
    has_legend: bool

    @classmethod
    def of(cls, plot: Any) -> Self:
        """Read an `Axes`, or the first in a `Figure`."""
        ax = plot.axes[0] if hasattr(plot, "gca") else plot
        points = [line.get_xydata() for line in ax.lines]
        points += [markers.get_offsets() for markers in ax.collections]
        return cls(
            np.concatenate([np.empty((0, 2)), *points]),
            sorted(_bars_of(ax)),
            np.concatenate([[], *(image.get_array().ravel() for image in ax.images)]),
            bool(ax.get_xlabel() and ax.get_ylabel()),
            {line.get_label(): line.get_xydata() for line in ax.lines},
            ax.get_legend() is not None,
        )

    def shows(self, other: "Plot", tolerance: float) -> bool:
        """Tell whether the other's numbers are here. Extra points, such as a guide, do no harm."""
        from scipy.spatial import KDTree

        ends = np.reshape([(bar.place, bar.length) for bar in self.bars], (-1, 2))
        mine, wanted = (
            p[np.isfinite(p).all(axis=1)] for p in (np.r_[self.points, ends], other.points)
        )
        pairs: list[tuple[Any, Any]] = [(self.cells, other.cells)]
        if other.bars:
            pairs.append(self._lengths(other))
        return bool((KDTree(mine).query(wanted, p=np.inf)[0] <= tolerance).all()) and all(
            np.shape(a) == np.shape(b) and np.allclose(a, b, 0, tolerance) for a, b in pairs
        )

    def _lengths(self, other: "Plot") -> tuple[list[float], list[float]]:
        """Pair the bars of two plots: by their words if those agree, or else by their lengths."""
        words = [sorted(bar.word for bar in plot.bars) for plot in (self, other)]
        key = (lambda bar: bar.word) if words[0] == words[1] else (lambda bar: bar.length)
        mine, theirs = (
            [bar.length for bar in sorted(plot.bars, key=key)] for plot in (self, other)
        )
        return mine, theirs


def _bars_of(ax: Any) -> Iterator[Bar]:
    for bars in (one for one in ax.containers if hasattr(one, "datavalues")):
        is_upright = bars.orientation == "vertical"
        axis = ax.xaxis if is_upright else ax.yaxis
        ticks = {
            tick: label.get_text()
            for tick, label in zip(axis.get_ticklocs(), axis.get_ticklabels())
        }
        for bar, length in zip(bars, bars.datavalues):
            place = round(bar.get_center()[0 if is_upright else 1], 9)
            word = ticks.get(place, "").replace("−", "-").casefold()
            is_number = re.fullmatch(r"-?\d+(\.\d+)?", word)
            yield Bar(float(word), "", length) if is_number else Bar(place, word, length)
