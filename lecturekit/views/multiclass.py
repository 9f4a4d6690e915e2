"""Binary classifiers arrive one by one, disagree, and are reconciled."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from lecturekit.models import OneVsOne, OneVsRest
from lecturekit.scene import Lines, Panel, PerFrame, PointSet, Polygons, Scene
from lecturekit.scene.geometry import grid
from lecturekit.scene.marks import Mark
from lecturekit.views import kit
from lecturekit.views._parts.common import styles_of
from lecturekit.views.kit.plane import TINT, outlines
from lecturekit.views.words import listed, number

_OfFeatures = Callable[[np.ndarray], np.ndarray]


def one_vs_rest_scene(model: OneVsRest, data: PointSet) -> Scene:
    """Add each class's claim, mark where none or several claim, then let confidence decide."""
    model = clone(model).fit(data.X, data.y)
    story = _Story(model, data, len(model.classes_))
    captions = []
    for c, (name, part) in enumerate(zip(model.classes_, model.estimators_)):
        claim = outlines(part.predict, 2, data)[1]
        style = story.styles[c]
        shown = story.on(range(c, story.doubt))
        story.marks += [
            Polygons(claim, color=style, opacity=TINT, outline=2, visible=shown),
            Lines(claim, color=style, width=2, dashed=True, visible=story.on([story.doubt])),
        ]
        own = np.sum(data.y == name)
        captions.append(
            f"Classifier {c + 1} learns {name} ({own:,} points) against the rest "
            f"({len(data) - own:,}). It claims {story.share(part.predict)} of the plot."
        )

    def verdict(X: np.ndarray) -> np.ndarray:
        """Return the one class that claims each row, or K for none, or K + 1 for several."""
        claims = model.claims(X)
        count = claims.sum(axis=1)
        K = claims.shape[1]
        return np.select([count == 0, count > 1], [K, K + 1], claims.argmax(axis=1))

    none, several = story.add_doubts(
        verdict, [("claimed by none", "/"), ("claimed by several", "x")]
    )
    captions += [
        f"Answers clash: {none} of the plot is claimed by none, and {several} by several.",
        f"The highest confidence wins, and every spot has one class. {story.score()}",
    ]

    def describe(x: np.ndarray) -> str:
        claimants = listed(model.classes_[model.claims(x)[0]], "nobody")
        return f"Claimed by {claimants}. Confidence: {_by_class(model, model.confidences(x))}."

    return story.scene(captions, describe, [model.classes_] * len(model.classes_))


def one_vs_one_scene(model: OneVsOne, data: PointSet) -> Scene:
    """Add each pair's boundary, count the votes and mark the ties, then break them."""
    model = clone(model).fit(data.X, data.y)
    story = _Story(model, data, len(model.pairs_))
    style_of = dict(zip(model.classes_, story.styles))
    captions = []
    for duel, (pair, part) in enumerate(zip(model.pairs_, model.estimators_)):
        sides = outlines(part.predict, 2, data)
        story.marks += [
            Polygons(side, color=style_of[name], opacity=TINT, visible=story.on([duel]))
            for name, side in zip(pair, sides)
        ]
        shown = story.on(range(duel, story.doubt + 1))
        story.marks.append(Lines(sides[1], color="muted", width=1.5, dashed=True, visible=shown))
        captions.append(
            f"Duel {duel + 1}: {pair[0]} against {pair[1]}, trained on their "
            f"{np.isin(data.y, pair).sum():,} points only. It will still vote everywhere."
        )

    def verdict(X: np.ndarray) -> np.ndarray:
        """Return the class with the most votes for each row, or K for a tie."""
        votes = model.votes(X)
        tied = (votes == votes.max(axis=1, keepdims=True)).sum(axis=1) > 1
        return np.where(tied, votes.shape[1], votes.argmax(axis=1))

    (tied,) = story.add_doubts(verdict, [("tied vote", "x")])
    decision = "Summed confidence breaks any tie" if model.voting == "plain" else "The result"
    captions += [
        f"The {model.voting} votes are counted: {tied} of the plot is tied.",
        f"{decision}: every spot has one class. {story.score()}",
    ]

    def describe(x: np.ndarray) -> str:
        sums = _by_class(model, model.summed_confidence(x))
        return f"Votes: {_by_class(model, model.votes(x))}. Summed confidence: {sums}."

    return story.scene(captions, describe, model.pairs_)


