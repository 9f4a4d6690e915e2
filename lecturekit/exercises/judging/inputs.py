"""Pack what the marker sends. The sandbox may trust it, so in this direction pickle is safe.

A function that an exercise's author wrote may hold part of a solution. It stays with the marker,
and the student's code gets a number by which to call it.
"""

import inspect
import io
import pickle
from base64 import b64decode, b64encode
from collections.abc import Callable
from pathlib import Path
from typing import Any

from lecturekit.exercises._checker.running import Function
from lecturekit.exercises.judging.withheld import holds_solutions

KEY_MODULE = "key"


def packed(message: Any, key: Path, kept: list[Function]) -> bytes:
    """Return the message as one line. The functions that stay behind are added to `kept`."""

    class Packer(pickle.Pickler):
        def persistent_id(self, value: Any) -> tuple[str, int | str] | None:
            if inspect.isclass(value) and value.__module__ == KEY_MODULE:
                return "class", value.__name__
            if inspect.isfunction(value) and _stays_behind(value, key):
                kept.append(value)
                return "function", len(kept) - 1
            return None

    content = io.BytesIO()
    Packer(content).dump(message)
    return b64encode(content.getvalue()) + b"\n"


def _stays_behind(function: Function, key: Path) -> bool:
    is_importable = "<" not in function.__qualname__
    is_in_key = Path(function.__code__.co_filename).is_relative_to(key)
    return is_in_key or holds_solutions(function.__module__ or "") or not is_importable


def unpacked(line: bytes, notebook: dict[str, Any], caller_of: Callable[[int], Function]) -> Any:
    """Return the message. A class of the lesson's own is taken from the student's notebook."""

    class Unpacker(pickle.Unpickler):
        def persistent_load(self, place: tuple[str, Any]) -> Any:
            kind, name = place
            return notebook[name] if kind == "class" else caller_of(name)

    return Unpacker(io.BytesIO(b64decode(line))).load()
