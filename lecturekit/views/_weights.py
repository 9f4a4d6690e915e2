"""A run that is known only by its weights, such as a student's own loop."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from lecturekit.models._solvers.matrices import with_bias
from lecturekit.scene import Axis, Lines, Panel, PerFrame, PointSet, Scene
from lecturekit.views._parts import (
    class_regions,
    data_panel,
    loss_axis,
    progress_panel,
    two_sides,
    update_axis,
)
from lecturekit.views._words import counted, number, vector
from lecturekit.views.kit._recording import record


def weights_scene(steps: Iterable[Any], data: PointSet) -> Scene:
    """Show each step's boundary or fitted line, beside its mistakes or its squared error."""
    recording = record(steps)
    weights = _with_biases(recording.weights, data)
    X = with_bias(data.X)
    if data.regression:
        errors = [np.mean((X @ w - data.y) ** 2) for w in weights]
        verdicts = [f"Mean squared error {number(error)}." for error in errors]
        scale = loss_axis(errors[0], "mean squared error")
    else:
        scores = (X @ w.T for w in weights)
        errors = [np.sum((z > 0 if z.ndim == 1 else z.argmax(1)) != data._codes) for z in scores]
        verdicts = [f"{counted(error, 'mistake')}." for error in errors]
        scale = Axis(-0.03 * len(data), 1.03 * len(data), "mistakes")
    captions = [
        f"Step {step.number:,}: {change_in_words(step.before, step.w, step.number == 0)} {verdict}"
        for step, verdict in zip(recording.steps, verdicts)
    ]
    curve = progress_panel(
        recording.numbers, errors, update_axis(recording.numbers[-1], label="steps"), scale
    )
    return Scene(
        [weights_panel(weights, data), curve], recording.ended(captions), note=recording.note
    )


def weights_panel(weights: np.ndarray, data: PointSet, **options: Any) -> Panel:
    """Return what each frame's weights, bias first, predict for the data."""
    x, y = data.x_axis, data.y_axis

    def probe(frame: int, *spot: float) -> str:
        features = np.array([1, *spot])[: weights.shape[-1]]
        return (
            f"At x = {vector(features)}, w·x = {vector(np.atleast_1d(weights[frame] @ features))}."
        )

    marks: list[Any]
    if data.regression:
        ends = np.array([x.low, x.high])
        marks = [Lines(PerFrame(np.c_[ends, w[0] + w[1] * ends] for w in weights), width=2.5)]
    else:
        marks = (two_sides if weights.ndim == 2 else class_regions)(weights, data.styles, x, y)
    return data_panel(data, marks, probe=probe, **options)


def change_in_words(before: np.ndarray, after: np.ndarray, is_start: bool = False) -> str:
    """Return a step as a sum; of several weight vectors, the one that moved most."""
    name = "w"
    if after.ndim == 2:
        c = np.abs(after - before).sum(axis=1).argmax()
        name, before, after = f"row {c} of W", before[c], after[c]
    total = "" if is_start else f"{vector(before, 3)} + {vector(after - before, 3)} = "
    return f"{name} = {total}{vector(after, 3)}.{'' if after.any() else ' There is no line.'}"


def _with_biases(weights: np.ndarray, data: PointSet) -> np.ndarray:
    n, K, shape = data.X.shape[1], len(data.classes), weights.shape[1:]
    if data.regression and n == 2:
        raise ValueError("A fitted line can be drawn over one feature only. Choose one column.")
    rows = [()] if data.regression else [(K,), ()] if K == 2 else [(K,)]
    if shape[:-1] not in rows or shape[-1] not in (n, n + 1):
        wanted = f"{n + 1} weights" if () in rows else f"{K} rows of {n + 1} weights"
        raise ValueError(f"Each step must be {wanted}, bias first, but its shape is {shape}.")
    return weights if shape[-1] > n else np.insert(weights, 0, 0, axis=-1)
