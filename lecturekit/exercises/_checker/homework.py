"""What the cells of an assignment call: `check` for the student, `mark` in the hidden tests.

Notebooks that were handed out name this module, so its public functions keep their signatures.
"""

import inspect
import io
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import chdir, contextmanager, redirect_stderr
from dataclasses import replace
from functools import cache
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from lecturekit.exercises._checker.comparing import same
from lecturekit.exercises._checker.exercise import Exercise
from lecturekit.exercises._checker.feedback import NOT_ATTEMPTED, NOT_YET, RIGHT, Feedback
from lecturekit.exercises._checker.own_work import copied, memorized, peeked
from lecturekit.exercises._checker.project import _no_figures_left
from lecturekit.exercises._checker.running import Case, is_stub
from lecturekit.exercises._checker.task import Task

ANSWERS, KEY = "answers", "_key.py"
_START = Path.cwd()  # A student's cell may change it later.
_UNWRITTEN = Feedback(NOT_ATTEMPTED, "Replace the `...` with your code and run the cell again.")


class NoPoints(Exception):
    """nbgrader gives a test cell its points unless it raises."""

    def _render_traceback_(self) -> list[str]:
        return [f"No points. {self}".strip()]


def check(exercise: Any, answer: Any) -> None:
    """Show how an answer does on a bundled exercise, without offering its solution."""
    if not _is_being_marked():
        _tell(replace(_verdict(exercise, answer), solution=""))


def check_examples(answer: Any, examples: Sequence[tuple[Case, Any]] = ()) -> None:
    """Try an answer on a few inputs and their results, where the solution is kept back."""
    if _is_being_marked():
        return
    if answer is ... or is_stub(answer):
        return _tell(_UNWRITTEN)
    if examples and (feedback := _from_examples(answer, examples)).outcome != RIGHT:
        return _tell(feedback)
    tried = "It is right on the examples. " if examples else ""
    print(f"{tried}The hidden tests run after you hand in.")


def mark(name: str, answer: Callable[[], Any]) -> None:
    """Show the feedback, and raise unless the answer is right and is the student's own.

    `name` is "module.exercise" for a bundled exercise, and "assignment/exercise" for one in a key.
    """
    from IPython.display import display

    with redirect_stderr(io.StringIO()), _no_figures_left():
        exercise = _working(name)
        try:
            given = answer()
        except NameError as error:
            advice = "Its cell was deleted, or ended in an error."
            feedback = Feedback(NOT_ATTEMPTED, f"`{error.name}` is not defined. {advice}")
        else:
            feedback = _verdict(exercise, given)
            if given is ... or is_stub(given):
                feedback = Feedback(NOT_ATTEMPTED, "The `...` was not replaced.")
            if feedback.outcome == RIGHT and (
                reason := peeked(exercise, _cells_run()) or memorized(exercise, given)
            ):
                feedback = Feedback(NOT_YET, reason)
        display(Feedback(feedback.outcome, feedback.message, feedback.evidence))
    verdict = {"outcome": feedback.outcome, "message": feedback.message, "slip": feedback.slip}
    display({"text/plain": ""}, raw=True, metadata={"lecturekit": verdict})  # for the marker
    if feedback.outcome != RIGHT:
        raise NoPoints


def _verdict(exercise: Any, answer: Any) -> Feedback:
    feedback = exercise.check(answer)
    with _no_figures_left():
        reason = feedback.outcome == RIGHT and copied(exercise, answer)
    return Feedback(NOT_YET, reason) if reason else feedback


def _is_being_marked() -> bool:
    return os.environ.get("NBGRADER_EXECUTION") == "autograde"


def _tell(feedback: Feedback) -> None:
    from IPython.display import display

    if os.environ.get("NBGRADER_EXECUTION") != "validate":
        display(feedback)
    elif feedback.outcome != RIGHT:
        raise NoPoints(feedback)


def _from_examples(answer: Any, examples: Sequence[tuple[Case, Any]]) -> Feedback:
    def recorded(*case: Any) -> Any:
        return next(result for known, result in examples if same(case, known))

    if not inspect.isfunction(answer):
        return Feedback(NOT_YET, "Your answer must be a function, written with `def`.")
    vars(recorded)["__wrapped__"] = answer  # so that the feedback names the inputs
    exercise = Exercise(recorded, [case for case, _ in examples], [], {})
    exercise._parameters = exercise._parameters[: len(examples[0][0])]
    if inspect.isgeneratorfunction(answer):
        exercise._may_change = ("w", "W")
    return exercise.check(answer)


def _cells_run() -> list[str]:
    from IPython import get_ipython

    shell = get_ipython()
    return list(shell.history_manager.input_hist_parsed) if shell else []


def _working(name: str) -> Any:
    """Return the exercise, with its solution run, so that a fault in that is not the student's."""
    try:
        exercise = find(name, _START.parents)
        getattr(exercise, "_expected" if isinstance(exercise, Task) else "_ours")
    except Exception as error:  # A traceback would put the solution into the feedback.
        problem = f"the key to {name} is missing or failed ({type(error).__name__})."
        raise NoPoints(f"This is not the student's fault: {problem}") from None
    return exercise


def find(name: str, courses: Sequence[Path]) -> Any:
    """Return a bundled exercise, or one from the key in the first of these folders that has it."""
    if "/" not in name:
        module, _, attribute = name.partition(".")
        return resolve_name(f"lecturekit.exercises.{module}:{attribute}")
    assignment, _, attribute = name.partition("/")
    places = (folder / ANSWERS / assignment for folder in courses)
    return read_key(next(place for place in places if (place / KEY).exists()))[attribute]


@cache
def read_key(folder: Path) -> dict[str, Any]:
    """Return a lecturer's own exercises by name, with their solutions already run."""
    from IPython.utils.capture import capture_output

    names: dict[str, Any] = {"__name__": "key"}
    with _inside(folder), capture_output():  # What the key shows must not reach the feedback.
        exec(compile((folder / KEY).read_text("utf-8"), folder / KEY, "exec"), names)
        for exercise in names["KEY"].values():
            is_task = isinstance(exercise, Task)
            for result in ["_expected", "_wrong_answers", "_code"] if is_task else ["_ours"]:
                getattr(exercise, result)
    return names["KEY"]


@contextmanager
def _inside(folder: Path) -> Iterator[None]:
    """Use the folder's files and modules, and never a student's of the same name."""
    own = {path.stem for path in folder.iterdir() if path.suffix == ".py" or path.is_dir()}

    def unload() -> dict[str, Any]:
        return {n: sys.modules.pop(n) for n in list(sys.modules) if n.partition(".")[0] in own}

    theirs = unload()
    sys.path.insert(0, str(folder))
    try:
        with chdir(folder):
            yield
    finally:
        sys.path.remove(str(folder))
        unload()
        sys.modules.update(theirs)
