"""A student's function as the checker sees it: something to look at and to try on inputs.

In a lesson the function is in this process. In marking it is in a sandbox, where a `LocalAnswer`
does the same work and reports it. No method is told what the right result is.
"""

import dis
import inspect
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from types import CodeType
from typing import Any, Protocol

import numpy as np

from lecturekit.exercises._checker.comparing import same
from lecturekit.exercises._checker.feedback import shown
from lecturekit.exercises._checker.help import Help
from lecturekit.exercises._checker.running import (
    Attempt,
    Case,
    Function,
    Limits,
    attempt_within,
    is_stub,
)
from lecturekit.exercises._checker.shortcuts import ready_made

Names = dict[str, Any]
BORROWED_FILE = "<borrowed>"


@dataclass
class Outline:
    """What can be seen of a function without calling it."""

    is_callable: bool
    is_stub: bool
    is_borrowed: bool
    takes_the_inputs: bool
    parameters: list[str]
    names_read: list[str]  # of the notebook's, also through its other functions
    data_read: list[str]  # those of them that hold an array, a table or a long list


class Answer(Protocol):
    def outline(self, inputs: int) -> Outline:
        """Describe the function, which is to be given this many inputs."""

    def attempt(self, case: Case, limits: Limits, probe: Function | None = None) -> Attempt:
        """Call the function, or else `probe(function, *case)`, which looks at how it works."""

    def ready_made(self, case: Case, limits: Limits) -> set[str]:
        """Return the full names of the library functions that did all the work on this case."""

    def beside(self, name: str) -> "Answer":
        """Return what has this name in the same notebook."""

    def using(self, ours: Mapping[str, Help]) -> "Answer":
        """Return the answer, with these solutions standing in for the notebook's functions."""


@dataclass
class LocalAnswer:
    """`solution` is given so that a call of it is noticed."""

    function: Any
    solution: Function | None = None
    stand_ins: Names = field(default_factory=dict)

    @property
    def _names(self) -> Names:
        return getattr(self.function, "__globals__", {})

    def outline(self, inputs: int) -> Outline:
        function = self.function
        is_plain = inspect.isfunction(function)
        values = {name: self._names.get(name) for name in sorted(names_used(function))}
        return Outline(
            is_callable=callable(function),
            is_stub=is_stub(function),
            is_borrowed=is_plain and function.__code__.co_filename == BORROWED_FILE,
            takes_the_inputs=_accepts(function, inputs),
            parameters=list(inspect.signature(function).parameters) if is_plain else [],
            names_read=[name for name, value in values.items() if not isinstance(value, Help)],
            data_read=[name for name, value in values.items() if _is_data(value)],
        )

    def attempt(self, case: Case, limits: Limits, probe: Function | None = None) -> Attempt:
        function = partial(probe, self.function) if probe else self.function
        with self._standing_in():
            run = attempt_within(limits, function, case)
        run.changed = {
            place: shown(after)
            for place, (before, after) in enumerate(zip(case, run.arguments))
            if isinstance(before, np.ndarray | list | dict | set) and not same(after, before)
        }
        return run

    def ready_made(self, case: Case, limits: Limits) -> set[str]:
        with self._standing_in():
            return ready_made(self.function, case, limits, self.solution)

    def beside(self, name: str) -> "LocalAnswer":
        return LocalAnswer(self._names.get(name))

    def using(self, ours: Mapping[str, Help]) -> "LocalAnswer":
        return replace(self, stand_ins={name: step.reference for name, step in ours.items()})

    @contextmanager
    def _standing_in(self) -> Iterator[None]:
        names = self._names
        theirs = {name: names[name] for name in self.stand_ins if name in names}
        names.update(self.stand_ins)
        try:
            yield
        finally:
            for name in self.stand_ins.keys() - theirs.keys():
                del names[name]
            names.update(theirs)


def names_used(function: Any) -> set[str]:
    """Return the global names that a function reads, also through the notebook's other ones."""
    used: set[str] = set()
    pending = [function.__code__] if inspect.isfunction(function) else []
    while pending:
        code = pending.pop()
        pending += [part for part in code.co_consts if isinstance(part, CodeType)]
        read = {step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL"}
        for other in map(function.__globals__.get, read - used):
            if inspect.isfunction(other) and other.__globals__ is function.__globals__:
                pending.append(other.__code__)
        used |= read
    return used


def _accepts(function: Any, count: int) -> bool:
    try:
        inspect.signature(function).bind(*range(count))
    except TypeError:
        return False
    except ValueError:  # Some built-in functions do not tell.
        pass
    return True


def _is_data(value: Any) -> bool:
    if isinstance(value, list):
        return len(value) > 50
    shape = getattr(value, "shape", None)
    return isinstance(shape, tuple) and shape != ()
