"""What an assignment's test cells declare, and the exercises that they name."""

import ast
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

import matplotlib
from nbformat import NotebookNode
from nbgrader.utils import is_grade, is_locked

from lecturekit.course._marking.assignment import Assignment
from lecturekit.course._marking.notebooks import label
from lecturekit.course._material import CourseError
from lecturekit.exercises import Exercise, Task
from lecturekit.exercises.judging.keys import ANSWERS, bundled, can_be_reported, opened_key, solve


class Declared(NamedTuple):
    """A cell says `homework.mark(exercise, lambda: answer)`. `rest` is what a lecturer added."""

    exercise: str
    answer: str
    rest: str


@dataclass
class Key:
    """The exercises by name, and for each that cannot be judged here, the reason."""

    exercises: dict[str, Exercise | Task] = field(default_factory=dict)
    obstacles: dict[str, str] = field(default_factory=dict)


def is_test(cell: NotebookNode) -> bool:
    return bool(cell.cell_type == "code" and is_grade(cell) and is_locked(cell))


def declared_in(cell: NotebookNode) -> Declared | None:
    if not (is_test(cell) and "homework.mark(" in cell.source):
        return None
    try:
        statements = ast.parse(cell.source).body
    except SyntaxError:
        statements = []
    calls, rest = [], []
    for statement in statements:
        match statement:
            case ast.Expr(
                ast.Call(
                    ast.Attribute(ast.Name("homework"), "mark"),
                    [ast.Constant(str(name)), ast.Lambda(body=answer)],
                )
            ):
                calls.append((name, ast.unparse(answer)))
            case ast.Expr(ast.Call(ast.Attribute(ast.Name("homework")))):
                pass  # the student's own check
            case ast.ImportFrom(names=[ast.alias("homework")]):
                pass
            case _:
                rest.append(ast.unparse(statement))
    if len(calls) != 1:
        raise CourseError(
            f"The test cell {label(cell)} must be plain Python, with one line such as "
            "`homework.mark('linear.accuracy', lambda: accuracy)`. Mend it in source, and run "
            "`nbgrader generate_assignment --force`."
        )
    return Declared(*calls[0], "\n".join(rest))


def exercises_named(notebooks: dict[str, NotebookNode]) -> dict[str, str]:
    """Return the name of the exercise behind each test cell's label."""
    cells = (cell for notebook in notebooks.values() for cell in notebook.cells)
    tests = {str(label(cell)): declared_in(cell) for cell in cells}
    return {name: test.exercise for name, test in tests.items() if test}


@contextmanager
def exercises_of(assignment: Assignment, names: set[str]) -> Iterator[dict[str, Exercise | Task]]:
    """Yield these exercises: the bundled, called "module.name", and "assignment/name" in a key."""
    matplotlib.use("agg")  # A window would wait for someone to close it.
    try:
        found = {name: bundled(name) for name in names if "/" not in name}
    except (ImportError, AttributeError) as error:
        raise CourseError(
            f"This lecturekit lacks an exercise of {assignment.name} ({error}). "
            "Mark with the version that set it."
        ) from None
    own = {name for name in names if "/" in name}
    with ExitStack() as stack:
        try:
            key = stack.enter_context(opened_key(assignment.answers)) if own else {}
            found |= {name: key[name.partition("/")[2]] for name in own}
        except Exception as error:
            raise CourseError(
                f"The key in {ANSWERS}/{assignment.name} is missing or fails, so nothing was "
                f"marked. Restore or mend it. {type(error).__name__}: {error}"
            ) from None
        yield found


def key_from(exercises: dict[str, Exercise | Task]) -> Key:
    key = Key()
    for name, exercise in exercises.items():
        try:
            solve(exercise)
        except Exception as error:  # Its message could put the solution into the feedback.
            key.obstacles[name] = f"The solution of {name} fails here ({type(error).__name__})."
            continue
        if can_be_reported(exercise):
            key.exercises[name] = exercise
        else:
            key.obstacles[name] = f"The result of {name} is no plain data, or is too large."
    return key