def multilabel_scene(model: OneVsRest, X: Any, Y: pd.DataFrame) -> Scene:
    """Fit a copy of the model on a 0/1 column for each label, and show what each one claims."""
    model = clone(model).fit(np.asarray(X), Y)
    names = Y.columns.astype(str)
    sets = [" + ".join(names[row]) or "no label" for row in Y.to_numpy(dtype=bool)]
    data = PointSet(X, sets, names=getattr(X, "columns", None))
    marks: list[Mark] = []
    for c, (name, part) in enumerate(zip(names, model.estimators_)):
        look: dict[str, Any] = {"hatch": "/\\"[c % 2], "label": f"claimed as {name}"}
        shown = PerFrame(frame >= c for frame in range(len(names)))
        claim = outlines(part.predict, 2, data)[1]
        marks.append(Polygons(claim, color="muted", opacity=0.6, outline=2, visible=shown, **look))
    captions = [f"One classifier answers only this: is it {name}?" for name in names]
    captions[-1] += " Where claims overlap, all the labels apply; where none reaches, none does."
    return Scene([kit.data_panel(data, marks, width=600, height=380)], captions)


class _Story:
    """Frames for each classifier, then one for the `doubt`, then one for the decision."""

    def __init__(self, model: Any, data: PointSet, classifiers: int) -> None:
        self.model = model
        self.data = data
        self.doubt = classifiers
        self.styles = styles_of(model.classes_, data)
        self.marks: list[Mark] = []
        self.spots = grid(data.x_axis, data.y_axis, 100, 100).reshape(-1, 2)[:, : data.X.shape[1]]

    def on(self, frames: Sequence[int]) -> PerFrame:
        return PerFrame(frame in frames for frame in range(self.doubt + 2))

    def share(self, is_inside: _OfFeatures) -> str:
        return f"{np.mean(is_inside(self.spots)):.1%}"

    def score(self) -> str:
        right = np.sum(self.model.predict(self.data.X) == self.data.y)
        return f"{right:,} of {len(self.data):,} points are right."

    def add_doubts(self, verdict: _OfFeatures, doubts: list[tuple[str, Any]]) -> list[str]:
        """Tint where `verdict` names a class and hatch each later code; return their shares."""
        K = len(self.styles)
        shown = self.on([self.doubt])
        regions = outlines(verdict, K + len(doubts), self.data)
        verdicts = verdict(self.spots)
        for rings, style in zip(regions, self.styles):
            self.marks.append(Polygons(rings, color=style, opacity=TINT, visible=shown))
        for rings, (label, hatch) in zip(regions[K:], doubts):
            color = "muted" if hatch == "/" else "accent"
            self.marks.append(Polygons(rings, color=color, hatch=hatch, label=label, visible=shown))
        return [f"{np.mean(verdicts == K + i):.1%}" for i in range(len(doubts))]

    def scene(
        self, captions: list[str], describe: Callable[..., str], used: Sequence[Any]
    ) -> Scene:
        """Finish the picture. `used` lists the classes that each classifier is trained on."""
        data = self.data
        decided = self.on([self.doubt + 1])
        self.marks += [replace(m, visible=decided) for m in kit.regions(self.model, data)]
        for name, points in zip(data.classes, data.marks()):
            fading = [0.9 if name in classes else 0.15 for classes in used] + [0.9, 0.9]
            self.marks.append(replace(points, opacity=PerFrame(fading)))

        def probe(_frame: int, *spot: float) -> str:
            x = np.array([spot[: data.X.shape[1]]])
            return f"{describe(x)}\nDecision: {self.model.predict(x)[0]}."

        panel = Panel(data.x_axis, data.y_axis, self.marks, width=620, height=420, probe=probe)
        return Scene([panel], captions, seconds=1.6)


def _by_class(model: Any, values: np.ndarray) -> str:
    return ", ".join(f"{name} {number(value)}" for name, value in zip(model.classes_, values[0]))
