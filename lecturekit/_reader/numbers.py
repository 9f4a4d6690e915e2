"""Numbers as people write them, with a decimal point or a decimal comma."""

import re
from collections.abc import Sequence

from lecturekit._reader.rows import unpacked

# These mean "missing" among numbers only. Among words they are words.
GAPS = {"", "na", "n/a", "n.a.", "#n/a", "nan", "null", "none", "?", "-", "–", "—", ".", "\\n"}
GAPS |= {"#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"}  # a spreadsheet's errors
# Leading zeros, or more digits than a float keeps: a number would not give the cell back.
CODE = re.compile(r"0\d+|[-+]?\d{16,}")

_UNITS = "%$€£"
_SPACES = " \u00a0\u202f\u2009'’"
_NARROW = str.maketrans("０１２３４５６７８９．，－−", "0123456789.,--")
_ONES = str.maketrans("23456789", "11111111")


def _pattern(decimal: str, group: str) -> re.Pattern[str]:
    whole = rf"(?:[1-9]\d{{0,2}}(?:[{group}{_SPACES}]\d{{3}})+|\d+)"
    number = rf"(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?"
    unit = rf"[{_UNITS} \u00a0\u202f]*"
    return re.compile(rf"{unit}[-+]?(?:{number}|inf|Inf){unit}", re.ASCII)


_PATTERNS = {".": _pattern(".", ","), ",": _pattern(",", ".")}
_PATTERNS[".,"] = re.compile("|".join(one.pattern for one in _PATTERNS.values()), re.ASCII)
_PLAIN = {
    ".": str.maketrans("", "", "," + _SPACES + _UNITS),
    ",": str.maketrans(",", ".", "." + _SPACES + _UNITS),
}


def unit_of(cell: str) -> str:
    return "".join(end for end in (cell[:1], cell[-1:]) if end in _UNITS)


def is_number(cell: str, marks: str = ".,") -> bool:
    """Return whether a cell is a number with one of these decimal marks."""
    narrow = cell if cell.isascii() else cell.translate(_NARROW)
    return bool(_PATTERNS[marks].fullmatch(narrow))


def mostly_numbers(cells: Sequence[str]) -> bool:
    return 2 * sum(map(is_number, cells)) > len(cells)


def forms_of(text: str) -> set[str]:
    """Return the forms of some packed cells. 12.5 and 37.1 are both 11.1, so they need one test."""
    return set(unpacked(text.translate(_ONES)))


def decimal_marks(forms: set[str]) -> str:
    """Return the decimal marks under which all the forms are numbers, in one unit.

    >>> decimal_marks({"1,1"}), decimal_marks({"1,111.1"}), decimal_marks({"1,111"})
    (',', '.', '.,')
    """
    if len(set(map(unit_of, forms))) != 1 or any(map(CODE.fullmatch, forms)):
        return ""
    return "".join(mark for mark in ".," if all(is_number(form, mark) for form in forms))


def plain(text: str, decimal: str) -> str:
    """Return a number as Python writes it.

    >>> plain("−1.234,5 €", ",")
    '-1234.5'
    """
    return text.translate(_NARROW).translate(_PLAIN[decimal])
