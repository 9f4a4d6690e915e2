"""Stand each mark's label in the picture. Spots are x + iy, in pixels.

A label gets one place for the whole run: a spot beside a cluster or inside a region, or one side
of a mark that moves. Of its possible places it takes the one that hides least. Only a mark that
hops to somewhere else, like a ring to another point, has its label placed anew there.
"""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np

from lecturekit.scene._scene import Panel
from lecturekit.scene.anchors import (
    SIDES,
    Places,
    first_spots,
    heads_of,
    places_at_start,
    places_beside,
)
from lecturekit.scene.axes import PlotArea
from lecturekit.scene.crowd import Crowd
from lecturekit.scene.free_spots import places_by_cluster, places_in_region
from lecturekit.scene.layers import Layer
from lecturekit.scene.marks import Mark, PerFrame, Points, Polygons
from lecturekit.scene.palette import class_in_words, color_numbers
from lecturekit.scene.tracks import Track, frames_of, pairs, track

SIZE = 14
_ROOM = 16  # On a phone a label is drawn this large, to stay readable.
_SPACE = 8 + 2j  # between two labels, so that they do not read as one
_SHORT_RUN = 10  # Every frame of one is looked at, and of a longer run only a few.
_MOST_HIDDEN = 6  # markers under a label, on an average frame
_SLOW_RUN = 45  # A longer run plays so fast that
_HOP = 40  # a label which keeps hopping so many pixels cannot be read.
_TOO_PALE = color_numbers(["faint", "paper"]).tolist()
_INK, _MUTED = color_numbers(["ink", "muted"]).tolist()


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
        self.panel = panel
        self.area = area
        self.layers = list(layers)
        self.frames = frames
        self.labels: list[Label] = []
        self._looked_at = np.arange(frames)
        if frames > _SHORT_RUN:
            self._looked_at = np.array([0, frames // 6, frames // 2, frames - 1])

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
    def _clusters(self) -> list[Layer]:
        marks = zip(self.panel.marks, self.layers)
        return [layer for mark, layer in marks if _is_cluster(mark, layer)]

    def _placed(self, mark: Mark, layer: Layer) -> Label | None:
        half = _half_size(max(label_texts(mark), key=len))
        shown = np.ones(self.frames, dtype=bool) & _is_drawn(layer)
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
        places = self._places(mark, layer, half, shown)
        if places is None or not (shown & places.shown).any():
            return None
        return self._best(mark, layer, places.centers, half, shown & places.shown)

    def _places(self, mark: Mark, layer: Layer, half: complex, shown: np.ndarray) -> Places | None:
        if _is_cluster(mark, layer):
            places = places_by_cluster(
                layer, self._clusters, half, SIDES.get(mark.label_at), self.area
            )
        elif isinstance(mark, Polygons):
            places = places_in_region(layer, half, self.area, shown)
        else:
            places = places_beside(mark, layer, half, self.area)
        if places is not None and len(places.centers):
            return places
        if isinstance(mark.label, PerFrame):  # The legend cannot take it.
            return places_at_start(layer, half, self.area)
        return None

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
        hidden = self._hidden(centers, half)
        pushed = abs(inside - places) / 12  # toward its own mark
        costs = hidden + 40 * clashes + pushed + 0.08 * np.arange(len(places))[:, None]
        costs += 3 * self._misleads(layer, centers)
        best = np.full(self.frames, costs[:, shown].sum(axis=1).argmin())
        if self.frames <= _SLOW_RUN and (not mark.glide or mark.enters_from is not None):
            for stay in np.split(np.arange(self.frames), _hops(centers[0])):
                if len(stay) < self.frames and shown[stay].any():
                    best[stay] = costs[:, stay[shown[stay]]].sum(axis=1).argmin()
        chosen = best, np.arange(self.frames)
        if must_stay:
            return Label(mark, layer, centers[chosen], half, shown)
        clash = clashes[chosen]
        blinks = np.count_nonzero(clash[1:] != clash[:-1])
        if clash.sum() > shown.sum() / 4 or blinks > 4:
            return None
        if hidden[chosen][shown].mean() > _MOST_HIDDEN:
            return None
        if self.frames > _SLOW_RUN and len(_hops(centers[chosen][shown])) > self.frames / 5:
            return None
        return Label(mark, layer, centers[chosen], half, shown & ~clash)

    def _misleads(self, layer: Layer, centers: np.ndarray) -> np.ndarray:
        """Tell which places are nearer to the head of another curve than to that of their own."""
        misleads = np.zeros(centers.shape, dtype=bool)
        if "upto" in layer.tracks:
            own = abs(centers - heads_of(layer))
            for other in self.layers:
                if "upto" in other.tracks and other is not layer:
                    misleads |= abs(centers - heads_of(other)) < own
        return misleads

    def _hidden(self, centers: np.ndarray, half: complex) -> np.ndarray:
        """Return how much each place hides on each frame, going by the nearest one looked at."""
        nearest = abs(np.arange(self.frames)[:, None] - self._looked_at).argmin(axis=1)
        if self.frames <= _SLOW_RUN:
            return self._crowd.under(centers, half, nearest)
        numbers = np.arange(len(self._looked_at))
        return self._crowd.under(centers[:, self._looked_at], half, numbers)[:, nearest]

    def _clashes(self, centers: np.ndarray, half: complex) -> np.ndarray:
        """Return for each place and frame whether another label is in the way."""
        clashes = np.zeros(centers.shape, dtype=bool)
        for other in self.labels:
            apart = centers - other.centers
            reach = half + other.half + _SPACE
            clashes |= (abs(apart.real) < reach.real) & (abs(apart.imag) < reach.imag) & other.shown
        return clashes

    def _kept_inside(self, centers: np.ndarray, half: complex) -> np.ndarray:
        area = self.area
        x = np.minimum(centers.real, area.left + area.width - half.real)
        y = np.minimum(centers.imag, area.top + area.height - half.imag)
        x, y = np.maximum(x, area.left + half.real), np.maximum(y, area.top + half.imag)
        return np.asarray(x + 1j * y)


def label_layer(label: Label) -> Layer:
    """Return a label as text in its mark's color, which keeps time with the mark."""
    mark = label.mark
    source = label.layer
    centers = _drawn_in(label)
    colors = set(source.tracks["color"].values.tolist())
    has_own_color = len(colors) == 1 and colors.isdisjoint(_TOO_PALE)
    tracks = {
        "color": track(colors.pop() if has_own_color else _INK),
        "opacity": track(1),
        "visible": _frame_track(label.shown.astype(float)),
        "xy": _spot_track(centers),
        "size": track(SIZE),
    }
    style: dict[str, Any] = {"glide": mark.glide, "align": "center", "bold": True, "halo": True}
    if mark.during:
        style["during"] = list(mark.during)
    layer = Layer("text", style, tracks, [[text] for text in label_texts(mark)])
    if "entry" in source.tracks:
        way = first_spots(source.tracks["entry"])[0] - first_spots(source.tracks["xy"])[0]
        layer.tracks["entry"] = _spot_track(centers + way)
    return layer


def _drawn_in(label: Label) -> np.ndarray:
    """Return a label's centers, with short words at that end of the box which is by their point."""
    if not isinstance(label.mark, Points) or not isinstance(label.mark.label, PerFrame):
        return label.centers
    lengths = np.array([len(text) for text in label_texts(label.mark)])
    spare = label.half.real * (1 - lengths / max(lengths.max(), 1))
    way = (first_spots(label.layer.tracks["xy"])[0] - label.centers).real
    return np.asarray(label.centers + way.clip(-spare, spare))


def _hops(spots: np.ndarray) -> np.ndarray:
    """Return the frames on which something turns up far from where it was."""
    return np.flatnonzero(abs(np.diff(spots)) > _HOP) + 1


def label_texts(mark: Mark) -> list[str]:
    """Return a label's words on each frame."""
    is_class = isinstance(mark, Points) and mark.rows is not None
    return list(map(class_in_words if is_class else str, frames_of(mark.label)))


def _spot_track(spots: np.ndarray) -> Track:
    return _frame_track(np.rint(np.column_stack([spots.real, spots.imag])))


def _frame_track(values: np.ndarray) -> Track:
    """Return the track of one value on each frame. If they are all alike, it holds still."""
    return (
        Track(values[:1], [1]) if (values == values[0]).all() else Track(values, [1] * len(values))
    )


def _is_drawn(layer: Layer) -> np.ndarray:
    """Tell for each frame, or for all at once, whether any of a mark shows."""
    visible = layer.tracks["visible"].values > 0
    opacity = layer.tracks["opacity"]
    if layer.style.get("fill") and layer.style["width"]:  # An outline is always opaque.
        return visible
    frames = np.arange(len(opacity.lengths)).repeat(opacity.lengths)
    return np.asarray(visible & (np.bincount(frames, opacity.values, len(opacity.lengths)) > 0))


def _asks_for(mark: Mark, *places: str) -> bool:
    return isinstance(mark.label_at, str) and mark.label_at in places


def _turn(mark: Mark, layer: Layer) -> tuple[bool, bool, bool]:
    """Order the labels: those that a view has placed, then clusters, and pale marks last."""
    is_pale = layer.tracks["color"].values[:1].tolist() == [_MUTED]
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
