"""An assignment in a course: what each student handed in, and whether its mark holds."""

import hashlib
import json
import os
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from nbformat import NotebookNode
from nbgrader.api import Base, Grade, Gradebook, MissingEntry, SubmittedAssignment
from nbgrader.coursedir import CourseDirectory
from nbgrader.dbutil import ALEMBIC_DIR
from sqlalchemy import create_engine, inspect
from sqlalchemy.pool import NullPool

from lecturekit._files import replacing
from lecturekit.course._marking.notebooks import NoMark, answers, likeness, read_notebook, restored
from lecturekit.course._material import CourseError
from lecturekit.exercises.judging.keys import ANSWERS

NOTHING = "Nothing was handed in."


@dataclass
class Record:
    """What the gradebook does not know about a submission's last marking."""

    work: str = ""  # a hash of what was marked
    key: str = ""  # and of what it was marked by
    failure: str = ""
    doubt: str = ""  # why its failed tests may not be the student's fault
    outdated: dict[str, float] = field(default_factory=dict)  # given by hand for earlier answers
    page: str = ""  # a hash of what the feedback shows
    output: str = ""  # a hash of the marked notebooks, which shows that nothing else wrote them


@dataclass
class Work:
    """A student's notebooks, under the names that the course gave them, and the files beside."""

    notebooks: dict[str, NotebookNode]
    files: dict[str, Path]

    @cached_property
    def hash(self) -> str:
        return digest(self.notebooks, _contents(self.files))


@dataclass
class Standing:
    """A mark, or the reason why there is none. `submission` is set if the tests' results hold."""

    submission: Any = None
    reason: str = ""

    @property
    def mark(self) -> float | None:
        if self.reason:
            return None
        return max(0.0, self.submission.score - self.submission.late_submission_penalty)


class Assignment:
    def __init__(self, course: CourseDirectory, name: str) -> None:
        self.course = course
        self.name = name
        self.source = self.folder(course.source_directory, ".")
        self.answers = Path(course.root, ANSWERS, name)
        self._all = {path.name: notebooks_in(path) for path in self.source.parent.glob("*/")}
        self.notebooks = self._all.get(name, {})

    def folder(self, step: str, student: str) -> Path:
        return Path(self.course.format_path(step, student, self.name))

    def gradebook(self) -> Gradebook:
        create_gradebook(self.course)
        return Gradebook(self.course.db_url, self.course.course_id)

    def marked_folder(self, student: str) -> Path:
        return self.folder(self.course.autograded_directory, student)

    def output_hash(self, student: str) -> str:
        paths = self.marked_folder(student).glob("*.ipynb")
        return digest(_contents({path.name: path for path in paths}))

    @cached_property
    def given_files(self) -> dict[str, Path]:
        """The data and the modules that come with the notebooks."""
        return {name: path for name, path in files_in(self.source).items() if ".ipynb" not in name}

    @cached_property
    def key(self) -> str:
        """A hash of all that decides a mark, other than the student's work."""
        with self.gradebook() as book:
            notebooks = book.find_assignment(self.name).notebooks
            cells = sorted(cell.checksum for nb in notebooks for cell in nb.source_cells)
        return digest(cells, _contents(self.given_files), _contents(files_in(self.answers)))

    def students(self, step: str) -> list[str]:
        """Return everyone who has a folder in that step, or in its place a loose file."""
        parent = Path(self.course.format_path(step, "\0", self.name).partition("\0")[0])
        return sorted(path.name for path in parent.glob("[!.]*"))

    def handed_in(self, student: str) -> dict[str, Path]:
        """Return a student's files, wherever they lie, but for those of other assignments."""
        folder = self.folder(self.course.submitted_directory, student)
        if folder.parent.name != student:  # The course has a layout of its own.
            return files_in(folder)
        if folder.parent.is_file():
            return {student: folder.parent}
        files = files_in(folder.parent)
        others = self._all.keys() - {self.name}
        return {name: path for name, path in files.items() if name.split("/")[0] not in others}

    def work(self, student: str) -> Work | None:
        """Return what there is to mark, or None if nothing was handed in. Or raise NoMark."""
        files = self.handed_in(student)
        found: dict[str, tuple[Path, NotebookNode]] = {}
        strangers = []
        for path in files.values():
            notebook = read_notebook(path)
            if not notebook:
                if path.suffix.lower() == ".ipynb":
                    raise NoMark(f"{path.name} cannot be read as a notebook.")
                continue
            assignment, name = self._recognize(notebook)
            if assignment != self.name:
                kind = f"the assignment {assignment}" if assignment else "not this assignment"
                strangers.append((path, f"{path.name} is {kind}."))
            elif name in found and _text(found[name][1]) != _text(notebook):
                both = " and ".join(n for n, p in files.items() if p in (found[name][0], path))
                raise NoMark(f"Two notebooks could be the answer: {both}.")
            else:
                found.setdefault(name, (path, notebook))
        if not found:
            folder = self.folder(self.course.submitted_directory, student)
            if folder.parent.is_dir() and not files_in(folder) and self._has_other_work(folder):
                return None  # What lies loose is another week's.
            names = ", ".join(path.name for path in list(files.values())[:5])
            if files:
                raise NoMark(strangers[0][1] if strangers else f"There is no notebook in: {names}.")
            return None
        return self._with_files(student, found)

    def _has_other_work(self, folder: Path) -> bool:
        return any((folder.parent / name).is_dir() for name in self._all if name != self.name)

    def _recognize(self, notebook: NotebookNode) -> tuple[str, str]:
        """Return the course's assignment and notebook that this is a copy of, or "" twice."""
        ranks = [
            (*likeness(notebook, source), assignment == self.name, assignment, name)
            for assignment, sources in self._all.items()
            for name, source in sources.items()
        ]
        return max(ranks)[-2:] if ranks and max(ranks)[0] else ("", "")

    def _with_files(self, student: str, found: dict[str, tuple[Path, NotebookNode]]) -> Work:
        home = next(iter(found.values()))[0].parent
        beside = {
            path.relative_to(home).as_posix(): path
            for path in self.handed_in(student).values()
            if path.is_relative_to(home) and not read_notebook(path)
        }
        return Work({name: notebook for name, (_, notebook) in found.items()}, beside)

    def changed_answers(self, student: str, work: Work) -> set[str]:
        """Return the graded cells whose answer differs from the one that was last marked."""
        marked = notebooks_in(self.marked_folder(student))
        before = answers(marked)
        now = answers({n: restored(nb, self.notebooks[n]) for n, nb in work.notebooks.items()})
        return {name for name in now if now[name] != before.get(name)}

    def record(self, student: str) -> Record | None:
        stored = read_stored(self._record_path(student))
        return Record(**stored) if stored else None

    def save(self, student: str, record: Record) -> None:
        write_stored(self._record_path(student), asdict(record))

    def _record_path(self, student: str) -> Path:
        folder = self.marked_folder(student)
        return folder.with_name(f".{folder.name}.json")

    def standing(self, student: str, book: Gradebook) -> Standing:
        try:
            work = self.work(student)
        except NoMark as reason:
            return Standing(reason=str(reason))
        try:
            submission = book.find_submission(self.name, student)
        except MissingEntry:
            submission = None
        record = self.record(student)
        if record and record.failure:
            return Standing(reason=record.failure)
        if not submission:
            return Standing(reason="Not marked yet." if work else NOTHING)
        # Without the work, as in an archived course, the gradebook is all that there is.
        if work and record and record.key != self.key:
            return Standing(reason="The tests or the key changed after marking. Mark again.")
        if work and (record.work != work.hash if record else self.changed_answers(student, work)):
            return Standing(reason="This version is not marked yet. Mark again.")
        return Standing(submission, _awaited(grades_of(submission), record or Record()))


