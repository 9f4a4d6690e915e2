"""Which of a lesson's exercises a page can check."""

import json
import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from lecturekit.course._lesson import Lesson
from lecturekit.course._lesson.code import needed_by

_TRIAL = """
import json, sys
sys.path.insert(0, sys.argv[1])
from lecturekit.exercises._checker.absent import stand_in_for_absent_libraries
stand_in_for_absent_libraries()
from lecturekit.exercises._checker.page import checkable
print(json.dumps([checkable(stubs) for stubs in json.load(sys.stdin)]))
"""


class Stub(NamedTuple):
    """A cell with a function to write and the line that checks it. See `_checker/page.py`.

    `cell` counts from 0 in the students' notebook, and `name` keys the reader's stored answer.
    """

    cell: int
    name: str
    code: str
    check: str
    answer: str
    setup: str
    exercise: str
    imports: list[tuple[str, str]]


def stubs_in(lesson: Lesson) -> Iterator[Stub]:
    """Yield the public exercises that have their stub and their check in a cell of their own."""
    numbers = [cell.number for cell in lesson.for_students().cells]
    for question in lesson.questions:
        place, cell = question.place, question.cell
        is_alone = sum(other.cell is cell for other in lesson.questions) == 1
        if question.is_private or cell.is_private or place.cell is not cell or not is_alone:
            continue
        if place in question.definitions:
            continue
        needed = needed_by([place.needs[question.exercise.partition(".")[0]]])
        if needed & lesson.withheld:
            continue
        above = [s for s in lesson.code if s.cell.number < cell.number and s not in lesson.withheld]
        yield Stub(
            cell=numbers.index(cell.number),
            name=question.name,
            code=question.stub,
            check=place.text,
            answer=question.answer,
            setup="\n".join(statement.text for statement in lesson.code if statement in needed),
            exercise=question.exercise,
            imports=[(s.text.split()[-1].partition(".")[0], s.text) for s in above if s.is_import],
        )


def checkable(lessons: Sequence[list[Stub]], own_code: Path) -> list[list[Stub]]:
    """Return each lesson's stubs whose solutions pass with no library but numpy, and no file."""
    if not any(lessons):
        return list(lessons)
    asked = json.dumps([[stub._asdict() for stub in stubs] for stubs in lessons]).encode()
    command = [sys.executable, "-c", _TRIAL, str(own_code)]
    passes = json.loads(subprocess.check_output(command, input=asked, cwd=own_code.parent))
    return [[s for s, ok in zip(stubs, oks) if ok] for stubs, oks in zip(lessons, passes)]
