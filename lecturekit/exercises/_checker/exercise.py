"""An exercise: a solution, inputs to try, hints, and the slips that it can name."""

import inspect
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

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
    Feedback,
    call_in_words,
    shown,
)
from lecturekit.exercises._checker.running import Attempt, Case, Function, attempt, is_stub
from lecturekit.exercises._checker.shortcuts import ready_made
from lecturekit.exercises._checker.slips import Slips, as_functions

if TYPE_CHECKING:
    from IPython.display import Markdown


def exercise(
    cases: Sequence[Case], hints: Sequence[str] = (), slips: Slips | None = None
) -> Callable[[Function], "Exercise"]:
    """Make an exercise out of its solution.

    `cases` are tuples of arguments, the smallest first. `hints` go from a nudge to nearly the
    answer. `slips` maps a diagnosis to a function that makes that mistake, or to an edit
    `(old, new)` of the solution's source, or to a list of edits. `old` must occur exactly once.
    """
    return lambda solution: Exercise(solution, cases, hints, slips or {})


class Help:
    """The hints and the solution of an exercise or a task."""

    def __init__(self, solution: Function, hints: Sequence[str]) -> None:
        self._solution, self._name = solution, solution.__name__
        self._hints, self._hints_given = hints, 0

    def hint(self) -> "Markdown":
        """Return the hints so far, with one more each time."""
        from IPython.display import Markdown

        self._hints_given = min(self._hints_given + 1, len(self._hints))
        lines = [
            f"**Hint {number} of {len(self._hints)}.** {hint}"
            for number, hint in enumerate(self._hints[: self._hints_given], start=1)
        ]
        more = self._hints_given < len(self._hints)
        lines.append("Run this again for more." if more else "`.solution()` shows an answer.")
        return Markdown("\n\n".join(lines))

    def solution(self) -> "Markdown":
        """Return the source of the answer that the check compares yours with."""
        from lecturekit._source import highlighted

        return highlighted(self._code)

    @cached_property
    def _code(self) -> str:
        raise NotImplementedError

    def _folded(self) -> "Markdown":
        """Return the hints and the solution for a page without a kernel, each behind a click."""
        from IPython.display import Markdown

        parts = {f"Hint {number}": hint for number, hint in enumerate(self._hints, start=1)}
        parts["Solution"] = self.solution().data
        fold = "<details><summary>{}</summary>\n\n{}\n\n</details>"
        return Markdown("\n".join(fold.format(*part) for part in parts.items()))


