"""Find a lesson's exercises, and which of them a page can check."""

import ast
import json
import re
import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, NamedTuple

from nbformat import NotebookNode

from lecturekit.exercises import Exercise
from lecturekit.exercises._checker.project import Step

_CHECK = re.compile(r"(.*?)\s*^((\w+)\.(\w+)\.check\(\4\))\s*", re.S | re.M)
_TRIAL = """
import json, sys
sys.path.insert(0, sys.argv[1])
from lecturekit.exercises._checker.absent import stand_in_for_absent_libraries
stand_in_for_absent_libraries()
from lecturekit.exercises._checker.page import check
print(json.dumps([check(**request).outcome for request in json.load(sys.stdin)]))
"""


class Stub(NamedTuple):
    """A cell that holds a function to write, and then the line that checks it."""

    cell: int
    name: str
    code: str
    check: str
    exercise: str
    imports: list[tuple[str, str]]

    @property
    def solution(self) -> str:
        return resolve_name(self.exercise).solution().data.strip("`").removeprefix("python\n")


def stubs_in(notebook: NotebookNode) -> list[Stub]:
    """Return the cells that check one of the package's own exercises."""
    stubs: list[Stub] = []
    imports: dict[str, str] = {}
    for index, cell in enumerate(notebook.cells):
        if cell.cell_type != "code":
            continue
        if found := _CHECK.fullmatch(cell.source):
            code, check, owner, name = found.groups()
            module = re.match(r"from (lecturekit\.exercises) import (\w+)", imports.get(owner, ""))
            path = f"{module[1]}.{module[2]}:{name}" if module else ""
            if code and isinstance(_named(path), Exercise):
                stubs.append(Stub(index, name, code, check, path, list(imports.items())))
                continue
        imports |= dict(_imports_in(cell.source))
    return stubs


def checkable(lessons: Sequence[list[Stub]], own_code: Path) -> list[list[Stub]]:
    """Return each lesson's stubs whose solutions pass with no library but numpy.

    A project's steps call one another, so it keeps either all of them or none.
    """
    requests = [
        {
            "exercise": stub.exercise,
            "code": stub.solution,
            "imports": stub.imports,
            "earlier": [other.solution for other in stubs[:number]],
        }
        for stubs in lessons
        for number, stub in enumerate(stubs)
    ]
    if not requests:
        return list(lessons)
    command = [sys.executable, "-c", _TRIAL, str(own_code)]
    printed = subprocess.check_output(command, input=json.dumps(requests).encode())
    outcomes = iter(json.loads(printed))
    kept = []
    for stubs in lessons:
        passed = [stub for stub in stubs if next(outcomes) == "right"]
        is_project = any(isinstance(_named(stub.exercise), Step) for stub in stubs)
        kept.append([] if is_project and passed != stubs else passed)
    return kept


def _named(path: str) -> Any:
    try:
        return resolve_name(path)
    except (ValueError, ImportError, AttributeError):  # Running the lesson will name the cell.
        return None


def _imports_in(source: str) -> Iterator[tuple[str, str]]:
    """Yield each name that a cell imports, with a statement that imports it alone."""
    try:
        statements = ast.parse(source).body
    except SyntaxError:  # IPython's own syntax, such as %time
        return
    for statement in statements:
        if isinstance(statement, ast.Import | ast.ImportFrom):
            for alias in list(statement.names):
                statement.names = [alias]
                yield alias.asname or alias.name.partition(".")[0], ast.unparse(statement)
