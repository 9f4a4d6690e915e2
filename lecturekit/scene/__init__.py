"""A picture as plain data: panels of marks, and a caption for each frame."""

from lecturekit.scene._point_set import PointSet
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
