"""Find a lesson's exercises, and tell the code that students may have from its solutions."""

import ast
import re
import textwrap
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from lecturekit.course._homework.statements import Statement, needed_for, statements_of
from lecturekit.course._material import CourseError
from lecturekit.course._running import read_lesson
from lecturekit.exercises import Exercise, Task

GAP = re.compile(r"(?m)^( *)(?:\w+ = |return )?\.\.\. *(?:#.*)?$")
_MAKERS = {"exercise", "loop_exercise", "task", "Exercise", "Task"}


@dataclass
class Question:
    """An exercise as a lesson sets it: `exercise.check(answer)` is what the notebook says."""

    name: str
    exercise: str
    answer: str
    place: Statement  # the check, or the definition of an exercise that has none
    stub_cell: int
    stub: str
    bundled: str = ""  # "module.name", unless the exercise is the lecturer's own
    examples: list[str] = field(default_factory=list)


class Lesson:
    def __init__(self, path: Path) -> None:
        self.path, self.cells = path, read_lesson(path).cells
        self.code = statements_of(self.cells, path)
        self.is_project = path.name.startswith("project_")

    def before(self, statement: Statement) -> list[Statement]:
        return self.code[: self.code.index(statement)]

    @cached_property
    def questions(self) -> list[Question]:
        checks = [question for question in map(self._checked_by, self.code) if question]
        found: dict[str, Question] = {}
        # An exercise may be checked twice. The check of a stub counts, or else the first.
        for question in sorted(
            checks, key=lambda q: not GAP.search(self.cells[q.stub_cell].source)
        ):
            if not any(other.exercise == question.exercise for other in found.values()):
                while question.name in {*found, "setup", "report"}:
                    question.name += "_"
                found[question.name] = question
        checked = [s for question in found.values() for s in self.key_for(question)]
        for statement in self._definitions:
            if isinstance(node := statement.node, ast.FunctionDef) and node.decorator_list:
                answer = node.name if node.args.args else "answer"
                stub = _stub_of(node) if node.args.args else "answer = ..."
                if statement not in checked:
                    found[node.name] = Question(
                        node.name, node.name, answer, statement, statement.cell, stub
                    )
        return sorted(found.values(), key=lambda question: question.stub_cell)

    def _checked_by(self, check: Statement) -> Question | None:
        match check.node:
            case ast.Expr(ast.Call(ast.Attribute(owner, "check"), [ast.Name(answer)], [])):
                exercise, earlier = ast.unparse(owner), self.before(check)
            case _:
                return None
        root, name = exercise.partition(".")[0], exercise.rpartition(".")[2]
        sources = needed_for([root], earlier)
        bundled = _bundled(exercise, sources)
        if not bundled and not any(source in self.secrets for source in sources):
            if root != "exercises":
                return None
            raise CourseError(
                f"{self.path.name} checks `{exercise}`, which is neither bundled nor defined in "
                "the notebook or a module beside it. Correct the name, or move the module there."
            )
        wrote = next((s for s in reversed(earlier) if answer in s.binds), None)
        if not wrote or wrote.is_import or wrote in self._definitions:
            return None  # The lecturer is only trying the exercise out.
        own = [s for s in self.code if s.cell == wrote.cell and s is not check]
        if not GAP.search(wrote.text):  # The lecturer has filled it in.
            is_function = isinstance(wrote.node, ast.FunctionDef)
            stub = _stub_of(wrote.node) if is_function else f"{answer} = ..."
        elif any(statement in self.secrets for statement in own):
            stub = wrote.text
        else:
            stub = "".join(self.cells[wrote.cell].source.rsplit(check.text, 1)).strip()
        return Question(name, exercise, answer, check, wrote.cell, stub, bundled)

    def key_for(self, question: Question) -> list[Statement]:
        """Return the code that makes a lecturer's own exercise."""
        if question.bundled:
            return []
        upto = self.code[: self.code.index(question.place) + 1]
        return needed_for([question.exercise.partition(".")[0]], upto)

    @cached_property
    def _definitions(self) -> list[Statement]:
        """The statements that make an exercise, or import a module that does."""
        return [
            statement
            for statement in self.code
            if _makes_exercise(statement.node) or any(map(_is_secret, self.modules([statement])))
        ]

    @cached_property
    def secrets(self) -> list[Statement]:
        """The definitions of the lecturer's own exercises, and whatever goes on to use them."""
        found, names = [], set[str]()
        for statement in self.code:
            if statement in self._definitions or statement.reads & names:
                found.append(statement)
                names |= statement.binds | statement.changes
            else:
                names -= statement.binds
        return found

    def modules(self, statements: Iterable[Statement]) -> set[Path]:
        """Return the Python files beside the notebook that this code imports, however deeply."""
        found: set[Path] = set()
        waiting: list[ast.AST] = [statement.node for statement in statements]
        while waiting:
            for name in _imported(waiting.pop()):
                place = self.path.parent / name
                for path in {*place.parent.glob(f"{name}.py"), *place.glob("**/*.py")} - found:
                    found.add(path)
                    waiting.append(_parsed(path))
        return found

    def files_named_in(self, text: str) -> set[Path]:
        """Return the data and pictures, in or below the notebook's folder, that a text names."""
        names = re.findall(r"""(?=["'`(]([^"'`()\n]{1,120}\.\w{1,8})["'`)])""", text)
        paths = (self.path.parent / name for name in names if ".." not in name)
        return {
            path
            for path in paths
            if path.suffix not in (".py", ".ipynb")
            and path.is_relative_to(self.path.parent)
            and path.is_file()
        }


def _bundled(exercise: str, sources: list[Statement]) -> str:
    """Return "module.name" if the dotted name leads into `lecturekit.exercises`."""
    root, *rest = exercise.split(".")
    for statement in reversed(sources):
        if statement.text.startswith(f"{exercise} ="):
            break
        if root not in statement.binds:
            continue
        match statement.node:
            case ast.ImportFrom(str(module), [alias]):
                full = ".".join([module, alias.name, *rest])
                if match := re.fullmatch(r"lecturekit\.exercises\.(\w+\.\w+)", full):
                    with suppress(ImportError, AttributeError):
                        return match[1] if isinstance(resolve_name(full), Exercise | Task) else ""
        break
    return ""


def _stub_of(function: Any) -> str:
    parameters = ", ".join(argument.arg for argument in function.args.args)
    words = ast.get_docstring(function)
    docstring = textwrap.indent(f'"""{words}"""\n', "    ") if words else ""
    return f"def {function.name}({parameters}):\n{docstring}    ..."


def _makes_exercise(tree: ast.AST) -> bool:
    calls = (node for node in ast.walk(tree) if isinstance(node, ast.Call))
    return any(
        ast.unparse(call.func).rpartition(".")[2] in _MAKERS
        or {"hints", "slips"} <= {keyword.arg for keyword in call.keywords}
        for call in calls
    )


def _is_secret(module: Path) -> bool:
    return _makes_exercise(_parsed(module))


def _parsed(module: Path) -> ast.Module:
    try:
        return ast.parse(module.read_bytes())
    except SyntaxError as error:
        raise CourseError(f"Line {error.lineno} of {module} is not valid Python.") from None


def _imported(tree: ast.AST) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield node.module.partition(".")[0]
