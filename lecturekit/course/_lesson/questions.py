"""The exercises and tasks that a lesson sets, and the stub of each."""

import ast
import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from lecturekit.course._lesson.cells import Cell
from lecturekit.course._lesson.code import Statement, holds_exercises, modules_of, needed_by
from lecturekit.course._lesson.regions import without_regions

GAP = re.compile(r"(?m)^( *)(?:\w+ = |return )?\.\.\. *(?:#.*)?$")


@dataclass
class Question:
    """The notebook says `exercise.check(answer)`, or defines an exercise and checks no answer.

    `place` is that check or that definition, and `cell` is where the `stub` belongs. `bundled` is
    "module.name" for one of lecturekit's, and `definitions` make or import any other.
    """

    exercise: str
    answer: str
    place: Statement
    cell: Cell
    stub: str
    bundled: str
    definitions: list[Statement]

    @property
    def name(self) -> str:
        return self.exercise.rpartition(".")[2]

    @property
    def is_private(self) -> bool:
        cells = [self.cell, self.place.cell, *(one.cell for one in self.definitions)]
        if self.bundled:
            return False
        if any(cell.has("private") for cell in cells):
            return True
        return not any(cell.has("practice") for cell in cells)

    @property
    def is_homework(self) -> bool:
        return not (self.cell.has("no-homework") or self.place.cell.has("no-homework"))

    @property
    def written_in(self) -> Statement | None:
        """The statement that gives `answer` its value, unless the author has written none."""
        return None if self.place in self.definitions else self.place.needs[self.answer]


def definitions_in(code: Sequence[Statement], folder: Path) -> list[Statement]:
    """Return the statements that make an exercise, or import a module that does."""
    return [
        statement
        for statement in code
        if statement.makes_exercise or any(map(holds_exercises, modules_of(statement.node, folder)))
    ]


def questions_in(code: Sequence[Statement], definitions: Sequence[Statement]) -> list[Question]:
    checks = [_checked_by(statement, definitions) for statement in code]
    # An exercise may be checked twice. The check of a stub counts, or else the first.
    stubs_first = sorted(filter(None, checks), key=lambda q: not GAP.search(q.cell.source))
    distinct: dict[tuple[object, ...], Question] = {}
    for question in stubs_first:
        distinct.setdefault((question.exercise, *question.definitions), question)
    questions = list(distinct.values())
    for question in questions:
        if _is_all_stub(question, questions, code, definitions):
            question.stub = "".join(question.cell.source.rsplit(question.place.text, 1)).strip()
        question.stub = without_regions(question.stub, "...")
    checked = {statement for question in questions for statement in question.definitions}
    unchecked = [_defined_by(statement) for statement in definitions if statement not in checked]
    questions += filter(None, unchecked)
    return sorted(questions, key=lambda q: (q.cell.number, code.index(q.place)))


def _checked_by(check: Statement, definitions: Sequence[Statement]) -> Question | None:
    match check.node:
        case ast.Expr(ast.Call(ast.Attribute(owner, "check"), [ast.Name(answer)], [])):
            exercise = ast.unparse(owner)
        case _:
            return None
    source = check.needs.get(exercise.partition(".")[0])
    written = check.needs.get(answer)
    if not source or not written or written.is_import or written in definitions:
        return None  # The author is only trying the exercise out.
    ours = re.fullmatch(r"lecturekit\.exercises\.(\w+\.\w+)", check.full_name(owner))
    own = [statement for statement in definitions if statement in needed_by([source])]
    if not (ours or own or source.is_import):  # It may be an attribute that was set later.
        own = [statement for statement in definitions if statement.cell is source.cell]
    if not (ours or own):
        return None
    if GAP.search(written.text):
        stub = written.text
    elif isinstance(written.node, ast.FunctionDef):  # The author has filled it in.
        stub = _stub_of(written.node)
    else:
        stub = f"{answer} = ..."
    return Question(exercise, answer, check, written.cell, stub, ours[1] if ours else "", own)


def _defined_by(definition: Statement) -> Question | None:
    function = definition.node
    if not (isinstance(function, ast.FunctionDef) and function.decorator_list):
        return None
    is_task = not function.args.args
    answer = "answer" if is_task else function.name
    stub = "answer = ..." if is_task else _stub_of(function)
    return Question(function.name, answer, definition, definition.cell, stub, "", [definition])


def _is_all_stub(
    question: Question,
    questions: Sequence[Question],
    code: Sequence[Statement],
    definitions: Sequence[Statement],
) -> bool:
    """Tell whether the whole cell of an answer, but for its check, is meant for the student."""
    cell = question.cell
    if cell.has("private") or not GAP.search(question.place.needs[question.answer].text):
        return False
    if any(other.cell is cell and other is not question for other in questions):
        return False
    beside = [s for s in code if s.cell is cell and s is not question.place]
    return needed_by(beside).isdisjoint(definitions)


def _stub_of(function: ast.FunctionDef) -> str:
    parameters = ", ".join(argument.arg for argument in function.args.args)
    words = ast.get_docstring(function)
    docstring = textwrap.indent(f'"""{words}"""\n', "    ") if words else ""
    return f"def {function.name}({parameters}):\n{docstring}    ..."
