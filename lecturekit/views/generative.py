"""Generative against discriminative models: what each learns, and what follows from it."""

import textwrap
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from lecturekit.models.naive_bayes import MultinomialNB
from lecturekit.scene import Axis, Bars, Panel, PerFrame, Points, Scene, Text, class_styles
from lecturekit.scene.marks import Mark
from lecturekit.views import kit
from lecturekit.views.kit.arithmetic import calculations
from lecturekit.views.kit.frames import revealed
from lecturekit.views.words import counted, listed, number, probability

_ROWS = 10
_LONGEST_SAMPLE = 40
_LOOKS: list[dict[str, Any]] = [
    {"color": "accent", "shape": "diamond"},
    {"color": "ink", "shape": "square", "dashed": True},
]


def sample_scene(
    model: MultinomialNB, vectorizer: Any, label: Any, length: int, random_state: Any = None
) -> Scene:
    """Show a fitted model writing a text of one class, a word on each frame."""
    if not 1 <= length <= _LONGEST_SAMPLE:
        raise ValueError(f"There is room for 1 to {_LONGEST_SAMPLE} words, not {length}.")
    drawn = model.sample(label, length, random_state)
    c = model.classes_.tolist().index(label)
    vocabulary = vectorizer.get_feature_names_out()
    p = np.exp(model.feature_log_prob_[c])
    style = class_styles(model.classes_)[c]

    common = np.argsort(-p, kind="stable")[:_ROWS].tolist()
    rows = [common.index(j) if j in common else _ROWS + 0.5 for j in drawn]
    x = Axis(0, 1.3 * np.exp(model.feature_log_prob_.max()), f"P(word | {label})")
    ticks = dict(enumerate(vocabulary[common])) | {_ROWS + 0.5: "(rarer)"}
    places, lengths = PerFrame(rows), PerFrame(p[drawn])
    pointers = PerFrame(f"← {word}" for word in vocabulary[drawn])
    tips = PerFrame(zip(lengths, rows))
    marks = [
        *kit.bars(p[common], color=style, opacity=0.3),
        Bars(places, lengths, horizontal=True, thickness=0.7, color=style, glide=False),
        Text(tips, pointers, align="left", offset=(6, 0), bold=True, glide=False),
    ]
    marks[-1].numbers = {"word drawn": PerFrame(vocabulary[drawn]), x.label: lengths}
    y = Axis(_ROWS + 1.2, -0.7, ticks=ticks)
    bag = Panel(x, y, marks, title=f"The commonest of {len(p):,} words")

    words = [str(word) for word in vocabulary[drawn]]
    pages = [textwrap.wrap(" ".join(words[: n + 1]), 34) for n in range(length)]
    height = max(len(pages[-1]), 7)
    filled = PerFrame(page + [""] * (height - len(page)) for page in pages)
    lines = Text(
        [(0.08, -row) for row in range(height)], filled, size=19, align="left", numbers=True
    )
    title = f"A {label} text of {counted(length, 'word')}"
    page = Panel(Axis(0, 1), Axis(-height - 0.5, 0.7), [lines], title=title, axes=False)

    logs = np.cumsum([model.class_log_prior_[c], *np.log(p[drawn])])
    totals = calculations("{} − {} ≈ {}", np.subtract, logs[:-1], -np.log(p[drawn]))
    captions = [
        f"Word {n + 1} is “{word}”, with a chance of 1 in {1 / p[j]:,.0f}. So far, "
        f"log P({label}, text) = {total}."
        for n, (word, j, total) in enumerate(zip(words, drawn, totals))
    ]
    return Scene([bag, page], captions, seconds=0.9)


