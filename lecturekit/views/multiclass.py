"""Binary classifiers arrive one by one, disagree, and are reconciled."""

from collections.abc import Callable, Iterable, Sequence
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
from lecturekit.views._parts.signs import border_signs, callouts
from lecturekit.views.kit.plane import MAIN_WIDTH, TINT, outlines
from lecturekit.views.words import counted, listed, number, shortened

_HEIGHT = 430
_MOST_CALLOUTS = 4
_MOST_LETTERS = 12


def one_vs_rest_scene(model: OneVsRest, data: PointSet) -> Scene:
    """Add each class's claim, mark where none or several claim, then let confidence decide."""
    model = clone(model).fit(data.X, data.y)
    story = _Story(model, data, len(model.classes_))
    captions = []
    for c, (name, part, style) in enumerate(zip(model.classes_, model.estimators_, story.styles)):
        claim = _claim(part, data)
        story.ground.append(Polygons(claim, color=style, opacity=TINT, visible=story.on([c])))
        story.add_border(
            claim, c, style, (f"{_short(name)}? yes", style), ("no: the rest", "muted")
        )
        own = np.sum(data.y == name)
        captions.append(
            f"Classifier {c + 1} learns to tell {name} ({counted(own, 'point')}) from the rest "
            f"({len(data) - own:,}, in gray). It claims the side where it says yes."
        )

    claims = model.claims(story.spots)
    on_plot = claims.sum(axis=1)
    on_points = model.claims(data.X).sum(axis=1)
    _add_claims(story, claims, in_doubt=on_points != 1)
    captions += [
        f"Nobody claims {_extent(on_points == 0, on_plot == 0)}. "
        f"Several claim {_extent(on_points > 1, on_plot > 1)}.",
        "The classifier with the highest score wins, so the solid borders share out any gap "
        f"or overlap. {story.score()}",
    ]

    def describe(x: np.ndarray) -> str:
        claimants = listed(model.classes_[model.claims(x)[0]], "nobody")
        return f"Claimed by {claimants}. Confidence: {_by_class(model, model.confidences(x))}."

    story.add_points([[name] for name in model.classes_], in_doubt=on_points != 1)
    return story.scene(captions, describe)


def _add_claims(story: "_Story", claims: np.ndarray, in_doubt: np.ndarray) -> None:
    """Tint what one class claims, stripe what several do, and name the gap and the overlaps."""
    bits = 2 ** np.arange(len(story.styles))  # A set of claimants is a binary number.
    on_plot = claims @ bits
    sets = pd.Series(on_plot).value_counts().index  # the largest area first
    regions = outlines(
        lambda X: sets.get_indexer(story.model.claims(X) @ bits), len(sets), story.data
    )
    shown = story.on([story.doubt])
    doubts: list[tuple[str, np.ndarray]] = []
    for claimants, rings in zip(sets, regions):
        styles = [style for style, bit in zip(story.styles, bits) if claimants & bit]
        if not styles:
            doubts.insert(0, ("claimed by none", on_plot == claimants))
        elif len(styles) == 1:
            story.ground.append(Polygons(rings, color=styles[0], opacity=TINT, visible=shown))
        else:
            story.ground.append(Polygons(rings, stripes=styles, opacity=0.4, visible=shown))
            times = "twice" if len(styles) == 2 else f"{len(styles)} times"
            doubts.append((f"claimed {times}", on_plot == claimants))
    story.add_callouts(doubts[:_MOST_CALLOUTS], in_doubt)


