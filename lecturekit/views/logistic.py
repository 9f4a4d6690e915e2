"""Logistic regression: why a sigmoid, how it is fitted, and what it looks like."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from sklearn.base import clone

from lecturekit.models import LinearRegression, LogisticRegression
from lecturekit.models.logistic import cross_entropy, sigmoid
from lecturekit.models.matrices import with_bias
from lecturekit.scene import Axis, Lines, Panel, PerFrame, Points, PointSet, Scene, Text
from lecturekit.views import kit
from lecturekit.views._losses import from_scores
from lecturekit.views._parts.common import (
    along,
    graphs,
    need_two_classes,
    probability_axis,
    sigmoid_in_words,
    stems,
    weights_of,
)
from lecturekit.views._parts.descent import Descent
from lecturekit.views.kit.arithmetic import dot
from lecturekit.views.kit.frames import moving
from lecturekit.views.kit.plane import weight_table
from lecturekit.views.words import factor, number

_MOST_STEMS = 150


def logistic_scene(model: LogisticRegression, data: PointSet) -> Scene:
    """Show the fit: over one feature the sigmoid and each point's loss, over two the field."""
    run = Descent(model, data, frames=80)
    if data.X.shape[1] == 1:
        panels = _sigmoid_panels(run.weights, data)
        return replace(run.scene(panels[0], "cross-entropy"), panels=panels, start=0)

    wrong = from_scores(lambda z: ((z > 0) != run.targets).sum(axis=1), run.weights, run.X)
    mistakes = [
        f"Mistakes: {count:,}." if has_line else "There is no line: p is the same everywhere."
        for count, has_line in zip(wrong.tolist(), np.count_nonzero(run.weights[:, 1:], axis=1))
    ]
    *ground, line = kit.linear_regions(run.weights, data, probabilities=True)
    line.label = "p = 0.5"
    panel = kit.data_panel(data, [ground, line], probe=_probe(run.weights, data))
    return run.scene(panel, "cross-entropy", mistakes)


def sigmoid_scene(w: Sequence[float], data: PointSet) -> Scene:
    """Show the sigmoid of the weights (w₀, w₁) over one feature, and each point's loss."""
    need_two_classes(data, features=1)
    loss = cross_entropy(w[0] + w[1] * data.X[:, 0], data.codes).mean()
    caption = f"z = {number(w[0])} + {factor(w[1], 3)} · x. Mean loss {number(loss, 3)}."
    return Scene(_sigmoid_panels(np.array([w], dtype=float), data), [caption])


def far_point_scene(data: PointSet, positions: Sequence[float]) -> Scene:
    """Refit a line and a sigmoid as one more point of the second class takes each position."""
    need_two_classes(data, features=1)
    x_axis = Axis.around([*data.X[:, 0], *positions], data.names[0], margin=0.04)
    scale = Axis(-0.25, 1.55, "label and prediction", ticks=[0, 0.5, 1, 1.5])
    xs = along(x_axis, 200)
    style = data.styles[1]
    sets = [(np.r_[data.X, [[position]]], np.r_[data.codes, 1]) for position in positions]
    panels, thresholds = [], []
    for title, model, link in [
        ("Fitted line", LinearRegression(), lambda z: z),
        ("Sigmoid", LogisticRegression(C=np.inf), sigmoid),
    ]:
        W = np.array([weights_of(clone(model).fit(X, y)) for X, y in sets])
        cuts = ((0.5 if isinstance(model, LinearRegression) else 0) - W[:, 0]) / W[:, 1]
        marks = [
            _threshold(cuts, scale, data),
            graphs(xs, (link(w0 + w1 * xs) for w0, w1 in W), width=2.5, numbers=weight_table(W)),
            *data.marks(size=5),
            Points(PerFrame((x, 1) for x in positions), color=style, shape=style, size=8),
        ]
        marks[-1].numbers = {f"{data.names[0]} of the large point": PerFrame(positions)}
        panels.append(Panel(x_axis, scale, marks, title=title, height=320))
        thresholds.append(cuts)
    captions = [
        f"The large point is at x = {number(x)}. The line crosses 0.5 at {line:.2f}, "
        f"and the sigmoid at {curve:.2f}."
        for x, line, curve in zip(positions, *thresholds)
    ]
    return Scene(panels, captions, seconds=0.25)


