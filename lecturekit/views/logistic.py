"""Logistic regression: why a sigmoid, how it is fitted, and what it looks like."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, Literal

import numpy as np
from sklearn.base import clone

from lecturekit.models import LinearRegression, LogisticRegression
from lecturekit.models.logistic import sigmoid
from lecturekit.models.matrices import with_bias
from lecturekit.scene import Axis, Lines, Panel, PerFrame, Points, PointSet, Polygons, Scene, Text
from lecturekit.scene.marks import Mark
from lecturekit.views import kit
from lecturekit.views._losses import from_scores
from lecturekit.views._parts.common import (
    along,
    graphs,
    need_two_classes,
    probability_axis,
    sigmoid_in_words,
    weights_of,
)
from lecturekit.views._parts.descent import Descent
from lecturekit.views._parts.pulls import Pulls, crossings, sigmoid_curves
from lecturekit.views.kit.arithmetic import dot
from lecturekit.views.kit.frames import moving
from lecturekit.views.kit.plane import TINT, weight_table
from lecturekit.views.words import number, vector


def logistic_scene(model: LogisticRegression, data: PointSet) -> Scene:
    """Show the fit: over one feature the sigmoid and each point's loss, over two the field."""
    run = Descent(model, data, frames=80)
    if data.X.shape[1] == 1:
        pulls = Pulls(run.weights, data)
        panel = _fitting_panel(pulls)
        scene = run.scene(panel, "cross-entropy")
        moves = pulls.moves_in_words()
        captions = [f"{move}\n{update}" for move, update in zip(moves, scene.captions)]
        colors = {"The loss": "accent"}
        return replace(scene, panels=[panel], captions=captions, start=0, colors=colors)

    wrong = from_scores(lambda z: ((z > 0) != run.targets).sum(axis=1), run.weights, run.X)
    mistakes = [
        f"Mistakes: {count:,}." if has_line else "There is no line: p is the same everywhere."
        for count, has_line in zip(wrong.tolist(), np.count_nonzero(run.weights[:, 1:], axis=1))
    ]
    *ground, line = kit.linear_regions(run.weights, data, probabilities=True)
    line.label = "p = 0.5"
    panel = kit.data_panel(data, [ground, line], probe=_probe(run.weights, data))
    return run.scene(panel, "cross-entropy", mistakes)


def sigmoid_scene(w: Sequence[float] | Sequence[Sequence[float]], data: PointSet) -> Scene:
    """Show the sigmoid of the weights (w₀, w₁) over one feature, and each point's loss.

    A list of such pairs is played as a run.
    """
    need_two_classes(data, features=1)
    weights = np.array(w, dtype=float, ndmin=2)
    if weights.shape[1:] != (2,):
        raise ValueError("A sigmoid over one feature has two weights. Give the bias and the slope.")
    pulls = Pulls(weights, data)
    captions = [
        f"w = {vector(own, 3)}. Mean loss {number(loss, 3)}."
        for own, loss in zip(weights, pulls.mean_losses)
    ]
    return Scene([_fitting_panel(pulls)], captions, colors={"Mean loss": "accent"})


def far_point_scene(data: PointSet, positions: Sequence[float]) -> Scene:
    """Refit a line and a sigmoid as one more point of the second class takes each position."""
    need_two_classes(data, features=1)
    x_axis = Axis.around([*data.X[:, 0], *positions], data.names[0], margin=0.04)
    scale = Axis(-0.25, 1.55, "label and prediction", ticks=[0, 0.5, 1, 1.5])
    xs = along(x_axis, 200)
    style = data.styles[1]
    sets = [(np.r_[data.X, [[position]]], np.r_[data.codes, 1]) for position in positions]
    panels, boundaries = [], []
    for title, model, link in [
        ("Fitted line", LinearRegression(), lambda z: z),
        ("Sigmoid", LogisticRegression(C=np.inf), sigmoid),
    ]:
        W = np.array([weights_of(clone(model).fit(X, y)) for X, y in sets])
        cuts = crossings(W, 0.5 if isinstance(model, LinearRegression) else 0)
        predictions = link(W @ with_bias(data.X).T)
        far = link(W[:, 0] + W[:, 1] * positions)
        misses = PerFrame([(x, 1), (x, y_hat)] for x, y_hat in zip(positions, far))
        marks = [
            Lines(misses, color="bad", width=2.5),
            *_boundary(cuts, x_axis, scale, digits=2),
            graphs(xs, (link(w0 + w1 * xs) for w0, w1 in W), width=2.5, numbers=weight_table(W)),
            *(replace(mark, label_at="nowhere") for mark in data.marks(size=5)),
            kit.rings(
                (predictions > 0.5) != data.codes, data, color="bad", size=8, label="mistake"
            ),
            Points(PerFrame((x, 1) for x in positions), color=style, shape=style, size=8),
        ]
        marks[-1].numbers = {f"{data.names[0]} of the large point": PerFrame(positions)}
        panels.append(Panel(x_axis, scale, marks, title=title, height=320, grid=False))
        boundaries.append(cuts)
    captions = [
        f"The large point is at x = {number(x)}. The line crosses 0.5 at {line:.2f}, "
        f"and the sigmoid at {curve:.2f}."
        for x, line, curve in zip(positions, *boundaries)
    ]
    return Scene(panels, captions, seconds=0.25)


