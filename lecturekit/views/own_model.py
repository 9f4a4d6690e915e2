"""Pictures for the projects, where a model is only the student's own arrays and functions."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

from lecturekit.scene import Axis, Panel, Scene, class_styles
from lecturekit.views import kit
from lecturekit.views.evidence import evidence_scene
from lecturekit.views.kit.frames import moving
from lecturekit.views.words import shortened

_MOST_LETTERS, _MOST_GROUPS = 60, 12
_SIDES = ["training rows", "test rows"]


def own_evidence_scene(
    text: str, tokenize: Callable[[str], Any], vocabulary: Mapping[str, int], w: Any, classes: Any
) -> Scene:
    """Return `evidence_scene` for bare weights, bias first, over the presence of words."""
    words = CountVectorizer(analyzer=tokenize, vocabulary=vocabulary, binary=True)
    model = LogisticRegression()
    model.classes_ = np.array(classes)
    model.intercept_ = w[:1]
    model.coef_ = np.array([w[1:]])
    return evidence_scene(text, words, {"your model": model})


def learning_scene(
    weights: Mapping[int, Mapping[str, float]], accuracies: Sequence[float], unit: str, classes: Any
) -> Scene:
    """Show some words' weights as training goes on, beside the held-out accuracy.

    `weights` maps a count of the `unit`, such as "epochs", to the words' weights at that time.
    """
    table = pd.DataFrame(list(weights.values()))
    table = table[table.iloc[-1].sort_values(ascending=False).index]
    reach = 1.1 * max(table.abs().max(axis=None), 1)
    W = table.to_numpy()
    below, above = class_styles(classes)
    numbers = {"word": table.columns, "weight": moving(W)}
    marks = [
        *kit.bars(W.clip(max=0), color=below, numbers=numbers),
        *kit.bars(W.clip(min=0), color=above, numbers=False),
    ]
    x = Axis(-reach, reach, f"← {classes[0]}     weight     {classes[1]} →")
    counts = list(weights)
    curve = kit.progress_panel(
        counts,
        accuracies,
        Axis.around([0, *counts], unit),
        Axis(min(0.45, *accuracies), 1, "held-out accuracy"),
        height=380,
    )
    captions = [
        f"{unit.capitalize()}: {n:,}. Accuracy {a:.3f}." for n, a in zip(counts, accuracies)
    ]
    bars = Panel(x, kit.row_axis(table.columns), marks, width=500, height=380)
    return Scene([bars, curve], captions, seconds=min(0.7, 12 / len(counts)))


def reading_scene(text: str, probabilities: Callable[[str], Any], classes: Any) -> Scene:
    """Show each class's probability as a text is read, letter by letter. It opens on the whole."""
    ends = np.unique(np.linspace(0, len(text), _MOST_LETTERS).round().astype(int))
    P = np.array([probabilities(text[:end]) for end in ends])
    captions = [
        f"“{'…' if end > _MOST_LETTERS else ''}{text[:end][-_MOST_LETTERS:]}”: "
        f"{classes[p.argmax()]}, with probability {kit.probability(p.max())}."
        for end, p in zip(ends.tolist(), P)
    ]
    x = Axis(0, 1.1, "probability", ticks=[0, 0.25, 0.5, 0.75, 1])
    marks = kit.bars(P, kit.probability)
    panel = Panel(x, kit.row_axis(classes), marks, width=640, height=340)
    return Scene([panel], captions, start=-1, seconds=0.3)


def sides_scene(groups: Any, splits: Mapping[str, Any]) -> Scene:
    """Show how many rows of the largest groups are on each side, for each split's test mask."""
    groups = pd.Series(np.asarray(groups)).astype(str)
    names = groups.value_counts().index[:_MOST_GROUPS]
    panels, parts = [], []
    for title, is_test in splits.items():
        sides = pd.crosstab(groups, np.asarray(is_test)).reindex(columns=[False, True]).fillna(0)
        counts = sides.loc[names].to_numpy(int)
        marks = kit.table(
            np.where(counts, counts.astype(str), ""), counts / counts.sum(axis=1, keepdims=True)
        )
        marks[-1].numbers = {"group": names, **dict(zip(_SIDES, counts.T))}
        x = kit.column_axis(_SIDES)
        y = kit.row_axis(shortened(name, 16) for name in names)
        panels.append(Panel(x, y, marks, title=title, width=400, height=130 + 30 * len(names)))
        parts.append(f"{title}: {(sides > 0).all(axis=1).sum():,} of {len(sides):,}.")
    return Scene(panels, [f"Groups with rows on both sides. {' '.join(parts)}"])
