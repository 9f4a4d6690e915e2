"""Give a student their own copy of the course, and open it."""

import os
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from urllib.parse import quote

from lecturekit.course._material import MATERIAL, OWN_COPY, RUN_COMMAND, CourseError, find_lessons
from lecturekit.course._stamps import Notebook, create, fingerprint, parse, stamp_of, stamped

_ORIGINALS = ".editions"  # each lesson as it was copied, for nbdime to compare with


def copy_course(folder: Path, add_newer: bool = False, source: Path | None = None) -> str:
    """Add whatever the folder lacks, and return the first lesson's name.

    No file that exists is ever written to. `source` is a lecturer's course, in place of ours.
    """
    if folder.resolve() == (source or MATERIAL).resolve():
        return find_lessons(folder)[0].name
    lessons = {}
    for name, content in _files_of(source).items():
        if not name.endswith(".ipynb"):
            create(folder / name, content)
        elif notebook := parse(content):
            lessons[Path(name).name] = notebook
        else:
            print(f"{name} is damaged, perhaps by a conflict in git, so it is not copied.")
    if not lessons:
        raise CourseError(f"No lesson in {MATERIAL} can be read. Download the course again.")
    if outdated := _add_lessons(lessons, folder, add_newer):
        opened_by_run = folder.resolve() == (MATERIAL / OWN_COPY).resolve()
        command = RUN_COMMAND if opened_by_run else f'lecturekit lab "{folder}"'
        if source:
            command += f' --lessons "{source}"'
        print(f"There are newer versions of {', '.join(outdated)}. Yours are untouched.")
        print(f"To get them beside yours, run: {command} --add-newer")
    return next(iter(lessons))


def _files_of(source: Path | None) -> dict[str, bytes]:
    if source:
        from lecturekit.course._course import Course
        from lecturekit.course._handing_out import handout_of

        return handout_of(Course(source)).archive()
    paths = find_lessons(MATERIAL)
    paths += MATERIAL.glob("figures/*.png")
    paths += MATERIAL.glob("notebooks/course.toml")
    return {f"{path.parent.name}/{path.name}": path.read_bytes() for path in paths}


def _add_lessons(lessons: Mapping[str, Notebook], folder: Path, add_newer: bool) -> list[str]:
    """Copy the missing lessons, and return those of which only an older version is there."""
    notebooks = folder / "notebooks"
    originals = folder / _ORIGINALS
    stamps = {stamp_of(path) for path in notebooks.glob("*.ipynb")}
    added = []
    outdated = []
    for name, notebook in lessons.items():
        own = notebooks / name
        newest = fingerprint(notebook)
        content = stamped(notebook)
        beside = own.with_stem(f"{own.stem}-new-{newest}")
        create(originals / f"{newest}.ipynb", content)
        if create(own, content):
            added.append(own.name)
        # Another command may have copied this lesson since `stamps` was read.
        elif newest not in stamps and stamp_of(own) not in (None, newest):
            if not add_newer:
                outdated.append(own.stem)
            elif create(beside, content):
                added.append(beside.name)
                original = originals / f"{stamp_of(own)}.ipynb"
                before = original if original.exists() else own
                print(f'To see what changed, with nbdime: nbdiff --sources "{before}" "{beside}"')
    if added:
        names = ", ".join(added) if len(added) < 5 else f"{len(added)} lessons"
        print(f"Added {names} to {notebooks}")
    return outdated


def open_lab(folder: Path, first: str, options: Sequence[str]) -> int:
    """Run JupyterLab on the first lesson, reachable from this computer only."""
    command = [
        *(sys.executable, "-m", "jupyterlab", "--ServerApp.ip=127.0.0.1"),
        f"--ServerApp.root_dir={folder.resolve()}",
        f"--LabApp.default_url=/lab/tree/notebooks/{quote(first)}",
        # The course needs no network, so JupyterLab should not ask it for news or extensions.
        "--LabApp.extension_manager=readonly",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        # The address with its token is logged as critical, so it still shows.
        "--ServerApp.log_level=ERROR",
        "--LabApp.log_level=ERROR",
        *options,
    ]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        command.append("--allow-root")  # In a container there is often no other user.
    print("Starting JupyterLab. To stop it, press Ctrl+C twice.", flush=True)
    if os.name == "posix":
        os.execv(sys.executable, command)  # so that Ctrl+C reaches JupyterLab alone
    # On Windows, Ctrl+C reaches this process too, which would kill JupyterLab as it tidies up.
    signal.signal(signal.SIGINT, lambda *_: None)
    return subprocess.call(command)
