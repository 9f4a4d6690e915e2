"""Reduce a Scene to the four things that a painter knows: points, paths, text and images.

All positions become pixels here, axes included, so the two painters cannot disagree on layout.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import numpy as np

from lecturekit.scene import axes
from lecturekit.scene._scene import Panel, Scene
from lecturekit.scene.axes import PlotArea, Ruling
from lecturekit.scene.marks import (
    Arrows,
    Bars,
    Field,
    Lines,
    Mark,
    PerFrame,
    Points,
    Polygons,
    Text,
)
from lecturekit.scene.palette import color_numbers, shape_numbers
from lecturekit.scene.tables import Table, table_of
from lecturekit.scene.tracks import Track, frames_of, pairs, path_tracks, track


@dataclass
class Layer:
    """One mark, ready to paint."""

    kind: str
    style: dict[str, Any]
    tracks: dict[str, Track]
    texts: list[list[str]] = field(default_factory=lambda: [[]])
    table: Table | None = None

    def at(self, name: str, frame: int) -> np.ndarray:
        return self.tracks[name].at(frame)


@dataclass
class Sheet:
    """One panel, ready to paint."""

    width: float
    height: float
    area: PlotArea
    layers: list[Layer]


@dataclass
class Drawing:
    """A whole scene, ready to paint. `legend` holds a small sample sheet for each label."""

    scene: Scene
    sheets: list[Sheet]
    legend: dict[str, Sheet]


def draw(scene: Scene) -> Drawing:
    """Return the scene in pixels, or raise ValueError if it cannot be painted."""
    marks = [mark for panel in scene.panels for mark in panel.marks]
    for part in [*marks, *scene.panels]:
        for name, value in vars(part).items():
            if isinstance(value, PerFrame) and len(value) != len(scene):
                raise ValueError(
                    f"{type(part).__name__}.{name} has {len(value)} frames, but the scene has "
                    f"{len(scene)} captions. Give one value for each caption."
                )
    legend = {str(mark.label): mark for mark in marks if mark.label}
    samples = {label: _sample(mark) for label, mark in legend.items()}
    return Drawing(scene, [_sheet(panel, len(scene)) for panel in scene.panels], samples)


def _sheet(panel: Panel, frames: int) -> Sheet:
    area = axes.plot_area(panel)
    layers = [_layer(mark, area.to_pixels) for mark in panel.marks]
    for layer, mark in zip(layers, panel.marks):
        layer.style["clip"] = panel.axes and layer.kind != "text"
        layer.table = table_of(mark, panel, frames)
    if panel.axes:
        layers[:0] = _axes_layers(axes.ruling(panel, area))
    if panel.title:
        spot = (area.left + area.width / 2, area.top - 16)
        title = Text(spot, panel.title, size=axes.TITLE_SIZE, bold=True)
        layers.insert(0, _layer(title, np.asarray))
    return Sheet(panel.width, panel.height, area, layers)


@lru_cache(maxsize=32)  # Axes hold still, so a refit has the same ones.
def _axes_layers(ruling: Ruling) -> list[Layer]:
    """Return the grid, the ticks and the two labels."""
    left, top, right, bottom = ruling.edges
    across, down = dict(ruling.across), dict(ruling.down)
    rules = [[(u, top), (u, bottom)] for u in across] + [[(left, v), (right, v)] for v in down]
    look: dict[str, Any] = {"color": "muted", "size": axes.TICK_SIZE}
    marks = [
        Lines(rules, color="faint", width=1, opacity=0.7),
        Lines([(left, top), (left, bottom), (right, bottom)], color="muted", width=1),
        Text([(u, bottom + 13) for u in across], list(across.values()), **look),
        Text([(left - 6, v) for v in down], list(down.values()), align="right", **look),
        Text(((left + right) / 2, bottom + 34), ruling.x_label, size=axes.LABEL_SIZE),
        Text((left - ruling.tick_room - 11, (top + bottom) / 2), ruling.y_label),
    ]
    layers = [_layer(mark, np.asarray) for mark in marks]
    layers[-1].style["upright"] = True
    return layers


def _sample(mark: Mark) -> Sheet:
    """Return a legend entry's picture: the mark's look on a tiny shape."""
    shape: dict[str, Any]
    if isinstance(mark, Points):
        shape = {"xy": (14, 8), "size": 6 if mark.hollow else 5, "rows": None}
    elif isinstance(mark, Lines):
        shape = {"paths": [(1, 8), (27, 8)], "upto": None}
    else:
        shape = {"paths": [(3, 1), (25, 1), (25, 15), (3, 15)]}
        if not isinstance(mark, Polygons):
            mark = Polygons([], color=mark.color, opacity=mark.opacity)
    sample = type(mark)(**{**vars(mark), **shape, "visible": True})
    layer = _layer(sample, np.asarray)
    for name in {"color", "shape"} & set(layer.tracks):
        layer.tracks[name] = track(layer.tracks[name].values[:1].sum())  # the first, or 0 if none
    layer.tracks["opacity"] = track(layer.tracks["opacity"].values.max(initial=0))
    return Sheet(28, 16, PlotArea(axes.UNIT, axes.UNIT, 0, 0, 28, 16), [layer])


def _layer(mark: Mark, to_pixels: Callable[[np.ndarray], np.ndarray]) -> Layer:
    def placed(xy: Track) -> Track:
        """Round to sixteenths of a pixel, which compress well."""
        return Track(np.rint(16 * to_pixels(xy.values)) / 16, xy.lengths)

    tracks = {
        "color": track(mark.color, color_numbers),
        "opacity": track(mark.opacity),
        "visible": track(mark.visible),
    }
    style: dict[str, Any] = {"glide": mark.glide}
    if isinstance(mark, Field):
        grids = track(mark.values)
        rows, columns = np.shape(frames_of(mark.values)[0])
        low = None if mark.low_color is None else int(color_numbers(mark.low_color)[0])
        tracks["values"] = Track(np.rint(255 * grids.values.clip(0, 1)), grids.lengths)
        return Layer("image", style | {"rows": rows, "columns": columns, "low": low}, tracks)
    if isinstance(mark, Points | Text):
        tracks["xy"] = placed(track(mark.xy, pairs))
        tracks["size"] = track(mark.size)
    if isinstance(mark, Points):
        tracks["shape"] = track(mark.shape, shape_numbers)
        if mark.rows is not None:
            tracks["rows"] = track(mark.rows)
        return Layer("points", style | {"hollow": mark.hollow}, tracks)
    if isinstance(mark, Text):
        tracks["xy"].values += (mark.offset[0], -mark.offset[1])
        texts = [[str(t)] if np.isscalar(t) else list(map(str, t)) for t in frames_of(mark.text)]
        style |= {"align": mark.align, "bold": mark.bold, "halo": mark.halo}
        return Layer("text", style, tracks, texts)

    if isinstance(mark, Bars):
        paths = _bar_outlines(mark)
        style |= {"fill": True, "width": 0}
    elif isinstance(mark, Polygons):
        paths = mark.paths
        style |= {"fill": True, "hatch": mark.hatch, "width": mark.outline}
    elif isinstance(mark, Lines):
        paths = mark.paths
        style |= {"width": mark.width, "dashed": mark.dashed, "arrow": isinstance(mark, Arrows)}
        if mark.upto is not None:
            tracks["upto"] = track(mark.upto)
    else:
        raise TypeError(f"A panel holds marks such as Points and Lines, not {type(mark).__name__}.")
    corners, counts = path_tracks(paths)
    return Layer("paths", style, tracks | {"counts": counts, "xy": placed(corners)})


def _bar_outlines(bars: Bars) -> PerFrame:
    tracks = [track(part) for part in (bars.positions, bars.base, bars.values)]
    outlines = PerFrame()
    for frame in range(max(len(one.lengths) for one in tracks)):
        center, base, top = np.broadcast_arrays(*(one.at(frame) for one in tracks))
        left, right = center - bars.thickness / 2, center + bars.thickness / 2
        corners = np.array([[left, base], [right, base], [right, top], [left, top]])
        outlines.append(corners.transpose(2, 0, 1)[..., :: -1 if bars.horizontal else 1])
    return outlines
