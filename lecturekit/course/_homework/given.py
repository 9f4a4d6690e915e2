"""What a student is given of a lesson: the wording of each exercise, and the code it needs."""

import ast
import re
from itertools import groupby

from lecturekit.course._homework.lesson import Lesson, Question
from lecturekit.course._homework.statements import Statement, needed_for

_FOR_SHOW = re.compile(
    r"lecturekit\.(views|player|scene)|ipywidgets|IPython|"
    r"lecturekit import (animate|explore|show_source|Handle|Player|PointSet|views)$|"
    r"lecturekit\.exercises import (exercise|loop_exercise|task)$"
)
_OFFER_OF_HELP = re.compile(
    r"(?m)(?:^|(?<=[.?!*] ))[A-Z][^.`\n]*`[\w.]*\.(?:hint|solution)\(\)`.*?(?:\. |$)"
)


def wording(lesson: Lesson, question: Question) -> str:
    """Return the last section of the text above a stub, without what belongs to the lesson."""
    others = [q.stub_cell for q in lesson.questions if q.stub_cell < question.stub_cell]
    above = lesson.cells[max(others, default=-1) + 1 : question.stub_cell]
    runs = groupby(above, lambda cell: cell.cell_type == "markdown")
    texts = ["\n\n".join(cell.source for cell in run) for is_text, run in runs if is_text]
    text = "".join(texts[-1:])
    text = re.sub(r"(?s)<details.*?</details>", "", text)
    text = re.split(r"(?m)^#{1,2} .*$", text)[-1]
    text = re.sub(r"(?m)^\*\*(Notice|Try|Predict)\b.*$", "", _OFFER_OF_HELP.sub("", text))
    text = re.sub(r"(?m)^\*\*(Exercise ?\d*[.:]|\d+\.) *(\w)", lambda m: f"**{m[2].upper()}", text)
    return re.sub(r"\s*\n\n+", "\n\n", text).strip()


def given_code(lesson: Lesson) -> list[Statement]:
    """Return the lesson's imports, and the code behind any name that an exercise mentions."""
    stubs = {question.stub_cell for question in lesson.questions}
    written = _bound_by([s for s in lesson.code if s.cell in stubs and not s.is_import])
    usable = [s for s in lesson.code if s not in lesson.secrets]
    usable = [s for s in usable if s.cell not in stubs or s.is_import]
    imports = [s for s in usable if s.is_import and not _FOR_SHOW.search(s.text)]
    kept = [statement for statement in imports if not lesson.modules([statement])]
    trees = {q.name: list(ast.walk(ast.parse(q.stub))) for q in lesson.questions}
    parameters = {n.arg for tree in trees.values() for n in tree if isinstance(n, ast.arg)}
    for question in lesson.questions:
        stub = trees[question.name]
        names = set(re.findall(r"`([A-Za-z_]\w*)[`(\[.]", wording(lesson, question)))
        names |= {node.id for node in stub if isinstance(node, ast.Name)}
        is_function = any(isinstance(node, ast.FunctionDef) for node in stub)
        names -= written | (parameters if is_function else set())
        earlier = [statement for statement in usable if statement.cell < question.stub_cell]
        for name in names:
            needed = needed_for([name], earlier)
            missing = (written | _bound_by(lesson.secrets)) - _bound_by(needed)
            is_leftover = any(isinstance(s.node, ast.For) and name in s.binds for s in needed)
            if not is_leftover and not any(s.reads & missing for s in needed):
                kept += needed
    return [statement for statement in usable if statement in kept]


def withheld(lesson: Lesson) -> list[Statement]:
    """Return the lecturer's own exercises, and the code that nothing else has a use for."""
    key = [statement for question in lesson.questions for statement in lesson.key_for(question)]
    rest = [s for s in lesson.code if s not in key and s not in lesson.secrets]
    stubs = {question.stub_cell for question in lesson.questions}
    rest, shared = [s for s in rest if s.cell not in stubs], given_code(lesson)
    for statement in rest if key else []:
        shared += needed_for(statement.reads, lesson.before(statement))
    return [*lesson.secrets, *(statement for statement in key if statement not in shared)]


def as_cell(lines: list[str]) -> str:
    """Join statements, with each run of imports from one module on one line."""
    parts: list[str] = []
    for start, run in groupby(lines, lambda line: re.findall(r"^from \S+ import (?=\w)", line)):
        names = [line.removeprefix("".join(start)) for line in run]
        parts += [start[0] + ", ".join(dict.fromkeys(names))] if start else names
    spaced = (part if re.match(r"(from|import) ", part) else f"\n{part}" for part in parts)
    return "\n".join(spaced).strip()


def _bound_by(statements: list[Statement]) -> set[str]:
    return {name for statement in statements for name in statement.binds}
