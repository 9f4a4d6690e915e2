"""An exercise: a solution, inputs to try, hints, and the slips that it can name."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from IPython.display import Markdown

from lecturekit._source import highlighted, source_of
from lecturekit.exercises._feedback import (
    NOT_ATTEMPTED,
    NOT_YET,
    RIGHT,
    Feedback,
    call_in_words,
    shown,
)
from lecturekit.exercises._running import Attempt, Endless, as_numbers, attempt, is_stub, same

Function = Callable[..., Any]
Case = tuple[Any, ...]

# Python's own words for a beginner's usual errors, and what they tend to mean here.
_ERROR_HELP = {
    "truth value of an array": "`if`, `and`, `or` and comparing need one True or False, not an "
    "array. Loop, take its `.mean()`, or use `np.where`, `&` and `|`.",
    "matmul": "The sizes on the two sides of `@` do not fit. Print each `.shape`.",
    "broadcast": "Two arrays have shapes that do not fit. Print each `.shape`.",
    "is not defined": "Check the spelling, and run the cells above this one.",
    "math range error": "That is an overflow: eᶻ is too large for a float.",
    "division by zero": "Decide what to return when there is nothing to divide by.",
    "'ellipsis'": "There is still a `...` to replace.",
}


def exercise(
    cases: Sequence[Case], hints: Sequence[str], slips: Mapping[str, Function]
) -> Callable[[Function], "Exercise"]:
    """Make an exercise out of its solution.

    `cases` are tuples of arguments, the smallest first. `hints` go from a nudge to nearly the
    answer. `slips` maps a diagnosis to a function that makes that mistake.
    """
    return lambda solution: Exercise(solution, cases, hints, slips)


class Exercise:
    """A function for the student to write."""

    _may_change: tuple[str, ...] = ()

    def __init__(
        self,
        solution: Function,
        cases: Sequence[Case],
        hints: Sequence[str],
        slips: Mapping[str, Function],
    ) -> None:
        self._solution, self._cases, self._hints, self._slips = solution, cases, hints, slips
        self._name = solution.__name__
        self._parameters = list(inspect.signature(solution).parameters)
        # As in the stub: without annotations, which may name things that the lesson lacks.
        self._first_line = f"def {self._name}({', '.join(self._parameters)}):"
        self._hints_given = 0

    def __repr__(self) -> str:
        return f"Exercise {self._name}: use .check({self._name}), .hint() or .solution()"

    def hint(self) -> Markdown:
        """Return the hints so far, with one more each time."""
        self._hints_given = min(self._hints_given + 1, len(self._hints))
        lines = [
            f"**Hint {number} of {len(self._hints)}.** {hint}"
            for number, hint in enumerate(self._hints[: self._hints_given], start=1)
        ]
        more = self._hints_given < len(self._hints)
        lines.append("Run this again for more." if more else "`.solution()` shows an answer.")
        return Markdown("\n\n".join(lines))

    def solution(self) -> Markdown:
        """Return the source of the answer that the check compares yours with."""
        _header, body = source_of(self._solution).split(":\n", 1)
        return highlighted(f"{self._first_line}\n{body}")

    def _folded(self) -> Markdown:
        """Return the hints and the solution for a page without a kernel, each behind a click."""
        parts = {f"Hint {number}": hint for number, hint in enumerate(self._hints, start=1)}
        parts["Solution"] = self.solution().data
        fold = "<details><summary>{}</summary>\n\n{}\n\n</details>"
        return Markdown("\n".join(fold.format(*part) for part in parts.items()))

    def check(self, function: Function) -> Feedback:
        """Try the function on several inputs, and say how it did. This never raises."""
        if not callable(function):
            return Feedback(NOT_YET, f"Pass the function itself, uncalled: `check({self._name})`.")
        if is_stub(function):
            return self._not_attempted()
        if not _accepts(function, len(self._parameters)):
            return Feedback(NOT_YET, f"Keep the first line as it was: `{self._first_line}`")
        for case in self._cases:
            theirs = attempt(function, case)
            if isinstance(theirs.error, NotImplementedError):
                return self._not_attempted()
            if problem := self._problem(function, case, theirs):
                problem.evidence = {
                    "Input": call_in_words(self._solution, case),
                    **problem.evidence,
                }
                return problem
        return self._praise(function)

    def _not_attempted(self) -> Feedback:
        advice = "Replace the `...` with your code and run the cell again."
        return Feedback(NOT_ATTEMPTED, f"{advice} Stuck? Run `exercises.{self._name}.hint()`.")

    def _praise(self, function: Function) -> Feedback:
        return Feedback(RIGHT, f"`{self._name}` is correct on all {len(self._cases)} inputs.")

    def _problem(self, function: Function, case: Case, theirs: Attempt) -> Feedback | None:
        if theirs.error:
            return crash_feedback(theirs)
        expected = attempt(self._solution, case).value
        if same(theirs.value, expected):
            return self._changed_input(case, theirs)
        message = self._named_slip(function, case, theirs) or _general_slip(theirs, expected)
        return Feedback(
            NOT_YET, message, {"You returned": shown(theirs.value), "Expected": shown(expected)}
        )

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

    def _named_slip(self, function: Function, failed: Case, theirs: Attempt) -> str:
        """Return the diagnosis of a slip that behaves like the function on every case."""
        for diagnosis, slip in self._slips.items():
            if self._alike(theirs, attempt(slip, failed), failed) and all(
                self._alike(attempt(function, case), attempt(slip, case), case)
                for case in self._cases
            ):
                return diagnosis
        return ""

    def _alike(self, one: Attempt, other: Attempt, case: Case) -> bool:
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


def crash_feedback(theirs: Attempt) -> Feedback:
    if isinstance(theirs.error, Endless | KeyboardInterrupt):
        message = (
            "Your function was stopped, since it seemed to run for ever. Check that something "
            "changes on each turn of the loop, and that the loop has a way out."
        )
    else:
        text = str(theirs.error)
        advice = next((help for words, help in _ERROR_HELP.items() if words in text), "")
        message = (
            f"Your code raised {type(theirs.error).__name__}: {text[:160].rstrip('. ')}. {advice}"
        )
    return Feedback(NOT_YET, message.strip(), {"Your line": theirs.line} if theirs.line else {})


def _general_slip(theirs: Attempt, expected: Any) -> str:
    """Return what can be said of a wrong value without knowing the exercise."""
    if theirs.value is None:
        return "Your function returned nothing. Is a `return` missing? `print` only shows a value."
    got, wanted = as_numbers(theirs.value), as_numbers(expected)
    if got is None or wanted is None:
        if wanted is not None:
            return f"Expected numbers, but got a {type(theirs.value).__name__}."
    elif got.shape != wanted.shape:
        sizes = [f"shape {a.shape}" if a.ndim else "a single number" for a in (got, wanted)]
        advice = "Check the size of what you build, the axis of any sum, and where `return` is."
        return f"You returned {sizes[0]}, but {sizes[1]} is expected. {advice}"
    elif theirs.overflowed:
        return "A number overflowed: eᶻ is too large for a float once z passes 709."
    elif (np.isfinite(wanted) & ~np.isfinite(got)).any():
        return "Your result holds nan or inf. Look for log(0) or a division by zero."
    elif same(-got, wanted):
        return "The size is right, but the sign is flipped."
    return (
        "The result differs on this input. Work it out on paper, then follow your code through it."
    )
