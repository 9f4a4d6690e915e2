"""Softmax regression while it learns."""

from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np

from lecturekit.models import SoftmaxRegression
from lecturekit.models.softmax import softmax
from lecturekit.scene import (
    Arrows,
    Axis,
    Bars,
    Lines,
    Panel,
    PerFrame,
    Points,
    PointSet,
    Polygons,
    Scene,
    Text,
    class_styles,
)
from lecturekit.scene.axes import round_numbers
from lecturekit.scene.marks import Mark
from lecturekit.scene.palette import class_in_words
from lecturekit.views import kit
from lecturekit.views._losses import from_scores
from lecturekit.views._parts.common import along, graphs, paired, styles_of
from lecturekit.views._parts.descent import Descent
from lecturekit.views.kit.arithmetic import vectors
from lecturekit.views.kit.charts import boxes
from lecturekit.views.kit.frames import moving
from lecturekit.views.kit.plane import MAIN_WIDTH, weight_table
from lecturekit.views.words import number, probability, shortened, vector

_NO_REGIONS = "Every class has the same score, so there are no regions yet."
_STRIP = 0.18  # of the height of the data's axis
_LONGEST_ARROW = 0.36  # of the panel
_MOST_NAMED = 4  # classes whose arrows and scores there is room to name
_LETTERS_IN_BAR = 45


def softmax_scene(model: SoftmaxRegression, data: PointSet) -> Scene:
    """Show the regions of two features, or the class curves over one, beside the loss."""
    run = Descent(model, data, frames=240 if data.X.shape[1] == 2 else 100)
    classes = run.model.classes_
    styles = styles_of(classes, data)

    def probe(frame: int, *spot: float) -> str:
        x = np.array([1, *spot])[: run.X.shape[1]]
        z = run.weights[frame] @ x
        shift = z.max() if np.abs(z).max() > 15 else 0
        total = kit.calculation("{}, with the sum {}", np.sum, np.exp(z - shift))
        return (
            f"For ({', '.join(map(str, classes))}) at x = {vector(x)}: scores {vector(z)}.\n"
            f"Exponentials{' of z − max z' if shift else ''} {total}. "
            f"Probabilities ({', '.join(map(probability, softmax(z)))})."
        )

    verdicts = _verdicts(run)
    if data.X.shape[1] == 2:
        return run.scene(_plane(run, data, probe), "cross-entropy", verdicts)

    xs = along(data.x_axis, 70)
    P = softmax(run.weights[:, None, :, 0] + xs[:, None] * run.weights[:, None, :, 1])
    curves = [graphs(xs, P[..., c], color=style, width=3) for c, style in enumerate(styles)]
    # A marker on each curve's peak tells the classes apart without color.
    inner = P[:, 3:-3]
    peaks = np.stack([xs[3 + inner.argmax(axis=1)], inner.max(axis=1)], axis=-1)
    tags = Points(PerFrame(peaks), color=styles, shape=styles, size=7, glide=False)
    tags.numbers = {"class": classes, **weight_table(run.weights)}
    rugs = data.marks(heights=-0.07 * (data.codes + 1), size=4)
    ticks = {-0.07 * (c + 1): shortened(name, 16) for c, name in enumerate(data.class_names)}
    ticks |= {0: "0", 0.5: "0.5", 1: "1"}
    scale = Axis(-0.07 * (len(data.classes) + 0.8), 1.05, "probability", ticks=ticks)
    panel = Panel(data.x_axis, scale, [*curves, tags, *rugs], width=MAIN_WIDTH, probe=probe)
    return run.scene(panel, "cross-entropy", verdicts)


def _verdicts(run: Descent) -> list[str]:
    """Return for each frame how often the model is wrong, and how sure it is."""
    is_true = run.targets.T == 1

    def summary(z: np.ndarray) -> np.ndarray:
        behind = z - z.max(axis=1, keepdims=True)
        odds = np.exp(behind.clip(-80), dtype=np.float32)  # several times quicker than in 64 bits
        p_winner = 1 / odds.sum(axis=1, dtype=float)
        wrong = ((behind < 0) & is_true).sum(axis=(1, 2))
        return np.column_stack([wrong, p_winner.mean(axis=1)])

    summaries = from_scores(summary, run.weights, run.X).tolist()
    return [
        f"Mistakes: {wrong:,.0f}. On average the winning class gets {probability(p)}."
        if has_regions
        else _NO_REGIONS
        for (wrong, p), has_regions in zip(summaries, np.count_nonzero(run.weights, axis=(1, 2)))
    ]


def _plane(run: Descent, data: PointSet, probe: Callable[..., str]) -> Panel:
    """Return the shaded regions and the weights, under a strip with one point's probabilities."""
    y = data.y_axis
    ticks = [tick for tick in round_numbers(y.low, y.high, 7) if tick <= y.high]
    with_strip = replace(y, high=y.high + _STRIP * (y.high - y.low), ticks=ticks)
    marks = [
        *kit.linear_regions(run.weights, data, probabilities=True),
        *(replace(points, opacity=0.5) for points in data.marks()),
        *_arrows(run, data),
        *_marked_point(run, data),
    ]
    return Panel(
        data.x_axis, with_strip, marks, width=MAIN_WIDTH, height=450, grid=False, probe=probe
    )


