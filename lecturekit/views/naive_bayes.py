"""What naive Bayes learns: a table of counts, or a bell curve for each class."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.base import clone

from lecturekit.features import CountVectorizer
from lecturekit.scene import Axis, Bars, Lines, Panel, PerFrame, Points, Scene, Text, class_styles
from lecturekit.scene.marks import Mark
from lecturekit.views import kit
from lecturekit.views._parts.common import along
from lecturekit.views.kit.arithmetic import calculations
from lecturekit.views.words import counted, listed, number, probability, shortened

_MOST_TEXTS, _MOST_WORDS = 12, 20


def counting_scene(model: Any, texts: Sequence[str], labels: Sequence[Any]) -> Scene:
    """Fill a MultinomialNB's table one text at a time, for a few short texts in two classes."""
    texts = list(texts)
    vectorizer = CountVectorizer()
    X = vectorizer.fit_transform(texts).toarray()
    classes = clone(model).fit(X, labels).classes_
    words = vectorizer.get_feature_names_out()
    if len(classes) != 2 or len(texts) > _MOST_TEXTS or len(words) > _MOST_WORDS:
        raise ValueError(
            f"The table has room for two classes, {_MOST_TEXTS} texts and {_MOST_WORDS} different "
            "words. Use fewer."
        )
    codes = np.searchsorted(classes, labels)
    styles = np.array(class_styles(classes))
    added = np.zeros((len(texts) + 1, 2, len(words)), dtype=int)  # frame, class, word
    added[np.arange(1, len(texts) + 1), codes] = X
    height = 110 + 27 * max(len(words), len(texts) + 1)

    panels = [_texts_panel(texts, classes[codes], styles[codes], height)]
    for c, name in enumerate(classes):
        seen = np.cumsum(np.r_[0, codes == c])
        titles = PerFrame(f"{name}: {counted(count, 'message')}" for count in seen)
        panels.append(_class_panel(added[:, c], words, model.alpha, styles[c], titles, height))
    totals = added.cumsum(axis=0).sum(axis=2)
    captions = ["No message has been read yet."]
    for i, c in enumerate(codes):
        captions.append(
            f"Counting {listed(f'“{word}”' for word in words[X[i] > 0])} brings {classes[c]} to "
            f"{totals[i, c]} + {X[i].sum()} = {counted(totals[i + 1, c], 'token')}."
        )
    return Scene(panels, captions, seconds=1.5)


def _texts_panel(texts: list[str], labels: Any, styles: np.ndarray, height: float) -> Panel:
    down = -np.arange(len(texts))
    frames = range(len(texts) + 1)
    opacity = PerFrame(np.where(-down < frame, 1, 0.4) for frame in frames)
    current = PerFrame(1.0 * (-down == frame - 1) for frame in frames)
    at = np.c_[np.full(len(texts), 0.13), down]
    lines = [shortened(text, 26) for text in texts]
    marks = [
        Bars(down, np.ones(len(texts)), horizontal=True, color="faint", opacity=current),
        Points(at - (0.07, 0), color=styles, shape=styles, opacity=opacity),
        Text(at, lines, align="left", offset=(0, 7), opacity=opacity),
        Text(at, list(map(str, labels)), align="left", offset=(0, -9), color=styles, size=12),
    ]
    y = Axis(0.5 - max(len(texts), 6), 0.5)
    return Panel(Axis(0, 1), y, marks, title="messages", width=250, height=height, axes=False)


