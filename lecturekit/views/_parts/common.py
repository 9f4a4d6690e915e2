"""Small parts of many views."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from lecturekit.models.logistic import sigmoid
from lecturekit.scene import Axis, Field, Lines, Panel, PerFrame, Points, PointSet, Scene
from lecturekit.scene.geometry import grid
from lecturekit.scene.marks import Mark
from lecturekit.views import kit
from lecturekit.views.kit.frames import moving
from lecturekit.views.words import counted, probability

NO_TERMS = "The text has nothing that counts as a word here."


def need_two_classes(data: PointSet, features: int) -> None:
    if len(data.classes) != 2:
        raise ValueError(f"The data has {len(data.classes)} classes. Choose two for this view.")
    if data.X.shape[1] != features:
        raise ValueError(f"This view needs {counted(features, 'feature')}. Choose that many.")


def prompt_scene(data: PointSet, prompt: str = "Add points of at least two classes.") -> Scene:
    """Return the bare points, for data on which nothing can be fitted."""
    return Scene([kit.data_panel(data)], [prompt])


def weights_of(model: Any) -> np.ndarray:
    """Return a fitted linear model's w, bias first."""
    return np.r_[model.intercept_, np.ravel(model.coef_)]


def styles_of(classes: Iterable[Any], data: PointSet) -> list[int]:
    """Return the look of a model's classes, which may be fewer than the data's."""
    return [data.styles[data.classes.index(name)] for name in classes]


def most_moved(before: np.ndarray, after: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return which row of each frame's matrix changes most, and that row before and after."""
    frames = np.arange(len(after))
    rows = np.abs(after - before).sum(axis=2).argmax(axis=1)
    return rows, before[frames, rows], after[frames, rows]


def spread(first: int, last: int, most: int) -> np.ndarray:
    """Return up to `most` different whole numbers, evenly spaced from first to last."""
    return np.unique(np.linspace(first, last, most).round().astype(int))


def along(axis: Axis, count: int) -> np.ndarray:
    return np.linspace(axis.low, axis.high, count)


def paired(first: Any, second: Any) -> np.ndarray:
    """Return two arrays, broadcast together, as pairs along a new last axis."""
    return np.stack(np.broadcast_arrays(first, second), axis=-1)


def graphs(xs: np.ndarray, heights: Iterable[Any], **look: Any) -> Lines:
    """Return a function's graph, given its heights over xs on each frame."""
    return Lines(moving(paired(xs, _rows(heights, len(xs)))), **look)


def stems(xs: np.ndarray, starts: Any, ends: Iterable[Any], **look: Any) -> Lines:
    """Return an upright line at each x, from its start to its end on each frame."""
    ys = paired(starts, _rows(ends, len(xs)))  # frame, stem, end
    return Lines(moving(paired(np.reshape(xs, (-1, 1)), ys)), **look)


def _rows(frames: Iterable[Any], length: int) -> np.ndarray:
    """Return a row for each frame, even if a model predicts a column."""
    return np.reshape(list(frames), (-1, length))


def class_points(places: Any, codes: np.ndarray, data: PointSet, size: float) -> list[Points]:
    """Return points in the look of the data's classes, at other places on each frame."""
    return [
        Points(PerFrame(xy[codes == c] for xy in places), color=s, shape=s, size=size, label=name)
        for c, (name, s) in enumerate(zip(data.class_names, data.styles))
    ]


def probability_field(chances: Sequence[Callable[[np.ndarray], Any]], data: PointSet) -> Field:
    """Return a shading by P(second class), given a function of the features for each frame."""
    points = grid(data.x_axis, data.y_axis, 32, 24)
    features = points.reshape(-1, 2)[:, : data.X.shape[1]]
    values = PerFrame(np.reshape(p(features), points.shape[:2]) for p in chances)
    return Field(values, color=data.styles[1], low_color=data.styles[0], opacity=0.42)


def accuracy_curves(xs: Any, training: Any, validation: Any) -> list[Mark]:
    """Return the two growing curves of a sweep over some setting."""
    return [
        *kit.curve(xs, training, color="ink", shape="square", dashed=True, label="training"),
        *kit.curve(xs, validation, shape="diamond", label="validation"),
    ]


def sigmoid_in_words(z: float) -> str:
    """Return "σ(0.405) = 0.600"."""
    return f"{kit.calculation('σ({})', sigmoid, z, digits=[2, 3])} = {probability(sigmoid(z), 3)}"


def loss_axis(start: float, label: str) -> Axis:
    """Return an axis with a round top above the first loss, so that small edits do not move it."""
    if start <= 0:
        return Axis(0, 1, label)
    tops = 10 ** np.floor(np.log10(start)) * np.array([1.5, 2, 3, 4, 6, 8, 10, 15])
    return Axis(0, float(tops[tops >= 1.2 * start][0]), label)


def mistakes_axis(data: PointSet) -> Axis:
    ticks = range(len(data) + 1) if len(data) < 6 else None
    return Axis(-0.03 * len(data), 1.03 * len(data), "mistakes", ticks=ticks)


def probability_axis(data: PointSet) -> Axis:
    return Axis(-0.08, 1.08, f"p = P({data.class_names[1]})", ticks=[0, 0.5, 1])


def sheet(marks: Sequence[Mark], width: float, height: float) -> Panel:
    """Return a bare panel for a diagram, whose units are pixels."""
    return Panel(Axis(0, width), Axis(0, height), marks, width=width, height=height, axes=False)
