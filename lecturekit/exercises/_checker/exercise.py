"""An exercise: a solution, inputs to try, hints, and the slips that it can name."""

import inspect
from collections.abc import Callable, Collection, Sequence
from functools import cached_property
from typing import Any

from lecturekit.exercises._checker.answer import Answer, LocalAnswer
from lecturekit.exercises._checker.comparing import same
from lecturekit.exercises._checker.diagnosis import (
    crash_feedback,
    general_slip,
    misplaced_inputs,
    was_stopped,
)
from lecturekit.exercises._checker.feedback import (
    NOT_ATTEMPTED,
    NOT_YET,
    RIGHT,
    RUN_CELL_AGAIN,
    Feedback,
    call_in_words,
    shown,
)
from lecturekit.exercises._checker.help import Help
from lecturekit.exercises._checker.running import Attempt, Case, Function, Limits, attempt
from lecturekit.exercises._checker.shortcuts import ready_made
from lecturekit.exercises._checker.slips import Slips, as_functions

_DIFFERS = (
    "The result differs on this input. Work it out on paper, then follow your code through it."
)


def exercise(
    cases: Sequence[Case],
    hints: Sequence[str] = (),
    slips: Slips | None = None,
    keeps: Collection[str] = (),
) -> Callable[[Function], "Exercise"]:
    """Make an exercise out of its solution.

    `cases` are tuples of arguments, the smallest first. `hints` go from a nudge to nearly the
    answer. `slips` maps a diagnosis to a function that makes that mistake, or to an edit
    `(old, new)` of the solution's source, or to a list of edits. `old` must occur exactly once.
    `keeps` names the arguments that the statement says must stay unchanged.
    """
    return lambda solution: Exercise(solution, cases, hints, slips or {}, keeps)


