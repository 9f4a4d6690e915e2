"""Values that change from frame to frame."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from lecturekit.scene import PerFrame


def moving(frames: Iterable[Any]) -> Any:
    """Return the values as a `PerFrame`. A lone one is a constant, which suits any scene."""
    values = PerFrame(frames)
    return values[0] if len(values) == 1 else values


def revealed(first_frames: Any, frames: int, opacity: Any = 1.0) -> PerFrame:
    """Return the opacity of some elements on each frame, given the frame where each appears."""
    return PerFrame(opacity * (np.asarray(first_frames) <= frame) for frame in range(frames))
