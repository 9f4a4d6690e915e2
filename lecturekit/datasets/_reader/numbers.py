"""Numbers as people write them, with a decimal point or a decimal comma."""

import re
from collections.abc import Iterable

# These mean "missing" among numbers only. Among words they are words.
GAPS = {"", "na", "n/a", "n.a.", "#n/a", "nan", "null", "none", "?", "-", "–", "—", ".", "\\n"}
GAPS |= {"#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"}  # a spreadsheet's errors
_UNITS = "%$€£"
_NARROW = str.maketrans("０１２３４５６７８９．，－", "0123456789.,-")
_SPACES = " \u00a0\u202f\u2009'’"


def _pattern(decimal: str, group: str) -> re.Pattern[str]:
    whole = rf"(?:[1-9]\d{{0,2}}(?:[{group}{_SPACES}]\d{{3}})+|\d+)"
    number = rf"(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?"
    return re.compile(rf"[-+−]?(?:{number}|inf|Inf)", re.ASCII)


PATTERNS = {".": _pattern(".", ","), ",": _pattern(",", ".")}
_PLAIN = {
    ".": str.maketrans("−", "-", "," + _SPACES),
    ",": str.maketrans("−,", "-.", "." + _SPACES),
}


def without_unit(cell: str) -> str:
    return (cell if cell.isascii() else cell.translate(_NARROW)).strip(_UNITS + " \u00a0\u202f")


def unit_of(cell: str) -> str:
    return "".join(end for end in (cell[:1], cell[-1:]) if end and end in _UNITS)


def is_number(cell: str) -> bool:
    """Return whether a cell is a number under either convention."""
    bare = without_unit(cell)
    return bool(PATTERNS["."].fullmatch(bare) or PATTERNS[","].fullmatch(bare))


def mostly_numbers(cells: list[str]) -> bool:
    return 2 * sum(map(is_number, cells)) > len(cells)


def decimal_marks(cells: Iterable[str]) -> str:
    """Return the decimal marks under which all the cells are numbers.

    >>> decimal_marks(["1,5"]), decimal_marks(["1,234.5"]), decimal_marks(["1,234"])
    (',', '.', '.,')
    """
    cells = list(cells)
    return "".join(mark for mark, form in PATTERNS.items() if all(map(form.fullmatch, cells)))


def plain(cell: str, decimal: str) -> str:
    """Return a number as Python writes it.

    >>> plain("−1.234,5", ",")
    '-1234.5'
    """
    return cell.translate(_PLAIN[decimal])
