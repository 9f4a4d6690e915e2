"""What a build can run of the students' edition, whose graded answers are not written yet."""

from collections.abc import Sequence

from lecturekit.course._lesson.cells import Cell
from lecturekit.course._lesson.code import Statement, needed_by


def plan_run(
    cells: Sequence[Cell],
    code: Sequence[Statement],
    authors_code: Sequence[Statement],
    answers: set[Statement],
) -> None:
    """Set `code_to_run`, `awaits_answer` and `may_lack_answer` in each cell of an edition."""
    ready = _ready(code, authors_code, answers)
    sharing = {s.cell.number for s in authors_code if _uses_public_object(s)}
    is_below_gap = False
    for cell in (cell for cell in cells if cell.is_code):
        own = [statement for statement in code if statement.cell is cell]
        runnable = [statement.text for statement in own if (cell.number, statement.text) in ready]
        cell.awaits_answer = cell.awaits_answer or len(runnable) < len(own)
        cell.code_to_run = "\n".join(runnable) if cell.awaits_answer else cell.source
        # What is not run might have changed an object, or written a file, that later cells use.
        if cell.awaits_answer and (not cell.is_graded or cell.number in sharing):
            is_below_gap = True
        cell.may_lack_answer = is_below_gap


def _uses_public_object(statement: Statement) -> bool:
    return any(not (one.is_import or one.cell.is_private) for one in statement.needs.values())


def _ready(
    code: Sequence[Statement], authors_code: Sequence[Statement], answers: set[Statement]
) -> set[tuple[int, str]]:
    """Return the cell's number and the text of each statement that has all that it needs."""
    published = {(statement.cell.number, statement.text) for statement in code}
    gone = {s for s in authors_code if (s.cell.number, s.text) not in published}
    missing = gone | answers
    if not missing:
        return published
    return {(s.cell.number, s.text) for s in authors_code if needed_by([s]).isdisjoint(missing)}