def _class_panel(
    added: np.ndarray, words: Any, alpha: float, style: int, titles: PerFrame, height: float
) -> Panel:
    """Return one class's fractions, as they stand after each text."""
    tops = added.cumsum(axis=0) + alpha
    bottoms = tops.sum(axis=1)
    shares = tops / np.where(bottoms, bottoms, 1)[:, None]
    fractions = [
        [f"{number(top)}/{number(bottom)}" if bottom else "" for top in row]
        for row, bottom in zip(tops, bottoms)
    ]
    fresh = PerFrame(np.where(added > 0, 1, 0.5))
    bars, labels = kit.bars(shares, fractions, text_limit=0.75, color=style, opacity=fresh)
    bars.numbers = {
        "word": words,
        "count + α": PerFrame(tops),
        "out of": PerFrame(bottoms),
        "P(word | class)": PerFrame(np.where(bottoms[:, None], shares, np.nan)),
    }
    labels.color = PerFrame(np.where(tops > 0, "ink", "bad").tolist())
    x = Axis(0, 1, "P(word | class)", ticks=[0, 0.5, 1])
    return Panel(
        x, kit.row_axis(words), [bars, labels], title=titles, width=315, height=height, grid=False
    )


def bell_scene(model: Any, X: Any, y: Any) -> Scene:
    """Fit a GaussianNB to one feature, and sweep a new example across its bell curves."""
    name = str(getattr(X, "columns", ["x"])[0])
    X, y = np.asarray(X), np.asarray(y)
    model = clone(model).fit(X, y)
    if X.shape[1] != 1:
        raise ValueError(f'X has {X.shape[1]} features. Choose one, as in table[["name"]].')
    x_axis = Axis.around(X, name)
    xs = along(x_axis, 181)
    logs = model.predict_joint_log_proba(xs[:, None])
    joint = 100 * np.exp(logs - logs.max())  # only the proportions matter
    posterior = model.predict_proba(xs[:, None])
    stops = range(3, len(xs) - 1, 3)
    styles = class_styles(model.classes_)

    def curves(heights: np.ndarray, quantity: str, is_named: bool = False) -> list[Mark]:
        marks: list[Mark] = [
            Lines(PerFrame([(xs[i], 0), (xs[i], 2 * heights.max())] for i in stops), width=1)
        ]
        marks[0].numbers = {
            name: PerFrame(xs[stops]),
            "class": model.classes_,
            quantity: PerFrame(heights[stops]),
        }
        for column, style, label in zip(heights.T, styles, model.classes_):
            spots = PerFrame((xs[i], column[i]) for i in stops)
            line = Lines(np.c_[xs, column], color=style, width=2.5)
            if is_named:
                line.label = str(label)
                line.label_at = (xs[column.argmax()], column.max() + 0.07 * heights.max())
            marks.append(line)
            tags = np.c_[xs, column][6 + 4 * style :: 12]  # tells the curves apart without color
            marks.append(Points(tags, color=style, shape=style, size=3.5))
            marks.append(Points(spots, color=style, shape=style, size=6))
        return marks

    codes = np.searchsorted(model.classes_, y)
    own = np.array(styles)[codes]
    rug = Points(np.c_[X, -6 * (codes + 1)], color=own, shape=own, size=3, opacity=0.6)
    heights = Axis(-6 * (len(styles) + 1), 115, "height (top = 100)", ticks=[0, 50, 100])
    shares = Axis(-0.05, 1.08, ticks=[0, 0.5, 1])
    panels = [
        Panel(
            x_axis,
            heights,
            [rug, *curves(joint, heights.label, is_named=True)],
            title="prior × bell curve",
        ),
        Panel(x_axis, shares, curves(posterior, "probability"), title="P(class | x)"),
    ]
    best = posterior[stops].argmax(axis=1)
    terms = [f"{{0[{c}]}}" for c in range(len(styles))]
    heights_at = np.where(posterior < 1e-12, 0, joint)[stops]
    ratios = np.empty(len(stops), dtype=object)
    for c in np.unique(best):
        ratios[best == c] = calculations(
            f"{terms[c]} / ({' + '.join(terms)})",
            lambda own: own.max(axis=-1) / own.sum(axis=-1),
            heights_at[best == c],
        )
    captions = [
        f"At {number(xs[i], 1)}: the highest curve is that of {model.classes_[c]}. "
        f"P({model.classes_[c]}) ≈ {text} ≈ {probability(posterior[i, c])}."
        for i, c, text in zip(stops, best, ratios)
    ]
    return Scene(panels, captions, start=len(stops) // 2, seconds=0.15)
