"""Which cells of a lesson an assignment holds, and whether they can run without the rest."""

import ast
import re
from collections.abc import Iterable
from importlib import import_module
from itertools import pairwise
from pathlib import Path

from lecturekit.course._lesson import Cell, Lesson
from lecturekit.course._lesson.code import Statement, files_named_in, modules_of, needed_by
from lecturekit.course._material import CourseError


def is_set_whole(lesson: Lesson) -> bool:
    return lesson.is_project or not any(cell.has("given") for cell in lesson.cells)


def given_cells(lesson: Lesson) -> list[Cell]:
    """Return all cells, or else those tagged `given` and each question with the text above it."""
    left_out = _left_out(lesson)
    cells = [cell for cell in lesson.cells if cell not in left_out]
    if is_set_whole(lesson):
        return cells
    asked = {question.cell for question in lesson.homework}
    asked |= {cell for cell in cells if cell.is_written or cell.nbgrader}
    chosen = set(asked)
    text_above = None
    for cell in cells:
        if cell in asked:
            if text_above and not cell.has("written"):
                chosen.add(text_above)
            text_above = None
        elif cell.is_markdown and not cell.is_private:
            text_above = cell
    return [cell for cell in cells if cell in chosen or cell.has("given")]


def _left_out(lesson: Lesson) -> set[Cell]:
    """Return the cells tagged `no-homework`, and each such exercise with the text just above it."""
    others = [question for question in lesson.questions if not question.is_homework]
    stubs = {question.cell for question in others} - {one.cell for one in lesson.homework}
    statements = {
        above
        for above, cell in pairwise(lesson.cells)
        if cell in stubs and above.is_markdown and not above.is_written
    }
    checks = {question.place.cell for question in others}
    tagged = {cell for cell in lesson.cells if cell.has("no-homework")}
    return stubs | statements | checks | tagged


def other_imports(lesson: Lesson, files: list[Path]) -> list[str]:
    """Return the imports of the cells that are left out, except those that only draw players."""
    cells = given_cells(lesson)
    imports = (s for s in lesson.code if s.is_import and s not in lesson.withheld)
    usable = [
        statement
        for statement in imports
        if modules_of(statement.node, lesson.folder) <= set(files)
        and not statement.cell.has("needs-jupyter")
        and not statement.text.startswith(("from lecturekit.views", "from lecturekit.scene"))
    ]
    there = {statement.text for statement in usable if statement.cell in cells}
    return list(dict.fromkeys(s.text for s in usable if s.text not in there))


def check_sources(statements: Iterable[Statement], lesson: Lesson) -> None:
    """Refuse code that builds on a cell which the assignment leaves out."""
    cells = given_cells(lesson)
    for statement in statements:
        for name, source in statement.needs.items():
            if not (source.cell in cells or source.is_import or source in lesson.withheld):
                remedy = "Tag that cell `given`, with any that change it."
                if source.cell in _left_out(lesson):
                    remedy = "Tag both cells `no-homework`, or neither."
                raise CourseError(
                    f"In {statement.cell}, `{name}` comes from cell {source.cell.number}, which "
                    f"the assignment leaves out. {remedy}"
                )


def check_exercises(lesson: Lesson) -> None:
    """Refuse a check of an exercise that marking could not find."""
    own = needed_by(question.place for question in lesson.questions if not question.bundled)
    for statement in lesson.code:
        if found := re.match(r"(exercises\.\w+)\.check\(", statement.text):
            name = statement.full_name(ast.parse(found[1], mode="eval").body)
            module, _, attribute = name.rpartition(".")
            is_ours = module.startswith("lecturekit.") and hasattr(import_module(module), attribute)
            if not (is_ours or statement.needs.get("exercises") in own):
                raise CourseError(
                    f"{lesson.path.name} checks `{found[1]}`, which is neither bundled nor defined "
                    "in the notebook or a module beside it. Correct the name, or move the module."
                )


def check_files(lesson: Lesson, files: list[Path]) -> None:
    """Refuse an assignment whose code needs a name, a file or a module that students lack."""
    cells = given_cells(lesson)
    checks = {question.place for question in lesson.questions}
    given = [s for s in lesson.code if s.cell in cells and s not in lesson.withheld | checks]
    check_sources(given, lesson)
    _check_tests(lesson)
    for statement in given:
        imports = [source.node for source in statement.needs.values() if source.is_import]
        tree = ast.Module([statement.node, *imports], [])
        needed = modules_of(tree, lesson.folder) | files_named_in(tree, lesson.folder)
        if missing := needed - set(files):
            name = min(missing).relative_to(lesson.folder).as_posix()
            raise CourseError(
                f"The code in {statement.cell} needs {name}, which students would not get. "
                f'List it in course.toml beside the notebook: files = ["{name}"]'
            )


def _check_tests(lesson: Lesson) -> None:
    """Refuse a test of nbgrader's own that would fail for everyone, for lack of a helper."""
    tests = [s for s in lesson.code if s.cell.nbgrader.get("grade") and not s.cell.is_written]
    check_sources(tests, lesson)
    for test in tests:
        for name, source in test.needs.items():
            is_marked = source.cell.nbgrader.get("grade") or source.cell.nbgrader.get("solution")
            if source in lesson.withheld and source.cell.has("private") and not is_marked:
                raise CourseError(
                    f"In {test.cell}, `{name}` comes from cell {source.cell.number}, which is "
                    "private and so not in the assignment. Move it into the hidden tests."
                )
