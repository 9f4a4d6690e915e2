"""A run of a training loop: its start, its steps, and how it ends."""

from collections import deque
from collections.abc import Callable, Generator, Iterable
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from lecturekit._arguments import check_choice
from lecturekit.models.matrices import Array


class Step(NamedTuple):
    """The weights after an update, and the rows that it used (None for all, or for the start)."""

    w: Array
    rows: Array | None = None


class Ending(NamedTuple):
    """Why a run stopped: in one word, and in a sentence."""

    rule: str
    message: str


Run: TypeAlias = Generator[Step, None, Ending]
Seed: TypeAlias = int | np.random.Generator | None


def starting_weights(init: ArrayLike, shape: tuple[int, ...], rng: np.random.Generator) -> Array:
    """Return the weights that `init` asks for: "zeros", "random", or the numbers themselves."""
    if isinstance(init, str):
        check_choice("init", init, ("zeros", "random"))
        return np.zeros(shape) if init == "zeros" else rng.normal(size=shape)
    w = np.array(init, dtype=float)
    if w.shape != shape or not np.isfinite(w).all():
        raise ValueError(f"init must be finite weights of shape {shape}, bias first: got {init!r}.")
    return w


def overflowed(w: Array) -> bool:
    """Tell whether some weights are NaN, or so large that no loss of them could be computed."""
    return not np.vdot(w, w) < 1e200


def finish(run: Run) -> tuple[Array, int, Ending]:
    """Return a run's last weights, its number of updates and its ending. Keep nothing else."""
    step = next(run)  # the start
    updates = 0
    while True:
        try:
            step = next(run)
        except StopIteration as stop:
            return step.w, updates, stop.value
        updates += 1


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
        yield Step(convert(step.w), step.rows)
