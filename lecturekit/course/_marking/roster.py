"""Moodle's grading worksheet, Canvas's gradebook or one's own list: its columns and its people."""

import codecs
import csv
import io
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple
from unicodedata import category, normalize

from lecturekit._reader.delimited import split_text
from lecturekit._reader.files import UnclearEncoding, contents, decode
from lecturekit._reader.formulas import escaped
from lecturekit._reader.rows import cells_of
from lecturekit._reader.workbook import is_workbook, sheet_rows
from lecturekit.course._marking.downloads import System
from lecturekit.course._material import CourseError

Row = list[str]

_NAME_TITLES = [
    *("Name", "Full name", "Student", "Student name", "Username", "Login", "Email"),
    *("Email address", "ID", "Student ID", "Student number", "ID number"),
    *("Identifier", "SIS User ID", "SIS Login ID"),
]
_PARTICIPANT = re.compile(r"(?P<word>\D+)(?P<number>\d+)")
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
            return Table([[escaped(cell) for cell in cells_of(row)] for row in rows])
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
        list(map(cells_of, rows)),
        separator,
        line_end="\r\n" if b"\r" in data else "\n",
        encoding="utf-8" if is_bare_utf8 else "utf-8-sig",
    )


class Roster:
    """`people` are the students' rows, and `column` is the place of the marks in each."""

    def __init__(self, table: Table, assignment: str, named: Titles) -> None:
        self.table = table
        self.named = named
        rows = [row for row in table.rows if any(map(str.strip, row))] or [[""]]
        header, *rows = _from_header_on(rows, named.column or "Grade")
        rows = [row for row in rows if row != header]  # Joining two exports repeats it.
        for row in rows:
            row += [""] * (len(header) - len(row))
        self.header = [title.strip() for title in header]
        self.system = self._system(rows)
        self.column = self._column_of_marks(assignment)
        self._id_columns = self._columns_of_ids()
        self.people = [row for row in rows if self.id_of(row)]
        if self.system == "Moodle":
            self.people = [row for row in rows if participant_in(self.id_of(row))]
        self._others = [row for row in rows if not self.id_of(row)]
        self._full_name_columns = self._columns_of_full_names()
        self.name_columns = self._named_names() or [
            *self._full_name_columns,
            *self.titled(*_NAME_TITLES),
        ]

    def titled(self, *titles: str) -> list[int]:
        wanted = set(map(letters, titles))
        return [i for i, title in enumerate(self.header) if letters(title) in wanted]

    def id_of(self, row: Row) -> str:
        """Return the system's id, or in a list of one's own all that names the person."""
        return ", ".join(row[i].strip() for i in self._id_columns if row[i].strip())

    def full_name_of(self, row: Row) -> str:
        """Return the name that the system shows, or "" if it shows none."""
        return ", ".join(row[i].strip() for i in self._full_name_columns)

    def label_of(self, row: Row) -> str:
        name = self.full_name_of(row)
        return f"{name} ({self.id_of(row)})" if name else self.id_of(row)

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
            possible = [one for one in self._others if "Points Possible" in map(str.strip, one)]
            cell = possible[0][self.column] if possible else ""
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
        if self.titled("Identifier") and self.titled("Status"):
            place = self.titled("Identifier")[0]
        elif len(self.header) >= _MOODLE_WIDTH and not self.titled("Grade"):
            place = 0  # It may be a worksheet in another language.
        else:
            return "plain"
        participants = [participant_in(row[place]) for row in rows]
        words = [participant[0] for participant in participants if participant]
        return "Moodle" if len(set(words)) == 1 and 2 * len(words) >= len(rows) else "plain"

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

    def _columns_of_ids(self) -> list[int]:
        if self.system == "Moodle":
            return self.titled("Identifier")[:1] or [0]
        if self.system == "Canvas":
            return self.titled("ID")[:1]
        found = self._named_names() or self.titled(*_NAME_TITLES)
        if not found:
            raise self._question("holds the names", "--names", self.header)
        return found

    def _columns_of_full_names(self) -> list[int]:
        if self.system == "Canvas":
            return self.titled("Student") or self.titled("LastName") + self.titled("FirstName")
        if self.system == "plain":
            return []
        if self.titled("Identifier"):
            return self.titled("Full name")
        # In any language the name is second. If the work is anonymous, the status is.
        seconds = {row[1] for row in self.people}
        is_status = self.titled("Status") == [1] or 2 * len(seconds) < len(self.people)
        return [] if is_status or self.column <= 2 else [1]

    def _named_names(self) -> list[int]:
        if not self.named.names:
            return []
        return [self._only(self.titled(self.named.names), "holds the names", "--names")]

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


def participant_in(cell: str) -> tuple[str, str] | None:
    """Return the word and the number in a worksheet's "Participant 7"."""
    found = _PARTICIPANT.fullmatch(cell.strip())
    return (found["word"], found["number"]) if found else None


def number_in(cell: str) -> float | None:
    """Return a mark's value. Neither system groups digits, so a comma is a decimal mark."""
    if re.fullmatch(r"\d+([.,]\d+)?", cell.strip(), re.ASCII):
        return float(cell.replace(",", "."))
    return None


@cache
def letters(text: str) -> str:
    """Return the letters, with their vowel signs and accents, and the digits, in lower case."""
    signs = normalize("NFC", text.casefold())
    return "".join(sign for sign in signs if category(sign)[0] in "LM" or sign.isdecimal())
