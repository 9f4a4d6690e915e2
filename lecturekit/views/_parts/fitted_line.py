"""A regression's predictions, and how far off they are."""

from collections.abc import Callable, Sequence

import numpy as np

from lecturekit.scene import Axis, Lines, Panel, PerFrame, Points, PointSet
from lecturekit.views import kit
from lecturekit.views._parts.common import along, graphs, stems
from lecturekit.views.kit.frames import moving
from lecturekit.views.kit.plane import MAIN_WIDTH, weight_table
from lecturekit.views.words import number

Predictor = Callable[[np.ndarray], np.ndarray]
_MOST_LISTED = 30  # predictions, of every frame


def linear(w: np.ndarray) -> Predictor:
    return lambda X: w[0] + X @ w[1:]


def residual_stems(predictors: Sequence[Predictor], data: PointSet) -> Lines:
    """Return a stem from each point to its prediction, for one function on each frame."""
    rows = data.drawn_rows[:200]  # more residuals than this are a blur
    X = data.X[rows]
    y = data.y[rows]
    predictions = [f(X) for f in predictors]
    lines = stems(X, y, predictions, color="bad", width=1, opacity=0.6, label="residual")
    lines.label_at = "legend"  # Among the stems it would hide points.
    if len(data) <= _MOST_LISTED:
        lines.numbers = {"point": rows, "y": y, "ŷ": moving(predictions)}
    return lines


def linear_fit_panel(weights: np.ndarray, data: PointSet) -> Panel:
    """Return `fit_panel` for each frame's weights, bias first, with those among its numbers."""
    panel = fit_panel([linear(w) for w in weights], data, samples=2)
    panel.marks = [Lines([], numbers=weight_table(weights)), *panel.marks]
    return panel


def fit_panel(predictors: Sequence[Predictor], data: PointSet, samples: int) -> Panel:
    """Return each frame's function over one feature, or for two features its ŷ against y."""
    if data.X.shape[1] == 2:
        X = data.X[data.drawn_rows]
        y = data.y[data.drawn_rows]
        true = Axis.around(data.y, f"true {data.target}")
        perfect = Lines([(true.low, true.low), (true.high, true.high)], dashed=True, label="ŷ = y")
        points = Points(PerFrame(np.c_[y, f(X)] for f in predictors), color=0, size=4)
        points.numbers = True
        predicted = Axis(true.low, true.high, f"predicted {data.target}")
        return Panel(true, predicted, [perfect, points], width=MAIN_WIDTH)

    def probe(frame: int, x: float, _y: float) -> str:
        return f"At x = {number(x)}, ŷ = {number(predictors[frame](np.array([[x]]))[0])}."

    xs = along(data.x_axis, samples)
    line = graphs(xs, (f(xs[:, None]) for f in predictors), width=2.5, label="prediction")
    return kit.data_panel(data, [residual_stems(predictors, data), line], probe=probe)
