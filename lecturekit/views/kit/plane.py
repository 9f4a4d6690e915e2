"""The data in its own plane, and what a classifier makes of that plane."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils import get_tags

from lecturekit.scene import Axis, Lines, Panel, Points, PointSet, Polygons, Shading
from lecturekit.scene.geometry import grid, half_plane, traced_regions, winning_regions
from lecturekit.scene.marks import Mark
from lecturekit.views.kit.frames import moving
from lecturekit.views.words import subscripted, without_dust

TINT = 0.16  # the opacity of a class's region
SHADE, TINT_UNDER_SHADE = 0.3, 0.04  # those of a sure class, and of the ground beneath it
MAIN_WIDTH = 520


def data_panel(data: PointSet, under: Any = (), over: Any = (), **options: Any) -> Panel:
    """Return the points on their own axes. `under` and `over` are marks, or lists of them."""
    marks = _flat([under, data.marks(), over])
    return Panel(data.x_axis, data.y_axis, marks, **{"width": MAIN_WIDTH, **options})


def boundary(weights: Any, data: PointSet, **look: Any) -> Lines:
    """Return the line w·x = 0, for one w, bias first, or for one on each frame."""
    W = np.atleast_2d(weights)
    return Lines(moving(line_ends(W, data)), **{"numbers": weight_table(W), **look})


def linear_regions(weights: Any, data: PointSet, *, probabilities: bool = False) -> list[Mark]:
    """Return the exact regions of each frame's weights, bias first.

    One w gives two tinted sides, and then their boundary. A matrix with a row for each class gives
    the regions where each has the top score; a matrix that holds still goes in a list, `[W]`.
    With `probabilities`, a shading by the sigmoid or the softmax of the scores comes first.
    """
    W = np.atleast_2d(weights)
    planar = _planar(W, data)
    codes = _known_classes(data, W.shape[1] if W.ndim == 3 else 2)
    styles = [data.styles[c] for c in codes]
    marks = exact_regions(planar, styles, data.x_axis, data.y_axis)
    if probabilities:
        rows = planar if W.ndim == 3 else np.stack([np.zeros_like(planar), planar], axis=1)
        shading = Shading(weights=moving(rows), color=styles, opacity=SHADE, glide=W.ndim == 2)
        marks = _shaded(shading, marks)
    marks[0].numbers = weight_table(W)
    if W.ndim == 3:
        marks[0].numbers = {"class": [data.class_names[c] for c in codes], **weight_table(W)}
    return marks


def regions(
    models: Any, data: PointSet, *, cells: int = 80, probabilities: bool = True
) -> list[Mark]:
    """Return the regions of a fitted classifier, or of one on each frame.

    A function from X to labels will do too. The outlines are traced on a grid that is `cells`
    wide, so a coarser one is quicker, and misses more of the thin regions. If the models have
    `predict_proba`, a shading by it comes first, unless `probabilities` is false.
    """
    classes = pd.Index(data.classes)
    models = [models] if hasattr(models, "predict") or callable(models) else list(models)
    shading = _shading(models, data, round(0.4 * cells)) if probabilities else None

    def traced(model: Any) -> list[list[np.ndarray]]:
        predict = getattr(model, "predict", model)
        return outlines(
            lambda X: classes.get_indexer(predict(as_trained(model, X))), len(classes), data, cells
        )

    marks = tinted(map(traced, models), data.styles)
    return _shaded(shading, marks) if shading else marks


def rings(rows: Iterable[Any], data: PointSet, **look: Any) -> Points:
    """Return rings around some points. Each frame has row numbers, a mask, or None for no ring."""
    everyone = np.arange(len(data))
    chosen = [everyone[[] if own is None else own] for own in rows]
    xy = data.positions
    is_drawn = np.zeros(len(data), dtype=bool)
    is_drawn[data.drawn_rows] = True
    places = moving(xy[own[is_drawn[own]]] for own in chosen)
    if "size" not in look:
        look["size"] = 1.5 * data.marks()[0].size + 2
    look = {"hollow": True, "color": "accent", "glide": False, **look}
    return Points(places, **{"numbers": {"ringed point": moving(chosen)}, **look})


def weight_table(W: np.ndarray) -> dict[str, Any]:
    """Return each frame's weights, bias first along the last axis, as the `numbers` of a mark."""
    W = without_dust(W)
    return {subscripted("w", j): moving(W[..., j]) for j in range(W.shape[-1])}


