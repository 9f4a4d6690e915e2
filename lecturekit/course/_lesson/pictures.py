"""The pictures, sounds and films that a lesson's Markdown shows."""

import re
from base64 import b64encode
from collections.abc import Callable, Iterable, Mapping
from mimetypes import guess_type
from os.path import isfile
from pathlib import Path
from urllib.parse import unquote

from lecturekit.course._lesson.markdown import addresses_in

_PICTURE = re.compile(r"""(!\[[^]]*\]\(|<img\b[^>]*?\bsrc=["'])([^\s)"':]+)(?=[\s)"'])""")
_ALONE = re.compile(r"^!\[.*\]\((\S+)\)$", re.MULTILINE)  # a picture on a line of its own


def pictures_in(texts: Iterable[str], folder: Path) -> dict[str, bytes]:
    """Return the content of each file that some Markdown shows, under the path written there."""
    paths = [_path_in(address) for text in texts for address in addresses_in(text)]
    media = [path for path in paths if _kind_of(path).startswith(("image/", "audio/", "video/"))]
    return {path: (folder / path).read_bytes() for path in media if isfile(folder / path)}


def with_addresses(
    text: str, pictures: Mapping[str, bytes], address: Callable[[str, str], str]
) -> str:
    """Return Markdown in which each picture's path is `address(media type, base64 content)`."""

    def replaced(found: re.Match[str]) -> str:
        path = _path_in(found[2])
        if path not in pictures:
            return found[0]
        return found[1] + address(_kind_of(path), b64encode(pictures[path]).decode())

    return _PICTURE.sub(replaced, text)


def without_title_picture(text: str, stem: str) -> str:
    """Return Markdown without the picture that `lecturekit figures` writes for a lesson."""

    def kept(found: re.Match[str]) -> str:
        return "" if Path(_path_in(found[1])).parts[-2:] == ("figures", f"{stem}.png") else found[0]

    return _ALONE.sub(kept, text)


def _path_in(address: str) -> str:
    return unquote(re.split("[?#]", address)[0])


def _kind_of(path: str) -> str:
    return guess_type(path)[0] or ""
