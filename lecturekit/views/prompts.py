"""A prompted model: its label words' probabilities, a threshold on them, and its rivals."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from lecturekit.scene import Arrows, Axis, Bars, Lines, Panel, PerFrame, Scene, Text
from lecturekit.scene.marks import Mark
from lecturekit.views import kit
from lecturekit.views._parts.diagram import box
from lecturekit.views._parts.page import page_panel
from lecturekit.views.kit.arithmetic import calculations

_BINS = 25


def answers_scene(
    prompt: str, words: Sequence[str], texts: Any, probabilities: Any, is_positive: Any = None
) -> Scene:
    """Show a text in its prompt on each frame, and the probabilities of the two label words.

    `is_positive` says for each text whether the second word is the right one.
    """
    P = np.asarray(probabilities, dtype=float)
    if P.shape != (len(texts), 2) or len(words) != 2:
        raise ValueError("Give two label words, and their two probabilities for each text.")
    filled = [prompt.replace("{text}", text) for text in texts]
    page = page_panel(filled, "The model reads", 13)
    shares = np.c_[P, (1 - P.sum(axis=1)).clip(0)]
    bars = kit.bars(shares, kit.probability, horizontal=False, color=[0, 1, "faint"])
    names = kit.column_axis([*(f"“{word}”" for word in words), "all others"], "its next token")
    ratios = calculations("{1} / ({0} + {1})", lambda a, b: b / (a + b), *P.T, digits=[3, 3, 2])
    captions = [
        f"The answer is “{words[int(b > a)]}”. Of the two label words, “{words[1]}” has the share "
        f"{ratio} ≈ {kit.probability(b / (a + b))}."
        for (a, b), ratio in zip(P, ratios)
    ]
    if is_positive is not None:
        y = np.asarray(is_positive, dtype=int)
        is_right = (P[:, 1] > P[:, 0]) == y
        captions = [
            f"{'Right' if right else 'Wrong'}. {caption}"
            for right, caption in zip(is_right, captions)
        ]
        spots = PerFrame((c, 1.18) for c in y)
        colors = PerFrame(y.tolist())
        bars.append(Text(spots, "true label ▼", color=colors, bold=True, glide=False))
    scale = Axis(0, 1.26, "probability", ticks=[0, 0.5, 1])
    return Scene([page, Panel(names, scale, bars, width=380, grid=False)], captions, seconds=2.5)


def ways_scene() -> Scene:
    """Draw the three ways to use a pretrained model, with the parts that our labels train."""
    ways = {  # The input, and then each part's name and whether it is trained.
        "Prompting": ("review in a prompt", ("language model", False), ("two label words", False)),
        "Frozen encoder": ("review", ("encoder", False), ("logistic regression", True)),
        "Fine-tuning": ("review", ("encoder", True), ("new last layer", True)),
    }
    captions = [
        "Prompting: no weight is trained. We read off the probabilities of two words.",
        "A frozen encoder turns each review into a vector. Only a small model on top is trained.",
        "Fine-tuning: the errors flow back through the encoder too, so every weight is trained.",
    ]
    panels = []
    for turn, (title, (text, body, top)) in enumerate(ways.items()):
        marks: list[Mark] = [
            Text([(130, 10), (130, 262)], [text, "positive or negative?"], size=15),
            Arrows([[(130, y), (130, y + 22)] for y in (24, 152, 226)], color="muted"),
        ]
        for (name, is_trained), y, height in [(body, 99, 102), (top, 200, 48)]:
            color, state = ("accent", "trained") if is_trained else ("muted", "left as it is")
            shade = PerFrame(0.3 if frame == turn else 0.08 for frame in range(len(ways)))
            marks += box((130, y), 190, height, "", color, shade)
            numbers = {"part": [name], "weights": [state]}
            marks.append(Text((130, y + 9), name, size=15, numbers=numbers))
            marks.append(Text((130, y - 10), state, color=color, bold=is_trained))
        x, y_axis = Axis(0, 260), Axis(-6, 280)
        panels.append(Panel(x, y_axis, marks, title=title, width=290, height=310, axes=False))
    return Scene(panels, captions, seconds=3, colors={"trained": "accent"})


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
    threshold = kit.cursor(cuts, height, color="ink", width=2)
    pile = Panel(x, height, [*bars, threshold], width=520, grid=False)
    accuracies = [np.mean((p > cut) == y) for cut in cuts]
    scale = Axis(min(0.45, *accuracies), 1, "accuracy")
    curve = kit.progress_panel(cuts, accuracies, Axis(-0.02, 1.02, "threshold"), scale)
    captions = [
        f"At the threshold {cut:.2f}, {np.mean(p > cut):.0%} of the reviews are called positive, "
        f"and the accuracy is {accuracy:.3f}."
        for cut, accuracy in zip(cuts, accuracies)
    ]
    return Scene([pile, curve], captions, start=_BINS, seconds=0.2)


def crossing_scene(sizes: Sequence[int], curves: Mapping[str, Any], level: float) -> Scene:
    """Draw learning curves, an accuracy for each size, toward the level of a prompt."""
    x = Axis(0.8 * sizes[0], 2.8 * sizes[-1], "labeled reviews", ticks=sizes, log=True)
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
        marks += kit.curve(sizes, own, color=c, shape=c, label=name, label_at="right")
    captions = [
        f"With {size:,} labels: "
        f"{kit.listed(f'{name} {own[i]:.3f}' for name, own in curves.items())}."
        for i, size in enumerate(sizes)
    ]
    return Scene([Panel(x, y, marks, width=680)], captions, seconds=1.2)
