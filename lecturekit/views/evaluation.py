"""What a single score hides: a rare class, and the luck of the split."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from lecturekit._labels import position_of_positive
from lecturekit.metrics import confusion_matrix
from lecturekit.scene import Axis, Bars, Panel, PerFrame, Points, Scene, Text
from lecturekit.scene.marks import Mark
from lecturekit.views import kit
from lecturekit.views.kit.frames import revealed

_COLUMNS, _ROWS = 40, 25
_MOST_FOLDS = 20


def skew_scene(y_true: Any, y_predicted: Any, *, positive: Any = None) -> Scene:
    """Compare a classifier with always saying no, as the positive class grows rare.

    Each frame shows 1,000 examples, with the error rates that were measured on each class.
    """
    matrix = confusion_matrix(y_true, y_predicted)
    if len(matrix) != 2 or not matrix.sum(axis=1).all():
        raise ValueError("This view needs true labels of two classes. Compare one with the rest.")
    c = position_of_positive(matrix.index, positive)
    assert c is not None
    yes, no = matrix.index[c], matrix.index[1 - c]
    rates = matrix.to_numpy().diagonal() / matrix.to_numpy().sum(axis=1)

    total = _COLUMNS * _ROWS
    positives = np.arange(total // 2, 0, -10)
    negatives = total - positives
    tp, tn = np.round([rates[c] * positives, rates[1 - c] * negatives]).astype(int)
    fn = positives - tp
    fp = negatives - tn

    spots = np.column_stack(np.divmod(np.arange(total), _COLUMNS)[::-1])
    groups = zip(*(np.split(spots, np.cumsum(counts)) for counts in zip(tp, fn, fp)))
    kinds = [f"{yes}, found", f"{yes}, missed", f"{no}, false alarm", f"{no}, left alone"]
    dots = [
        Points(PerFrame(xy), label=kind, color=style, shape=style, size=3.4, glide=False)
        for xy, kind, style in zip(groups, kinds, [c, c, 1 - c, 1 - c])
    ]
    for dot, counts in zip(dots, [tp, fn, fp, tn]):
        dot.numbers = {"examples": PerFrame(counts)}
    _, missed, false_alarms, left_alone = dots
    missed.hollow = false_alarms.hollow = True
    left_alone.opacity = 0.35
    left_alone.label_at = "nowhere"
    title = f"{total:,} examples; the classifier's mistakes are hollow"
    across, down = Axis(-1, _COLUMNS), Axis(_ROWS, -1)
    crowd = Panel(across, down, dots, axes=False, width=470, height=330, title=title)

    percent = 100 * positives / total

    def curve(accuracies: np.ndarray, **look: Any) -> list[Mark]:
        numbers = {f"share of {yes} (%)": percent, "accuracy": accuracies}
        under = (35, accuracies[5] - 0.03)  # away from the ends, where the curves meet
        return kit.curve(percent, accuracies, numbers=numbers, label_at=under, **look)

    marks = [
        *curve((tp + tn) / total, label="classifier"),
        *curve(negatives / total, color="ink", dashed=True, label=f"always “{no}”"),
    ]
    share = Axis(52, -1, f"share of {yes}", ticks={n: f"{n}%" for n in range(0, 51, 10)})
    floor = min(0.5, (tp + tn).min() / total) - 0.03
    race = Panel(share, Axis(floor, 1.02, "accuracy"), marks, width=410, height=330)
    standings = {1: "is ahead", 0: "is level", -1: "is behind"}
    captions = [
        f"{p:.0f}% {yes}: the classifier {standings[np.sign(found + left - rest)]}. "
        f"It gets {found} + {left} of {total:,} right: "
        f"{(found + left) / total:.3f}. Always saying “{no}” gets 0 + {rest}: {rest / total:.3f}."
        for p, found, left, rest in zip(percent, tp, tn, negatives)
    ]
    note = "The counts are projected from the error rate measured on each class."
    return Scene([crowd, race], captions, note=note, seconds=0.2, colors={"classifier": "accent"})


def folds_scene(scores: Mapping[str, Any], metric: str = "score") -> Scene:
    """Show cross-validation round by round, given each model's name and its score on each fold."""
    sizes = {np.shape(values) for values in scores.values()}
    if len(sizes) != 1 or not sizes <= {(count,) for count in range(2, _MOST_FOLDS + 1)}:
        raise ValueError(f"Give each model one score per fold, for 2 to {_MOST_FOLDS} folds.")
    table = np.array(list(scores.values()), dtype=float)
    if not np.isfinite(table).all():
        raise ValueError("A fold's score is undefined. Use fewer folds, so each has every class.")
    folds = np.arange(1, table.shape[1] + 1)
    shown = revealed(folds - 1, len(folds))

    rounds, parts = (grid.ravel() for grid in np.meshgrid(folds, folds))
    blocks = [
        Bars(
            rounds[own],
            parts[own] + 0.47,
            base=parts[own] - 0.47,
            horizontal=True,
            color=color,
            opacity=PerFrame(np.where(rounds[own] <= now, opacity, 0.08) for now in folds),
        )
        for own, color, opacity in [(rounds != parts, "muted", 0.3), (rounds == parts, "accent", 1)]
    ]
    words = ["score" if len(folds) <= 7 else "•"] * len(folds)
    held_out = Text(np.c_[folds, folds], words, color="paper", opacity=shown, bold=True)
    down = Axis(len(folds) + 0.6, 0.4, "round", ticks=folds.tolist())
    across = Axis(0.4, len(folds) + 0.6, "fold", ticks=folds.tolist())
    title = "Train on the gray folds, score the other"
    split = Panel(across, down, [*blocks, held_out], title=title, height=320, grid=False)

    marks: list[Mark] = []
    mean: dict[str, Any] = {"width": 2, "visible": PerFrame(folds == folds[-1])}
    colors = {str(name): ["accent", "ink", "muted"][i % 3] for i, name in enumerate(scores)}
    for i, (name, values) in enumerate(zip(scores, table)):
        color = colors[str(name)]
        xy = np.c_[values, folds]
        marks += [
            kit.cursor(values.mean(), down, color=color, dashed=i % 2 == 1, **mean),
            Points(xy, color=color, shape=2 + i, size=6, opacity=shown, label=str(name)),
        ]
        marks[-1].label_at = "legend"  # the models' scores are mixed up
        marks[-1].numbers = {"round": folds, metric: values}
    results = Panel(Axis.around(table, metric), down, marks, title="Scores", height=320)
    captions = [
        f"Round {fold} holds out fold {fold}: "
        + ", ".join(f"{n} {v:.3f}" for n, v in zip(scores, column))
        + "."
        for fold, column in zip(folds, table.T)
    ]
    means = (f"{n} {v.mean():.3f} ({v.min():.3f} to {v.max():.3f})" for n, v in zip(scores, table))
    captions[-1] += f" The lines are the means: {', '.join(means)}."
    return Scene([split, results], captions, seconds=1.0, colors=colors)
