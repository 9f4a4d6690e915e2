"""Fill the marks into a roster, and keep every cell that a person has filled."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

from lecturekit._files import replacing
from lecturekit.course._marking.assignment import digest, read_stored, write_stored
from lecturekit.course._marking.roster import Roster, Row, Titles, number_in, read_cells
from lecturekit.course._material import CourseError


@dataclass
class _Past:
    """What is known of one person's cell."""

    written: list[str] = field(default_factory=list)  # the marks of this command, the latest last
    given: str = ""  # the cell in the last roster
    row: str = ""  # a hash of its whole row
    put: str = ""  # the cell in the last grades.csv, unless that was a person's entry

    def is_entered(self, given: str) -> bool:
        """Tell whether a roster's cell is a person's."""
        return bool(given) and not any(_is_same(given, mark) for mark in self.written)

    def is_typed(self, earlier: str) -> bool:
        """Tell whether a cell of the last grades.csv is a person's."""
        return bool(earlier) and not _is_same(earlier, self.put)

    def kept(self, given: str, earlier: str) -> str:
        """Return a person's latest entry, in the roster or in the last grades.csv, or ""."""
        if self.is_entered(given) and not _is_same(given, self.given):
            return given
        came_from_roster = _is_same(earlier, self.given)
        if self.is_typed(earlier) and not (came_from_roster and given):
            return earlier
        return given if self.is_entered(given) else ""

    def forget_replaced(self, given: str, row: str) -> None:
        """Forget the marks that the system has had replaced. If one is back, a person chose it."""
        places = [place for place, mark in enumerate(self.written) if _is_same(mark, given)]
        if not places:
            return
        del self.written[: places[-1]]
        is_fresh = row != self.row
        if len(self.written) > 1 and is_fresh and _is_same(given, self.given):
            del self.written[0]  # Its successor has had time to arrive.


