"""The values that a mark stands for, as its table under *Numbers*."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from lecturekit.scene._scene import Axis, Panel
from lecturekit.scene.marks import Bars, Lines, Mark, PerFrame, Points, Text
from lecturekit.scene.tracks import Track, evenly, frames_of, pairs, path_tracks, stacked, track

# A table keeps as many rows of each frame as this budget allows, and says how many more there are.
_ROWS_OF_ALL_FRAMES = 1500
_FEWEST_ROWS, _MOST_ROWS = 30, 250

Column = tuple[str, Track]


@dataclass
class Table:
    """Named columns of numbers or of words. `counts` has each frame's rows, kept or not."""

    label: str
    columns: list[Column]
    counts: list[int]


def table_of(mark: Mark, panel: Panel, frames: int) -> Table | None:
    """Return the table that a mark declares, if any."""
    if mark.numbers is False:
        return None
    if mark.numbers is True:
        columns = _on_axes(mark, panel)
    else:
        columns = [(str(name), _cells(values)) for name, values in mark.numbers.items()]
    if not columns:
        return None
    counts = _row_counts(columns, frames)
    most = min(max(_ROWS_OF_ALL_FRAMES // len(counts), _FEWEST_ROWS), _MOST_ROWS)
    label = "" if isinstance(mark.label, PerFrame) else str(mark.label)
    return Table(label, [(name, _first(most, cells)) for name, cells in columns], counts)


def _cells(values: Any) -> Track:
    """Return the track of a column. Unlike a position, a value may be infinite or undefined."""
    block = stacked(values, dtype=None)
    if block is not None:
        return evenly(block.ravel(), len(block))
    return Track.of([np.asarray(frame).ravel() for frame in frames_of(values)])


def _on_axes(mark: Mark, panel: Panel) -> list[Column]:
    """Return the columns of a mark that stands at its values, named after the axes."""
    if isinstance(mark, Bars):
        along, across = (panel.y, panel.x) if mark.horizontal else (panel.x, panel.y)
        placed = [(along, track(mark.positions)), (across, track(mark.values))]
    else:
        xy = _positions(mark)
        xs, ys = (Track(values, xy.lengths) for values in xy.values.T)
        placed = [(panel.x, xs), (panel.y, ys)]
    if isinstance(mark, Text):  # Its place says only in which row and column it stands.
        names = [_named(axis, places) for axis, places in reversed(placed)]
        texts = PerFrame(np.array(frame, dtype=str) for frame in frames_of(mark.text))
        return [*filter(None, names), ("entry", _cells(texts))]
    columns = []
    for axis, places in placed:
        named = _named(axis, places)
        if named:
            columns.append(named)
        elif panel.axes and _is_a_scale(axis):
            columns.append((str(axis.label) or "value", places))
    return columns


def _positions(mark: Mark) -> Track:
    if isinstance(mark, Points | Text):
        return track(mark.xy, pairs)
    if isinstance(mark, Lines):
        return path_tracks(mark.paths)[0]
    raise ValueError(
        f"{type(mark).__name__} has no values on the axes. In place of numbers=True, name them: "
        'numbers={"area": areas}.'
    )


def _named(axis: Axis, places: Track) -> Column | None:
    """Return the axis's words for some places, if it has one for each."""
    if not isinstance(axis.ticks, Mapping):
        return None
    words = [axis.ticks.get(place) for place in places.values.tolist()]
    if None in words:
        return None
    cells = np.array([str(word).strip() for word in words], dtype=str)
    return str(axis.label) or "name", Track(cells, places.lengths)


def _is_a_scale(axis: Axis) -> bool:
    """Tell whether a place is the number that the ticks show. Words or no ticks may hide any."""
    if axis.ticks is None:
        return True
    return not isinstance(axis.ticks, Mapping) and len(axis.ticks) > 0


def _row_counts(columns: list[Column], frames: int) -> list[int]:
    """Return the number of rows on each frame. A lone value stands for all the rows."""
    counts = [1]
    for name, cells in columns:
        lengths = cells.lengths
        if len(lengths) not in (1, frames):
            raise ValueError(
                f"The numbers {name!r} have {len(lengths)} frames, but the scene has {frames} "
                "captions. Give one value for each caption."
            )
        if len(lengths) > len(counts):
            counts = counts * frames
        elif len(lengths) < len(counts):
            lengths = lengths * frames
        if lengths == counts:
            continue
        if any(a != b and 1 not in (a, b) for a, b in zip(counts, lengths)):
            raise ValueError(
                f"The numbers {name!r} are not as many as those beside them. Give one for each row."
            )
        counts = [b if a == 1 else a for a, b in zip(counts, lengths)]
    return counts


def _first(rows: int, cells: Track) -> Track:
    if max(cells.lengths) <= rows:
        return cells
    starts = np.cumsum(cells.lengths) - cells.lengths
    row_numbers = np.arange(len(cells.values)) - starts.repeat(cells.lengths)
    return Track(cells.values[row_numbers < rows], [min(n, rows) for n in cells.lengths])
