"""Sweeps over C. Each view takes `fits`, a dictionary from C to a fitted two-class model."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from sklearn.pipeline import Pipeline

from lecturekit.models.logistic import cross_entropy
from lecturekit.scene import Axis, Lines, Panel, PerFrame, Points, PointSet, Scene, Text
from lecturekit.scene.marks import Mark
from lecturekit.views import kit
from lecturekit.views.words import counted, listed, number

_Fits = Mapping[float, Any]
_Examples = tuple[Any, Any]

_HEIGHT = 320
_MOST_WORDS = 24
_ACROSS_ZERO: Any = [{"align": "left", "offset": (6, 0)}, {"align": "right", "offset": (-6, 0)}]
_COLORS = {"Validation": "accent", "validation": "accent"}
_LOSS = Axis(0, 1.5, "mean cross-entropy", ticks=[0, 0.5, 1, 1.5])


def sweep_scene(fits: _Fits, train: PointSet, validation: _Examples) -> Scene:
    """Show each model's boundary over two features, beside the weights and the two losses."""
    Cs = _values_of_C(fits)
    if train.X.shape[1] != 2:
        raise ValueError("This view needs two features. Use validation_scene for any other number.")
    areas = kit.regions(fits.values(), train, cells=50)
    boundary = kit.data_panel(train, areas, title="Training data", width=320, height=_HEIGHT)

    W = np.array([_weights(fit) for fit in fits.values()])
    heights = np.arcsinh(2 * W)  # even near 0, and like a logarithm far from it
    ticks = {np.arcsinh(2 * w): number(w) for w in (-10, -1, 0, 1, 10)}
    reach = max(np.arcsinh(2 * 40), np.abs(heights).max())
    so_far = PerFrame(range(1, len(Cs) + 1))
    marks = [
        Lines([np.c_[Cs, path] for path in heights.T], upto=so_far, color="muted", width=1),
        Points(PerFrame(np.c_[np.full_like(h, C), h] for C, h in zip(Cs, heights)), size=2.5),
    ]
    marks[-1].numbers = {"C": PerFrame(Cs), "column": np.arange(W.shape[1]), "weight": PerFrame(W)}
    scale = Axis(-reach, reach, "weight (squeezed scale)", ticks=ticks)
    paths = _over_C(Cs, scale, marks, counted(W.shape[1], "weight"), 280)

    losses, accuracies = _measured(fits, (train.X, train.y), validation)
    panels = [boundary, paths, _two_curves(Cs, losses, _LOSS, "Loss", 280, so_far)]
    return Scene(panels, _captions(Cs, losses, accuracies), seconds=0.5, colors=_COLORS)


def validation_scene(fits: _Fits, train: _Examples, validation: _Examples) -> Scene:
    """Show loss and accuracy on both sets, each an (X, y) pair. It opens on the best C."""
    Cs = _values_of_C(fits)
    losses, accuracies = _measured(fits, train, validation)
    scale = Axis(min(0.5, accuracies.min()) - 0.02, 1.02, "accuracy")
    panels = [
        _two_curves(Cs, losses, _LOSS, "Loss", 440),
        _two_curves(Cs, accuracies, scale, "Accuracy", 440),
    ]
    return Scene(
        panels,
        _captions(Cs, losses, accuracies),
        start=losses[1].argmin(),
        seconds=0.6,
        colors=_COLORS,
    )


