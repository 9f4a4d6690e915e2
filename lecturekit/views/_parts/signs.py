"""Words that stand by a border or point into a region, where they hide few of the data's points.

Spots are worked out in pixels of a panel of about `_PIXELS`.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from lecturekit.scene import Lines, PointSet, Text
from lecturekit.scene.geometry import grid
from lecturekit.scene.marks import Mark

_PIXELS = np.array([450, 370])
_LOOK: dict[str, Any] = {"size": 15, "bold": True, "halo": True}


def border_signs(
    outlines: Sequence[np.ndarray],
    data: PointSet,
    inside: tuple[str, int | str],
    outside: tuple[str, int | str],
    visible: Any,
) -> list[Mark]:
    """Return (words, color) on each side of a region's border, or none if it is out of sight."""
    if not len(outlines):
        return []
    corners = _in_pixels(max(outlines, key=len), data)
    forward = np.roll(corners, -2, axis=0) - np.roll(corners, 2, axis=0)
    has_direction = forward.any(axis=1)
    corners, forward = corners[has_direction], forward[has_direction]
    # An outline has its region on the left.
    inward = forward[:, ::-1] * (-1, 1) / np.linalg.norm(forward, axis=1, keepdims=True)
    points = _in_pixels(data.positions[data.drawn_rows], data)
    halves = [_half_box(words) for words, _ in (inside, outside)]
    places = [
        corners + away * (np.abs(away) @ half)[:, None]
        for away, half in zip([inward, -inward], halves)
    ]
    both_fit = np.all([_fits(spots, half) for spots, half in zip(places, halves)], axis=0)
    if not both_fit.any():
        return []
    places = [spots[both_fit] for spots in places]
    room = np.min([_room(spots, half, points) for spots, half in zip(places, halves)], axis=0)
    return [
        Text(_in_data(spots[room.argmax()], data), words, color=color, visible=visible, **_LOOK)
        for (words, color), spots in zip([inside, outside], places)
    ]


def callouts(
    targets: Sequence[tuple[str, np.ndarray]], avoided: np.ndarray, data: PointSet, visible: Any
) -> list[Mark]:
    """Return each (words, target) at the nearest spot that hides no `avoided` position.

    If that is far from the target, a line leads there.
    """
    spots = _in_pixels(grid(data.x_axis, data.y_axis, 36, 26).reshape(-1, 2), data)
    half = _half_box(max((words for words, _ in targets), key=len, default=""))
    spots = spots[_fits(spots, half)]
    room = _room(spots, half, _in_pixels(avoided, data))
    marks: list[Mark] = []
    for words, target in targets:
        aim = _in_pixels(target, data)
        free = spots[room >= min(1.1, room.max())]
        spot = free[np.linalg.norm(free - aim, axis=1).argmin()]
        room = np.minimum(room, _room(spots, 2 * half, spot[None]))
        boxes_away = np.abs((aim - spot) / _half_box(words)).max()
        if boxes_away > 2:
            edge = _in_data(spot + (aim - spot) / boxes_away, data)
            marks.append(Lines([edge, target], width=1.5, visible=visible))
        marks.append(Text(_in_data(spot, data), words, visible=visible, **_LOOK))
    return marks


def _half_box(words: str) -> np.ndarray:
    return np.array([4.5 * len(words) + 6, 13])


def _fits(spots: np.ndarray, half: np.ndarray) -> np.ndarray:
    return np.asarray(((spots > half) & (spots < _PIXELS - half)).all(axis=1))


def _room(spots: np.ndarray, half: np.ndarray, points: np.ndarray) -> np.ndarray:
    """Return how far each spot is from the nearest point. Below 1, a box there would hide it."""
    return np.asarray(cdist(spots / half, points / half, "chebyshev").min(axis=1, initial=np.inf))


def _in_pixels(xy: np.ndarray, data: PointSet) -> np.ndarray:
    shares = [data.x_axis.fraction(xy[..., 0]), data.y_axis.fraction(xy[..., 1])]
    return np.stack(shares, axis=-1) * _PIXELS


def _in_data(pixels: np.ndarray, data: PointSet) -> np.ndarray:
    low = np.array([data.x_axis.low, data.y_axis.low])
    high = np.array([data.x_axis.high, data.y_axis.high])
    return low + pixels / _PIXELS * (high - low)
