"""One mark as one of the four things that a painter knows: points, paths, text or an image."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from lecturekit.scene import shading
from lecturekit.scene._scene import Axis
from lecturekit.scene.marks import (
    Arrows,
    Bars,
    Field,
    Lines,
    Mark,
    PerFrame,
    Points,
    Polygons,
    Shading,
    Text,
)
from lecturekit.scene.palette import color_numbers, shape_numbers
from lecturekit.scene.tables import Table
from lecturekit.scene.tracks import Track, frames_of, pairs, path_tracks, track


@dataclass
class Layer:
    """One mark, ready to paint."""

    kind: str
    style: dict[str, Any]
    tracks: dict[str, Track]
    texts: list[list[str]] = field(default_factory=lambda: [[]])
    table: Table | None = None
    offset: tuple[float, float] = (0, 0)  # right and up, which `in_pixels` adds

    def at(self, name: str, frame: int) -> np.ndarray:
        return self.tracks[name].at(frame)

    @property
    def is_still(self) -> bool:
        return len(self.texts) == 1 and all(len(one.lengths) == 1 for one in self.tracks.values())


def in_pixels(
    layers: list[Layer], to_pixels: Callable[[np.ndarray], np.ndarray] = np.asarray
) -> list[Layer]:
    """Turn the layers' positions into pixels, all at once, which is far quicker than one by one."""
    placed = [
        (layer.tracks[name], layer.offset)
        for layer in layers
        for name in ("xy", "entry")
        if name in layer.tracks
    ]
    if not placed:
        return layers
    pixels = to_pixels(np.concatenate([xy.values for xy, _ in placed]))
    pixels = np.rint(16 * pixels) / 16  # Sixteenths of a pixel compress well.
    start = 0
    for xy, (right, up) in placed:
        xy.values = pixels[start : start + len(xy.values)]
        start += len(xy.values)
        if right or up:
            xy.values += (right, -up)
    return layers


def layer_of(mark: Mark) -> Layer:
    """Return the layer of any mark but a `Shading`. Its positions still need `in_pixels`."""
    if not isinstance(mark, Field | Points | Text | Bars | Polygons | Lines):
        raise TypeError(f"A panel holds marks such as Points and Lines, not {type(mark).__name__}.")
    style, tracks = _look(mark)
    if mark.enters_from is not None:
        tracks["entry"] = _entry(mark)
    if isinstance(mark, Field):
        grids = track(mark.values)
        rows, columns = np.shape(frames_of(mark.values)[0])
        low = None if mark.low_color is None else int(color_numbers(mark.low_color)[0])
        tracks["values"] = Track(np.rint(255 * grids.values.clip(0, 1)), grids.lengths)
        return Layer("image", style | {"rows": rows, "columns": columns, "low": low}, tracks)
    if isinstance(mark, Points | Text):
        tracks["xy"] = track(mark.xy, pairs)
        tracks["size"] = track(mark.size)
    if isinstance(mark, Points):
        tracks["shape"] = track(mark.shape, shape_numbers)
        if mark.rows is not None:
            tracks["rows"] = track(mark.rows)
        return Layer("points", style | {"hollow": mark.hollow}, tracks)
    if isinstance(mark, Text):
        texts = list(map(_words, frames_of(mark.text)))
        style |= {"align": mark.align, "bold": mark.bold, "halo": mark.halo}
        return Layer("text", style, tracks, texts, offset=mark.offset)

    if isinstance(mark, Bars):
        paths = _bar_outlines(mark)
        style |= {"fill": True, "width": 0}
    elif isinstance(mark, Polygons):
        paths = mark.paths
        style |= {"fill": True, "hatch": mark.hatch, "width": mark.outline}
        if len(mark.stripes):
            style["stripes"] = color_numbers(mark.stripes).tolist()
    else:
        paths = mark.paths
        style |= {"width": mark.width, "dashed": mark.dashed, "arrow": isinstance(mark, Arrows)}
        if mark.upto is not None:
            tracks["upto"] = track(mark.upto)
    corners, counts = path_tracks(paths)
    return Layer("paths", style, tracks | {"counts": counts, "xy": corners})


def shading_layer(mark: Shading, x: Axis, y: Axis) -> Layer:
    """Return a linear model as its weights, which are far fewer than a grid's cells."""
    style, tracks = _look(mark)
    if mark.weights is not None:
        W = shading.panel_weights(np.array(frames_of(mark.weights), dtype=float), x, y)
        tracks["weights"] = track(PerFrame(W))
        rows, columns = shading.ROWS, shading.COLUMNS
    else:
        grids = np.array(frames_of(mark.probabilities), dtype=float)
        tracks["shades"] = track(PerFrame(shading.shades(grids)))
        rows, columns = grids.shape[1:3]
        style["glide"] = False
    return Layer("image", style | {"rows": rows, "columns": columns}, tracks)


def _look(mark: Mark) -> tuple[dict[str, Any], dict[str, Track]]:
    """Return the style and the tracks that every layer has."""
    style: dict[str, Any] = {"glide": mark.glide}
    if mark.during is not None:
        style["during"] = list(mark.during)
    tracks = {
        "color": track(mark.color, color_numbers),
        "opacity": track(mark.opacity),
        "visible": track(mark.visible),
    }
    return style, tracks


def _words(frame: Any) -> list[str]:
    """Return a frame's one text, or each of its texts, as a string."""
    is_lone = isinstance(frame, str) or not hasattr(frame, "__iter__")
    return [str(frame)] if is_lone else list(map(str, frame))


def _entry(mark: Mark) -> Track:
    """Return the positions from which a mark slides in."""
    if isinstance(mark, Lines | Polygons):
        return path_tracks(mark.enters_from)[0]
    if isinstance(mark, Points | Text):
        return track(mark.enters_from, pairs)
    raise ValueError(f"{type(mark).__name__} cannot slide in. Leave out enters_from.")


def _bar_outlines(bars: Bars) -> PerFrame:
    tracks = [track(part) for part in (bars.positions, bars.base, bars.values)]
    if all(len(set(one.lengths)) == 1 for one in tracks):
        blocks = [one.values.reshape(len(one.lengths), one.lengths[0]) for one in tracks]
        return PerFrame(_rectangles(bars, blocks))
    frames = range(max(len(one.lengths) for one in tracks))
    return PerFrame(_rectangles(bars, [one.at(frame) for one in tracks]) for frame in frames)


def _rectangles(bars: Bars, parts: list[np.ndarray]) -> np.ndarray:
    """Return the corners of bars, given their centers, bases and tops: shape (..., 4, 2)."""
    center, base, top = np.broadcast_arrays(*parts)
    left, right = center - bars.thickness / 2, center + bars.thickness / 2
    along = np.stack([left, right, right, left], axis=-1)
    across = np.stack([base, base, top, top], axis=-1)
    return np.stack([across, along] if bars.horizontal else [along, across], axis=-1)