def grades_of(submission: SubmittedAssignment) -> dict[str, Grade]:
    notebooks = submission.notebooks
    return {f"{nb.name}/{grade.name}": grade for nb in notebooks for grade in nb.grades}


def is_outdated(name: str, grade: Grade, record: Record) -> bool:
    """Tell whether points were given for an earlier answer, and nobody has confirmed them."""
    is_same = name in record.outdated and record.outdated[name] == grade.manual_score
    return is_same and grade.needs_manual_grade


def _awaited(grades: dict[str, Grade], record: Record) -> str:
    by_tests = [grade for grade in grades.values() if grade.manual_score is None]
    failed = [grade.name for grade in by_tests if grade.auto_score == 0]
    unmarked = [grade.name for grade in by_tests if grade.auto_score is None]
    old = [grade.name for name, grade in grades.items() if is_outdated(name, grade, record)]
    if record.doubt and failed:
        return f"{record.doubt} A person must judge: {', '.join(sorted(failed))}."
    if unmarked:
        return f"A person has yet to mark: {', '.join(sorted(unmarked))}."
    if old:
        return f"Points were given by hand for an earlier answer. Confirm: {', '.join(old)}."
    return ""


def create_gradebook(course: CourseDirectory) -> None:
    """Make a course's tables, unless it has them, and note the version of their layout.

    nbgrader would ask the program `alembic` for that, which takes seconds and must be on the PATH.
    """
    with create_engine(course.db_url, poolclass=NullPool).begin() as database:
        if not inspect(database).get_table_names():
            Base.metadata.create_all(database)
            MigrationContext.configure(database).stamp(ScriptDirectory(ALEMBIC_DIR), "head")


def files_in(folder: Path) -> dict[str, Path]:
    """Return the files below a folder by their relative names, without what editors leave."""
    paths = (Path(parent, name) for parent, _, names in os.walk(folder) for name in names)
    files = {path.relative_to(folder).as_posix(): path for path in sorted(paths) if path.is_file()}
    return {name: path for name, path in files.items() if not is_litter(name)}


def is_litter(name: str) -> bool:
    made_by_programs = {"__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini"}
    return any(part.startswith(".") or part in made_by_programs for part in name.split("/"))


def notebooks_in(folder: Path) -> dict[str, NotebookNode]:
    found = {path.stem: read_notebook(path) for path in sorted(folder.glob("*.ipynb"))}
    return {name: notebook for name, notebook in found.items() if notebook}


def _text(notebook: NotebookNode) -> list[str]:
    return [cell.get("source") for cell in notebook.cells]


def _contents(files: dict[str, Path]) -> dict[str, str]:
    return {name: hashlib.sha256(path.read_bytes()).hexdigest() for name, path in files.items()}


def digest(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


def read_stored(path: Path) -> dict[str, Any]:
    stored = json.loads(path.read_bytes()) if path.is_file() else {"format": 1}
    if stored.pop("format") != 1:
        raise CourseError(f"{path} was written by a newer lecturekit. Upgrade it.")
    return stored


def write_stored(path: Path, content: dict[str, Any]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as draft:
        draft.write_text(json.dumps({"format": 1, **content}, indent=1), "utf-8")
