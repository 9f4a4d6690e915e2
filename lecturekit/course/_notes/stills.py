"""The frames of a player that the lecture notes show."""

import io
from typing import Any

from lecturekit.course._lesson import Cell
from lecturekit.course._running import in_kernel

STILLS = "application/vnd.lecturekit.stills+json"


def still_code(cell: Cell) -> str:
    """Return the code by which a kernel displays the stills of the cell that it has just run."""
    return in_kernel(show_stills, cell.frames("still") or [-1])


def show_stills(player: Any, frames: list[int]) -> None:
    """In the kernel: display some frames of a cell's result, if that is a player."""
    from IPython.display import display

    from lecturekit.player import Player
    from lecturekit.scene.stills import figure

    if not isinstance(player, Player):
        return
    scene, stills = player.scene, []
    for frame in frames:
        if not -len(scene) <= frame < len(scene):
            raise ValueError(f"The tag still:{frame} names no frame. Choose 0 to {len(scene) - 1}.")
        picture = io.StringIO()
        figure(player._drawing, frame % len(scene), caption=False).savefig(picture, format="svg")
        caption = f"{scene.captions[frame]}\n{scene.note}".strip()
        stills.append({"svg": picture.getvalue(), "caption": caption})
    display({STILLS: {"stills": stills}}, raw=True)
