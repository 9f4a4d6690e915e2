"""Reduce a Scene to the four things that a painter knows: points, paths, text and images.

All positions become pixels here, axes included, so the two painters cannot disagree on layout.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from lecturekit.scene import _axes as axes
from lecturekit.scene._axes import PlotArea
from lecturekit.scene._marks import (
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
from lecturekit.scene._palette import color_numbers, shape_numbers
from lecturekit.scene._scene import Panel, Scene


@dataclass
class Layer:
    """One mark, ready to paint. A track holds one array in all, or one for each frame."""

    kind: str
    style: dict[str, Any]
    tracks: dict[str, list[np.ndarray]]
    texts: list[list[str]] = field(default_factory=lambda: [[]])

    def at(self, track: str, frame: int) -> np.ndarray:
        values = self.tracks[track]
        return values[frame % len(values)]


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
    return Drawing(scene, [_sheet(panel) for panel in scene.panels], samples)


def _sheet(panel: Panel) -> Sheet:
    area = axes.plot_area(panel)
    layers = [_layer(mark, area.to_pixels) for mark in panel.marks]
    for layer in layers:
        layer.style["clip"] = panel.axes and layer.kind != "text"
    furniture = [_layer(mark, np.asarray) for mark in _furniture(panel, area)]
    if panel.axes:
        furniture[-1].style["upright"] = True
    return Sheet(panel.width, panel.height, area, furniture + layers)


def _furniture(panel: Panel, area: PlotArea) -> Iterator[Mark]:
    """Yield the title, grid, ticks and axis labels, in pixels; the vertical label comes last."""
    left, top = area.left, area.top
    right, bottom = left + area.width, top + area.height
    center = (left + right) / 2
    yield Text((center, top - 16), panel.title, size=axes.TITLE_SIZE, bold=True)
    if not panel.axes:
        return
    x_ticks, y_ticks = axes.x_ticks(panel), axes.y_ticks(panel)
    across = left + area.width * panel.x._fraction(list(x_ticks))
    down = bottom - area.height * panel.y._fraction(list(y_ticks))
    rules = [[(u, top), (u, bottom)] for u in across] + [[(left, v), (right, v)] for v in down]
    yield Lines(rules, color="faint", width=1, opacity=0.7)
    yield Lines([(left, top), (left, bottom), (right, bottom)], color="muted", width=1)
    look: dict[str, Any] = {"color": "muted", "size": axes.TICK_SIZE}
    yield Text([(u, bottom + 13) for u in across], list(x_ticks.values()), **look)
    yield Text([(left - 6, v) for v in down], list(y_ticks.values()), align="right", **look)
    yield Text((center, bottom + 34), panel.x.label, size=axes.LABEL_SIZE)
    yield Text((left - axes.y_tick_room(panel) - 11, (top + bottom) / 2), panel.y.label)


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
        layer.tracks[name] = [np.concatenate([*layer.tracks[name], [0]])[:1]]
    layer.tracks["opacity"] = [np.concatenate([*layer.tracks["opacity"], [0]]).max(keepdims=True)]
    return Sheet(28, 16, PlotArea(axes.UNIT, axes.UNIT, 0, 0, 28, 16), [layer])


def _layer(mark: Mark, to_pixels: Callable[[np.ndarray], np.ndarray]) -> Layer:
    tracks = {
        "color": _track(mark.color, color_numbers),
        "opacity": _track(mark.opacity),
        "visible": _track(mark.visible),
    }
    style: dict[str, Any] = {"glide": mark.glide}
    if isinstance(mark, Field):
        grids = _track(mark.values, lambda values: _numbers(values).clip(0, 1))
        rows, columns = np.shape(_frames(mark.values)[0])
        low = None if mark.low_color is None else int(color_numbers(mark.low_color)[0])
        tracks["values"] = [np.rint(255 * values) for values in grids]
        return Layer("image", style | {"rows": rows, "columns": columns, "low": low}, tracks)
    if isinstance(mark, Points | Text):
        tracks["xy"] = _placed(_track(mark.xy, _pairs), to_pixels)
        tracks["size"] = _track(mark.size)
    if isinstance(mark, Points):
        tracks["shape"] = _track(mark.shape, shape_numbers)
        if mark.rows is not None:
            tracks["rows"] = _track(mark.rows)
        return Layer("points", style | {"hollow": mark.hollow}, tracks)
    if isinstance(mark, Text):
        tracks["xy"] = [xy + (mark.offset[0], -mark.offset[1]) for xy in tracks["xy"]]
        texts = [[str(t)] if np.isscalar(t) else list(map(str, t)) for t in _frames(mark.text)]
        style |= {"align": mark.align, "bold": mark.bold, "halo": mark.halo}
        return Layer("text", style, tracks, texts)

    if isinstance(mark, Bars):
        paths, style = _bar_outlines(mark), style | {"fill": True, "width": 0}
    elif isinstance(mark, Polygons):
        paths = mark.paths
        style |= {"fill": True, "hatch": mark.hatch, "width": mark.outline}
    elif isinstance(mark, Lines):
        paths = mark.paths
        style |= {"width": mark.width, "dashed": mark.dashed, "arrow": isinstance(mark, Arrows)}
        if mark.upto is not None:
            tracks["upto"] = _track(mark.upto)
    else:
        raise TypeError(f"A panel holds marks such as Points and Lines, not {type(mark).__name__}.")
    if (block := _block(paths)) is not None:
        corners = list(_pairs(block).reshape(len(block), -1, 2))
        tracks["counts"] = [_joined(block[0])[1]]
    else:
        corners, tracks["counts"] = map(list, zip(*map(_joined, _frames(paths))))
    tracks["xy"] = _placed(corners, to_pixels)
    return Layer("paths", style, tracks)


def _frames(value: Any) -> list[Any]:
    return value if isinstance(value, PerFrame) else [value]


def _numbers(value: Any) -> np.ndarray:
    numbers = np.asarray(value, dtype=float).ravel()
    if not np.isfinite(numbers).all():
        raise ValueError("A mark has a value that is NaN or infinite. Leave that element out.")
    return numbers


def _track(value: Any, convert: Callable[[Any], np.ndarray] = _numbers) -> list[np.ndarray]:
    if convert in (_numbers, _pairs) and (block := _block(value)) is not None:
        whole = convert(block)
        return list(whole.reshape(len(block), -1, *whole.shape[1:]))
    return [convert(one) for one in _frames(value)]


def _block(value: Any) -> np.ndarray | None:
    """Return many frames of one shape as a single array, which is far quicker to convert."""
    if not isinstance(value, PerFrame):
        return None
    try:
        block = np.array(value, dtype=float)
    except ValueError:
        return None
    return block if block.size else None


def _pairs(xy: Any) -> np.ndarray:
    pairs = np.asarray(xy, dtype=float)
    if pairs.size and pairs.shape[-1:] != (2,):
        raise ValueError(
            f"Positions must be (x, y) pairs, not shape {pairs.shape}. Try np.c_[xs, ys]."
        )
    return pairs.reshape(-1, 2)


def _placed(frames: list[np.ndarray], to_pixels: Callable[..., np.ndarray]) -> list[np.ndarray]:
    """Convert all frames at once, to sixteenths of a pixel, which compress well."""
    pixels = np.rint(16 * to_pixels(np.concatenate(frames))) / 16
    ends = np.cumsum([len(frame) for frame in frames]).tolist()
    return [pixels[start:end] for start, end in zip([0, *ends], ends)]


def _joined(paths: Any) -> tuple[np.ndarray, np.ndarray]:
    """Return the corners of one path or of several in a row, and how many each path has."""
    if isinstance(paths, np.ndarray) and paths.ndim == 3:
        return _pairs(paths), np.full(len(paths), paths.shape[1])
    if len(paths) == 0 or (len(paths[0]) and np.isscalar(paths[0][0])):
        return _pairs(paths), np.array([len(paths)])
    return np.concatenate([_pairs(path) for path in paths]), np.array([len(p) for p in paths])


def _bar_outlines(bars: Bars) -> PerFrame:
    tracks = [_track(part) for part in (bars.positions, bars.base, bars.values)]
    outlines = PerFrame()
    for frame in range(max(map(len, tracks))):
        center, base, top = np.broadcast_arrays(*(track[frame % len(track)] for track in tracks))
        left, right = center - bars.thickness / 2, center + bars.thickness / 2
        corners = np.array([[left, base], [right, base], [right, top], [left, top]])
        outlines.append(corners.transpose(2, 0, 1)[..., :: -1 if bars.horizontal else 1])
    return outlines
