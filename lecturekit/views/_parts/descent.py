"""A recorded descent, and the captions and loss curve that go with it."""

from collections.abc import Iterable
from itertools import repeat
from typing import Any

import numpy as np
from sklearn.base import clone

from lecturekit.models.matrices import with_bias
from lecturekit.models.training import DESCENT_SOLVERS, examples_per_update
from lecturekit.scene import Panel, PointSet, Scene
from lecturekit.scene.palette import class_in_words
from lecturekit.views import kit
from lecturekit.views._losses import losses
from lecturekit.views._parts.common import loss_axis, most_moved
from lecturekit.views.kit.arithmetic import calculations, step_against
from lecturekit.views.kit.charts import update_axis
from lecturekit.views.kit.recording import MOST_FRAMES
from lecturekit.views.words import counted, number, vector


class Descent:
    """The run of a linear, logistic or softmax regression on some data."""

    def __init__(self, model: Any, data: PointSet, frames: int = MOST_FRAMES) -> None:
        self.model = clone(model)
        self.recording = kit.record(self.model.steps(data.X, data.y), frames)
        self.weights = self.recording.weights
        X, self.targets, self.J = self.model.problem(data.X, data.y)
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

    def scene(self, panel: Panel, loss: str, details: Iterable[str] = repeat("")) -> Scene:
        """Return a panel beside the loss curve. Each of `details` adds to a caption."""
        loss += " + penalty" if np.any(self.J.l1) or np.any(self.J.l2) else ""
        updates = self.arithmetic(np.arange(len(self.weights)))
        captions = [
            " ".join(filter(None, parts)) for parts in zip(self.outcomes(), details, updates)
        ]
        numbers = self.recording.numbers
        m = len(self.targets)
        size = examples_per_update(self.model.solver, self.model.batch_size, m)
        clock = update_axis(numbers[-1], self.model.max_iter * -(-m // size))
        scale = loss_axis(self.losses[0], loss)
        curve = kit.progress_panel(numbers, self.losses, clock, scale)
        # All-zero weights draw no boundary, which is a poor first picture.
        start = int(len(captions) > 1)  # After one update there is a line, and η has had its say.
        return Scene([panel, curve], self.recording.ended(captions), note=self.note, start=start)

    def outcomes(self) -> list[str]:
        """Return what has become of the loss on each frame, as far as its digits show."""
        values = self.losses.tolist()
        shown = [number(value, 3) for value in values]
        texts = [f"The loss starts at {shown[0]}."]
        for frame in range(1, len(values)):
            if shown[frame] == shown[frame - 1]:
                change = "is now"
            else:
                change = "falls to" if values[frame] < values[frame - 1] else "rises to"
            texts.append(f"The loss {change} {shown[frame]}.")
        return texts

    def arithmetic(self, frames: np.ndarray) -> list[str]:
        """Return some updates in numbers; of several weight vectors, the one that moved most."""
        steps = [self.recording.steps[frame] for frame in frames]
        before = np.array([step.before for step in steps])
        after = self.weights[frames]
        names = ["w"] * len(steps)
        if after.ndim == 3:
            rows, before, after = most_moved(before, after)
            vectors = [f"w for {class_in_words(name)}" for name in self.model.classes_]
            names = [vectors[row] for row in rows]
        if self.model.solver in DESCENT_SOLVERS:
            eta = self.model.eta_
            operands = before, eta, (before - after) / eta
            totals = calculations("{} − {} · {} = {}", step_against, *operands, digits=3)
        else:
            totals = calculations("{} + {} = {}", np.add, before, after - before, digits=3)

        texts = []
        for step, name, w, total in zip(steps, names, after, totals):
            if step.number == 0:
                texts.append(f"Start: {name} = {vector(w)}.")
                continue
            used = "" if step.rows is None else f", on {counted(len(step.rows), 'example')}"
            texts.append(f"Update {step.number:,}{used}: {name} = {total}.")
        return texts
