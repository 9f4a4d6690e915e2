"""Labeled points to draw and to edit."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from lecturekit import _inputs
from lecturekit.scene._scene import Axis
from lecturekit.scene.marks import Points
from lecturekit.scene.palette import class_styles

MOST_POINTS_DRAWN = 1500
MOST_CLASSES_DRAWN = 50


class PointSet:
    """A copy of some examples with one or two features, with axes that stay put when it is edited.

    Given to `explore` as a control, it can be edited with the mouse; `X`, `y` and `to_frame()`
    then hold the edited data. With `regression=True`, `y` is a number on the vertical axis.
    `names` names the features, `classes` may list some that have no point yet, and `limits` is a
    (low, high) pair for the horizontal axis and one for the vertical.
    """

    def __init__(
        self,
        X: Any,
        y: Any,
        *,
        names: Sequence[str] | None = None,
        classes: Sequence[Any] | None = None,
        limits: Sequence[tuple[float, float]] | None = None,
        regression: bool = False,
    ) -> None:
        X, y = _inputs.as_rows(X), _inputs.as_rows(y)
        self.X = _features(X)
        if regression:
            self.y = _inputs.as_targets(y, len(self.X))
        else:
            self.y = _inputs.as_labels(y, len(self.X), MOST_CLASSES_DRAWN).copy()
        self.regression = regression
        self.target = str((_names_in(y) or ["y"])[0])
        if names is None:
            names = _names_in(X) or ["x₁", "x₂"]
        self.names = [str(name) for name in names][: self.X.shape[1]]
        self.classes = [] if regression else sorted({*self.y.tolist(), *_listed(classes)})
        self.styles = class_styles(self.classes)
        if self.y.dtype.kind in "US" or not len(self.y):
            # A text array would cut a longer label down to the longest that it holds now.
            self.y = self.y.astype(_label_type(self.classes))
        self.x_axis = self._axis_around(self.X[:, 0], self.names[0])
        self.y_axis = self._vertical_axis()
        for name, (low, high) in zip(["x_axis", "y_axis"], limits or []):
            setattr(self, name, replace(getattr(self, name), low=low, high=high))

    def __len__(self) -> int:
        return len(self.X)

    def to_frame(self) -> pd.DataFrame:
        """Return the points as a table, with the label in the last column."""
        table = pd.DataFrame(self.X.copy(), columns=self.names)
        table.insert(len(self.names), self.target, self.y.copy(), allow_duplicates=True)
        return table

    def marks(self, heights: Any = None, size: float | None = None) -> list[Points]:
        """Return the points in their classes' colors and shapes, at other `heights` if given."""
        xy = self.positions if heights is None else np.column_stack([self.X[:, 0], heights])
        rows = self.drawn_rows
        size = size or float(np.interp(len(rows), [20, 150, 1000], [7, 4.5, 3]))
        look: dict[str, Any] = {"size": size, "opacity": 0.9 if len(rows) < 500 else 0.6}
        if self.regression:
            numbers = self._table(np.arange(len(self)))
            return [Points(xy[rows], rows=rows, color=0, glide=False, numbers=numbers, **look)]
        codes = self.codes
        marks = []
        for code, (name, style) in enumerate(zip(self.class_names, self.styles)):
            own = rows[codes[rows] == code]
            look |= {"color": style, "shape": style, "label": name}
            numbers = self._table(np.flatnonzero(codes == code))
            marks.append(Points(xy[own], rows=own, numbers=numbers, **look))
        return marks

    def _table(self, rows: np.ndarray) -> dict[str, np.ndarray]:
        """Return some points' row numbers and values, as the `numbers` of a mark."""
        columns = list(zip(self.names, self.X[rows].T))
        if self.regression:
            columns.append((self.target, self.y[rows]))
        table = {"point": rows}
        for name, values in columns:
            while name in table:  # Two columns may have one name.
                name += " "
            table[name] = values
        return table

    @property
    def class_names(self) -> list[str]:
        return ["−1", "+1"] if self.classes == [-1, 1] else [str(name) for name in self.classes]

    @property
    def codes(self) -> np.ndarray:
        """Each point's position in `classes`."""
        code_of = {name: code for code, name in enumerate(self.classes)}
        return np.array([code_of.get(label, -1) for label in self.y.tolist()], dtype=int)

    @property
    def positions(self) -> np.ndarray:
        if self.X.shape[1] == 2:
            return self.X
        return np.column_stack([self.X, self.y if self.regression else self.codes])

    @property
    def drawn_rows(self) -> np.ndarray:
        if len(self) <= MOST_POINTS_DRAWN:
            return np.arange(len(self))
        rng = np.random.default_rng(0)
        sample = rng.choice(len(self), MOST_POINTS_DRAWN, replace=False)
        if not self.regression:  # A rare class must not vanish from the picture.
            firsts = np.unique(self.codes, return_index=True)[1]
            sample = pd.unique(np.concatenate([firsts, sample]))[:MOST_POINTS_DRAWN]
        return np.sort(sample)

    @property
    def note(self) -> str:
        if len(self) <= MOST_POINTS_DRAWN:
            return ""
        return f"{MOST_POINTS_DRAWN:,} of the {len(self):,} points are drawn; all are used."

    def _axis_around(self, values: np.ndarray, label: str) -> Axis:
        """A crowd fills its panel. A few large markers need room, also to be dragged in."""
        return Axis.around(values, label, margin=0.05 if len(self) > 40 else 0.1)

    def _vertical_axis(self) -> Axis:
        if self.X.shape[1] == 2:
            return self._axis_around(self.X[:, 1], self.names[1])
        if self.regression:
            return self._axis_around(self.y, self.target)
        ticks = dict(enumerate(self.class_names))
        return Axis(-0.6, len(self.classes) - 0.4, self.target, ticks=ticks)

    def move(self, row: int, x: float, y: float) -> None:
        self.X[row] = (x, y)[: self.X.shape[1]]
        if self.regression and self.X.shape[1] == 1:
            self.y[row] = y

    def add(self, x: float, y: float, code: int) -> None:
        self.X = np.vstack([self.X, (x, y)[: self.X.shape[1]]])
        label = y if self.regression else self.classes[code]
        self.y = np.append(self.y, np.array([label], dtype=self.y.dtype))

    def relabel(self, row: int) -> None:
        self.y[row] = self.classes[(self.codes[row] + 1) % len(self.classes)]

    def remove(self, row: int) -> None:
        self.X, self.y = np.delete(self.X, row, axis=0), np.delete(self.y, row)


def _listed(classes: Sequence[Any] | None) -> list[Any]:
    return [] if classes is None else list(np.asarray(classes).tolist())


def _label_type(classes: list[Any]) -> Any:
    natural = np.asarray(classes).dtype
    return object if natural.kind in "US" else natural


def _names_in(rows: Any) -> list[Any]:
    if isinstance(rows, pd.Series):
        return [rows.name] if rows.name else []
    return list(getattr(rows, "columns", []))


def _features(rows: Any) -> np.ndarray:
    X = _inputs.as_numbers(rows, "Choose one or two numeric columns.")
    X = X[:, None] if X.ndim == 1 else X
    if X.ndim != 2 or X.shape[1] not in (1, 2):
        raise ValueError(
            f"A picture has room for one or two features, but X has shape {X.shape}. "
            "Choose two columns, such as X[:, :2]."
        )
    _inputs.check_finite(X)
    return X.toarray() if sparse.issparse(X) else X.copy()
