"""Copy the steps of a run, in bounded memory."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from lecturekit._arguments import check_count
from lecturekit.models.runs import Ending, overflowed

MOST_FRAMES = 240
MOST_UPDATES = 100_000

_Copier = Callable[[Any, Any], Any]


class Recorded(NamedTuple):
    """Update `number` (0 is the start) took the weights from `before` to `w`, using `rows`."""

    number: int
    w: np.ndarray
    before: np.ndarray
    rows: np.ndarray | None


@dataclass
class Recording:
    """A run with one of its `steps` for each frame. Each has `number`, `w`, `before` and `rows`."""

    steps: list[Recorded]
    ending: Ending

    @property
    def weights(self) -> np.ndarray:
        """The weights on each frame."""
        return np.array([step.w for step in self.steps])

    @property
    def numbers(self) -> np.ndarray:
        """The number of updates made by each frame."""
        return np.array([step.number for step in self.steps])

    @property
    def note(self) -> str:
        """A sentence for the scene's `note` if some updates have no frame, or else nothing."""
        updates = self.steps[-1].number
        shown = len(self.steps) - 1
        return f"Frames show {shown} of the {updates:,} updates." if shown < updates else ""

    def ended(self, captions: list[str]) -> list[str]:
        """Return the captions, with the reason for stopping added to the last."""
        return [*captions[:-1], f"{captions[-1]} {self.ending.message}".strip()]


def record(run: Iterable[Any], frames: int = MOST_FRAMES, limit: int = MOST_UPDATES) -> Recording:
    """Return copies of at most `frames` of a run's steps, always with the first and the last.

    A step is weights, or has them as `.w`. A long run is thinned more and more toward its end,
    since most of the change comes early. It is cut off after `limit` updates, or if it overflows.
    """
    check_count("frames", frames, least=2)
    recording = record_with(_weights_of, run, frames, limit)
    if not np.isfinite(recording.steps[0].w).all():
        raise ValueError("The starting weights hold NaN or inf. Start from ordinary numbers.")
    return recording


def record_with(copy: _Copier, run: Iterable[Any], frames: int, limit: int) -> Recording:
    """Record a run of any kind. `copy(step, previous copy)` gives None if the run has diverged."""
    if not isinstance(run, Iterable):
        raise TypeError(f"The loop returned {run!r}. Put `yield w` in it, after each update.")
    iterator = iter(run)
    ending = Ending("finished", "")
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
        w = copy(step, last.w if last else None)
        if w is None:
            ending = Ending("diverged", "The run diverged: the weights overflowed.")
            break
        last = Recorded(number, w, last.w if last else w, getattr(step, "rows", None))
        if not coarseness or _far_apart(kept[-1], last, coarseness):
            kept.append(last)
        while len(kept) > 2 * frames:
            coarseness = 1.1 * coarseness or 1e-3
            kept = _thinned(kept, coarseness)
    if last is None:
        raise ValueError("The run has no steps. Put `yield w` in the loop, after each update.")
    return Recording(_spread(kept if kept[-1] is last else [*kept, last], frames), ending)


def _spread(steps: list[Recorded], frames: int) -> list[Recorded]:
    """Return so many different steps, about evenly spaced in the root of their number."""
    if len(steps) <= frames:
        return steps
    roots = np.sqrt([step.number for step in steps])
    order = np.arange(frames)
    wanted = np.searchsorted(roots, np.linspace(0, roots[-1], frames))
    skipped = np.maximum.accumulate(wanted - order).clip(0, len(steps) - frames)
    return [steps[i] for i in order + skipped]


def _far_apart(earlier: Recorded, later: Recorded, coarseness: float) -> bool:
    return later.number**0.5 - earlier.number**0.5 >= coarseness


def _thinned(steps: list[Recorded], coarseness: float) -> list[Recorded]:
    kept = steps[:1]
    for step in steps[1:]:
        if _far_apart(kept[-1], step, coarseness):
            kept.append(step)
    return kept


def _weights_of(step: Any, previous: np.ndarray | None) -> np.ndarray | None:
    try:
        w = np.array(getattr(step, "w", step), dtype=float)
    except (TypeError, ValueError):
        w = np.array(0.0)
    if w.ndim == 0 or w.size == 0 or (previous is not None and w.shape != previous.shape):
        raise ValueError(
            f"Every step must be the same number of weights, but one is {str(step)[:80]}. "
            "Write `yield w`, with nothing else."
        )
    return None if previous is not None and overflowed(w) else w