class Exercise(Help):
    """A function for the student to write."""

    def __init__(
        self,
        solution: Function,
        cases: Sequence[Case],
        hints: Sequence[str],
        slips: Slips,
        keeps: Collection[str] = (),
    ) -> None:
        super().__init__(solution, hints)
        self.cases = cases
        self.slips = as_functions(slips, solution)
        self.parameters = list(inspect.signature(solution).parameters)
        self.keeps = keeps
        unknown = set(keeps) - set(self.parameters)
        if unknown:
            raise ValueError(f"`keeps` must be a list of some of {self.parameters}, not {keeps!r}")
        # As in the stub: without annotations, which may name things that the lesson lacks.
        self.first_line = f"def {self.name}({', '.join(self.parameters)}):"

    def __repr__(self) -> str:
        return f"Exercise {self.name}: use .check({self.name}), .hint() or .solution()"

    @cached_property
    def code(self) -> str:
        from lecturekit._source import source_of

        _header, body = source_of(self.reference).split(":\n", 1)
        return f"{self.first_line}\n{body}"

    def check(self, function: Function) -> Feedback:
        """Try the function on several inputs, and say how it did. This never raises."""
        return self.assess(LocalAnswer(function, self.reference))

    def assess(self, answer: Answer) -> Feedback:
        """Check an answer, whether it is in this process or in another."""
        try:
            return self._check(answer)
        except Exception as error:  # A result's own methods can raise anything when it is read.
            message = f"Your result could not be compared with ours: {shown(error)}."
            return Feedback(NOT_YET, message)

    @cached_property
    def ours(self) -> list[Attempt]:
        """The solution's attempt at each case."""
        runs = []
        for case in self.cases:
            run = attempt(self.reference, case)
            if run.error:
                raise run.error
            runs.append(run)
        return runs

    def _limits(self, i: int) -> Limits:
        return Limits.after(self.ours[i])

    def _check(self, answer: Answer) -> Feedback:
        outline = answer.outline(len(self.parameters))
        if not outline.is_callable:
            return Feedback(NOT_YET, f"Pass the function itself, uncalled: `check({self.name})`.")
        if outline.is_stub:
            return self._not_attempted()
        if not outline.takes_the_inputs:
            return Feedback(NOT_YET, f"Keep the first line as it was: `{self.first_line}`")
        runs = []
        for i, case in enumerate(self.cases):
            theirs = answer.attempt(case, self._limits(i))
            runs.append(theirs)
            if isinstance(theirs.error, NotImplementedError):
                return self._not_attempted()
            feedback = self._crash(answer, runs) if theirs.error else self._problem(answer, runs)
            if feedback:
                if not feedback.slip:
                    feedback.message += misplaced_inputs(outline, self.parameters)
                given = call_in_words(self.reference, case)
                feedback.evidence = {"Input": given, **feedback.evidence}
                break
        else:
            feedback = self._shortcut(answer) or self._praise(runs)
        if runs[-1].printed:
            feedback.evidence["You printed"] = runs[-1].printed
        return feedback

    def _not_attempted(self) -> Feedback:
        advice = RUN_CELL_AGAIN.format(name=self.name)
        return Feedback(NOT_ATTEMPTED, f"Replace the `...` with your code and {advice}.")

    def _shortcut(self, answer: Answer) -> Feedback | None:
        """Refuse a right answer that calls a ready-made one, unless the solution does the same."""
        if isinstance(answer, LocalAnswer) and answer.function is self.reference:
            return None
        used = answer.ready_made(self.cases[0], self._limits(0))
        for i in range(1, min(3, len(self.cases))):  # One case may agree by chance.
            if used:
                used &= answer.ready_made(self.cases[i], self._limits(i))
        if used:
            used -= ready_made(self.reference, self.cases[0], self._limits(0))
        if not used:
            return None
        name = min(full_name.rpartition(".")[2] for full_name in used)
        return Feedback(
            NOT_YET,
            f"The results are right, but the ready-made `{name}` did all the work. "
            "Write the calculation yourself.",
        )

    def _crash(self, answer: Answer, runs: list[Attempt]) -> Feedback:
        feedback = crash_feedback(runs[-1], self.reference)
        slip = self._named_slip(answer, runs)
        if slip:
            last = len(runs) - 1
            mistaken = attempt(self.slips[slip], self.cases[last], self.ours[last])
            if _error_in_words(mistaken) == _error_in_words(runs[-1]):
                feedback.message = feedback.slip = slip
        return feedback

    def _praise(self, runs: list[Attempt]) -> Feedback:
        return Feedback(RIGHT, f"`{self.name}` is correct on all {len(self.cases)} inputs.")

    def _problem(self, answer: Answer, runs: list[Attempt]) -> Feedback | None:
        """Return what is wrong with the last of the function's runs, one for each case so far."""
        theirs = runs[-1]
        expected = self.ours[len(runs) - 1].value
        if same(theirs.value, expected):
            return self._changed_input(theirs)
        slip = self._named_slip(answer, runs)
        message = slip or self._difference(theirs, expected) or _DIFFERS
        evidence = {"You returned": shown(theirs.value), "Expected": shown(expected)}
        return Feedback(NOT_YET, message, evidence, slip=slip)

    def _difference(self, theirs: Attempt, expected: Any) -> str:
        return general_slip(theirs, expected)

    def _changed_input(self, theirs: Attempt) -> Feedback | None:
        for place, name in enumerate(self.parameters):
            if place in theirs.changed and name in self.keeps:
                message = (
                    f"Your function changed its input `{name}`, which the caller still needs. "
                    f"`+=` and `{name}[i] = …` change it in place; build a new value instead."
                )
                return Feedback(NOT_YET, message, {f"{name} afterward": theirs.changed[place]})
        return None

    def _named_slip(self, answer: Answer, runs: list[Attempt]) -> str:
        """Return the diagnosis of a slip that behaves like the function on every case."""
        slips = dict(self.slips)
        failed = len(runs) - 1  # This case goes first, since it rules out the most.
        for i in sorted(range(len(self.cases)), key=lambda i: i != failed):
            case = self.cases[i]
            ours = self.ours[i]
            theirs = runs[i] if i <= failed else answer.attempt(case, self._limits(i))
            if was_stopped(theirs):
                return ""
            slips = {
                diagnosis: slip
                for diagnosis, slip in slips.items()
                if self._alike(theirs, attempt(slip, case, ours), i)
            }
            if not slips:
                return ""
        return next(iter(slips))

    def _alike(self, one: Attempt, other: Attempt, i: int) -> bool:
        if one.error or other.error:
            return bool(one.error and other.error)
        return same(one.value, other.value)


def _error_in_words(run: Attempt) -> str:
    return f"{type(run.error).__name__}: {run.error}"
