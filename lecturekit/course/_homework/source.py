"""Turn a lesson into the source notebook of an nbgrader assignment."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from lecturekit.course._homework.given import given_cells, is_set_whole, other_imports
from lecturekit.course._lesson import Cell, Lesson, Question, without_links
from lecturekit.course._lesson.pictures import with_addresses
from lecturekit.course._lesson.questions import GAP

PROMPT = "# Your code here."
_POINTS = 1
_REGION = "{0}### BEGIN SOLUTION\n{0}### END SOLUTION"
_MARKER = re.compile(r"(?m)^.*(BEGIN|END) (SOLUTION|HIDDEN TESTS).*\n?")
_NBGRADER_KEYS = {"grade", "grade_id", "locked", "points", "solution", "task"}
_IMPORT = "from lecturekit.exercises._checker import homework"
_LINK_TO_LESSON = re.compile(r"\[([^]]*)\]\([^):]*\.ipynb[^)]*\)")
_RULES = """\
Run the code cells in order. Write each answer in the cell with the `...`, and run the cell below \
it to check it. An answer earns its points when it is wholly right, and your own work: calling our \
solution or a ready-made version of the function earns nothing.

Before you hand in, choose *Kernel → Restart Kernel and Run All Cells*, and save."""


def assignment_from(
    lesson: Lesson, files: list[Path], examples: dict[str, list[str]]
) -> NotebookNode:
    body = list(_body(lesson, examples))
    lines = [_IMPORT, *other_imports(lesson, files)]
    if any("np.array" in example for shown in examples.values() for example in shown):
        lines.insert(0, "import numpy as np")
    setup = _graded(new_code_cell("\n".join(dict.fromkeys(lines))), "setup", locked=True)
    cells = [_heading(lesson, points_in(body)), setup, *body]
    for number, cell in enumerate(cells):
        cell.id = f"cell-{number}"
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return new_notebook(cells=cells, metadata={"kernelspec": kernel})


def names_of(lesson: Lesson) -> dict[str, Question]:
    """Return the questions, each under a name of its own."""
    named: dict[str, Question] = {}
    for question in lesson.homework:
        name = question.name
        while name in {*named, "setup"}:
            name += "_"
        named[name] = question
    return named


def points_in(cells: list[NotebookNode]) -> float:
    return sum(cell.metadata.get("nbgrader", {}).get("points", 0) for cell in cells)


def _heading(lesson: Lesson, points: float) -> NotebookNode:
    note = _in_points(points) + "."
    helped = [question.exercise for question in lesson.homework if question.bundled]
    if not is_set_whole(lesson):
        note += f" Keep the lesson `{lesson.stem}` open: an exercise may refer to its text."
    if helped:
        note += f" For a hint, run a line such as `{helped[0]}.hint()`."
    if helped and lesson.is_project:
        note += " A borrowed step earns nothing, but the steps that build on it still earn theirs."
    return new_markdown_cell(f"# Homework: {lesson.title}\n\n{note}\n\n{_RULES}")


def _body(lesson: Lesson, examples: dict[str, list[str]]) -> Iterator[NotebookNode]:
    edition = lesson.edition(as_homework=True)
    public = {cell.number: cell for cell in edition.cells}
    checks = {question.place.cell for question in lesson.questions}
    for original in given_cells(lesson):
        asked = {name: q for name, q in names_of(lesson).items() if q.cell is original}
        cell = public.get(original.number)
        if asked:
            yield from _imports_beside(lesson, original)
            for name, question in asked.items():
                points = _POINTS if original.points is None else original.points
                yield new_markdown_cell(f"*{_in_points(points)}*")
                yield _graded(_with_region(question.stub), name, solution=True)
                yield _test_cell(lesson, name, question, examples.get(name, []), points)
        elif cell and cell.is_written:
            yield from _written(cell, edition.pictures)
        elif original.nbgrader.get("grade") or original.nbgrader.get("solution"):
            yield _nbgrader_cell(original)
        elif cell and cell.is_markdown:
            yield _prose(cell.source.removeprefix(f"# {lesson.title}"), cell, edition.pictures)
        elif cell and cell.is_code:
            source = cell.source
            for question in lesson.questions if original in checks else []:
                source = source.replace(question.place.text, "")
            if source.strip():
                tags = ["skip-execution"] if cell.has("shows-work", "raises-exception") else []
                yield new_code_cell(source.strip(), metadata={"tags": tags})


def _nbgrader_cell(cell: Cell) -> NotebookNode:
    """Return one of nbgrader's own tests or answers. Of a private one, it will release nothing."""
    source = cell.source
    if cell.has("private"):
        region = "SOLUTION" if cell.nbgrader.get("solution") else "HIDDEN TESTS"
        source = f"### BEGIN {region}\n{_MARKER.sub('', source)}\n### END {region}"
    settings = {key: value for key, value in cell.nbgrader.items() if key in _NBGRADER_KEYS}
    plain = dict.fromkeys(["grade", "solution", "locked", "task"], False)
    return new_code_cell(source, metadata={"nbgrader": {**plain, **settings, "schema_version": 3}})


