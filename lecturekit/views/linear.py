"""Separators that are placed by hand: a threshold, a line and a plane."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import combinations, product
from typing import Any

import numpy as np

from lecturekit.models.matrices import with_bias
from lecturekit.scene import (
    Arrows,
    Axis,
    Lines,
    Panel,
    PerFrame,
    Points,
    PointSet,
    Polygons,
    Scene,
    Text,
)
from lecturekit.scene.marks import Mark
from lecturekit.views import kit
from lecturekit.views._parts.camera import Camera
from lecturekit.views._parts.common import class_points, need_two_classes
from lecturekit.views.kit.arithmetic import dot
from lecturekit.views.kit.plane import weight_table
from lecturekit.views.words import counted, number, vector

_SWEEP = 80  # even stops of a threshold on its way across
_CORNERS = np.array(list(product([0, 1], repeat=3)))
_EDGES = np.array([(a, b) for a, b in combinations(_CORNERS, 2) if np.abs(a - b).sum() == 1])


def threshold_scene(sets: Mapping[str, PointSet]) -> Scene:
    """Sweep a threshold over each of {title: points with one feature}, and count the mistakes.

    Whatever lies above the threshold is given the second class.
    """
    tops = []
    bottoms = []
    lines = []
    for title, data in sets.items():
        need_two_classes(data, features=1)
        x = data.X[:, 0]
        truth = data.codes == 1
        cuts = _stops(data)
        wrong = (x > cuts[:, None]) != truth
        counts = wrong.sum(axis=1)
        rows = data.drawn_rows
        heights = data.codes + np.random.default_rng(0).uniform(-0.3, 0.3, len(data))
        spots = np.c_[x, heights][rows]
        sides = kit.linear_regions(np.c_[-cuts, np.ones(len(cuts))], data)
        sides[0].numbers = {"threshold": PerFrame(cuts), "mistakes": PerFrame(counts)}
        marks = [
            *sides,
            *data.marks(heights, size=4.5),
            _rings(PerFrame(spots[mask[rows]] for mask in wrong)),
        ]
        classes = replace(data.y_axis, label="")
        tops.append(Panel(data.x_axis, classes, marks, title=title, height=220))
        most = max(truth.sum(), (~truth).sum(), counts.max())
        # Ticks as wide as the class names keep the two panels' horizontal axes in line.
        room = max(map(len, data.class_names))
        step = -(-most // 4)
        ticks = {n: str(n).rjust(room - 2) for n in range(0, most + 1, step)}
        scale = Axis(-0.08 * most, 1.08 * most, "mistakes", ticks=ticks)
        bottoms.append(kit.progress_panel(cuts, counts, data.x_axis, scale, width=440, height=180))
        bottoms[-1].marks[0].numbers = {"threshold": cuts, "mistakes": counts}
        lines.append(
            [
                f"{title}: “{data.class_names[1]} above {number(cut)}” makes "
                f"{counted(count, 'mistake')}. The fewest so far is {best}."
                for cut, count, best in zip(cuts, counts, np.minimum.accumulate(counts))
            ]
        )
    captions = ["\n".join(one) for one in zip(*lines)]
    return Scene(tops + bottoms, captions, columns=len(sets), seconds=0.1, start=_SWEEP // 5)


def boundary_scene(w: Sequence[float], data: PointSet) -> Scene:
    """Show the line of the weights (w₀, w₁, w₂), their arrow, and the mistakes."""
    need_two_classes(data, features=2)
    weights = _weights(w, 3)

    def probe(_frame: int, *spot: float) -> str:
        z = weights @ (1, *spot)
        terms = dot(weights, (1, *spot), terms=True)
        return f"z = {terms}, so the answer is {data.class_names[int(z > 0)]}."

    panel = _line_panel(weights, data, _arrow(weights, data.x_axis, data.y_axis), probe=probe)
    line = "" if weights[1:].any() else " There is no line: every spot has the same score."
    return Scene([panel], [f"w = {vector(weights)} gets {_result(weights, data)}.{line}"])


def two_point_scene(
    a: Sequence[float], b: Sequence[float], data: PointSet, held_out: PointSet | None = None
) -> Scene:
    """Show the line through the spots a and b, and its mistakes, on `held_out` points too.

    Its two sides go to the classes in the way that suits `data` better.
    """
    need_two_classes(data, features=2)
    across = np.array([a[1] - b[1], b[0] - a[0]], dtype=float)
    w = np.r_[-across @ a, across]
    if 2 * _mistakes(w, data.X, data.codes).sum() > len(data):
        w = -w
    marks = []
    lines = [f"Training: {_result(w, data)}."]
    if held_out is not None:
        need_two_classes(held_out, features=2)
        if held_out.classes != data.classes:
            raise ValueError("The held-out points must have the same two classes as the others.")
        X = held_out.X[held_out.drawn_rows]
        codes = held_out.codes[held_out.drawn_rows]
        style = np.array(data.styles)[codes]
        marks.append(
            Points(X, color=style, shape=style, size=3, hollow=True, label="held out", numbers=True)
        )
        marks.append(_rings(X[_mistakes(w, X, codes)]))
        lines.append(f"Held out: {_result(w, held_out)}.")
    if not w.any():
        lines.append("There is no line: move the two spots apart.")
    return Scene([_line_panel(w, data, marks)], [" ".join(lines)])


def plane_scene(w: Sequence[float], X: Any, y: Any) -> Scene:
    """Turn three features and the plane of (w₀, w₁, w₂, w₃), until the plane is seen edge-on."""
    if np.ndim(X) != 2 or np.shape(X)[1] != 3:
        raise ValueError(f"A plane needs three features, but X has shape {np.shape(X)}.")
    names = [str(name) for name in getattr(X, "columns", ["x₁", "x₂", "x₃"])]
    columns = [PointSet(column, y) for column in np.asarray(X).T]
    data = columns[0]
    weights = _weights(w, 4)
    need_two_classes(data, features=1)
    features = np.hstack([one.X for one in columns])
    low, high = np.transpose([(one.x_axis.low, one.x_axis.high) for one in columns])
    cube = (features - low) / (high - low)
    normal = weights[1:] * (high - low)
    outline = _cut_of_cube(weights[0] + weights[1:] @ low, normal)

    turn, tilt = Camera.edge_on(normal)
    eased = (1 - np.cos(np.linspace(0, np.pi, 41))) / 2
    camera = Camera(turn - 75 * (1 - eased), 22 + (tilt - 22) * eased)
    rows = data.drawn_rows[:: len(data.drawn_rows) // 400 + 1]
    wrong = _mistakes(weights, features, data.codes)
    codes = data.codes[rows]
    marks = [
        Lines(camera.follow(_EDGES), color="faint", width=1),
        Polygons(camera.follow(outline), color="muted", opacity=0.2, outline=2, label="z = 0"),
        *class_points(camera.follow(cube[rows]), codes, data, size=4),
        replace(_rings(camera.follow(cube[rows][wrong[rows]])), glide=True),
    ]
    marks[1].numbers = weight_table(weights[None])
    for code, points in enumerate(marks[2:4]):
        own = np.flatnonzero(data.codes == code)
        points.numbers = {"point": own, **dict(zip(names, features[own].T))}
    marks[-1].numbers = {"ringed point": np.flatnonzero(wrong)}
    facts = f"w = {vector(weights)} gets {np.sum(~wrong)} of {len(wrong)} right."
    captions = [f"{facts} The box is turning."] * (len(eased) - 1)
    captions.append(f"{facts} From here we look along the plane.")
    if not len(outline):
        captions = [f"{facts} No plane crosses the box."] * len(eased)
    return Scene([camera.panel(marks, names, height=460)], captions, seconds=0.15)


def _weights(w: Sequence[float], count: int) -> np.ndarray:
    weights = np.array(w, dtype=float)
    if weights.shape != (count,) or not np.isfinite(weights).all():
        raise ValueError(f"w must be {count} ordinary numbers, bias first, not {w!r}.")
    return weights


def _mistakes(w: np.ndarray, X: np.ndarray, codes: np.ndarray) -> np.ndarray:
    return (with_bias(X) @ w > 0) != codes


def _result(w: np.ndarray, data: PointSet) -> str:
    right = ~_mistakes(w, data.X, data.codes)
    share = f", accuracy {number(right.mean(), 3)}" if len(data) else ""
    return f"{right.sum():,} of {len(data):,} right{share}"


def _line_panel(w: np.ndarray, data: PointSet, over: Sequence[Mark], **options: Any) -> Panel:
    x = data.x_axis
    y = data.y_axis
    rows = data.drawn_rows
    is_wrong = _mistakes(w, data.X, data.codes)
    rings = _rings(data.X[rows[is_wrong[rows]]])
    rings.numbers = {"ringed point": np.flatnonzero(is_wrong)}
    marks = [*kit.linear_regions(w, data), *data.marks(size=5), rings]
    return Panel(x, y, [*marks, *over], equal=True, width=620, height=460, **options)


def _rings(xy: Any) -> Points:
    return Points(xy, color="bad", size=9, hollow=True, label="mistake", glide=False)


def _stops(data: PointSet) -> np.ndarray:
    """Return evenly spread thresholds, one of them moved so that the best one is not missed."""
    stops = data.x_axis.value_at(np.linspace(0, 1, _SWEEP + 1))
    values, places = np.unique(data.X[:, 0], return_inverse=True)
    if len(values) > 1:
        # Passing a point of the second class adds a mistake; passing one of the first mends one.
        gap = np.bincount(places, 2 * data.codes - 1).cumsum()[:-1].argmin()
        best = values[gap : gap + 2].mean()
        stops[1 + np.abs(stops[1:-1] - best).argmin()] = best
    return stops


def _arrow(w: np.ndarray, x: Axis, y: Axis) -> list[Mark]:
    """Return (w₁, w₂) as an arrow that stands on the line, with a mark for the right angle."""
    length = np.hypot(*w[1:])
    if not length:
        return []
    out = w[1:] / length
    center = np.array([x.value_at(0.5), y.value_at(0.5)])
    foot = center - out * (w @ (1, *center)) / length
    aside = np.array([-out[1], out[0]])
    corner = foot + (x.high - x.low) / 36 * np.array([aside, aside + out, out])
    marks: list[Mark] = [Lines(corner, width=1), Arrows([foot, foot + w[1:]], width=2.5)]
    tip = foot + w[1:] + out * (x.high - x.low) / 36
    if x.low < tip[0] < x.high and y.low < tip[1] < y.high:
        marks.append(Text(tip, "w", bold=True, halo=True, size=16))
    return marks


def _cut_of_cube(offset: float, normal: np.ndarray) -> np.ndarray:
    """Return the corners, in order, of the part of the unit cube where offset + normal·x = 0."""
    scores = offset + _EDGES @ normal
    cut = (scores[:, 0] > 0) != (scores[:, 1] > 0)
    if not cut.any():
        return np.empty((0, 3))
    a, b = _EDGES[cut].transpose(1, 0, 2)
    za, zb = scores[cut].T
    corners = a + (b - a) * (za / (za - zb))[:, None]
    u, v = np.delete(corners - corners.mean(axis=0), np.abs(normal).argmax(), axis=1).T
    return corners[np.argsort(np.arctan2(v, u))]
