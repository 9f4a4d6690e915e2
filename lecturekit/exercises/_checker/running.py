"""Run a student's function without letting it hang, raise, flood the page or spoil the inputs."""

import dis
import inspect
import io
import math
import sys
import threading
import traceback
import warnings
from collections.abc import Callable, Iterator
from contextlib import redirect_stderr, redirect_stdout
from copy import deepcopy
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, NamedTuple

if sys.platform == "emscripten":
    from lecturekit.exercises._checker.stopping_alone import Stopwatch
else:
    from lecturekit.exercises._checker.stopping import Stopwatch

Function = Callable[..., Any]
Case = tuple[Any, ...]

# One call may take SECONDS, plus SLOWER times as long as the solution takes on the same input.
SECONDS, SLOWER = 3.0, 30
# A generator may yield at least this many steps more than the solution does.
EXTRA_STEPS = 500
_LINES_SHOWN, _LINE_WIDTH = 8, 160
_IDLE_STEPS = {"RESUME", "NOP", "RETURN_VALUE"}
_ONE_AT_A_TIME = threading.RLock()  # All threads share `sys.stdout` and the warning filters.


@dataclass
class Attempt:
    """What one call did. What a generator yielded is a list in `value`."""

    arguments: Case
    value: Any = None
    yielded: bool = False
    cut_off: bool = False
    error: BaseException | None = None
    line: str = ""
    overflowed: bool = False
    printed: str = ""
    seconds: float = 0.0
    changed: dict[int, str] = field(default_factory=dict)  # inputs by place, as they were left


class Limits(NamedTuple):
    """How long a call may take, and how many steps a generator may yield."""

    seconds: float = math.inf
    steps: int | None = None

    @classmethod
    def after(cls, ours: Attempt) -> "Limits":
        """Return limits set by the solution's attempt, too round to tell its number of steps."""
        steps = len(ours.value) if isinstance(ours.value, list) else 0
        return cls(SECONDS + SLOWER * ours.seconds, (steps // EXTRA_STEPS + 2) * EXTRA_STEPS)


def is_stub(function: Function) -> bool:
    """Tell whether a function's body is only a docstring, `...` or `pass`."""
    return inspect.isfunction(function) and all(
        step.opname in _IDLE_STEPS
        or ("CONST" in step.opname and step.argrepr in ("None", "Ellipsis"))
        for step in dis.get_instructions(function)
    )


def attempt(function: Function, case: Case, ours: Attempt | None = None) -> Attempt:
    """Call the function within limits set by the solution's attempt, or with none."""
    return attempt_within(Limits.after(ours) if ours else Limits(), function, case)


def attempt_within(limits: Limits, function: Function, case: Case, file: str = "") -> Attempt:
    """Call the function on a copy of the case.

    An error is traced to its last line in the given file, or else in the function's own.
    """
    result = Attempt(deepcopy(case))
    output = _Tail()
    stopwatch = Stopwatch(limits.seconds)

    def call() -> None:
        result.value = function(*result.arguments)
        if isinstance(result.value, Iterator):
            steps = result.value
            result.value = []
            result.yielded = True
            for step in islice(steps, limits.steps):
                result.value.append(snapshot(step))
            result.cut_off = len(result.value) == limits.steps

    with (
        _ONE_AT_A_TIME,
        redirect_stdout(output),
        redirect_stderr(output),
        warnings.catch_warnings(record=True) as caught,
    ):
        warnings.simplefilter("default")
        try:
            stopwatch.run(call)
        except BaseException as error:
            result.error = error
            result.line = _own_line(error, function, file)
            traceback.clear_frames(error.__traceback__)  # They hold all that a loop piled up.
    result.overflowed = any("overflow" in str(warning.message) for warning in caught)
    result.printed = output.last_lines()
    result.seconds = stopwatch.seconds
    return result


def snapshot(step: Any) -> Any:
    """Return a copy, since the loop may go on to change the step in place."""
    try:
        return deepcopy(step)
    except Exception:
        return step


def _own_line(error: BaseException, function: Function, file: str) -> str:
    own_file = file or (function.__code__.co_filename if inspect.isfunction(function) else None)
    frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == own_file]
    return f"{frames[-1].lineno}: {frames[-1].line}" if frames and frames[-1].line else ""


class _Tail(io.StringIO):
    """A stream that keeps only the end of what is written to it."""

    _text = ""

    def write(self, text: str) -> int:
        self._text = (self._text + text)[-4000:]
        return len(text)

    def last_lines(self) -> str:
        lines = self._text.splitlines()
        last = [
            line if len(line) <= _LINE_WIDTH else f"{line[:_LINE_WIDTH]}…"
            for line in lines[-_LINES_SHOWN:]
        ]
        if len(lines) > _LINES_SHOWN:
            last.insert(0, "…")
        return "\n".join(last)
