"""Which code is private, by what the author declares. Where a declaration is missing, we ask."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from lecturekit.course._lesson.cells import Cell
from lecturekit.course._lesson.code import Statement, modules_of
from lecturekit.course._lesson.questions import GAP, Question
from lecturekit.course._lesson.regions import has_answer
from lecturekit.course._material import CourseError

_PUBLIC = ("public", "given", "practice")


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


def blanked_cells(
    cells: Sequence[Cell], solutions: set[Cell], questions: Sequence[Question]
) -> set[Cell]:
    """Return the code cells that students get with only nbgrader's regions taken out."""
    marked = {c for c in cells if c.is_code and has_answer(c) and not c.has("private")}
    return marked - solutions - {question.cell for question in questions}


def check_declarations(
    code: Sequence[Statement], secrets: set[Statement], questions: Sequence[Question]
) -> None:
    """Stop unless each cell that shares code with a private one says who may see it.

    `secrets` are the statements whose names students do not get, not even as stubs.
    """
    for statement in secrets:
        if statement.is_import and statement.text.endswith("*"):
            raise CourseError(
                f"In {statement.cell}, `{statement.text}` hides which cells use that private "
                "module. Import its names one by one."
            )
    reasons = dict(_helpers(code)) | dict(_answer_parts(code, questions))
    reasons |= dict(_users(code, secrets))
    if not reasons:
        return
    lines = [f"In {code[0].cell.notebook}, these cells share code with private ones:"]
    for cell in sorted(reasons, key=lambda cell: cell.number):
        start = cell.source.strip().splitlines()[0]
        lines.append(f"  cell {cell.number}, which begins `{start}`, {reasons[cell]}")
    lines.append(
        "Tag each `public` if students may see it, or `private` if not. "
        "Split a cell that holds both kinds of code."
    )
    raise CourseError("\n".join(lines))


def _helpers(code: Sequence[Statement]) -> Iterator[tuple[Cell, str]]:
    """Yield the untagged cells that private code builds on, however indirectly, each with why."""
    waiting = [statement for statement in code if statement.cell.is_private]
    seen = set(waiting)
    while waiting:
        user = waiting.pop()
        for name, source in user.needs.items():
            if source in seen or source.is_import or source.cell.has(*_PUBLIC):
                continue
            if source.cell is not user.cell:
                yield source.cell, f"gives `{name}` to cell {user.cell.number}"
            seen.add(source)
            waiting.append(source)


def _answer_parts(
    code: Sequence[Statement], questions: Sequence[Question]
) -> Iterator[tuple[Cell, str]]:
    """Yield the untagged cells that go on with a graded answer which the author has filled in."""
    for question in questions:
        begun = question.written_in
        if not (question.is_private and begun) or GAP.search(begun.text):
            continue
        for statement in code[code.index(begun) : code.index(question.place)]:
            is_untagged = not (statement.cell.is_private or statement.cell.has(*_PUBLIC))
            if is_untagged and statement.changes(question.answer):
                yield statement.cell, f"changes `{question.answer}` of cell {begun.cell.number}"


def _users(code: Sequence[Statement], secrets: set[Statement]) -> Iterator[tuple[Cell, str]]:
    """Yield the other cells that build on secrets, however indirectly. They could not run."""
    missing = set(secrets)
    for user in (statement for statement in code if not statement.cell.is_private):
        for name, source in user.needs.items():
            if source not in missing:
                continue
            missing.add(user)
            if source in secrets or source.cell is not user.cell:
                place = f"`{name}` of cell {source.cell.number}"
                yield user.cell, f"cannot be public while it needs the private {place}"