def exact_regions(W: np.ndarray, styles: Sequence[int], x: Axis, y: Axis) -> list[Mark]:
    """Return `linear_regions` on any pair of axes."""
    if W.ndim == 3:
        return tinted(winning_regions(W, x, y), styles)
    corners = half_plane(W, x, y)
    mirrored = np.concatenate([corners[:, :2], 2 * corners[:, 1::-1] - corners[:, 2:]], axis=1)
    any_weight = moving(np.count_nonzero(W, axis=1) > 0)
    return [
        Polygons(moving(mirrored), color=styles[0], opacity=TINT),
        Polygons(moving(corners), color=styles[1], opacity=TINT),
        Lines(moving(corners[:, :2]), visible=any_weight, width=2.5, label="boundary"),
    ]


def line_ends(weights: np.ndarray, data: PointSet) -> np.ndarray:
    """Return two far-off spots on the line w·x = 0, for each w along the last axis."""
    return half_plane(_planar(weights, data), data.x_axis, data.y_axis)[..., :2, :]


def outlines(
    code_of: Callable[[np.ndarray], Any], count: int, data: PointSet, cells: int = 90
) -> list[list[np.ndarray]]:
    """Return the outlines of the regions where `code_of(X)` is 0, 1, ... count − 1."""
    n = data.X.shape[1]
    return traced_regions(lambda xy: code_of(xy[:, :n]), count, data.x_axis, data.y_axis, cells)


def tinted(frames: Iterable[Any], styles: Sequence[int]) -> list[Mark]:
    """Return the classes' regions, given the outlines of each class on each frame."""
    return [
        Polygons(moving(shapes), color=style, opacity=TINT, outline=1.5, glide=False)
        for shapes, style in zip(zip(*frames), styles)
    ]


def as_trained(model: Any, X: np.ndarray) -> Any:
    """Return spots of a picture in the form that the model was fitted on."""
    if hasattr(model, "__sklearn_tags__") and get_tags(model).input_tags.positive_only:
        X = X.clip(0)  # The margin of a picture of counts lies below 0.
    names = getattr(model, "feature_names_in_", None)
    return X if names is None else pd.DataFrame(X, columns=names)


def _shading(models: Sequence[Any], data: PointSet, cells: int) -> Shading | None:
    """Return the models' probabilities, if they have any but 0 and 1."""
    if not all(hasattr(one, "predict_proba") and hasattr(one, "classes_") for one in models):
        return None
    spots = grid(data.x_axis, data.y_axis, cells, cells).reshape(-1, 2)[:, : data.X.shape[1]]
    P = np.zeros((len(models), len(spots), len(data.classes)))
    for frame, model in zip(P, models):
        columns = pd.Index(data.classes).get_indexer(model.classes_)
        frame[:, columns] = np.nan_to_num(model.predict_proba(as_trained(model, spots)))
    if ((P == 0) | (P == 1)).all():
        return None
    grids = P.reshape(len(models), cells, cells, -1)
    return Shading(moving(grids), color=data.styles, opacity=SHADE)


def _shaded(shading: Shading, marks: list[Mark]) -> list[Mark]:
    for mark in marks:
        if isinstance(mark, Polygons):
            mark.opacity = TINT_UNDER_SHADE
    return [shading, *marks]


def _planar(weights: np.ndarray, data: PointSet) -> np.ndarray:
    """Return weights as (w₀, w₁, w₂): with one feature, the vertical direction has weight 0."""
    count = data.X.shape[1] + 1
    if weights.shape[-1] != count:
        raise ValueError(f"Each w must be {count} weights, bias first, not {weights.shape[-1]}.")
    return np.concatenate([weights, np.zeros((*weights.shape[:-1], 3 - count))], axis=-1)


def _known_classes(data: PointSet, count: int) -> list[int]:
    """Return the codes of a model's classes. It knows none whose last point was removed."""
    if count == len(data.classes):
        return list(range(count))
    present = np.unique(data.codes)
    if count != len(present):
        raise ValueError(
            f"The weights are for {count} classes, but the data has {len(present)}. "
            "Give each frame a row of weights for each class."
        )
    return list(present)


def _flat(marks: Any) -> list[Mark]:
    return [marks] if isinstance(marks, Mark) else [mark for part in marks for mark in _flat(part)]