def one_vs_one_scene(model: OneVsOne, data: PointSet) -> Scene:
    """Add each pair's boundary, count the votes and mark the ties, then break them."""
    model = clone(model).fit(data.X, data.y)
    story = _Story(model, data, len(model.pairs_))
    style_of = dict(zip(model.classes_, story.styles))
    captions = []
    for duel, (pair, part) in enumerate(zip(model.pairs_, model.estimators_)):
        sides = outlines(part.predict, 2, data)
        story.ground += [
            Polygons(side, color=style_of[name], opacity=TINT, visible=story.on([duel]))
            for name, side in zip(pair, sides)
        ]
        first, second = ((f"vote: {_short(name)}", style_of[name]) for name in pair)
        story.add_border(sides[1], duel, "muted", second, first)
        captions.append(
            f"Duel {duel + 1} learns to tell {pair[0]} from {pair[1]}, on their "
            f"{np.isin(data.y, pair).sum():,} points only. It will still vote everywhere."
        )

    K = len(story.styles)

    def verdict(X: np.ndarray) -> np.ndarray:
        """Return the class with the most votes for each row, or K for a tie."""
        votes = model.votes(X)
        tied = (votes == votes.max(axis=1, keepdims=True)).sum(axis=1) > 1
        return np.where(tied, K, votes.argmax(axis=1))

    shown = story.on([story.doubt])
    *won, ties = outlines(verdict, K + 1, data)
    for rings, style in zip(won, story.styles):
        story.ground.append(Polygons(rings, color=style, opacity=TINT, visible=shown))
    story.ground.append(Polygons(ties, color="accent", hatch="x", visible=shown))
    on_plot = verdict(story.spots) == K
    on_points = verdict(data.X) == K
    story.add_callouts([("tied vote", on_plot)], on_points)
    decision = "Summed confidence breaks any tie" if model.voting == "plain" else "The result"
    captions += [
        f"The {model.voting} votes are counted. They tie on {_extent(on_points, on_plot)}.",
        f"{decision}: every spot has one class. {story.score()}",
    ]

    def describe(x: np.ndarray) -> str:
        sums = _by_class(model, model.summed_confidence(x))
        return f"Votes: {_by_class(model, model.votes(x))}. Summed confidence: {sums}."

    story.add_points(model.pairs_, in_doubt=on_points)
    return story.scene(captions, describe)


def multilabel_scene(model: OneVsRest, X: Any, Y: pd.DataFrame) -> Scene:
    """Fit a copy of the model on a 0/1 column for each label, and show what each one claims."""
    model = clone(model).fit(np.asarray(X), Y)
    names = Y.columns.astype(str)
    sets = [" + ".join(names[row]) or "no label" for row in Y.to_numpy(dtype=bool)]
    data = PointSet(X, sets, names=getattr(X, "columns", None))
    style_of = dict(zip(data.classes, data.styles))
    claims: list[Mark] = []
    signs: list[Mark] = []
    for c, (name, part) in enumerate(zip(names, model.estimators_)):
        color = style_of.get(name, "muted")
        shown = PerFrame(frame >= c for frame in range(len(names)))
        is_new = PerFrame(frame == c for frame in range(len(names)))
        claim = _claim(part, data)
        claims.append(Polygons(claim, color=color, opacity=TINT, outline=2, visible=shown))
        signs += border_signs(claim, data, (f"{_short(name)}? yes", color), ("no", "muted"), is_new)
    captions = [f"One classifier answers only this: is it {name}?" for name in names]
    captions[-1] += " Where claims overlap, all the labels apply; where none reaches, none does."
    return Scene([kit.data_panel(data, claims, signs, height=_HEIGHT, grid=False)], captions)