def cutoff_scene(model: LogisticRegression, data: PointSet) -> Scene:
    """Fit a copy of the model on one feature, and sweep the threshold on its probability."""
    need_two_classes(data, features=1)
    model = clone(model).fit(data.X, data.y)
    weights = weights_of(model)[None]
    thresholds = np.arange(1, 20) / 20
    cuts = crossings(weights, np.log(thresholds / (1 - thresholds)))
    says_second = model.predict_proba(data.X)[:, 1] > thresholds[:, None]
    wrong = says_second != data.codes
    x = data.x_axis
    y = replace(probability_axis(data), low=-0.25, high=1.25)
    corners = PerFrame([(x.low, t), (x.high, t)] for t in thresholds)
    words = PerFrame(f"threshold {number(t)}" for t in thresholds)
    ends = PerFrame((x.low, t) for t in thresholds)
    marks = [
        *_sides(cuts.clip(x.low, x.high), weights[0, 1] >= 0, y, data),
        Lines(corners, color="good", dashed=True, numbers={"threshold": PerFrame(thresholds)}),
        Text(ends, words, color="good", align="left", offset=(6, 11), bold=True, halo=True),
        sigmoid_curves(weights, data),
        *_boundary(cuts, x, y, digits=1),
        *data.marks(),
        kit.rings(wrong, data, color="bad", size=7.5, label="mistake"),
    ]
    first, second = data.class_names
    captions = [
        f"Say {second} if p is above the threshold {number(t)}. Ringed mistakes: "
        f"{np.sum(own & said)} {first} called {second}, "
        f"{np.sum(own & ~said)} {second} called {first}."
        for t, own, said in zip(thresholds, wrong, says_second)
    ]
    panel = Panel(x, y, marks, width=500, height=340, grid=False)
    return Scene([panel], captions, start=9, seconds=0.5, colors={"threshold": "good"})


def _sides(cuts: np.ndarray, rises: bool, y: Axis, data: PointSet) -> list[Mark]:
    """Return the two sides of each frame's boundary, tinted and named for the answer there."""
    left, right = (0, 1) if rises else (1, 0)
    marks: list[Mark] = []
    sides: list[tuple[int, float, Literal["left", "right"], int]] = [
        (left, data.x_axis.low, "left", 6),
        (right, data.x_axis.high, "right", -6),
    ]
    for code, edge, align, shift in sides:
        style = data.styles[code]
        area = PerFrame([(edge, y.low), (x, y.low), (x, y.high), (edge, y.high)] for x in cuts)
        words = f"called {data.class_names[code]}"
        marks += [
            Polygons(area, color=style, opacity=TINT),
            Text((edge, y.high), words, color=style, align=align, offset=(shift, -14), bold=True),
        ]
    return marks


def _boundary(cuts: np.ndarray, x: Axis, y: Axis, digits: int) -> list[Mark]:
    """Return each frame's boundary as an upright line, with its place written at its foot."""
    in_sight = moving((x.low < cuts) & (cuts < x.high))
    places = cuts.clip(x.low, x.high)
    feet = moving((place, y.low) for place in places)
    words = moving(f"boundary {number(cut, digits)}" for cut in cuts)
    look: dict[str, Any] = {"color": "accent", "visible": in_sight}
    return [
        kit.cursor(places, y, width=2, numbers={f"boundary, {x.label}": moving(cuts)}, **look),
        Text(feet, words, align="left", offset=(6, 12), bold=True, halo=True, **look),
    ]


def _fitting_panel(pulls: Pulls) -> Panel:
    return replace(pulls.panel(), probe=_probe(pulls.weights, pulls.data))


def _probe(weights: np.ndarray, data: PointSet) -> Callable[..., str]:
    def probe(frame: int, *spot: float) -> str:
        x = np.array([1, *spot])[: weights.shape[1]]
        z = weights[frame] @ x
        p = f"P({data.class_names[1]}) = {sigmoid_in_words(z)}"
        return f"z = {dot(weights[frame], x)}, so {p}."

    return probe
