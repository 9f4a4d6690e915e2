"""Move a finished site or set of slides into its folder, touching no one else's files."""

import json
import os
import shutil
from collections.abc import Iterable
from pathlib import Path

from lecturekit.course._material import CourseError

_SITE = ".lecturekit-site.json"  # a listing: the files that earlier builds wrote


def check_room(folder: Path, names: Iterable[str], listing: str = _SITE) -> None:
    """Refuse to go on if one of these files exists and no earlier build wrote it."""
    folder.mkdir(parents=True, exist_ok=True)
    own = written_before(folder, listing)
    for name in names:
        if name not in own and os.path.lexists(folder / name):
            raise CourseError(
                f"{folder / name} exists, and lecturekit did not write it. "
                "Move it away, or choose another folder."
            )


def publish(draft: Path, folder: Path, listing: str = _SITE) -> None:
    """Copy the draft's files into the folder, and remove those left from an earlier build."""
    new = {path.relative_to(draft).as_posix() for path in draft.rglob("*") if path.is_file()}
    check_room(folder, sorted(new), listing)
    old = written_before(folder, listing)
    _write_list(folder / listing, old | new)  # After an interruption, all of these are still ours.
    for name in new:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(draft / name, folder / name)
    for name in old - new:
        (folder / name).unlink(missing_ok=True)
    _write_list(folder / listing, new)


def written_before(folder: Path, listing: str) -> set[str]:
    try:
        names = json.loads((folder / listing).read_bytes())["files"]
        return {n for n in names if (folder / n).resolve().is_relative_to(folder.resolve())}
    except (OSError, ValueError, LookupError, TypeError):
        return set()


def _write_list(path: Path, names: set[str]) -> None:
    path.write_text(json.dumps({"format": 1, "files": sorted(names)}, indent=1), "utf-8")