def words_scene(fits: _Fits, words: Sequence[str], validation: _Examples) -> Scene:
    """Show the weights of the words that last longest, and count the weights that are not 0."""
    Cs = _values_of_C(fits)
    W = np.array([_weights(fit) for fit in fits.values()])
    names = np.asarray(words, dtype=str)
    if W.shape[1] != len(names):
        raise ValueError(
            f"There are {W.shape[1]:,} weights but {len(names):,} words. "
            "Use get_feature_names_out() of the vectorizer that the models were trained with."
        )
    alive = W != 0
    strongest = W[Cs.argmax()]
    shown = np.lexsort((-np.abs(strongest), -alive.sum(axis=0)))[:_MOST_WORDS]
    shown = shown[np.argsort(strongest[shown])]
    rows = np.arange(len(shown))
    side = (strongest[shown] > 0).astype(int)
    marks = kit.bars(W[:, shown], color=side, thickness=0.8)
    marks[0].numbers = {"word": names[shown], "weight": PerFrame(W[:, shown])}
    for c in np.unique(side):
        own = shown[side == c]
        zeros = [(0, row) for row in rows[side == c]]
        opacity = np.where(alive[:, own], 1, 0.25)
        marks.append(Text(zeros, names[own], size=13, opacity=PerFrame(opacity), **_ACROSS_ZERO[c]))
    reach = max(3, 1.05 * np.abs(W[:, shown]).max())
    first, second = next(iter(fits.values())).classes_
    x = Axis(-reach, reach, f"← {first}      weight      {second} →")
    y = Axis(-0.8, len(rows) - 0.2, ticks=[])
    title = f"{len(shown)} of the {len(names):,} words"
    bars = Panel(x, y, marks, width=500, height=440, title=title)

    counts = alive.sum(axis=1)
    marks = kit.curve(Cs, np.log1p(counts), grows=False, color="ink")  # a log scale with room for 0
    marks[0].numbers = {"C": Cs, "weights that are not 0": counts}
    ticks = {np.log1p(count): f"{count:,}" for count in [0, *10 ** np.arange(7)]}
    scale = Axis(-0.2, np.log1p(len(names)) + 0.4, "weights that are not 0", ticks=ticks)
    left = _over_C(Cs, scale, marks, "Words in use", 380, 440)

    captions = []
    for i, (C, accuracy) in enumerate(zip(Cs, _measured(fits, validation)[1][0])):
        gone = [f"“{word}”" for word in names[alive[max(i - 1, 0)] & ~alive[i]]]
        news = listed(gone) if len(gone) <= 5 else counted(len(gone), "word")
        captions.append(
            f"C = {_short(C)}: {counted(counts[i], 'word')} in use, validation accuracy "
            f"{accuracy:.3f}." + (f" Just set to 0: {news}." if gone else "")
        )
    return Scene([bars, left], captions, seconds=0.7)


def _values_of_C(fits: _Fits) -> np.ndarray:
    Cs = np.array(list(fits), dtype=float)
    if len(Cs) < 2 or not (np.isfinite(Cs) & (Cs > 0)).all():
        raise ValueError("A sweep needs models for two or more values of C, finite and above 0.")
    if any(len(getattr(fit, "classes_", ())) != 2 for fit in fits.values()):
        raise ValueError("Each model must be fitted to two classes. Call fit(X, y) on it first.")
    return Cs


def _weights(fit: Any) -> np.ndarray:
    return np.ravel((fit[-1] if isinstance(fit, Pipeline) else fit).coef_)


def _measured(fits: _Fits, *sets: _Examples) -> tuple[np.ndarray, np.ndarray]:
    """Return the losses and the accuracies, each with a row per set and a column per model."""
    classes = next(iter(fits.values())).classes_
    losses, accuracies = [], []
    for X, y in sets:
        if not set(np.ravel(y).tolist()) <= set(classes.tolist()):
            raise ValueError(f"The labels must be those that the models know: {listed(classes)}.")
        Z = np.array([fit.decision_function(X) for fit in fits.values()])
        truth = np.ravel(y) == classes[1]
        losses.append(cross_entropy(Z, truth).mean(axis=1))
        accuracies.append(((Z > 0) == truth).mean(axis=1))
    return np.array(losses), np.array(accuracies)


def _over_C(
    Cs: np.ndarray,
    y: Axis,
    marks: Sequence[Mark],
    title: str,
    width: float,
    height: float = _HEIGHT,
) -> Panel:
    """Return a panel with C along it, and an upright line at each frame's C."""
    x = Axis(Cs.min() / 1.3, Cs.max() * 1.3, "C (a weaker penalty →)", log=True)
    return Panel(x, y, [kit.cursor(Cs, y), *marks], title=title, width=width, height=height)


def _two_curves(
    Cs: np.ndarray,
    values: np.ndarray,
    y: Axis,
    title: str,
    width: float,
    upto: PerFrame | None = None,
) -> Panel:
    train, validation = (np.c_[Cs, row] for row in values)
    marks = [
        Lines(train, upto=upto, dashed=True, label="training", numbers=True),
        Lines(validation, upto=upto, color="accent", width=2.5, label="validation", numbers=True),
        Points(PerFrame(train), shape="square", size=4),
        Points(PerFrame(validation), color="accent", shape="diamond"),
    ]
    return _over_C(Cs, y, marks, title, width)


def _captions(Cs: np.ndarray, losses: np.ndarray, accuracies: np.ndarray) -> list[str]:
    changes = {1: "rises", 0: "stays as it was", -1: "falls"}
    news = ["The sweep begins."]
    news += [f"The validation loss {changes[sign]}." for sign in np.sign(np.diff(losses[1]))]
    news[losses[1].argmin()] = "This is the lowest validation loss."
    return [
        f"C = {_short(C)}. {words} Training: loss {loss[0]:.3f}, accuracy {right[0]:.3f}. "
        f"Validation: loss {loss[1]:.3f}, accuracy {right[1]:.3f}."
        for C, words, loss, right in zip(Cs, news, losses.T, accuracies.T)
    ]


def _short(C: float) -> str:
    return f"{float(f'{C:.2g}'):,.10g}"
