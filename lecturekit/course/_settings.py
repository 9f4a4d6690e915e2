"""Have a lesson's kernel store each player's settings."""

from pathlib import Path
from typing import Any

from IPython.display import display

from lecturekit.course._lesson import Cell
from lecturekit.course._material import CourseError
from lecturekit.course._running import in_kernel
from lecturekit.player import Player
from lecturekit.player.stored_settings import Settings

SETTINGS = "application/vnd.lecturekit.settings+json"
IN_KERNEL = "_lecturekit_settings"  # the variable that holds the last cell's `Settings`, or None


def storing_code(cell: Cell, root: Path, stem: str, quick: bool) -> str:
    """Return the code by which a kernel stores the settings of the cell that it has just run."""
    if unknown := set(cell.declared) - {"values", "probes", "most"}:
        raise CourseError(f"In {cell}, {min(unknown)!r} is unknown. Write values, probes or most.")
    changes = cell.slideshow.get("controls", [])
    changes = changes if isinstance(changes, list) else [changes]
    return f"{IN_KERNEL} = {in_kernel(store, cell.declared, changes, str(root), stem, quick)}"


def store(
    player: Any,
    declared: dict[str, Any],
    changes: list[dict[str, Any]],
    root: str,
    stem: str,
    quick: bool,
) -> Settings | None:
    """In the kernel: write the settings of a cell's result, if that is a player, and list them."""
    if not isinstance(player, Player):
        return None
    settings = Settings(player, **declared, changes=changes, quick=quick)
    stored = settings.write(Path(root), f"settings/{stem}")
    display({SETTINGS: {"name": player._canvas.name, "stored": stored}}, raw=True)
    return settings
