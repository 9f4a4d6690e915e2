"""The plane of scores, folded along a sigmoid into a surface of probabilities."""

from typing import Any

import numpy as np
from sklearn.base import clone

from lecturekit.models import LogisticRegression
from lecturekit.models.logistic import sigmoid
from lecturekit.scene import Axis, Lines, PerFrame, PointSet, Polygons, Scene
from lecturekit.scene.geometry import positive_regions
from lecturekit.views._parts.camera import Camera
from lecturekit.views._parts.common import class_points, weights_of
from lecturekit.views.kit.plane import weight_table
from lecturekit.views.words import number

_PHASE = 16  # frames for each of the three moves
_INSIDE = Axis(0.02 / 1.04, 1.02 / 1.04)  # `positive_regions` reaches from this to exactly 0..1


def fold_scene(model: LogisticRegression, data: PointSet) -> Scene:
    """Fit a copy of the model on two features; fold its plane, and view it from two sides."""
    if data.X.shape[1] != 2:
        raise ValueError("A surface needs two features. Choose two columns.")
    x, y = data.x_axis, data.y_axis
    fitted = clone(model).fit(data.X, data.y)
    slopes = fitted.coef_[0] * (x.high - x.low, y.high - y.low)  # per side of the unit square
    w = np.r_[fitted.decision_function([[x.low, y.low]]), slopes]
    reach = np.abs(w[0] + np.array([0, w[1], w[2], w[1] + w[2]])).max()

    beats = _PHASE * np.arange(4)
    frames = np.arange(3 * _PHASE + 1)
    folded = np.interp(frames, beats, [0, 1, 1, 1])
    edge_on = (90 - np.degrees(np.arctan2(w[2], w[1]))) % 180 - 90
    camera = Camera(
        np.interp(frames, beats, [30, 30, edge_on, 0]), np.interp(frames, beats, [24, 24, 0, 90])
    )

    def lifted(xy: np.ndarray, frame: Any) -> np.ndarray:
        z = w[0] + xy @ w[1:]
        height = (1 - folded[frame]) * (0.5 + z / reach / 2) + folded[frame] * sigmoid(z)
        return camera.project(np.c_[xy, height], frame)

    def band(low: float, high: float) -> np.ndarray:
        sides = np.array([[w - (low, 0, 0), (high, 0, 0) - w]])
        (corners,) = positive_regions(sides, _INSIDE, _INSIDE)
        return corners if np.ptp(corners, axis=0).any() else corners[:0]

    # The surface is level along the boundary, so flat bands parallel to that make it up.
    levels = np.sinh(np.linspace(-1, 1, 25) * np.arcsinh(reach))
    bands = [band(low, high) for low, high in zip(levels, levels[1:])]
    middles = (levels[1:] + levels[:-1]) / 2
    line = band(-1e-9, 1e-9)
    rows = data.drawn_rows[:: len(data.drawn_rows) // 200 + 1]
    xy = np.c_[x.fraction(data.X[rows, 0]), y.fraction(data.X[rows, 1])]
    codes = data.codes[rows]
    marks = [
        Polygons(
            PerFrame([lifted(corners, f) for corners in bands] for f in frames),
            color=np.array(data.styles)[(middles > 0).astype(int)],
            opacity=0.12 + 0.3 * np.abs(2 * sigmoid(middles) - 1),
            outline=0.6,
        ),
        *class_points([lifted(xy, f) for f in frames], codes, data, size=3.5),
        Lines(PerFrame(lifted(line, f) for f in frames), width=3, label="z = 0"),
    ]
    marks[-1].numbers = weight_table(weights_of(fitted)[None])
    heights = PerFrame("score z" if share < 0.5 else "probability p" for share in folded)
    stages = [
        f"The scores z = w·x form a tilted plane, which reaches {number(reach, 1)} away from 0.",
        "The sigmoid presses the high end flat under 1, and the low end flat above 0.",
        "Turn to look along the black line: the surface is the familiar S-curve.",
        "Rise to look from above: the boundary at p = 0.5 is a straight line.",
    ]
    captions = [stages[-(-frame // _PHASE)] for frame in frames]
    return Scene([camera.panel(marks, [*data.names, heights])], captions, seconds=0.22)
