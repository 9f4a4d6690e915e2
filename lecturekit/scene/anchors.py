"""The places beside a mark where its label could stand, on every frame. Spots are x + iy."""

from typing import NamedTuple

import numpy as np

from lecturekit.scene.axes import PlotArea
from lecturekit.scene.crowd import clipped, is_inside, spots_of
from lecturekit.scene.layers import Layer
from lecturekit.scene.marks import Arrows, Bars, Lines, Mark, Points
from lecturekit.scene.tracks import Track

SIDES = {"above": -1j, "right": 1 + 0j, "left": -1 + 0j, "below": 1j}
_AROUND = np.array([1 - 1j, -1j, 1, -1 - 1j, 1 + 1j, 1j, -1, -1 + 1j])
_ALONG_A_LINE = np.array([0.88, 0.12, 0.75, 0.25, 0.62, 0.38, 0.5])
_GAP = 6 + 6j
_MOST_CORNERS = 16  # of a curve, which is enough to follow it


class Places(NamedTuple):
    """A label's `centers`, the best place first, with a column for each frame or one for all."""

    centers: np.ndarray
    shown: np.ndarray


def places_beside(mark: Mark, layer: Layer, half: complex, area: PlotArea) -> Places | None:
    """Return the places for a label of some size, or None if the mark has no one spot to name."""
    side = SIDES.get(mark.label_at) if isinstance(mark.label_at, str) else None
    if isinstance(mark, Points):
        if max(layer.tracks["xy"].lengths) > 1 and side is None:
            return None
        spots, present = first_spots(layer.tracks["xy"])
        reach = half + _GAP + (1 + 1j) * layer.tracks["size"].values.max(initial=0)
        return Places(_around(spots, _sides(side), reach), present & is_inside(spots, area))
    if isinstance(mark, Bars):
        return _at_longest_bar(layer, side, half)
    if not isinstance(mark, Lines):
        return None
    path, present = _first_path(layer)
    tips = path[:, -1]
    if mark.upto is not None and not isinstance(mark, Arrows):
        return Places(_around(tips, _sides(side), half + 1.5 * _GAP), present)
    if not isinstance(mark, Arrows):
        centers, lengths = _along(path, _ALONG_A_LINE, side, half, area)
        return Places(centers, lengths > 0)
    last = tips - path[:, -2]
    if side is not None:
        return Places(_around(tips, _sides(side), half + _GAP), is_inside(tips, area) & (last != 0))
    beyond = _around(tips, last * np.array([[1], [1 + 1j], [1 - 1j]]), half + _GAP)
    beside, lengths = _along(path, np.array([0.5, 0.75, 0.3]), None, half, area)
    # An arrow that is laid on another's tip is likely to share its own tip too.
    is_laid = mark.enters_from is not None or (path[:, 0] != path[0, 0]).any()
    return Places(np.concatenate([beside, beyond] if is_laid else [beyond, beside]), lengths > 0)


def places_at_start(layer: Layer, half: complex, area: PlotArea) -> Places:
    """Return places around a mark's first position, or else the panel's corner."""
    if "xy" not in layer.tracks:
        return Places(np.array([[complex(area.left, area.top)]]), np.ones(1, dtype=bool))
    spots, present = first_spots(layer.tracks["xy"])
    return Places(_around(spots, _sides(None), half + 2 * _GAP), present)


def heads_of(layer: Layer) -> np.ndarray:
    """Return where a growing curve ends on each frame."""
    return _first_path(layer)[0][:, -1]


def first_spots(xy: Track) -> tuple[np.ndarray, np.ndarray]:
    """Return each frame's first position, and whether it has one."""
    lengths = np.array(xy.lengths)
    return np.append(spots_of(xy.values), 0)[lengths.cumsum() - lengths], lengths > 0


def _sides(side: complex | None) -> np.ndarray:
    return _AROUND[:, None] if side is None else np.array([[side]])


def _around(spots: np.ndarray, directions: np.ndarray, reach: complex) -> np.ndarray:
    """Return where each direction from the spots leaves a box around them."""
    edge = directions / np.maximum(np.maximum(abs(directions.real), abs(directions.imag)), 1e-9)
    return np.asarray(spots + edge.real * reach.real + 1j * edge.imag * reach.imag)


def _first_path(layer: Layer) -> tuple[np.ndarray, np.ndarray]:
    """Return equally many corners of each frame's first path, and whether it has any."""
    xy = layer.tracks["xy"]
    counts = _firsts(layer.tracks["counts"])
    if "upto" in layer.tracks:
        counts = np.minimum(counts, _firsts(layer.tracks["upto"])).astype(int)
    starts = np.cumsum(xy.lengths) - xy.lengths
    shares = np.linspace(0, 1, min(max(counts.max(), 2), _MOST_CORNERS))
    corners = starts[:, None] + np.rint(np.maximum(counts - 1, 0)[:, None] * shares).astype(int)
    return np.append(spots_of(xy.values), 0)[corners], counts > 0


def _firsts(one: Track) -> np.ndarray:
    return np.asarray(np.append(one.values, 0)[np.cumsum(one.lengths) - one.lengths])


def _along(
    path: np.ndarray, shares: np.ndarray, side: complex | None, half: complex, area: PlotArea
) -> tuple[np.ndarray, np.ndarray]:
    """Return places beside some shares of the way along a path's visible part, and its length."""
    starts, ends = clipped(path[:, :-1], path[:, 1:], area)
    lengths = abs(ends - starts)
    reached = lengths.cumsum(axis=1)
    wanted = shares[:, None] * reached[:, -1]
    segment = np.arange(len(path)), (reached < wanted[..., None]).sum(axis=2)
    forward = (ends - starts)[segment] / np.maximum(lengths[segment], 1e-9)
    spots = ends[segment] - (reached[segment] - wanted) * forward
    across = np.stack([-1j * forward, 1j * forward], axis=1)
    if side is not None:
        across = np.where((across[:, :1] / side).real >= 0, across[:, :1], across[:, 1:])
    clear = abs(across.real) * half.real + abs(across.imag) * half.imag + _GAP.real
    return (spots[:, None] + clear * across).reshape(-1, len(path)), reached[:, -1]


def _at_longest_bar(layer: Layer, side: complex | None, half: complex) -> Places | None:
    xy = layer.tracks["xy"]
    if len(set(xy.lengths)) > 1 or not xy.lengths[0]:
        return None
    corners = spots_of(xy.values).reshape(len(xy.lengths), -1, 4)
    ends, growth = corners[..., 2:].mean(axis=2), corners[..., 2] - corners[..., 1]
    bar = abs(growth).sum(axis=0).argmax()
    outward = growth[:, bar].sum() * np.array([[1], [1 + 1j], [1 - 1j]])
    directions = outward if side is None else _sides(side)
    return Places(_around(ends[:, bar], directions, half + _GAP), np.ones(1, dtype=bool))
