"""Keep a lecturer's own exercises in a folder that nbgrader never hands out."""

import ast
import math
from contextlib import suppress
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np

from lecturekit.course._homework.given import check_sources, given_cells
from lecturekit.course._homework.source import names_of
from lecturekit.course._lesson import Lesson
from lecturekit.course._lesson.code import Statement, files_named_in, modules_of, needed_by, parsed
from lecturekit.course._material import CourseError
from lecturekit.exercises import Exercise, Task
from lecturekit.exercises.judging.keys import can_be_reported, opened_key

_LONGEST_EXAMPLE = 600
_HEADER = '''\
"""The solutions that `lecturekit mark` uses. Keep this folder from the students."""

FORMAT, KEY = 1, {}
display = print'''


def key_of(lesson: Lesson) -> tuple[str, set[Path]]:
    """Return the code that makes the lesson's own exercises, and the files that it reads."""
    own = {name: q for name, q in names_of(lesson).items() if not q.bundled}
    needed = _key_statements(lesson)
    parts = [_HEADER]
    for statement in lesson.code:
        if statement in needed:
            parts.append(statement.text)
        parts += [f"KEY[{n!r}] = {q.exercise}" for n, q in own.items() if q.place is statement]
    tree = ast.Module([statement.node for statement in needed], [])
    modules = modules_of(tree, lesson.folder)
    data = (files_named_in(one, lesson.folder) for one in [tree, *map(parsed, modules)])
    return "\n\n".join(parts) + "\n", modules.union(*data)


def _key_statements(lesson: Lesson) -> set[Statement]:
    """Return what the exercises are made from, and the given or private code that uses that.

    Any use may be a change, as `table.dropna(inplace=True)` is.
    """
    own = [question for question in lesson.homework if not question.bundled]
    roots = [
        q.place if q.place in q.definitions else q.place.needs[q.exercise.partition(".")[0]]
        for q in own
    ]
    cells = given_cells(lesson)
    checks = {question.place for question in lesson.questions}
    above = lesson.code[: max(lesson.code.index(question.place) for question in own)]
    needed = needed_by(roots)
    for statement in above:
        sources = {source for source in statement.needs.values() if not source.is_import}
        is_at_hand = statement.cell in cells or statement in lesson.withheld
        is_plain = statement not in checks and "get_ipython()" not in statement.text
        if is_at_hand and is_plain and sources & needed:
            needed |= needed_by([statement])
    check_sources(needed, lesson)
    return needed


def examples_from(lesson: Lesson, folder: Path) -> dict[str, list[str]]:
    """Run a key, and return the cases that students can try for each of its functions."""
    matplotlib.use("agg")  # A window would wait for someone to close it.
    try:
        with opened_key(folder) as exercises:
            unfit = [name for name, one in exercises.items() if not can_be_reported(one)]
    except Exception as error:
        raise CourseError(
            f"An exercise of your own in {lesson.path.name} fails when it is run apart from the "
            f"lesson. {type(error).__name__}: {error}\nMend it. Any file that it reads must be in "
            "the notebook's folder, and be named in full in its code."
        ) from None
    if unfit:
        raise CourseError(
            f"The result of `{unfit[0]}` in {lesson.path.name} could not be marked, since only "
            "plain data leaves a student's sandbox. Ask for up to 500,000 numbers or strings, in "
            "arrays, tables or Python's own containers, or for a plot."
        )
    return {name: _examples(one) for name, one in exercises.items() if not isinstance(one, Task)}


def _examples(exercise: Exercise) -> list[str]:
    """Return the first half of the cases with their results, as code. The rest stay hidden."""
    shown = []
    for case, run in zip(exercise.cases[: len(exercise.cases) // 2], exercise.ours):
        with suppress(TypeError):
            shown.append(_as_code((tuple(case), run.value)))
    return [example for example in shown if len(example) <= _LONGEST_EXAMPLE]


def _as_code(value: Any) -> str:
    if isinstance(value, np.ndarray) and value.size:
        return f"np.array({_as_code(value.tolist())})"
    if isinstance(value, np.generic):
        return _as_code(value.item())
    if type(value) is dict:
        return f"{{{', '.join(f'{_as_code(k)}: {_as_code(v)}' for k, v in value.items())}}}"
    if type(value) in (list, tuple, set):
        items = ", ".join(map(_as_code, value))
        if isinstance(value, tuple):
            return f"({items},)" if len(value) == 1 else f"({items})"
        return f"[{items}]" if isinstance(value, list) else f"set([{items}])"
    if isinstance(value, float) and not math.isfinite(value):
        return f"float('{value}')"
    if value is None or type(value) in (bool, int, float, str):
        return repr(value)
    raise TypeError
