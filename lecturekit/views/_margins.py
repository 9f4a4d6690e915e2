"""The band around a line, and the points that hold it in place."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from lecturekit.scene import Lines, PerFrame, Points, PointSet, Polygons
from lecturekit.scene._marks import Mark
from lecturekit.views._parts import line_ends, planar

_BAND: dict[str, Any] = {"color": "paper", "opacity": 0.6}
EDGES: dict[str, Any] = {"dashed": True, "width": 1.5, "label": "edge of the margin"}


def straight_margin(W: np.ndarray, reach: np.ndarray, data: PointSet) -> list[Mark]:
    """Return for each frame the band in which the score lies between −reach and +reach."""
    shifted = planar(W)[:, None] + np.multiply.outer(reach, [(-1, 0, 0), (1, 0, 0)])
    edges = line_ends(shifted, data.x_axis, data.y_axis)
    bands = np.concatenate([edges[:, 0], edges[:, 1, ::-1]], axis=1)
    visible = PerFrame(reach > 0)
    return [
        Polygons(PerFrame(bands), visible=visible, **_BAND),
        Lines(PerFrame(edges), visible=visible, **EDGES),
    ]


def rings(rows: Sequence[np.ndarray], data: PointSet, label: str) -> Points:
    """Return a ring around some rows on each frame."""
    places = data._places_of(rows)
    size = 1.5 * data.marks()[0].size + 2
    return Points(places, hollow=True, size=size, color="accent", glide=False, label=label)


def true_to_scale(data: PointSet) -> bool:
    """Return whether one scale for both axes, which distances need, leaves a readable shape."""
    x, y = data.x_axis, data.y_axis
    return data.X.shape[1] == 2 and 0.5 < (x.high - x.low) / (y.high - y.low) < 3
