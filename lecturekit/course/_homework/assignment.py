"""Turn a lesson into the source notebook of an nbgrader assignment."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from lecturekit.course._homework.given import as_cell, given_code, withheld, wording
from lecturekit.course._homework.lesson import GAP, Lesson, Question

PROMPT = "# Your code here."
_POINTS = 1
_REPORT = "## Your report"
_REGION = "{0}### BEGIN SOLUTION\n{0}### END SOLUTION"
_IMPORT = "from lecturekit.exercises._checker import homework"
_ONLY_SHOWS = re.compile(r"\b(exercises\.(ready|summary)|explore|animate)\(")
_RULES = """\
Run the first code cell. Write each answer in the cell with the `...`, and run the cell below it \
to check it. An answer earns its points when it is wholly right, and your own work: calling our \
solution or a ready-made version of the function earns nothing.

Before you hand in, choose *Kernel → Restart Kernel and Run All Cells*, and save. Keep the \
file's name."""


def assignment_from(lesson: Lesson) -> tuple[NotebookNode, set[Path]]:
    """Return the notebook, and the files that students need beside it.

    A project is set whole. Of a lesson, only the exercises are.
    """
    if lesson.is_project:
        hidden = withheld(lesson)
        given = [statement for statement in lesson.code if statement not in hidden]
        body, lines = list(_project(lesson)), [_IMPORT]
    else:
        given, body = given_code(lesson), list(_exercises(lesson))
        lines = [_IMPORT, *(statement.text for statement in given)]
    uses_arrays = any("np.array" in example for q in lesson.questions for example in q.examples)
    if uses_arrays and "import numpy as np" not in lines:
        lines.insert(0, "import numpy as np")
    setup = _graded(new_code_cell(as_cell(lines)), "setup", locked=True)
    cells = [_heading(lesson, points_in(body)), setup, *body]
    for number, cell in enumerate(cells):
        cell.id = f"cell-{number}"
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook = new_notebook(cells=cells, metadata={"kernelspec": kernel})
    files = lesson.modules(given) | lesson.files_named_in("\n".join(c.source for c in cells))
    return notebook, files


def points_in(cells: list[NotebookNode]) -> float:
    return sum(cell.metadata.get("nbgrader", {}).get("points", 0) for cell in cells)


def _heading(lesson: Lesson, points: float) -> NotebookNode:
    titles = (re.match(r"# (.+)", c.source) for c in lesson.cells if c.cell_type == "markdown")
    title = next((found[1] for found in titles if found), lesson.path.stem)
    helped = [question.exercise for question in lesson.questions if question.bundled]
    if lesson.is_project:
        note = "A borrowed step earns nothing, but the steps that build on it still earn theirs."
    else:
        note = f"Keep the lesson `{lesson.path.stem}` open: an exercise may refer to its text."
        note += f" For a hint, run a line such as `{helped[0]}.hint()`." if helped else ""
    return new_markdown_cell(f"# Homework: {title}\n\n{_in_points(points)}. {note}\n\n{_RULES}")


def _exercises(lesson: Lesson) -> Iterator[NotebookNode]:
    for number, question in enumerate(lesson.questions, start=1):
        heading = f"## Exercise {number} ({_in_points(_points(lesson, question))})"
        yield new_markdown_cell(f"{heading}\n\n{wording(lesson, question)}".strip())
        yield from (_answer_cell(question), _test_cell(lesson, question))


def _project(lesson: Lesson) -> Iterator[NotebookNode]:
    hidden = withheld(lesson) + [question.place for question in lesson.questions]
    for number, cell in enumerate(lesson.cells):
        questions = [question for question in lesson.questions if question.stub_cell == number]
        for question in questions:
            yield from (_answer_cell(question), _test_cell(lesson, question))
        if cell.cell_type == "markdown":
            yield from _prose(lesson, cell)
        elif cell.cell_type == "code" and not questions:
            code = [statement for statement in lesson.code if statement.cell == number]
            kept = [statement.text for statement in code if statement not in hidden]
            source = cell.source if len(kept) == len(code) else as_cell(kept)
            # What only shows a result is for the student. Marking skips it.
            shows = (s.text for s in code if not s.defines and _ONLY_SHOWS.search(s.text))
            cut = source.rfind(first) if (first := next(shows, "")) in source and first else None
            if work := source[:cut].strip():
                yield new_code_cell(work)
            if cut is not None:
                yield new_code_cell(source[cut:], metadata={"tags": ["skip-execution"]})


