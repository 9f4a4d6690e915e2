"""Move a finished site into its folder without touching anyone else's files."""

import json
import os
import shutil
from collections.abc import Iterable
from pathlib import Path

from lecturekit.course._material import CourseError

_LIST = ".lecturekit-site.json"  # the files that earlier builds wrote


def check_room(folder: Path, names: Iterable[str]) -> None:
    """Refuse to go on if one of these files exists and no earlier build wrote it."""
    folder.mkdir(parents=True, exist_ok=True)
    own = _written_before(folder)
    for name in names:
        if name not in own and os.path.lexists(folder / name):
            raise CourseError(
                f"{folder / name} exists, and lecturekit did not write it. "
                "Move it away, or choose another folder."
            )


def publish(draft: Path, folder: Path) -> None:
    """Copy the draft's files into the folder, and remove those left from an earlier build."""
    new = {path.relative_to(draft).as_posix() for path in draft.rglob("*") if path.is_file()}
    check_room(folder, sorted(new))
    old = _written_before(folder)
    _write_list(folder, old | new)  # If the copy is interrupted, all of these are still ours.
    for name in new:
        (folder / name).parent.mkdir(exist_ok=True)
        shutil.copyfile(draft / name, folder / name)
    for name in old - new:
        (folder / name).unlink(missing_ok=True)
    _write_list(folder, new)


def _written_before(folder: Path) -> set[str]:
    try:
        names = json.loads((folder / _LIST).read_bytes())["files"]
        return {n for n in names if (folder / n).resolve().is_relative_to(folder.resolve())}
    except (OSError, ValueError, LookupError, TypeError):
        return set()


def _write_list(folder: Path, names: set[str]) -> None:
    listing = json.dumps({"format": 1, "files": sorted(names)}, indent=1)
    (folder / _LIST).write_text(listing, "utf-8")
