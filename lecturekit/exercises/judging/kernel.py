"""The student's process. It runs cells, calls their functions when asked, and reports what it saw.

The student's code can change all of this. It gains nothing, since nothing here knows a result.
"""

import gc
import json
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import astuple
from itertools import count
from typing import Any

from lecturekit.exercises._checker.answer import LocalAnswer, Names
from lecturekit.exercises._checker.plots import no_figures_left
from lecturekit.exercises._checker.running import Case, Function, Limits
from lecturekit.exercises.judging.inputs import unpacked
from lecturekit.exercises.judging.limits import limit_memory, watched
from lecturekit.exercises.judging.plain import encoded, error_from, error_in_parts
from lecturekit.exercises.judging.shell import Shell
from lecturekit.exercises.judging.withheld import withhold_solutions


class Kernel:
    """Each public method is a request that the marker can make, and returns the reply's parts."""

    def __init__(self) -> None:
        self._requests = os.fdopen(os.dup(0), "rb")
        self._replies = os.fdopen(os.dup(1), "wb")
        nowhere = os.open(os.devnull, os.O_RDWR)
        for stream in (0, 1, 2):
            os.dup2(nowhere, stream)
        self._shell = Shell.started()
        self._names: Names = self._shell.user_ns
        self._kept: dict[str, tuple[Any, Names]] = {}
        self._questions = count()
        withhold_solutions(lambda step: self._ask("borrow", step))

    def cell(self, source: str, seconds: float) -> list[Any]:
        with watched(seconds) as stop:
            outputs = self._shell.outputs_of(source)
        return [outputs, stop.cause, stop.waited]

    def keep(self, test: str, expression: str) -> list[Any]:
        """Remember an answer, and the notebook's names as they are now. Reply with its value."""
        try:
            answer = eval(expression, self._names)
        except NameError as error:
            return [error.name, None]
        self._kept[test] = answer, dict(self._names)
        return ["", answer]

    def turn_to(self, test: str, lent: dict[str, str]) -> list[Any]:
        """Put the names back as they were at this test. `lent` is the code of earlier steps."""
        self._answer, names = self._kept[test]
        self._names.clear()
        self._names.update(names)
        self._lent = dict(names)
        for code in lent.values():
            exec(code, self._lent)
        return []

    def outline(self, name: str, stand_ins: list[str], inputs: int) -> list[Any]:
        with self._local(name, stand_ins) as answer:
            return list(astuple(answer.outline(inputs)))

    def attempt(
        self, name: str, stand_ins: list[str], case: Case, limits: Limits, probe: Function | None
    ) -> list[Any]:
        """What the function printed is not reported: it could be the hidden inputs."""
        with self._local(name, stand_ins) as answer:
            run = answer.attempt(case, limits, probe)
        error = error_in_parts(run.error) if run.error else None
        return [run.value, run.yielded, run.cut_off, error, run.line, run.overflowed, run.changed]

    def ready_made(self, name: str, stand_ins: list[str], case: Case, limits: Limits) -> list[Any]:
        with self._local(name, stand_ins) as answer:
            return sorted(answer.ready_made(case, limits))

    @contextmanager
    def _local(self, name: str, stand_ins: list[str]) -> Iterator[LocalAnswer]:
        function = self._names.get(name) if name else self._answer
        with no_figures_left():
            yield LocalAnswer(function, stand_ins={step: self._lent[step] for step in stand_ins})

    def serve(self) -> None:
        for line in self._requests:
            try:
                request, *arguments = unpacked(line, self._names, self._caller_of)
                if request != "answer":  # to a question whose asker has been stopped since
                    self._send("reply", getattr(self, request)(*arguments))
            except Exception as error:
                self._send("failure", [type(error).__name__])

    def _send(self, kind: str, parts: list[Any]) -> None:
        self._replies.write(json.dumps([kind, *map(encoded, parts)]).encode() + b"\n")
        self._replies.flush()

    def _caller_of(self, function: int) -> Function:
        return lambda *arguments, **named: self._ask("call", function, arguments, named)

    def _ask(self, kind: str, *parts: Any) -> Any:
        number = next(self._questions)
        self._send(kind, [number, *parts])
        while True:
            line = self._requests.readline()
            _, answered, value, error = unpacked(line, self._names, self._caller_of)
            if answered == number:
                break
        if error:
            raise error_from(*error)
        return value


if __name__ == "__main__":
    gc.set_threshold(50_000)  # Imports are most of a run, and make objects that all stay.
    limit_memory()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    kernel = Kernel()
    sys.path.insert(0, "")  # Only now, or a student's `random.py` would be in the way.
    kernel.serve()
