"""The things that can be drawn in a panel.

Positions are in the panel's data units, and sizes in pixels of the panel at its nominal size.
Positions, `text`, `color`, `opacity`, `visible`, `size`, `shape`, `upto` and the numbers of bars
and fields may be a `PerFrame`. `color`, `opacity`, `size` and `shape` may also hold one value for
each element.
"""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal


class PerFrame(list[Any]):
    """One value for each frame of the scene, where a constant could stand."""


@dataclass(eq=False)
class Mark:
    """What all marks share.

    `color` is a class number or "ink", "muted", "faint", "paper", "accent", "bad" or "good".
    A `label` enters the mark in the legend. With `glide=False` the mark jumps to its next place.

    `numbers` are the mark's table under *Numbers*: {column name: values}, where values may be a
    `PerFrame`. `True` says that the mark stands exactly at its values, which the axes then name.
    A row shows while its element is drawn. By default a mark is decoration, and has no table.
    """

    _: KW_ONLY
    color: Any = "ink"
    opacity: Any = 1.0
    visible: Any = True
    label: str = ""
    glide: bool = True
    numbers: Mapping[str, Any] | bool = False


@dataclass(eq=False)
class Points(Mark):
    """Markers at `xy`, of radius `size`. `rows` ties them to rows of an editable `PointSet`."""

    xy: Any
    _: KW_ONLY
    shape: Any = "circle"
    size: Any = 5.0
    hollow: bool = False
    rows: Any = None


@dataclass(eq=False)
class Lines(Mark):
    """One path of (x, y) corners, or a list of them. `upto` draws only so many corners of each."""

    paths: Any
    _: KW_ONLY
    width: float = 2.0
    dashed: bool = False
    upto: Any = None


@dataclass(eq=False)
class Arrows(Lines):
    """Lines that end in an arrowhead: `Arrows([tail, tip])`, or a list of such pairs."""


@dataclass(eq=False)
class Polygons(Mark):
    """One filled outline, or a list of them. One that winds the other way cuts a hole.

    `hatch` draws stripes in place of the fill. `outline` is the width of an opaque edge.
    """

    paths: Any
    _: KW_ONLY
    hatch: Literal["", "/", "\\", "x"] = ""
    outline: float = 0.0


@dataclass(eq=False)
class Bars(Mark):
    """Bars centered on `positions` that reach from `base` to `values`."""

    positions: Any
    values: Any
    _: KW_ONLY
    base: Any = 0.0
    thickness: float = 0.8
    horizontal: bool = False


@dataclass(eq=False)
class Field(Mark):
    """A grid of values from 0 to 1 that covers the panel, its first row at the bottom.

    It fades from nothing at 0 to `color` at 1. Given `low_color`, it has that at 0 and is clear
    at one half.
    """

    values: Any
    _: KW_ONLY
    low_color: int | str | None = None


@dataclass(eq=False)
class Text(Mark):
    """One string or several, at `xy` and moved by `offset` pixels (right, up). Never markup.

    Text is not cut off at the axes, so keep it inside the panel. `halo` lifts it off a busy ground.
    """

    xy: Any
    text: Any
    _: KW_ONLY
    size: Any = 14.0
    align: Literal["left", "center", "right"] = "center"
    offset: tuple[float, float] = (0, 0)
    bold: bool = False
    halo: bool = False
