"""A prompted model: its label words' probabilities, a threshold on them, and its rivals."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from lecturekit.scene import Axis, Bars, Lines, Panel, Scene, Text
from lecturekit.views import kit
from lecturekit.views._parts.page import page_panel
from lecturekit.views.kit.arithmetic import calculations

_BINS = 25


def answers_scene(prompt: str, words: Sequence[str], texts: Any, probabilities: Any) -> Scene:
    """Show a text in its prompt on each frame, and the probabilities of the two label words."""
    P = np.asarray(probabilities, dtype=float)
    if P.shape != (len(texts), 2) or len(words) != 2:
        raise ValueError("Give two label words, and their two probabilities for each text.")
    page = page_panel([prompt.replace("{text}", text) for text in texts], "The model reads", 13)
    shares = np.c_[P, (1 - P.sum(axis=1)).clip(0)]
    bars = kit.bars(shares, kit.probability, horizontal=False, color=[0, 1, "faint"])
    names = kit.column_axis([*(f"“{word}”" for word in words), "all others"], "its next token")
    ratios = calculations("{1} / ({0} + {1})", lambda a, b: b / (a + b), *P.T, digits=[3, 3, 2])
    captions = [
        f"Of the two label words, “{words[1]}” has the share {ratio} ≈ "
        f"{kit.probability(b / (a + b))}. So the answer is “{words[int(b > a)]}”."
        for (a, b), ratio in zip(P, ratios)
    ]
    return Scene(
        [page, Panel(names, Axis(0, 1.1, "probability"), bars, width=380)], captions, seconds=2.5
    )


def cut_scene(is_positive: Any, p: Any) -> Scene:
    """Raise a threshold through the probabilities of two classes' texts. It opens on one half."""
    y, p = np.asarray(is_positive, dtype=bool), np.asarray(p, dtype=float)
    cuts, edges = np.linspace(0, 1, 2 * _BINS + 1), np.linspace(0, 1, _BINS + 1)
    counts = [np.histogram(p[y == c], edges)[0] for c in (False, True)]
    height = Axis(0, 1.1 * np.max(counts), "reviews")
    bars = [
        Bars(
            edges[:-1] + (0.28 + 0.44 * c) / _BINS, own, thickness=0.44 / _BINS, color=c, label=name
        )
        for c, (name, own) in enumerate(zip(["negative", "positive"], counts))
    ]
    for bar, own in zip(bars, counts):
        bar.numbers = {"share from": edges[:-1], "to": edges[1:], "reviews": own}
    x = Axis(-0.02, 1.02, "share of the positive label word")
    pile = Panel(x, height, [*bars, kit.cursor(cuts, height, color="ink", width=2)], width=520)
    accuracies = [np.mean((p > cut) == y) for cut in cuts]
    scale = Axis(min(0.45, *accuracies), 1, "accuracy")
    curve = Panel(
        Axis(-0.02, 1.02, "threshold"), scale, kit.curve(cuts, accuracies, grows=False), width=360
    )
    captions = [
        f"At the threshold {cut:.2f}, {np.mean(p > cut):.0%} of the reviews are called positive, "
        f"and the accuracy is {accuracy:.3f}."
        for cut, accuracy in zip(cuts, accuracies)
    ]
    return Scene([pile, curve], captions, start=_BINS, seconds=0.2)


def crossing_scene(sizes: Sequence[int], curves: Mapping[str, Any], level: float) -> Scene:
    """Draw learning curves, an accuracy for each size, toward the level of a prompt."""
    x = Axis(0.8 * sizes[0], 1.25 * sizes[-1], "labeled reviews", ticks=sizes, log=True)
    y = Axis(min(0.5, *(min(own) for own in curves.values())), 1, "test accuracy")
    marks = [
        Lines([(x.low, level), (x.high, level)], color="muted", width=1.5, dashed=True),
        Text(
            (sizes[0], level),
            f"prompt, with no training: {level:.3f}",
            color="muted",
            align="left",
            offset=(0, 11),
        ),
    ]
    marks[0].numbers = {"test accuracy of the prompt": level}
    for c, (name, own) in enumerate(curves.items()):
        marks += kit.curve(sizes, own, color=c, shape=c, label=name)
    captions = [
        f"With {size:,} labels: "
        f"{kit.listed(f'{name} {own[i]:.3f}' for name, own in curves.items())}."
        for i, size in enumerate(sizes)
    ]
    return Scene([Panel(x, y, marks, width=680)], captions, seconds=1.2)
