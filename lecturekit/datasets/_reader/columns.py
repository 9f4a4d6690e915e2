"""Give each column its type: numbers if every cell is one, and text otherwise."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import Any

import numpy as np
import pandas as pd

from lecturekit.datasets._reader.cells import Cells, floats, forms
from lecturekit.datasets._reader.numbers import (
    GAPS,
    decimal_marks,
    is_number,
    plain,
    unit_of,
    without_unit,
)

_MOST_CATEGORIES = 50
# Leading zeros, or more digits than a float keeps: a number would not give the cell back.
_CODE = re.compile(r"0\d+|[-+]?\d{16,}")


class Column:
    """The cells of one column, in groups. Only the first cell of each group is looked at.

    Among numbers a group is a form, since 12.5 and 37.1 pass and fail the same tests. Among words
    it is a spelling.
    """

    def __init__(
        self, name: str, cells: Cells, lines: np.ndarray, missing: Collection[str] | None
    ) -> None:
        self.name, self._cells, self._lines = name, cells, lines
        self._gaps_given, self._absent = missing is not None, {"", *(missing or ())}
        first = cells[:1].strings()[0].strip()
        self._group(by_form=is_number(first) or first.lower() in GAPS or first in self._absent)
        self.marks = ""  # The decimal marks under which the column is numeric.
        if self._present and is_number(self._present[0]):
            one_unit = len(set(map(unit_of, self._present))) == 1
            if one_unit and not any(map(_CODE.fullmatch, self._present)):
                self.marks = decimal_marks(map(without_unit, self._present))

    def _group(self, by_form: bool) -> None:
        self._by_form, block, self._apart = by_form, self._cells.block(), self._cells.long()
        if by_form:
            for word in self._absent:
                if re.search(r"\d", word):  # -999 may be a gap where -123 is a number.
                    whole = block.view(f"S{block.shape[1]}").ravel()
                    self._apart |= np.strings.find(whole, word.encode()) >= 0
            self._block, block = block, forms(block)
        self._codes, self._firsts = self._cells.groups(block, self._apart)
        self._typed = self._cells[self._firsts].strings()
        self._values = ["" if (v := cell.strip()) in self._absent else v for cell in self._typed]
        gaps = {""} if self._gaps_given else GAPS
        self._present = [value for value in self._values if value.lower() not in gaps]

    def example(self, holding: str) -> str:
        """Return the first value that holds one of these characters, or ""."""
        return next((v for v in self._present if any(mark in v for mark in holding)), "")

    def place(self, value: str) -> str:
        line = self._lines[self._firsts[self._values.index(value)]]
        return f"{value[:40]!r} on line {line}"

    def as_numbers(self, decimal: str, notes: list[str]) -> np.ndarray:
        spelled = {v: plain(without_unit(v), decimal) for v in self._present}
        numbers = np.array([float(spelled.get(value, "nan")) for value in self._values])
        numbers = self._each_number(numbers, decimal)
        if all(spelled.get(v, "").lstrip("+-").isdigit() for v in self._values):
            numbers = numbers.astype(np.int64) if np.abs(numbers).max() < 2**53 else numbers
        if unit := unit_of(self._present[0]):
            notes.append(f"{self.name!r} is read as numbers, without its {unit!r}. See text=.")
        if grouped := self.example(holding="," if decimal == "." else "."):
            notes.append(f"In {self.name!r}, {self.place(grouped)} is read as {spelled[grouped]}.")
        if words := sorted({value for value in self._values if value and value not in spelled}):
            notes.append(f"In {self.name!r}, {words} is read as missing. See missing=.")
        return numbers

    def _each_number(self, firsts: np.ndarray, decimal: str) -> np.ndarray:
        """Return the number in every cell, given that in the first cell of each group."""
        known = np.flatnonzero(np.isnan(firsts).take(self._codes) | self._apart)
        self._block[known] = 0
        self._block[known, 0] = ord("0")  # These rows only hold their places.
        signs = set("".join(self._typed))
        spelled = {sign: plain(without_unit(sign.strip()), decimal) for sign in signs}
        changes = {old: new for old, new in spelled.items() if new != old}
        numbers = floats(self._block, changes).copy()
        numbers[known] = firsts[self._codes[known]]
        return numbers

    def as_text(self, notes: list[str], asked: bool = False) -> pd.Series:
        """Return the cells as text: exactly as typed, if the user asked for text."""
        if self._by_form:
            self._group(by_form=False)
        if asked:
            values = [cell if value else "" for cell, value in zip(self._typed, self._values)]
        else:
            values = self._values
            notes.extend(self._doubts())
        spellings = pd.Series(np.array([value or np.nan for value in values], dtype=object))
        return spellings.take(self._codes).reset_index(drop=True)

    def _doubts(self) -> Iterable[str]:
        sample = self._present[:1000]
        if sample and 3 * sum(map(is_number, sample)) >= 2 * len(sample):
            odd = next((v for v in self._present if _CODE.fullmatch(v) or not is_number(v)), "")
            cause = f"of {self.place(odd)}" if odd else "it mixes decimal marks or units"
            yield f"{self.name!r} is kept as text, because {cause}."
        elif unit := _shared_unit(sample):
            yield f"{self.name!r} is kept as text, because of its {unit!r}. Put that in the header."
        if any(value and value != cell for value, cell in zip(self._values, self._typed)):
            yield f"Spaces around the cells of {self.name!r} are removed. See text=."
        if len(self._values) <= _MOST_CATEGORIES:
            if alike := near_duplicates(self._typed):
                yield f"{self.name!r} has near-duplicates: {alike}. To merge: {merger(self.name)}"
            if not self._gaps_given and (gaps := {"NA", "N/A", "?"}.intersection(self._values)):
                yield (
                    f"In {self.name!r}, {sorted(gaps)} is kept as text. If it marks a gap, pass "
                    f"missing={sorted(gaps)}."
                )


def _shared_unit(cells: list[str]) -> str:
    """Return the word that follows a number in every cell, as in "39.1 mm", or ""."""
    match = re.fullmatch(r'.{0,30}\d\s?([^\d\s.,"]{1,10})', cells[0]) if len(cells) > 1 else None
    unit = match[1] if match else ""
    measured = (cell.endswith(unit) and is_number(cell.removesuffix(unit)) for cell in cells)
    return unit if unit and all(measured) else ""


def near_duplicates(values: Iterable[Any]) -> str:
    """Name the values that differ only in case, spaces or Unicode form.

    >>> near_duplicates(["Spam", "ham", "spam ", "SPAM"])
    "'Spam', 'spam ', 'SPAM'"
    """
    groups = defaultdict(list)
    for value in values:
        groups[" ".join(unicodedata.normalize("NFKC", str(value)).casefold().split())].append(value)
    alike = [group for key, group in groups.items() if key and len(group) > 1]
    return "; ".join(", ".join(map(repr, group)) for group in alike[:5])


def merger(name: str) -> str:
    """Return the line of code that merges a column's near-duplicates."""
    cleaned = '.str.normalize("NFKC").str.split().str.join(" ").str.casefold()'
    return f"table[{name!r}] = table[{name!r}]{cleaned}"


def decimal_mark(column: Column, proven: set[str], separator: str) -> str:
    """Return a column's decimal mark, given those that other columns of the table can only have."""
    if len(column.marks) == 1:
        return column.marks
    doubtful = column.example(holding=".,")  # such as 1,234 or 1.234
    if not doubtful or ("." in doubtful and separator != ";" and "," not in proven):
        return "."
    if len(proven) == 1 and (proven == {"."} or separator != "," or "," in doubtful):
        return min(proven)
    point, comma = (plain(without_unit(doubtful), mark) for mark in ".,")
    raise ValueError(
        f"In {column.name!r}, {column.place(doubtful)} is ambiguous. Pass decimal='.' if it means "
        f"{point}, or decimal=',' if it means {comma}."
    )
