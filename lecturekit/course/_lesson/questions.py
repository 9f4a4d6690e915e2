"""The exercises and tasks that a lesson sets, and the stub of each."""

import ast
import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from lecturekit.course._lesson.cells import Cell
from lecturekit.course._lesson.code import Statement, holds_exercises, modules_of, needed_by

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
        is_practice = any(c.has("practice") for c in cells) and not any(
            c.has("private") for c in cells
        )
        return not (self.bundled or is_practice)


def definitions_in(code: Sequence[Statement], folder: Path) -> list[Statement]:
    """Return the statements that make an exercise, or import a module that does."""
    return [
        statement
        for statement in code
        if statement.makes_exercise or any(map(holds_exercises, modules_of(statement.node, folder)))
    ]


def questions_in(code: Sequence[Statement], definitions: Sequence[Statement]) -> list[Question]:
    checks = [found for check in code if (found := _checked_by(check, code, definitions))]
    # An exercise may be checked twice. The check of a stub counts, or else the first.
    checks.sort(key=lambda question: not GAP.search(question.cell.source))
    questions = list({(q.exercise, *q.definitions): q for q in reversed(checks)}.values())
    for statement in definitions:
        node, is_set = statement.node, any(statement in q.definitions for q in questions)
        if isinstance(node, ast.FunctionDef) and node.decorator_list and not is_set:
            answer = node.name if node.args.args else "answer"
            stub = _stub_of(node) if node.args.args else "answer = ..."
            questions.append(
                Question(node.name, answer, statement, statement.cell, stub, "", [statement])
            )
    return sorted(questions, key=lambda q: (q.cell.number, code.index(q.place)))


def _checked_by(
    check: Statement, code: Sequence[Statement], definitions: Sequence[Statement]
) -> Question | None:
    match check.node:
        case ast.Expr(ast.Call(ast.Attribute(owner, "check"), [ast.Name(answer)], [])):
            exercise = ast.unparse(owner)
        case _:
            return None
    source, wrote = check.needs.get(exercise.partition(".")[0]), check.needs.get(answer)
    if not source or not wrote or wrote.is_import or wrote in definitions:
        return None  # The author is only trying the exercise out.
    ours = re.fullmatch(r"lecturekit\.exercises\.(\w+\.\w+)", check.full_name(owner))
    own = [statement for statement in definitions if statement in needed_by([source])]
    if not (ours or own or source.is_import):  # It may be an attribute that was set later.
        own = [statement for statement in definitions if statement.cell is source.cell]
    if not (ours or own):
        return None
    beside = [statement for statement in code if statement.cell is wrote.cell]
    if not GAP.search(wrote.text):  # The author has filled it in.
        stub = (
            _stub_of(wrote.node) if isinstance(wrote.node, ast.FunctionDef) else f"{answer} = ..."
        )
    elif any(set(definitions) & needed_by([other]) for other in beside if other is not check):
        stub = wrote.text
    else:
        stub = "".join(wrote.cell.source.rsplit(check.text, 1)).strip()
    return Question(exercise, answer, check, wrote.cell, stub, ours[1] if ours else "", own)


def _stub_of(function: ast.FunctionDef) -> str:
    parameters = ", ".join(argument.arg for argument in function.args.args)
    words = ast.get_docstring(function)
    docstring = textwrap.indent(f'"""{words}"""\n', "    ") if words else ""
    return f"def {function.name}({parameters}):\n{docstring}    ..."
