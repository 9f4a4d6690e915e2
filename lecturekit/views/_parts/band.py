"""The band around a line."""

from typing import Any

import numpy as np

from lecturekit.scene import Lines, PerFrame, PointSet, Polygons
from lecturekit.scene.marks import Mark
from lecturekit.views import kit
from lecturekit.views.kit.plane import line_ends

EDGES: dict[str, Any] = {"dashed": True, "width": 1.5, "label": "margin's edge"}


def regions_with_margin(W: np.ndarray, reach: np.ndarray, data: PointSet) -> list[Mark]:
    """Return each frame's sides, its band of scores from −reach to +reach, and last its line."""
    shifted = np.stack([W, W], axis=1)
    shifted[..., 0] += np.outer(reach, [-1, 1])
    edges = line_ends(shifted, data)
    visible = PerFrame(reach > 0)
    bands = np.concatenate([edges[:, 0], edges[:, 1, ::-1]], axis=1)
    band = Polygons(PerFrame(bands), visible=visible, color="paper", opacity=0.6)
    *sides, line = kit.linear_regions(W, data)
    line.label_at = "nowhere"
    dashes = Lines(PerFrame(edges), visible=visible, label_at="legend", **EDGES)
    return [*sides, band, dashes, line]


def true_to_scale(data: PointSet) -> bool:
    """Return whether one scale for both axes, which distances need, leaves a readable shape."""
    x, y = data.x_axis, data.y_axis
    return data.X.shape[1] == 2 and 0.5 < (x.high - x.low) / (y.high - y.low) < 3
