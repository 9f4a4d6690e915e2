"""Keep a lecturer's own exercises in a folder that nbgrader never hands out."""

import math
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from lecturekit.course._homework.lesson import Lesson
from lecturekit.course._material import CourseError
from lecturekit.exercises import Exercise, Task
from lecturekit.exercises._checker.homework import KEY, read_key

_LONGEST_EXAMPLE = 600
_HEADER = '"""The solutions that the hidden tests use. Keep this folder from the students."""'


def write_key(lesson: Lesson, folder: Path) -> None:
    """Write and run the key, if the lesson needs one, and give its questions their examples."""
    own = {q.name: q for q in lesson.questions if not q.bundled}
    if not own:
        return
    needed = [statement for question in own.values() for statement in lesson.key_for(question)]
    parts = [_HEADER, "FORMAT, KEY = 1, {}"]
    for statement in lesson.code:
        parts += [statement.text] if statement in needed else []
        parts += [f"KEY[{n!r}] = {q.exercise}" for n, q in own.items() if q.place is statement]
    folder.mkdir(parents=True)
    (folder / KEY).write_text(text := "\n\n".join(parts) + "\n", "utf-8")
    modules = lesson.modules(needed)
    text += "".join(module.read_text("utf-8", "replace") for module in modules)
    copy_files(modules | lesson.files_named_in(text), lesson, folder)
    try:
        exercises = read_key(folder)
    except Exception as error:
        raise CourseError(
            f"An exercise of your own in {lesson.path.name} fails when it is run apart from the "
            f"lesson. {type(error).__name__}: {error}\nMend it. Any file that it reads must be in "
            "the notebook's folder, and be named in full in its code."
        ) from None
    for name, exercise in exercises.items():
        if not isinstance(exercise, Task):
            own[name].examples = _examples(exercise)


def copy_files(files: Iterable[Path], lesson: Lesson, folder: Path) -> None:
    for path in files:
        target = folder / path.relative_to(lesson.path.parent)
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, target)


def _examples(exercise: Exercise) -> list[str]:
    """Return the first half of the cases with their results, as code. The rest stay hidden."""
    shown = []
    for case, run in zip(exercise._cases[: len(exercise._cases) // 2], exercise._ours):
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
            return f"({items}{',' * (len(value) == 1)})"
        return f"[{items}]" if isinstance(value, list) else f"set([{items}])"
    if isinstance(value, float) and not math.isfinite(value):
        return f"float('{value}')"
    if value is None or type(value) in (bool, int, float, str):
        return repr(value)
    raise TypeError
