"""What a marking leaves: the filled roster, the feedback, the report, and what needs a person."""

import io
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from lecturekit._files import replacing
from lecturekit._reader.formulas import escaped
from lecturekit.course._marking.assignment import NOTHING, Assignment, Standing
from lecturekit.course._marking.downloads import Sender
from lecturekit.course._marking.grades import Grades, scaled
from lecturekit.course._marking.matching import match, status_of
from lecturekit.course._marking.report import report_on
from lecturekit.course._marking.roster import Roster, Table, Titles


def write_results(
    assignment: Assignment, senders: dict[str, Sender], roster: Roster | None, out: Path
) -> int:
    """Write the four files, and return how many things need a person."""
    with assignment.gradebook() as book:
        standings = {student: assignment.standing(student, book) for student in senders}
        most = book.find_assignment(assignment.name).max_score
        to_do = write_grades(senders, standings, most, roster, out)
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
    return len(to_do)


def write_grades(
    senders: dict[str, Sender],
    standings: dict[str, Standing],
    most: float,
    roster: Roster | None,
    out: Path,
) -> list[str]:
    """Write `grades.csv`, and return what needs a person."""
    to_do = list(_about_submissions(senders, standings))
    if roster:
        grades = Grades(roster, out)
        handed_in = {one: senders[one] for one in senders if standings[one].reason != NOTHING}
        to_do += _fill_roster(grades, roster, handed_in, standings, most)
    else:
        roster = _plain_roster(senders, standings, most)
        grades = Grades(roster, out)
        for student, row in zip(senders, roster.people, strict=True):
            mark = standings[student].mark
            notes = grades.fill(row, None if mark is None else str(mark))
            to_do += [f"{_who(student, senders[student])}: {note}" for note in notes]
    to_do += grades.left_behind()
    grades.save()
    return to_do


def _who(student: str, sender: Sender) -> str:
    return student if student == sender.name else f"{sender.name} ({student})"


def _about_submissions(senders: dict[str, Sender], standings: dict[str, Standing]) -> Iterator[str]:
    for student, sender in senders.items():
        who, reason = _who(student, sender), standings[student].reason
        if reason and reason != NOTHING:
            yield f"{who}: no mark. {reason}"
        if sender.is_late:
            yield f"{who}: handed in late. No penalty was taken."
        if sender.system == "Moodle" and not sender.number:
            yield f"{who}: Moodle takes no feedback file for those who are in no group."


def _fill_roster(
    grades: Grades,
    roster: Roster,
    senders: dict[str, Sender],
    standings: dict[str, Standing],
    most: float,
) -> Iterator[str]:
    matches = match(roster, senders)
    for student, sender in senders.items():
        if student not in matches:
            mark = standings[student].mark
            result = "There is no mark." if mark is None else f"The mark is {mark:g} of {most:g}."
            yield f"{_who(student, sender)}: no row of the roster is surely theirs. {result}"
    owners = {id(row): student for student, rows in matches.items() for row in rows}
    statuses = defaultdict[str, list[str]](list)
    for row in roster.people:
        who, owner = roster.label_of(row), owners.get(id(row))
        mark = standings[owner].mark if owner else None
        cell = None if mark is None else scaled(roster, row, mark, most)
        yield from (f"{who}: {note}" for note in grades.fill(row, cell))
        if owner:
            statuses[status_of(roster, row, senders[owner])].append(who)
        elif len(matches) == len(senders):
            yield f"{who}: {NOTHING}"
        else:
            yield f"{who}: none of the work is surely theirs."
    statuses.pop("", None)
    for status, people in statuses.items():
        yield f'Moodle says "{status}", and no penalty was taken, of: {"; ".join(people)}.'


def _plain_roster(
    senders: dict[str, Sender], standings: dict[str, Standing], most: float
) -> Roster:
    rows = [["student_id", "name", "score", "max_score", "reason"]]
    for student, sender in senders.items():
        cells = [student, sender.name, "", str(most), standings[student].reason]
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
