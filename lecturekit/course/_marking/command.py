"""`lecturekit mark`: collect, mark, and write what goes back to the students."""

import csv
import io
import zipfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from nbgrader.coursedir import CourseDirectory
from tqdm import tqdm
from traitlets.config import Config, PyFileConfigLoader

from lecturekit._files import replacing
from lecturekit._reader.formulas import escaped
from lecturekit.course._marking.assignment import NOTHING, Assignment, Standing
from lecturekit.course._marking.collecting import Sender, collect
from lecturekit.course._marking.converters import MarkClass, WriteFeedback, alone_in
from lecturekit.course._marking.kernel import Run
from lecturekit.course._marking.part_marks import give_part_marks, shares_for
from lecturekit.course._marking.report import report_on
from lecturekit.course._marking.roster import Roster
from lecturekit.course._marking.sandbox import ConfinedRun, check_sandbox
from lecturekit.course._material import CourseError


def mark(
    folder: Path, name: str, source: Path, roster_file: Path | None, column: str | None, trust: bool
) -> None:
    config, source = _config_of(folder.resolve(), name), source.resolve()
    course = CourseDirectory(config=config)
    assignment, marker = Assignment(course, name), MarkClass(course, config=config)
    if not assignment.notebooks:
        known = ", ".join(sorted(path.name for path in assignment.source.parent.glob("*/")))
        raise CourseError(f"{folder} has no assignment {name!r}. It has: {known}.")
    marker.due(assignment, [])  # All that can be refused is, before any file is touched.
    shares, roster = shares_for(assignment), roster_file and Roster(roster_file, name, column)
    if not trust:
        check_sandbox(assignment)
    with alone_in(course):
        senders = collect(assignment, source)
        students = assignment.students(course.submitted_directory)
        senders = {student: senders.get(student) or Sender(student) for student in students}
        _introduce(senders, assignment)
        due = marker.due(assignment, students)
        done = marker.mark_each(assignment, due, Run if trust else partial(ConfinedRun, assignment))
        list(tqdm(done, "Marking", len(due), unit="notebook", disable=not due))
        give_part_marks(assignment, students, shares)
        WriteFeedback(course, config=config).start()
        to_do = _write_results(assignment, senders, roster or None)
    out = folder / "marked" / name
    print(f"Ran {len(due)} of {len(students)} submissions. The results are in {out}")
    if to_do:
        print(f"{to_do} things need a person: see {out / 'to-do.txt'}")


def _config_of(folder: Path, assignment: str) -> Config:
    if not (folder / "nbgrader_config.py").is_file():
        raise CourseError(
            f"{folder} is no course. Name the folder that `lecturekit homework` made."
        )
    config = PyFileConfigLoader("nbgrader_config.py", path=str(folder)).load_config()
    config.CourseDirectory.update(root=str(folder), assignment_id=assignment)
    return config


def _introduce(senders: dict[str, Sender], assignment: Assignment) -> None:
    """Put the names into the gradebook, so that Formgrader shows more than a number."""
    with assignment.gradebook() as book:
        for student, sender in senders.items():
            if sender.number:
                book.update_or_create_student(student, last_name=sender.name)


def _write_results(
    assignment: Assignment, senders: dict[str, Sender], roster: Roster | None
) -> int:
    """Write the four files, and return how many things need a person."""
    with assignment.gradebook() as book:
        standings = {student: assignment.standing(student, book) for student in senders}
        most = book.find_assignment(assignment.name).max_score
        to_do = list(_to_do(senders, standings))
        if roster:
            to_do += _fill(roster, senders, standings, most)
        grades = roster.as_bytes() if roster else _plain_table(senders, standings, most)
        marks = {student: one.mark for student, one in standings.items() if one.submission}
    names = [sender.name for sender in senders.values()]
    files = {
        "grades.csv": grades,
        "feedback.zip": _feedback(
            assignment, {s: senders[s] for s in marks if marks[s] is not None}
        ),
        "report.html": report_on(assignment, list(marks), names).encode(),
        "to-do.txt": "\n".join([*(to_do or ["Nothing needs a person."]), ""]).encode(),
    }
    for name, content in files.items():
        with replacing(Path("marked", assignment.name, name)) as draft:
            draft.write_bytes(content)
    return len(to_do)


def _to_do(senders: dict[str, Sender], standings: dict[str, Standing]) -> Iterator[str]:
    for student, sender in senders.items():
        who = student if student == sender.name else f"{sender.name} ({student})"
        if (reason := standings[student].reason) and reason != NOTHING:
            yield f"{who}: no mark. {reason}"
        if sender.is_late:
            yield f"{who}: handed in late. No penalty was taken."


def _fill(
    roster: Roster, senders: dict[str, Sender], standings: dict[str, Standing], most: float
) -> Iterator[str]:
    """Fill the marks in, and yield whoever is only on the roster or only in the download."""
    rows = {s: roster.rows_of(senders[s]) for s in senders if standings[s].reason != NOTHING}
    claimed = [row for found in rows.values() for row in found]
    for student, found in rows.items():
        mark = standings[student].mark
        if len(found) != 1 or claimed.count(found[0]) > 1:
            result = "no mark" if mark is None else f"{mark:g} of {most:g}"
            yield f"{senders[student].name} ({student}): not in the roster just once; {result}."
        elif mark is not None:
            roster.fill(found[0], mark, most)
    yield from (f"{roster.name_of(row)}: {NOTHING}" for row in roster.people if row not in claimed)


def _plain_table(senders: dict[str, Sender], standings: dict[str, Standing], most: float) -> bytes:
    rows = [[s, senders[s].name, one.mark, most, one.reason] for s, one in standings.items()]
    text = io.StringIO()
    header = ["student_id", "name", "score", "max_score", "reason"]
    csv.writer(text).writerows([header, *(map(escaped, row) for row in rows)])
    return text.getvalue().encode("utf-8-sig")


def _feedback(assignment: Assignment, senders: dict[str, Sender]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for student, sender in senders.items():
            folder = assignment.folder(assignment.course.feedback_directory, student)
            for page in (folder / f"{name}.html" for name in assignment.notebooks):
                if page.exists():
                    archive.write(page, f"{sender.reply or f'{student}/'}feedback-{page.name}")
    return content.getvalue()
