"""What numpy does with shapes: a sum along an axis, and broadcasting."""

from typing import Any

import numpy as np

from lecturekit.scene import Axis, Panel, PerFrame, Polygons, Scene, Text
from lecturekit.views.kit import calculation, number
from lecturekit.views.kit.charts import boxes

_LONGEST = 6


def sum_scene(X: Any, axis: int, keepdims: bool = False) -> Scene:
    """Work out `X.sum(axis=axis, keepdims=keepdims)`, one total on each frame after the first."""
    X = _small(X, dimensions=[2])
    totals = X.sum(axis=axis, keepdims=keepdims)
    turn_of_total = np.arange(totals.size)
    turn_of_cell = np.indices(X.shape)[1 - axis % 2]
    turns = range(-1, totals.size)
    lit = [turn_of_total == t for t in turns]
    filled = [turn_of_total <= t for t in turns]
    panels = [
        _grid("X", X, [turn_of_cell == t for t in turns], room=X.shape),
        _grid("the sum", totals, lit, filled, room=X.shape),
    ]
    panels[1].title = PerFrame("the sum" if t < 0 else panels[1].title for t in turns)
    captions = [f"We add up X along axis {axis}."] + [
        f"{['Column', 'Row'][axis]} {t}: {_sum_in_words(X[turn_of_cell == t])}. "
        f"Axis {axis} is added up, so {X.shape} becomes {totals.shape}."
        for t in turns[1:]
    ]
    return Scene(panels, captions, seconds=1.5)


def broadcast_scene(X: Any, divisor: Any) -> Scene:
    """Repeat the divisor until it has the shape of X, and divide. Or show why it does not fit."""
    X, divisor = _small(X, dimensions=[2]), _small(divisor, dimensions=[0, 1, 2])
    if not divisor.all():
        raise ValueError("The divisor holds a 0. Choose numbers that can be divided by.")
    flat = np.atleast_2d(divisor)
    clashes = [(a, b) for a, b in zip(X.shape, flat.shape) if b not in (1, a)]
    shapes = f"Line up the shapes {X.shape} and {divisor.shape} from the right."
    if clashes:
        panels = [_grid("X", X, room=X.shape), _grid("divisor", divisor, room=X.shape)]
        a, b = clashes[-1]
        return Scene(panels, [f"{shapes} {a} meets {b}, so the divisor cannot be repeated to fit."])

    # Each cell belongs to one copy of the divisor, and one copy arrives on each frame.
    copies = np.where(np.equal(flat.shape, 1), X.shape, 1)
    copy = np.broadcast_to(np.arange(copies.prod()).reshape(copies), X.shape)
    stretched = np.broadcast_to(divisor, X.shape)
    turns = range(-1, copy.max() + 1)
    lit = [copy == t for t in turns]
    quotient = X / divisor
    panels = [
        _grid("X", X, lit, room=X.shape),
        _grid("divisor", stretched, lit, [copy <= max(t, 0) for t in turns], room=X.shape),
        _grid("X / divisor", quotient, lit, [copy <= t for t in turns], room=X.shape),
    ]
    panels[1].title = f"divisor, shape {divisor.shape}"
    captions = [f"{shapes} They fit."] + [
        f"Copy {t + 1} of the divisor: "
        + ", ".join(f"{number(a)} / {number(b)}" for a, b in zip(X[cells], stretched[cells]))
        + "."
        for t, cells in enumerate(lit[1:])
    ]
    return Scene(panels, captions, seconds=1.5)


def _sum_in_words(terms: np.ndarray) -> str:
    template = " + ".join(["{}"] * len(terms)) + " = {}"
    return calculation(template, lambda *terms: sum(terms), *terms)


def _small(values: Any, dimensions: list[int]) -> np.ndarray:
    array = np.asarray(values, dtype=float)
    if array.ndim not in dimensions or not array.size or max(array.shape, default=1) > _LONGEST:
        raise ValueError(
            f"The shape {array.shape} cannot be drawn. Give 1 to {_LONGEST} rows and columns."
        )
    return array


def _grid(
    name: str, array: np.ndarray, lit: Any = None, filled: Any = None, *, room: tuple[int, ...]
) -> Panel:
    """Return an array as boxes. `lit` and `filled` hold a mask of its cells for each frame."""

    def opacity(masks: Any, level: float, otherwise: float) -> Any:
        return otherwise if masks is None else PerFrame(level * mask.ravel() for mask in masks)

    shape = np.atleast_2d(array).shape
    centers = np.array([(column, row) for row, column in np.ndindex(shape)])
    cells = boxes(centers, 0.92, 0.92)
    rows, columns = np.maximum(room, shape)
    texts = Text(centers, list(map(number, array.flat)), size=17, opacity=opacity(filled, 1, 1))
    texts.numbers = {"row": centers[:, 1], "column": centers[:, 0], "value": array}
    if array.ndim < 2:
        texts.numbers = {"index": centers[:, 0], "value": array}
    marks = [
        Polygons(cells, color="faint", opacity=opacity(filled, 0.8, 0.8)),
        Polygons(cells, color="accent", opacity=opacity(lit, 0.3, 0)),
        texts,
    ]
    x, y = Axis(-0.8, columns - 0.2), Axis(rows - 0.4, -0.6)
    title = f"{name}, shape {array.shape}"
    return Panel(x, y, marks, title=title, width=290, height=230, axes=False, equal=True)
