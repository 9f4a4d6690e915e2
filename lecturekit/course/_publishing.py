"""Move a finished site, set of slides or set of pictures into its folder.

A listing in that folder names the files that earlier builds wrote, so no one else's are touched.
"""

import io
import json
import os
import shutil
import zipfile
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import Any

from lecturekit._files import replacing
from lecturekit.course._material import CourseError


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def zipped(files: Mapping[str, bytes]) -> bytes:
    """Return an archive with no dates, so that two builds give the same bytes."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, file in files.items():
            archive.writestr(zipfile.ZipInfo(name), file, zipfile.ZIP_DEFLATED)
    return content.getvalue()


def files_in(folder: Path) -> set[str]:
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


def check_room(folder: Path, names: Iterable[str], listing: str) -> None:
    """Refuse to go on if one of these files exists and no earlier build wrote it."""
    folder.mkdir(parents=True, exist_ok=True)
    own = written_before(folder, listing)
    for name in sorted(names):
        if name not in own and os.path.lexists(folder / name):
            raise CourseError(
                f"{folder / name} exists, and lecturekit did not write it. "
                "Move it away, or choose another folder."
            )


def publish(
    draft: Path, folder: Path, listing: str, kept: Collection[str] = (), **notes: object
) -> None:
    """Copy the draft's files into the folder. Of an earlier build's, only those `kept` stay.

    The listing also takes any `notes`, for the next build to read.
    """
    new = files_in(draft)
    old = written_before(folder, listing)
    _write_listing(folder / listing, old | new, {})  # After an interruption, all are still ours.
    for name in old - new - set(kept):  # first, since they may hold what has become private
        (folder / name).unlink(missing_ok=True)
    for name in new:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(draft / name, folder / name)
    _write_listing(folder / listing, new | set(kept), notes)


def read_listing(folder: Path, listing: str) -> dict[str, Any]:
    try:
        content = json.loads((folder / listing).read_bytes())
    except (OSError, ValueError):
        return {}
    return content if isinstance(content, dict) else {}


def written_before(folder: Path, listing: str) -> set[str]:
    inside = folder.resolve()
    try:
        names = read_listing(folder, listing)["files"]
        return {name for name in names if (folder / name).resolve().is_relative_to(inside)}
    except (OSError, ValueError, LookupError, TypeError):
        return set()


def _write_listing(path: Path, names: set[str], notes: Mapping[str, object]) -> None:
    with replacing(path) as draft:
        listed = {"format": 1, "files": sorted(names), **notes}
        draft.write_text(json.dumps(listed, indent=1), "utf-8")
