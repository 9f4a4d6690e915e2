"""Find the exercise that a hidden test names: a bundled one, or one in a lecturer's key."""

import json
import sys
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path
from pkgutil import resolve_name
from types import ModuleType
from typing import Any

from IPython.utils.capture import capture_output

from lecturekit.exercises._checker.comparing import same
from lecturekit.exercises._checker.exercise import Exercise
from lecturekit.exercises._checker.feedback import RIGHT
from lecturekit.exercises._checker.plots import no_figures_left
from lecturekit.exercises._checker.project import Step
from lecturekit.exercises._checker.task import Task
from lecturekit.exercises.judging.inputs import KEY_MODULE
from lecturekit.exercises.judging.plain import decoded, encoded

ANSWERS = "answers"
KEY = "_key.py"


def bundled(name: str) -> Exercise | Task:
    """Return the exercise called "module.name"."""
    module, _, attribute = name.partition(".")
    exercise: Exercise | Task = resolve_name(f"lecturekit.exercises.{module}:{attribute}")
    return exercise


@contextmanager
def opened_key(folder: Path) -> Iterator[dict[str, Exercise | Task]]:
    """Yield a lecturer's own exercises by name. Meanwhile, they can use the folder's files."""
    names: dict[str, Any] = {"__name__": KEY_MODULE}
    with _inside(folder):
        with capture_output(), no_figures_left():
            exec(compile((folder / KEY).read_text("utf-8"), folder / KEY, "exec"), names)
        for exercise in names["KEY"].values():
            solve(exercise)
        yield names["KEY"]


def solve(exercise: Exercise | Task) -> None:
    """Run the solution now, so that a fault in it is not taken for a student's."""
    with capture_output(), no_figures_left():
        if isinstance(exercise, Task):
            _ = exercise.expected, exercise.wrong_answers, exercise.code
        else:
            _ = exercise.ours


def can_be_reported(exercise: Exercise | Task) -> bool:
    """Tell whether a right result is still right after it has come out of a sandbox."""

    def reported(value: Any) -> Any:
        return decoded(json.loads(json.dumps(encoded(value))))

    if isinstance(exercise, Task):
        return exercise.check(reported(exercise.expected)).outcome == RIGHT
    if isinstance(exercise, Step) and not exercise.exact:
        return True
    return all(same(reported(run.value), run.value) for run in exercise.ours)


@contextmanager
def _inside(folder: Path) -> Iterator[None]:
    """Use the folder's files and modules, and never another key's of the same name."""
    own = {path.stem for path in folder.iterdir() if path.suffix == ".py" or path.is_dir()}

    def unload() -> dict[str, ModuleType]:
        names = [name for name in sys.modules if name.partition(".")[0] in own]
        return {name: sys.modules.pop(name) for name in names}

    others = unload()
    sys.path.insert(0, str(folder))
    try:
        with chdir(folder):
            yield
    finally:
        sys.path.remove(str(folder))
        unload()
        sys.modules.update(others)
