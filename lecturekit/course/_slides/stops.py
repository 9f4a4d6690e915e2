"""The stops that a clicker makes in a player."""

from base64 import b64encode
from collections.abc import Sequence
from typing import Any

import numpy as np
from IPython.display import display

from lecturekit.course._lesson import Cell
from lecturekit.course._settings import IN_KERNEL
from lecturekit.player.stored_settings import Settings
from lecturekit.scene import Scene

STOPS = "application/vnd.lecturekit.stops+json"
_SHORT_RUN, _EVENLY_SPACED = 8, 6


def stops_code(cell: Cell) -> str:
    """Return the code by which a kernel gives a cell's stops, once its settings are stored."""
    module = f"__import__('importlib').import_module({__name__!r})"
    return f"{module}.show_stops({IN_KERNEL}, {cell.frames('frame')})"


def show_stops(settings: Settings | None, chosen: list[int]) -> None:
    """In the kernel: display the key frames, and then one stop for each change of the controls."""
    if settings is None:
        return
    scenes: list[str] = []
    stops: list[dict[str, Any]] = []
    for change in [{}, *settings.changes]:
        setting = settings.after(change)
        player = settings.at(setting)
        scene = player.scene
        frames = [scene.start or len(scene) - 1] if change else key_frames(scene, chosen)
        stops += [{"scene": len(scenes), "setting": setting, "frame": frame} for frame in frames]
        scenes.append(b64encode(player._packed(compression=6)).decode())
    if settings.changes:
        settings.restore()
    display({STOPS: {"scenes": scenes, "stops": stops}}, raw=True)


def key_frames(scene: Scene, chosen: Sequence[int] = ()) -> list[int]:
    """Return the opening frame, and then the chosen frames and the last, or a spread of them."""
    count = len(scene)
    for frame in chosen:
        if not -count <= frame < count:
            raise ValueError(f"The tag frame:{frame} names no frame. Choose 0 to {count - 1}.")
    opening = scene.start if scene.start < count - 1 else 0  # The end would give the answer away.
    if not chosen:
        first = int(opening == 1)  # A player opens on frame 1 if frame 0 has nothing to show.
        many = count - first if count <= _SHORT_RUN else _EVENLY_SPACED
        chosen = np.linspace(first, count - 1, many).round().astype(int).tolist()
    return [opening, *sorted({count - 1, *(frame % count for frame in chosen)} - {opening})]
