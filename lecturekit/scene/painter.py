"""Paint the layers of one sheet with matplotlib, as `painter.js` does in the browser."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.colors import to_rgba_array
from matplotlib.path import Path as Outline
from matplotlib.patheffects import withStroke
from matplotlib.transforms import Affine2D, Bbox, TransformedBbox

from lecturekit.scene.drawing import Sheet
from lecturekit.scene.layers import Layer
from lecturekit.scene.palette import COLORS, ROLE_COLORS, SHAPES
from lecturekit.scene.shading import linear_shades

_RGBA = to_rgba_array([light for light, _ in COLORS])
_SHAPES = [Outline([*corners, corners[0]], closed=True) for corners in SHAPES.values()]
PAPER = ROLE_COLORS["paper"][0]
INK = ROLE_COLORS["ink"][0]
_STRIPE = 9


def write(ax: Axes, x: float, y: float, text: str, **look: Any) -> None:
    ax.text(x, y, text, parse_math=False, usetex=False, **{"color": INK, **look})


def paint_sheet(ax: Axes, sheet: Sheet, frame: int, left: float, top: float) -> None:
    place = Affine2D().translate(left, top) + ax.transData
    area = sheet.area
    window = TransformedBbox(Bbox.from_bounds(area.left, area.top, area.width, area.height), place)
    for depth, layer in enumerate(sheet.layers):
        if not layer.at("visible", frame)[0]:
            continue
        shared: dict[str, Any] = {"transform": place, "zorder": depth}
        if layer.kind == "text":
            _paint_text(ax, layer, frame, shared)
        elif layer.kind == "image":
            extent = (area.left, area.left + area.width, area.top + area.height, area.top)
            pixels = _image(layer, frame)
            ax.imshow(pixels, extent=extent, origin="lower", interpolation="bilinear", **shared)
        else:
            if "stripes" in layer.style:
                _paint_stripes(ax, layer, frame, sheet, shared)
            for outlines, look in (_points if layer.kind == "points" else _paths)(layer, frame):
                shapes = PathCollection(outlines, joinstyle="round", **look, **shared)
                ax.add_collection(shapes, autolim=False)
                if layer.style.get("clip"):
                    shapes.set_clip_box(window)


def _paint_stripes(
    ax: Axes, layer: Layer, frame: int, sheet: Sheet, shared: dict[str, Any]
) -> None:
    """Fill a layer's outlines with rising bands, which take the colors in turn."""
    paths = np.split(layer.at("xy", frame), np.cumsum(layer.at("counts", frame))[:-1])
    outlines = [_closed(path) for path in paths if len(path) > 1]
    if not outlines:
        return
    area, height = sheet.area, sheet.height
    band = np.array([(0, 0), (_STRIPE, 0), (_STRIPE - height, height), (-height, height)])
    bands = [_closed(band + (x, 0)) for x in np.arange(0, sheet.width + height, _STRIPE)]
    colors = _RGBA[layer.style["stripes"]]
    colors[:, 3] = _colors(layer, frame, 1)[0, 3]
    shapes = PathCollection(bands, facecolors=colors, linewidths=0, **shared)
    ax.add_collection(shapes, autolim=False)
    shapes.set_clip_path(Outline.make_compound_path(*outlines), shared["transform"])
    box = (0.0, 0.0, sheet.width, height)
    if layer.style.get("clip"):
        box = (area.left, area.top, area.width, area.height)
    shapes.set_clip_box(TransformedBbox(Bbox.from_bounds(*box), shared["transform"]))


def _colors(layer: Layer, frame: int, count: int) -> np.ndarray:
    colors = _RGBA[np.resize(layer.at("color", frame), count).astype(int)]
    colors[:, 3] = np.resize(layer.at("opacity", frame), count).clip(0, 1)
    return np.asarray(colors)


def _closed(corners: np.ndarray) -> Outline:
    return Outline(np.vstack([corners, corners[:1]]), closed=True)


def _points(layer: Layer, frame: int) -> Iterator[tuple[list[Outline], dict[str, Any]]]:
    xy = layer.at("xy", frame)
    sizes, shapes = (np.resize(layer.at(name, frame), len(xy)) for name in ("size", "shape"))
    outlines = [
        Outline(spot + size * _SHAPES[shape].vertices, _SHAPES[shape].codes)
        for spot, size, shape in zip(xy, sizes, shapes.astype(int))
    ]
    colors = _colors(layer, frame, len(xy))
    if layer.style["hollow"]:
        yield outlines, {"facecolors": "none", "edgecolors": colors, "linewidths": 2}
    else:
        edges = np.column_stack([np.ones((len(xy), 3)), colors[:, 3]])
        yield outlines, {"facecolors": colors, "edgecolors": edges, "linewidths": 0.7}


