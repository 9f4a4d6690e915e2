"""Save the lessons' players as pictures."""

import shutil
import tempfile
from pathlib import Path
from typing import Any

from lecturekit.course._course import Course
from lecturekit.course._lesson import Cell, Lesson
from lecturekit.course._running import for_each, in_kernel, run


def write_figures(course: Course, folder: Path, headers_only: bool) -> None:
    """Write each lesson's title picture, and a folder with all its players for slides."""
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as draft:

        def export(lesson: Lesson) -> None:
            run(lesson, lambda cell: saving_code(cell, Path(draft, lesson.stem), not headers_only))

        for_each(export, course.lessons)
        for picture in Path(draft).rglob("*.*"):
            target = folder / picture.relative_to(draft)
            if picture.is_file():
                target.parent.mkdir(exist_ok=True)
                shutil.copyfile(picture, target)


def saving_code(cell: Cell, stem: Path, slides: bool, gif: bool = True) -> str:
    """Return the code by which a kernel saves the result of the cell that it has just run."""
    cover = [*cell.frames("cover"), -1][0] if cell.has("cover") else None
    name = cell.node.get("id", f"cell-{cell.number}")
    return in_kernel(save_result, str(stem), name, cover, gif and cell.has("readme"), slides)


def save_result(
    player: Any, stem: str, name: str, cover: int | None, gif: bool, slides: bool
) -> None:
    """In the kernel: save a cell's result, if that is a player.

    The title picture is the last frame of the cell tagged `cover`, or frame N for `cover:N`, or
    else that of the lesson's first player. A cell tagged `readme` also gives a GIF.
    """
    from lecturekit.player import Player
    from lecturekit.scene.stills import bitmap

    if not isinstance(player, Player):
        return
    player.frame = -1 if cover is None else cover
    picture = Path(f"{stem}.png")
    if cover is not None or not picture.exists():
        picture.parent.mkdir(parents=True, exist_ok=True)
        bitmap(player._drawing, player.frame, caption=False).save(picture, optimize=True)
    if gif:
        player.save(f"{stem}.gif")
    if slides:
        for suffix in ("png", "pdf", "gif") if len(player.scene) > 1 else ("png", "pdf"):
            player.save(Path(stem, f"{name}.{suffix}"))
