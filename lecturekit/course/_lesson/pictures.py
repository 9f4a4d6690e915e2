"""The picture files that a Markdown cell shows."""

import re
from base64 import b64encode
from collections.abc import Callable
from mimetypes import guess_type
from pathlib import Path
from urllib.parse import unquote

from lecturekit.course._lesson.cells import Cell

_PICTURE = re.compile(r"""(!\[[^]]*\]\(|<img\b[^>]*?\bsrc=["'])([^\s)"':]+)(?=[\s)"'])""")


def pictures_in(cell: Cell, folder: Path) -> list[Path]:
    paths = (folder / unquote(found[2]) for found in _PICTURE.finditer(cell.source))
    return [path for path in paths if _kind_of(path)]


def with_addresses(text: str, folder: Path, address: Callable[[str, str], str]) -> str:
    """Return Markdown in which each picture's path is `address(media type, base64 content)`."""

    def replaced(found: re.Match[str]) -> str:
        path = folder / unquote(found[2])
        if not (kind := _kind_of(path)):
            return found[0]
        return found[1] + address(kind, b64encode(path.read_bytes()).decode())

    return _PICTURE.sub(replaced, text)


def _kind_of(path: Path) -> str:
    kind = guess_type(path)[0] or ""
    return kind if kind.startswith("image/") and path.is_file() else ""