def cutoff_scene(model: LogisticRegression, data: PointSet) -> Scene:
    """Fit a copy of the model on one feature, and sweep the cut-off on its probability."""
    need_two_classes(data, features=1)
    model = clone(model).fit(data.X, data.y)
    w = weights_of(model)
    p = model.predict_proba(data.X)[:, 1]
    cutoffs = np.arange(1, 20) / 20
    cuts = (np.log(cutoffs / (1 - cutoffs)) - w[0]) / w[1]
    panel = _sigmoid_panels(w[None], data, gaps=False)[0]
    corners = PerFrame([(panel.x.low, c), (x, c)] for c, x in zip(cutoffs, cuts))
    level = Lines(corners, color="accent", dashed=True, label="cut-off")
    level.numbers = {"p": PerFrame(cutoffs)}
    marks = [*panel.marks, level, _threshold(cuts, panel.y, data)]
    first, second = data.class_names
    truth = data.codes == 1
    captions = [
        f"Say {second} if p > {number(c)}, which switches at x = {number(x, 1)}. Mistakes: "
        f"{np.sum((p > c) & ~truth)} {first} called {second}, "
        f"{np.sum((p <= c) & truth)} {second} called {first}."
        for c, x in zip(cutoffs, cuts)
    ]
    panel = replace(panel, marks=marks, width=620, probe=None)
    return Scene([panel], captions, start=9, seconds=0.5)


def _threshold(cuts: np.ndarray, y: Axis, data: PointSet) -> Lines:
    numbers = {data.names[0]: PerFrame(cuts)}
    return kit.cursor(cuts, y, color="accent", width=2, label="threshold", numbers=numbers)


def _sigmoid_panels(weights: np.ndarray, data: PointSet, gaps: bool = True) -> list[Panel]:
    """Return the sigmoid of each frame's weights, and the losses that it gives the points."""
    xs = along(data.x_axis, 90)
    rows = data.drawn_rows
    codes = data.codes
    rows = rows[:: len(rows) // _MOST_STEMS + 1]
    x = data.X[rows, 0]
    y = codes[rows]
    scores = weights[:, :1] + weights[:, 1:] * x
    marks = [
        stems(x, y, sigmoid(scores), color="muted", width=1, opacity=0.35, visible=gaps),
        graphs(xs, (sigmoid(w0 + w1 * xs) for w0, w1 in weights), width=3),
        *data.marks(),
    ]
    marks[1].numbers = weight_table(weights)
    scale = probability_axis(data)
    fit = Panel(data.x_axis, scale, marks, title="Prediction", probe=_probe(weights, data))

    top = 3.5
    style = np.array(data.styles)[y]
    losses = cross_entropy(scores, y)
    means = from_scores(lambda z: cross_entropy(z, codes).mean(axis=1), weights, with_bias(data.X))
    marks = [
        stems(x, 0 * x, losses, color=style, width=1),
        Points(moving(np.c_[x, h] for h in losses), color=style, shape=style, size=3.5),
        Text(np.c_[x, 0 * x + top], moving(np.where(losses > top, "▲", "").tolist()), size=10),
        graphs(xs[[0, -1]], np.c_[means, means], color="accent", label="mean loss"),
    ]
    marks[1].numbers = {"point": rows, data.names[0]: x, "cross-entropy": moving(losses)}
    marks[-1].numbers = {"cross-entropy": moving(means)}
    title = "Each point's loss" if len(rows) == len(data) else f"The losses of {len(rows)} points"
    titles = moving(
        f"{title} (▲ up to {number(h, 1)})" if h > top else title for h in losses.max(axis=1)
    )
    return [fit, Panel(data.x_axis, Axis(-0.1, top, "cross-entropy"), marks, title=titles)]


def _probe(weights: np.ndarray, data: PointSet) -> Callable[..., str]:
    def probe(frame: int, *spot: float) -> str:
        x = np.array([1, *spot])[: weights.shape[1]]
        z = weights[frame] @ x
        p = f"P({data.class_names[1]}) = {sigmoid_in_words(z)}"
        return f"z = {dot(weights[frame], x)}, so {p}."

    return probe
