"""Moodle's grading worksheet, Canvas's gradebook or one's own list: its columns and its people."""

import codecs
import csv
import io
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple
from unicodedata import category, normalize

from lecturekit._reader.delimited import split_text
from lecturekit._reader.files import UnclearEncoding, contents, decode
from lecturekit._reader.formulas import escaped
from lecturekit._reader.workbook import is_workbook, sheet_rows
from lecturekit.course._marking.downloads import System
from lecturekit.course._material import CourseError

Row = list[str]

_NAME_TITLES = [
    *("Name", "Full name", "Student", "Student name", "Username", "Login", "Email"),
    *("Email address", "ID", "Student ID", "Student number", "ID number"),
    *("Identifier", "SIS User ID", "SIS Login ID"),
]
_PARTICIPANT = re.compile(r"(?P<word>\D+)(?P<number>\d+)")  # in Moodle's first column
_MOODLE_WIDTH = 7  # the fewest columns that a worksheet has
_CANVAS_NUMBER = re.compile(r" \(\d+\)$")  # after each assignment's title


class Titles(NamedTuple):
    """The columns that the lecturer has named. `maximum` may be a number."""

    column: str | None = None
    maximum: str | None = None
    names: str | None = None


@dataclass
class Table:
    """Cells as text, and how they were saved, so that they can be saved in that way again."""

    rows: list[Row]
    separator: str = ","
    line_end: str = "\r\n"
    encoding: str = "utf-8-sig"

    def as_bytes(self) -> bytes:
        text = io.StringIO()
        writer = csv.writer(text, delimiter=self.separator, lineterminator=self.line_end)
        writer.writerows(row if row != [""] else [] for row in self.rows)
        return text.getvalue().encode(self.encoding)


def read_cells(path: Path) -> Table:
    try:
        _, data = contents(path)
        if is_workbook(data):
            rows, _ = sheet_rows(data, None, ".", [])
            return Table([[escaped(cell) for cell in cells] for _, cells in rows])
        text, encoding = decode(data, None, [])
        rows, separator = split_text(text, None, None, 0, [])
        if not separator:  # Below the titles, there may be nothing but names.
            rows, separator = split_text(text, max(",;\t", key=text.count), None, 0, [])
    except UnclearEncoding:
        raise CourseError(f"The encoding of {path} is unclear. Save it as CSV UTF-8.") from None
    except (OSError, ValueError) as error:
        raise CourseError(f"{path} cannot be read. {error}") from None
    is_bare_utf8 = encoding == "UTF-8" and not data.startswith(codecs.BOM_UTF8)
    return Table(
        [cells for _, cells in rows],
        separator,
        line_end="\r\n" if b"\r" in data else "\n",
        encoding="utf-8" if is_bare_utf8 else "utf-8-sig",
    )


