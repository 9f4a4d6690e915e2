"""Judge a notebook's answers by what its process reports, with the checks that a lesson uses."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from lecturekit.exercises._checker.exercise import Exercise
from lecturekit.exercises._checker.feedback import NOT_ATTEMPTED, RIGHT, Feedback
from lecturekit.exercises._checker.project import Step
from lecturekit.exercises._checker.task import Task
from lecturekit.exercises.judging.remote import GARBLED, Connection, Failed, Lost, RemoteAnswer

_UNWRITTEN = "The `...` was not replaced."


class Test(NamedTuple):
    """An exercise, and the expression whose value is the answer to it."""

    exercise: Exercise | Task
    answer: str


class Verdict(NamedTuple):
    """`html` is the whole feedback. With a `doubt`, a failure may not be the student's fault."""

    outcome: str
    message: str
    slip: str
    html: str
    doubt: str = ""

    @property
    def is_right(self) -> bool:
        return self.outcome == RIGHT

    @classmethod
    def of(cls, feedback: Feedback, doubt: str = "") -> "Verdict":
        without_help = Feedback(feedback.outcome, feedback.message, feedback.evidence)
        return cls(feedback.outcome, feedback.message, feedback.slip, without_help.html(), doubt)

    @classmethod
    def left_open(cls, doubt: str) -> "Verdict":
        return cls.of(Feedback(NOT_ATTEMPTED, "A person has to judge this answer."), doubt)


def steps_in(tests: Iterable[Test]) -> dict[str, Step]:
    """Return the steps that a notebook with these tests may borrow."""
    asked = [test.exercise for test in tests if isinstance(test.exercise, Step)]
    return {_full_name(step): step for last in asked for step in [*last.earlier.values(), last]}


def _full_name(step: Step) -> str:
    return f"{step.reference.__module__.rpartition('.')[2]}.{step.name}"


class Judge:
    """Call `keep` as the notebook reaches each test, and `verdicts` after its last cell.

    No hidden input is handed over while a cell could still print it.
    """

    def __init__(self, connection: Connection, tests: Mapping[str, Test]) -> None:
        self._connection = connection
        self._tests = tests
        self._kept: dict[str, list[Any] | Failed] = {}

    def keep(self, name: str) -> None:
        try:
            self._kept[name] = self._connection.request("keep", name, self._tests[name].answer)
        except Failed as failure:
            self._kept[name] = failure

    def verdicts(self) -> dict[str, Verdict]:
        # A step's code stands in for the student's only after that step has been judged.
        order = sorted(
            self._kept, key=lambda name: getattr(self._tests[name].exercise, "number", 0)
        )
        verdicts = {}
        for name in order:
            try:
                verdicts[name] = self._verdict(name)
            except Failed as failure:
                verdicts[name] = Verdict.left_open(f"A test could not be run ({failure}).")
        for name in order:  # last, since a step could be borrowed even during its own test
            step = self._tests[name].exercise
            if isinstance(step, Step) and _full_name(step) in self._connection.borrowed:
                message = f"`{step.name}` is borrowed. Later steps can use it."
                verdicts[name] = Verdict.of(Feedback(NOT_ATTEMPTED, message))
        return verdicts

    def _verdict(self, name: str) -> Verdict:
        exercise = self._tests[name].exercise
        match self._kept[name]:
            case Failed() as failure:
                raise failure
            case ["", value] if value is ...:
                return Verdict.of(Feedback(NOT_ATTEMPTED, _UNWRITTEN))
            case ["", value] if isinstance(exercise, Task):
                return Verdict.of(exercise.check(value))
            case ["", _] if isinstance(exercise, Exercise):
                return self._tried(name, exercise)
            case [str(missing), _]:
                message = (
                    f"`{missing[:80]}` is not defined. Its cell was deleted, or ended in an error."
                )
                return Verdict.of(Feedback(NOT_ATTEMPTED, message))
        raise Lost(GARBLED)

    def _tried(self, name: str, exercise: Exercise) -> Verdict:
        earlier = exercise.earlier if isinstance(exercise, Step) else {}
        self._connection.request("turn_to", name, {key: step.code for key, step in earlier.items()})
        errors: set[str] = set()
        feedback = exercise.assess(RemoteAnswer(self._connection, errors))
        if feedback.outcome == NOT_ATTEMPTED:
            return Verdict.of(Feedback(NOT_ATTEMPTED, _UNWRITTEN))
        if feedback.outcome != RIGHT and "ModuleNotFoundError" in errors:
            return Verdict.of(feedback, "An answer needs a library that is missing here.")
        return Verdict.of(feedback)
