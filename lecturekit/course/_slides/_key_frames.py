"""The stops that a clicker makes in a player. This runs in the lesson's kernel."""

import io
import re
from base64 import b64encode
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from IPython.display import display

from lecturekit.player import Player
from lecturekit.player._settings import Settings
from lecturekit.scene import Scene

STOPS = "application/vnd.lecturekit.stops+json"
_MOST = 6
_SHORT_RUN = 8
_NUMBER = r"\d+(?:[.,]\d+)*%?"


def key_frames(scene: Scene, notes: str = "", chosen: Sequence[int] = ()) -> list[int]:
    """Return the frames to stop at: all of a short run, and about six of a long one.

    A run starts from its beginning, unless the player opens in the middle of it.
    """
    count = len(scene)
    for frame in chosen:
        if not -count <= frame < count:
            raise ValueError(f"The tag frame:{frame} names no frame. Choose 0 to {count - 1}.")
    first = scene.start if scene.start < count - 1 else 0
    frames = {first, count - 1, *(frame % count for frame in chosen)}
    if not chosen:
        frames.add(0)
        spread = np.linspace(0, count - 1, _MOST).round().astype(int).tolist()
        # The frame after a question answers it.
        asked = [min(frame + step, count - 1) for frame in scene.questions for step in (0, 1)]
        for frame in [*asked, *_quoted(scene.captions, notes), *_novel(scene.captions)]:
            if len(frames) < _MOST:
                frames.add(int(frame))
        while len(frames) < min(count, _MOST):
            frames.add(max(spread, key=lambda one: min(abs(one - other) for other in frames)))
        if count <= _SHORT_RUN:
            frames = set(range(count))
        if first == 1:  # The player opens there because frame 0 has nothing to show.
            frames.remove(0)
    return [first, *sorted(frames - {first})]


def _quoted(captions: Sequence[str], notes: str) -> Iterator[int]:
    """Yield the frames whose captions share a rare phrase with the notes, such as "degree 9"."""

    def phrases(text: str) -> list[tuple[str, str]]:
        words = re.findall(rf"{_NUMBER}|[^\W\d]+", text.lower())
        return [pair for pair in zip(words, words[1:]) if any(w[0].isdigit() for w in pair)]

    said = [set(phrases(caption)) for caption in captions]
    for phrase in phrases(notes):
        frames = [frame for frame, own in enumerate(said) if phrase in own]
        if 1 <= len(frames) <= 2:
            yield frames[0]


def _novel(captions: Sequence[str]) -> list[int]:
    """Return the frames whose captions first say something new, and not just other numbers."""
    firsts: dict[str, int] = {}
    for frame, caption in enumerate(captions):
        firsts.setdefault(" ".join(re.findall(r"[^\W\d]{3,}", caption)), frame)
    # If nearly every caption is new, as with one for each word of a text, none stands out.
    return list(firsts.values()) if len(firsts) <= _SHORT_RUN else []


def show_stops(settings: Settings | None, notes: str, chosen: list[int], stills: bool) -> None:
    """Display where to stop in a player, and the scenes of those stops.

    After the key frames comes one stop for each of the changes to its controls.
    """
    if settings is None:
        return
    scenes: list[str] = []
    stops: list[dict[str, Any]] = []
    for change in [{}, *settings.changes]:
        setting = settings.after(change)
        player = settings.at(setting)
        scene, label = player.scene, ", ".join(f"{k} = {value}" for k, value in change.items())
        place = {"scene": len(scenes), "setting": list(setting), "label": label}
        for frame in (
            [scene.start or len(scene) - 1] if change else key_frames(scene, notes, chosen)
        ):
            stops.append(place | {"frame": frame, "still": _still(player, frame) if stills else ""})
        scenes.append(b64encode(player._packed(compression=6)).decode())
    if settings.changes:
        settings.restore()
    display({STOPS: {"scenes": scenes, "stops": stops}}, raw=True)


def _still(player: Player, frame: int) -> str:
    from lecturekit.scene._stills import figure  # matplotlib is slow to import

    text = io.StringIO()
    figure(player._drawing, frame).savefig(text, format="svg")
    return text.getvalue()
