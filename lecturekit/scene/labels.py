"""Stand each mark's label in the picture. Spots are x + iy, in pixels.

A label gets one place for the whole run: a spot beside a cluster or inside a region, or one side
of a mark that moves. Of its possible places it takes the one that hides least.
"""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from lecturekit.scene._scene import Panel
from lecturekit.scene.anchors import SIDES, Places, first_spots, places_beside
from lecturekit.scene.axes import PlotArea
from lecturekit.scene.crowd import CELL, Crowd, is_inside, spots_of
from lecturekit.scene.layers import Layer, layer_of
from lecturekit.scene.marks import Mark, PerFrame, Points, Polygons, Text
from lecturekit.scene.palette import color_numbers
from lecturekit.scene.tracks import Track, frames_of, pairs, track

SIZE = 14
_ROOM = 16  # On a phone a label is drawn this large, to stay readable.
_FRAMES_LOOKED_AT = 5
_MOST_HIDDEN = 6  # markers under a label, on an average frame
_NEAR = 26 + 26j  # A cluster has points this near to its label.
_SLOW_RUN, _JUMP = 45, 40  # In a longer run, a label that jumps so many pixels cannot be read.
_TOO_PALE = color_numbers(["faint", "paper"]).tolist()


class Label(NamedTuple):
    """A label's box on each frame, and the frames on which it shows."""

    mark: Mark
    layer: Layer
    centers: np.ndarray
    half: complex
    shown: np.ndarray


