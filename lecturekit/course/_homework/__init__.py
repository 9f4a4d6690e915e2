"""Write an nbgrader course whose assignments are the lessons' exercises."""

import filecmp
import shutil
import tempfile
from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path

import nbformat

from lecturekit._files import replacing
from lecturekit.course._course import Course
from lecturekit.course._homework.given import check_exercises, check_files, given_cells
from lecturekit.course._homework.key import examples_from, key_of
from lecturekit.course._homework.source import assignment_from, points_in
from lecturekit.course._lesson import Lesson
from lecturekit.course._material import CourseError
from lecturekit.exercises.judging.keys import ANSWERS, KEY

_CONFIG = "nbgrader_config.py"
_CONFIGURE = "from lecturekit.course._homework.plugins import configure\n\nconfigure(c)\n"
_SETTINGS = f"""\
c = get_config()  # noqa: F821

# Leave the marking to `lecturekit mark`, and keep names as text in the CSV.
{_CONFIGURE}
c.CourseDirectory.course_id = "classification"
c.Execute.timeout = 60  # seconds for one cell
"""
_PUBLIC = (
    "The solutions of the bundled exercises are public: every student's copy of lecturekit holds\n"
    "them. Calling one earns nothing, but a pasted one cannot be told from honest work. For marks\n"
    "that count, set exercises of your own with --lessons."
)


def write_homework(course: Course, folder: Path) -> None:
    """Add an assignment for each lesson that the course lacks, and say what was done."""
    if not find_spec("nbgrader"):
        raise CourseError("Homework needs nbgrader. Install the extra lecturekit[teach].")
    from lecturekit.course._homework.release import write_release

    for lesson in course.lessons:
        check_exercises(lesson)
    lessons = [
        lesson
        for lesson in course.lessons
        if lesson.homework
        or any(cell.is_written or cell.nbgrader.get("grade") for cell in given_cells(lesson))
    ]
    if not lessons:
        raise CourseError(
            "These notebooks set no exercise. One needs a stub and a line such as "
            "`exercises.NAME.check(NAME)`, an `@exercise` of your own, or a cell tagged `written`."
        )
    with tempfile.TemporaryDirectory() as draft:  # so that a faulty lesson leaves nothing behind
        report = [_draft(lesson, course.files, Path(draft), folder) for lesson in lessons]
        # Each folder arrives whole, and a key before its assignment.
        for made in sorted(Path(draft).glob("*/*")):
            target = folder / made.relative_to(draft)
            if not target.exists():
                target.parent.mkdir(parents=True, exist_ok=True)
                with replacing(target) as copy:
                    shutil.copytree(made, copy, ignore=shutil.ignore_patterns("__pycache__"))
    if not (folder / _CONFIG).exists():
        with replacing(folder / _CONFIG) as config:
            config.write_text(_SETTINGS, "utf-8")
    elif b"lecturekit" not in (folder / _CONFIG).read_bytes():
        report.append(f"\nYour {_CONFIG} was left as it is. Add these lines to it:\n\n{_CONFIGURE}")
    if any(question.bundled for lesson in lessons for question in lesson.homework):
        report.append(f"\n{_PUBLIC}")
    names = [lesson.stem for lesson in lessons if (folder / "source" / lesson.stem).exists()]
    zips = [write_release(folder, name) for name in names]
    if zips:
        report.append("\nHand out these, and nothing else from the course:")
    report += [f"  {path}" for path in zips]
    print("\n".join(report))


def _draft(lesson: Lesson, files: list[Path], draft: Path, course: Path) -> str:
    """Write one assignment, unless the course has it, and return a few lines about it."""
    name = lesson.stem
    for part in ("source", "release"):
        if (course / part / name).exists():
            return f"{name}: left as it is, since {part}/{name} exists"
    if set(name) & set("+[]*?{}"):
        raise CourseError(
            f"nbgrader cannot use the name {name!r}. Rename it, without + or brackets."
        )
    check_files(lesson, files)
    answers = draft / ANSWERS / name
    older = course / ANSWERS / name
    examples = {}
    notes = [f"students also get {_names(files)}"] if files else []
    if any(not question.bundled for question in lesson.homework):
        key, read = key_of(lesson)
        _copy({*read, *files}, lesson, answers)
        (answers / KEY).write_text(key, "utf-8")
        if older.exists() and not filecmp.cmp(older / KEY, answers / KEY):
            return f"{name}: left as it is, since {ANSWERS}/{name} exists"
        examples = examples_from(lesson, answers)
        notes.append(f"your solutions are in {ANSWERS}/{name}, which is never handed out")
        kept = {path for path in read - set(files) if path.suffix != ".py"}
        if kept:
            notes.append(f"students do not get {_names(kept)}: see `files` in course.toml")
    notebook = assignment_from(lesson, files, examples)
    _copy(files, lesson, draft / "source" / name)
    nbformat.write(notebook, draft / "source" / name / lesson.path.name)
    lines = [f"{name}: points {points_in(notebook.cells):g}", *notes, lesson.withholding()]
    return "\n  ".join(filter(None, lines))


def _copy(files: Iterable[Path], lesson: Lesson, folder: Path) -> None:
    folder.mkdir(parents=True)
    for path in files:
        target = folder / path.relative_to(lesson.folder)
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, target)


def _names(files: Iterable[Path]) -> str:
    return ", ".join(sorted(path.name for path in files))
