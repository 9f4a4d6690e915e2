"""The perceptron's updates, one to a frame."""

from collections.abc import Mapping
from copy import copy
from dataclasses import replace
from itertools import compress
from typing import Any

import numpy as np
from sklearn.base import clone

from lecturekit.models import Perceptron
from lecturekit.models.matrices import with_bias
from lecturekit.models.perceptron import threshold
from lecturekit.scene import Arrows, Panel, PerFrame, Points, PointSet, Question, Scene, Text
from lecturekit.scene.marks import Mark
from lecturekit.views import kit
from lecturekit.views._parts.common import mistakes_axis
from lecturekit.views.kit.arithmetic import calculations, dot
from lecturekit.views.kit.charts import update_axis
from lecturekit.views.words import counted, listed, number, vector

_MOST_NUMBERED = 12
_FADED = {"color": "muted", "dashed": True, "width": 1.2}


def perceptron_scene(model: Perceptron, data: PointSet) -> Scene:
    """Show each update on the data, beside the number of mistakes."""
    run = _Run(model, data)
    counts = [len(rows) for rows in run.mistakes]
    updates = update_axis(run.recording.numbers[-1], model.max_updates)
    scale = mistakes_axis(data)
    curve = kit.progress_panel(run.recording.numbers, counts, updates, scale)
    return Scene([run.panel(width=520, height=420), curve], run.captions(), note=run.note)


def perceptron_race(models: Mapping[str, Perceptron], data: PointSet) -> Scene:
    """Show some named perceptrons side by side, each making one update on a frame."""
    runs = {name: _Run(model, data) for name, model in models.items()}
    frames = max(len(run.steps) for run in runs.values())
    panels, lines = [], []
    for name, run in runs.items():
        captions = run.captions()
        waiting = frames - len(captions)
        done = f"{run.recording.ending.message} It made {counted(run.steps[-1].number, 'update')}."
        lines.append([f"{name}: {caption}" for caption in captions + [done] * waiting])
        last = run.steps[-1]
        run.steps += [last._replace(before=last.w, rows=None)] * waiting
        run.mistakes += run.mistakes[-1:] * waiting
        panels.append(run.panel(title=name, width=880 / len(runs), height=400))
    note = " ".join(f"{name}: {run.note}" for name, run in runs.items() if run.note)
    return Scene(panels, ["\n".join(frame) for frame in zip(*lines)], note=note)


def perceptron_quiz(model: Perceptron, data: PointSet) -> Scene:
    """Ask on each frame which points are wrong and what w becomes, before showing it."""
    if len(data) > _MOST_NUMBERED or model.mode != "online":
        raise ValueError(f"A quiz needs an online perceptron and at most {_MOST_NUMBERED} points.")
    run = _Run(model, data)
    if run.recording.note:
        raise ValueError("A quiz must show every update. Lower the model's max_updates.")
    questions = {
        frame: [_which_are_wrong(run, frame), _what_comes_next(run, frame)]
        for frame in range(len(run.steps) - 1)
    }
    questions[len(run.steps) - 1] = [_what_is_left(run)]
    panel = run.panel(width=560, height=380, ring_mistakes=False)
    panel.probe = None  # It would give the answers away.
    return Scene([panel], run.captions(count=False), questions=questions, note=run.note)


