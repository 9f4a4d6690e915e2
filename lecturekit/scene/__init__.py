"""A picture as plain data: panels of marks, and a caption for each frame."""

from typing import TYPE_CHECKING

from lecturekit.scene._scene import Axis, Panel, Question, Scene
from lecturekit.scene.marks import (
    Arrows,
    Bars,
    Field,
    Lines,
    PerFrame,
    Points,
    Polygons,
    Shading,
    Text,
)
from lecturekit.scene.palette import class_styles

if TYPE_CHECKING:
    from lecturekit.scene._point_set import PointSet

__all__ = [
    "Arrows",
    "Axis",
    "Bars",
    "Field",
    "Lines",
    "Panel",
    "PerFrame",
    "PointSet",
    "Points",
    "Polygons",
    "Question",
    "Scene",
    "Shading",
    "Text",
    "class_styles",
]


def __getattr__(name: str) -> object:
    # Loaded on first use: it brings pandas and scipy, and a page needs only the palette.
    if name != "PointSet":
        raise AttributeError(f"lecturekit.scene has no {name!r}. It has: {', '.join(__all__)}.")
    from lecturekit.scene._point_set import PointSet

    return PointSet
