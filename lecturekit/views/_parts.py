"""Marks and panels that many views share."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from lecturekit.scene import Axis, Field, Lines, Panel, PerFrame, Points, PointSet, Polygons
from lecturekit.scene._geometry import grid, half_plane, winning_regions
from lecturekit.scene._marks import Mark
from lecturekit.views._words import counted

TINT = 0.16  # the opacity of a class's region
MAIN_WIDTH, SIDE_WIDTH = 520, 360


def planar(weights: np.ndarray) -> np.ndarray:
    """Return weights as (w₀, w₁, w₂): with one feature, the vertical direction has weight 0."""
    padding = np.zeros((*weights.shape[:-1], 3 - weights.shape[-1]))
    return np.concatenate([weights, padding], axis=-1)


def data_panel(
    data: PointSet, marks: Sequence[Mark], over: Sequence[Mark] = (), **options: Any
) -> Panel:
    """Return the data on its own axes, with `marks` beneath it and `over` on top."""
    options.setdefault("width", MAIN_WIDTH)
    return Panel(data.x_axis, data.y_axis, [*marks, *data.marks(), *over], **options)


def line_ends(weights: np.ndarray, x: Axis, y: Axis) -> np.ndarray:
    """Return two far-off spots on the line w·x = 0, for each w along the last axis."""
    return half_plane(planar(weights), x, y)[..., :2, :]


def boundary_line(weights: np.ndarray, x: Axis, y: Axis, **look: Any) -> Lines:
    """Return the line w·x = 0, for one w or for one on each frame."""
    ends = line_ends(np.asarray(weights), x, y)
    return Lines(ends if ends.ndim == 2 else PerFrame(ends), **look)


def two_sides(weights: np.ndarray, styles: Sequence[int], x: Axis, y: Axis) -> list[Mark]:
    """Return the boundary of each frame's weights, with both sides tinted."""
    corners = half_plane(planar(weights), x, y)
    mirrored = np.concatenate([corners[:, :2], 2 * corners[:, 1::-1] - corners[:, 2:]], axis=1)
    any_weight = PerFrame(np.count_nonzero(weights, axis=1) > 0)
    return [
        Polygons(PerFrame(mirrored), color=styles[0], opacity=TINT),
        Polygons(PerFrame(corners), color=styles[1], opacity=TINT),
        Lines(PerFrame(corners[:, :2]), visible=any_weight, width=2.5, label="boundary"),
    ]


def class_regions(weights: np.ndarray, styles: Sequence[int], x: Axis, y: Axis) -> list[Mark]:
    """Return where each class has the top score, for each frame's matrix of weights."""
    return tinted(winning_regions(planar(weights), x, y), styles)


def tinted(frames: Iterable[Any], styles: Sequence[int]) -> list[Mark]:
    """Return the classes' regions, given the outlines of each class on each frame."""
    return [
        Polygons(PerFrame(shapes), color=style, opacity=TINT, outline=1.5, glide=False)
        for shapes, style in zip(zip(*frames), styles)
    ]


def probability_field(probability: Sequence[Callable[[np.ndarray], Any]], data: PointSet) -> Field:
    """Return a shading by P(second class), given a function of the features for each frame."""
    points = grid(data.x_axis, data.y_axis, 32, 24)
    features = points.reshape(-1, 2)[:, : data.X.shape[1]]
    values = PerFrame(np.reshape(p(features), points.shape[:2]) for p in probability)
    return Field(values, color=data.styles[1], low_color=data.styles[0], opacity=0.42)


def progress_panel(xs: Any, values: Any, x: Axis, y: Axis, **options: Any) -> Panel:
    """Return a curve that grows by one point on each frame."""
    curve = np.column_stack([xs, values])
    head = np.column_stack([xs, np.minimum(values, y.high)])
    marks = [
        Lines(curve, upto=PerFrame(range(1, len(curve) + 1)), color="accent", width=2.5),
        Points(PerFrame(head), color="accent", glide=False),
    ]
    return Panel(x, y, marks, **{"width": SIDE_WIDTH, **options})


def growing_curve(xy: Any, color: Any, shape: str = "circle", **look: Any) -> list[Mark]:
    """Return a line that gains a corner on each frame, with a marker at its head."""
    return [
        Lines(xy, upto=PerFrame(range(1, len(xy) + 1)), color=color, width=2.5, **look),
        Points(PerFrame(xy), color=color, shape=shape, glide=False),
    ]


def accuracy_curves(xs: Any, training: Any, validation: Any) -> list[Mark]:
    """Return the two growing curves of a sweep over some setting."""
    return [
        *growing_curve(np.c_[xs, training], "ink", "square", dashed=True, label="training"),
        *growing_curve(np.c_[xs, validation], "accent", "diamond", label="validation"),
    ]


def loss_axis(start: float, label: str) -> Axis:
    """Return an axis with a round top above the first loss, so that small edits do not move it."""
    if start <= 0:
        return Axis(0, 1, label)
    tops = 10 ** np.floor(np.log10(start)) * np.array([1.5, 2, 3, 4, 6, 8, 10, 15])
    return Axis(0, float(tops[tops >= 1.2 * start][0]), label)


def update_axis(updates: int, limit: int | None = None, label: str = "updates") -> Axis:
    """Return an axis for a run. Given the model's limit, it is the same for every setting."""
    if limit is None or limit > 500 or limit < updates:
        rounds = (step * 10**power for power in range(1, 10) for step in (1, 2.5, 5))
        limit = int(next(size for size in rounds if size >= updates))
    limit = max(limit, 1)
    return Axis(-0.02 * limit, 1.02 * limit, label, ticks=range(limit + 1) if limit < 6 else None)


def residual_stems(predictors: list[Any], data: PointSet) -> Lines:
    """Return a stem from each point to its prediction, for one function on each frame."""
    rows = data._drawn_rows[:200]  # more residuals than this are a blur
    X, y = data.X[rows], data.y[rows]
    stems = PerFrame(np.c_[X, y, X, f(X)].reshape(-1, 2, 2) for f in predictors)
    return Lines(stems, color="bad", width=1, opacity=0.6, label="residual")


def probability_axis(data: PointSet) -> Axis:
    return Axis(-0.08, 1.08, f"p = P({data._class_names[1]})", ticks=[0, 0.5, 1])


def need_two_classes(data: PointSet, features: int) -> None:
    if len(data.classes) != 2:
        raise ValueError(f"The data has {len(data.classes)} classes. Choose two for this view.")
    if data.X.shape[1] != features:
        raise ValueError(f"This view needs {counted(features, 'feature')}. Choose that many.")
