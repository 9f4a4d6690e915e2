"""What can be said of a failure without knowing the exercise."""

import dis
import inspect
from collections.abc import Callable
from typing import Any

import numpy as np

from lecturekit.exercises._checker.answer import Outline
from lecturekit.exercises._checker.comparing import as_numbers, kind_of, same
from lecturekit.exercises._checker.feedback import NOT_YET, RUN_CELLS_ABOVE, Feedback, type_in_words
from lecturekit.exercises._checker.running import Attempt
from lecturekit.exercises._checker.stopping import Endless

_BY_POSITION = "`.loc` and `[…]` look rows up by their labels. For positions, use `.iloc`."
# Python's own words for a beginner's usual errors, and what they tend to mean here.
_ERROR_HELP = {
    "truth value of an array": "`if`, `and`, `or` and comparing need one True or False, not an "
    "array. Loop, take its `.mean()`, or use `np.where`, `&` and `|`.",
    "matmul": "The sizes on the two sides of `@` do not fit. Print each `.shape`.",
    "broadcast": "Two arrays have shapes that do not fit. Print each `.shape`.",
    "is not defined": f"Check the spelling, and {RUN_CELLS_ABOVE}.",
    "in the [index]": _BY_POSITION,
    "not in index": _BY_POSITION,
    "math range error": "That is an overflow: eᶻ is too large for a float.",
    "division by zero": "Decide what to return when there is nothing to divide by.",
    "'ellipsis'": "There is still a `...` to replace.",
    "maximum recursion": "A function that calls itself needs a case in which it does not.",
}


def was_stopped(run: Attempt) -> bool:
    return isinstance(run.error, Endless | KeyboardInterrupt)


def crash_feedback(theirs: Attempt, solution: Callable[..., Any] | None = None) -> Feedback:
    if was_stopped(theirs):
        message = (
            "Your function was stopped, since it seemed to run for ever. Check that something "
            "changes on each turn of the loop, and that the loop has a way out."
        )
    else:
        text = str(theirs.error)
        advice = next((help for words, help in _ERROR_HELP.items() if words in text), "")
        line = _import_of(theirs.error, solution) if isinstance(theirs.error, NameError) else ""
        if line:
            advice = f"Import it first: `{line}`."
        message = f"Your code raised {type(theirs.error).__name__}: {cause(text)}. {advice}"
    return Feedback(NOT_YET, message.strip(), {"Your line": theirs.line} if theirs.line else {})


def cause(message: str) -> str:
    """Return an error's message, shortened. scikit-learn puts whole tracebacks before the cause."""
    if "Traceback (most recent call last)" in message:
        lines = message.rpartition("\n  File ")[2].splitlines()[1:]
        message = " ".join(line for line in lines if not line.startswith(" "))
    words = " ".join(message.split()).rstrip(". ")
    return words if len(words) <= 400 else f"{words[:250]} … {words[-150:]}"


def _import_of(error: NameError, solution: Callable[..., Any] | None) -> str:
    """Return the line by which the solution imports the missing name, if it does."""
    module = ""
    for step in dis.get_instructions(solution) if inspect.isfunction(solution) else ():
        if step.opname == "IMPORT_NAME":
            module = step.argval
        elif step.opname == "IMPORT_FROM" and step.argval == error.name:
            return f"from {module} import {error.name}"
    return ""


def misplaced_inputs(outline: Outline, parameters: list[str]) -> str:
    """Return a sentence if a function takes its data in another order, or from the notebook."""
    if outline.parameters != parameters and sorted(outline.parameters) == sorted(parameters):
        return f" Your parameters are swapped. Keep them as ({', '.join(parameters)})."
    if outline.data_read:
        name = outline.data_read[0]
        return f" It reads the notebook's `{name}`. Use only the function's own parameters."
    return ""


def general_slip(theirs: Attempt, expected: Any) -> str:
    """Return how a wrong value differs from the expected one, or "" if nothing stands out."""
    if theirs.value is None:
        return "Your function returned nothing. Is a `return` missing? `print` only shows a value."
    got, wanted = as_numbers(theirs.value), as_numbers(expected)
    types = [type_in_words(value) for value in (theirs.value, expected)]
    if got is None or wanted is None:
        if kind_of(theirs.value) != kind_of(expected) or (wanted is not None and not wanted.ndim):
            return f"You returned {types[0]}, but {types[1]} is expected."
        if wanted is not None and wanted.size:
            return f"Expected numbers, in rows of equal length, but got {types[0]} of other things."
    elif got.shape != wanted.shape:
        sizes = [
            f"{name} of shape {array.shape}" if array.ndim else f"a single number ({name})"
            for name, array in zip(types, (got, wanted))
        ]
        advice = "Check the size of what you build, the axis of any sum, and where `return` is."
        return f"You returned {sizes[0]}, but {sizes[1]} is expected. {advice}"
    elif theirs.overflowed:
        return "A number overflowed: eᶻ is too large for a float once z passes 709."
    elif (np.isfinite(wanted) & ~np.isfinite(got)).any():
        return "Your result holds nan or inf. Look for log(0) or a division by zero."
    elif same(-got, wanted):
        return "The size is right, but the sign is flipped."
    elif any(same(got, wanted.round(digits)) for digits in range(1, 6)) and got.any():
        return "Your result looks rounded. Return it with all its digits."
    return ""
