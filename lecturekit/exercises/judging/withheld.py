"""What `from lecturekit.exercises import linear` gives while a notebook is marked.

The real modules hold the solutions. These have the same names, so that the cells still run.
"""

import re
import sys
from collections.abc import Callable
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from lecturekit.exercises._checker.answer import BORROWED_FILE

# All that a sandbox sees of lecturekit/exercises.
WITHOUT_SOLUTIONS = ("__init__.py", "_checker", "judging")


def holds_solutions(module: str) -> bool:
    found = re.fullmatch(r"lecturekit\.exercises\.(\w+)", module)
    return found is not None and found[1] not in WITHOUT_SOLUTIONS


def withhold_solutions(borrow: Callable[[str], str]) -> None:
    """`borrow("project_1.train")` must return that step's code."""
    sys.meta_path.insert(0, _Importer(borrow))


class _Withheld:
    """An exercise, or a function such as `ready`, that does nothing."""

    def __init__(self, name: str, borrow: Callable[[str], str]) -> None:
        self._name = name
        self._borrow = borrow

    def __call__(self, *_arguments: Any, **_named: Any) -> None:
        print("(This is left out while the notebook is marked.)")

    check = hint = solution = __call__

    def borrow(self) -> None:
        exec(compile(self._borrow(self._name), BORROWED_FILE, "exec"), sys._getframe(1).f_globals)


class _Importer(MetaPathFinder, Loader):
    def __init__(self, borrow: Callable[[str], str]) -> None:
        self._borrow = borrow

    def find_spec(self, name: str, *_: Any, **_named: Any) -> ModuleSpec | None:
        return ModuleSpec(name, self) if holds_solutions(name) else None

    def exec_module(self, module: ModuleType) -> None:
        def member(name: str) -> _Withheld:
            if name.startswith("_"):
                raise AttributeError(name)
            return _Withheld(f"{module.__name__.rpartition('.')[2]}.{name}", self._borrow)

        vars(module)["__getattr__"] = member
