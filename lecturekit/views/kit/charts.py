"""Curves, bars and tables, and the axes that suit them."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from lecturekit.scene import Axis, Bars, Lines, Panel, Points, Polygons, Text
from lecturekit.scene.marks import Mark
from lecturekit.views.kit.frames import moving
from lecturekit.views.words import number

SIDE_WIDTH = 360


def curve(
    xs: Any, ys: Any, *, grows: bool = True, shape: Any = "circle", **look: Any
) -> list[Mark]:
    """Return a line, and a marker that visits one of its points on each frame.

    The line ends at the marker, unless `grows=False`.
    """
    xy = np.column_stack([xs, ys])
    look = {"color": "accent", "width": 2.5, "numbers": True, **look}
    return [
        Lines(xy, upto=moving(range(1, len(xy) + 1)) if grows else None, **look),
        Points(moving(xy), color=look["color"], shape=shape, glide=not grows),
    ]


def cursor(xs: Any, y: Axis, **look: Any) -> Lines:
    """Return an upright line as tall as the axis y, at one x or at one on each frame."""
    ends = moving([(x, y.low), (x, y.high)] for x in np.atleast_1d(xs))
    return Lines(ends, **{"color": "muted", "width": 1, **look})


def progress_panel(steps: Any, values: Any, x: Axis | str, y: Axis | str, **options: Any) -> Panel:
    """Return a small growing curve, with its value at its head. An axis may be just its label."""
    x = update_axis(steps[-1], label=x) if isinstance(x, str) else x
    y = Axis.around([0, *values], y, margin=0.05) if isinstance(y, str) else y
    line, _ = curve(steps, values)
    _, head = curve(steps, np.minimum(values, y.high))  # stays in sight when the line leaves
    heights = np.asarray(values).tolist()
    head.label = moving(number(value, 3 if abs(value) < 10 else 1) for value in heights)
    options = {"width": 300, "height": 220, "grid": False, **options}
    return Panel(x, y, [line, head], **options)


def bars(
    values: Any,
    texts: Any = None,
    *,
    horizontal: bool = True,
    text_limit: float = np.inf,
    **look: Any,
) -> list[Mark]:
    """Return bars at 0, 1, 2, ... for one list of values, or for one on each frame.

    `texts` stand at the ends of the bars, but no further out than `text_limit`. They have the
    shape of the values, or are a function such as `number` that words one value.
    """
    values = np.atleast_2d(values)
    places = np.arange(values.shape[1])
    look = {"color": "accent", "thickness": 0.7, "numbers": True, **look}
    marks: list[Mark] = [Bars(places, moving(values), horizontal=horizontal, **look)]
    if texts is None:
        return marks
    texts = [list(map(texts, row)) for row in values] if callable(texts) else texts
    words = moving(np.atleast_2d(texts).tolist())
    ends = values.clip(0, text_limit)
    if horizontal:
        spots = moving(np.c_[row, places] for row in ends)
        return [*marks, Text(spots, words, align="left", offset=(5, 0))]
    return [*marks, Text(moving(np.c_[places, row] for row in ends), words, offset=(0, 11))]


def table(texts: Any, shades: Any = 0.0, *, color: Any = "accent", **look: Any) -> list[Mark]:
    """Return a grid of texts, or one on each frame, with row r and column c at (c, r).

    `shades`, from 0 to 1, fill the cells with `color`. The `look` is that of the texts.
    """
    texts = np.array(texts, dtype=str, ndmin=3)
    shades = np.broadcast_to(shades, np.broadcast_shapes(np.shape(shades), texts.shape))
    centers = np.array([(column, row) for row, column in np.ndindex(texts.shape[1:])])
    cells = boxes(centers, 0.96, 0.96)
    colors = np.ravel(color).tolist()
    look = {"numbers": True, **look}
    return [
        Polygons(cells, color="faint", opacity=0.4),
        Polygons(cells, color=colors, opacity=moving(0.45 * grid.ravel() for grid in shades)),
        Text(centers, moving(grid.ravel().tolist() for grid in texts), **look),
    ]


def row_axis(names: Iterable[Any], label: str = "") -> Axis:
    """Return a vertical axis that has the names at 0, 1, 2, ... from the top down."""
    ticks = dict(enumerate(names))
    return Axis(len(ticks) - 0.4, -0.6, label, ticks=ticks)


def column_axis(names: Iterable[Any], label: str = "") -> Axis:
    """Return a horizontal axis that has the names at 0, 1, 2, ... from the left."""
    ticks = dict(enumerate(names))
    return Axis(-0.6, len(ticks) - 0.4, label, ticks=ticks)


def update_axis(updates: int, limit: int | None = None, label: str = "updates") -> Axis:
    """Return an axis for a run. Given the model's limit, it is the same for every setting."""
    if limit is None or limit > 500 or limit < updates:
        rounds = (step * 10**power for power in range(1, 10) for step in (1, 2.5, 5))
        limit = int(next(size for size in rounds if size >= updates))
    limit = max(limit, 1)
    return Axis(-0.02 * limit, 1.02 * limit, label, ticks=range(limit + 1) if limit < 6 else None)


def boxes(centers: Any, width: float, height: float) -> np.ndarray:
    """Return the corners of a rectangle around each center."""
    corners = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * (width / 2, height / 2)
    return np.asarray(centers)[..., None, :] + corners
