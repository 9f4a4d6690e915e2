"""The stops that a clicker makes in a player. This runs in the lesson's kernel."""

import io
import re
from base64 import b64encode
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from IPython.display import display

from lecturekit.player import Handle, Player
from lecturekit.player._menus import Menu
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


def show_stops(
    player: Any, notes: str, chosen: list[int], changes: list[dict[str, Any]], stills: bool
) -> None:
    """Display the scenes of a cell's result, if that is a player, and where to stop in them.

    After the key frames comes one stop for each of the `changes` to its controls.
    """
    if not isinstance(player, Player):
        return
    scenes: list[str] = []
    stops: list[dict[str, Any]] = []

    def add(frames: list[int], label: str) -> None:
        for frame in frames:
            still = _still(player, frame) if stills else ""
            stops.append({"scene": len(scenes), "frame": frame, "label": label, "still": still})
        scenes.append(b64encode(player._packed(compression=6)).decode())

    add(key_frames(player.scene, notes, chosen), "")
    for change in changes:
        if unknown := set(change) - set(player.controls):
            known = ", ".join(player.controls) or "none"
            raise ValueError(f"The player has no control {min(unknown)!r}. It has: {known}.")
        before = {name: player.controls[name].value for name in change}
        _set(player, change)
        label = ", ".join(f"{name} = {value}" for name, value in change.items())
        add([player.scene.start or len(player.scene) - 1], label)
        _set(player, before)
    display({STOPS: {"scenes": scenes, "stops": stops}}, raw=True)


def _set(player: Player, values: dict[str, Any]) -> None:
    """Set some controls. A menu's choice may be given by its label."""
    for name, value in values.items():
        control = player.controls[name]
        if isinstance(control, Handle):
            control._move(*value)
            player._refresh()
        else:
            labeled = dict(control.options) if isinstance(control, Menu) else {}
            control.value = labeled.get(value, value) if isinstance(value, str) else value
    if player._canvas.error:
        raise ValueError(f"With the controls at {values}: {player._canvas.error}")


def _still(player: Player, frame: int) -> str:
    from lecturekit.scene._stills import figure  # matplotlib is slow to import

    text = io.StringIO()
    figure(player._drawing, frame).savefig(text, format="svg")
    return text.getvalue()
