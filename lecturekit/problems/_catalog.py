"""Our kinds of problem, by name and by lesson."""

import pkgutil
from collections.abc import Mapping
from functools import cache
from importlib import import_module

from lecturekit.problems import kinds
from lecturekit.problems._problem import Kind


@cache
def our_kinds() -> dict[str, Kind]:
    """Return the kinds of every module in `kinds`, in the order of their lessons."""
    found: dict[str, Kind] = {}
    for module in pkgutil.iter_modules(kinds.__path__, f"{kinds.__name__}."):
        for one in vars(import_module(module.name)).values():
            if not isinstance(one, Kind):
                continue
            if one.name in found:
                raise ValueError(f"Two kinds are called {one.name}. Rename that in {module.name}.")
            found[one.name] = one
    return {kind.name: kind for kind in sorted(found.values(), key=lambda kind: kind.lesson)}


def find(name: str, among: Mapping[str, Kind] | None = None) -> list[Kind]:
    """Return the kinds of a lesson, such as "02" or "02_perceptron", or the kind of this name."""
    among = our_kinds() if among is None else among
    if name in among:
        return [among[name]]
    number = name.partition("_")[0].zfill(2)
    found = [one for one in among.values() if one.lesson in (name, number)]
    if not found:
        lessons = ", ".join(dict.fromkeys(one.lesson for one in among.values() if one.lesson))
        raise ValueError(
            f"{name!r} is no lesson with problems, and no kind of problem.\n"
            f"The lessons are {lessons}.\nThe kinds are {', '.join(among)}."
        )
    return found
