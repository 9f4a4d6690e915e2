"""Which version of a lesson a student's copy came from, and how a copy is written.

Each copy is stamped with the fingerprint of its original. That tells a lesson which the student
has edited from one which the course has revised.
"""

import hashlib
import json
import os
import uuid
from pathlib import Path
from typing import Any

Notebook = dict[str, Any]


def parse(content: bytes) -> Notebook | None:
    """Return a notebook, or None for anything else, such as one with git's conflict marks."""
    try:
        notebook = json.loads(content)
        fingerprint(notebook)
        return notebook if isinstance(notebook["metadata"], dict) else None
    except (ValueError, LookupError, TypeError):
        return None


def fingerprint(notebook: Notebook) -> str:
    sources = ["".join(cell["source"]) for cell in notebook["cells"]]
    return hashlib.sha256(json.dumps(sources).encode()).hexdigest()[:8]


def stamped(notebook: Notebook) -> bytes:
    """Return a notebook's file, stamped with its fingerprint."""
    metadata = notebook["metadata"] | {
        "lecturekit": {"format": 1, "edition": fingerprint(notebook)}
    }
    text = json.dumps(notebook | {"metadata": metadata}, indent=1, ensure_ascii=False)
    return text.encode(errors="backslashreplace")  # An output may hold half of an emoji.


def stamp_of(path: Path) -> str | None:
    try:
        return json.loads(path.read_bytes())["metadata"]["lecturekit"]["edition"]
    except (OSError, ValueError, LookupError, TypeError):
        return None


def create(path: Path, content: bytes) -> bool:
    """Write a file whole or not at all, unless the path exists. Tell whether it was written."""
    if os.path.lexists(path):
        return False
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")  # Two commands may copy at once.
    try:
        partial.write_bytes(content)
        partial.rename(path)
    except FileExistsError:  # On Windows, when the other was first. Elsewhere the same bytes land.
        return False
    finally:
        partial.unlink(missing_ok=True)
    return True
