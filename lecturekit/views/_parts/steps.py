"""A run that is known only by what it yields: weights, or fitted models."""

from collections.abc import Iterable
from copy import deepcopy
from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.exceptions import NotFittedError

from lecturekit.scene import Panel, PointSet, Scene
from lecturekit.views import kit
from lecturekit.views._parts.common import along, graphs, loss_axis, mistakes_axis, most_moved
from lecturekit.views._parts.fitted_line import fit_panel, linear_fit_panel
from lecturekit.views.kit.arithmetic import calculations
from lecturekit.views.kit.plane import as_trained, weight_table
from lecturekit.views.kit.recording import record_with
from lecturekit.views.words import counted, listed, number, vector

_SNAPSHOT_FRAMES, _MOST_SNAPSHOTS = 60, 2000  # each is copied, and each frame's regions are traced


def weights_scene(steps: Iterable[Any], data: PointSet) -> Scene:
    """Show each step's boundary or fitted line, beside its mistakes or its squared error."""
    recording = kit.record(steps)
    weights, classes = _understood(recording.weights, data)

    def predict(w: np.ndarray) -> np.ndarray:
        z = w[..., 0] + data.X @ w[..., 1:].T
        if data.regression:
            return z
        return classes[z.argmax(axis=1) if z.ndim == 2 else (z > 0).astype(int)]

    earlier = np.array([step.before for step in recording.steps])
    updates = changes_in_words(earlier[1:], recording.weights[1:])
    changes = [start_in_words(recording.weights[0]), *updates]
    panel = weights_panel(weights, data)
    return _run_scene(recording, panel, map(predict, weights), changes, data)


def snapshots_scene(steps: Iterable[Any], data: PointSet) -> Scene:
    """Show what each of a run's fitted models predicts, beside its mistakes or squared error."""
    recording = record_with(_snapshot, steps, _SNAPSHOT_FRAMES, _MOST_SNAPSHOTS)
    predictions = [_predictions(step.w, step.number, data) for step in recording.steps]
    models: list[Any] = [step.w for step in recording.steps]
    if data.regression:
        panel = fit_panel([model.predict for model in models], data, samples=200)
    else:
        panel = kit.data_panel(data, kit.regions(models, data, cells=50))
    return _run_scene(recording, panel, predictions, [""] * len(models), data)


def weights_panel(weights: np.ndarray, data: PointSet, **options: Any) -> Panel:
    """Return what each frame's weights, bias first, predict for the data."""
    if data.regression and data.X.shape[1] == 2:
        return replace(linear_fit_panel(weights, data), **options)

    def probe(frame: int, *spot: float) -> str:
        features = np.array([1, *spot])[: weights.shape[-1]]
        return (
            f"At x = {vector(features)}, w·x = {vector(np.atleast_1d(weights[frame] @ features))}."
        )

    if not data.regression:
        return kit.data_panel(data, kit.linear_regions(weights, data), probe=probe, **options)
    ends = along(data.x_axis, 2)
    line = graphs(ends, (w0 + w1 * ends for w0, w1 in weights), width=2.5)
    line.numbers = weight_table(weights)
    return kit.data_panel(data, line, probe=probe, **options)


def changes_in_words(before: np.ndarray, after: np.ndarray) -> list[str]:
    """Return each frame's step as a sum; of several weight vectors, the one that moved most."""
    names = ["w"] * len(after)
    if after.ndim == 3:
        rows, before, after = most_moved(before, after)
        names = [f"row {c} of W" for c in rows]
    totals = calculations("{} + {} = {}", np.add, before, after - before, digits=3)
    return [f"{name} = {total}.{_no_line(w)}" for name, total, w in zip(names, totals, after)]


def start_in_words(w: np.ndarray) -> str:
    """Return the first weights; of several weight vectors, the first one."""
    name, first = ("row 0 of W", w[0]) if w.ndim == 2 else ("w", w)
    return f"{name} = {vector(first, 3)}.{_no_line(first)}"


def _no_line(w: np.ndarray) -> str:
    return "" if w.any() else " There is no line."


def _run_scene(
    run: kit.Recording, panel: Panel, predictions: Iterable[Any], changes: list[str], data: PointSet
) -> Scene:
    if data.regression:
        errors = [np.mean((y_hat - data.y) ** 2) for y_hat in predictions]
        verdicts = [f"Mean squared error {number(error)}." for error in errors]
        scale = loss_axis(errors[0], "mean squared error")
    else:
        errors = [np.sum(y_hat != data.y) for y_hat in predictions]
        verdicts = [f"{counted(error, 'mistake')}." for error in errors]
        scale = mistakes_axis(data)
    captions = [
        f"Step {n:,}: {verdict} {change}".strip()
        for n, verdict, change in zip(run.numbers, verdicts, changes)
    ]
    curve = kit.progress_panel(run.numbers, errors, "steps", scale)
    return Scene([panel, curve], run.ended(captions), note=run.note)


def _understood(weights: np.ndarray, data: PointSet) -> tuple[np.ndarray, np.ndarray]:
    """Return a run's weights with a bias in each row, and the classes that they tell apart."""
    n = data.X.shape[1]
    shape = weights.shape[1:]
    if len(shape) == 2 and shape[0] == 1:  # scikit-learn's coef_ keeps a lone w in a row
        weights = weights[:, 0]
    count = weights.shape[1] if weights.ndim == 3 else 2
    classes = np.asarray(data.classes) if count == len(data.classes) else np.unique(data.y)
    fits = weights.ndim == 2 if data.regression else weights.ndim <= 3 and count == len(classes)
    if not fits or shape[-1] not in (n, n + 1):
        rows = "" if data.regression or len(classes) == 2 else f"{len(classes)} rows of "
        raise ValueError(
            f"Each step must be {rows}{n + 1} weights, bias first, but its shape is {shape}."
        )
    return (weights if shape[-1] > n else np.insert(weights, 0, 0, axis=-1)), classes


def _snapshot(step: Any, _previous: Any) -> Any:
    if not hasattr(step, "predict"):
        raise ValueError(f"Every step must be a fitted model, as the first is, not {step!r:.80}.")
    return deepcopy(step)


def _predictions(model: Any, step: int, data: PointSet) -> np.ndarray:
    try:
        y_hat = np.asarray(model.predict(as_trained(model, data.X)))
    except (AttributeError, NotFittedError) as error:
        message = f"Step {step} cannot predict ({error}). Yield a fitted model on every step."
        raise ValueError(message) from error
    if y_hat.shape != data.y.shape:
        raise ValueError(f"Step {step} predicts shape {y_hat.shape}. Give one value for each row.")
    strangers = set(y_hat.tolist()) - set(data.classes)
    if strangers and not data.regression:
        raise ValueError(
            f"Step {step} predicts {strangers.pop()!r}. Predict the labels of y: "
            f"{listed(data.classes)}."
        )
    return y_hat
