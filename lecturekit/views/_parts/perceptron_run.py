"""A perceptron's recorded run, as marks and as words."""

from copy import copy
from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.base import clone

from lecturekit.models import Perceptron
from lecturekit.models.matrices import with_bias
from lecturekit.models.perceptron import threshold
from lecturekit.scene import Arrows, Lines, Panel, PerFrame, Points, PointSet, Text
from lecturekit.scene.marks import Mark
from lecturekit.views import kit
from lecturekit.views.kit.arithmetic import calculations
from lecturekit.views.kit.plane import line_ends
from lecturekit.views.words import number, vector

COLORS = {"w": "weights", "η y x": "step"}
MOST_NUMBERED = 12
_MOST_WITH_ARROWS = 40  # Among more points, one update's arrow is too short to see.
_TRAIL = 10
# The parts of a step: a mistake is picked, its copy slides onto w, and only then the line swings.
_PICK = (0, 0.2)
_SLIDE = (0.3, 0.6)
_SWING = (0.65, 1)


class PerceptronRun:
    """`steps` and `mistakes` have an entry for each frame."""

    def __init__(self, model: Perceptron, data: PointSet) -> None:
        self.data = _about_origin(data)
        self.eta = model.eta
        self.recording = kit.record(clone(model).steps(data.X, data.y))
        self.steps = list(self.recording.steps)
        self.X = with_bias(data.X)
        self.codes = data.codes
        self.y = 2 * self.codes - 1
        self.mistakes = [np.flatnonzero(threshold(self.X @ s.w) != self.y) for s in self.steps]
        self.has_arrows = self.data is not data
        self.zoom = self._arrow_zoom() if self.has_arrows else 1
        self.note = self.recording.note
        if self.zoom != 1:
            zoomed = f"w and its steps are drawn {number(self.zoom)} times their true length."
            self.note = f"{self.note} {zoomed}".strip()

    def captions(self, count: bool = True) -> list[str]:
        """Return what happened on each frame, and on a second line its arithmetic."""
        told = []
        for step, mistakes in zip(self.steps, self.mistakes):
            text = self._cause(step.rows)
            if not step.w[1:].any():
                text += " There is no line: every point gets the same score."
            if count:
                text += f" Mistakes now: {len(mistakes):,}."
            told.append(text)
        pairs = zip(self.recording.ended(told), self._arithmetic())
        return [f"{words}\n{arithmetic}" for words, arithmetic in pairs]

    def _cause(self, rows: np.ndarray | None) -> str:
        if rows is None:
            positive = self.data.class_names[1]
            name = "+1" if positive == "+1" else f"{positive} (+1)"
            return f"At the start, the line says {name} wherever the score w · x is above 0."
        if len(rows) > 1:
            return f"{len(rows):,} points were on the wrong side, and all correct w at once."
        (i,) = rows
        name = self.data.class_names[self.codes[i]]
        if not self.has_arrows:
            effect = "the line takes a step toward getting it right"
        elif self.y[i] > 0:
            effect = "it pulls w toward itself"
        else:
            effect = "it pushes w away"
        return f"Point {i} ({name}) was on the wrong side, so {effect}."

    def _arithmetic(self) -> list[str]:
        start, *updates = self.steps
        single = [step for step in updates if _count(step.rows) == 1]
        summed = [step for step in updates if _count(step.rows) > 1]
        points = np.array([step.rows for step in single], dtype=int).ravel()
        corrections = calculations(
            "w + η y x = {} + {} · ({:+}) · {} = {}",
            lambda w, eta, y, x: w + eta * y * x,
            *([step.before for step in single], self.eta, self.y[points], self.X[points]),
            digits=[2, 3, 0, 2, 2],
        )
        totals = [self.y[step.rows] @ self.X[step.rows] for step in summed]
        sums = calculations(
            "w + η Σ y x = {} + {} · {} = {}",
            lambda w, eta, total: w + eta * total,
            *([step.before for step in summed], self.eta, totals),
            digits=[2, 3, 2, 2],
        )
        texts = {step.number: text for step, text in zip(single + summed, corrections + sums)}
        return [f"w = {vector(start.w)}, bias first", *(texts[step.number] for step in updates)]

    def panel(self, ring_mistakes: bool = True, **options: Any) -> Panel:
        data = self.data
        weights = np.array([step.w for step in self.steps])
        *sides, line = kit.linear_regions(weights, data)
        line.label = ""
        effects = [*sides, line]
        if ring_mistakes:
            look = {"size": 12} if len(data) <= _MOST_WITH_ARROWS else {"size": 6, "opacity": 0.35}
            rings = kit.rings(self.mistakes, data, color="bad", label="mistake", **look)
            effects.append(replace(rings, label_at="legend"))
        for mark in effects:
            mark.during = _SWING
        over = self._arrows() if self.has_arrows else []
        if len(data) <= MOST_NUMBERED:
            names = range(len(data))
            over.append(Text(data.positions, names, offset=(-18, -15), color="muted", halo=True))
        options |= {"equal": self.has_arrows, "probe": self._probe}
        if len(data) > _MOST_WITH_ARROWS:  # A glow would be hidden beneath the crowd.
            return kit.data_panel(data, [effects, self._trail()], self._picked(), **options)
        panel = kit.data_panel(data, [effects, self._trail(), self._picked()], over, **options)
        for mark in panel.marks:
            if mark.label in data.class_names:  # Beside one point, "+1" would read as its number.
                mark.label_at = "legend"
        return panel

    def _trail(self) -> Lines:
        """Return the line before this step, and where there are no arrows some earlier ones too."""
        length = 1 if self.has_arrows else _TRAIL
        ends = line_ends(np.array([step.before for step in self.steps]), self.data)
        frames = np.arange(len(ends))[:, None] - np.arange(length)
        opacities = np.where(frames > 0, np.linspace(0.7, 0.15, length), 0)
        look: dict[str, Any] = {"color": "muted", "width": 1.2, "dashed": self.has_arrows}
        paths = PerFrame(ends[frames.clip(0)])
        return Lines(paths, opacity=PerFrame(opacities), glide=False, during=_SWING, **look)

    def _picked(self) -> Points:
        """Return a mark on the corrected points. Where there is room, one has its scores."""
        used = [step.rows for step in self.steps]
        look: dict[str, Any] = {"color": "step", "during": _PICK}
        if len(self.data) > _MOST_WITH_ARROWS:
            return kit.rings(used, self.data, size=9, label="corrected", label_at="legend", **look)
        look |= {"hollow": False, "size": 17, "opacity": 0.3}
        if any(_count(rows) > 1 for rows in used):
            return kit.rings(used, self.data, **look)
        points = self._points()
        scores = [
            f"score {number(x @ step.before)} → {number(x @ step.w)}"
            for step, x in zip(self.steps, self.X[points])
        ]
        spots = PerFrame(self.data.positions[points])
        return Points(spots, label=PerFrame(scores), visible=self._is_update(), glide=False, **look)

    def _points(self) -> list[int]:
        """Return the first point that each step corrects, or any for a frame with no update."""
        return [0 if step.rows is None else step.rows[0] for step in self.steps]

    def _is_update(self) -> PerFrame:
        return PerFrame(step.rows is not None for step in self.steps)

    def _arrows(self) -> list[Mark]:
        weights = np.array([step.w for step in self.steps])
        old = self.zoom * np.array([step.before[1:] for step in self.steps])
        new = self.zoom * weights[:, 1:]
        origins = np.zeros_like(new)
        x = _segments(origins, self.data.X[self._points()])
        is_single = PerFrame(_count(step.rows) == 1 for step in self.steps)
        once: dict[str, Any] = {"visible": self._is_update(), "glide": False}
        picked: dict[str, Any] = once | {"color": "step", "visible": is_single, "during": _PICK}
        step = Arrows(_segments(old, new), color="step", width=3.5, during=_SLIDE, **once)
        if is_single == self._is_update():
            step = replace(step, enters_from=x, label="η y x")
        else:
            step = replace(step, label="sum of η y x")
        return [
            self._right_angle(weights),
            Arrows(_segments(origins, old), color="weights", opacity=0.35, during=_PICK, **once),
            Arrows(x, opacity=0.6, **picked),
            Text(
                PerFrame(0.6 * tip for _, tip in x),
                "x",
                bold=True,
                halo=True,
                offset=(0, 11),
                **picked,
            ),
            Arrows(_segments(origins, new), color="weights", width=3.5, label="w", during=_SWING),
            step,
            Points((0, 0), size=3),
        ]

    def _right_angle(self, weights: np.ndarray) -> Lines:
        """Return the way from the origin to the line, which runs along w, and a corner there."""
        lengths = np.linalg.norm(weights[:, 1:], axis=1, keepdims=True)
        divisors = np.where(lengths > 0, lengths, 1)
        forward = weights[:, 1:] / divisors
        foot = -weights[:, :1] / divisors * forward
        side = 0.06 * self.data.y_axis.high
        back = side * np.where(weights[:, :1] < 0, -forward, forward)
        along = side * forward[:, ::-1] * (1, -1)
        corners = [0 * foot, foot, foot + back, foot + back + along, foot + along]
        has_line = PerFrame(lengths.ravel() > 0)
        path = PerFrame(np.stack(corners, axis=1))
        return Lines(path, color="weights", width=1, visible=has_line, during=_SWING)

    def _probe(self, frame: int, *spot: float) -> str:
        w = self.steps[frame].w
        x = np.array([1, *spot])[: len(w)]
        sign = int(threshold(w @ x))
        label = self.data.class_names[sign > 0]
        meaning = "" if label in ("−1", "+1") else f" ({label})"
        return f"z = {kit.dot(w, x, terms=True)}, so ŷ = {number(sign, signed=True)}{meaning}."

    def _arrow_zoom(self) -> float:
        """Return a round factor at which the longest w has a good size on the axes."""
        longest = np.abs(self.recording.weights[:, 1:]).max() / self.data.y_axis.high
        if longest == 0 or 0.4 <= longest <= 0.98:
            return 1
        powers = 10.0 ** (np.floor(-np.log10(longest)) + np.array([-1, 0]))
        rounds = np.outer(powers, [1, 1.5, 2, 3, 5, 7.5])
        return float(rounds[rounds * longest <= 0.98].max())


def _count(rows: np.ndarray | None) -> int:
    return 0 if rows is None else len(rows)


def _segments(tails: np.ndarray, tips: np.ndarray) -> PerFrame:
    return PerFrame(np.stack([tails, tips], axis=1))


def _about_origin(data: PointSet) -> PointSet:
    """Return the data on equal axes about the origin, where w looks orthogonal, if they suit."""
    x, y = data.x_axis, data.y_axis
    reach = max(abs(x.low), abs(x.high), abs(y.low), abs(y.high))
    is_far = reach > 2.5 * min(x.high - x.low, y.high - y.low)
    if data.X.shape[1] == 1 or len(data) > _MOST_WITH_ARROWS or is_far:
        return data
    centered = copy(data)
    centered.x_axis = replace(x, low=-1.15 * reach, high=1.15 * reach)
    centered.y_axis = replace(y, low=-reach, high=reach)
    return centered
