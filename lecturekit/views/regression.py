"""Regression: predictions, and how far off they are."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.base import clone

from lecturekit.models import LinearRegression
from lecturekit.scene import Axis, Lines, Panel, PerFrame, Points, PointSet, Scene
from lecturekit.views._descent import Descent
from lecturekit.views._parts import MAIN_WIDTH, data_panel, residual_stems
from lecturekit.views._surface import Limits, Surface
from lecturekit.views._words import factor, number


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


def line_scene(w: Sequence[float], data: PointSet, *, limits: Limits | None = None) -> Scene:
    """Show the line of the weights (w₀, w₁), beside their place on the loss surface.

    `limits` is a (low, high) pair for w₀ and one for w₁.
    """
    weights, surface = np.array(w, dtype=float), Surface(LinearRegression(), data)
    if weights.shape != (2,):
        raise ValueError(f"A line has two weights, the bias and the slope, not {w!r}.")
    limits = limits or surface.limits_around(np.zeros(2))
    fit = _fit_panel([lambda X: weights[0] + X @ weights[1:]], data, samples=2)
    ground = surface.panel(limits, [Points(weights, color="accent", label="this line")])
    residuals = data.y - surface.X @ weights
    caption = (
        f"ŷ = {number(weights[0], 1)} + {factor(weights[1], 1)} · x. "
        f"Mean residual {residuals.mean():.1f}. ".replace("-", "−")
        + f"Mean squared error {number(np.mean(residuals**2), 1)}."
    )
    return Scene([replace(fit, width=440, title="Prediction"), ground], [caption])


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
    marks = [
        residual_stems(predictors, data),
        Lines(PerFrame(np.c_[xs, f(xs)] for f in predictors), width=2.5, label="prediction"),
    ]

    def probe(frame: int, x: float, _y: float) -> str:
        return f"At x = {number(x)}, ŷ = {number(predictors[frame](np.array([[x]]))[0])}."

    return data_panel(data, marks, probe=probe)