class Exercise(Help):
    """A function for the student to write."""

    _may_change: tuple[str, ...] = ()

    def __init__(
        self,
        solution: Function,
        cases: Sequence[Case],
        hints: Sequence[str],
        slips: Slips,
    ) -> None:
        super().__init__(solution, hints)
        self._cases, self._slips = cases, as_functions(slips, solution)
        self._parameters = list(inspect.signature(solution).parameters)
        # As in the stub: without annotations, which may name things that the lesson lacks.
        self._first_line = f"def {self._name}({', '.join(self._parameters)}):"

    def __repr__(self) -> str:
        return f"Exercise {self._name}: use .check({self._name}), .hint() or .solution()"

    @cached_property
    def _code(self) -> str:
        from lecturekit._source import source_of

        _header, body = source_of(self._solution).split(":\n", 1)
        return f"{self._first_line}\n{body}"

    def check(self, function: Function) -> Feedback:
        """Try the function on several inputs, and say how it did. This never raises."""
        try:
            return self._check(function)
        except Exception as error:  # A result's own methods can raise anything when it is read.
            message = f"Your result could not be compared with ours: {shown(error)}."
            return Feedback(NOT_YET, message)

    @cached_property
    def _ours(self) -> list[Attempt]:
        """The solution's attempt at each case."""
        runs = []
        for case in self._cases:
            runs.append(run := attempt(self._solution, case))
            if run.error:
                raise run.error
        return runs

    def _check(self, function: Function) -> Feedback:
        if not callable(function):
            return Feedback(NOT_YET, f"Pass the function itself, uncalled: `check({self._name})`.")
        if is_stub(function):
            return self._not_attempted()
        if not _accepts(function, len(self._parameters)):
            return Feedback(NOT_YET, f"Keep the first line as it was: `{self._first_line}`")
        runs = []
        for case, ours in zip(self._cases, self._ours):
            runs.append(theirs := attempt(function, case, ours))
            if isinstance(theirs.error, NotImplementedError):
                return self._not_attempted()
            feedback = (self._crash if theirs.error else self._problem)(function, runs)
            if feedback:
                if not feedback.slip:
                    feedback.message += misplaced_inputs(function, self._parameters)
                given = call_in_words(self._solution, case)
                feedback.evidence = {"Input": given, **feedback.evidence}
                break
        else:
            feedback = self._shortcut(function) or self._praise(runs)
        if runs[-1].printed:
            feedback.evidence["You printed"] = runs[-1].printed
        return feedback

    def _not_attempted(self) -> Feedback:
        advice = "Replace the `...` with your code and run the cell again."
        return Feedback(NOT_ATTEMPTED, f"{advice} Stuck? Run `exercises.{self._name}.hint()`.")

    def _shortcut(self, function: Function) -> Feedback | None:
        """Refuse a right answer that calls a ready-made one, unless the solution does the same."""
        if function is self._solution:
            return None
        used = None
        for case, ours in list(zip(self._cases, self._ours))[:3]:  # One may agree by chance.
            found = ready_made(function, self._solution, case, ours)
            if not (used := found if used is None else used & found):
                return None
        allowed = ready_made(self._solution, lambda: None, self._cases[0], self._ours[0])
        if not (names := sorted(code.co_name for code in used or () if code not in allowed)):
            return None
        return Feedback(
            NOT_YET,
            f"The results are right, but the ready-made `{names[0]}` did all the work. "
            "Write the calculation yourself.",
        )

    def _crash(self, function: Function, runs: list[Attempt]) -> Feedback:
        feedback, last = crash_feedback(runs[-1], self._solution), len(runs) - 1
        if slip := self._named_slip(function, runs):
            mistaken = attempt(self._slips[slip], self._cases[last], self._ours[last])
            if repr(mistaken.error) == repr(runs[-1].error):
                feedback.message = feedback.slip = slip
        return feedback

    def _praise(self, runs: list[Attempt]) -> Feedback:
        return Feedback(RIGHT, f"`{self._name}` is correct on all {len(self._cases)} inputs.")

    def _problem(self, function: Function, runs: list[Attempt]) -> Feedback | None:
        """Return what is wrong with the last of the function's runs, one for each case so far."""
        last = len(runs) - 1
        theirs, case, expected = runs[last], self._cases[last], self._ours[last].value
        if same(theirs.value, expected):
            return self._changed_input(case, theirs)
        slip = self._named_slip(function, runs)
        evidence = {"You returned": shown(theirs.value), "Expected": shown(expected)}
        return Feedback(NOT_YET, slip or general_slip(theirs, expected), evidence, slip=slip)

    def _changed_input(self, case: Case, theirs: Attempt) -> Feedback | None:
        for name, before, after in zip(self._parameters, case, theirs.arguments):
            comparable = isinstance(before, np.ndarray | list | dict | set)
            if comparable and name not in self._may_change and not same(after, before):
                message = (
                    f"Your function changed its input `{name}`, which the caller still needs. "
                    f"`+=` and `{name}[i] = …` change it in place; build a new value instead."
                )
                return Feedback(NOT_YET, message, {f"{name} afterward": shown(after)})
        return None

    def _named_slip(self, function: Function, runs: list[Attempt]) -> str:
        """Return the diagnosis of a slip that behaves like the function on every case."""
        slips = dict(self._slips)
        failed = len(runs) - 1  # This case goes first, since it rules out the most.
        for i in sorted(range(len(self._cases)), key=lambda i: i != failed):
            case, ours = self._cases[i], self._ours[i]
            theirs = runs[i] if i <= failed else attempt(function, case, ours)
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


def _accepts(function: Function, count: int) -> bool:
    try:
        inspect.signature(function).bind(*range(count))
    except TypeError:
        return False
    except ValueError:  # Some built-in functions do not tell.
        pass
    return True
