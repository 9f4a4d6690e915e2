"""Keep the cells of a row or a column in one string, with NUL between them.

No cell holds a NUL. A string for each cell would take ten times the memory of a file of numbers.
"""

from collections.abc import Iterable
from itertools import zip_longest

from lecturekit._reader.files import check_cells

Row = tuple[int, str]  # the line that it begins on, and its packed cells
Rows = list[Row]

NUL = "\0"
_ROWS_AT_ONCE = 256


def packed(cells: Iterable[str]) -> str:
    return NUL.join(cells)


def unpacked(text: str) -> list[str]:
    return text.split(NUL)


def cells_of(row: Row) -> list[str]:
    return unpacked(row[1])


def widths_of(rows: Rows) -> list[int]:
    return [text.count(NUL) + 1 for _, text in rows]


def is_blank(text: str) -> bool:
    """Return whether all these packed cells are empty or only spaces."""
    return not text.replace(NUL, " ").strip()


def filled_width(cells: list[str]) -> int:
    """Return how many cells there are, up to the last one that holds something."""
    return next((j for j in range(len(cells), 0, -1) if cells[j - 1].strip()), 0)


def columns_of(rows: Rows, width: int) -> list[tuple[str, ...]]:
    """Return the first `width` columns. A short row ends in empty cells."""
    check_cells(width * len(rows))
    columns = list(zip_longest(*[unpacked(text) for _, text in rows], fillvalue=""))[:width]
    return columns + [("",) * len(rows)] * (width - len(columns))


def packed_columns(rows: Rows, width: int) -> list[str]:
    """Return the same columns packed, with only a few rows unpacked at any time."""
    check_cells(width * len(rows))
    blocks = (rows[i : i + _ROWS_AT_ONCE] for i in range(0, len(rows), _ROWS_AT_ONCE))
    pieces = [list(map(packed, columns_of(block, width))) for block in blocks]
    return list(map(packed, zip(*pieces)))
