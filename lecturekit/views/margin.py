"""The margins of the lines that different learners end on."""

from collections.abc import Sequence
from itertools import chain, islice
from typing import Any

import numpy as np

from lecturekit._arguments import check_count
from lecturekit.models import Perceptron
from lecturekit.models.descent import descent_steps
from lecturekit.models.logistic import logistic_gradient, logistic_loss
from lecturekit.models.matrices import with_bias
from lecturekit.models.objective import Objective, penalized
from lecturekit.models.runs import starting_weights
from lecturekit.models.svm import SupportVectorMachine, hinge_gradient, hinge_loss
from lecturekit.scene import Lines, Panel, PerFrame, Points, PointSet, Scene
from lecturekit.scene.marks import Mark
from lecturekit.views import kit
from lecturekit.views._parts.band import regions_with_margin, true_to_scale
from lecturekit.views._parts.common import prompt_scene, weights_of
from lecturekit.views.kit.plane import line_ends
from lecturekit.views.words import counted, number

_TURNING_FRAMES, _RACE_FRAMES = 10, 70


def widening_scene(perceptrons: Sequence[Perceptron], data: PointSet) -> Scene:
    """Show the lines of some fitted perceptrons, then turn the last into the widest one."""
    X = with_bias(data.X)
    y = 2 * data.codes - 1
    found = np.array([weights_of(model) for model in perceptrons])
    if not len(found) or not (_closest(found, X, y) > 0).all():
        raise ValueError("This view needs perceptrons that separate the data. Remove any overlap.")
    widest = weights_of(SupportVectorMachine(C=np.inf).fit(data.X, data.y))
    first, last = (w / np.linalg.norm(w[1:]) for w in (found[-1], widest))
    W = np.r_[found, np.linspace(first, last, _TURNING_FRAMES + 1)[1:]]

    lines = line_ends(found, data)
    earlier = PerFrame(lines[:frame] for frame in range(len(W)))
    trail = Lines(earlier, color="muted", width=1, opacity=0.5, glide=False, label="earlier runs")
    distances = [y * (X @ w) / np.linalg.norm(w[1:]) for w in W]
    closest = kit.rings([d <= d.min() * (1 + 1e-5) for d in distances], data)
    margins = [number(d.min()) for d in distances]
    nearest = [d.argmin() for d in distances]
    gaps = np.array([_shortest_way(X[i], w, data) for i, w in zip(nearest, W)])
    ruler = Lines(PerFrame(gaps), color="accent", width=3, glide=False)
    lengths = PerFrame(f"margin {margin}" for margin in margins)
    tag = Points(PerFrame(gaps[:, 1]), color="accent", size=2, glide=False, label=lengths)
    panel = _margin_panel(W, data, [trail, closest, ruler, tag], width=640, height=420)

    captions = [
        f"Perceptron run {run + 1} makes no mistake. Its margin is {margins[run]}."
        for run in range(len(found))
    ]
    captions += [
        f"Turning and shifting the line. Its margin is now {m}." for m in margins[len(found) : -1]
    ]
    captions += [f"The widest margin is {margins[-1]}. No line keeps further from every point."]
    return Scene([panel], captions, seconds=0.7, colors={"margin": "accent"})


def margin_race(
    data: PointSet, start: Any, eta: float = 0.3, C: float = 3.0, updates: int = 500
) -> Scene:
    """Run the perceptron, logistic regression and the hinge loss from the weights `start`.

    The last two use batch descent, and only the hinge loss has a penalty, set by `C`.
    """
    check_count("updates", updates)
    if len(np.unique(data.y)) < 2:
        return prompt_scene(data)
    exact = weights_of(SupportVectorMachine(C=C).fit(data.X, data.y))
    X = with_bias(data.X)
    codes = data.codes
    m = len(data)
    rng = np.random.default_rng(0)
    w = starting_weights(start, exact.shape, rng)
    y = 2 * codes - 1

    def descend(J: Objective, targets: np.ndarray) -> Any:
        return chain([w], islice(descent_steps(J, X, targets, w, eta, m, rng), updates))

    hinge = penalized(Objective(_mean_hinge_loss, hinge_gradient), data.X, C)
    runs = {
        "Perceptron": Perceptron(eta=eta, init=w, max_updates=updates).steps(data.X, data.y),
        "Logistic regression": descend(Objective(logistic_loss, logistic_gradient), codes),
        "Hinge loss + penalty": descend(hinge, y),
    }
    clock = np.unique(np.r_[0, np.geomspace(1, updates, _RACE_FRAMES).round().astype(int)])
    goal = kit.boundary(exact, data, color="accent", opacity=0.4, width=8, label="exact SVM")
    panels: list[Panel] = []
    reports = []
    for name, run in runs.items():
        recording = kit.record(run, frames=updates + 1)
        end = len(recording.steps) - 1
        W = recording.weights[np.minimum(clock, end)]
        extra = [goal] if len(panels) == 2 else []
        panels.append(_margin_panel(W, data, extra, title=name, width=293, height=290))
        stop = "diverged" if recording.ending.rule == "diverged" else "stopped"
        reports.append(
            [
                f"{name}: {_standing(w, X, y)}" + (f", {stop} at {end}" if update > end else "")
                for w, update in zip(W, clock)
            ]
        )
    captions = [f"Update {n}.\n{'. '.join(texts)}." for n, *texts in zip(clock, *reports)]
    note = f"Frames skip more and more updates. The exact SVM: {_standing(exact, X, y)}."
    return Scene(panels, captions, note=note, seconds=0.25)


def _shortest_way(x: np.ndarray, w: np.ndarray, data: PointSet) -> np.ndarray:
    """Return a point, given with its leading 1, and the spot on the line that is nearest to it."""
    foot = x[1:] - (w @ x) * w[1:] / (w[1:] @ w[1:])
    ends = np.array([x[1:], foot])
    return np.pad(ends, [(0, 0), (0, 2 - data.X.shape[1])])


def _mean_hinge_loss(w: np.ndarray, X: Any, y: np.ndarray) -> float:
    return hinge_loss(X @ w, y).mean()


def _closest(W: np.ndarray, X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Return for each row of weights the smallest y z, which is above 0 if it separates."""
    return (y * (W @ X.T)).min(axis=-1)


def _standing(w: np.ndarray, X: np.ndarray, y: np.ndarray) -> str:
    if not w[1:].any():
        return "no line"
    mistakes = np.sum((X @ w > 0) != (y > 0))
    if mistakes:
        return counted(mistakes, "mistake")
    return f"margin {number(float(_closest(w, X, y) / np.linalg.norm(w[1:])))}"


def _margin_panel(W: np.ndarray, data: PointSet, extra: Sequence[Mark], **options: Any) -> Panel:
    """Return each frame's line, with the widest band around it that holds no point."""
    reach = _closest(W, with_bias(data.X), 2 * data.codes - 1).clip(0)
    *under, edges, line = regions_with_margin(W, reach, data)
    edges.label_at = "nowhere"
    marks = [*under, edges, *extra, line, *data.marks(size=4 if options["width"] < 400 else None)]
    return Panel(data.x_axis, data.y_axis, marks, equal=true_to_scale(data), **options)
