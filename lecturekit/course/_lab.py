"""Give a student their own copy of the course, and open it."""

import hashlib
import json
import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from lecturekit.course._material import MATERIAL, find_lessons


def copy_course(folder: Path, add_newer: bool = False) -> None:
    """Add whatever the folder lacks. No file that exists is ever written to.

    Each copy records, in its metadata, the edition that it came from. That tells a lesson which
    the student has edited from one which the course has revised.
    """
    if folder.resolve() == MATERIAL.resolve():
        return
    for picture in (MATERIAL / "figures").glob("*.png"):
        _create(folder / "figures" / picture.name, picture.read_bytes())
    notebooks = folder / "notebooks"
    editions = {_edition_of(path) for path in notebooks.glob("*.ipynb")}
    added, outdated = [], []
    for lesson in find_lessons():
        notebook = json.loads(lesson.read_bytes())
        sources = ["".join(cell["source"]) for cell in notebook["cells"]]
        edition = hashlib.sha256(json.dumps(sources).encode()).hexdigest()[:8]
        notebook["metadata"]["lecturekit"] = {"format": 1, "edition": edition}
        content = json.dumps(notebook, indent=1, ensure_ascii=False).encode()
        own, beside = notebooks / lesson.name, notebooks / f"{lesson.stem}-new-{edition}.ipynb"
        if _create(own, content):
            added.append(own.name)
        elif edition not in editions and _edition_of(own):
            if not add_newer:
                outdated.append(lesson.stem)
            elif _create(beside, content):
                added.append(beside.name)
    if added:
        names = ", ".join(added) if len(added) < 5 else f"{len(added)} lessons"
        print(f"Added {names} to {notebooks}")
    if outdated:
        print(f"There are newer versions of {', '.join(outdated)}. Yours are untouched.")
        print(f'To get them beside yours, run: lecturekit lab "{folder}" --add-newer')


def open_lab(folder: Path, options: Sequence[str]) -> int:
    """Run JupyterLab on the first lesson, reachable from this computer only."""
    first = quote(find_lessons()[0].name)
    command = [
        *(sys.executable, "-m", "jupyterlab", "--ServerApp.ip=127.0.0.1"),
        f"--ServerApp.root_dir={folder.resolve()}",
        f"--LabApp.default_url=/lab/tree/notebooks/{first}",
        # The course needs no network, so JupyterLab should not ask it for news or extensions.
        "--LabApp.extension_manager=readonly",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        *options,
    ]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        command.append("--allow-root")  # In a container there is often no other user.
    sys.stdout.flush()
    if os.name == "posix":
        os.execv(sys.executable, command)  # so that Ctrl+C reaches JupyterLab alone
    return subprocess.call(command)


def _create(path: Path, content: bytes) -> bool:
    """Write a file unless it exists, and tell whether it was written."""
    if os.path.lexists(path):
        return False
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")  # An interrupted copy must not count as one.
    partial.write_bytes(content)
    partial.replace(path)
    return True


def _edition_of(path: Path) -> str | None:
    try:
        return json.loads(path.read_bytes())["metadata"]["lecturekit"]["edition"]
    except (OSError, ValueError, LookupError, TypeError):
        return None
