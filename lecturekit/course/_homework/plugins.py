"""What a course's nbgrader_config.py plugs into nbgrader's own commands."""

import csv
from pathlib import Path

from nbgrader.api import Gradebook
from nbgrader.apps import api, autogradeapp, generatefeedbackapp
from nbgrader.coursedir import CourseDirectory
from nbgrader.plugins import ExportPlugin
from traitlets.config import Config

from lecturekit._files import replacing
from lecturekit._reader.formulas import escaped
from lecturekit.course._homework.assignment import PROMPT
from lecturekit.course._marking.assignment import NOTHING, Assignment
from lecturekit.course._marking.converters import MarkClass, WriteFeedback


def configure(c: Config) -> None:
    c.ClearSolutions.code_stub = {"python": PROMPT}
    c.ExportApp.plugin_class = Marks
    # No setting tells nbgrader whom to mark, or that a mark is out of date. `api` is Formgrader's.
    api.Autograde = autogradeapp.Autograde = MarkClass
    api.GenerateFeedback = generatefeedbackapp.GenerateFeedback = WriteFeedback


class Marks(ExportPlugin):
    """nbgrader's own columns, and one for the reason wherever the mark is empty."""

    def export(self, gradebook: Gradebook) -> None:
        course, rows = CourseDirectory(parent=self), []
        people = {student.id: student for student in gradebook.students}
        for entry in gradebook.assignments:
            if self.assignment and entry.name not in map(str, self.assignment):
                continue
            assignment = Assignment(course, entry.name)
            for name in sorted({*people, *assignment.students(course.submitted_directory)}):
                if self.student and name not in map(str, self.student):
                    continue
                standing = assignment.standing(name, gradebook)
                work, marks = standing.submission, list[float | None]([None] * 3)
                if not standing.reason:
                    marks = [work.score, work.late_submission_penalty, standing.mark]
                elif standing.reason != NOTHING:
                    self.log.warning("No mark for %s in %s. %s", name, entry.name, standing.reason)
                when = entry.duedate, work and work.timestamp
                who = name, *(getattr(people.get(name), part, None) for part in _PERSON)
                rows.append([entry.name, *when, *who, *marks, entry.max_score, standing.reason])
        self.log.info("Exporting grades to %s", target := self.to or "grades.csv")
        with replacing(Path(target)) as draft, draft.open("w", -1, "utf-8-sig", newline="") as file:
            csv.writer(file).writerows([_COLUMNS, *([*map(escaped, row)] for row in rows)])


_PERSON = "last_name", "first_name", "email"
_COLUMNS = [
    *("assignment", "duedate", "timestamp", "student_id", *_PERSON),
    *("raw_score", "late_submission_penalty", "score", "max_score", "reason"),
]
