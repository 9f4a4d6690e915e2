"""One weight under the microscope: how it runs off, and how a penalty holds it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.base import clone

from lecturekit.models import LogisticRegression
from lecturekit.models.logistic import cross_entropy, sigmoid
from lecturekit.scene import Axis, Panel, PerFrame, Points, PointSet, Scene
from lecturekit.views import kit
from lecturekit.views._parts.common import along, graphs, need_two_classes, probability_axis
from lecturekit.views.kit.charts import update_axis
from lecturekit.views.kit.plane import weight_table
from lecturekit.views.words import number, probability


def runaway_scene(model: LogisticRegression, data: PointSet) -> Scene:
    """Train a copy of the model on one feature, and follow the size of its weight."""
    need_two_classes(data, features=1)
    run = kit.record(clone(model).steps(data.X, data.y), frames=60)
    xs = along(data.x_axis, 120)
    curve = graphs(xs, (sigmoid(w0 + w1 * xs) for w0, w1 in run.weights), width=3)
    curve.numbers = weight_table(run.weights)
    fit = Panel(data.x_axis, probability_axis(data), [curve, *data.marks()], width=560, height=310)
    updates = update_axis(run.numbers[-1], model.max_iter)
    sizes = abs(run.weights[:, 1])
    scale = Axis(0, max(6, 1.1 * sizes.max()), "size of the weight")
    growth = kit.progress_panel(run.numbers, sizes, updates, scale)
    captions = []
    changes = {1: "grows to", 0: "stays at", -1: "shrinks to"}
    verbs = ["starts at", *(changes[sign] for sign in np.sign(np.diff(sizes.round(2))))]
    for update, verb, (w0, w1) in zip(run.numbers, verbs, run.weights):
        losses = cross_entropy(w0 + w1 * data.X[:, 0], data.codes)
        captions.append(
            f"Update {update:,}: the weight {verb} w₁ = {number(w1)}, "
            f"and the mean loss is {number(losses.mean(), 4)}. "
            f"The hardest point's label has probability {probability(np.exp(-losses.max()), 3)}."
        )
    return Scene(
        [fit, growth], run.ended(captions), note=run.note, seconds=0.15, colors={"w₁": "accent"}
    )


def penalty_scene(data: PointSet, lambdas: Sequence[float]) -> Scene:
    """Show loss plus penalty over one feature's weight, for L2 and L1, with each λ in turn."""
    need_two_classes(data, features=1)
    strengths = np.asarray(lambdas, dtype=float)
    if not len(strengths) or not (strengths > 0).all():
        raise ValueError("Give at least one λ, and make each of them larger than 0.")
    fits = {
        "L2": [LogisticRegression(C=1 / (2 * s)).fit(data.X, data.y) for s in strengths],
        "L1": [LogisticRegression(C=1 / s, l1_ratio=1).fit(data.X, data.y) for s in strengths],
    }
    best = {name: np.array([fit.coef_[0, 0] for fit in own]) for name, own in fits.items()}
    x = Axis.around([0, *best["L2"], *best["L1"]], "weight w₁", margin=0.4)
    y = Axis(0, 2 * len(data) * np.log(2), "summed loss and penalty")
    ws = np.sort(np.r_[0, along(x, 100)])

    def loss(fit: LogisticRegression, w: Any) -> Any:
        return cross_entropy(fit.intercept_ + np.outer(w, data.X[:, 0]), data.codes).sum(axis=1)

    panels = []
    for name, formula, R in [("L2", "λ w₁²", np.square), ("L1", "λ |w₁|", np.abs)]:
        losses = np.array([loss(fit, ws) for fit in fits[name]])
        penalties = strengths[:, None] * R(ws)
        lowest = [
            (w, loss(fit, w)[0] + s * R(w)) for fit, s, w in zip(fits[name], strengths, best[name])
        ]
        marks = [
            graphs(ws, losses, color="muted", width=1.5, label="loss"),
            graphs(ws, penalties, dashed=True, label="penalty"),
            graphs(ws, losses + penalties, color="accent", width=3.5, label="sum"),
            Points(PerFrame(lowest), shape="diamond", size=6, label="best", numbers=True),
        ]
        panels.append(Panel(x, y, marks, title=f"{name}: {formula}", height=320))
    captions = [
        f"λ = {number(s)}. The best weight is {number(l2, 3)} with L2, and "
        f"{number(l1, 3) if l1 else 'exactly 0'} with L1."
        for s, l2, l1 in zip(strengths, best["L2"], best["L1"])
    ]
    return Scene(panels, captions, seconds=0.4)
