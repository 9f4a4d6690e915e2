"""The parts that most views are made of. `docs/extending.md` builds a lesson from them.

Whatever moves is given as a list or an array with one entry for each frame. A single entry holds
still. `look` is passed on to the mark (`color`, `label`, ...), and `options` to the `Panel`.
"""

from lecturekit.views.kit.arithmetic import calculation, dot
from lecturekit.views.kit.charts import (
    bars,
    column_axis,
    cursor,
    curve,
    progress_panel,
    row_axis,
    table,
)
from lecturekit.views.kit.plane import boundary, data_panel, linear_regions, regions, rings
from lecturekit.views.kit.recording import Recording, record
from lecturekit.views.words import counted, listed, number, probability, vector

__all__ = [
    "Recording",
    "bars",
    "boundary",
    "calculation",
    "column_axis",
    "counted",
    "cursor",
    "curve",
    "data_panel",
    "dot",
    "linear_regions",
    "listed",
    "number",
    "probability",
    "progress_panel",
    "record",
    "regions",
    "rings",
    "row_axis",
    "table",
    "vector",
]
