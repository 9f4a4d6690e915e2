"""Regression: predictions, and how far off they are."""

from typing import Any

import numpy as np
from sklearn.base import clone

from lecturekit.models import LinearRegression
from lecturekit.scene import Axis, Lines, Panel, PerFrame, Points, PointSet, Scene
from lecturekit.views._descent import Descent
from lecturekit.views._parts import MAIN_WIDTH, data_panel
from lecturekit.views._words import number


def regression_scene(model: LinearRegression, data: PointSet) -> Scene:
    """Show the line and its residuals (for two features, ŷ against y) beside the loss."""
    run = Descent(model, data, frames=100)
    predictors = [lambda X, w=w: w[0] + X @ w[1:] for w in run.weights]
    return run.scene(_fit_panel(predictors, data, samples=2), "mean squared error")


def prediction_scene(model: Any, data: PointSet) -> Scene:
    """Fit a copy of any regressor, and show its predictions and residuals."""
    model = clone(model).fit(data.X, data.y)
    error = np.mean((model.predict(data.X) - data.y) ** 2)
    caption = f"Mean squared error on the training points: {number(error)}."
    return Scene([_fit_panel([model.predict], data, samples=400)], [caption])


def _fit_panel(predictors: list[Any], data: PointSet, samples: int) -> Panel:
    """Return the fit of one function of the features on each frame."""
    rows = data._drawn_rows
    X, y = data.X[rows], data.y[rows]
    if X.shape[1] == 2:
        true = Axis.around(data.y, f"true {data.target}")
        perfect = Lines([(true.low, true.low), (true.high, true.high)], dashed=True, label="ŷ = y")
        points = Points(PerFrame(np.c_[y, f(X)] for f in predictors), color=0, size=4)
        predicted = Axis(true.low, true.high, f"predicted {data.target}")
        return Panel(true, predicted, [perfect, points], width=MAIN_WIDTH)
    xs = np.linspace(data.x_axis.low, data.x_axis.high, samples)[:, None]
    few = slice(200)  # more residuals than this are a blur
    stems = PerFrame(np.c_[X, y, X, f(X)][few].reshape(-1, 2, 2) for f in predictors)
    marks = [
        Lines(stems, color="bad", width=1, opacity=0.6, label="residual"),
        Lines(PerFrame(np.c_[xs, f(xs)] for f in predictors), width=2.5, label="prediction"),
    ]

    def probe(frame: int, x: float, _y: float) -> str:
        return f"At x = {number(x)}, ŷ = {number(predictors[frame](np.array([[x]]))[0])}."

    return data_panel(data, marks, probe=probe)
