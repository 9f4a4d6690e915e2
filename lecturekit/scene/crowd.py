"""How much is drawn in any box of a panel, so that labels can keep clear of it.

A spot is the complex number x + iy, in pixels. A box is its center, and half of its diagonal.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from lecturekit.scene.axes import PlotArea
from lecturekit.scene.layers import Layer

_CELL = 6  # pixels
_MARKER, _LINE, _TEXT = 1.0, 0.25, 4.0  # what it costs to cover one, or a cell's length of one
_MOST_SEGMENTS = 300  # of one mark

_Strokes = tuple[np.ndarray, np.ndarray, float]  # starts, ends and their cost


class Crowd:
    """Weighted spots on some frames, as running sums: any box's total takes four look-ups."""

    def __init__(self, area: PlotArea, totals: np.ndarray) -> None:
        self._area = area
        self._sums = totals.cumsum(axis=1).cumsum(axis=2)

    @classmethod
    def of_groups(cls, area: PlotArea, groups: Sequence[np.ndarray]) -> "Crowd":
        """Return some groups of spots, each as a frame of its own."""
        numbers = np.arange(len(groups)).repeat([len(spots) for spots in groups])
        return cls(area, _totals(area, np.concatenate(groups), None, numbers, len(groups)))

    @classmethod
    def of_layers(cls, area: PlotArea, layers: Sequence[Layer], frames: Sequence[int]) -> "Crowd":
        """Return the markers, lines and texts of some frames, which it numbers 0, 1, 2, ..."""
        always = len(frames)  # the number of what holds still
        found = [(np.zeros(0, complex), np.zeros(0, complex), 0.0, always)]
        for layer in filter(_is_in_the_way, layers):
            for number, frame in [(always, 0)] if layer.is_still else enumerate(frames):
                if layer.at("visible", frame)[0]:
                    found += [(*strokes, number) for strokes in _strokes(layer, frame)]
        starts, ends, costs, numbers = zip(*found)
        spots, stroke = _spots_along(np.concatenate(starts), np.concatenate(ends), area)
        source = np.arange(len(found)).repeat([len(own) for own in starts])[stroke]
        totals = _totals(area, spots, np.take(costs, source), np.take(numbers, source), always + 1)
        return cls(area, totals[:always] + totals[always])

    def under(self, centers: np.ndarray, half: complex, frames: np.ndarray | int) -> np.ndarray:
        """Return the weight in the cells that each box touches."""
        top, left = _cells(self._area, centers - half)
        bottom, right = _cells(self._area, centers + half)
        sums = self._sums
        to_right = sums[frames, bottom + 1, right + 1] - sums[frames, top, right + 1]
        return np.asarray(to_right - sums[frames, bottom + 1, left] + sums[frames, top, left])


def spots_of(xy: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(xy, dtype=float).view(complex)[:, 0]


def is_inside(spots: np.ndarray, area: PlotArea) -> np.ndarray:
    away = spots - complex(area.left + area.width / 2, area.top + area.height / 2)
    return (abs(away.real) <= area.width / 2 + 1) & (abs(away.imag) <= area.height / 2 + 1)


def clipped(starts: np.ndarray, ends: np.ndarray, area: PlotArea) -> tuple[np.ndarray, np.ndarray]:
    """Return the part of each segment that is inside the area. One that misses it has no length."""
    step = ends - starts
    enters, leaves = np.zeros(step.shape), np.ones(step.shape)
    for start, change, low, size in [
        (starts.real, step.real, area.left, area.width),
        (starts.imag, step.imag, area.top, area.height),
    ]:
        rate = 1 / (change + 1e-9)  # Pixels are rounded far more coarsely, so this is never 1 / 0.
        one, other = (low - 0.5 - start) * rate, (low + size + 0.5 - start) * rate
        enters = np.maximum(enters, np.minimum(one, other))
        leaves = np.minimum(leaves, np.maximum(one, other))
    enters = np.minimum(enters, 1)
    return starts + enters * step, starts + np.maximum(enters, leaves) * step


def _cells(area: PlotArea, spots: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the row and the column of the nearest cell to each spot."""
    rows = np.minimum(np.maximum(spots.imag - area.top, 0), area.height) / _CELL
    columns = np.minimum(np.maximum(spots.real - area.left, 0), area.width) / _CELL
    return rows.astype(int), columns.astype(int)


def _totals(
    area: PlotArea, spots: np.ndarray, weights: np.ndarray | None, frames: np.ndarray, count: int
) -> np.ndarray:
    """Return the weight in each cell of `count` frames, after an empty row and column."""
    height, width = int(area.height / _CELL) + 2, int(area.width / _CELL) + 2
    rows, columns = _cells(area, spots)
    cells = (frames * height + rows + 1) * width + columns + 1
    return np.bincount(cells, weights, count * height * width).reshape(count, height, width)


def _spots_along(
    starts: np.ndarray, ends: np.ndarray, area: PlotArea
) -> tuple[np.ndarray, np.ndarray]:
    """Return a spot for each cell's length of some strokes, and the number of its stroke."""
    starts, ends = clipped(starts, ends, area)
    counts = (np.abs(ends - starts) / _CELL).astype(int) + 1
    counts[~is_inside(starts, area)] = 0
    stroke = np.arange(len(counts)).repeat(counts)
    along = (np.arange(len(stroke)) - (counts.cumsum() - counts)[stroke] + 0.5) / counts[stroke]
    return starts[stroke] + along * (ends - starts)[stroke], stroke


def _is_in_the_way(layer: Layer) -> bool:
    """Tell a mark that a label would hide from a ground that it may stand on."""
    if layer.style.get("fill"):
        return bool(layer.style["width"] or layer.tracks["opacity"].values.max(initial=0) > 0.5)
    return layer.kind != "image"


def _strokes(layer: Layer, frame: int) -> Iterator[_Strokes]:
    spots = spots_of(layer.at("xy", frame))
    if layer.kind == "points":
        yield spots, spots, _MARKER
    elif layer.kind == "text":
        texts = layer.texts[frame % len(layer.texts)][: len(spots)]
        if not any(texts):
            return
        size = layer.at("size", frame).max(initial=0)
        widths = 0.6 * size * np.array([len(text) for text in texts])
        share = {"left": 0, "center": 0.5, "right": 1}[layer.style["align"]]
        lefts, widths = (spots[: len(texts)] - share * widths)[widths > 0], widths[widths > 0]
        for rise in (-0.3j * size, 0.3j * size):
            yield lefts + rise, lefts + rise + widths, _TEXT
    elif len(spots) > 1:
        counts = layer.at("counts", frame)
        if len(counts) == 1:
            shown = spots[: int(layer.at("upto", frame)[0])] if "upto" in layer.tracks else spots
            shown = shown[:: len(shown) // 60 + 1]
            yield shown[:-1], shown[1:], _LINE
        else:
            path = np.arange(len(counts)).repeat(counts)
            joined = np.flatnonzero(path[:-1] == path[1:])
            joined = joined[:: len(joined) // _MOST_SEGMENTS + 1]
            yield spots[joined], spots[joined + 1], _LINE
