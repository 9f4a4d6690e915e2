"""The numbers behind one property of a mark, for all its frames."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from lecturekit.scene.marks import PerFrame

_LONE_VALUES = (str, int, float, np.number)


@dataclass
class Track:
    """One frame's values after another's, and how many each has. A lone frame stands for all."""

    values: np.ndarray
    lengths: list[int]

    @classmethod
    def of(cls, frames: Sequence[np.ndarray]) -> "Track":
        return cls(np.concatenate(frames), list(map(len, frames)))

    def at(self, frame: int) -> np.ndarray:
        frame %= len(self.lengths)
        start = sum(self.lengths[:frame])
        return self.values[start : start + self.lengths[frame]]


def frames_of(value: Any) -> list[Any]:
    return value if isinstance(value, PerFrame) else [value]


def numbers(value: Any) -> np.ndarray:
    flat = np.asarray(value, dtype=float).ravel()
    if not np.isfinite(flat).all():
        raise ValueError("A mark has a value that is NaN or infinite. Leave that element out.")
    return flat


def pairs(xy: Any) -> np.ndarray:
    xy = np.asarray(xy, dtype=float)
    if xy.size and xy.shape[-1:] != (2,):
        raise ValueError(
            f"Positions must be (x, y) pairs, not shape {xy.shape}. Try np.c_[xs, ys]."
        )
    return xy.reshape(-1, 2)


def track(value: Any, convert: Callable[[Any], np.ndarray] = numbers) -> Track:
    """Return the track of a constant or of a `PerFrame`."""
    if isinstance(value, _LONE_VALUES):
        return _constant(value, convert)
    block = stacked(value) if convert in (numbers, pairs) else None
    if block is not None:
        return evenly(convert(block), len(block))
    frames = frames_of(value)
    if convert is not pairs and all(isinstance(one, _LONE_VALUES) for one in frames):
        return evenly(convert(frames), len(frames))
    return Track.of([convert(one) for one in frames])


@lru_cache(maxsize=256)  # Most marks share their few colors and sizes.
def _constant(value: Any, convert: Callable[[Any], np.ndarray]) -> Track:
    return Track.of([convert(value)])


def path_tracks(paths: Any) -> tuple[Track, Track]:
    """Return the track of some paths' corners, and that of how many corners each path has."""
    block = stacked(paths)
    if block is not None:
        return evenly(pairs(block), len(block)), evenly(_joined(block[0])[1], 1)
    corners, counts = zip(*map(_joined, frames_of(paths)))
    return Track.of(corners), Track.of(counts)


def stacked(value: Any, dtype: type | None = float) -> np.ndarray | None:
    """Return many frames of one shape as a single array, which is far quicker to convert."""
    if not isinstance(value, PerFrame):
        return None
    try:
        block = np.array(value, dtype=dtype)
    except ValueError:
        return None
    return block if block.size else None


def evenly(values: np.ndarray, frames: int) -> Track:
    return Track(values, [len(values) // frames] * frames)


def _joined(paths: Any) -> tuple[np.ndarray, np.ndarray]:
    """Return the corners of one path or of several in a row, and how many each path has."""
    if isinstance(paths, np.ndarray) and paths.ndim == 3:
        return pairs(paths), np.full(len(paths), paths.shape[1])
    if len(paths) == 0 or (len(paths[0]) and np.isscalar(paths[0][0])):
        return pairs(paths), np.array([len(paths)])
    return np.concatenate([pairs(path) for path in paths]), np.array(list(map(len, paths)))
