"""Save the lessons' players as pictures."""

import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from nbformat import NotebookNode

from lecturekit.course._running import execute, for_each_lesson, read_lesson


def write_figures(lessons: Sequence[Path], folder: Path, headers_only: bool) -> None:
    """Write each lesson's title picture, and a folder with all its players for slides."""
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as draft:

        def export(path: Path) -> None:
            stem = Path(draft, path.stem)
            execute(read_lesson(path), path, lambda cell: saving_code(cell, stem, not headers_only))

        for_each_lesson(export, lessons)
        for picture in Path(draft).rglob("*.*"):
            target = folder / picture.relative_to(draft)
            if picture.is_file():
                target.parent.mkdir(exist_ok=True)
                shutil.copyfile(picture, target)


def saving_code(cell: NotebookNode, stem: Path, slides: bool, gif: bool = True) -> str:
    """Return the code by which a kernel saves the result of the cell that it has just run."""
    tags = [tag for tag in cell.metadata.get("tags", []) if gif or tag != "readme"]
    result = "Out.get(get_ipython().execution_count - 1)"
    arguments = f"{result}, {str(stem)!r}, {cell.get('id', 'cell')!r}, {tags!r}, {slides}"
    return f"__import__('importlib').import_module({__name__!r}).save_result({arguments})"


def save_result(player: Any, stem: str, cell_id: str, tags: list[str], slides: bool) -> None:
    """In the kernel: save a cell's result, if that is a player.

    The title picture is the last frame of the cell tagged `cover`, or frame N for `cover:N`, or
    else that of the lesson's first player. A cell tagged `readme` also gives a GIF.
    """
    from lecturekit.player import Player
    from lecturekit.scene._stills import bitmap

    if not isinstance(player, Player):
        return
    tag = next((tag for tag in tags if tag.partition(":")[0] == "cover"), "")
    player.frame = int(tag.partition(":")[2] or -1)
    cover = Path(f"{stem}.png")
    if tag or not cover.exists():
        cover.parent.mkdir(parents=True, exist_ok=True)
        bitmap(player._drawing, player.frame, caption=False).save(cover, optimize=True)
    if "readme" in tags:
        player.save(f"{stem}.gif")
    if slides:
        for suffix in ("png", "pdf", "gif") if len(player.scene) > 1 else ("png", "pdf"):
            player.save(Path(stem, f"{cell_id}.{suffix}"))
