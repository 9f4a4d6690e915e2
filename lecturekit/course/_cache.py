"""What one build keeps for the next, in the user's cache folder.

Each value is one file: a line with the format and a checksum, and then a pickle. Its name is a
digest of all that it was made from, the installed software included, so no entry is ever out of
date. It is only no longer asked for, and those used least recently make room for new ones.
"""

import json
import os
import pickle
import shutil
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any, TypeVar

from platformdirs import user_cache_path

from lecturekit._files import replacing

FORMAT = 1
MOST_BYTES = 1_000_000_000
MOST_ENTRIES = 10_000
PACKAGE = Path(__file__).parents[1]
_KEY = "[0-9a-f]" * 64  # as a pattern of file names
_DAY = 24 * 60 * 60  # seconds
_Value = TypeVar("_Value")


def cache_folder() -> Path:
    return Path(os.environ.get("LECTUREKIT_CACHE") or user_cache_path("lecturekit"))


def records_folder() -> Path:
    return Path(os.environ.get("LECTUREKIT_RECORDS") or cache_folder() / "records")


def digest(*parts: object) -> str:
    """Return a name for some plain data, which may hold bytes."""
    text = json.dumps(parts, default=lambda content: sha256(content).hexdigest())
    return sha256(text.encode()).hexdigest()


def key_of(*ingredients: object) -> str:
    return digest(FORMAT, software(), ingredients)


@cache
def software() -> str:
    """Return a digest of Python's version, those of the libraries, and this package's own files."""
    # Once imported, a library may put a folder of its own on the path. Its version covers that.
    folders = (Path(entry) for entry in sys.path if entry and not _is_inside_a_library(entry))
    # The name of each .dist-info holds a version, and is quicker to read than its metadata.
    libraries = sorted({info.name for folder in folders for info in folder.glob("*-info")})
    own = {
        path.relative_to(PACKAGE).as_posix(): path.read_bytes()
        for path in sorted(PACKAGE.rglob("*"))
        if "__pycache__" not in path.parts and path.is_file()
    }
    return digest(sys.version, sys.prefix, libraries, own)


def recall(key: str) -> Any:
    """Return what was kept under a key, or None if that is gone or damaged."""
    path = records_folder() / key
    try:
        heading, _, content = path.read_bytes().partition(b"\n")
    except OSError:
        return None
    if heading != _heading_of(content):
        return None
    with suppress(OSError):
        os.utime(path)  # It is now the last to go.
    return pickle.loads(content)


def keep(key: str, value: object) -> None:
    """Store a value whole or not at all. A build goes on without a cache that it cannot write."""
    folder, content = records_folder(), pickle.dumps(value)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with replacing(folder / key) as draft:
            draft.write_bytes(_heading_of(content) + b"\n" + content)
    except OSError as error:
        _say_once(
            f"Nothing can be kept in {folder} ({error.strerror}), so the next build starts "
            "afresh. Set LECTUREKIT_CACHE to a folder that you can write to."
        )


def remembered(key: str, make: Callable[[], _Value]) -> _Value:
    """Return what was kept under a key, or else make it and keep it."""
    value: _Value | None = recall(key)
    if value is None:
        value = make()
        keep(key, value)
    return value


def make_room() -> None:
    """Remove the entries used least recently, beyond the limits, and what killed builds left."""
    entries = []
    for path in records_folder().glob(_KEY):
        with suppress(OSError):  # Another build may be making room too.
            facts = path.stat()
            entries.append((facts.st_mtime, facts.st_size, path))
    total = 0
    for count, (_, size, path) in enumerate(sorted(entries, reverse=True), start=1):
        total += size
        if total > MOST_BYTES or count > MOST_ENTRIES:
            with suppress(OSError):
                path.unlink()
    for draft in records_folder().glob(".*"):  # the folders that `replacing` writes in
        with suppress(OSError):
            if draft.stat().st_mtime < time.time() - _DAY and any(draft.glob(_KEY)):
                shutil.rmtree(draft)


def _is_inside_a_library(folder: str) -> bool:
    return any(above.name.endswith("-packages") for above in Path(folder).parents)


def _heading_of(content: bytes) -> bytes:
    return f"lecturekit {FORMAT} {sha256(content).hexdigest()}".encode()


@cache
def _say_once(line: str) -> None:
    print(f"lecturekit: {line}", file=sys.stderr)
