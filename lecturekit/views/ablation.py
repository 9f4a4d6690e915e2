"""Ablation: features removed in turn, by hand, and in pairs."""

from collections.abc import Callable
from functools import cache
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from lecturekit.project.ablation import pair_label
from lecturekit.project.folds import make_folds
from lecturekit.scene import Axis, Lines, Panel, PerFrame, Points, Polygons, Scene, Text
from lecturekit.views import kit
from lecturekit.views._parts.common import stems
from lecturekit.views.kit.charts import boxes
from lecturekit.views.kit.frames import revealed
from lecturekit.views.words import listed, number, shortened

_MOST_ROWS = 15
_LABEL_LETTERS = 22


def ablation_scene(table: pd.DataFrame, measure: str = "accuracy") -> Scene:
    """Show the rows of a table from `ablate` in turn: the score in each fold, and the drop."""
    scores, unit = _fold_scores(table)
    names = list(table.index[1:])
    drops = scores[0] - scores[1:]
    _need_room(names)
    rows = np.arange(len(names))
    means = drops.mean(axis=1)
    frames = len(scores)
    drop = f"drop in {measure} (points)" if unit else f"drop in {measure}"
    x = Axis.around([0, *drops.ravel()], drop, 0.15)
    x = Axis(x.low, x.high + 0.15 * (x.high - x.low), x.label)  # room for the labels
    y = _name_axis(names)
    dot_rows = rows.repeat(drops.shape[1])
    shown, dots_shown = revealed(rows + 1, frames), revealed(dot_rows + 1, frames, 0.8)
    texts = [f"mean {number(round(mean, 2))}" for mean in means]
    ends = np.c_[drops.max(axis=1).clip(0), rows]
    (bars,) = kit.bars(
        means * np.array(shown), thickness=0.6, label="mean drop", label_at="nowhere"
    )
    bars.opacity = revealed(rows + 1, frames, 0.35)
    bars.numbers = {"without": names, drop: means}
    dots = Points(np.c_[drops.ravel(), dot_rows], size=3, opacity=dots_shown)
    dots.label = "drop in one fold"
    dots.label_at = "legend"
    dots.numbers = {
        "without": np.array(names)[dot_rows],
        "fold": np.tile(np.arange(drops.shape[1]) + 1, len(names)),
        drop: drops,
    }
    marks = [
        kit.cursor(0, y),
        bars,
        dots,
        Text(ends, texts, align="left", offset=(9, 0), opacity=shown),
    ]
    titles = PerFrame(
        ["All features", *(f"Without “{shortened(name, _LABEL_LETTERS)}”" for name in names)]
    )
    scale = Axis.around(scores, f"{measure} (%)" if unit else measure)
    panels = [
        _folds_panel(scores[0], scores, scale, titles),
        Panel(x, y, marks, title="What each removal costs", width=520),
    ]
    captions = [f"With all features the mean {measure} is {number(scores[0].mean())}{unit}."]
    captions += [_verdict([name], scores[0], row) for name, row in zip(names, scores[1:])]
    return Scene(panels, captions, seconds=1.8)


def switchboard(model: Any, X: pd.DataFrame, y: Any) -> Callable[..., Scene]:
    """Return a function for `explore` that takes True or False for each column of X.

    It shows the weights and the accuracy of a two-class linear model that is trained on the
    columns that are switched on, in the folds that `ablate` uses by default.
    """
    if not isinstance(X, pd.DataFrame):
        raise ValueError("The switches need names. Give X as a DataFrame.")
    names = [str(name) for name in X.columns]
    features = X.to_numpy()
    y = np.asarray(y)
    _need_room(names)
    folds = make_folds(X, y, 5)

    @cache
    def trained(on: tuple[bool, ...]) -> tuple[np.ndarray, np.ndarray]:
        kept = features * on  # a column of zeros can earn no weight
        fits = [clone(model).fit(kept[train], y[train]) for train, _ in folds]
        if np.shape(getattr(fits[0], "coef_", ())) != (1, len(names)):
            raise ValueError("This view shows one weight per feature. Use LogisticRegression.")
        scores = [np.mean(fit.predict(kept[t]) == y[t]) for fit, (_, t) in zip(fits, folds)]
        return np.mean([fit.coef_[0] for fit in fits], axis=0), 100 * np.array(scores)

    all_weights, full = trained((True,) * len(names))
    guess = 100 * pd.Series(y).value_counts(normalize=True).max()
    scale = Axis.around([guess, *full], "accuracy (%)")
    reach = 1.5 * np.abs(all_weights).max() or 1
    across = Axis(-reach, reach, "weight (mean over the folds)")
    down = _name_axis(names)

    def scene(**switches: bool) -> Scene:
        on = tuple(bool(switches.get(name, True)) for name in names)
        weights, scores = trained(on)
        texts = [number(w) if used else "off" for w, used in zip(weights, on)]
        bars, labels = kit.bars(weights, texts, text_limit=0.8 * reach, thickness=0.6, opacity=0.5)
        bars.numbers = {"feature": names, across.label: weights}
        labels.color = ["ink" if used else "muted" for used in on]
        marks = [kit.cursor(0, down), bars, labels]
        panels = [
            Panel(across, down, marks, title="The retrained model", width=520),
            _folds_panel(full, scores[None], scale, "Held-out accuracy"),
        ]
        off = [name for name, used in zip(names, on) if not used]
        everything = f"With all features the mean accuracy is {number(full.mean())}%."
        return Scene(panels, [_verdict(off, full, scores) if off else everything])

    return scene


