"""The averaged perceptron: its latest weights jump, while their mean settles."""

from typing import Any

import numpy as np
from sklearn.base import clone

from lecturekit.models import AveragedPerceptron
from lecturekit.models.matrices import Array, with_bias
from lecturekit.scene import Axis, Panel, PointSet, Scene
from lecturekit.scene.marks import Mark
from lecturekit.views import kit

_MOST_FRAMES = 120
_CHECKS = 40
_COLORS = {"latest": "muted", "mean": "accent"}


def averaging_scene(model: AveragedPerceptron, data: PointSet) -> Scene:
    """Show the latest line and the mean line after each update, beside the mistakes of each."""
    model = clone(model)
    examples = model.epochs * len(data)
    seen: list[int] = []
    weights: list[tuple[Array, Array]] = []
    for step in model.steps(data.X, data.y):
        has_changed = not weights or (step.latest != weights[-1][0]).any()
        is_due = not seen or step.seen - seen[-1] >= examples // (3 * _MOST_FRAMES)
        if (has_changed and is_due) or step.seen == examples:
            seen.append(step.seen)
            weights.append((step.latest.copy(), step.w))
    latest, mean = np.swapaxes(weights, 0, 1)

    X = with_bias(data.X)
    mistakes = {
        name: [np.sum(_predicted(model, W, X) != data.y) for W in frames]
        for name, frames in [("latest", latest), ("mean", mean)]
    }
    if len(model.classes_) == 2:  # The boundary is where the second class's lead is 0.
        latest, mean = latest[:, 1] - latest[:, 0], mean[:, 1] - mean[:, 0]
        *sides, _ = kit.linear_regions(mean, data)
        lines = [
            kit.boundary(latest, data, color=_COLORS["latest"], dashed=True, label="latest"),
            kit.boundary(mean, data, color=_COLORS["mean"], width=3.5, label="mean"),
        ]
        plane = kit.data_panel(data, sides, lines)
    else:
        plane = kit.data_panel(data, kit.linear_regions(mean, data))
    captions = [
        f"After {kit.counted(count, 'example')}, the latest weights make "
        f"{kit.counted(one, 'mistake')}, and their mean makes {other:,}."
        for count, one, other in zip(seen, mistakes["latest"], mistakes["mean"])
    ]
    scale = Axis.around([0, *mistakes["latest"]], "mistakes", margin=0.05)
    curves = Panel(
        _examples_axis(examples), scale, _curves(seen, mistakes), width=340, height=240, grid=False
    )
    return Scene([plane, curves], captions, start=1, seconds=0.35, colors=_COLORS)


def accuracies_scene(model: AveragedPerceptron, X: Any, y: Any, X_test: Any, y_test: Any) -> Scene:
    """Show the held-out accuracy of the latest weights and of their mean, as training goes on."""
    model = clone(model)
    examples = model.epochs * len(y)
    checks = set(np.linspace(0, examples, _CHECKS + 1).round()[1:])
    held_out = with_bias(X_test)
    seen = []
    accuracies: dict[str, list[float]] = {"latest": [], "mean": []}
    for step in model.steps(X, y):
        if step.seen in checks:
            seen.append(step.seen)
            for name, W in [("latest", step.latest), ("mean", step.w)]:
                accuracies[name].append(np.mean(_predicted(model, W, held_out) == y_test))
    captions = [
        f"After {kit.counted(count, 'example')}, the latest weights have an accuracy of "
        f"{one:.3f}, and their mean {other:.3f}."
        for count, one, other in zip(seen, accuracies["latest"], accuracies["mean"])
    ]
    scale = Axis.around([*accuracies["latest"], *accuracies["mean"]], "held-out accuracy")
    panel = Panel(_examples_axis(examples), scale, _curves(seen, accuracies), width=700)
    return Scene([panel], captions, seconds=0.25, colors=_COLORS)


def _predicted(model: AveragedPerceptron, W: Array, X: Any) -> Array:
    return model.classes_[(X @ W.T).argmax(axis=1)]


def _examples_axis(examples: int) -> Axis:
    return Axis(0, 1.03 * examples, "examples seen")


def _curves(seen: list[int], values: dict[str, Any]) -> list[Mark]:
    return [
        mark
        for name, own in values.items()
        for mark in kit.curve(seen, own, color=_COLORS[name], label=name)
    ]
