"""What the training loops take and yield."""

from collections import deque
from collections.abc import Callable, Generator, Iterable
from typing import NamedTuple, TypeAlias

import numpy as np

from lecturekit.models._solvers.matrices import Array


class Step(NamedTuple):
    """The weights after an update, and the rows that it used (None for all, or for the start)."""

    w: Array
    rows: Array | None = None


class Ending(NamedTuple):
    """Why a run stopped: in one word, and in a sentence."""

    rule: str
    message: str


Run: TypeAlias = Generator[Step, None, Ending]


def finish(run: Run) -> tuple[Array, int, Ending]:
    """Return a run's last weights, its number of updates and its ending. Keep nothing else."""
    step, updates = next(run), 0
    while True:
        try:
            step, updates = next(run), updates + 1
        except StopIteration as stop:
            return step.w, updates, stop.value


def last_weights(steps: Iterable[Step]) -> Array:
    """Return the weights that some steps end on. If they overflow, the caller must say so."""
    with np.errstate(over="ignore", invalid="ignore"):
        return deque(steps, maxlen=1)[0].w


def converted(run: Run, convert: Callable[[Array], Array]) -> Run:
    """Return the same run, with each step's weights converted."""
    while True:
        try:
            step = next(run)
        except StopIteration as stop:
            return stop.value
        yield step._replace(w=convert(step.w))