def _prose(lesson: Lesson, cell: NotebookNode) -> Iterator[NotebookNode]:
    """Leave out the title, and what points to files that a student's folder lacks."""
    text = re.sub(r"\A# .*|!\[[^]]*\]\(\.\./[^)]*\)|(?m:^\*\*Next:.*)", "", cell.source)
    text = re.sub(r"\[([^]]*)\]\([^):]*\.ipynb[^)]*\)", r"\1", text).strip()
    before, heading, report = text.partition(_REPORT)
    if before.strip():
        yield new_markdown_cell(before.strip(), attachments=cell.get("attachments", {}))
    if heading:  # nbgrader keeps the prompts only if there is a region for it to replace.
        source = f"{heading}{report}\n\n<!--\n{_REGION.format('')}\n-->"
        parts = [points for part, points in _rubric(lesson).items() if part != "Code"]
        points = _tagged(cell, sum(parts) or _POINTS)
        yield _graded(new_markdown_cell(source), "report", grade=True, solution=True, points=points)


def _answer_cell(question: Question) -> NotebookNode:
    """Mark an empty solution region above the `...`. nbgrader puts the prompt in its place."""
    stub = question.stub.replace(f"{PROMPT}\n", "")
    gap = GAP.search(stub)
    start, indent = (gap.start(), gap[1]) if gap else (0, "")
    source = f"{stub[:start]}{_REGION.format(indent)}\n{stub[start:]}"
    return _graded(new_code_cell(source), question.name, solution=True)


def _test_cell(lesson: Lesson, question: Question) -> NotebookNode:
    name = question.bundled or f"{lesson.path.stem}/{question.name}"
    if question.bundled:
        visible = f"homework.check({question.exercise}, {question.answer})"
    elif question.examples:
        rows = "".join(f"    {example},\n" for example in question.examples)
        visible = f"# (inputs, result)\nhomework.check_examples({question.answer}, [\n{rows}])"
    else:
        visible = f"homework.check_examples({question.answer})"
    hidden = f"{_IMPORT}\nhomework.mark({name!r}, lambda: {question.answer})"
    cell = new_code_cell(f"### BEGIN HIDDEN TESTS\n{hidden}\n### END HIDDEN TESTS\n{visible}")
    points = _points(lesson, question)
    return _graded(cell, f"{question.name}-test", grade=True, locked=True, points=points)


def _points(lesson: Lesson, question: Question) -> float:
    shared = _rubric(lesson).get("Code", 0) / len(lesson.questions)
    return _tagged(lesson.cells[question.stub_cell], shared or _POINTS)


def _tagged(cell: NotebookNode, otherwise: float) -> float:
    given = (re.fullmatch(r"points:(\d+(\.\d+)?)", tag) for tag in cell.metadata.get("tags", []))
    return next((float(found[1]) for found in given if found), otherwise)


def _rubric(lesson: Lesson) -> dict[str, float]:
    """Return the points for each part, from the table under a project's "Rubric" heading."""
    text = "\n".join(cell.source.partition("## Rubric")[2] for cell in lesson.cells)
    rows = re.findall(r"(?m)^\| *([^|]+?) *\| *(\d+(?:\.\d+)?) *\|", text)
    return {part: float(points) for part, points in rows if lesson.is_project}


def _in_points(points: float) -> str:
    return f"{points:g} point{'s' * (points != 1)}"


def _graded(cell: NotebookNode, name: str, **kind: Any) -> NotebookNode:
    plain = dict.fromkeys(["grade", "solution", "locked", "task"], False)
    safe = re.sub(r"[^\w-]", lambda letter: f"{ord(letter[0]):x}", name, flags=re.ASCII)
    cell.metadata["nbgrader"] = {"schema_version": 3, "grade_id": safe, **plain, **kind}
    return cell
