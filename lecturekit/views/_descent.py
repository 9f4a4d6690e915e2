"""A recorded descent, and the captions and loss curve that go with it."""

from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn.base import clone

from lecturekit.models._base import with_bias
from lecturekit.models._linear import DESCENT_SOLVERS
from lecturekit.scene import Panel, PointSet, Scene
from lecturekit.views._losses import losses
from lecturekit.views._parts import loss_axis, progress_panel, update_axis
from lecturekit.views._recording import MOST_FRAMES, Recorded, record
from lecturekit.views._words import counted, number, vector


class Descent:
    """The run of a linear, logistic or softmax regression on some data."""

    def __init__(self, model: Any, data: PointSet, frames: int = MOST_FRAMES) -> None:
        self.model = clone(model)
        self.recording = record(self.model.steps(data.X, data.y), frames)
        self.weights = self.recording.weights
        X, self.targets, self.J = self.model._problem(data.X, data.y)
        self.X = with_bias(X)
        self.losses = losses(self.J, self.weights, self.X, self.targets)

    @property
    def note(self) -> str:
        if self.model.solver in (*DESCENT_SOLVERS, "newton"):
            return self.recording.note
        return (
            f"This is batch descent on rescaled features, at η = {number(self.model.eta_)}. "
            f"The model's own method is quicker, but has no steps to show. {self.recording.note}"
        )

    def scene(self, panel: Panel, loss: str, detail: Callable[[int], str] = lambda _: "") -> Scene:
        """Return a panel beside the loss curve. `detail(frame)` adds to that frame's caption."""
        loss += " + penalty" if np.any(self.J.l1) or np.any(self.J.l2) else ""
        captions = [
            f"{self.arithmetic(step)} Loss {number(value, 3)}. {detail(frame)}".strip()
            for frame, (step, value) in enumerate(zip(self.recording.steps, self.losses.tolist()))
        ]
        numbers, m = self.recording.numbers, len(self.targets)
        size = self.model._examples_per_update(m)
        updates = update_axis(numbers[-1], self.model.max_iter * -(-m // size))
        scale = loss_axis(self.losses[0], loss)
        curve = progress_panel(numbers, self.losses, updates, scale, height=panel.height)
        # All-zero weights draw no boundary, which is a poor first picture.
        start = int(len(captions) > 1 and not self.weights[0].any())
        return Scene([panel, curve], self.recording.ended(captions), note=self.note, start=start)

    def arithmetic(self, step: Recorded) -> str:
        """Return one update in numbers; of several weight vectors, the one that moved most."""
        name, before, after, moved = "w", step.before, step.w, step.w - step.before
        if after.ndim == 2:
            sizes = [sum(map(abs, row)) for row in moved.tolist()]
            c = sizes.index(max(sizes))
            name = f"w for {self.model.classes_[c]}"
            before, after, moved = before[c], after[c], moved[c]
        if step.number == 0:
            return f"Start: {name} = {vector(after)}."
        used = "" if step.rows is None else f", on {counted(len(step.rows), 'example')}"
        if self.model.solver in DESCENT_SOLVERS:
            eta = self.model.eta_
            change = f"− {number(eta, 3)} · {vector(moved / -eta, 3)}"
        else:
            change = f"+ {vector(moved, 3)}"
        total = f"{vector(before, 3)} {change} = {vector(after, 3)}"
        return f"Update {step.number:,}{used}: {name} = {total}."
