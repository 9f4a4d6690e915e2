"""Notice an answer that only hands its inputs to a ready-made version of itself."""

import inspect
import sys
from types import CodeType, FrameType
from typing import Any

from lecturekit.exercises._checker.comparing import same
from lecturekit.exercises._checker.running import Attempt, Case, Function, attempt

_LIBRARIES = ("lecturekit", "sklearn", "scipy")


def ready_made(function: Function, solution: Function, case: Case, ours: Attempt) -> set[CodeType]:
    """Return the library functions that were given every input, and gave back the whole answer."""
    found: set[CodeType] = set()
    given_everything: set[FrameType] = set()

    def watch(frame: FrameType, event: str, result: Any) -> None:
        code = frame.f_code
        if event == "call" and _is_ready_made(frame, solution):
            arguments = list(frame.f_locals.values())
            if all(any(same(argument, part) for argument in arguments) for part in case):
                given_everything.add(frame)
        elif event == "return" and frame in given_everything:
            is_loop = ours.yielded and code.co_flags & inspect.CO_GENERATOR
            if is_loop or same(result, ours.value):
                found.add(code)

    earlier = sys.getprofile()

    def watched(*arguments: Any) -> Any:
        sys.setprofile(watch)
        return function(*arguments)

    try:
        attempt(watched, case, ours)
    finally:
        sys.setprofile(earlier)
    return found


def _is_ready_made(frame: FrameType, solution: Function) -> bool:
    if frame.f_code is getattr(solution, "__code__", None):
        return True
    module = frame.f_globals.get("__name__", "")
    is_public = frame.f_code.co_name[0] != "_" and "<" not in frame.f_code.co_qualname
    return is_public and module.partition(".")[0] in _LIBRARIES and ".exercises" not in module
