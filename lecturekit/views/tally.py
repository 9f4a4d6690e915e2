"""Texts placed by two counts, where many share each point."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from lecturekit.scene import Axis, Panel, PerFrame, Points, PointSet, Scene, Text
from lecturekit.scene.marks import Mark
from lecturekit.views import kit
from lecturekit.views._parts.common import need_two_classes

_ONE_BY_ONE = 5  # texts that are quoted as they arrive
_HEIGHT = 520
_MOST_SPOTS = 13  # along an axis


def tally_scene(counts: Any, y: Any, texts: Any, w: Sequence[float]) -> Scene:
    """Pile texts up at their two counts, class by class, and then draw the line of (w₀, w₁, w₂)."""
    data = PointSet(counts, y)
    texts = list(texts)
    need_two_classes(data, features=2)
    if len(texts) != len(data) or not np.isin(data.X, range(_MOST_SPOTS)).all():
        raise ValueError(f"Give two whole counts from 0 to {_MOST_SPOTS - 1} for each text.")
    data.x_axis, data.y_axis = (
        Axis(-0.6, top + 0.7, name, ticks=range(int(top) + 1))
        for top, name in zip(data.X.max(axis=0), data.names)
    )
    spots, spot_of = np.unique(data.X, axis=0, return_inverse=True)
    names = data.class_names
    codes = data.codes
    m = len(data)
    quoted = min(_ONE_BY_ONE, m)
    arrived = [*range(1, quoted + 1), *np.geomspace(quoted, m, 7)[1:].round().astype(int), m]
    tallies = np.zeros((len(arrived), 2, len(spots)), dtype=int)  # frame, class, spot
    for tally, count in zip(tallies, arrived):
        np.add.at(tally, (codes[:count], spot_of[:count]), 1)

    line = kit.linear_regions(w, data)
    for mark in line:
        mark.visible = PerFrame([False] * (len(arrived) - 1) + [bool(np.any(w))])
    right = (w[0] + data.X @ w[1:] > 0) == codes
    captions = [
        f"“{texts[i]}” is {names[codes[i]]}, and goes to {kit.vector(data.X[i])}."
        for i in range(quoted)
    ]
    captions += [
        f"{count:,} texts share {kit.counted(tally.any(axis=0).sum(), 'point')}."
        for count, tally in zip(arrived[quoted:-1], tallies[quoted:])
    ]
    captions.append(f"The line gets {right.sum():,} of {m:,} right: accuracy {right.mean():.2f}.")

    def probe(frame: int, *clicked: float) -> str:
        spot = np.abs(spots - clicked).sum(axis=1).argmin()
        here = np.flatnonzero(spot_of[: arrived[frame]] == spot)
        groups = [(name, here[codes[here] == code]) for code, name in enumerate(names)]
        found = [f"{len(at)} {name}, such as “{texts[at[0]]}”" for name, at in groups if len(at)]
        return f"At {kit.vector(spots[spot])}: {'; '.join(found) or 'no text yet'}."

    marks = [*line, *_piles(spots, tallies, data)]
    panel = Panel(data.x_axis, data.y_axis, marks, width=800, height=_HEIGHT, probe=probe)
    note = "Each class has its own marker at a point, with the number of its texts."
    return Scene([panel], captions, note=note, start=-2, seconds=1.2)


def _piles(spots: np.ndarray, tallies: np.ndarray, data: PointSet) -> list[Mark]:
    """Return the two classes' markers side by side at each spot, sized and numbered by tally."""
    marks: list[Mark] = []
    for code, (name, style) in enumerate(zip(data.class_names, data.styles)):
        xy = spots + (0.36 * code - 0.18, 0)
        own = tallies[:, code]
        sizes = PerFrame(4 + 9 * np.sqrt(own / tallies.max()))
        # One number below and one above leaves room for a line that rises between the spots.
        away = (0, (2 * code - 1) * (data.y_axis.high - data.y_axis.low) / _HEIGHT)
        beside = PerFrame(xy + np.outer(1.5 * size + 9, away) for size in sizes)
        numbers = PerFrame([str(count or "") for count in frame] for frame in own)
        shown = PerFrame(1.0 * (own > 0))
        marks.append(Points(xy, color=style, shape=style, size=sizes, opacity=shown, label=name))
        marks[-1].numbers = {**dict(zip(data.names, spots.T)), "texts": PerFrame(own)}
        marks.append(Text(beside, numbers, color=style, size=13, halo=True))
    return marks
