"""Moodle's grading worksheet or Canvas's gradebook, to be filled in and otherwise left as it is."""

import codecs
import csv
import io
import re
from collections.abc import Iterator
from pathlib import Path

from lecturekit._reader.files import decode
from lecturekit.course._marking.collecting import Sender
from lecturekit.course._material import CourseError

Row = list[str]


class Roster:
    """`people` are the students' rows. Marks are scaled to the most that the system allows."""

    def __init__(self, path: Path, assignment: str, column: str | None) -> None:
        try:
            self._data = path.read_bytes()
            text, _ = decode(self._data, None, [])
        except (OSError, ValueError) as error:
            raise CourseError(f"{path} cannot be read. {error} Export it again.") from None
        self._separator = max(",;\t", key=text.lstrip().partition("\n")[0].count)
        self._rows = list(csv.reader(io.StringIO(text), delimiter=self._separator))
        self._header, *rows = [row for row in self._rows if any(row)] or [[""]]
        titles = [_plain(title) for title in self._header]
        self._is_canvas = "sisloginid" in titles or titles[:2] == ["student", "id"]
        # Canvas has the most points in a row that has no ID, and Moodle in the next column.
        self._id = titles.index("id") if self._is_canvas and "id" in titles else 0
        self._column = self._column_for(assignment, column, path)
        for row in rows:
            row += [""] * (self._column + 1 - len(row))
        self.people = [row for row in rows if row[self._id].strip()]
        self._others = [row for row in rows if row not in self.people]

    def name_of(self, row: Row) -> str:
        return ", ".join(row[:2])

    def rows_of(self, sender: Sender) -> list[Row]:
        """Return a sender's rows: by the system's number, or else by any cell with their name."""
        if sender.number:
            return [r for r in self.people if re.findall(r"\d+", r[self._id]) == [sender.number]]
        return [row for row in self.people if _plain(sender.name) in map(_plain, row)]

    def fill(self, row: Row, mark: float, out_of: float) -> None:
        most = next(self._maxima(row), "")
        if "," in most:
            out_of_there, point = float(most.replace(",", ".")), ","
        else:
            out_of_there, point = float(most or out_of), "."
        scaled = mark * out_of_there / out_of if out_of and out_of_there else mark
        row[self._column] = f"{round(scaled, 2):g}".replace(".", point)

    def as_bytes(self) -> bytes:
        text = io.StringIO()
        end = "\r\n" if b"\r\n" in self._data else "\n"
        csv.writer(text, delimiter=self._separator, lineterminator=end).writerows(self._rows)
        return codecs.BOM_UTF8 * self._data.startswith(codecs.BOM_UTF8) + text.getvalue().encode()

    def _maxima(self, row: Row) -> Iterator[str]:
        if self._is_canvas:
            cells = [other[self._column] for other in self._others]
        else:
            is_moodle = re.fullmatch(r"\D+\d+", row[0]) and len(self._header) > 6
            cells = row[self._column + 1 : self._column + 2] if is_moodle else []
        return (cell for cell in cells if re.fullmatch(r"\s*\d+([.,]\d+)?\s*", cell))

    def _column_for(self, assignment: str, named: str | None, path: Path) -> int:
        titles = dict(enumerate(self._header))
        if self._is_canvas:  # Each assignment's title ends in its number.
            titles = {i: title for i, title in titles.items() if re.search(r" \(\d+\)$", title)}
        wanted = _plain(named or (assignment if self._is_canvas else "Grade"))
        found = [
            i
            for i, title in titles.items()
            if wanted in (_plain(title), _plain(re.sub(r" \(\d+\)$", "", title)))
        ]
        if self._is_canvas and not named and len(titles) == 1:
            found = list(titles)
        if len(found) != 1:
            raise CourseError(
                f"Which column of {path.name} takes the marks? Name one of these with --column: "
                f"{', '.join(map(repr, titles.values()))}."
            )
        return found[0]


def _plain(text: str) -> str:
    return re.sub(r"[\W_]", "", text.casefold())