class _Run:
    """A recorded run, with what its pictures and captions need."""

    def __init__(self, model: Perceptron, data: PointSet) -> None:
        self.data = _about_origin(data)
        self.eta = model.eta
        self.recording = kit.record(clone(model).steps(data.X, data.y))
        self.steps = list(self.recording.steps)
        self.X = with_bias(data.X)
        self.y = 2 * data.codes - 1
        self.mistakes = [np.flatnonzero(threshold(self.X @ s.w) != self.y) for s in self.steps]
        self.has_arrows = self.data is not data
        self.zoom = self._arrow_zoom() if self.has_arrows else 1
        zoomed = f"Arrows are drawn {number(self.zoom)} times their true length."
        self.note = f"{self.recording.note} {zoomed if self.zoom != 1 else ''}".strip()

    def captions(self, count: bool = True) -> list[str]:
        captions = []
        for step, text, mistakes in zip(self.steps, self._arithmetic(), self.mistakes):
            if not step.w[1:].any():
                text += " There is no line: every point gets the same score."
            captions.append(f"{text} Mistakes now: {len(mistakes):,}." if count else text)
        return self.recording.ended(captions)

    def _arithmetic(self) -> list[str]:
        """Return the start, and then each update in numbers."""
        positive = self.data.class_names[1]
        meaning = "" if positive == "+1" else f", and +1 means {positive}"
        start, *updates = self.steps
        before = np.array([step.before for step in updates])
        used = [np.asarray(step.rows) for step in updates]
        is_single = np.array([len(rows) == 1 for rows in used], dtype=bool)
        texts = np.empty(len(updates), dtype=object)
        texts[is_single] = self._corrections(before[is_single], list(compress(used, is_single)))
        texts[~is_single] = self._sums(before[~is_single], list(compress(used, ~is_single)))
        return [f"Start with w = {vector(start.w)}{meaning}.", *texts]

    def _corrections(self, before: np.ndarray, used: list[np.ndarray]) -> list[str]:
        points = [rows[0] for rows in used]
        operands = before, self.eta, self.y[points], self.X[points]
        totals = calculations(
            "{} + {} · ({:+}) · {} = {}",
            lambda w, eta, y, x: w + eta * y * x,
            *operands,
            digits=[2, 3, 0, 2, 2],
        )
        return [f"Point {i} is on the wrong side: w = {total}." for i, total in zip(points, totals)]

    def _sums(self, before: np.ndarray, used: list[np.ndarray]) -> list[str]:
        operands = before, self.eta, [self.y[rows] @ self.X[rows] for rows in used]
        totals = calculations(
            "{} + {} · {} = {}", lambda w, eta, yx: w + eta * yx, *operands, digits=[2, 3, 2, 2]
        )
        return [
            f"{len(rows):,} points are on the wrong side, and their y · x are summed: w = {total}."
            for rows, total in zip(used, totals)
        ]

    def panel(self, ring_mistakes: bool = True, **options: Any) -> Panel:
        data = self.data
        small = len(self.data) <= 40
        weights = np.array([step.w for step in self.steps])
        earlier = np.array([step.before for step in self.steps])
        used = [step.rows for step in self.steps]
        moved = {"visible": PerFrame(rows is not None for rows in used), "glide": False}
        glow = {"hollow": False, "size": 16 if small else 11, "opacity": 0.35}
        under = [
            kit.linear_regions(weights, data),
            kit.boundary(earlier, data, label="old line", numbers=False, **_FADED, **moved),
            kit.rings(used, data, label="corrected", **glow),
        ]
        if ring_mistakes:
            look = {"size": 12} if small else {"size": 5.5, "opacity": 0.35}
            under.append(kit.rings(self.mistakes, data, color="bad", label="mistake", **look))
        over: list[Mark] = []
        if len(data) <= _MOST_NUMBERED:
            over.append(Text(data.positions, range(len(data)), offset=(17, 14), halo=True))
        if self.has_arrows:
            old, new = self.zoom * earlier[:, 1:], self.zoom * weights[:, 1:]
            over += [
                _arrow(0 * old, old, color="muted", width=1.5, label="old w", **moved),
                _arrow(0 * new, new, width=3, label="w"),
                _arrow(old, new, color="accent", width=3, label="η y x", **moved),
                Points((0, 0), size=3),
            ]
        options |= {"equal": self.has_arrows, "probe": self._probe}
        return kit.data_panel(data, under, over, **options)

    def _probe(self, frame: int, *spot: float) -> str:
        w = self.steps[frame].w
        x = np.array([1, *spot])[: len(w)]
        sign = int(threshold(w @ x))
        terms = dot(w, x, terms=True)
        label = self.data.class_names[sign > 0]
        meaning = "" if label in ("−1", "+1") else f" ({label})"
        return f"z = {terms}, so ŷ = {number(sign, signed=True)}{meaning}."

    def _arrow_zoom(self) -> float:
        """Return a round factor at which the longest w has a good size on the axes."""
        longest = np.abs(self.recording.weights[:, 1:]).max() / self.data.y_axis.high
        if longest == 0 or 0.4 <= longest <= 0.98:
            return 1
        rounds = np.outer(
            10.0 ** (np.floor(-np.log10(longest)) + np.array([-1, 0])), [1, 1.5, 2, 3, 5, 7.5]
        )
        return float(rounds[rounds * longest <= 0.98].max())


