"""Descent along a single weight, on any curve."""

from collections.abc import Callable, Mapping
from itertools import islice

import numpy as np

from lecturekit._arguments import check_count, check_positive
from lecturekit.models.descent import descent_steps
from lecturekit.models.objective import Objective
from lecturekit.scene import Axis, Lines, Panel, PerFrame, Points, Scene
from lecturekit.views._parts.common import along
from lecturekit.views.kit.arithmetic import calculations, step_against
from lecturekit.views.words import number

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
        at = frames.clip(max=len(walk) - 1)
        half = (x.high - x.low) / 9
        tangents = PerFrame(path[i] + np.outer([-half, half], (1, slopes[i])) for i in at)
        marks = [
            Lines(np.c_[ws, heights], width=2.5),
            Points(PerFrame(path[:i] for i in at), color="accent", size=3, glide=False),
            Lines(tangents, color="accent", dashed=True, label="slope"),
            Points(PerFrame(path[at]), color="accent", size=7),
        ]
        w, loss = map(PerFrame, path[at].T)
        marks[-1].numbers = {x.label: w, "loss J": loss, "slope": PerFrame(slopes[at].round(8))}
        panels.append(Panel(x, Axis.around(heights, "loss J"), marks, title=title, height=300))
        steps = _steps_in_words(path, slopes, eta, x)
        lines.append([f"{title}: {steps[i]}" for i in at])
    return Scene(panels, ["\n".join(one) for one in zip(*lines)], columns=2, seconds=0.6)


def _slope(curve: _Curve, w: float, nudge: float = 1e-6) -> float:
    return (curve(w + nudge) - curve(w - nudge)) / (2 * nudge)


def _walk(curve: _Curve, start: float, eta: float, x: Axis, updates: int) -> list[float]:
    J = Objective(lambda w, *_: curve(w[0]), lambda w, *_: np.array([_slope(curve, w[0])]))
    no_data = np.zeros(1)
    walk = [start]
    steps = descent_steps(J, no_data, no_data, np.array([start]), eta, 1, np.random.default_rng(0))
    for step in islice(steps, updates):
        walk.append(step.w[0])
        if not x.low <= walk[-1] <= x.high:
            break
    return walk


def _steps_in_words(path: np.ndarray, slopes: np.ndarray, eta: float, x: Axis) -> list[str]:
    ws, losses, slopes = np.round([*path.T, slopes], 3)
    updates = calculations("{} − {} · {:()} ≈ {}", step_against, ws, eta, slopes, digits=3)
    return [
        f"at w = {number(w, 3)} the loss is {number(loss, 3)} and the slope {number(slope, 3)}. "
        f"Next: {update}."
        if x.low <= exact <= x.high
        else f"w = {number(w)} has left the picture."
        for exact, w, loss, slope, update in zip(path[:, 0], ws, losses, slopes, updates)
    ]
