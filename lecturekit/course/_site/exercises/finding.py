"""Which of a lesson's exercises a page can check."""

import json
import subprocess
import sys
from collections.abc import Iterator, Sequence
from itertools import compress
from pathlib import Path
from typing import NamedTuple

from lecturekit.course._cache import digest, keep, key_of, recall
from lecturekit.course._lesson import Edition
from lecturekit.course._lesson.code import needed_by

_TRIAL = Path(__file__).with_name("trial.py")


class Stub(NamedTuple):
    """A cell with a function to write and the line that checks it. See `exercises/browser/page.py`.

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


def stubs_in(lesson: Edition) -> Iterator[Stub]:
    """Yield the exercises that have their stub and their check in a cell of their own."""
    for question in lesson.questions:
        place, cell = question.place, question.cell
        is_alone = sum(other.cell is cell for other in lesson.questions) == 1
        if place.cell is not cell or not is_alone or place in question.definitions:
            continue
        needed = needed_by([place.needs[question.exercise.partition(".")[0]]])
        imports = [s for s in lesson.code if s.is_import and s.cell.number < cell.number]
        yield Stub(
            cell=lesson.cells.index(cell),
            name=question.name,
            code=question.stub,
            check=place.text,
            answer=question.answer,
            setup="\n".join(statement.text for statement in lesson.code if statement in needed),
            exercise=question.exercise,
            imports=[(s.text.split()[-1].partition(".")[0], s.text) for s in imports],
        )


def checkable(lessons: Sequence[list[Stub]], own_code: Path, is_fresh: bool) -> list[list[Stub]]:
    """Return each lesson's stubs whose solutions pass with no library but numpy, and no file."""
    code = digest(own_code.read_bytes())
    # A stub's place is left out, so that new prose above it does not call for a new trial.
    trials = [[stub._replace(cell=0)._asdict() for stub in stubs] for stubs in lessons]
    keys = [key_of("trial", code, trial) for trial in trials]
    verdicts = {key: None if is_fresh else recall(key) for key in keys}
    due = {key: trial for key, trial in zip(keys, trials) if trial and verdicts[key] is None}
    if due:
        command = [sys.executable, "-P", str(_TRIAL), str(own_code)]
        asked = json.dumps(list(due.values())).encode()
        answer = subprocess.check_output(command, input=asked, cwd=own_code.parent)
        for key, passes in zip(due, json.loads(answer)):
            verdicts[key] = passes
            keep(key, passes)
    return [list(compress(stubs, verdicts[key] or [])) for stubs, key in zip(lessons, keys)]
