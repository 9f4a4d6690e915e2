"""Run a student's function without letting it hang, raise or spoil the inputs."""

import dis
import inspect
import sys
import traceback
import warnings
from collections.abc import Callable, Iterator, Mapping
from copy import deepcopy
from dataclasses import dataclass
from itertools import islice
from types import FrameType
from typing import Any

import numpy as np
from scipy import sparse

MOST_LINES = 300_000  # far more than any exercise needs, and a second or two of an endless loop
MOST_STEPS = 500
_IDLE_STEPS = {"RESUME", "NOP", "RETURN_VALUE"}


class Endless(BaseException):
    """The function ran too long. Not an Exception, so that a student's `except` lets it pass."""


@dataclass
class Attempt:
    """What one call did. What a generator yielded is a list in `value`."""

    arguments: tuple[Any, ...]
    value: Any = None
    yielded: bool = False
    error: BaseException | None = None
    line: str = ""
    overflowed: bool = False


def is_stub(function: Callable[..., Any]) -> bool:
    """Tell whether a function's body is only a docstring, `...` or `pass`."""
    return inspect.isfunction(function) and all(
        step.opname in _IDLE_STEPS
        or ("CONST" in step.opname and step.argrepr in ("None", "Ellipsis"))
        for step in dis.get_instructions(function)
    )


def attempt(function: Callable[..., Any], case: tuple[Any, ...]) -> Attempt:
    """Call the function on a copy of the case."""
    result = Attempt(deepcopy(case))
    own_file = getattr(getattr(function, "__code__", None), "co_filename", None)
    lines_left = MOST_LINES

    def count_lines(frame: FrameType, _event: str, _argument: Any) -> Any:
        nonlocal lines_left
        # Each notebook cell has a file name of its own, so its helpers are known by their globals.
        if frame.f_globals is not getattr(function, "__globals__", None):
            return None
        lines_left -= 1
        if lines_left < 0:
            raise Endless
        return count_lines

    earlier_trace = sys.gettrace()
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        sys.settrace(count_lines)
        try:
            result.value = function(*result.arguments)
            if isinstance(result.value, Iterator):
                steps, result.value, result.yielded = result.value, [], True
                for step in islice(steps, MOST_STEPS):
                    result.value.append(deepcopy(step))  # The loop may change it in place.
        except (Exception, Endless, KeyboardInterrupt, SystemExit) as error:
            result.error, result.line = error, _own_line(error, own_file)
        finally:
            sys.settrace(earlier_trace)
    result.overflowed = any("overflow" in str(warning.message) for warning in caught)
    return result


def _own_line(error: BaseException, own_file: str | None) -> str:
    frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == own_file]
    return f"{frames[-1].lineno}: {frames[-1].line}" if frames else ""


def same(got: Any, expected: Any) -> bool:
    """Compare by value: a list equals an array, 1 equals 1.0, and NaN equals NaN."""
    got, expected = (v.toarray() if sparse.issparse(v) else v for v in (got, expected))
    if isinstance(expected, Mapping):
        if not isinstance(got, Mapping) or got.keys() != expected.keys():
            return False
        return all(same(got[key], expected[key]) for key in expected)
    if isinstance(expected, set | frozenset):
        return isinstance(got, set | frozenset) and got == expected
    a, b = as_numbers(got), as_numbers(expected)
    if a is not None and b is not None:
        return a.shape == b.shape and np.allclose(a, b, rtol=1e-6, atol=1e-9, equal_nan=True)
    if (
        np.ndim(expected)
        if isinstance(expected, np.ndarray)
        else isinstance(expected, list | tuple)
    ):
        if isinstance(got, str | Mapping) or not np.iterable(got):
            return False
        return len(got := list(got)) == len(expected) and all(map(same, got, expected))
    return (isinstance(got, str) or not np.iterable(got)) and bool(got == expected)


def as_numbers(value: Any) -> np.ndarray | None:
    """Return the value as an array of floats, or None if it is something else."""
    try:
        array = np.asarray(value)
    except ValueError:
        return None
    return array.astype(float) if array.dtype.kind in "biuf" else None
