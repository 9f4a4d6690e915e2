"""Notice an answer that only hands its inputs to a ready-made version of itself."""

import inspect
import sys
from types import FrameType
from typing import Any

import numpy as np

from lecturekit.exercises._checker.comparing import same
from lecturekit.exercises._checker.running import Case, Function, Limits, attempt_within, snapshot

_LIBRARIES = ("lecturekit", "sklearn", "scipy")


def ready_made(
    function: Function, case: Case, limits: Limits, solution: Function | None = None
) -> set[str]:
    """Return the library functions that were given every input, and gave back the whole result."""
    if isinstance(function, np.ufunc) or inspect.isbuiltin(function):
        return {function.__name__}
    given_everything: set[FrameType] = set()
    results: list[tuple[str, Any]] = []
    loops: set[str] = set()

    def watch(frame: FrameType, event: str, result: Any) -> None:
        if event == "call" and _is_ready_made(frame, solution):
            arguments = list(frame.f_locals.values())
            if all(any(same(argument, part) for argument in arguments) for part in case):
                given_everything.add(frame)
        elif event == "return" and frame in given_everything:
            name = f"{frame.f_globals.get('__name__')}.{frame.f_code.co_qualname}"
            if frame.f_code.co_flags & inspect.CO_GENERATOR:
                loops.add(name)
            else:
                results.append((name, snapshot(result)))

    def watched(*arguments: Any) -> Any:
        sys.setprofile(watch)
        return function(*arguments)

    earlier = sys.getprofile()
    try:
        run = attempt_within(limits, watched, case)
    finally:
        sys.setprofile(earlier)
    found = {name for name, result in results if same(result, run.value)}
    return found | loops if run.yielded else found


def _is_ready_made(frame: FrameType, solution: Function | None) -> bool:
    if frame.f_code is getattr(solution, "__code__", None):
        return True
    module = frame.f_globals.get("__name__", "")
    is_public = frame.f_code.co_name[0] != "_" and "<" not in frame.f_code.co_qualname
    return is_public and module.partition(".")[0] in _LIBRARIES and ".exercises" not in module
