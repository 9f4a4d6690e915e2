"""A spreadsheet runs a cell such as =1+1, unless an apostrophe stands before it."""

import re
from typing import TypeVar

Cell = TypeVar("Cell")
_FORMULA = re.compile(r"('*)\s*(?:[=@]|[-+](?![\d.]*$))")  # A signed number is none.


def escaped(cell: Cell) -> Cell | str:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def unescaped(cells: list[str]) -> list[str]:
    """Undo `escaped`, unless a bare formula shows that these cells never went through it."""
    formulas = {match.string: match[1] for match in map(_FORMULA.match, set(cells)) if match}
    if not all(formulas.values()):
        return cells
    return [cell[1:] if cell in formulas else cell for cell in cells]