def _arrows(run: Descent, data: PointSet) -> list[Mark]:
    """Return each class's weights as an arrow from the mean, on one scale for the whole run."""
    # A weight on a standardized feature is w · σ, and one such unit is σ long in the picture.
    W = run.weights[..., 1:] * data.X.var(axis=0)
    spans = [data.x_axis.high - data.x_axis.low, data.y_axis.high - data.y_axis.low]
    W = _LONGEST_ARROW * W / (np.abs(W / spans).max() or 1)
    center = data.X.mean(axis=0)
    paths = center + np.stack([np.zeros_like(W), W], axis=2)  # frame, class, end, feature
    classes = run.model.classes_
    marks: list[Mark] = [Arrows(moving(paths), color="paper", width=6)]
    # A name stands beyond its arrow's tip, and clear of the others while the arrows are short.
    angles = np.arctan2(W[..., 1] / spans[1], W[..., 0] / spans[0])
    outward = np.stack([np.cos(angles), np.sin(angles)], axis=-1) * spans
    lengths = np.linalg.norm(W / spans, axis=-1, keepdims=True)
    beyond = center + outward * (np.maximum(lengths, 0.05) + 0.035)
    for c, style in enumerate(styles_of(classes, data)):
        arrow = Arrows(moving(paths[:, c]), color=style, width=3.5)
        if len(classes) <= _MOST_NAMED:
            arrow.label = "w"
            arrow.label_at = moving(beyond[:, c])
        marks.append(arrow)
    return marks


def _marked_point(run: Descent, data: PointSet) -> list[Mark]:
    """Return a ring on a point of the smallest class, and its probabilities as one bar."""
    classes = run.model.classes_
    rarest = run.targets.sum(axis=0).argmin()
    rows = np.flatnonzero(run.targets[:, rarest])
    row = rows[data.X[rows, 1].argsort()[int(0.9 * len(rows))]]  # near the strip, but no outlier
    Z = run.weights @ run.X[row]
    P = softmax(Z)

    x, y = data.x_axis, data.y_axis
    width = x.high - x.low
    height = _STRIP * (y.high - y.low)
    ends = x.low + width * (0.02 + 0.96 * P.cumsum(axis=1))
    starts = ends - 0.96 * width * P
    level = np.full(len(classes), y.high + 0.38 * height)
    bar = Bars(level, moving(ends), base=moving(starts), horizontal=True, thickness=0.44 * height)
    bar.color = styles_of(classes, data)
    bar.opacity = 0.5
    bar.numbers = {"class": classes, f"probability for point {row}": moving(P)}
    middles = moving(paired((starts + ends) / 2, level))
    names = list(map(class_in_words, classes))
    shares = moving(list(map(_share, names, own)) for own in P.tolist())
    strip = boxes((x.low + 1.002 * width, y.high + height), 2 * width, 2 * height)
    title = "Ringed point: probabilities"
    if len(classes) <= _MOST_NAMED:
        title = moving(f"Ringed point: scores {z} → probabilities" for z in vectors(Z, 1))
    point = data.X[row]
    return [
        Polygons(strip, color="paper"),
        Lines([point, (point[0], y.high + 0.16 * height)], color="accent", width=1.5),
        Points(point, hollow=True, size=10, color="accent"),
        bar,
        Text(middles, shares),
        Text((x.low + width / 2, y.high + 0.85 * height), title, color="accent"),
    ]


def _share(name: str, p: float) -> str:
    """Return as much of "Adelie: 0.35" as fits in a part of the bar that is p long."""
    room = p * _LETTERS_IN_BAR
    if room < len("0.35"):
        return ""
    share = probability(p)
    named = f"{name}: {share}"
    return named if len(named) <= room else share


def scores_scene(scores: Mapping[str, float]) -> Scene:
    """Show some classes' scores, their exponentials and their probabilities as bars."""
    z = np.array(list(scores.values()), dtype=float)
    reach = max(3, np.abs(z).max())
    if reach > 20:
        raise ValueError("These exponentials are too large to draw. Keep the scores within ±20.")
    classes = kit.column_axis(scores)
    styles = class_styles(scores)
    panels = []
    for title, values, scale in [
        ("1. Score", z, Axis(-1.3 * reach, 1.3 * reach, "z")),
        ("2. Exponentiate", np.exp(z), Axis(0, 1.12 * np.exp(reach), "exp(z)")),
        ("3. Divide by the sum", softmax(z), Axis(0, 1.12, "probability")),
    ]:
        marks = kit.bars(values, number, horizontal=False, color=styles, thickness=0.8)
        panels.append(Panel(classes, scale, marks, title=title, width=293, height=280))
    shares = kit.calculation("{} / {} = {}.", np.divide, np.exp(z), np.exp(z).sum())
    return Scene(panels, [shares])