def _paths(layer: Layer, frame: int) -> Iterator[tuple[list[Outline], dict[str, Any]]]:
    style = layer.style
    counts = layer.at("counts", frame)
    paths = np.split(layer.at("xy", frame), np.cumsum(counts)[:-1])
    if "upto" in layer.tracks:
        limits = np.resize(layer.at("upto", frame), len(paths))
        paths = [path[: int(limit)] for path, limit in zip(paths, limits)]
    colors = _colors(layer, frame, len(paths))[[len(path) > 1 for path in paths]]
    paths = [path for path in paths if len(path) > 1]
    if not paths:
        return
    stroke = {"facecolors": "none", "edgecolors": colors, "linewidths": style["width"]}
    if style.get("fill"):
        outlines = [_closed(path) for path in paths]
        if (colors == colors[0]).all():  # As one path, inner outlines cut holes.
            outlines = [Outline.make_compound_path(*outlines)]
        if style.get("hatch"):
            yield outlines, stroke | {"hatch": 2 * style["hatch"], "linewidths": 0}
        elif "stripes" not in style:
            yield outlines, {"facecolors": colors, "linewidths": 0}
        if style["width"]:
            yield outlines, stroke | {"edgecolors": colors[:, :3]}
        return
    if style["arrow"]:
        paths, heads = map(list, zip(*(_arrow(path, style["width"]) for path in paths)))
        yield [_closed(head) for head in heads], {"facecolors": colors, "linewidths": 0}
    dashes = [(0, (6 / style["width"], 5 / style["width"]))] if style["dashed"] else "solid"
    yield [Outline(path) for path in paths], stroke | {"linestyles": dashes}


def _arrow(path: np.ndarray, width: float) -> tuple[np.ndarray, np.ndarray]:
    """Return an arrow's shaft, which stops short of the tip, and its head."""
    tip = path[-1]
    last = path[-1] - path[-2]
    length = np.hypot(*last)
    back = last * min(6 + 2.5 * width, 0.8 * length) / (length or 1)
    side = 0.45 * np.array([-back[1], back[0]])
    shaft = np.vstack([path[:-1], tip - 0.9 * back])
    return shaft, np.array([tip, tip - back + side, tip - back - side])


def _image(layer: Layer, frame: int) -> np.ndarray:
    if "values" in layer.tracks:
        return _field(layer, frame)
    if "weights" in layer.tracks:
        shades = linear_shades(layer.at("weights", frame).reshape(-1, 3))
    else:
        shades = layer.at("shades", frame).reshape(layer.style["rows"], layer.style["columns"])
    winners, leads = np.divmod(shades.astype(int), 256)
    pixels = _colors(layer, frame, winners.max() + 1)[winners]
    pixels[..., 3] *= leads / 255
    return np.asarray(pixels)


def _field(layer: Layer, frame: int) -> np.ndarray:
    style = layer.style
    values = layer.at("values", frame).reshape(style["rows"], style["columns"]) / 255
    pixels = np.tile(_colors(layer, frame, 1)[0], (*values.shape, 1))
    if style["low"] is not None:
        pixels[values < 0.5, :3] = _RGBA[style["low"], :3]
        values = np.abs(2 * values - 1)
    pixels[..., 3] *= values
    return pixels


def _paint_text(ax: Axes, layer: Layer, frame: int, shared: dict[str, Any]) -> None:
    style = layer.style
    xy = layer.at("xy", frame)
    sizes = np.resize(layer.at("size", frame), len(xy))
    look = shared | {
        "ha": style["align"],
        "va": "center_baseline",
        "rotation": 90 if style.get("upright") else 0,
        "rotation_mode": "anchor",
        "weight": "bold" if style["bold"] else "normal",
        "path_effects": [withStroke(linewidth=3, foreground=PAPER)] if style["halo"] else [],
    }
    texts = layer.texts[frame % len(layer.texts)]
    for (x, y), text, size, color in zip(xy, texts, sizes, _colors(layer, frame, len(xy))):
        write(ax, x, y, text, fontsize=size, color=color, **look)
