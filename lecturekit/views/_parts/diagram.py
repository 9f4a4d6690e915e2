"""A named box, of which diagrams of models are made."""

from lecturekit.scene import PerFrame, Polygons, Text
from lecturekit.scene.marks import Mark
from lecturekit.views.kit.charts import boxes


def box(
    center: tuple[float, float],
    width: float,
    height: float,
    name: str,
    color: str,
    shade: float | PerFrame,
) -> list[Mark]:
    outline = Polygons(boxes(center, width, height), color=color, opacity=shade, outline=1.2)
    return [outline, Text(center, name, size=15)]
