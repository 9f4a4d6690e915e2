"""What a marking leaves: the filled roster, the feedback, the report, and what needs a person."""

import io
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from lecturekit._files import replacing
from lecturekit._reader.formulas import escaped
from lecturekit.course._marking.assignment import NOTHING, Assignment, Standing
from lecturekit.course._marking.downloads import Sender
from lecturekit.course._marking.grades import Grades, scaled
from lecturekit.course._marking.matching import match, status_of
from lecturekit.course._marking.report import report_on
from lecturekit.course._marking.roster import Roster, Row, Table, Titles


@dataclass
class Marks:
    """Where each sender stands, and their points in the gradebook `before` this run."""

    standings: dict[str, Standing]
    out_of: float
    before: dict[str, float]


def points_in_gradebook(assignment: Assignment) -> dict[str, float]:
    with assignment.gradebook() as book:
        return {one.student.id: one.score for one in book.assignment_submissions(assignment.name)}


def write_results(
    assignment: Assignment,
    senders: dict[str, Sender],
    before: dict[str, float],
    roster: Roster | None,
    out: Path,
) -> list[str]:
    """Write the four files, and return what needs a person."""
    with assignment.gradebook() as book:
        standings = {student: assignment.standing(student, book) for student in senders}
        marks = Marks(standings, book.find_assignment(assignment.name).max_score, before)
        to_do = write_grades(senders, marks, roster, out)
        marked = {one: senders[one] for one in senders if standings[one].mark is not None}
    run = [student for student in senders if standings[student].submission]
    names = [sender.name for sender in senders.values()]
    if roster:  # A team's folder does not bear its members' names.
        names += [row[i] for row in roster.people for i in roster.name_columns]
    files = {
        "feedback.zip": _feedback(assignment, marked),
        "report.html": report_on(assignment, run, names).encode(),
        "to-do.txt": "\n".join([*(to_do or ["Nothing needs a person."]), ""]).encode(),
    }
    for name, content in files.items():
        with replacing(out / name) as draft:
            draft.write_bytes(content)
    return to_do


def write_grades(
    senders: dict[str, Sender], marks: Marks, roster: Roster | None, out: Path
) -> list[str]:
    """Write `grades.csv`, and return what needs a person."""
    to_do = list(_about_submissions(senders, marks.standings))
    if roster:
        grades = Grades(roster, out)
        to_do += _fill_roster(grades, roster, senders, marks)
    else:
        roster = _plain_roster(senders, marks)
        grades = Grades(roster, out)
        for student, row in zip(senders, roster.people, strict=True):
            notes = _fill_row(grades, row, student, marks, str)
            to_do += [f"{_who(student, senders[student])}: {note}" for note in notes]
    grades.save()
    return [*grades.ignored_by_moodle(), *grades.left_behind(), *to_do]


def _who(student: str, sender: Sender) -> str:
    return student if student == sender.name else f"{sender.name} ({student})"


def _about_submissions(senders: dict[str, Sender], standings: dict[str, Standing]) -> Iterator[str]:
    for student, sender in senders.items():
        who = _who(student, sender)
        reason = standings[student].reason
        if reason and reason != NOTHING:
            yield f"{who}: no mark. {reason}"
        if sender.is_late:
            yield f"{who}: handed in late. No penalty was taken."
        if sender.system == "Moodle" and not sender.number:
            yield f"{who}: Moodle takes no feedback file for those who are in no group."


def _fill_roster(
    grades: Grades, roster: Roster, senders: dict[str, Sender], marks: Marks
) -> Iterator[str]:
    senders = {one: senders[one] for one in senders if marks.standings[one].reason != NOTHING}
    matches = match(roster, senders)
    for student, sender in senders.items():
        if student not in matches:
            mark = marks.standings[student].mark
            result = "" if mark is None else f" The mark is {mark:g} of {marks.out_of:g}."
            yield f"{_who(student, sender)}: no row of the roster is surely theirs.{result}"
    owners = {id(row): student for student, rows in matches.items() for row in rows}
    statuses = defaultdict[str, list[str]](list)
    for row in roster.people:
        who = roster.label_of(row)
        owner = owners.get(id(row))
        if owner:
            as_cell = partial(scaled, roster, row, out_of=marks.out_of)
            notes = _fill_row(grades, row, owner, marks, as_cell)
            statuses[status_of(roster, row, senders[owner])].append(who)
        else:
            is_sure = len(matches) == len(senders)
            notes = [NOTHING if is_sure else "none of the work is surely theirs."]
            notes += grades.fill(row, None)
        yield from (f"{who}: {note}" for note in notes)
    statuses.pop("", None)
    for status, people in statuses.items():
        yield f'Moodle says "{status}" of {"; ".join(people)}. No penalty was taken.'


def _fill_row(
    grades: Grades, row: Row, student: str, marks: Marks, as_cell: Callable[[float], str]
) -> list[str]:
    if student in marks.before:
        grades.recognize(row, as_cell(marks.before[student]))
    mark = marks.standings[student].mark
    return grades.fill(row, None if mark is None else as_cell(mark))


def _plain_roster(senders: dict[str, Sender], marks: Marks) -> Roster:
    rows = [["student_id", "name", "score", "max_score", "reason"]]
    for student, sender in senders.items():
        cells = [student, sender.name, "", str(marks.out_of), marks.standings[student].reason]
        rows.append([escaped(cell) for cell in cells])
    return Roster(Table(rows), "", Titles(column="score", names="student_id"))


def _feedback(assignment: Assignment, senders: dict[str, Sender]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for student, sender in senders.items():
            folder = assignment.folder(assignment.course.feedback_directory, student)
            start = sender.reply or f"{student}/"
            for page in (folder / f"{name}.html" for name in assignment.notebooks):
                if page.exists():
                    archive.write(page, f"{start}feedback-{page.name}")
    return content.getvalue()
