"""nbgrader's `autograde` and `generate_feedback`, made to leave out nobody and nothing stale."""

import html
import json
import os
import re
import shutil
import sqlite3
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import chdir, closing, contextmanager, suppress
from dataclasses import replace
from fnmatch import fnmatchcase
from multiprocessing.pool import ThreadPool
from pathlib import Path
from typing import Any

import psutil
from nbclient.exceptions import DeadKernelError
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell
from nbgrader.api import MissingEntry
from nbgrader.converters import Autograde, GenerateFeedback, NbGraderException
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import Execute
from nbgrader.utils import rmtree
from traitlets.utils.importstring import import_item

from lecturekit.course._marking.assignment import (
    NOTHING,
    Assignment,
    Record,
    Work,
    digest,
    grades_of,
    is_outdated,
)
from lecturekit.course._marking.kernel import TURN, Run
from lecturekit.course._marking.notebooks import NoMark, restored
from lecturekit.course._marking.part_marks import give_part_marks, shares_for
from lecturekit.course._material import CourseError

_STAGE = ".marking"


class MarkClass(Autograde):
    """Mark whatever is new, changed or unfinished, on all cores, and name whoever cannot be."""

    def start(self) -> None:
        try:
            with alone_in(self.coursedir):
                failures = [line for name in _assignments(self) for line in self._mark(name)]
        except CourseError as error:
            failures = [str(error)]
        for line in failures:
            self.log.error("%s", line)
        if failures:
            raise NbGraderException("\n".join(failures))

    def _mark(self, name: str) -> Iterator[str]:
        assignment = Assignment(self.coursedir, name)
        chosen = _chosen(self.coursedir, assignment.students(self.coursedir.submitted_directory))
        if not any(map(assignment.handed_in, chosen)):
            raise CourseError(f"Nothing for {name} is in {self.coursedir.submitted_directory}.")
        self.log.warning("The students' code runs with your rights. `lecturekit mark` confines it.")
        shares = shares_for(assignment)
        list(self.mark_each(assignment, self.due(assignment, chosen), Run))
        give_part_marks(assignment, chosen, shares)
        with assignment.gradebook() as book:
            for student in chosen:
                standing = assignment.standing(student, book)
                line = f"No mark for {student} in {name}. {standing.reason}"
                if standing.submission and standing.reason:
                    self.log.warning("%s", line)
                elif not standing.submission and standing.reason != NOTHING:
                    yield line

    def due(self, assignment: Assignment, students: Sequence[str]) -> list[tuple[str, Work]]:
        """Return the work that can be marked, and that has no mark which holds."""
        due = []
        with assignment.gradebook() as book:
            try:
                book.find_assignment(assignment.name)
            except MissingEntry:
                advice = f"First run `nbgrader generate_assignment {assignment.name}`."
                raise CourseError(f"The gradebook lacks this assignment. {advice}") from None
            for student in students:
                standing, record = assignment.standing(student, book), assignment.record(student)
                holds = standing.submission and record and not (standing.reason and record.doubt)
                with suppress(NoMark):
                    if (self.force or not holds) and (work := assignment.work(student)):
                        due.append((student, work))
        return due

    def mark_each(
        self, assignment: Assignment, due: list[tuple[str, Work]], run: Callable[..., Run]
    ) -> Iterator[None]:
        """Yield once for each student who is done."""

        def mark(student_and_work: tuple[str, Work]) -> None:
            with TURN:
                _MarkOne(assignment, *student_and_work, run, parent=self).mark()

        # Each core needs a GiB of memory. The threads only wait, for a kernel each.
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        workers = max(1, min(cores or 1, psutil.virtual_memory().available // 2**30))
        with ThreadPool(workers) as pool:
            yield from pool.imap_unordered(mark, due)


class _MarkOne(Autograde):
    """Give nbgrader one student's work, tidied and under the names that it expects."""

    autograde_preprocessors: list[Any]

    def __init__(
        self, assignment: Assignment, student: str, work: Work, run: Callable[..., Run], parent: Any
    ) -> None:
        course = CourseDirectory(parent=parent, root=assignment.course.root)
        course.submitted_directory = _STAGE
        super().__init__(course, parent=parent)
        self._assignment, self._student, self._work = assignment, student, work
        self._run, self._failure, self.force = run(parent=self), "", True
        steps = (import_item(s) if isinstance(s, str) else s for s in self.autograde_preprocessors)
        self.autograde_preprocessors = [self._run if _executes(s) else s for s in steps]

    def mark(self) -> None:
        assignment, student = self._assignment, self._student
        record = Record(self._work.hash, assignment.key, outdated=self._outdated())
        record.failure = "Marking was interrupted. Mark again."
        assignment.save(student, record)
        try:
            self.start()
        except Exception as error:
            record.failure = self._failure or f"Marking failed: {error}"
        else:
            record.failure, record.doubt = "", self._run.doubt
            with assignment.gradebook() as book:  # nbgrader flags all points given by hand.
                for name, grade in grades_of(
                    book.find_submission(assignment.name, student)
                ).items():
                    if grade.manual_score is not None:
                        grade.needs_manual_grade = name in record.outdated
                    elif record.doubt and grade.auto_score == 0:
                        grade.needs_manual_grade = True
                book.db.commit()
        assignment.save(student, record)

    def _outdated(self) -> dict[str, float]:
        """Return the points given by hand to answers that have changed since, and flag them."""
        assignment, student = self._assignment, self._student
        record = assignment.record(student) or Record()
        was_marked = record.work or assignment.folder(self._output_directory, student).exists()
        is_new = was_marked and record.work != self._work.hash
        changed = assignment.changed_answers(student, self._work) if is_new else set()
        with assignment.gradebook() as book, suppress(MissingEntry):
            return {
                name: grade.manual_score
                for name, grade in grades_of(book.find_submission(assignment.name, student)).items()
                if grade.manual_score is not None
                and (name in changed or is_outdated(name, grade, record))
            }
        return {}

    def init_notebooks(self) -> None:
        folder = self._assignment.folder(_STAGE, self._student)
        for name, path in self._work.files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, folder / name)
        folder.mkdir(parents=True, exist_ok=True)
        for name, notebook in self._work.notebooks.items():
            tidy = restored(notebook, self._assignment.notebooks[name])
            (folder / f"{name}.ipynb").write_text(json.dumps(tidy), "utf-8")
        self.assignments = {str(folder): [str(folder / f"{n}.ipynb") for n in self._work.notebooks]}

    def convert_single_notebook(self, notebook_filename: str) -> None:
        try:
            super().convert_single_notebook(notebook_filename)
        except Exception as error:  # nbgrader logs it, and keeps only that something failed.
            known = {NoMark: str(error), DeadKernelError: "The notebook made Python crash."}
            cause = f"{type(error).__name__}: {str(error)[:200]}"
            self._failure = known.get(type(error), f"Marking failed with {cause}")
            raise


def _executes(step: Any) -> bool:
    return isinstance(step, type) and issubclass(step, Execute)


class WriteFeedback(GenerateFeedback):
    """Keep each page in step with the gradebook, and remove one whose mark no longer holds."""

    force: bool
    preprocessors: list[Any]

    def start(self) -> None:
        again, self.force = self.force, True
        self.preprocessors = [self._prepare, *self.preprocessors, _without_no_points]
        try:
            for name in _assignments(self):
                self._write(Assignment(self.coursedir, name), again)
        except CourseError as error:
            self.log.error("%s", error)
            raise NbGraderException(str(error)) from None

    def _write(self, assignment: Assignment, again: bool) -> None:
        self.assignments, self._reasons, records = {}, {}, dict[str, Record]()
        with assignment.gradebook() as book:
            for student in _chosen(self.coursedir, assignment.students(self._input_directory)):
                standing, record = assignment.standing(student, book), assignment.record(student)
                marked = assignment.folder(self._input_directory, student)
                pages = assignment.folder(self._output_directory, student)
                if not standing.submission:
                    if pages.exists():
                        rmtree(str(pages))
                    continue
                shown = digest(standing.reason, _remarks(standing.submission))
                if again or not (record and record.page == shown and any(pages.glob("*.html"))):
                    self.assignments[str(marked)] = [*map(str, marked.glob("*.ipynb"))]
                    self._reasons[student] = standing.reason
                    records |= {student: replace(record, page=shown)} if record else {}
        super().start()
        for student, record in records.items():
            assignment.save(student, record)

    def init_notebooks(self) -> None:
        """`_write` has chosen them."""

    def _prepare(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        for cell in nb.cells:
            if cell.cell_type == "markdown":  # A picture that is gone would stop nbconvert.
                kept = cell.get("attachments", {})
                cell.source = _with_pictures(cell.source, kept)
        if reason := self._reasons[resources["nbgrader"]["student"]]:
            note = f"<p><b>This score is not final.</b> {html.escape(reason)}</p>"
            nb.cells.insert(0, new_markdown_cell(note))
        return nb, resources


def _without_no_points(nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
    """A failed test says "No points", which is untrue once it has a part mark or one by hand."""
    for cell in nb.cells:
        if cell.cell_type == "code" and cell.metadata.get("nbgrader", {}).get("score"):
            cell.outputs = [output for output in cell.outputs if output.get("ename") != "NoPoints"]
    return nb, resources


def _with_pictures(text: str, attachments: dict[str, Any]) -> str:
    def link(found: re.Match[str]) -> str:
        return found[0] if found[1] in attachments else f"missing-{found[1]}"

    return re.sub(r"attachment:([^\s)\"'>]+)", link, text)


def _remarks(submission: Any) -> list[Any]:
    scores = sorted((name, grade.score) for name, grade in grades_of(submission).items())
    comments = [(c.name, c.comment) for notebook in submission.notebooks for c in notebook.comments]
    return [scores, sorted(comments, key=str), submission.late_submission_penalty]


def _assignments(converter: Any) -> list[str]:
    course = converter.coursedir
    sources = Path(course.format_path(course.source_directory, ".", "any")).parent.glob("*/")
    names = sorted(path.name for path in sources if fnmatchcase(path.name, course.assignment_id))
    if not names:
        raise CourseError(f"There is no {course.assignment_id} in {course.source_directory}.")
    return names


def _chosen(course: CourseDirectory, students: list[str]) -> list[str]:
    wanted, unwanted = course.student_id, course.student_id_exclude.split(",")
    return [s for s in students if (s == wanted or fnmatchcase(s, wanted)) and s not in unwanted]


@contextmanager
def alone_in(course: CourseDirectory) -> Iterator[None]:
    """Work in the course's folder, under a lock that ends with this process, however that ends."""
    stage = Path(course.root, _STAGE)
    with chdir(course.root), closing(sqlite3.connect(f"{stage}.lock", timeout=0)) as lock:
        try:
            lock.execute("begin exclusive")
        except sqlite3.OperationalError:
            raise CourseError("This course is being marked already. Wait for that.") from None
        shutil.rmtree(stage, ignore_errors=True)
        try:
            with warnings.catch_warnings():  # nbgrader adds each record after it has linked it.
                warnings.filterwarnings("ignore", "Object of type .* not in session")
                yield
        finally:
            shutil.rmtree(stage, ignore_errors=True)
