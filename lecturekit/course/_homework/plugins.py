"""What a course's nbgrader_config.py plugs into nbgrader's own commands."""

import csv
from pathlib import Path

from nbconvert.exporters import Exporter
from nbgrader.api import Gradebook
from nbgrader.converters import NbGraderException
from nbgrader.coursedir import CourseDirectory
from nbgrader.plugins import ExportPlugin
from traitlets.config import Config, LoggingConfigurable

from lecturekit._files import replacing
from lecturekit._reader.formulas import escaped
from lecturekit.course._homework.release import write_zip
from lecturekit.course._homework.source import PROMPT
from lecturekit.course._marking.assignment import NOTHING, Assignment

_POINTER = (
    "This course is marked by `lecturekit mark COURSE ASSIGNMENT SUBMISSIONS`, which confines the "
    "students' code and writes their feedback. SUBMISSIONS may be the course's folder `submitted`."
)


def configure(c: Config) -> None:
    c.ClearSolutions.code_stub = {"python": PROMPT}
    c.ExportApp.plugin_class = Marks
    c.Autograde.exporter_class = c.GenerateFeedback.exporter_class = Refusal
    c.GenerateAssignment.post_convert_hook = _renew_zips


class Refusal(Exporter):
    """nbgrader makes its exporter before it runs or removes anything."""

    def __init__(self, parent: LoggingConfigurable, config: Config) -> None:
        parent.log.error(_POINTER)
        raise NbGraderException(_POINTER)


def _renew_zips(**_event: object) -> None:
    """nbgrader calls this in the course's folder, when it has released an assignment anew."""
    for released in Path("release").glob("[!.]*/"):
        write_zip(released)


class Marks(ExportPlugin):
    """nbgrader's own columns, and one for the reason wherever the mark is empty."""

    def export(self, gradebook: Gradebook) -> None:
        course = CourseDirectory(parent=self)
        rows = []
        people = {student.id: student for student in gradebook.students}
        for entry in gradebook.assignments:
            if self.assignment and entry.name not in map(str, self.assignment):
                continue
            assignment = Assignment(course, entry.name)
            for name in sorted({*people, *assignment.students(course.submitted_directory)}):
                if self.student and name not in map(str, self.student):
                    continue
                standing = assignment.standing(name, gradebook)
                work = standing.submission
                marks: list[float | None] = [None, None, None]
                if not standing.reason:
                    marks = [work.score, work.late_submission_penalty, standing.mark]
                elif standing.reason != NOTHING:
                    self.log.warning("No mark for %s in %s. %s", name, entry.name, standing.reason)
                when = entry.duedate, work and work.timestamp
                who = name, *(getattr(people.get(name), part, None) for part in _PERSON)
                rows.append([entry.name, *when, *who, *marks, entry.max_score, standing.reason])
        target = self.to or "grades.csv"
        self.log.info("Exporting grades to %s", target)
        with replacing(Path(target)) as draft, draft.open("w", -1, "utf-8-sig", newline="") as file:
            csv.writer(file).writerows([_COLUMNS, *([*map(escaped, row)] for row in rows)])


_PERSON = "last_name", "first_name", "email"
_COLUMNS = [
    *("assignment", "duedate", "timestamp", "student_id", *_PERSON),
    *("raw_score", "late_submission_penalty", "score", "max_score", "reason"),
]
