"""Which code is private, by what the author declares. Where a declaration is missing, we ask."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from lecturekit.course._lesson.cells import Cell
from lecturekit.course._lesson.code import Statement, modules_of
from lecturekit.course._lesson.questions import Question
from lecturekit.course._lesson.regions import has_answer
from lecturekit.course._material import CourseError

_PUBLIC = ("public", "given", "practice")


class _Use(NamedTuple):
    user: Statement
    name: str
    source: Statement


def graded_definitions(
    definitions: Sequence[Statement], questions: Sequence[Question]
) -> set[Statement]:
    """Return the statements that make or import an exercise which is not declared as practice."""
    graded = {one for q in questions if q.is_private for one in q.definitions}
    practiced = {one for q in questions if not q.is_private for one in q.definitions}
    unused = set(definitions) - graded - practiced
    return graded | {one for one in unused if not one.cell.has("practice")}


def solution_cells(graded: set[Statement], questions: Sequence[Question]) -> set[Cell]:
    """Return the cells that define, answer or check a graded exercise."""
    cells = {statement.cell for statement in graded if not statement.is_import}
    return cells | {cell for q in questions if q.is_private for cell in (q.cell, q.place.cell)}


def withheld_code(
    code: Sequence[Statement], graded: set[Statement], folder: Path
) -> set[Statement]:
    """Return the code of the private cells, and the imports of modules that only it uses.

    Imports of libraries are never withheld.
    """
    own_imports = {s for s in code if s.is_import and modules_of(s.node, folder)}
    private = {s for s in code if s.cell.is_private and (not s.is_import or s in own_imports)}
    withheld = graded | private
    for statement in own_imports:
        users = {other for other in code if statement in other.needs.values()}
        if users and users <= withheld and not statement.cell.has(*_PUBLIC):
            withheld.add(statement)
    return withheld


def check_declarations(
    code: Sequence[Statement], withheld: set[Statement], answers: set[Statement]
) -> None:
    """Stop unless each cell that shares a name with private code says who may see it.

    Students write the `answers` themselves, so any cell may use those.
    """
    for statement in withheld:
        if statement.is_import and statement.text.endswith("*"):
            raise CourseError(
                f"In {statement.cell}, `{statement.text}` hides which cells use that private "
                "module. Import its names one by one."
            )
    helpers = {use.source.cell: use for use in _uses_of_helpers(code)}
    users = {use.user.cell: use for use in _uses_of_secrets(code, withheld - answers)}
    if not (helpers or users):
        return
    lines = []
    for cell in sorted({*helpers, *users}, key=lambda cell: cell.number):
        start = cell.source.strip().splitlines()[0]
        if cell in users:
            _, name, source = users[cell]
            reason = (
                f"needs `{name}` from cell {source.cell.number}, so it cannot be public as it is"
            )
        else:
            user, name, _ = helpers[cell]
            reason = f"gives `{name}` to cell {user.cell.number}"
        lines.append(f"  cell {cell.number}, which begins `{start}`, {reason}")
    raise CourseError(
        f"In {code[0].cell.notebook}, these cells share code with a graded exercise or another "
        "private cell:\n" + "\n".join(lines) + "\nTag each `public` if students may see it, or "
        "`private` if not. Split a cell that holds both kinds of code."
    )


def is_blanked(cell: Cell, solutions: set[Cell]) -> bool:
    """Tell whether students get a cell with just nbgrader's regions taken out."""
    return has_answer(cell) and cell not in solutions and not cell.has("private")


def _uses_of_helpers(code: Sequence[Statement]) -> Iterator[_Use]:
    """Yield what private cells take from cells that declare nothing, however indirectly."""
    waiting = [statement for statement in code if statement.cell.is_private]
    seen = set(waiting)
    while waiting:
        user = waiting.pop()
        for name, source in user.needs.items():
            if not (source in seen or source.is_import or source.cell.has(*_PUBLIC)):
                yield _Use(user, name, source)
                seen.add(source)
                waiting.append(source)


def _uses_of_secrets(code: Sequence[Statement], secrets: set[Statement]) -> Iterator[_Use]:
    """Yield what the other cells take from code that students do not get, however indirectly."""
    secrets = set(secrets)
    for user in code:
        for name, source in user.needs.items():
            if source in secrets and not user.cell.is_private:
                yield _Use(user, name, source)
                secrets.add(user)
