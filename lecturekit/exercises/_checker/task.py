"""A task: a result to reach from a blank cell, by any means."""

import re
import textwrap
import warnings
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from lecturekit.exercises._checker.comparing import as_numbers, kind_of, same
from lecturekit.exercises._checker.feedback import (
    NOT_ATTEMPTED,
    NOT_YET,
    RIGHT,
    Feedback,
    shown,
    type_in_words,
)
from lecturekit.exercises._checker.help import Help
from lecturekit.exercises._checker.plots import Plot, as_read, is_plot
from lecturekit.exercises._checker.slips import Slips, as_functions

Recipe = Callable[[], Any]


def task(
    hints: Sequence[str] = (), slips: Slips | None = None, tolerance: float = 1e-3
) -> Callable[[Recipe], "Task"]:
    """Make a task out of its solution, a function of no arguments that ends in `return answer`.

    The answer is a value, or a matplotlib `Axes`. `slips` maps a diagnosis to a function that
    returns that wrong answer, or to edits, as in `exercise`. Numbers may be off by `tolerance`.
    """
    return lambda solution: Task(solution, hints, slips or {}, tolerance)


class Task(Help):
    """A result for the student to compute or to plot."""

    def __init__(
        self, solution: Recipe, hints: Sequence[str], slips: Slips, tolerance: float
    ) -> None:
        super().__init__(solution, hints)
        self.slips = as_functions(slips, solution)
        self._tolerance = tolerance

    def __repr__(self) -> str:
        return f"Task {self.name}: use .check(answer), .hint() or .solution()"

    def check(self, answer: Any) -> Feedback:
        """Compare the answer with ours, and offer hints and the solution. This never raises."""
        try:
            feedback = self._check(answer)
        except Exception as error:  # An answer's own methods can raise anything when it is read.
            feedback = Feedback(NOT_YET, f"Your answer could not be read: {shown(error)}.")
        feedback.hints = self.hints
        feedback.solution = self.code
        return feedback

    @cached_property
    def code(self) -> str:
        from lecturekit._source import source_of

        body = textwrap.dedent(source_of(self.reference).split(":\n", 1)[1])
        return re.sub(r"^return ", "answer = ", body, flags=re.MULTILINE)

    @cached_property
    def expected(self) -> Any:
        return _result_of(self.reference)

    @cached_property
    def wrong_answers(self) -> dict[str, Any]:
        with warnings.catch_warnings(action="ignore"):  # They are not about the student's code.
            return {diagnosis: _result_of(slip) for diagnosis, slip in self.slips.items()}

    def _check(self, answer: Any) -> Feedback:
        if answer is ...:
            return Feedback(NOT_ATTEMPTED, "Write your code in the cell above, and set `answer`.")
        expected = self.expected
        got = as_read(answer)
        if isinstance(expected, Plot) and not isinstance(got, Plot):
            message = "Set `answer` to your plot's axes, as in `answer = ax` or `plt.gca()`."
            return Feedback(NOT_YET, message)
        if self._agree(got, expected):
            if isinstance(got, Plot) and not got.labeled:
                return Feedback(NOT_YET, "The numbers are right. Now label both axes.")
            return Feedback(RIGHT, "Your answer agrees with ours.")
        slips = (words for words, wrong in self.wrong_answers.items() if self._agree(got, wrong))
        evidence = {} if isinstance(got, Plot) else {"Your answer": shown(got)}
        slip = next(slips, "")
        return Feedback(NOT_YET, slip or _general_slip(got, expected), evidence, slip=slip)

    def _agree(self, got: Any, expected: Any) -> bool:
        if isinstance(got, Plot) or isinstance(expected, Plot):
            return type(got) is type(expected) and got.shows(expected, self._tolerance)
        if kind_of(got) == kind_of(expected) == "mapping" and got.keys() == expected.keys():
            return all(self._agree(got[key], expected[key]) for key in expected)
        a, b = as_numbers(got), as_numbers(expected)
        if a is None or b is None:
            return same(got, expected)
        return a.shape == b.shape and np.allclose(a, b, 0, self._tolerance, equal_nan=True)


def _result_of(recipe: Recipe) -> Any:
    """Return the recipe's answer. A plot is read and closed, so that the student never sees it."""
    answer = recipe()
    if not is_plot(answer):
        return answer
    from matplotlib import pyplot

    pyplot.close(answer.figure)
    return Plot.of(answer)


def _general_slip(got: Any, expected: Any) -> str:
    if isinstance(expected, Plot):
        return "Your plot shows other numbers than ours. Check what is on each axis."
    a, b = as_numbers(got), as_numbers(expected)
    if kind_of(got) != kind_of(expected) or (a is None) != (b is None):
        return f"The answer is {type_in_words(expected)}, but yours is {type_in_words(got)}."
    if a is not None and b is not None and a.shape != b.shape:
        return f"The answer has shape {b.shape}, but yours has {a.shape}."
    return "That is not what we get. Check the data, the split and each setting against the task."
