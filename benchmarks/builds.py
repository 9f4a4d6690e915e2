"""How long builds take, with and without kept runs: python -m benchmarks.builds [NN ...]

Each command is a process of its own, as for a user, and the cache starts empty.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import median

from benchmarks.table import print_table

_ROOT = Path(__file__).parents[1]
_TWO_LESSONS = ["02", "09"]
_ROUNDS = 5


def _seconds(folder: Path, command: str, *options: str) -> float:
    line = [sys.executable, "-m", "lecturekit", command, str(folder / command), *options]
    variables = os.environ | {"LECTUREKIT_RECORDS": str(folder / "records")}
    start = time.monotonic()
    subprocess.run(
        [*line, "--lessons", str(folder / "course")], env=variables, check=True, capture_output=True
    )
    return time.monotonic() - start


def _edit_prose(folder: Path, lesson: str) -> None:
    """Add a sentence with a formula that no build has set yet."""
    path = min(folder.glob(f"course/notebooks/{lesson}*.ipynb"))
    notebook = json.loads(path.read_bytes())
    first = notebook["cells"][0]
    first["source"] = "".join(first["source"]) + f"\n\nNow $t = {time.time_ns()}$."
    path.write_text(json.dumps(notebook), "utf-8")


def _copy_course(folder: Path) -> Path:
    for name in ("notebooks", "figures"):
        shutil.copytree(_ROOT / name, folder / "course" / name)
    return folder


def _part(folder: Path, lessons: Sequence[str]) -> list[list[str]]:
    only = ["--only", *lessons]
    rows = [[f"Site of {', '.join(lessons)}, first", f"{_seconds(folder, 'site', *only):.1f} s"]]
    for command in ("site", "slides"):
        unchanged = []
        edited = []
        for _ in range(_ROUNDS):
            unchanged.append(_seconds(folder, command, *only))
            _edit_prose(folder, lessons[0])
            edited.append(_seconds(folder, command, *only))
        rows.append([f"`{command}` after no change", f"{median(unchanged):.1f} s"])
        rows.append([f"`{command}` after an edit to prose", f"{median(edited):.1f} s"])
    return rows


def _whole(folder: Path) -> list[list[str]]:
    site = _seconds(folder, "site")
    slides = _seconds(folder, "slides", "--pdf")
    kept = sum(path.stat().st_size for path in (folder / "records").iterdir())
    return [
        ["The whole site, first", f"{site:.0f} s"],
        ["Then all decks and notes", f"{slides:.0f} s"],
        ["Both together", f"{site + slides:.0f} s"],
        ["The whole site again", f"{_seconds(folder, 'site'):.0f} s"],
        ["Kept in the cache", f"{kept / 1e6:.0f} MB"],
    ]


def report(only: Sequence[str] = ()) -> None:
    """With `only`, time just those lessons, and not the whole course."""
    with tempfile.TemporaryDirectory() as temporary:
        rows = _part(_copy_course(Path(temporary, "part")), only or _TWO_LESSONS)
        if not only:
            rows += _whole(_copy_course(Path(temporary, "whole")))
    print_table("Builds", ["", ""], rows)


if __name__ == "__main__":
    report(sys.argv[1:])
