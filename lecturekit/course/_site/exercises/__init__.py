"""Exercises that are written and checked in the site's pages."""

import json
import shutil
import sys
from collections.abc import Callable
from pathlib import Path

from lecturekit.course._handing_out import Handout
from lecturekit.course._site.exercises.downloads import Unavailable
from lecturekit.course._site.exercises.finding import checkable, stubs_in
from lecturekit.course._site.exercises.runtime import own_code, write_editor, write_python
from lecturekit.course._site.scripts import WEB
from lecturekit.player.static_page import script, stylesheet


class Practice:
    """Finds the lessons' exercises, and writes what their pages need into a folder."""

    def __init__(self, course: Handout, folder: Path, is_fresh: bool = False) -> None:
        folder.mkdir()
        (folder / "lecturekit.zip").write_bytes(own_code(course))
        found = [list(stubs_in(lesson)) for lesson in course.lessons]
        kept = checkable(found, folder / "lecturekit.zip", is_fresh)
        self.stubs = {lesson.stem: stubs for lesson, stubs in zip(course.lessons, kept)}
        self.missing: list[str] = []
        self.has_python = False
        self.has_editor = False
        if any(kept):
            self.has_python = self._wrote(write_python, folder, "Exercises cannot be checked")
            self.has_editor = self._wrote(write_editor, folder, "Code is typed in plain text areas")
        if self.has_python:
            shutil.copyfile(WEB / "worker.js", folder / "worker.js")
            (folder / "player.js").write_text(_player_script(), "utf-8")
        else:
            (folder / "lecturekit.zip").unlink()

    def report(self) -> None:
        for line in self.missing:
            print(f"lecturekit: {line}", file=sys.stderr)

    def _wrote(self, write: Callable[[Path], None], folder: Path, loss: str) -> bool:
        try:
            write(folder)
        except Unavailable as error:
            self.missing.append(f"{loss} on this site. {error}, and build the site again.")
            return False
        return True


def _player_script() -> str:
    """Return a script that defines `mountPlayer`, for pages that may have no player yet."""
    style = json.dumps(f"<style>{stylesheet()}</style>")
    lines = [script("static"), f'document.head.insertAdjacentHTML("beforeend", {style});']
    return "\n".join(["var mountPlayer = (() => {", *lines, "return mountStatic;", "})();"])