def _arrow(tails: np.ndarray, tips: np.ndarray, **look: Any) -> Arrows:
    return Arrows(PerFrame(np.stack([tails, tips], axis=1)), **look)


def _about_origin(data: PointSet) -> PointSet:
    """Return the data on equal axes about the origin, where w looks orthogonal, if they suit."""
    x, y = data.x_axis, data.y_axis
    reach = max(abs(x.low), abs(x.high), abs(y.low), abs(y.high))
    if data.X.shape[1] == 1 or reach > 2.5 * min(x.high - x.low, y.high - y.low):
        return data
    centered = copy(data)
    centered.x_axis = replace(x, low=-1.15 * reach, high=1.15 * reach)
    centered.y_axis = replace(y, low=-reach, high=reach)
    return centered


def _which_are_wrong(run: _Run, frame: int) -> Question:
    z = run.X @ run.steps[frame].w
    wrong, everything = set(run.mistakes[frame].tolist()), set(range(len(z)))
    closest = np.argsort(np.abs(z)).tolist()
    candidates = [wrong, wrong ^ {closest[0]}, everything - wrong, wrong ^ {closest[1]}]
    options = {}
    for rows in sorted(candidates, key=sorted):
        i = min(rows ^ wrong or wrong)
        predicted, true = (number(int(sign), signed=True) for sign in (threshold(z[i]), run.y[i]))
        signs = f"ŷ = {predicted} and y = {true}"
        verdict = "a mistake" if i in wrong else "no mistake"
        options[listed(sorted(rows))] = f"Point {i} has z = {number(z[i])}, so {signs}: {verdict}."
    return Question("Which points are on the wrong side now?", options, listed(sorted(wrong)))


def _what_is_left(run: _Run) -> Question:
    """Return a question for the last frame, where no update follows."""
    if len(run.mistakes[-1]):
        return _which_are_wrong(run, -1)
    options = {
        "It grows longer": "That takes an update, and only a mistake causes one.",
        "It stays as it is": "There is no mistake, so there is no update. Learning is over.",
        "It centers the line": "The rule asks which side a point is on, never how far it is.",
    }
    prompt = "If the perceptron sees every point again, what happens to w?"
    return Question(prompt, options, "It stays as it is")


def _what_comes_next(run: _Run, frame: int) -> Question:
    step = run.steps[frame + 1]
    assert step.rows is not None
    i = step.rows[0]
    w = step.before
    change = step.w - w
    candidates = [
        (w - change, "That goes the wrong way. Multiply x by y first, and then add."),
        (w + np.r_[0, change[1:]], "The bias is a weight too. Its feature is x₀ = 1."),
        (w + change / run.eta, "That adds the whole of y · x. Multiply it by η first."),
        (change, "That is the change alone. Add it to the old w."),
        (step.w, f"η · y · x = {vector(change)} is added to w."),  # last, so that it wins a tie
    ]
    options = dict(sorted({vector(result): why for result, why in candidates}.items()))
    prompt = (
        f"Point {i} is next: x = {vector(run.X[i])}, y = {number(run.y[i], signed=True)}. "
        f"With η = {number(run.eta, 3)} and w = {vector(w)}, what does w become?"
    )
    return Question(prompt, options, vector(step.w))
