"""Bayes' rule, found by counting the same messages in two orders."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from lecturekit.features import tokenize
from lecturekit.scene import Axis, Panel, PerFrame, Points, Scene, Text, class_styles
from lecturekit.scene.marks import Mark
from lecturekit.views.words import shortened

_MOST_TEXTS = 300
_BLOCK, _GAP = 14, 2  # in markers: the width of one class, and the room between groups
_HEIGHT = 380


def bayes_rule_scene(texts: Iterable[str], labels: Any, word: str, *, positive: Any) -> Scene:
    """Count the texts of one class that hold a word: first by class, then by word."""
    has_word = np.array([word.lower() in tokenize(text) for text in texts])
    labels = np.asarray(labels)
    classes = np.unique(labels).tolist()
    if len(labels) != len(has_word) or len(labels) > _MOST_TEXTS:
        raise ValueError(f"Give at most {_MOST_TEXTS} texts, and one label for each.")
    if len(classes) != 2 or positive not in classes:
        raise ValueError(f"This view needs two classes, with positive={positive!r} among them.")
    if not has_word.any():
        raise ValueError(f"No text holds “{word}”, so there is nothing to count. Try another word.")
    in_class = labels == positive
    both = (labels == positive) & has_word
    everyone = np.ones(len(labels), dtype=bool)

    c = str(positive)
    x = f"“{word}”"
    m, m_c, m_x, m_both = (int(group.sum()) for group in (everyone, in_class, has_word, both))
    prior = f"{m_c}/{m}"
    likelihood = f"{m_both}/{m_c}"
    share = f"{m_x}/{m}"
    posterior = f"{m_both}/{m_x}"
    joint = f"{m_both}/{m}"
    # Each step: whether the classes stand apart, whether the word does, who is lit, the new line.
    steps = [
        (False, False, everyone, ""),
        (True, False, in_class, f"P({c}) = {prior}"),
        (True, True, in_class, f"P({x} | {c}) = {likelihood}"),
        (True, True, both, f"P({c}, {x}) = {prior} · {likelihood} = {joint}"),
        (False, True, has_word, f"P({x}) = {share}"),
        (True, True, has_word, f"P({c} | {x}) = {posterior}"),
        (True, True, both, f"P({c}, {x}) = {share} · {posterior} = {joint}"),
        (True, True, both, f"P({c} | {x}) =\nP({c}) · P({x} | {c}) / P({x})"),
    ]
    captions = [
        f"{m} messages. How many are {c} and also hold {x}? We count them in two ways.",
        f"First sort by class: {m_c} of the {m} are {c}.",
        f"Look only at those {m_c}: {x} is in {m_both} of them.",
        f"So the share of all messages that are both is {prior} · {likelihood} = {joint}.",
        f"Start again, and sort by the word: it is in {m_x} of the {m}.",
        f"Look only at those {m_x}: the class is {c} for {m_both} of them.",
        f"These are the same messages as before: {share} · {posterior} = {joint}.",
        f"The two products are equal. Divide both by P({x}): "
        f"({prior} · {likelihood}) / ({share}) = {posterior} = {m_both / m_x:.2f}.",
    ]
    places = np.array([_places(in_class, has_word, *step[:2]) for step in steps])
    opacity = np.where([step[2] for step in steps], 1, 0.2)
    marks: list[Mark] = []
    for name, style in zip(classes, class_styles(classes)):
        for present, label in [(True, f"{name} with {x}"), (False, f"{name} without")]:
            own = (labels == name) & (has_word == present)
            look: dict[str, Any] = {"color": style, "shape": style, "size": 4.5, "label": label}
            look["label_at"] = "nowhere"
            xy, lit = PerFrame(places[:, own]), PerFrame(opacity[:, own])
            marks.append(Points(xy, hollow=not present, opacity=lit, **look))
            marks[-1].numbers = {"messages": own.sum()}
    marks += _headings(classes, positive, word)
    across = Axis(-1, 2 * _BLOCK + _GAP)
    down = Axis(places[..., 1].max() + 1, -3)
    crowd = Panel(across, down, marks, axes=False, width=500, height=_HEIGHT)
    return Scene([crowd, _working([step[3] for step in steps])], captions, seconds=2.5)


def _headings(classes: list[Any], positive: Any, word: str) -> list[Mark]:
    """Return each class's name over the side that it is sorted to, and what a full marker means."""
    marks: list[Mark] = [Text((_BLOCK + 0.5, -2.6), f"filled: holds “{shortened(word, 20)}”")]
    for name, style in zip(classes, class_styles(classes)):
        left = _BLOCK + _GAP if name == positive else 0
        marks.append(Points((left, -1.3), color=style, shape=style, size=4.5))
        look: dict[str, Any] = {"color": style, "bold": True, "align": "left", "offset": (12, 0)}
        marks.append(Text((left, -1.3), shortened(str(name), 20), **look))
    return marks


def _places(in_class: np.ndarray, has_word: np.ndarray, by_class: bool, by_word: bool) -> Any:
    """Return each marker's spot. Sorting puts the class on the right, and the word on top."""
    right = in_class & by_class
    below = ~has_word & by_word
    width = _BLOCK if by_class else 2 * _BLOCK + _GAP
    places = np.zeros((len(in_class), 2))
    top = 0
    for band in (~below, below):
        for side, left in [(~right, 0), (right, _BLOCK + _GAP)]:
            rows, columns = np.divmod(np.arange(np.sum(band & side)), width)
            places[band & side] = np.c_[left + columns, top + rows]
        top = places[:, 1].max() + _GAP
    return places


def _working(lines: list[str]) -> Panel:
    """Return the equations, one more on each frame, under three headings."""
    headings = {1: "Class first", 4: "Word first", 7: "Bayes' rule"}
    marks = []
    row = 0.0
    for step, line in enumerate(lines[1:], start=1):
        look: dict[str, Any] = {"align": "left", "size": 15}
        look["visible"] = PerFrame(frame >= step for frame in range(len(lines)))
        if step in headings:
            marks.append(Text((0, row + 0.5), headings[step], bold=True, **look))
            row += 1.5
        color = PerFrame("accent" if frame == step else "ink" for frame in range(len(lines)))
        for part in line.split("\n"):
            marks.append(Text((0, row), part, color=color, numbers=True, **look))
            row += 1
    return Panel(Axis(-0.02, 1), Axis(row, 0), marks, axes=False, width=380, height=_HEIGHT)
