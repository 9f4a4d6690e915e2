"""What students must not get: an author's own solutions, and whatever gives them away."""

import re
from collections.abc import Sequence
from pathlib import Path

from lecturekit.course._lesson.cells import Cell
from lecturekit.course._lesson.code import Statement, modules_of
from lecturekit.course._lesson.questions import Question

# Each pattern matches code first, where the same marks are only text.
_CODE = r"(?P<code>^ *(?P<fence>```+|~~~+).*?^ *(?P=fence)|`[^`\n]+`)"
_COMMENT = re.compile(rf"{_CODE}|<!--.*?(?:-->|\Z)", re.S | re.M)
_FOLD_TAG = re.compile(rf"{_CODE}|<(?P<closes>/?)details\b[^>]*>", re.S | re.M | re.I)
_REGION = re.compile(  # as nbgrader marks them
    r"^(?P<indent>[ \t]*)[^\n]*BEGIN (?P<kind>SOLUTION|HIDDEN TESTS|MARK SCHEME)"
    r".*?(?:END (?P=kind)[^\n]*|\Z)",
    re.S | re.M,
)


def private_code(
    code: Sequence[Statement],
    definitions: Sequence[Statement],
    questions: Sequence[Question],
    folder: Path,
) -> tuple[set[Cell], set[Statement]]:
    """Return the private code cells, and the statements there or elsewhere that are withheld.

    A cell is private if it is tagged so, holds an exercise of the author's that is not practice,
    or uses a name from a private cell. Elsewhere, what only private code uses is withheld.
    """
    practiced = {one for q in questions if not q.is_private for one in q.definitions}
    graded = {one for q in questions if q.is_private for one in q.definitions}
    withheld = graded | {
        s for s in definitions if s not in practiced and not s.cell.has("practice")
    }
    cells = {s.cell for s in withheld if not s.is_import}
    cells |= {question.cell for question in questions if question.is_private}
    cells |= {s.cell for s in code if s.cell.has("private") or has_answer(s.cell)}
    # Students write these names themselves, and can import any library.
    stubs = {q.place.needs.get(q.answer) for q in questions if q.is_private}
    public = {s for s in code if s.is_import and not modules_of(s.node, folder)}
    before = -1
    while before < (before := len(withheld)):
        withheld |= {s for s in code if s.cell in cells} - public
        sources = {s for s in withheld if s not in stubs and not has_answer(s.cell)}
        cells |= {s.cell for s in code if sources & {*s.needs.values()}}
        withheld |= {s for s in code if s.cell in cells} - public
    for statement in reversed(code):
        users = {other for other in code if statement in other.needs.values()}
        is_shown = statement in public or statement.cell.has("given", "practice")
        if users and users <= withheld and not is_shown:
            withheld.add(statement)
    return cells, withheld


def has_answer(cell: Cell) -> bool:
    """Tell whether a cell holds a model answer or hidden tests in nbgrader's way."""
    return bool(cell.nbgrader.get("solution") or _REGION.search(cell.source))


def without_answer(cell: Cell) -> str:
    blank = "..." if cell.is_code else "*Your answer here.*"
    if cell.nbgrader.get("solution") and "BEGIN SOLUTION" not in cell.source:
        return blank
    return _REGION.sub(lambda m: (m["indent"] + blank) * (m["kind"] == "SOLUTION"), cell.source)


def without_comments(markdown: str) -> str:
    return _COMMENT.sub(lambda found: found["code"] or "", markdown)


def without_folds(cell: Cell, markdown: str) -> str:
    """Drop each <details>, which may hold a solution, unless the cell's tag says what it is."""
    if cell.has("predict", "try", "practice"):
        return markdown
    kept, depth, start = "", 0, 0
    for tag in (found for found in _FOLD_TAG.finditer(markdown) if not found["code"]):
        kept += markdown[start : tag.start()] if depth == 0 else ""
        depth, start = max(0, depth + (-1 if tag["closes"] else 1)), tag.end()
    return kept + (markdown[start:] if depth == 0 else "")
