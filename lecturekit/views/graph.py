"""Graphs to read values from: any function, and a sigmoid beside observed shares."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd
from scipy.special import logit

from lecturekit.models.logistic import sigmoid
from lecturekit.scene import Axis, Lines, Panel, PerFrame, Points, Scene
from lecturekit.views.kit import number, vector


def graph_scene(
    function: Callable[[float], float], inputs: Sequence[float], x_label: str, y_label: str
) -> Scene:
    """Read a function off at one of the `inputs` on each frame, and draw it as far as that."""
    if len(inputs) < 2:
        raise ValueError("A graph needs a range. Give at least two inputs.")
    xs = np.linspace(min(inputs), max(inputs), 200)
    ys = [function(x) for x in xs]
    outputs = [function(x) for x in inputs]
    across, up = Axis.around(xs, x_label, 0.06), Axis.around(ys, y_label, 0.06)
    guides = PerFrame([(x, up.low), (x, y), (across.low, y)] for x, y in zip(inputs, outputs))
    reached = np.searchsorted(xs, np.maximum.accumulate(inputs), side="right")
    marks = [
        Lines(np.c_[xs, ys], width=3, upto=PerFrame(reached)),
        Lines(guides, color="accent", width=1.5, dashed=True),
        Points(PerFrame(zip(inputs, outputs)), color="accent", size=7, numbers=True),
    ]
    captions = [
        f"{x_label} = {number(x)} gives {y_label} = {number(round(y, 12), 3)}."
        for x, y in zip(inputs, outputs)
    ]
    return Scene([Panel(across, up, marks, width=600, height=300)], captions, seconds=0.5)


def shares_scene(w: Sequence[float], shares: pd.Series) -> Scene:
    """Lay the sigmoid of (w₀, w₁) over the share of class 1 at each x, and both as logits.

    `shares` has the values of x as its index. A share of 0 or 1 has no logit to draw.
    """
    x, seen = shares.index.to_numpy(float), shares.to_numpy(float)
    if not len(seen) or not ((seen >= 0) & (seen <= 1)).all():
        raise ValueError("Shares lie between 0 and 1. Give the mean of 0/1 labels in each group.")
    across = Axis.around(x, str(shares.index.name or "x"))
    xs = np.linspace(across.low, across.high, 120)
    z = w[0] + w[1] * xs
    mixed = (seen > 0) & (seen < 1)
    panels = []
    for title, up, curve, dots in [
        ("As probabilities", Axis(-0.05, 1.05, "probability p"), sigmoid(z), np.c_[x, seen]),
        ("As logits", Axis(-6, 6, "logit z"), z, np.c_[x, logit(seen)][mixed]),
    ]:
        marks = [
            Lines(np.c_[xs, curve], width=3, label="model"),
            Points(dots, color=1, shape=1, label=str(shares.name or "share"), numbers=True),
        ]
        panels.append(Panel(across, up, marks, title=title, height=320))
    gap = np.abs(sigmoid(w[0] + w[1] * x) - seen).max()
    midpoint = f"the midpoint at {number(-w[0] / w[1], 1)}" if w[1] else "no midpoint"
    caption = f"w = {vector(w, 3)}, with {midpoint}. The largest gap in probability is {gap:.2f}."
    return Scene(panels, [caption])
