"""Copy the steps of a run, in bounded memory."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from lecturekit.models._solvers.runs import Ending, Step
from lecturekit.models._solvers.stopping import overflowed

MOST_FRAMES = 240
MOST_UPDATES = 100_000


class Recorded(NamedTuple):
    """Update `number` (0 is the start) took the weights from `before` to `w`, using `rows`."""

    number: int
    w: np.ndarray
    before: np.ndarray
    rows: np.ndarray | None


@dataclass
class Recording:
    steps: list[Recorded]
    ending: Ending

    @property
    def weights(self) -> np.ndarray:
        return np.array([step.w for step in self.steps])

    @property
    def numbers(self) -> np.ndarray:
        return np.array([step.number for step in self.steps])

    @property
    def note(self) -> str:
        updates, shown = self.steps[-1].number, len(self.steps) - 1
        return f"Frames show {shown} of the {updates:,} updates." if shown < updates else ""

    def ended(self, captions: list[str]) -> list[str]:
        """Return the captions, with the reason for stopping added to the last."""
        return [*captions[:-1], f"{captions[-1]} {self.ending.message}".strip()]


def record(run: Iterable[Any], frames: int = MOST_FRAMES, limit: int = MOST_UPDATES) -> Recording:
    """Return at most `frames` of a run's steps, always with the first and the last.

    A run yields a `Step` or bare weights. A long one is thinned more and more toward its end,
    since most of the change comes early. It is cut off after `limit` updates.
    """
    if not isinstance(run, Iterable):
        raise TypeError(f"The loop returned {run!r}. Put `yield w` in it, after each update.")
    iterator, ending = iter(run), Ending("finished", "")
    kept: list[Recorded] = []
    last, coarseness = None, 0.0
    for number in range(limit + 2):
        try:
            step = next(iterator)
        except StopIteration as stop:
            ending = stop.value if isinstance(stop.value, Ending) else ending
            break
        if number > limit:
            ending = Ending("cut", f"The recording was cut short after {limit:,} updates.")
            break
        w, rows = step if isinstance(step, Step) else (step, None)
        w = _copied(w, last.w.shape if last else None)
        if last and overflowed(w):
            ending = Ending("diverged", "The run diverged: the weights overflowed.")
            break
        last = Recorded(number, w, last.w if last else w, rows)
        if not coarseness or _far_apart(kept[-1], last, coarseness):
            kept.append(last)
        while len(kept) > 2 * frames:
            coarseness = 1.1 * coarseness or 1e-3
            kept = _thinned(kept, coarseness)
    if last is None:
        raise ValueError("The run has no steps. Put `yield w` in the loop, after each update.")
    if not np.isfinite(last.w).all():
        raise ValueError("The starting weights hold NaN or inf. Start from ordinary numbers.")
    kept += [] if kept[-1] is last else [last]
    if len(kept) > frames:
        roots = np.sqrt([step.number for step in kept])
        order = np.arange(frames)
        wanted = np.searchsorted(roots, np.linspace(0, roots[-1], frames))
        kept = [
            kept[i]
            for i in np.maximum.accumulate(wanted - order).clip(0, len(kept) - frames) + order
        ]
    return Recording(kept, ending)


def _far_apart(earlier: Recorded, later: Recorded, coarseness: float) -> bool:
    return later.number**0.5 - earlier.number**0.5 >= coarseness


def _thinned(steps: list[Recorded], coarseness: float) -> list[Recorded]:
    kept = steps[:1]
    for step in steps[1:]:
        if _far_apart(kept[-1], step, coarseness):
            kept.append(step)
    return kept


def _copied(w: Any, shape: tuple[int, ...] | None) -> np.ndarray:
    try:
        copy = np.array(w, dtype=float)
    except (TypeError, ValueError):
        copy = np.array(0.0)
    if copy.ndim == 0 or copy.size == 0 or shape not in (None, copy.shape):
        raise ValueError(
            f"Every step must be the same number of weights, but one is {str(w)[:80]}. "
            "Write `yield w`, with nothing else."
        )
    return copy