def focus_scene(corpora: Mapping[str, Iterable[str]], vectorizer: Any, model: Any) -> Scene:
    """Set the first of {class: texts} against each of the others, one on each frame.

    Its likeliest words are shown beside the largest weights of a copy of the linear `model`.
    """
    if len(corpora) < 2:
        raise ValueError("Give at least two classes, as in {name: texts, other name: texts}.")
    name, *rivals = corpora
    texts, classes = zip(*((text, c) for c, own in enumerate(corpora.values()) for text in own))
    vectorizer = clone(vectorizer)
    counts = vectorizer.fit_transform(texts)
    vocabulary = vectorizer.get_feature_names_out()
    if len(vocabulary) < _ROWS:
        raise ValueError(f"This view shows {_ROWS} words. Give texts with more words in them.")
    likeliest = []
    heaviest = []
    captions = []
    for c, rival in enumerate(rivals, start=1):
        rows = np.isin(classes, [0, c])
        X = counts[rows]
        y = np.equal(classes, 0)[rows]
        p = pd.Series(np.exp(MultinomialNB().fit(X, y).feature_log_prob_[1]), vocabulary)
        w = pd.Series(clone(model).fit(X, y).coef_[0], vocabulary)
        likeliest.append(p.nlargest(_ROWS))
        heaviest.append(pd.concat([w.nlargest(_ROWS // 2), w.nsmallest(_ROWS // 2)[::-1]]))
        captions.append(
            f"Against {rival}: the strongest sign of {name} is “{w.idxmax()}” "
            f"({number(w.max(), signed=True)}), and of {rival} “{w.idxmin()}” ({number(w.min())})."
        )
    rival_styles = [0, *range(2, len(rivals) + 1)]
    colors = PerFrame(np.where(w > 0, 1, style) for w, style in zip(heaviest, rival_styles))
    titles = PerFrame(f"Discriminative, against {rival}" for rival in rivals)
    top = np.max(likeliest)
    reach = 1.1 * np.abs(heaviest).max()
    panels = [
        _word_bars(likeliest, Axis(-0.2 * top, 1.1 * top, f"P(word | {name})"), 1, "Generative"),
        _word_bars(heaviest, Axis(-reach, reach, f"weight for {name}"), colors, titles),
    ]
    return Scene(panels, captions, seconds=3)


def copies_scene(
    models: Mapping[str, Any], X: pd.DataFrame, y: Any, copied: str, most: int = 20
) -> Scene:
    """Refit two classifiers as one 0/1 column appears 1 to `most` times.

    Each column's weight is how far it moves the log odds. The last panel follows the prediction
    for an example that has every feature.
    """
    if copied not in getattr(X, "columns", ()):
        raise ValueError(f"There is no column {copied!r}. Give a DataFrame and one of its names.")
    _need_two(models)
    others = [name for name in X.columns if name != copied]
    counts = np.arange(1, most + 1)
    weights, chances = np.zeros((2, most, len(others) + most)), np.zeros((2, most))
    for frame, count in enumerate(counts):
        table = X[others + [copied] * count].to_numpy(dtype=float)
        n = table.shape[1]
        for i, model in enumerate(models.values()):
            fit = clone(model).fit(table, y)
            logs = fit.predict_log_proba(np.vstack([np.zeros(n), np.eye(n), np.ones(n)]))
            z = logs[:, 1] - logs[:, 0]
            weights[i, frame, :n] = z[1:-1] - z[0]
            chances[i, frame] = np.exp(logs[-1, 1])

    first = len(others)  # the row of the copied feature
    down = -np.r_[2.0 * np.arange(first), 2 * first + counts - 1]
    ticks = dict(zip(down, map(str, [*others, copied])))
    ticks |= {down[first + count - 1]: f"copy {count}" for count in counts[4::5]}
    reach = 1.15 * np.abs(weights).max() or 1
    across, rows = Axis(-reach, reach, "weight"), Axis(down[-1] - 1, 1, ticks=ticks)
    panels, curves = [], []
    for title, W, p, look in zip(models, weights, chances, _LOOKS):
        bars = Bars(down, PerFrame(W), horizontal=True, color=look["color"], opacity=0.7)
        bars.numbers = {
            "column": PerFrame([*map(str, others), *[copied] * count] for count in counts),
            "weight": PerFrame(own[: first + count] for own, count in zip(W, counts)),
        }
        panels.append(Panel(across, rows, [kit.cursor(0, rows), bars], title=title, width=280))
        curves += kit.curve(counts, p, label=title, label_at="legend", **look)
    x = Axis(0, most + 1, f"columns for “{copied}”")
    scale = Axis(-0.04, 1.04, f"P({fit.classes_[1]})", ticks=[0, 0.5, 1])
    panels.append(Panel(x, scale, curves, title=f"“{' '.join(map(str, X.columns))}”", width=320))
    reports = []
    for title, W, p in zip(models, weights, chances):
        totals = calculations("{} × {:()} ≈ {}", np.multiply, counts, W[:, first], digits=[0, 3, 2])
        reports.append(
            [
                f"{title} says p = {probability(own)} (total weight {total})"
                for total, own in zip(totals, p)
            ]
        )
    captions = [
        f"With {counted(count, 'column')} for “{copied}”, {first_report}, and {second_report}."
        for count, first_report, second_report in zip(counts, *reports)
    ]
    return Scene(panels, captions, seconds=0.6, colors=_colors(models))


def learning_curves_scene(sizes: Sequence[int], accuracies: Mapping[str, Any]) -> Scene:
    """Show two models' accuracies, each with a row per training size and a column per split."""
    _need_two(accuracies)
    tables = [np.asarray(table, dtype=float) for table in accuracies.values()]
    if any(table.ndim != 2 or table.shape != (len(sizes), tables[0].shape[-1]) for table in tables):
        raise ValueError("Each model needs one row for each size, and one column for each split.")
    splits = tables[0].shape[1]
    marks: list[Mark] = []
    opacity = revealed(np.arange(len(sizes)).repeat(splits), len(sizes), 0.3)
    for title, table, look, nudge in zip(accuracies, tables, _LOOKS, [0.95, 1.05]):
        xy = np.c_[nudge * np.repeat(sizes, splits), table.ravel()]
        marks += [Points(xy, size=2.5, opacity=opacity, color=look["color"], shape=look["shape"])]
        marks += kit.curve(sizes, table.mean(axis=1), label=title, label_at="legend", **look)
    x = Axis(min(sizes) / 1.4, max(sizes) * 1.4, "training examples", ticks=list(sizes), log=True)
    panel = Panel(x, Axis.around(tables, "held-out accuracy"), marks, width=640)
    captions = [
        f"With {size:,} examples: "
        + listed(f"{title} {row.mean():.3f}" for title, row in zip(accuracies, rows))
        + f". {_lead(list(accuracies), *rows)}"
        for size, *rows in zip(sizes, *tables)
    ]
    note = "Each small mark is one split."
    return Scene([panel], captions, seconds=1.5, note=note, colors=_colors(accuracies))


def _lead(titles: list[str], first: np.ndarray, second: np.ndarray) -> str:
    """Say which of two models wins more of the splits."""
    wins = [np.sum(first > second), np.sum(second > first)]
    return f"In {max(wins)} of {counted(len(first), 'split')}, {titles[np.argmax(wins)]} is ahead."


def _colors(titles: Iterable[str]) -> dict[str, Any]:
    return {str(title): look["color"] for title, look in zip(titles, _LOOKS)}


def _need_two(models: Mapping[str, Any]) -> None:
    if not isinstance(models, Mapping) or len(models) != 2:
        raise ValueError("This view compares two models. Give a dictionary with two titles.")


def _word_bars(frames: list[pd.Series], x: Axis, color: Any, title: Any) -> Panel:
    """Return a bar for each word of each frame, with the word across the zero line from it."""
    marks = kit.bars(frames, color=color)
    zeros = [(0, row) for row in range(_ROWS)]
    names = PerFrame(words.index for words in frames)
    marks[0].numbers = {"word": names, x.label: PerFrame(frames)}
    sides: list[Any] = [(1, "right"), (-1, "left")]
    for sign, align in sides:
        words = PerFrame([f"“{w}”" if sign * v > 0 else "" for w, v in f.items()] for f in frames)
        marks.append(Text(zeros, words, align=align, offset=(-6 * sign, 0)))
    return Panel(x, Axis(_ROWS - 0.3, -0.7, ticks=[]), marks, title=title)
