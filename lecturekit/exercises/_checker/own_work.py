"""Why a right answer may still earn no points. Each function returns a reason, or ""."""

import ast
import inspect
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from types import CodeType
from typing import Any

import numpy as np

from lecturekit.exercises._checker.comparing import same
from lecturekit.exercises._checker.exercise import Exercise
from lecturekit.exercises._checker.running import Attempt, Case, Function, attempt

_OURS = "The results are right, but they come from our solution, which earns no points."
_MOST_NEW_INPUTS = 8


def copied(exercise: Any, answer: Any) -> str:
    """Refuse a function that runs the solution, or a copy of it that `exec` made."""
    if not isinstance(exercise, Exercise):
        return ""
    if isinstance(answer, np.ufunc) or inspect.isbuiltin(answer):
        return f"The ready-made `{answer.__name__}` did all the work, which earns no points."
    ours = exercise._solution.__code__
    for case, run in zip(exercise._cases, exercise._ours):
        for code in _code_run_by(answer, case, run):
            alike = (code.co_names, code.co_varnames) == (ours.co_names, ours.co_varnames)
            if code is ours or (alike and code.co_filename in ("<string>", "<borrowed>")):
                return _OURS
    return ""


def _code_run_by(function: Function, case: Case, ours: Attempt) -> list[CodeType]:
    seen: dict[int, CodeType] = {}
    earlier = sys.getprofile()

    def watched(*arguments: Any) -> Any:
        sys.setprofile(lambda frame, *_: seen.setdefault(id(frame.f_code), frame.f_code))
        return function(*arguments)

    try:
        attempt(watched, case, ours)
    finally:
        sys.setprofile(earlier)
    return list(seen.values())


def peeked(exercise: Any, cells: Sequence[str]) -> str:
    """Refuse a notebook that reads the exercise's private parts, or runs its solution's text."""
    code = ""
    for cell in cells:
        with suppress(SyntaxError, ValueError):
            code += ast.unparse(ast.parse(cell)) + "\n"  # without comments
    owner = rf"\.{exercise._name}\."
    private = set(re.findall(rf"{owner}(_\w+)", code)) & set(dir(exercise))
    text = re.search(rf"{owner}(solution\(\)\.data|check\(.*\)\.solution)", code)
    return _OURS if private or (text and re.search(r"\b(exec|eval|run_cell)\(", code)) else ""


def memorized(exercise: Any, answer: Any) -> str:
    """Refuse a function that can only repeat the results for the inputs that the check shows.

    A new input may lie outside what the exercise promises, so a result that differs from ours is
    no fault. Only a function that never gives any new result is refused.
    """
    if not isinstance(exercise, Exercise):
        return ""
    known = [run.value for run in exercise._ours]
    slowest = max(exercise._ours, key=lambda run: run.seconds)
    tried = 0
    for case in islice(_new_inputs(exercise._cases), 4 * _MOST_NEW_INPUTS):
        ours = attempt(exercise._solution, case, slowest)
        if ours.cut_off or ours.seconds > 1 + 2 * slowest.seconds:
            break
        if ours.error or any(same(ours.value, value) for value in known):
            continue
        theirs = attempt(answer, case, ours)
        if theirs.error and not isinstance(theirs.error, LookupError | StopIteration):
            return ""
        if theirs.value is not None and not any(same(theirs.value, value) for value in known):
            return ""
        if (tried := tried + 1) == _MOST_NEW_INPUTS:
            break
    # A project's step can pass with our earlier steps standing in, and yet not work by itself.
    pairs = zip(exercise._cases, exercise._ours)
    if tried < 3 or not all(same(attempt(answer, *pair).value, pair[1].value) for pair in pairs):
        return ""
    return "Your function knows the check's own inputs, but gives no new result for any other."


def _new_inputs(cases: Sequence[Case]) -> Iterator[Case]:
    """Yield the cases with one argument scaled, shortened, or taken from the case before."""
    for i, case in enumerate(cases):
        for place, value in enumerate(case):
            changed = list(cases[i - 1][place : place + 1])
            if isinstance(value, float) or getattr(value, "dtype", None) == np.float64:
                changed.append(value * 0.9)
            elif isinstance(value, str | list):
                changed.append(value[1:])
            yield from ((*case[:place], new, *case[place + 1 :]) for new in changed)
        if all(isinstance(value, list) or getattr(value, "ndim", 0) for value in case):
            yield tuple(value[1:] for value in case)
