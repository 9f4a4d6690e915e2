"""Our kinds of problem, by name and by lesson."""

from collections.abc import Mapping

from lecturekit.problems._problem import Kind
from lecturekit.problems.kinds import (
    evaluation,
    language,
    linear,
    logistic,
    nonlinear,
    text,
    transformers,
)

_MODULES = linear, logistic, text, evaluation, nonlinear, language, transformers
_ALL = [one for module in _MODULES for one in vars(module).values() if isinstance(one, Kind)]
KINDS = {one.name: one for one in sorted(_ALL, key=lambda one: one.lesson)}


def find(name: str, among: Mapping[str, Kind] = KINDS) -> list[Kind]:
    """Return the kinds of a lesson, such as "02" or "02_perceptron", or the kind of this name."""
    if name in among:
        return [among[name]]
    number = name.partition("_")[0].zfill(2)
    if found := [one for one in among.values() if one.lesson in (name, number)]:
        return found
    lessons = ", ".join(dict.fromkeys(one.lesson for one in among.values() if one.lesson))
    raise ValueError(
        f"{name!r} is no lesson with problems, and no kind of problem.\n"
        f"The lessons are {lessons}.\nThe kinds are {', '.join(among)}."
    )
