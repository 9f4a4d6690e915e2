"""Where labels go wrong: two labelers' agreement, a planted word, and a change of domain."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from lecturekit.metrics import cohen_kappa, confusion_matrix
from lecturekit.scene import Axis, Panel, PerFrame, Scene, Text
from lecturekit.views import kit
from lecturekit.views._parts.page import page_panel

_WORDS = 8


def read_labels(typed: str, classes: Sequence[str]) -> list[str]:
    """Return the labels in a text, where each is the name of a class, or its beginning.

    >>> read_labels("p, N positive", ["negative", "positive"])
    ['positive', 'negative', 'positive']
    """
    labels = []
    for number, word in enumerate(re.findall(r"[^\s,;]+", typed), start=1):
        meant = [name for name in classes if name.casefold().startswith(word.casefold())]
        if len(meant) != 1:
            raise ValueError(
                f"Label {number}, {word!r}, names no one class. Write {' or '.join(classes)}, "
                "or the first letters, and leave a space between labels."
            )
        labels.append(meant[0])
    return labels


def agreement_scene(texts: Any, labels: Any, second: Any, name: str, start: int = 0) -> Scene:
    """Fill a table as a second labeler, called `name`, gives a label to the first few texts."""
    texts, labels, second = list(texts), list(labels), list(second)
    classes = sorted(set(labels))
    done = range(min(len(second), len(texts)) + 1)
    tables = [np.zeros((len(classes), len(classes)), int)]
    captions = ["Nothing is labeled yet."]
    for n in done[1:]:
        tables.append(confusion_matrix(labels[:n], second[:n], classes=classes).to_numpy())
        kappa = cohen_kappa(labels[:n], second[:n])
        caption = f"Review {n}. The corpus: {labels[n - 1]}. {name}: {second[n - 1]}."
        caption += f" They agree on {tables[-1].trace()} of {n}"
        if np.isfinite(kappa):
            caption += f", and κ is {kit.number(kappa)}"
        captions.append(caption + ".")
    if len(second) > len(texts):
        captions[-1] += f" But there are {len(second)} labels for {len(texts)} reviews."
    last = ["", *(f"Just labeled, review {n}:\n{text}\n\n" for n, text in enumerate(texts, 1))]
    coming = [
        *(f"Next, review {n}:\n{text}" for n, text in enumerate(texts, 1)),
        "That was the last.",
    ]
    page = page_panel([coming[n] if start else last[n] + coming[n] for n in done], "", 9)
    colors = np.where(np.eye(len(classes)), "good", "bad")
    marks = kit.table(
        tables, np.array(tables) / max(1, tables[-1].max()), color=colors, size=18, bold=True
    )
    x, y = kit.column_axis(classes, name), kit.row_axis(classes, "The corpus")
    table = Panel(x, y, marks, width=380, grid=False)
    return Scene([page, table], captions, start=start, seconds=1.5)


def shortcut_scene(
    weights: Mapping[float, pd.Series], accuracies: Mapping[str, Sequence[float]], planted: str
) -> Scene:
    """Show the largest weights as a planted word spreads. Both have an entry for each share."""
    shares = list(weights)
    words = [planted, *weights[shares[0]].drop(planted, errors="ignore").nlargest(_WORDS - 1).index]
    W = np.array([own.reindex(words, fill_value=0) for own in weights.values()])
    bars = kit.bars(W, kit.number, color=["bad"] + ["accent"] * (len(words) - 1))
    left = Panel(Axis(min(0, W.min()), 1.2 * W.max(), "weight"), kit.row_axis(words), bars)
    marks = [
        mark
        for c, (name, own) in enumerate(accuracies.items())
        for mark in kit.curve(shares, own, color=c, shape=c, label=name)
    ]
    x = Axis(-0.03, 1.03, "share of the positive reviews that have the word")
    captions = [
        f"“{planted}” is in {share:.0%} of the positive training reviews. Accuracy "
        f"{kit.listed(f'{name} {own[i]:.2f}' for name, own in accuracies.items())}."
        for i, share in enumerate(shares)
    ]
    right = Panel(x, Axis(0.45, 1.03, "test accuracy"), marks)
    return Scene([left, right], captions, seconds=1, colors={planted: "bad"})


def domains_scene(accuracies: pd.DataFrame) -> Scene:
    """Uncover a table of accuracies, with a row for each training set, a column for each test."""
    A = accuracies.to_numpy()
    cells = sorted(np.ndindex(A.shape), key=lambda cell: cell[0] != cell[1])
    shown = np.zeros((len(cells), *A.shape), bool)
    for frame, cell in enumerate(cells):
        shown[frame:, *cell] = True
    so_far = [cells[: frame + 1] for frame in range(len(cells))]
    numbers = {
        "trained on": PerFrame([accuracies.index[r] for r, _ in own] for own in so_far),
        "tested on": PerFrame([accuracies.columns[c] for _, c in own] for own in so_far),
        "accuracy": PerFrame([A[cell] for cell in own] for own in so_far),
    }
    texts = np.where(shown, np.char.mod("%.2f", A), "?")
    marks = kit.table(texts, shown * (2 * A - 1).clip(0), size=20, numbers=numbers)
    marks.append(Text(PerFrame((c, r) for r, c in cells), "▲", offset=(0, -24), color="muted"))
    x = kit.column_axis(accuracies.columns, "tested on")
    y = kit.row_axis(accuracies.index, "trained on")
    captions = [
        f"Trained on {accuracies.index[r]} and tested on {accuracies.columns[c]}: {A[r, c]:.2f}."
        for r, c in cells
    ]
    return Scene([Panel(x, y, marks, width=560, height=320, grid=False)], captions, seconds=1.5)
