"""Several descents from one start, on one loss surface and one clock."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np
from sklearn.base import clone

from lecturekit._arguments import check_choice
from lecturekit.models.logistic import sigmoid
from lecturekit.models.runs import starting_weights
from lecturekit.models.training import examples_per_update
from lecturekit.scene import Axis, Lines, Panel, PerFrame, Points, PointSet, Scene, Text
from lecturekit.scene.marks import Mark
from lecturekit.views._parts.common import along, graphs, loss_axis, probability_axis
from lecturekit.views._parts.descent import Descent
from lecturekit.views._parts.fitted_line import linear, residual_stems
from lecturekit.views._parts.surface import Limits, Surface
from lecturekit.views.kit.plane import weight_table
from lecturekit.views.words import counted, listed

_LOOKS = [("accent", "square"), ("good", "diamond"), ("ink", "cross"), ("bad", "star")]
_MOST_FRAMES = 120
_MOST_CORNERS = 1001
_MOST_DOTS = 41


def race_scene(
    models: Mapping[str, Any],
    data: PointSet,
    *,
    panels: Sequence[str] = ("surface", "loss"),
    standardize: Collection[str] = (),
    limits: Limits | None = None,
) -> Scene:
    """Run up to four linear or logistic regressions on one feature, on a clock of examples seen.

    `models` is {name: model}; they share one `init` and one penalty. `panels` chooses among "fit",
    "surface" and "loss". The runs named in `standardize` see the standardized feature, and are
    drawn in the original units. `limits` is a (low, high) pair for w₀ and one for w₁.
    """
    standardize = [standardize] if isinstance(standardize, str) else list(standardize)
    panels = [panels] if isinstance(panels, str) else panels
    for panel in panels:
        check_choice("panels", panel, ("fit", "surface", "loss"))
    surface, start = _common_ground(models, data, standardize)
    runs = [
        _Run(name, model, data, surface, start, name in standardize, look)
        for (name, model), look in zip(models.items(), _LOOKS)
    ]
    clock = _clock(runs)
    for run in runs:
        run.at = np.searchsorted(run.seen, clock, side="right") - 1

    m = len(data)
    size = {"width": min(880 / max(len(panels), 1), 560), "height": 360}
    by_epoch = all(run.size == m for run in runs)
    unit, label = (m, "epochs") if by_epoch else (1, "examples seen")
    makers = {
        "fit": lambda: _fit_panel(runs, data, **size),
        "surface": lambda: surface.panel(
            limits or surface.limits_around(start),
            _trails(runs, [run.weights for run in runs], ["w₀", "w₁"]),
            **size,
        ),
        "loss": lambda: _loss_panel(runs, unit, label, surface, **size),
    }
    captions = []
    for seen, *texts in zip(clock, *(run.captions() for run in runs)):
        heading = [] if by_epoch else [f"{counted(seen, 'example')} seen ({m:,} in an epoch)."]
        lines = texts
        if len(runs) > 1:
            lines = [f"{run.name} · {text}" for run, text in zip(runs, texts)]
        captions.append("\n".join(heading + lines))
    notes = [f"{run.name}: {run.descent.note}" for run in runs if run.descent.note]
    if standardize:
        notes.append(f"For {listed(standardize)}, the caption shows the weights before conversion.")
    colors = {str(run.name): run.color for run in runs} if len(runs) > 1 else {}
    drawn = [makers[panel]() for panel in panels]
    return Scene(drawn, captions, note=" ".join(notes), colors=colors)


class _Run:
    """One descent. `seen` is the clock at each of its steps, and `at` its step on each frame."""

    at: np.ndarray

    def __init__(
        self,
        name: str,
        model: Any,
        data: PointSet,
        surface: Surface,
        start: np.ndarray,
        standardize: bool,
        look: tuple[str, str],
    ) -> None:
        self.name = name
        self.color, self.shape = look
        units = surface.units
        if standardize:
            data = PointSet(units.X[:, 1:], data.y, regression=data.regression)
            start = units.from_original(start)
        self.descent = Descent(clone(model).set_params(init=start), data, _MOST_CORNERS)
        weights = self.descent.weights
        m = len(data)
        self.weights = units.to_original(weights) if standardize else weights
        self.size = examples_per_update(model.solver, model.batch_size, m)
        epochs, batches = np.divmod(self.descent.recording.numbers, -(-m // self.size))
        self.seen = epochs * m + batches * self.size
        self.budget = model.max_iter * m

    def captions(self) -> list[str]:
        descent = self.descent
        last = len(self.seen) - 1
        rule, message = descent.recording.ending
        ending = "" if rule == "max_iter" else f" {message}"
        outcomes = descent.outcomes()
        return [
            f"{outcomes[i]} {update}{ending if i == last else ''}"
            for i, update in zip(self.at, descent.arithmetic(self.at))
        ]

    def head(self, places: np.ndarray) -> Points:
        return Points(PerFrame(places), color=self.color, shape=self.shape, label=self.name, size=6)


def _common_ground(
    models: Mapping[str, Any], data: PointSet, standardize: Collection[str]
) -> tuple[Surface, np.ndarray]:
    """Return the surface and the start that all the models share."""
    if not isinstance(models, Mapping) or not 1 <= len(models) <= len(_LOOKS):
        raise ValueError(f"Give 1 to {len(_LOOKS)} models, as {{name: model}}.")
    unknown = [name for name in standardize if name not in models]
    if unknown:
        raise ValueError(
            f"There is no run {unknown[0]!r} to standardize. There is: {listed(models)}."
        )
    first = next(iter(models.values()))
    surface = Surface(first, data)
    losses = {(type(m), getattr(m, "C", 0), getattr(m, "l1_ratio", 0)) for m in models.values()}
    if len(losses) > 1:
        raise ValueError("One surface needs one loss. Use one kind of model, with one penalty.")
    if standardize and np.isfinite(getattr(first, "C", np.inf)):
        raise ValueError("Standardizing changes the penalty, and so the surface. Use C=np.inf.")
    if not all(np.array_equal(model.init, first.init) for model in models.values()):
        raise ValueError("The runs must share their start. Give every model the same init.")
    return surface, starting_weights(first.init, (2,), np.random.default_rng(first.random_state))


def _clock(runs: Sequence[_Run]) -> np.ndarray:
    """Return the examples seen on each frame: at every update, or else at round intervals."""
    moments = np.unique(np.concatenate([run.seen for run in runs]))
    if len(moments) <= _MOST_FRAMES + 1:
        return moments
    least = min(run.size for run in runs)
    end = moments[-1]
    strides = (least * step * 10**power for power in range(12) for step in (1, 2, 5))
    stride = next(stride for stride in strides if stride * _MOST_FRAMES >= end)
    return np.r_[0:end:stride, end]


def _trails(
    runs: Sequence[_Run], paths: Sequence[np.ndarray], names: Sequence[str], top: float = np.inf
) -> list[Mark]:
    """Return each run's path so far, the busiest underneath, with its head no higher than `top`.

    `names` are those of a path's two coordinates.
    """
    marks: list[Mark] = []
    for run, path in sorted(zip(runs, paths), key=lambda pair: -len(pair[1])):
        width = 1.2 if len(path) > 200 else 2
        marks.append(Lines(path, upto=PerFrame(run.at + 1), color=run.color, width=width))
        if len(path) <= _MOST_DOTS:
            dots = PerFrame(path[: i + 1] for i in run.at)
            marks.append(Points(dots, color=run.color, shape=run.shape, size=2.6, glide=False))
    for run, path in zip(runs, paths):
        marks.append(run.head(np.minimum(path[run.at], (np.inf, top))))
        marks[-1].numbers = dict(zip(names, map(PerFrame, path[run.at].T)))
    return marks


def _loss_panel(
    runs: Sequence[_Run], unit: int, label: str, surface: Surface, **size: Any
) -> Panel:
    # The budget keeps the axis still, unless it is so generous that the runs would be a sliver.
    longest, budget = max(run.seen[-1] for run in runs), max(run.budget for run in runs)
    end = (budget if budget <= 100 * len(surface.y) else max(longest, unit)) / unit
    x = Axis(-0.03 * end, 1.03 * end, label, ticks=range(int(end) + 1) if end < 6 else None)
    floor = surface.heights(surface.bottom[None])[0]
    y = loss_axis(max(runs[0].descent.losses[0], 1.5 * floor), surface.name)
    curves = [np.c_[run.seen / unit, run.descent.losses] for run in runs]
    level = [(x.low, floor), (x.high, floor)]
    best = Lines(level, color="muted", width=1, dashed=True, label="lowest loss")
    best.label_at = "below"
    best.numbers = {surface.name: floor}
    marks: list[Mark] = [best, *_trails(runs, curves, [label, surface.name], y.high)]
    over = np.any([run.descent.losses[run.at] > y.high for run in runs], axis=0)
    look: dict[str, Any] = {"offset": (0, -18), "halo": True, "visible": PerFrame(over)}
    marks.append(Text((end / 2, y.high), "↑ off the scale", **look))
    return Panel(x, y, marks, title="Loss on all the examples", grid=False, **size)


def _fit_panel(runs: Sequence[_Run], data: PointSet, **size: Any) -> Panel:
    link = np.asarray if data.regression else sigmoid
    xs = along(data.x_axis, 2 if data.regression else 60)
    under: list[Mark] = []
    over: list[Mark] = []
    for place, run in zip(data.x_axis.value_at(np.linspace(0.9, 0.1, len(runs))), runs):
        W = run.weights[run.at]
        if data.regression and len(runs) == 1:
            under.append(residual_stems([linear(w) for w in W], data))
        over.append(graphs(xs, (link(w0 + w1 * xs) for w0, w1 in W), color=run.color, width=2.5))
        over[-1].numbers = {"run": run.name, **weight_table(W)}
        if len(runs) > 1:
            over.append(run.head(np.c_[np.full(len(W), place), link(W @ (1, place))]))
    y = data.y_axis if data.regression else probability_axis(data)
    return Panel(data.x_axis, y, [*under, *data.marks(), *over], title="Prediction", **size)
