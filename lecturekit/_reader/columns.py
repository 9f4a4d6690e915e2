"""Give each column its type: numbers if every cell is one, and text otherwise."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from lecturekit._reader.formulas import unescaped
from lecturekit._reader.numbers import CODE, GAPS, decimal_marks, is_number, plain, unit_of

_MOST_CATEGORIES = 50


class Column:
    """The cells of a column, and the decimal `marks` under which all of them are numbers."""

    def __init__(
        self, name: str, cells: list[str], lines: list[int], missing: list[str] | None
    ) -> None:
        self.name = name
        self._cells = cells
        self._lines = lines
        self._missing = missing
        absent = set(missing or ())
        self._values = ["" if value in absent else value for value in map(str.strip, cells)]
        gaps = GAPS if missing is None else {""}
        self._present = [value for value in self._values if value.lower() not in gaps]
        self.marks = decimal_marks(self._present)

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
        gaps = set(self._values) - set(self._present) if self._values != self._present else set()
        text = plain("\0".join("nan" if v in gaps else v for v in self._values), decimal)
        if unit := unit_of(self._present[0]):
            notes.append(f"{self.name!r} is read as numbers, without its {unit!r}. See text=.")
        if grouped := self._example("," if decimal == "." else r"\."):
            number = plain(grouped, decimal)
            notes.append(f"In {self.name!r}, {self._place(grouped)} is read as {number}.")
        if words := sorted(gaps - {""}):
            notes.append(f"In {self.name!r}, {words} is read as missing. See missing=.")
        numbers = np.array(text.split("\0"), dtype=float)
        whole = not re.search("[.eEn]", text) and np.abs(numbers).max() < 2**53
        return numbers.astype(np.int64) if whole else numbers

    def as_text(self, notes: list[str], as_typed: bool = False) -> pd.Series:
        if as_typed:
            values = [cell if value else "" for value, cell in zip(self._values, self._cells)]
        else:
            values = unescaped(self._values)
            notes.extend(self._doubts())
            if values != self._values:
                notes.append(f"In {self.name!r}, the ' before a formula is removed. See text=.")
        return pd.Series(np.array([value or np.nan for value in values], dtype=object))

    def _example(self, pattern: str) -> str:
        return next(filter(re.compile(pattern).search, self._present), "")

    def _place(self, value: str) -> str:
        return f"{value[:40]!r} on line {self._lines[self._values.index(value)]}"

    def _doubts(self) -> Iterator[str]:
        sample = list(dict.fromkeys(self._present))[:1000]
        if sample and 3 * sum(map(is_number, sample)) >= 2 * len(sample):
            odd = next((v for v in self._present if CODE.fullmatch(v) or not is_number(v)), "")
            cause = f"of {self._place(odd)}" if odd else "it mixes decimal marks or units"
            yield f"{self.name!r} is kept as text, because {cause}."
        elif unit := _shared_unit(sample):
            yield f"{self.name!r} is kept as text, because of its {unit!r}. Put that in the header."
        if any(value and value != cell for value, cell in zip(self._values, self._cells)):
            yield f"Spaces around the cells of {self.name!r} are removed. See text=."
        spellings = dict.fromkeys(self._cells)
        if len(spellings) > _MOST_CATEGORIES:
            return
        if alike := near_duplicates(spellings):
            yield f"{self.name!r} has near-duplicates: {alike}. To merge: {merger(self.name)}"
        gaps = sorted({"NA", "N/A", "?"} & set(self._values))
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
