"""Descent along a single weight, on any curve."""

from collections.abc import Callable, Mapping
from itertools import islice

import numpy as np

from lecturekit.models._estimator.settings import check_count, check_positive
from lecturekit.models.descent import descent_steps
from lecturekit.models.objective import Objective
from lecturekit.scene import Axis, Lines, Panel, PerFrame, Points, Scene
from lecturekit.views._parts.common import along
from lecturekit.views.words import factor, number

_Curve = Callable[[float], float]


def slope_scene(
    curves: Mapping[str, _Curve],
    start: float,
    eta: float,
    *,
    limits: tuple[float, float] = (-3, 3),
    updates: int = 15,
) -> Scene:
    """Walk down each of {title: function of w} from `start`, with the slope at every step.

    A walk ends when it leaves `limits`, the range of w that is drawn.
    """
    check_positive("eta", eta)
    check_count("updates", updates)
    x = Axis(*limits, "weight w")
    if not x.low <= start <= x.high:
        raise ValueError(f"start={start} is outside the picture. Choose {x.low} to {x.high}.")
    walks = [_walk(curve, start, eta, x, updates) for curve in curves.values()]
    frames = np.arange(max(map(len, walks), default=0))
    panels, lines = [], []
    for (title, curve), walk in zip(curves.items(), walks):
        ws = along(x, 160)
        heights = [curve(w) for w in ws]
        path = np.array([(w, curve(w)) for w in walk])
        slopes = np.array([_slope(curve, w) for w in walk])
        at, half = frames.clip(max=len(walk) - 1), (x.high - x.low) / 9
        tangents = PerFrame(path[i] + np.outer([-half, half], (1, slopes[i])) for i in at)
        marks = [
            Lines(np.c_[ws, heights], width=2.5),
            Points(PerFrame(path[:i] for i in at), color="accent", size=3, glide=False),
            Lines(tangents, color="accent", dashed=True, label="slope"),
            Points(PerFrame(path[at]), color="accent", size=7),
        ]
        panels.append(Panel(x, Axis.around(heights, "loss J"), marks, title=title, height=300))
        lines.append([f"{title}: {_step_in_words(path[i], slopes[i], eta, x)}" for i in at])
    return Scene(panels, ["\n".join(one) for one in zip(*lines)], columns=2, seconds=0.6)


def _slope(curve: _Curve, w: float, nudge: float = 1e-6) -> float:
    return (curve(w + nudge) - curve(w - nudge)) / (2 * nudge)


def _walk(curve: _Curve, start: float, eta: float, x: Axis, updates: int) -> list[float]:
    J = Objective(lambda w, *_: curve(w[0]), lambda w, *_: np.array([_slope(curve, w[0])]))
    no_data, walk = np.zeros(1), [start]
    steps = descent_steps(J, no_data, no_data, np.array([start]), eta, 1, np.random.default_rng(0))
    for step in islice(steps, updates):
        walk.append(step.w[0])
        if not x.low <= walk[-1] <= x.high:
            break
    return walk


def _step_in_words(spot: np.ndarray, slope: float, eta: float, x: Axis) -> str:
    w, loss, slope = np.round([*spot, slope], 3)
    if not x.low <= spot[0] <= x.high:
        return f"w = {number(w)} has left the picture."
    return (
        f"at w = {number(w, 3)} the loss is {number(loss, 3)} and the slope {number(slope, 3)}. "
        f"Next: {number(w, 3)} − {number(eta)} · {factor(slope, 3)} "
        f"≈ {number(round(w - eta * slope, 3), 3)}."
    )