class Grades:
    """`grades.csv`, in which a person's entry goes before the mark that the tests give."""

    def __init__(self, roster: Roster, out: Path) -> None:
        self._roster = roster
        self._path = out / "grades.csv"
        self._record_path = out / ".written.json"
        record = read_stored(self._record_path)
        self._pasts = {
            title: {name: _Past(**past) for name, past in cells.items()}
            for title, cells in record.get("columns", {}).items()
        }
        self._title = roster.header[roster.column]
        self._earlier_title, self._earlier = self._read_earlier(record.get("titles"))
        self._has_record = bool(record)
        self._needing_fresh_worksheet: list[str] = []
        self._names = Counter(map(roster.id_of, roster.people))

    def recognize(self, row: Row, mark: str) -> None:
        """Take a mark in the last `grades.csv` for ours, if that file is older than the records."""
        if not self._has_record and _is_same(self._earlier_of(row), mark):
            past = self._past_of(row)
            past.written = [mark]
            past.put = mark

    def fill(self, row: Row, mark: str | None) -> list[str]:
        """Put a mark into a row, or None to leave it. Return what a person should know."""
        given = row[self._roster.column].strip()
        past = self._past_of(row)
        earlier = self._earlier_of(row)
        if earlier:
            del self._earlier[self._roster.id_of(row)]  # It is not left behind.
        past.forget_replaced(given, digest(row))
        kept = past.kept(given, earlier)

        notes = []
        is_overruled = past.is_typed(earlier) and not _is_same(earlier, kept)
        if is_overruled and not _is_same(earlier, past.given):
            notes.append(f"grades.csv had {earlier}, but the roster now has {given}.")
        if kept and not _is_same(kept, mark or ""):
            ours = mark or "no mark"
            notes.append(f"{kept} is kept, as it was entered by hand. The tests give {ours}.")
        if mark and not kept:
            notes += self._note_change(row, given, mark, past.written)
            if past.written[-1:] != [mark]:
                past.written.append(mark)

        past.given = given
        past.row = digest(row)
        past.put = "" if kept else mark or given
        row[self._roster.column] = kept or past.put
        return notes

    def _past_of(self, row: Row) -> _Past:
        pasts = self._pasts.setdefault(self._title, {})
        return pasts.setdefault(self._roster.id_of(row), _Past())

    def _earlier_of(self, row: Row) -> str:
        """Return a row's cell in the last `grades.csv`, if there is no doubt which that is."""
        name = self._roster.id_of(row)
        cells = self._earlier.get(name, [])
        is_sure = self._earlier_title == self._title and len(cells) == self._names[name] == 1
        return cells[0] if is_sure else ""

    def _note_change(self, row: Row, given: str, mark: str, written: list[str]) -> list[str]:
        """Tell whether a mark takes the place of another, which may have been uploaded since."""
        since = written[1:] if given else written
        others = [one for one in since if not _is_same(one, mark)]
        if others and self._roster.system == "Moodle":
            change = f"{self._roster.label_of(row)} from {others[-1]} to {mark}"
            self._needing_fresh_worksheet.append(change)
        elif given and not _is_same(given, mark):
            return [f"the mark changed from {given} to {mark}."]
        return []

    def ignored_by_moodle(self) -> Iterator[str]:
        """It skips a row that it has changed since the worksheet was downloaded."""
        if self._needing_fresh_worksheet:
            yield (
                f"These marks have changed: {'; '.join(self._needing_fresh_worksheet)}. If you "
                "have uploaded the earlier ones, Moodle will keep those. Download a fresh "
                "worksheet, and mark again with it."
            )

    def left_behind(self) -> Iterator[str]:
        """Yield the marks that were typed into the last `grades.csv`, and have no row in this."""
        pasts = self._pasts.get(self._earlier_title, {})
        for name, cells in self._earlier.items():
            past = pasts.get(name, _Past())
            for cell in cells:
                if past.is_typed(cell) and not _is_same(cell, past.given):
                    yield f"{name}: {cell} was typed into the last grades.csv. Enter it again."

    def save(self) -> None:
        """Write the file. The last one is kept in `earlier`, for all else that was typed there."""
        content = self._roster.table.as_bytes()
        before = self._path.read_bytes() if self._path.exists() else content
        if before != content:
            copy = self._path.parent / "earlier" / f"grades-{digest(before.hex())[:8]}.csv"
            copy.parent.mkdir(exist_ok=True)
            with replacing(copy) as draft:
                draft.write_bytes(before)
        columns = {
            title: {name: asdict(past) for name, past in cells.items()}
            for title, cells in self._pasts.items()
        }
        titles = {"column": self._title, "names": self._roster.named.names}
        with replacing(self._path) as draft:  # If the disk fills, neither file changes.
            draft.write_bytes(content)
            write_stored(self._record_path, {"titles": titles, "columns": columns})

    def _read_earlier(self, titles: dict[str, str] | None) -> tuple[str, dict[str, list[str]]]:
        """Return the title of the marks in the last `grades.csv`, and those marks by name."""
        if not self._path.exists():
            return "", {}
        named = Titles(**titles) if titles else self._roster.named._replace(column=self._title)
        with suppress(CourseError):
            earlier = Roster(read_cells(self._path), "", named)
            cells: dict[str, list[str]] = {}
            for row in earlier.people:
                cells.setdefault(earlier.id_of(row), []).append(row[earlier.column].strip())
            return earlier.header[earlier.column], cells
        if titles:
            raise CourseError(
                f"{self._path} has lost its column {titles['column']!r}, or cannot be read, and "
                "may hold marks that were typed. Mend it, or move it away."
            )
        return "", {}  # With no record, it may be any roster's.


def _is_same(cell: str, other: str) -> bool:
    number = number_in(cell)
    return cell == other or (number is not None and number == number_in(other))


def scaled(roster: Roster, row: Row, mark: float, out_of: float) -> str:
    """Return a mark on the roster's scale, to two decimals, and with its decimal mark."""
    maximum = roster.maximum_of(row) or ""
    if out_of:
        mark *= (number_in(maximum) or out_of) / out_of
    text = f"{mark:.2f}".rstrip("0").rstrip(".")
    return text.replace(".", ",") if "," in maximum else text
