"""Mark what is due in one assignment, and keep the gradebook and the feedback pages in step."""

import os
import sqlite3
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import chdir, closing, contextmanager, suppress
from functools import partial
from multiprocessing.pool import ThreadPool
from pathlib import Path
from typing import NamedTuple

import psutil
from nbformat import NotebookNode
from nbgrader.api import Gradebook, MissingEntry
from nbgrader.preprocessors import Execute
from tqdm import tqdm

from lecturekit.course._marking.assignment import Assignment, Work
from lecturekit.course._marking.feedback import write_feedback
from lecturekit.course._marking.hidden_tests import exercises_named, exercises_of, key_from
from lecturekit.course._marking.notebooks import NoMark, as_released, ready_to_run
from lecturekit.course._marking.part_marks import give_part_marks, shares_for
from lecturekit.course._marking.recording import record_failure, record_marks
from lecturekit.course._marking.running import Runner
from lecturekit.course._marking.sandbox import Sandbox
from lecturekit.course._material import CourseError


class _Result(NamedTuple):
    student: str
    work: Work
    notebooks: dict[str, NotebookNode]
    doubt: str = ""
    failure: str = ""


class Marker:
    """Making one refuses all that cannot work, before any file is touched."""

    def __init__(self, assignment: Assignment, trust: bool) -> None:
        self._assignment = assignment
        with assignment.gradebook() as book:
            try:
                self._released = {
                    name: as_released(source, book.find_notebook(name, assignment.name))
                    for name, source in assignment.notebooks.items()
                }
            except MissingEntry:
                advice = f"In the course, run `nbgrader generate_assignment {assignment.name} -f`."
                raise CourseError(f"The gradebook lacks this assignment. {advice}") from None
        self._exercises = set(exercises_named(self._released).values())
        self._shares = shares_for(assignment)
        self._sandbox = None if trust else Sandbox(Path(assignment.course.root))

    @contextmanager
    def alone(self) -> Iterator[None]:
        """Work in the course's folder, under a lock that ends with this process at the latest."""
        root = Path(self._assignment.course.root)
        path = root / ".marking.lock"
        path.touch()  # For a course that is read-only, this gives the true error.
        with chdir(root), closing(sqlite3.connect(path, timeout=0)) as lock:
            try:
                lock.execute("begin exclusive")
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                    raise
                raise CourseError("This course is being marked already. Wait for that.") from None
            with warnings.catch_warnings():  # nbgrader adds each record after it has linked it.
                warnings.filterwarnings("ignore", "Object of type .* not in session")
                yield

    def mark(self, students: list[str]) -> int:
        """Bring their marks and feedback pages up to date, and return how many had to be run."""
        assignment = self._assignment
        with assignment.gradebook() as book:
            due = list(self._due(students, book))
            if due:
                self._mark_all(due, book)
            give_part_marks(assignment, book, students, self._shares)
            write_feedback(assignment, book, students)
        return len(due)

    def _due(self, students: list[str], book: Gradebook) -> Iterator[tuple[str, Work]]:
        """Yield the work that can be marked, unless it has a mark from this very command."""
        assignment = self._assignment
        for student in students:
            standing = assignment.standing(student, book)
            record = assignment.record(student)
            if standing.submission and record and record.output == assignment.output_hash(student):
                is_in_doubt = standing.reason and record.doubt  # A library may be there by now.
                if not is_in_doubt:
                    continue
            with suppress(NoMark):
                work = assignment.work(student)
                if work:
                    yield student, work

    def _mark_all(self, due: list[tuple[str, Work]], book: Gradebook) -> None:
        """Threads run the notebooks, and this one alone writes to the course."""
        assignment = self._assignment
        seconds = max(Execute(config=assignment.course.config).timeout or 0, 0)
        with (
            exercises_of(assignment, self._exercises) as exercises,
            tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch,
            ThreadPool(_workers()) as pool,
        ):
            key = key_from(exercises)
            runner = Runner(key, assignment.answers, self._sandbox, seconds, Path(scratch))
            results = pool.imap_unordered(partial(self._run, runner), due)
            for one in tqdm(results, "Marking", len(due), unit="notebook"):
                if one.failure:
                    record_failure(assignment, one.student, one.failure)
                else:
                    record_marks(assignment, book, one.student, one.work, one.notebooks, one.doubt)

    def _run(self, runner: Runner, student_and_work: tuple[str, Work]) -> _Result:
        student, work = student_and_work
        given = self._assignment.given_files
        files = {name: path for name, path in work.files.items() if not _clashes(name, given)}
        try:
            notebooks = {
                name: ready_to_run(notebook, self._released[name])
                for name, notebook in work.notebooks.items()
            }
            doubts = [runner.run(notebook, files | given) for notebook in notebooks.values()]
        except NoMark as reason:
            return _Result(student, work, {}, failure=str(reason))
        except OSError:  # A full disk is nobody's fault, and stops the command.
            raise
        except Exception as error:  # One odd notebook must not hold up the class.
            cause = f"{type(error).__name__}: {str(error)[:200]}"
            return _Result(student, work, {}, failure=f"Marking failed with {cause}")
        return _Result(student, work, notebooks, doubt=max(doubts))


def _clashes(name: str, given: dict[str, Path]) -> bool:
    """Tell whether a student has a file where the course has a folder, or the other way around."""
    return any(name.startswith(f"{other}/") or other.startswith(f"{name}/") for other in given)


def _workers() -> int:
    """Return one for each core that has a GiB of memory."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(1, min(cores or 1, psutil.virtual_memory().available // 2**30))