class Placer:
    """The labels of one panel. `layers` are its marks, in pixels."""

    def __init__(self, panel: Panel, area: PlotArea, layers: Sequence[Layer], frames: int) -> None:
        self.panel, self.area, self.layers, self.frames = panel, area, list(layers), frames
        self.labels: list[Label] = []
        last = frames - 1
        gaps = _FRAMES_LOOKED_AT - 1
        self._looked_at = np.array(sorted({last * k // gaps for k in range(gaps + 1)}))

    def place_all(self, named: set[str]) -> None:
        """Place what can be placed, and add it to `named`. A cluster is named once in a scene."""
        for axis in (self.panel.x, self.panel.y):
            if self.panel.axes and isinstance(axis.ticks, dict):
                named.update(str(mark.label) for mark in self._clusters_on(axis.ticks))
        labeled = [pair for pair in zip(self.panel.marks, self.layers) if pair[0].label]
        for mark, layer in sorted(labeled, key=lambda pair: _turn(*pair)):
            if _asks_for(mark, "legend", "nowhere"):
                continue
            if _is_cluster(mark, layer) and _asks_for(mark, "auto") and str(mark.label) in named:
                continue
            label = self._placed(mark, layer)
            if label:
                self.labels.append(label)
                if not isinstance(mark.label, PerFrame):
                    named.add(str(mark.label))

    def _clusters_on(self, ticks: dict[float, str]) -> list[Mark]:
        """Return the classes that an axis names already."""
        marks = (mark for mark in self.panel.marks if isinstance(mark, Points))
        return [mark for mark in marks if mark.rows is not None and mark.label in ticks.values()]

    @cached_property
    def _crowd(self) -> Crowd:
        return Crowd.of_layers(self.area, self.layers, self._looked_at.tolist())

    @cached_property
    def _clusters(self) -> Crowd:
        own = [
            layer for mark, layer in zip(self.panel.marks, self.layers) if _is_cluster(mark, layer)
        ]
        spots = spots_of(np.concatenate([layer.at("xy", 0) for layer in own]))
        return Crowd.of_spots(self.area, spots)

    def _placed(self, mark: Mark, layer: Layer) -> Label | None:
        half = _half_size(max(map(str, frames_of(mark.label)), key=len))
        shown = np.broadcast_to(layer.tracks["visible"].values > 0, self.frames)
        opacity = layer.tracks["opacity"]
        if len(opacity.values) == len(opacity.lengths):
            shown = shown & ((opacity.values > 0) | bool(layer.style.get("fill")))
        if not isinstance(mark.label_at, str):
            xy = track(mark.label_at, pairs)
            spots, present = first_spots(Track(self.area.to_pixels(xy.values), xy.lengths))
            centers = np.broadcast_to(self._kept_inside(spots, half), self.frames)
            return Label(mark, layer, centers, half, shown & present)
        for other in self.labels:
            if other.mark.label == mark.label:
                shown = shown & ~other.shown
        if not shown.any():
            return None
        if _is_cluster(mark, layer):
            places = self._by_cluster(mark, layer, half)
        elif isinstance(mark, Polygons):
            places = self._in_region(layer, half, shown)
        else:
            places = places_beside(mark, layer, half, self.area)
        if places is None or not len(places.centers) or not (shown & places.shown).any():
            return None
        return self._best(mark, layer, places.centers, half, shown & places.shown)

    def _best(
        self, mark: Mark, layer: Layer, places: np.ndarray, half: complex, shown: np.ndarray
    ) -> Label | None:
        """Return the label at the best of its places, or None if the legend would be better."""
        inside = self._kept_inside(places, half)
        centers = np.broadcast_to(inside, (len(places), self.frames))
        must_stay = isinstance(mark.label, PerFrame) or not _asks_for(mark, "auto")
        if must_stay and len(places) == 1:
            return Label(mark, layer, centers[0], half, shown)
        clashes = self._clashes(centers, half) & shown
        numbers = np.flatnonzero(shown[self._looked_at])
        under = self._crowd.under(centers[:, self._looked_at[numbers]], half, numbers)
        hidden = under.sum(axis=1) / max(len(numbers), 1)
        pushed = abs(inside - places).mean(axis=1)
        costs = hidden + 40 * clashes.sum(axis=1) / shown.sum() + pushed / 40
        best = (costs + 0.08 * np.arange(len(places))).argmin()
        if must_stay:
            return Label(mark, layer, centers[best], half, shown)
        clash = clashes[best]
        blinks = np.count_nonzero(clash[1:] != clash[:-1])
        if hidden[best] > _MOST_HIDDEN or clash.sum() > shown.sum() / 4 or blinks > 4:
            return None
        jumps = abs(np.diff(centers[best][shown])) > _JUMP
        if self.frames > _SLOW_RUN and jumps.sum() > self.frames / 5:
            return None
        return Label(mark, layer, centers[best], half, shown & ~clash)

    def _clashes(self, centers: np.ndarray, half: complex) -> np.ndarray:
        """Return for each place and frame whether another label is in the way."""
        clashes = np.zeros(centers.shape, dtype=bool)
        for other in self.labels:
            apart, reach = centers - other.centers, half + other.half
            clashes |= (abs(apart.real) < reach.real) & (abs(apart.imag) < reach.imag) & other.shown
        return clashes

    def _kept_inside(self, centers: np.ndarray, half: complex) -> np.ndarray:
        area = self.area
        x = np.minimum(centers.real, area.left + area.width - half.real)
        y = np.minimum(centers.imag, area.top + area.height - half.imag)
        x, y = np.maximum(x, area.left + half.real), np.maximum(y, area.top + half.imag)
        return np.asarray(x + 1j * y)

    def _lattice(self, half: complex, step: float) -> np.ndarray:
        """Return spots all over the panel. They are few, so that a small edit moves no label."""
        area = self.area
        xs = area.left + np.arange(half.real + 2, area.width - half.real, 1.5 * step)
        ys = area.top + np.arange(half.imag + 2, area.height - half.imag, step)
        return np.asarray(xs + 1j * ys[:, None]).ravel()

    def _by_cluster(self, mark: Mark, layer: Layer, half: complex) -> Places | None:
        """Return free spots with the cluster's points nearby, and few of any other's."""
        own = spots_of(layer.at("xy", 0))
        own = own[is_inside(own, self.area)]
        if not len(own):
            return None
        spots, middle = self._lattice(half, 2 * CELL), own.mean()
        if mark.label_at in SIDES:
            spots = spots[abs(np.angle((spots - middle) / SIDES[mark.label_at])) < np.pi / 3]
        spots = spots[self._clusters.under(spots, half + 4 + 4j) == 0]
        ours = Crowd.of_spots(self.area, own).under(spots, half + _NEAR)
        others = self._clusters.under(spots, half + _NEAR) - ours
        clear = ours > 3 * others
        costs = abs(spots - middle) + 25 * others - 4 * np.minimum(ours, 6)
        best = spots[clear][costs[clear].argsort(kind="stable")[:24]]
        return Places(best[:, None], np.ones(1, dtype=bool))

    def _in_region(self, layer: Layer, half: complex, shown: np.ndarray) -> Places | None:
        """Return spots that stay inside a region, the most central first."""
        present = np.array(layer.tracks["xy"].lengths) > 2
        frames = np.flatnonzero(shown & present)
        if len(frames) == 0:
            return None
        spots = self._lattice(half, 3 * CELL)
        for frame in {frames[0], frames[len(frames) // 2], frames[-1]}:
            for end in (-half.real, half.real):
                spots = spots[_encloses(layer, frame, spots + end)]
        if len(spots) == 0:
            return None
        return Places(spots[abs(spots - spots.mean()).argsort()[:24], None], present)


def label_layer(label: Label) -> Layer:
    """Return a label as text in its mark's color, which keeps time with the mark."""
    mark, source = label.mark, label.layer
    look = Text((0, 0), mark.label, size=SIZE, bold=True, halo=True, glide=mark.glide)
    if not isinstance(mark.label, PerFrame):
        look.text = str(mark.label)
    look.during = mark.during
    layer = layer_of(look, np.asarray)
    colors = set(source.tracks["color"].values.tolist())
    if len(colors) == 1 and colors.isdisjoint(_TOO_PALE):
        layer.tracks["color"] = Track(source.tracks["color"].values[:1], [1])
    layer.tracks["xy"] = _spot_track(label.centers)
    layer.tracks["visible"] = _frame_track(label.shown.astype(float))
    if "entry" in source.tracks:
        way = first_spots(source.tracks["entry"])[0] - first_spots(source.tracks["xy"])[0]
        layer.tracks["entry"] = _spot_track(label.centers + way)
    return layer


def _spot_track(spots: np.ndarray) -> Track:
    return _frame_track(np.rint(np.column_stack([spots.real, spots.imag])))


def _frame_track(values: np.ndarray) -> Track:
    """Return the track of one value on each frame. If they are all alike, it holds still."""
    return (
        Track(values[:1], [1]) if (values == values[0]).all() else Track(values, [1] * len(values))
    )


def _asks_for(mark: Mark, *places: str) -> bool:
    return isinstance(mark.label_at, str) and mark.label_at in places


def _turn(mark: Mark, layer: Layer) -> tuple[bool, bool, bool]:
    """Order the labels: those that a view has placed, then clusters, and pale marks last."""
    is_pale = layer.tracks["color"].values[:1].tolist() == color_numbers("muted").tolist()
    return _asks_for(mark, "auto"), not _is_cluster(mark, layer), is_pale


def _is_cluster(mark: Mark, layer: Layer) -> bool:
    if not isinstance(mark, Points) or mark.hollow:
        return False
    lengths = layer.tracks["xy"].lengths
    return len(lengths) == 1 and (lengths[0] > 1 or mark.rows is not None)


@lru_cache(maxsize=256)
def _half_size(text: str) -> complex:
    """Return half of the box that a label needs in the widest common fonts."""

    def width(letter: str) -> float:
        if letter in " .,:;'|!()fijlrt":
            return 0.36
        return 1.0 if letter in "mwMW%→" or letter >= "\u2e80" else 0.66

    return complex(_ROOM * sum(map(width, text)), _ROOM) / 2


def _encloses(layer: Layer, frame: int, spots: np.ndarray) -> np.ndarray:
    """Tell which spots lie in some outlines: a ray from those crosses an odd number of edges."""
    ends, counts = spots_of(layer.at("xy", frame)), layer.at("counts", frame)
    starts = np.concatenate([np.roll(path, 1) for path in np.split(ends, counts.cumsum()[:-1])])
    a, b = starts - spots[:, None], ends - spots[:, None]
    crosses = ((a.imag > 0) != (b.imag > 0)) & (((a.conj() * b).imag > 0) == (b.imag > 0))
    return np.asarray(crosses.sum(axis=1) % 2 == 1)