def pairs_scene(table: pd.DataFrame) -> Scene:
    """Show a table from `ablate(..., pairs=True)` as a matrix: singles first, then row by row."""
    scores, unit = _fold_scores(table)
    names = _singles(table)
    labels = list(table.index)
    _need_room(names)
    n = len(names)
    cells = [(i, j) for i in range(n) for j in range(i + 1)]
    row_of = {
        (i, j): labels.index(names[i] if i == j else pair_label(names[j], names[i]))
        for i, j in cells
    }
    drop = {cell: float(np.mean(scores[0] - scores[row_of[cell]])) for cell in cells}
    first_frames = [0 if i == j else i for i, j in cells]
    strength = np.array(list(drop.values())).clip(0) / max(*drop.values(), 1e-12)
    centers = [(j, -i) for i, j in cells]
    squares, singles = boxes(centers, 0.94, 0.94), boxes([(i, -i) for i in range(n)], 0.94, 0.94)
    texts = [number(round(drop[cell], 1 if unit else 2)) for cell in cells]
    numbers = {
        "without": [names[i] for i, _ in cells],
        "and without": ["" if i == j else names[j] for i, j in cells],
        "drop": list(drop.values()),
    }
    marks = [
        Polygons(squares, color="faint", opacity=0.5),
        Polygons(squares, color="accent", opacity=revealed(first_frames, n, 0.5 * strength)),
        Lines(singles[:, [0, 1, 2, 3, 0]], width=1.5),
        Text(centers, texts, opacity=revealed(first_frames, n), numbers=numbers),
    ]

    def probe(_frame: int, across: float, up: float) -> str:
        j, i = sorted(int(np.clip(round(value), 0, n - 1)) for value in (across, -up))
        return _verdict([names[k] for k in sorted({i, j})], scores[0], scores[row_of[i, j]])

    costliest = max(range(n), key=lambda i: drop[i, i])
    captions = [
        "The outlined cells remove one feature each. The largest drop is "
        f"{number(drop[costliest, costliest])}, without “{names[costliest]}”."
    ]
    for i in range(1, n):
        j = max(range(i), key=lambda j: drop[i, j])
        one, other, both = (number(round(drop[cell], 2)) for cell in [(j, j), (i, i), (i, j)])
        captions.append(
            f"The costliest pair in row {i + 1}: “{names[j]}” alone {one}, "
            f"“{names[i]}” alone {other}, both together {both}."
        )
    x = Axis(-0.55, n - 0.45, "… and this one too", ticks={j: str(j + 1) for j in range(n)})
    ticks = {-i: f"{shortened(name, _LABEL_LETTERS)}  {i + 1}" for i, name in enumerate(names)}
    y = Axis(0.45 - n, 0.55, "remove this feature …", ticks=ticks)
    title = "Drop, in points" if unit else "Drop in the score"
    panel = Panel(x, y, marks, title=title, width=720, height=400, probe=probe, grid=False)
    return Scene([panel], captions, seconds=1.5)


def _fold_scores(table: pd.DataFrame) -> tuple[np.ndarray, str]:
    """Return a row of scores for each removal, and their unit. Shares become percentages."""
    scores = table.filter(like="fold ").to_numpy() if isinstance(table, pd.DataFrame) else None
    if scores is None or min(scores.shape) < 2 or table["drop"].iloc[0] != 0:
        raise ValueError("Give the table as ablate() returns it, with the full model first.")
    return (100 * scores, "%") if ((scores >= 0) & (scores <= 1)).all() else (scores, "")


def _singles(table: pd.DataFrame) -> list[str]:
    labels = list(table.index[1:])
    for n in range(2, len(labels)):
        if labels[n:] == [pair_label(a, b) for a, b in combinations(labels[:n], 2)]:
            return labels[:n]
    raise ValueError("Give the whole table from ablate(..., pairs=True), in its own order.")


def _need_room(names: list[str]) -> None:
    if len(names) > _MOST_ROWS:
        raise ValueError(f"There is room for {_MOST_ROWS} rows, not {len(names)}. Use groups.")


def _name_axis(names: list[str]) -> Axis:
    return kit.row_axis(shortened(name, _LABEL_LETTERS) for name in names)


def _folds_panel(full: np.ndarray, frames: np.ndarray, y: Axis, title: Any) -> Panel:
    """Return each fold's score with all features, joined to its score on each frame."""
    folds = np.arange(1, len(full) + 1)
    now = PerFrame(np.c_[folds, row] for row in frames)
    marks = [
        stems(folds, full, frames, color="accent"),
        Points(np.c_[folds, full], hollow=True, size=8, label="all features", numbers=True),
        Points(
            now,
            color="accent",
            shape="diamond",
            size=4.5,
            label="retrained",
            label_at="legend",
            numbers=True,
        ),
    ]
    x = Axis(0.4, len(full) + 0.6, "fold", ticks=folds.tolist()[:: len(full) // 11 + 1])
    return Panel(x, y, marks, title=title, width=360)


def _verdict(removed: list[str], full: np.ndarray, scores: np.ndarray) -> str:
    drops = full - scores
    names = listed(f"“{name}”" for name in removed)
    drop = kit.calculation("{} − {:()} ≈ {}", np.subtract, full.mean(), scores.mean())
    return (
        f"Without {names} the drop is {drop}, with a spread of {number(drops.std(ddof=1))}. "
        f"Worse in {np.sum(drops > 0)} of {len(drops)} folds."
    )
