"""`lecturekit mark`: collect, mark, and write what goes back to the students."""

import errno
import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from nbgrader.coursedir import CourseDirectory
from traitlets.config import Config, PyFileConfigLoader

from lecturekit.course._marking.assignment import Assignment
from lecturekit.course._marking.collecting import collect
from lecturekit.course._marking.downloads import Download, Sender, read_download
from lecturekit.course._marking.marker import Marker
from lecturekit.course._marking.matching import check_match
from lecturekit.course._marking.results import points_in_gradebook, write_results
from lecturekit.course._marking.roster import Roster, Titles, read_cells
from lecturekit.course._material import CourseError

_LINES_SHOWN = 5
_FULL = "The disk is full. Make room, and run the same command again."
_READ_ONLY = "Marking writes to the course. Allow that, or mark a copy of its folder."


def mark(
    folder: Path,
    name: str,
    source: Path,
    roster_file: Path | None,
    column: str | None,
    trust: bool,
    maximum: str | None = None,
    names: str | None = None,
) -> None:
    """Whatever cannot work is refused before any file is touched."""
    root = folder.resolve()
    with _explaining_failed_writes(root):
        assignment = _assignment_in(root, name)
        marker = Marker(assignment, trust)
        roster = _roster(roster_file, name, Titles(column, maximum, names))
        if source.resolve() == root / assignment.course.submitted_directory:
            download = Download()
        else:
            download = read_download(source.resolve(), roster_file)
        if roster:
            check_match(roster, download.senders)
        out = root / "marked" / name
        with marker.alone():
            senders = collect(assignment, download, out)
            _introduce(senders, assignment)
            before = points_in_gradebook(assignment)
            ran = marker.mark(list(senders))
            to_do = write_results(assignment, senders, before, roster, out)
    shown = folder / "marked" / name
    print(f"Ran {ran} of {len(senders)} submissions. The results are in {shown}")
    if roster and roster.system == "Moodle":
        print("Upload grades.csv before feedback.zip, or Moodle will ignore the marks.")
    if to_do:
        print("This needs a person:", *to_do[:_LINES_SHOWN], sep="\n  ")
    if len(to_do) > _LINES_SHOWN:
        print(f"  and {len(to_do) - _LINES_SHOWN} more: see {shown / 'to-do.txt'}")


def _assignment_in(root: Path, name: str) -> Assignment:
    if not (root / "nbgrader_config.py").is_file():
        raise CourseError(f"{root} is no course. Name the folder that `lecturekit homework` made.")
    config: Config = PyFileConfigLoader("nbgrader_config.py", path=str(root)).load_config()
    config.CourseDirectory.update(root=str(root), assignment_id=name)
    assignment = Assignment(CourseDirectory(config=config), name)
    if not assignment.notebooks:
        known = ", ".join(sorted(path.name for path in assignment.source.parent.glob("*/")))
        raise CourseError(f"{root} has no assignment {name!r}. It has: {known}.")
    if not os.access(root, os.W_OK):
        raise CourseError(f"{root} is read-only. {_READ_ONLY}")
    return assignment


def _roster(path: Path | None, assignment: str, named: Titles) -> Roster | None:
    if not path:
        if any(named):
            raise CourseError("--column, --maximum and --names describe a roster. Give --roster.")
        return None
    roster = Roster(read_cells(path), assignment, named)
    roster.check_maxima()
    return roster


def _introduce(senders: dict[str, Sender], assignment: Assignment) -> None:
    """Put the names into the gradebook, so that Formgrader shows more than a number."""
    with assignment.gradebook() as book:
        for student, sender in senders.items():
            if sender.system != "plain":
                book.update_or_create_student(student, last_name=sender.name)


@contextmanager
def _explaining_failed_writes(root: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise CourseError(_FULL) from None
        if error.errno not in (errno.EROFS, errno.EACCES):
            raise
        is_in_course = (root / (error.filename or "")).is_relative_to(root)
        remedy = _READ_ONLY if is_in_course else "Allow yourself to read it."
        raise CourseError(f"{error.filename}: {error.strerror}. {remedy}") from None
    except Exception as error:
        cause: BaseException | None = error
        while cause and not isinstance(cause, sqlite3.Error):  # SQLAlchemy and nbgrader wrap it.
            cause = cause.__context__
        code = getattr(cause, "sqlite_errorcode", 0) & 0xFF  # The higher bits give details.
        if code == sqlite3.SQLITE_FULL:
            raise CourseError(_FULL) from None
        if code in (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_IOERR):
            raise CourseError(f"In {root}: {cause}. {_READ_ONLY}") from None
        raise
