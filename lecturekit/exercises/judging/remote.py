"""The marker's end of a student's process. Nothing that comes from there is trusted."""

import json
import os
import subprocess
import sys
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import psutil

from lecturekit.exercises._checker.answer import Outline
from lecturekit.exercises._checker.help import Help
from lecturekit.exercises._checker.project import Step
from lecturekit.exercises._checker.running import Attempt, Case, Function, Limits, attempt
from lecturekit.exercises.judging.inputs import packed
from lecturekit.exercises.judging.limits import PATIENCE
from lecturekit.exercises.judging.plain import MOST_BYTES, decoded, error_from, error_in_parts

# -P keeps the student's own files off the path until the kernel has started.
COMMAND = [sys.executable, "-P", "-m", "lecturekit.exercises.judging.kernel"]
VARIABLES = {
    "NBGRADER_EXECUTION": "autograde",
    "MPLBACKEND": "module://matplotlib_inline.backend_inline",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
}
SPARE_SECONDS = 60  # by the clock, beyond any limit that the kernel keeps itself
GARBLED = "The notebook broke the connection to the marker, or gave over 16 MB at once."


class Lost(BaseException):
    """The process is of no more use. Not an Exception, which a check would blame on one answer."""


class Failed(BaseException):
    """The process could not do what was asked, such as to unpack an input."""


class Connection:
    """`borrowed` names those of the `steps` whose code the notebook has asked for."""

    def __init__(
        self, process: subprocess.Popen[bytes], key: Path, steps: Mapping[str, Step]
    ) -> None:
        assert process.stdin and process.stdout
        self._process = process
        self._requests = process.stdin
        self._replies = process.stdout
        self._key = key
        self._steps = steps
        self._functions: list[Function] = []  # among the inputs of the current request
        self._is_overdue = False
        self.borrowed: set[str] = set()

    def run_cell(self, source: str, seconds: float) -> list[Any]:
        return self.request("cell", source, seconds, seconds=PATIENCE * seconds)

    def request(self, *request: Any, seconds: float = 0) -> list[Any]:
        """Return the parts of the reply, and answer the process's own questions until it comes."""
        timer = threading.Timer(min(seconds + SPARE_SECONDS, threading.TIMEOUT_MAX), self._give_up)
        timer.daemon = True
        timer.start()
        try:
            self._functions = []
            self._send(request)
            while True:
                match self._receive():
                    case ["reply", *parts]:
                        return parts
                    case ["failure", str(error)]:
                        raise Failed(error[:80])
                    case ["borrow", int(number), str(step)]:
                        self._answer(number, partial(self._lend, step))
                    case ["call", int(number), int(place), tuple(arguments), dict(named)] if (
                        0 <= place < len(self._functions)
                    ):
                        self._answer(
                            number, partial(self._functions[place], *arguments, **_by_name(named))
                        )
                    case _:
                        raise Lost(GARBLED)
        finally:
            timer.cancel()

    def _lend(self, name: str) -> str:
        if name not in self._steps:
            raise AttributeError(f"{name} is no step of this assignment")
        self.borrowed.add(name)
        return self._steps[name].code

    def _answer(self, number: int, work: Function) -> None:
        run = attempt(work, (), Attempt(()))
        self._send(("answer", number, run.value, run.error and error_in_parts(run.error)))

    def _send(self, message: tuple[Any, ...]) -> None:
        try:
            line = packed(message, self._key, self._functions)
        except Exception as error:
            raise Failed(type(error).__name__) from None
        with suppress(OSError):  # The process has ended, as the next reading will show.
            self._requests.write(line)
            self._requests.flush()

    def _receive(self) -> list[Any]:
        line = self._replies.readline(MOST_BYTES)
        if self._is_overdue:
            raise Lost("The notebook's code could not be stopped, or the machine was too busy.")
        if not line:
            raise Lost("The notebook made Python crash.")
        try:
            return [decoded(part) for part in json.loads(line)]
        except Exception:
            raise Lost(GARBLED) from None

    def _give_up(self) -> None:
        self._is_overdue = True
        _end(self._process)


def _by_name(named: dict[Any, Any]) -> dict[str, Any]:
    return {str(name): value for name, value in named.items()}


@contextmanager
def connected(
    confinement: Sequence[str], folder: Path, key: Path, steps: Mapping[str, Step]
) -> Iterator[Connection]:
    """Start a kernel in the folder. `confinement` goes before its command."""
    process = subprocess.Popen(
        [*confinement, *COMMAND],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        cwd=folder,
        env={**os.environ, **VARIABLES},
    )
    try:
        yield Connection(process, key, steps)
    finally:
        _end(process)
        with suppress(OSError), process:  # This closes the pipes, though one may be broken.
            pass


def _end(process: subprocess.Popen[bytes]) -> None:
    with suppress(psutil.Error):
        for child in psutil.Process(process.pid).children(recursive=True):
            with suppress(psutil.Error):
                child.kill()
    process.kill()


@dataclass
class RemoteAnswer:
    """The answer to which the kernel has turned, or with a `name`, another of its functions."""

    connection: Connection
    errors: set[str]  # It gathers the type of each error that an attempt raises.
    name: str = ""
    stand_ins: tuple[str, ...] = ()

    def _request(self, request: str, *arguments: Any, limits: Limits | None = None) -> list[Any]:
        seconds = 10 * limits.seconds if limits else 0  # Waiting counts by a tenth.
        return self.connection.request(
            request, self.name, self.stand_ins, *arguments, seconds=seconds
        )

    def outline(self, inputs: int) -> Outline:
        match self._request("outline", inputs):
            case [bool(), bool(), bool(), bool(), list(), list(), list()] as parts:
                return Outline(*parts)
        raise Lost(GARBLED)

    def attempt(self, case: Case, limits: Limits, probe: Function | None = None) -> Attempt:
        match self._request("attempt", case, limits, probe, limits=limits):
            case [
                value,
                bool(yielded),
                bool(cut),
                error,
                str(line),
                bool(overflowed),
                dict(changed),
            ]:
                run = Attempt(case, value, yielded, cut, line=line[:400], overflowed=overflowed)
                run.changed = {place: str(after)[:410] for place, after in changed.items()}
                if error:
                    run.error = error_from(*map(str, error))
                    self.errors.add(type(run.error).__name__)
                return run
        raise Lost(GARBLED)

    def ready_made(self, case: Case, limits: Limits) -> set[str]:
        return {
            str(name)[-200:] for name in self._request("ready_made", case, limits, limits=limits)
        }

    def beside(self, name: str) -> "RemoteAnswer":
        return replace(self, name=name, stand_ins=())

    def using(self, ours: Mapping[str, Help]) -> "RemoteAnswer":
        return replace(self, stand_ins=tuple(ours))