class Roster:
    """`people` are the students' rows, and `column` is the place of the marks in each."""

    def __init__(self, table: Table, assignment: str, named: Titles) -> None:
        self.table, self.named = table, named
        rows = [row for row in table.rows if any(map(str.strip, row))] or [[""]]
        self.header, *rows = _from_header_on(rows, named.column or "Grade")
        for row in rows:
            row += [""] * (len(self.header) - len(row))
        self.system = self._system(rows)
        self.column = self._column_of_marks(assignment)
        self.name_columns = self._columns_of_names()
        # Canvas has rows without an ID, one of which holds the most points.
        telling = self.titled("ID") if self.system == "Canvas" else self.name_columns
        rows = [row for row in rows if row != self.header]
        self.people = [row for row in rows if any(row[i].strip() for i in telling)]
        self._possible = [row for row in rows if letters(row[0]) == letters("Points Possible")]

    def titled(self, *titles: str) -> list[int]:
        wanted = set(map(letters, titles))
        return [i for i, title in enumerate(self.header) if letters(title) in wanted]

    def name_of(self, row: Row) -> str:
        """Return what tells a person from the others, whatever the lecturer has named."""
        columns = {"Moodle": [0], "Canvas": self.titled("ID"), "plain": self.name_columns}
        return ", ".join(row[i].strip() for i in columns[self.system] if row[i].strip())

    def label_of(self, row: Row) -> str:
        """Return a person as the lecturer knows them."""
        if self.system == "plain":
            return self.name_of(row)
        if self.system == "Canvas":
            return f"{', '.join(row[: self.titled('ID')[0]])} ({self.name_of(row)})"
        return f"{row[1]} ({self.name_of(row)})" if self.has_full_names else self.name_of(row)

    @cached_property
    def has_full_names(self) -> bool:
        """Tell whether a worksheet's second column holds names. If anonymous, it has the status."""
        if self.titled("Status"):
            return self.titled("Status") != [1]
        return self.column > 2 and 2 * len({row[1] for row in self.people}) > len(self.people)

    def check_maxima(self) -> None:
        for row in self.people:
            self.maximum_of(row)

    def maximum_of(self, row: Row) -> str | None:
        """Return the number that a row's mark is scaled to, as it is written, or None."""
        named = self.named.maximum
        if named and number_in(named) is not None and not self.titled(named):
            cell = named
        elif named:
            cell = row[self._only(self.titled(named), "holds the most points", "--maximum")]
        elif self.system == "Canvas":
            cell = self._possible[0][self.column] if self._possible else ""
        elif self.system == "Moodle" or self.titled("Maximum Grade"):
            found = self.titled("Maximum Grade")
            cell = row[self._only(found, "holds the most points", "--maximum")]
        else:
            return None
        may_be_thousands = self.system == "plain" and re.fullmatch(r"\d+[.,]000", cell.strip())
        if not number_in(cell) or may_be_thousands:
            raise CourseError(
                f"The roster gives {cell!r} as the most points of {self.label_of(row)}. Mend "
                "that, or give the number with --maximum."
            )
        return cell

    def _system(self, rows: list[Row]) -> System:
        if self.titled("ID") and self.titled("SIS Login ID"):
            return "Canvas"
        if self.titled("Student", "ID") == [0, 1] and any(map(_CANVAS_NUMBER.search, self.header)):
            return "Canvas"
        found = [participant_in(row) for row in rows if row[0].strip() and row != self.header]
        if None in found or len({one[0] for one in found if one}) != 1:
            return "plain"
        if self.titled("Identifier") == [0] and self.titled("Status"):
            return "Moodle"
        is_foreign = len(self.header) >= _MOODLE_WIDTH and not self.titled("Grade")
        return "Moodle" if is_foreign else "plain"

    def _column_of_marks(self, assignment: str) -> int:
        if self.system != "Canvas":
            title = self.named.column or "Grade"
            found = [i for i, one in enumerate(self.header) if one == title] or self.titled(title)
            return self._only(found, "takes the marks", "--column")
        titles = {i: title for i, title in enumerate(self.header) if _CANVAS_NUMBER.search(title)}
        found = [
            i
            for i, title in titles.items()
            if title == self.named.column
            or letters(_CANVAS_NUMBER.sub("", title)) == letters(self.named.column or assignment)
        ]
        return self._only(found, "takes the marks", "--column", titles.values())

    def _columns_of_names(self) -> list[int]:
        if self.named.names:
            found = self.titled(self.named.names)
            return [self._only(found, "holds the names", "--names")]
        found = self.titled(*_NAME_TITLES)
        if self.system == "Moodle":  # In any language, identifier and name come first.
            return sorted({0, 1, *found})
        if not found:
            raise self._question("holds the names", "--names", self.header)
        return found

    def _only(self, found: list[int], job: str, option: str, titles: Iterable[str] = ()) -> int:
        if len(found) != 1:
            raise self._question(job, option, titles or self.header)
        return found[0]

    def _question(self, job: str, option: str, titles: Iterable[str]) -> CourseError:
        return CourseError(
            f"Which column of the roster {job}? Name one of these with {option}: "
            f"{', '.join(map(repr, titles))}."
        )


def _from_header_on(rows: list[Row], title: str) -> list[Row]:
    """Pass over what stands above the titles of the columns."""
    known = {letters(title), letters("SIS Login ID")}
    for place, row in enumerate(rows):
        if known & set(map(letters, row)) and sum(bool(cell.strip()) for cell in row) > 1:
            return rows[place:]
    return rows


def participant_in(row: Row) -> tuple[str, str] | None:
    """Return the word and the number in a worksheet's "Participant 7"."""
    found = _PARTICIPANT.fullmatch(row[0].strip())
    return (found["word"], found["number"]) if found else None


def number_in(cell: str) -> float | None:
    """Return a mark's value. Neither system groups digits, so a comma is a decimal mark."""
    if re.fullmatch(r"\d+([.,]\d+)?", cell.strip(), re.ASCII):
        return float(cell.replace(",", "."))
    return None


def letters(text: str) -> str:
    """Return the letters, with their vowel signs and accents, and the digits, in lower case."""
    signs = normalize("NFC", text.casefold())
    return "".join(sign for sign in signs if category(sign)[0] in "LM" or sign.isdecimal())
