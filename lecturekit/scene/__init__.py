"""A picture as plain data: panels of marks, and a caption for each frame."""

from lecturekit.scene._marks import Arrows, Bars, Field, Lines, PerFrame, Points, Polygons, Text
from lecturekit.scene._palette import class_styles
from lecturekit.scene._point_set import PointSet
from lecturekit.scene._scene import Axis, Panel, Question, Scene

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
    "Text",
    "class_styles",
]
