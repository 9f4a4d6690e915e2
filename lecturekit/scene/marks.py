"""The things that can be drawn in a panel.

Positions are in the panel's data units, and sizes in pixels of the panel at its nominal size.
Positions, `text`, `color`, `opacity`, `visible`, `size`, `shape`, `upto` and the numbers of bars
and fields may be a `PerFrame`. `color`, `opacity`, `size` and `shape` may also hold one value for
each element.
"""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal

_LABEL_PLACES = ("auto", "above", "below", "left", "right", "legend", "nowhere")


class PerFrame(list[Any]):
    """One value for each frame of the scene, where a constant could stand."""


@dataclass(eq=False)
class Mark:
    """What all marks share.

    `color` is a class number or a role: "ink", "muted", "faint", "paper", "accent", "bad", "good",
    "weights", "step", "query", "key" or "value".

    A `label` stands beside the mark, or in the legend if it finds no place. It may be a `PerFrame`.
    `label_at` is "auto", "above", "below", "left", "right", "legend", "nowhere", or a position.

    With `glide=False` the mark fades to its next place. `during` is its part of a step's time,
    such as (0.5, 1). `enters_from` has the shape of its positions: on each step it slides from
    there, and not from where it was.

    `numbers` are the mark's table under *Numbers*: {column name: values}, where values may be a
    `PerFrame`. `True` says that the mark stands exactly at its values, which the axes then name.
    A row shows while its element is drawn. By default a mark is decoration, and has no table.
    """

    _: KW_ONLY
    color: Any = "ink"
    opacity: Any = 1.0
    visible: Any = True
    label: str | PerFrame = ""
    label_at: Any = "auto"
    glide: bool = True
    during: tuple[float, float] | None = None
    enters_from: Any = None
    numbers: Mapping[str, Any] | bool = False

    def __post_init__(self) -> None:
        if isinstance(self.label_at, str) and self.label_at not in _LABEL_PLACES:
            raise ValueError(
                f"A label cannot be at {self.label_at!r}. Give a position, or one of: "
                f"{', '.join(_LABEL_PLACES)}."
            )
        if self.during is not None and not 0 <= self.during[0] < self.during[1] <= 1:
            raise ValueError(
                f"during={self.during} is not a part of a step. Give a start and a later end, "
                "both from 0 to 1."
            )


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

    `hatch` draws thin lines in place of the fill, and `stripes` broad bands in some colors.
    `outline` is the width of an opaque edge.
    """

    paths: Any
    _: KW_ONLY
    hatch: Literal["", "/", "\\", "x"] = ""
    stripes: Sequence[int | str] = ()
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
class Shading(Mark):
    """Probabilities all over the panel: the likeliest class's color, as strong as its lead.

    `color` has one entry for each class. Give either `probabilities`, a grid of shape (rows,
    columns, classes) with its first row at the bottom, or the `weights` of a softmax on linear
    axes, a row (w₀, w₁, w₂) for each class.
    """

    probabilities: Any = None
    _: KW_ONLY
    weights: Any = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if (self.probabilities is None) == (self.weights is None):
            raise ValueError("A Shading needs either probabilities or weights. Give one of them.")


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
