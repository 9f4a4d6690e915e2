"""A nudge to one weight, passed along to the score, the probability and the loss."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from lecturekit.models.logistic import sigmoid
from lecturekit.scene import Arrows, Axis, Lines, Panel, PerFrame, Points, Polygons, Scene, Text
from lecturekit.scene.marks import Mark
from lecturekit.views.kit import number
from lecturekit.views.kit.arithmetic import calculation, calculations

_NAMES = ["weight w₁", "score z", "probability p", "loss"]
_COLORS = ["accent", 0, "good", "bad"]  # a change has one color as an output and as an input
_NUDGES = [0.5] * 6 + [0.3, 0.2, 0.1, 0.03, 0.01, 0.001, 0.0001]
_LARGEST_SCORE = 8


def chain_scene(w: Sequence[float], x: float, y: int) -> Scene:
    """Nudge w₁ for one example with the feature x and the label y, then shrink the nudge."""
    if y not in (0, 1):
        raise ValueError(f"The label y must be 0 or 1, not {y!r}.")
    links: list[Callable[[Any], Any]] = [
        lambda w1: w[0] + w1 * x,
        sigmoid,
        lambda p: -np.log(p if y == 1 else 1 - p),
    ]
    columns = [w[1] + np.array([0, *_NUDGES])]
    if np.abs(links[0](columns[0])).max() > _LARGEST_SCORE:
        raise ValueError(f"This is too flat to draw. Keep the score within ±{_LARGEST_SCORE}.")
    for link in links:
        columns.append(link(columns[-1]))
    values = np.array(columns)
    before = values[:, 0]
    after = values[:, 1:].T
    changes = after - before
    p = before[2]

    # A feature of 0 passes no nudge on, so the later slopes cannot be measured.
    exact = np.array([x, p * (1 - p), -1 / p if y == 1 else 1 / (1 - p)])
    slopes = changes[:, 1:] / changes[:, :-1] if x else np.tile(exact, (len(changes), 1))

    axes = [
        Axis(w[1] - 0.5, w[1] + 1, _NAMES[0]),
        Axis.around([-2, 2, *values[1]], _NAMES[1]),
        Axis(-0.04, 1.04, _NAMES[2], ticks=[0, 0.5, 1]),
        Axis.around([0, 2.5, *values[3]], _NAMES[3]),
    ]
    graphs = [_graph(k, link, axes, before, after, slopes[:, k]) for k, link in enumerate(links)]
    formulas = ["x", "p (1 − p)", "−1 / p" if y == 1 else "1 / (1 − p)"]
    strip = _strip(before, changes, slopes, formulas)
    return Scene([*graphs, strip], _captions(before, changes, slopes, x, y), seconds=1.2)


def _once_reached(k: int) -> PerFrame:
    """Tell for each frame whether the nudge has come as far as quantity k."""
    return PerFrame(frame > k for frame in range(len(_NUDGES)))


def _graph(
    k: int,
    link: Callable[[Any], Any],
    axes: list[Axis],
    before: np.ndarray,
    after: np.ndarray,
    slopes: np.ndarray,
) -> Panel:
    """Return link k's curve, with the change that comes in and the one that goes out."""
    xs = np.linspace(*((1e-4, 1 - 1e-4) if k == 2 else (axes[k].low, axes[k].high)), 200)
    start = before[k : k + 2]
    ends = after[:, k : k + 2]
    come_in = PerFrame([start, (end[0], start[1])] for end in ends)
    go_out = PerFrame([(end[0], start[1]), end] for end in ends)
    reach = (axes[k].high - axes[k].low) / 3
    slants = PerFrame(start + np.outer([-reach, reach], (1, slope)) for slope in slopes)
    arrived, passed = _once_reached(k), _once_reached(k + 1)
    marks = [
        Lines(np.c_[xs, link(xs)], color="muted"),
        Lines(slants, width=1.2, dashed=True, visible=passed, label="slope"),
        Lines(come_in, color=_COLORS[k], width=4, visible=arrived),
        Lines(go_out, color=_COLORS[k + 1], width=4, visible=passed),
        Points(start, size=4),
        Points(PerFrame(ends), size=4, hollow=True, visible=passed),
    ]
    title = ["1. Weight → score", "2. Score → probability", "3. Probability → loss"][k]
    return Panel(axes[k], axes[k + 1], marks, title=title, width=293, height=270)


def _strip(
    before: np.ndarray, changes: np.ndarray, slopes: np.ndarray, formulas: list[str]
) -> Panel:
    """Return a box for each quantity, and between them the factor on the nudge."""
    marks: list[Mark] = []
    for k, (name, color) in enumerate(zip(_NAMES, _COLORS)):
        box = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * (0.3, 0.8) + (k, 0)
        moved = PerFrame(map(_in_decimals, changes[:, k]))
        marks += [
            Polygons(box, color=color, opacity=0.08, outline=1.5),
            Text((k, 0.33), f"{name} = {number(before[k], 3)}", size=12),
            Text((k, -0.33), moved, color=color, bold=True, visible=_once_reached(k)),
        ]
    marks[0].numbers = {"quantity": _NAMES, "value": before}
    frames = range(len(_NUDGES))
    marks[1].numbers = {
        "quantity": PerFrame(_NAMES[:frame] for frame in frames),
        "change": PerFrame(changes[frame, :frame] for frame in frames),
    }
    marks[2].numbers = {
        "from": PerFrame(_NAMES[:-1][: max(frame - 1, 0)] for frame in frames),
        "slope to the next": PerFrame(slopes[frame, : max(frame - 1, 0)] for frame in frames),
    }
    at_last = PerFrame(nudge == _NUDGES[-1] for nudge in _NUDGES)
    for k, formula in enumerate(formulas):
        factors = PerFrame(f"× {number(slope, 3)}" for slope in slopes[:, k])
        marks += [
            Arrows([(k + 0.33, 0), (k + 0.67, 0)], color="muted"),
            Text((k + 0.5, 0.45), factors, bold=True, visible=_once_reached(k + 1)),
            Text((k + 0.5, -0.45), formula, visible=at_last),
        ]
    return Panel(Axis(-0.33, 3.33), Axis(-1, 1), marks, axes=False, width=880, height=90)


def _in_decimals(change: float) -> str:
    """Return a change with its sign and three digits, and no power of ten to decode."""
    text = np.format_float_positional(change, 3, fractional=False, sign=True, trim="-")
    return text.replace("-", "−")


def _captions(
    before: np.ndarray, changes: np.ndarray, slopes: np.ndarray, x: float, y: int
) -> list[str]:
    p = before[2]
    totals = calculations(
        "{:()} · {:()} · {:()} ≈ {}", lambda a, b, c: a * b * c, *slopes.T, digits=3
    )
    products = [
        f"With a nudge of {number(nudge, 4)}, the three slopes multiply to {total}."
        for nudge, total in zip(_NUDGES, totals)
    ]
    move = "moves by {2}, which is {0} times the {1} that came in"
    moves = calculations(move, np.multiply, slopes[0], changes[0, :-1], digits=3)
    passing = [f"The {name} {words}." for name, words in zip(_NAMES[1:], moves)]
    shortcut = calculation("p − y = {} and x = {}: it is {}", np.multiply, p - y, x, digits=3)
    return [
        f"One example, with x = {number(x)} and y = {y}. Each dot's height feeds the next graph.",
        f"Nudge the weight by {_NUDGES[0]}.",
        *passing,
        *products[5:-1],
        f"{products[-1]}\nCompare (p − y) · x, with {shortcut}.",
    ]
