"""What the cells of an assignment call. None of it decides a mark.

Notebooks that were handed out name this module, so its public functions keep their signatures.
"""

import inspect
import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from lecturekit.exercises._checker.comparing import same
from lecturekit.exercises._checker.exercise import Exercise
from lecturekit.exercises._checker.feedback import NOT_ATTEMPTED, NOT_YET, RIGHT, Feedback
from lecturekit.exercises._checker.running import Case, is_stub
from lecturekit.exercises._checker.task import Task

_UNWRITTEN = Feedback(NOT_ATTEMPTED, "Replace the `...` with your code and run the cell again.")


class NoPoints(Exception):
    """To nbgrader, a test cell passes unless it raises."""

    def _render_traceback_(self) -> list[str]:
        return [f"No points. {self}".strip()]


def check(exercise: Exercise | Task, answer: Any) -> None:
    """Show how an answer does on a bundled exercise, without offering its solution."""
    if not _is_being_marked():
        _tell(replace(exercise.check(answer), solution=""))


def check_examples(answer: Any, examples: Sequence[tuple[Case, Any]] = ()) -> None:
    """Try an answer on a few inputs and their results, where the solution is kept back."""
    if _is_being_marked():
        return
    if answer is ... or is_stub(answer):
        _tell(_UNWRITTEN)
    elif not examples:
        print("The hidden tests run after you hand in.")
    else:
        feedback = _from_examples(answer, examples)
        if feedback.outcome == RIGHT:
            print("It is right on the examples. The hidden tests run after you hand in.")
        else:
            _tell(feedback)


def mark(name: str, answer: Callable[[], Any]) -> None:
    """Declare a hidden test. `lecturekit mark` reads this call, and does not run it.

    `name` is "module.exercise" for a bundled exercise, and "assignment/exercise" for one in a key.
    """
    if _is_being_marked():  # by something else, which would take silence for a pass
        raise NoPoints(f"Only `lecturekit mark` can judge {name}.")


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
    exercise.parameters = exercise.parameters[: len(examples[0][0])]
    return exercise.check(answer)
