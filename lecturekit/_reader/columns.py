"""Give each column its type: numbers if every cell is one, and text otherwise."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import filterfalse

import numpy as np
import pandas as pd

from lecturekit._reader.formulas import unescaped
from lecturekit._reader.numbers import (
    CODE,
    GAPS,
    decimal_marks,
    forms_of,
    is_number,
    plain,
    unit_of,
)
from lecturekit._reader.rows import NUL, packed, unpacked

_MOST_CATEGORIES = 50


class Column:
    """A column's packed cells, and the decimal `marks` under which all of them are numbers."""

    def __init__(self, name: str, cells: str, lines: list[int], missing: list[str] | None) -> None:
        self.name = name
        self._cells = cells
        self._lines = lines
        self._missing = missing
        self._values = cells
        if missing or cells.split(maxsplit=1) != [cells]:  # There is something to remove.
            self._values = packed(map(self._value_of, unpacked(cells)))
        forms = forms_of(self._values) if is_number(next(self._present(), "")) else set()
        self._gaps = set(filter(self._is_gap, forms))  # No gap has a digit that its form changes.
        self._forms = forms - self._gaps
        self.marks = decimal_marks(self._forms)

    def decimal_mark(self, proven: set[str], separator: str) -> str:
        """Return the column's mark, given those that other columns of the table can only have."""
        if len(self.marks) == 1:
            return self.marks
        doubtful = self._example("[.,]")  # such as 1,234 or 1.234
        if not doubtful or ("." in doubtful and separator != ";" and "," not in proven):
            return "."
        if len(proven) == 1 and (proven == {"."} or separator != "," or "," in doubtful):
            return min(proven)
        raise ValueError(
            f"In {self.name!r}, {self._place(doubtful)} is ambiguous. Pass decimal='.' if it means "
            f"{plain(doubtful, '.')}, or decimal=',' if it means {plain(doubtful, ',')}."
        )

    def as_numbers(self, decimal: str, notes: list[str]) -> np.ndarray:
        text = self._values
        if self._gaps:
            text = packed(["nan" if value in self._gaps else value for value in unpacked(text)])
        text = plain(text, decimal)
        if unit := unit_of(next(self._present())):
            notes.append(f"{self.name!r} is read as numbers, without its {unit!r}. See text=.")
        if grouped := self._example("," if decimal == "." else r"\."):
            number = plain(grouped, decimal)
            notes.append(f"In {self.name!r}, {self._place(grouped)} is read as {number}.")
        if words := sorted(self._gaps - {""}):
            notes.append(f"In {self.name!r}, {words} is read as missing. See missing=.")
        numbers = np.loadtxt([text], delimiter=NUL, ndmin=1)
        whole = not re.search("[.eEn]", text) and np.abs(numbers).max() < 2**53
        return numbers.astype(np.int64) if whole else numbers

    def as_text(self, notes: list[str], as_typed: bool = False) -> pd.Series:
        cells = unpacked(self._cells)
        spellings = list(dict.fromkeys(cells))
        values = list(map(self._value_of, spellings))
        if as_typed:
            texts = [cell if value else "" for value, cell in zip(values, spellings)]
        else:
            texts = unescaped(values)
            notes.extend(self._doubts(spellings, values))
            if texts != values:
                notes.append(f"In {self.name!r}, the ' before a formula is removed. See text=.")
        read_as = {cell: text or np.nan for cell, text in zip(spellings, texts)}
        return pd.Series(np.array([read_as[cell] for cell in cells], dtype=object))

    def _value_of(self, cell: str) -> str:
        value = cell.strip()
        return "" if value in (self._missing or ()) else value

    def _is_gap(self, value: str) -> bool:
        return value.lower() in GAPS if self._missing is None else not value

    def _present(self) -> Iterator[str]:
        values = (match[0] for match in re.finditer(f"[^{NUL}]+", self._values))
        return filterfalse(self._is_gap, values)

    def _example(self, pattern: str) -> str:
        """Return the first number that has the pattern, or ""."""
        search = re.compile(pattern).search
        return next(filter(search, self._present())) if any(map(search, self._forms)) else ""

    def _place(self, value: str) -> str:
        return f"{value[:40]!r} on line {self._lines[unpacked(self._values).index(value)]}"

    def _doubts(self, spellings: list[str], values: list[str]) -> Iterator[str]:
        present = list(filterfalse(self._is_gap, dict.fromkeys(values)))
        sample = present[:1000]
        if sample and 3 * sum(map(is_number, sample)) >= 2 * len(sample):
            odd = next((v for v in present if CODE.fullmatch(v) or not is_number(v)), "")
            cause = f"of {self._place(odd)}" if odd else "it mixes decimal marks or units"
            yield f"{self.name!r} is kept as text, because {cause}."
        elif unit := _shared_unit(sample):
            yield f"{self.name!r} is kept as text, because of its {unit!r}. Put that in the header."
        if any(value and value != cell for value, cell in zip(values, spellings)):
            yield f"Spaces around the cells of {self.name!r} are removed. See text=."
        if len(spellings) > _MOST_CATEGORIES:
            return
        if alike := near_duplicates(spellings):
            yield f"{self.name!r} has near-duplicates: {alike}. To merge: {merger(self.name)}"
        gaps = sorted({"NA", "N/A", "?"} & set(values))
        if gaps and self._missing is None:
            yield f"In {self.name!r}, {gaps} is kept as text. For a gap, pass missing={gaps}."


def _shared_unit(cells: list[str]) -> str:
    """Return the word that follows a number in every cell, as in "39.1 mm", or ""."""
    match = re.fullmatch(r'.{0,30}\d\s?([^\d\s.,"]{1,10})', cells[0]) if len(cells) > 1 else None
    unit = match[1] if match else ""
    measured = (cell.endswith(unit) and is_number(cell.removesuffix(unit)) for cell in cells)
    return unit if unit and all(measured) else ""


def near_duplicates(values: Iterable[object]) -> str:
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
