"""Regression: predictions, and how far off they are."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.base import clone

from lecturekit.models import LinearRegression
from lecturekit.scene import Points, PointSet, Scene
from lecturekit.views._parts.descent import Descent
from lecturekit.views._parts.fitted_line import fit_panel, linear_fit_panel
from lecturekit.views._parts.surface import Limits, Surface
from lecturekit.views.words import factor, number


def regression_scene(model: LinearRegression, data: PointSet) -> Scene:
    """Show the line and its residuals (for two features, ŷ against y) beside the loss."""
    run = Descent(model, data, frames=100)
    return run.scene(linear_fit_panel(run.weights, data), "mean squared error")


def prediction_scene(model: Any, data: PointSet) -> Scene:
    """Fit a copy of any regressor, and show its predictions and residuals."""
    model = clone(model).fit(data.X, data.y)
    error = np.mean((model.predict(data.X) - data.y) ** 2)
    caption = f"Mean squared error on the training points: {number(error)}."
    return Scene([fit_panel([model.predict], data, samples=400)], [caption])


def line_scene(w: Sequence[float], data: PointSet, *, limits: Limits | None = None) -> Scene:
    """Show the line of the weights (w₀, w₁), beside their place on the loss surface.

    `limits` is a (low, high) pair for w₀ and one for w₁.
    """
    weights = np.array(w, dtype=float)
    surface = Surface(LinearRegression(), data)
    if weights.shape != (2,):
        raise ValueError(f"A line has two weights, the bias and the slope, not {w!r}.")
    limits = limits or surface.limits_around(np.zeros(2))
    fit = linear_fit_panel(weights[None], data)
    ground = surface.panel(limits, [Points(weights, color="accent", label="this line")])
    residuals = data.y - surface.X @ weights
    caption = (
        f"ŷ = {number(weights[0], 1)} + {factor(weights[1], 1)} · x. "
        f"Mean residual {residuals.mean():.1f}. ".replace("-", "−")
        + f"Mean squared error {number(np.mean(residuals**2), 1)}."
    )
    return Scene([replace(fit, width=440), ground], [caption], colors={"residual": "bad"})
