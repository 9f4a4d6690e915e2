"""Problems to solve on paper, with fresh numbers. `kinds` holds ours, and the rest makes more."""

from lecturekit.problems._catalog import find, our_kinds
from lecturekit.problems._problem import Choice, Kind, Number, Problem, Random, kind, need
from lecturekit.problems._working import (
    digits,
    dot,
    exp,
    given,
    log,
    sqrt,
    table,
    tanh,
    total,
    vector,
    worked,
)

__all__ = [
    "KINDS",
    "Choice",
    "Kind",
    "Number",
    "Problem",
    "Random",
    "digits",
    "dot",
    "exp",
    "find",
    "given",
    "kind",
    "log",
    "need",
    "sqrt",
    "table",
    "tanh",
    "total",
    "vector",
    "worked",
]

KINDS: dict[str, Kind]


def __getattr__(name: str) -> dict[str, Kind]:
    """Load `KINDS` at its first use: they import the models, which a build may never need."""
    if name == "KINDS":
        return our_kinds()
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
