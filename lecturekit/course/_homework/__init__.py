"""Write an nbgrader course whose assignments are the lessons' exercises."""

import shutil
import tempfile
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

import nbformat

from lecturekit.course._course import Course
from lecturekit.course._homework.assignment import assignment_from, points_in
from lecturekit.course._homework.key import copy_files, write_key
from lecturekit.course._homework.lesson import Lesson
from lecturekit.course._material import CourseError
from lecturekit.exercises._checker.homework import ANSWERS

_CONFIG = "nbgrader_config.py"
_CONFIGURE = "from lecturekit.course._homework.plugins import configure\n\nconfigure(c)\n"
_SETTINGS = f"""\
c = get_config()  # noqa: F821

# Restore deleted cells, limit memory, and keep names as text in the CSV.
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
    lessons = [lesson.path for lesson in course.lessons]
    set_lessons = [lesson for lesson in map(Lesson, lessons) if lesson.questions]
    if not set_lessons:
        raise CourseError(
            "These notebooks set no exercise. One needs a stub and a line such as "
            "`exercises.NAME.check(NAME)`, or an `@exercise` of your own."
        )
    with tempfile.TemporaryDirectory() as draft:  # so that a failure leaves nothing half made
        report = [_draft(lesson, Path(draft), folder) for lesson in set_lessons]
        folder.mkdir(parents=True, exist_ok=True)
        for made in sorted(Path(draft).glob("*/*")):
            target = folder / made.relative_to(draft)
            shutil.copytree(made, target, ignore=shutil.ignore_patterns("__pycache__"))
    if not (folder / _CONFIG).exists():
        (folder / _CONFIG).write_text(_SETTINGS, "utf-8")
    elif b"lecturekit" not in (folder / _CONFIG).read_bytes():
        report.append(f"\nYour {_CONFIG} was left as it is. Add these lines to it:\n\n{_CONFIGURE}")
    if any(question.bundled for lesson in set_lessons for question in lesson.questions):
        report.append(f"\n{_PUBLIC}")
    report.append(f"\nNext, in {folder}: nbgrader generate_assignment {set_lessons[0].path.stem}")
    if not find_spec("nbgrader"):
        report.append("nbgrader is not installed yet. It comes with the extra lecturekit[teach].")
    print("\n".join(report))


def _draft(lesson: Lesson, draft: Path, course: Path) -> str:
    """Write one assignment, unless the course has it, and return a line about it."""
    name = lesson.path.stem
    for part in ("source", ANSWERS):
        if (course / part / name).exists():
            return f"{name}: left as it is, since {part}/{name} exists"
    if set(name) & set("+[]*?{}"):
        raise CourseError(
            f"nbgrader cannot use the name {name!r}. Rename it, without + or brackets."
        )
    write_key(lesson, draft / ANSWERS / name)
    notebook, files = assignment_from(lesson)
    source = draft / "source" / name
    source.mkdir(parents=True)
    nbformat.write(notebook, source / lesson.path.name)
    copy_files(files, lesson, source)
    line = f"{name}: points {points_in(notebook.cells):g}"
    if files:
        line += f"; students also get {', '.join(sorted(path.name for path in files))}"
    if (draft / ANSWERS / name).exists():
        line += f"; your solutions are in {ANSWERS}/{name}, which is never handed out"
    return line
