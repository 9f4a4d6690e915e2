"""What a course's nbgrader_config.py plugs into nbgrader, whose commands do all the marking."""

import csv
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode
from nbgrader.api import Gradebook, MissingEntry
from nbgrader.converters import Autograde
from nbgrader.coursedir import CourseDirectory
from nbgrader.plugins import ExportPlugin
from nbgrader.preprocessors import NbGraderPreprocessor
from traitlets.config import Config

from lecturekit.course._homework.assignment import PROMPT


def configure(c: Config) -> None:
    c.ClearSolutions.code_stub = {"python": PROMPT}
    standard = Autograde.class_traits()["sanitize_preprocessors"].default()
    c.Autograde.sanitize_preprocessors = [RestoreCells, *standard]
    c.Execute.extra_arguments = ["--ext=lecturekit.course._limits"]
    c.ExportApp.plugin_class = Marks


class RestoreCells(NbGraderPreprocessor):
    """Put the locked cells back as they were set, whether deleted, doubled or tagged.

    nbgrader's `add_missing_cells` fails when the answer's cell is gone too, and a test that is
    tagged `skip-execution` would get full points.
    """

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        course, names = CourseDirectory(config=self.config), resources["nbgrader"]
        folder = course.format_path(course.source_directory, ".", names["assignment"])
        source = nbformat.read(Path(folder, f"{names['notebook']}.ipynb"), 4)
        originals = {_name(cell): cell for cell in source.cells if _name(cell)}
        last = {_name(cell): cell for cell in nb.cells}
        cells = []
        for cell in nb.cells:
            original = originals.get(name := _name(cell))
            if original and original.metadata.nbgrader.locked:
                cells += [original] if cell is last[name] else []
            elif original and cell is last[name]:
                cell.metadata = original.metadata
                cells.append(cell)
            else:
                cell.metadata.pop("nbgrader", None)
                cells.append(cell)

        # A test goes in as late as it can, and so below an answer that was typed in a new cell.
        place = len(cells)
        for name, original in reversed(originals.items()):
            if name in last:
                place = [_name(cell) for cell in cells].index(name)
            elif original.metadata.nbgrader.locked:
                cells.insert(0 if name == "setup" else place, original)
        for number, cell in enumerate(cells):
            cell.id = f"cell-{number}"
        nb.cells, nb.nbformat_minor = cells, max(nb.nbformat_minor, 5)
        return nb, resources


def _name(cell: NotebookNode) -> str | None:
    return cell.metadata.get("nbgrader", {}).get("grade_id")


class Marks(ExportPlugin):
    """nbgrader's own columns, in a CSV that a spreadsheet reads rightly whatever the names are."""

    def export(self, gradebook: Gradebook) -> None:
        rows = [
            _row(gradebook, assignment, student)
            for assignment in gradebook.assignments
            if not self.assignment or assignment.name in map(str, self.assignment)
            for student in gradebook.students
            if not self.student or student.id in map(str, self.student)
        ]
        self.log.info("Exporting grades to %s", target := self.to or "grades.csv")
        with open(target, "w", encoding="utf-8-sig", newline="") as file:
            csv.writer(file).writerows([_COLUMNS, *([*map(_as_text, row)] for row in rows)])


_COLUMNS = [
    *("assignment", "duedate", "timestamp", "student_id", "last_name", "first_name", "email"),
    *("raw_score", "late_submission_penalty", "score", "max_score"),
]


def _row(gradebook: Gradebook, assignment: Any, student: Any) -> list[Any]:
    try:
        work = gradebook.find_submission(assignment.name, student.id)
        when, score, penalty = work.timestamp, work.score, work.late_submission_penalty
    except MissingEntry:
        when, score, penalty = None, 0.0, 0.0
    who = student.id, student.last_name, student.first_name, student.email
    marks = score, penalty, max(0.0, score - penalty), assignment.max_score
    return [assignment.name, assignment.duedate, when, *who, *marks]


def _as_text(value: Any) -> Any:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    is_formula = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{value}" if is_formula else value
