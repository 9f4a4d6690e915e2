"""Which of the author's Python files students may get. Every lesson of the course has a say."""

import ast
from collections.abc import Iterable, Sequence
from pathlib import Path

from lecturekit.course._lesson.code import (
    Statement,
    exercises_in,
    holds_exercises,
    modules_of,
    needed_by,
)
from lecturekit.course._lesson.lesson import Lesson
from lecturekit.course._material import CourseError


def practice_modules(lessons: Iterable[Lesson]) -> set[Path]:
    """Return the modules that practice exercises come from, with all that those import."""
    return {
        module for lesson in lessons for module in _modules_behind(_practice_in(lesson), lesson)
    }


def check_modules(modules: set[Path], listed: set[Path], lessons: Sequence[Lesson]) -> None:
    """Refuse to hand out a module that holds a graded exercise, or that may give one away."""
    practice = practice_modules(lessons)
    private = {
        module: lesson
        for lesson in lessons
        for module in _modules_behind(needed_by(lesson.withheld) - _practice_in(lesson), lesson)
    }
    for module in sorted(modules):
        if holds_exercises(module) and (module in private or module not in practice):
            raise CourseError(
                f"Students would get {module.name}, which may hold solutions. Take it out of "
                "`files` in course.toml, and keep practice exercises in a module of their own."
            )
        if module in private and module not in listed:
            raise CourseError(
                f"Students would get {module.name} for a practice exercise, but private code in "
                f"{private[module].path.name} uses it too. If they may see it, list it under "
                "`files` in course.toml. If not, give the practice exercise a module of its own."
            )
        if module not in listed and (spare := _spare_exercises(module, lessons)):
            raise CourseError(
                f"Students would get {module.name} for a practice exercise, but no notebook sets "
                f"its `{spare[0]}` as practice. Move that to another module. Or, if students may "
                f"see its solution, list {module.name} under `files` in course.toml."
            )


def _spare_exercises(module: Path, lessons: Sequence[Lesson]) -> list[str]:
    """Return a module's exercises that no `practice` tag covers."""
    practiced = set()
    for lesson in lessons:
        for statement in _practice_in(lesson):
            if module not in _modules_behind([statement], lesson):
                continue
            if statement.cell.has("practice"):
                return []
            practiced |= {q.name for q in lesson.questions if statement in q.definitions}
    return [name for name in exercises_in(module) if name not in practiced]


def _practice_in(lesson: Lesson) -> set[Statement]:
    return set(lesson.definitions) - lesson.withheld


def _modules_behind(statements: Iterable[Statement], lesson: Lesson) -> set[Path]:
    return modules_of(ast.Module([statement.node for statement in statements], []), lesson.folder)