def _imports_beside(lesson: Lesson, cell: Cell) -> Iterator[NotebookNode]:
    """Yield the imports in a question's cell that its stub lacks."""
    questions = [question for question in lesson.questions if question.cell is cell]
    taken = lesson.withheld | {question.place for question in questions}
    code = [s.text for s in lesson.code if s.cell is cell and s.is_import and s not in taken]
    lines = [line for line in code if not any(line in q.stub for q in questions)]
    if lines:
        yield new_code_cell("\n".join(lines))


def _prose(text: str, cell: Cell, pictures: dict[str, bytes]) -> NotebookNode:
    """Return a Markdown cell that carries its pictures, and links to no other notebook."""
    attachments = dict(cell.node.get("attachments", {}))

    def attach(kind: str, content: str) -> str:
        name = f"picture-{len(attachments)}.{kind.partition('/')[2].partition('+')[0]}"
        attachments[name] = {kind: content}
        return f"attachment:{name}"

    text = _LINK_TO_LESSON.sub(r"\1", with_addresses(without_links(text), pictures, attach)).strip()
    return new_markdown_cell(text, **{"attachments": attachments} if attachments else {})


def _written(cell: Cell, pictures: dict[str, bytes]) -> Iterator[NotebookNode]:
    """Yield a cell that a person marks."""
    name = f"written-{cell.number}"
    points = _POINTS if cell.points is None else cell.points
    yield new_markdown_cell(f"*{_in_points(points)}, marked by a person*")
    if cell.nbgrader.get("task"):
        yield _graded(
            _prose(cell.source, cell, pictures), name, task=True, locked=True, points=points
        )
        return
    # nbgrader keeps the prompts only if there is a region for it to replace.
    prompts = f"{cell.source}\n\n<!--\n{_REGION.format('')}\n-->"
    node = _with_region(cell.source) if cell.is_code else _prose(prompts, cell, pictures)
    yield _graded(node, name, grade=True, solution=True, points=points)


def _with_region(stub: str) -> NotebookNode:
    """Mark an empty solution region above the `...`. nbgrader puts the prompt in its place."""
    stub = stub.replace(f"{PROMPT}\n", "")
    gap = GAP.search(stub)
    start, indent = (gap.start(), gap[1]) if gap else (0, "")
    return new_code_cell(f"{stub[:start]}{_REGION.format(indent)}\n{stub[start:]}")


def _test_cell(
    lesson: Lesson, name: str, question: Question, examples: list[str], points: float
) -> NotebookNode:
    if question.bundled:
        visible = f"homework.check({question.exercise}, {question.answer})"
    elif examples:
        rows = "".join(f"    {example},\n" for example in examples)
        visible = f"# (inputs, result)\nhomework.check_examples({question.answer}, [\n{rows}])"
    else:
        visible = f"homework.check_examples({question.answer})"
    in_key = question.bundled or f"{lesson.stem}/{name}"
    hidden = f"{_IMPORT}\nhomework.mark({in_key!r}, lambda: {question.answer})"
    cell = new_code_cell(f"### BEGIN HIDDEN TESTS\n{hidden}\n### END HIDDEN TESTS\n{visible}")
    return _graded(cell, f"{name}-test", grade=True, locked=True, points=points)


def _in_points(points: float) -> str:
    return "1 point" if points == 1 else f"{points:g} points"


def _graded(cell: NotebookNode, name: str, **kind: Any) -> NotebookNode:
    plain = dict.fromkeys(["grade", "solution", "locked", "task"], False)
    safe = re.sub(r"[^\w-]", lambda letter: f"{ord(letter[0]):x}", name, flags=re.ASCII)
    cell.metadata["nbgrader"] = {"schema_version": 3, "grade_id": safe, **plain, **kind}
    return cell
