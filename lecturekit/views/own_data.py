"""Many models at once: on points drawn with the mouse, and ranked by cross-validation."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from lecturekit.scene import Axis, Lines, Panel, PerFrame, Points, PointSet, Scene, Text
from lecturekit.views import kit
from lecturekit.views.regions import regions_panel
from lecturekit.views.words import counted, listed, shortened

_SIZE: dict[str, Any] = {"width": 293, "height": 240}


def gallery_scene(models: Mapping[str, Any], data: PointSet) -> Scene:
    """Show a drawing, and the regions of each model on it. Too few points give a prompt."""
    if prompt := _prompt(data):
        panels = [_waiting_panel(data, name, "") for name in models]
        canvas = _waiting_panel(data, "your drawing", "" if len(data) else "press Add, then click")
        return Scene(_with_small_points([canvas, *panels]), [prompt])
    panels = [kit.data_panel(data, title="your drawing", **_SIZE)]
    problems = []
    for name, model in models.items():
        try:
            fitted = clone(model).fit(data.X, data.y)
            right = np.sum(fitted.predict(data.X) == data.y)
            title = f"{name}: {right}/{len(data)}"
            panels.append(regions_panel(fitted, data, title=title, axes=False, **_SIZE))
        except ValueError as error:
            panels.append(_waiting_panel(data, name, "cannot fit this drawing"))
            problems.append(f"{name}: {error}")
    caption = (
        f"{counted(len(data), 'point')} in {len(set(data.y))} classes. Each title counts the "
        "points that the model gets right, after training on those same points."
    )
    return Scene(_with_small_points(panels), [caption], note=" ".join(problems))


def _with_small_points(panels: list[Panel]) -> list[Panel]:
    for mark in (mark for panel in panels for mark in panel.marks if isinstance(mark, Points)):
        mark.size = min(mark.size, 4)
    return panels


def _prompt(data: PointSet) -> str:
    present = set(data.y.tolist())
    if len(present) > 1:
        return ""
    if len(data.classes) < 2:
        return 'A classifier needs two classes. Give the PointSet classes=["A", "B"].'
    tool = next(f"Add {n}" for c, n in zip(data.classes, data.class_names) if c not in present)
    if not present:
        return f"The canvas is empty. Press “{tool}”, then click in any panel."
    so_far = "one point" if len(data) == 1 else "one class"
    return f"There is only {so_far} so far. Press “{tool}” and click, to give it a rival."


def _waiting_panel(data: PointSet, title: str, words: str) -> Panel:
    middle = (data.x_axis.value_at(0.5), data.y_axis.value_at(0.5))
    over = [Text([middle], words, color="muted", halo=True)] if words else []
    return kit.data_panel(data, [], over, title=title, **_SIZE)


def ranking_scene(scores: pd.DataFrame, measure: str = "accuracy") -> Scene:
    """Show a table from `compare`, a fold at a time. It opens on the last, with all of them."""
    folds = scores.filter(regex=r"^fold \d+$").dropna()
    if folds.empty:
        raise ValueError("There are no folds to show. Give the table that compare() returns.")
    values, rows = folds.to_numpy(), np.arange(len(folds))
    frames = range(values.shape[1])
    means = [values[:, : f + 1].mean(axis=1) for f in frames]
    shares = values.min() >= 0 and values.max() <= 1
    x = Axis.around(values, f"{measure} on the held-out fold", margin=0.06)
    x = Axis(x.low, x.high + 0.1 * (x.high - x.low), x.label, ticks=_ticks(x) if shares else None)
    dots = PerFrame(np.c_[values.T[: f + 1].ravel(), np.tile(rows, f + 1)] for f in frames)
    dashes = PerFrame(np.c_[mean, rows - 0.3, mean, rows + 0.3].reshape(-1, 2, 2) for mean in means)
    edge = [(x.high, row) for row in rows]
    texts = PerFrame([f"{m:.3f}" for m in mean] for mean in means)
    of_folds = {"model": folds.index, f"{measure} in this fold": PerFrame(values.T)}
    of_means = {"model": folds.index, f"mean {measure}": PerFrame(means)}
    marks = [
        Points(dots, color="muted", hollow=True, glide=False, label="one fold", numbers=of_folds),
        Lines(dashes, color="accent", width=3, label="mean", label_at="legend", numbers=of_means),
        Text(edge, texts, align="right", offset=(-8, 0), color="accent", bold=True),
    ]
    y = kit.row_axis(shortened(str(name), 30) for name in folds.index)
    panel = Panel(x, y, marks, width=760, height=110 + 34 * len(rows))
    return Scene([panel], [_fold_caption(folds, f) for f in frames], start=-1, seconds=1.2)


def _ticks(x: Axis) -> list[float] | None:
    """Return ticks that stop at 1, where the axis runs on to make room for the numbers."""
    steps = (0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5)
    step = next(step for step in steps if 10 * step > x.high - x.low)
    return [tick for tick in np.arange(0, 1 + step / 2, step).round(3) if x.low <= tick <= x.high]


def _fold_caption(folds: pd.DataFrame, frame: int) -> str:
    fold, mean = folds.iloc[:, frame], folds.iloc[:, : frame + 1].mean(axis=1)
    winners, leaders = (listed(s.index[np.isclose(s, s.max())]) for s in (fold, mean))
    return (
        f"Best in fold {frame + 1}: {winners}, with {fold.max():.3f}. "
        f"Best mean of {counted(frame + 1, 'fold')}: {leaders}, with {mean.max():.3f}."
    )
