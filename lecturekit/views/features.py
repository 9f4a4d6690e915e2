"""What different features let a model see, and what they cost to store."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.base import clone

from lecturekit.models.logistic import sigmoid
from lecturekit.models.matrices import with_bias
from lecturekit.scene import Axis, Lines, Panel, PerFrame, Points, Scene, Text, class_styles
from lecturekit.scene.marks import Mark
from lecturekit.views import kit
from lecturekit.views._parts.common import spread
from lecturekit.views.words import counted, number, probability, shortened

_MOST_FRAMES = 40
_TEXTS_DRAWN, _MOST_DOTS = 30, 1500
_UNITS = {"GB": 1e9, "MB": 1e6, "kB": 1e3, "bytes": 1}


def coding_scene(model: Any, codings: Mapping[str, Any], names: Sequence[str], y: Any) -> Scene:
    """Train a LogisticRegression on each {title: X}, whose rows are the same few named examples."""
    classes, codes = np.unique(y, return_inverse=True)
    runs = [
        [sigmoid(with_bias(X) @ step.w) for step in clone(model).steps(X, y)]
        for X in codings.values()
    ]
    epochs = spread(0, max(map(len, runs)) - 1, _MOST_FRAMES + 1)
    runs = [[run[min(epoch, len(run) - 1)] for epoch in epochs] for run in runs]

    styles = np.array(class_styles(classes))
    down = np.arange(len(names))
    x_axis = Axis(-0.05, 1.05, f"bars: predicted P({classes[1]})", ticks=[0, 0.25, 0.5, 0.75, 1])
    guides = [
        Lines([(0.5, -0.5), (0.5, len(names))], color="muted", width=1.5, dashed=True),
        Points(np.c_[codes, down], color=styles[codes], shape=styles[codes], size=7),
        Text([(-0.03, -0.8)], [f"true: {classes[0]}"], align="left", color=styles[0], size=13),
        Text([(1.03, -0.8)], [f"true: {classes[1]}"], align="right", color=styles[1], size=13),
    ]
    panels = []
    for (title, X), run in zip(codings.items(), runs):
        coded = [f"{name} → {_code(row)}" for name, row in zip(names, np.asarray(X))]
        y_axis = replace(kit.row_axis(coded), high=-1.3)  # room for the two headings
        bars = kit.bars(run, thickness=0.5, opacity=0.5)
        panels.append(Panel(x_axis, y_axis, [*bars, *guides], title=title, height=300, grid=False))
    captions = [
        f"After {counted(epoch, 'step')} of gradient descent: "
        + "; ".join(
            f"{title} gets {np.sum((p > 0.5) == codes)} of {len(codes)} right"
            for title, p in zip(codings, predictions)
        )
        + "."
        for epoch, *predictions in zip(epochs, *runs)
    ]
    return Scene(panels, captions)


def _code(row: np.ndarray) -> str:
    return shortened(" ".join(map(number, row)), 11)


def guess_scene(text: str, models: Mapping[str, Any]) -> Scene:
    """Feed a text, letter by letter, to each {title: fitted pipeline of vectorizer and model}."""
    starts = [text[:length] for length in spread(0, len(text), _MOST_FRAMES + 1)]
    scale = Axis(0, 1.15, "probability", ticks=[0, 0.25, 0.5, 0.75, 1])
    panels, guesses = [], []
    for title, model in models.items():
        X = model[:-1].transform(starts)
        P = model[-1].predict_proba(X)
        known = (X != 0).sum(axis=1).ravel()
        bars = kit.bars(P, _unless_tiny, color=class_styles(model.classes_))
        panels.append(
            Panel(scale, kit.row_axis(model.classes_), bars, title=title, height=320, grid=False)
        )
        guesses.append(
            [
                f"{title}, {counted(count, 'known feature')}: {model.classes_[p.argmax()]}"
                for p, count in zip(P, known)
            ]
        )
    captions = [
        f"{_quoted(start) if start else 'No text yet'}. With {'. With '.join(said)}."
        for start, *said in zip(starts, *guesses)
    ]
    return Scene(panels, captions, start=-1, columns=2, seconds=0.5)


def _unless_tiny(p: float) -> str:
    return probability(p) if p >= 0.01 else ""


def _quoted(text: str) -> str:
    return f"“{text}”" if len(text) <= 40 else f"“…{text[-39:]}”"


def memory_scene(X: Any) -> Scene:
    """Keep more and more columns of a table of counts, commonest first, and compare storage."""
    X = sparse.csr_array(X)
    m, n = X.shape
    filled = np.bincount(X.indices, minlength=n)
    order = np.argsort(-filled, kind="stable")
    widths = np.unique(np.geomspace(min(10, n), n, 30).round().astype(int))
    stored = np.cumsum(filled[order])[widths - 1]
    dense = 1.0 * m * widths * X.data.itemsize
    packed = stored * (X.data.itemsize + X.indices.itemsize) + X.indptr.nbytes

    rows, columns = (a[:_MOST_DOTS] for a in X[:_TEXTS_DRAWN][:, order].nonzero())
    dots = PerFrame(np.c_[(columns + 0.5) / width, rows + 1][columns < width] for width in widths)
    table = Panel(
        Axis(0, 1, "columns, from common to rare", ticks=[]),
        Axis(_TEXTS_DRAWN + 1, 0, "text", ticks=[1, 10, 20, 30]),
        [Points(dots, shape="square", size=2.6, glide=False)],
        title=PerFrame(f"Cells that are not 0, in {counted(w, 'column')}" for w in widths),
    )
    captions = [
        f"{m:,} texts × {counted(width, 'column')}, and {1 - count / (m * width):.2%} of the cells "
        f"are 0. Dense: {_size(full)}. Sparse: {_size(small)}."
        for width, count, full, small in zip(widths, stored, dense, packed)
    ]
    return Scene([table, _memory_panel(widths, dense, packed)], captions, seconds=0.3)


def _memory_panel(widths: np.ndarray, dense: np.ndarray, packed: np.ndarray) -> Panel:
    marks: list[Mark] = []
    for name, sizes, color, lift in [("dense", dense, "bad", 14), ("sparse", packed, "good", -16)]:
        table = {"columns": widths, f"bytes, {name}": sizes}
        heads = PerFrame(np.c_[widths, sizes])
        marks += kit.curve(widths, sizes, color=color, dashed=name == "dense", numbers=table)
        marks.append(Text(heads, name, color=color, offset=(0, lift), bold=True, glide=False))
    low = min(1e4, dense[0] / 4, packed[0] / 4)
    high = max(1e11, 4 * dense[-1])
    x = Axis(min(4, widths[0] / 2), max(1e6, 3 * widths[-1]), "columns", log=True)
    y = Axis(low, high, log=True, ticks={10.0**p: _size(10.0**p) for p in range(1, 14)})
    return Panel(x, y, marks, title="Memory")


def _size(count: float) -> str:
    unit = next(unit for unit, size in _UNITS.items() if count >= size)
    return f"{float(f'{count / _UNITS[unit]:.3g}'):,g} {unit}"
