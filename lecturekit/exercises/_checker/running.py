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
from dataclasses import dataclass
from itertools import islice
from typing import Any

if sys.platform == "emscripten":
    from lecturekit.exercises._checker.stopping_alone import Stopwatch
else:
    from lecturekit.exercises._checker.stopping import Stopwatch

Function = Callable[..., Any]
Case = tuple[Any, ...]

# One call may take SECONDS, plus SLOWER times as long as the solution takes on the same input.
SECONDS, SLOWER = 3.0, 30
# A generator may yield this many steps more than the solution does.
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


def is_stub(function: Function) -> bool:
    """Tell whether a function's body is only a docstring, `...` or `pass`."""
    return inspect.isfunction(function) and all(
        step.opname in _IDLE_STEPS
        or ("CONST" in step.opname and step.argrepr in ("None", "Ellipsis"))
        for step in dis.get_instructions(function)
    )


def attempt(function: Function, case: Case, ours: Attempt | None = None, file: str = "") -> Attempt:
    """Call the function on a copy of the case, within limits set by the solution's attempt.

    An error is traced to its last line in the function's own file, or else in the given one.
    """
    result, output = Attempt(deepcopy(case)), _Tail()
    stopwatch = Stopwatch(SECONDS + SLOWER * ours.seconds if ours else math.inf)
    most_steps = None
    if ours:
        most_steps = EXTRA_STEPS + (len(ours.value) if isinstance(ours.value, list) else 0)

    def call() -> None:
        result.value = function(*result.arguments)
        if isinstance(result.value, Iterator):
            steps, result.value, result.yielded = result.value, [], True
            for step in islice(steps, most_steps):
                result.value.append(_snapshot(step))
            result.cut_off = len(result.value) == most_steps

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
            result.error, result.line = error, _own_line(error, function, file)
            traceback.clear_frames(error.__traceback__)  # They hold all that a loop piled up.
    result.overflowed = any("overflow" in str(warning.message) for warning in caught)
    result.printed, result.seconds = output.last_lines(), stopwatch.seconds
    return result


def _snapshot(step: Any) -> Any:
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
        last = [f"{line[:_LINE_WIDTH]}{'…' * (len(line) > _LINE_WIDTH)}" for line in lines]
        return "\n".join(["…"] * (len(lines) > _LINES_SHOWN) + last[-_LINES_SHOWN:])