class _Story:
    """Frames for each classifier, then one for the `doubt`, then one for the decision."""

    def __init__(self, model: OneVsRest | OneVsOne, data: PointSet, classifiers: int) -> None:
        self.model: Any = model
        self.data = data
        self.doubt = classifiers
        self.decision = classifiers + 1
        self.styles = styles_of(model.classes_, data)
        self.places = grid(data.x_axis, data.y_axis, 100, 100).reshape(-1, 2)
        self.spots = self.places[:, : data.X.shape[1]]
        # The marks, from the bottom up.
        decided = self.on([self.decision])
        # A shading would be palest in the gaps and overlaps, and hide who gets them.
        regions = kit.regions(model, data, probabilities=False)
        self.ground = [replace(mark, visible=decided) for mark in regions]
        self.borders: list[Mark] = []
        self.points: list[Mark] = []
        self.signs: list[Mark] = []

    def on(self, frames: Iterable[int]) -> PerFrame:
        chosen = set(frames)
        return PerFrame(frame in chosen for frame in range(self.decision + 1))

    def score(self) -> str:
        right = np.sum(self.model.predict(self.data.X) == self.data.y)
        return f"{right:,} of {len(self.data):,} points are right."

    def add_border(
        self,
        rings: list[np.ndarray],
        frame: int,
        color: int | str,
        inside: tuple[str, int | str],
        outside: tuple[str, int | str],
    ) -> None:
        """Add a classifier's line: bold and named on its own frame, and dashed ever after."""
        later = self.on(range(frame + 1, self.decision + 1))
        self.borders += [
            Lines(rings, color=color, width=3, visible=self.on([frame])),
            Lines(rings, color=color, width=2, dashed=True, visible=later),
        ]
        self.signs += border_signs(rings, self.data, inside, outside, self.on([frame]))

    def add_callouts(self, doubts: Sequence[tuple[str, np.ndarray]], in_doubt: np.ndarray) -> None:
        """Name some regions, each given as a mask of the `spots`, at their most central spot."""
        targets = []
        for words, is_inside in doubts:
            inside = self.places[is_inside]
            if len(inside):
                middle = np.linalg.norm(inside - np.median(inside, axis=0), axis=1).argmin()
                targets.append((words, inside[middle]))
        rows = self.data.drawn_rows
        avoided = self.data.positions[rows[in_doubt[rows]]]
        self.signs += callouts(targets, avoided, self.data, self.on([self.doubt]))

    def add_points(self, named: Sequence[Sequence[Any]], in_doubt: np.ndarray) -> None:
        """Add the data, gray but for the classes that each classifier knows by name."""
        for name, points in zip(self.data.classes, self.data.marks()):
            gray = PerFrame([*(name not in classes for classes in named), False, False])
            # Only points that stand still count as a cluster, which a label keeps clear of.
            xy = PerFrame([points.xy] * len(gray))
            self.points.append(
                replace(points, xy=xy, color="muted", opacity=0.4, label="", visible=gray)
            )
            opacity = PerFrame([points.opacity] * len(gray))
            if in_doubt.any():
                opacity[self.doubt] = np.where(in_doubt[points.rows], 1, 0.3)
            colored = PerFrame(not is_gray for is_gray in gray)
            self.points.append(replace(points, opacity=opacity, visible=colored))

    def scene(self, captions: list[str], describe: Callable[[np.ndarray], str]) -> Scene:
        data = self.data

        def probe(_frame: int, *spot: float) -> str:
            x = np.array([spot[: data.X.shape[1]]])
            return f"{describe(x)}\nDecision: {self.model.predict(x)[0]}."

        marks = [*self.ground, *self.borders, *self.points, *self.signs]
        panel = Panel(
            data.x_axis,
            data.y_axis,
            marks,
            width=MAIN_WIDTH,
            height=_HEIGHT,
            grid=False,
            probe=probe,
        )
        return Scene([panel], captions, seconds=2.5)


def _claim(part: Any, data: PointSet) -> list[np.ndarray]:
    """Return the outlines of where a binary classifier says 1. The other side is not traced."""
    return outlines(lambda X: np.where(part.predict(X) == 1, 0, -1), 1, data)[0]


def _extent(on_points: np.ndarray, on_plot: np.ndarray) -> str:
    return f"{on_plot.mean():.1%} of the plot, which holds {counted(on_points.sum(), 'point')}"


def _short(name: Any) -> str:
    return shortened(str(name), _MOST_LETTERS)


def _by_class(model: Any, values: np.ndarray) -> str:
    return ", ".join(f"{name} {number(value)}" for name, value in zip(model.classes_, values[0]))
