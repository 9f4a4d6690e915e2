"""Reduce a Scene to the four things that a painter knows: points, paths, text and images.

All positions become pixels here, axes included, so the two painters cannot disagree on layout.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from lecturekit.scene import axes
from lecturekit.scene._scene import Panel, Scene
from lecturekit.scene.axes import PlotArea, Ruling
from lecturekit.scene.labels import Placer, label_layer, label_texts
from lecturekit.scene.layers import Layer, in_pixels, layer_of, shading_layer
from lecturekit.scene.marks import Lines, Mark, PerFrame, Points, Polygons, Shading, Text
from lecturekit.scene.tables import table_of
from lecturekit.scene.tracks import track


@dataclass
class Sheet:
    """One panel, ready to paint."""

    width: float
    height: float
    area: PlotArea
    layers: list[Layer]


@dataclass
class Drawing:
    """A whole scene, ready to paint. `legend` has a small sample for each label left over."""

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
    named: set[str] = set()
    sheets = [_sheet(panel, len(scene), named) for panel in scene.panels]
    legend = {label_texts(mark)[0]: mark for mark in marks if _needs_legend(mark, named)}
    return Drawing(scene, sheets, {label: _sample(mark) for label, mark in legend.items()})


def _needs_legend(mark: Mark, named: set[str]) -> bool:
    if not mark.label or isinstance(mark.label, PerFrame) or not isinstance(mark.label_at, str):
        return False
    if not np.any(mark.visible):
        return False
    if mark.label_at in ("legend", "nowhere"):
        return mark.label_at == "legend"
    return str(mark.label) not in named


def _sheet(panel: Panel, frames: int, named: set[str]) -> Sheet:
    """Return a panel in pixels, and add the labels that stand in it to `named`."""
    area = axes.plot_area(panel)
    layers = [
        shading_layer(mark, panel.x, panel.y) if isinstance(mark, Shading) else layer_of(mark)
        for mark in panel.marks
    ]
    layers = in_pixels(layers, area.to_pixels)
    for layer, mark in zip(layers, panel.marks):
        layer.style["clip"] = panel.axes and layer.kind != "text"
        layer.table = table_of(mark, panel, frames)
    placer = Placer(panel, area, layers, frames)
    placer.place_all(named)
    layers += map(label_layer, placer.labels)
    if panel.axes:
        layers[:0] = _axes_layers(axes.ruling(panel, area), panel.grid)
    if panel.title:
        spot = (area.left + area.width / 2, area.top - 16)
        title = Text(spot, panel.title, size=axes.TITLE_SIZE, bold=True)
        layers[:0] = in_pixels([layer_of(title)])
    return Sheet(panel.width, panel.height, area, layers)


@lru_cache(maxsize=32)  # Axes hold still, so a refit has the same ones.
def _axes_layers(ruling: Ruling, grid: bool) -> list[Layer]:
    """Return the grid, the ticks and the two labels."""
    left, top, right, bottom = ruling.edges
    across, down = dict(ruling.across), dict(ruling.down)
    rules = [[(u, top), (u, bottom)] for u in across] + [[(left, v), (right, v)] for v in down]
    look: dict[str, Any] = {"color": "muted", "size": axes.TICK_SIZE}
    marks = [
        Lines(rules, color="faint", width=1, opacity=0.7, visible=grid),
        Lines([(left, top), (left, bottom), (right, bottom)], color="muted", width=1),
        Text([(u, bottom + 13) for u in across], list(across.values()), **look),
        Text([(left - 6, v) for v in down], list(down.values()), align="right", **look),
        Text(((left + right) / 2, bottom + 34), ruling.x_label, size=axes.LABEL_SIZE),
        Text((left - ruling.tick_room - 11, (top + bottom) / 2), ruling.y_label),
    ]
    layers = in_pixels([layer_of(mark) for mark in marks])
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
    sample = type(mark)(**{**vars(mark), **shape, "visible": True, "enters_from": None})
    [layer] = in_pixels([layer_of(sample)])
    for name in {"color", "shape"} & set(layer.tracks):
        layer.tracks[name] = track(layer.tracks[name].values[:1].sum())  # the first, or 0 if none
    layer.tracks["opacity"] = track(layer.tracks["opacity"].values.max(initial=0))
    return Sheet(28, 16, PlotArea(axes.UNIT, axes.UNIT, 0, 0, 28, 16), [layer])
