"""The stops that a clicker makes in a player."""

from base64 import b64encode
from collections.abc import Sequence
from typing import Any

from lecturekit.course._lesson import Cell
from lecturekit.course._material import CourseError
from lecturekit.course._record.outputs import StoredPlayer

_SHORT_RUN = 8  # frames, each of which is a stop
_EVENLY_SPACED = 6  # stops in a longer run


def stops_of(player: StoredPlayer, cell: Cell) -> dict[str, Any]:
    """Return what `deck.html` needs: the key frames, then a stop for each change of controls."""
    chosen = cell.frames("frame") if player.is_result else []
    for frame in chosen:
        if not -player.frame_count <= frame < player.frame_count:
            raise CourseError(
                f"In {cell}, the tag frame:{frame} names no frame. "
                f"Choose 0 to {player.frame_count - 1}."
            )
    start = player.settings["start"] if player.settings else ()
    frames = key_frames(player.frame_count, player.opening_frame, chosen)
    stops = [{"scene": 0, "setting": start, "frame": frame} for frame in frames]
    for number, change in enumerate(player.changes, start=1):
        stops.append({"scene": number, "setting": change.setting, "frame": change.frame})
    scenes = [player.scene, *(change.scene for change in player.changes)]
    return {
        "scenes": [b64encode(scene).decode() for scene in scenes],
        "stops": stops,
        "settings": player.settings,
    }


def key_frames(count: int, opening: int = 0, chosen: Sequence[int] = ()) -> list[int]:
    """Return the opening frame, and then the chosen frames and the last, or a spread of them."""
    last = count - 1
    if opening == last:  # The end would give the answer away.
        opening = 0
    first = 1 if opening == 1 else 0  # A player opens on frame 1 if frame 0 has nothing to show.
    if chosen:
        frames = {frame % count for frame in chosen}
    elif count <= _SHORT_RUN:
        frames = set(range(first, count))
    else:
        gap = (last - first) / (_EVENLY_SPACED - 1)
        frames = {round(first + number * gap) for number in range(_EVENLY_SPACED)}
    return [opening, *sorted((frames | {last}) - {opening})]
