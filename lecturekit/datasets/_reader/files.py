"""From a path or an upload to bytes, and from bytes to text."""

import json
import re
from collections.abc import Mapping
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import Any

MOST_BYTES = 200_000_000
MOST_CELLS = 20_000_000

_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old .xls workbook, or one with a password",
    b"%PDF-": "a PDF",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"\x1f\x8b": "a compressed file",
    b"{\\rtf": "a rich-text document",
}


def contents(source: Any) -> tuple[str, bytes]:
    """Return the name and the bytes of a path, an upload, an open file, or bytes."""
    if isinstance(source, str | PathLike):
        return _from_disk(Path(source).expanduser())
    source = getattr(source, "value", source)  # The upload button itself.
    if isinstance(source, dict) and all(isinstance(one, dict) for one in source.values()):
        source = [one | {"name": name} for name, one in source.items()]  # Colab's ipywidgets 7
    if isinstance(source, tuple | list) and all(isinstance(one, Mapping) for one in source):
        if not source:
            raise ValueError("Nothing is uploaded yet. Choose a file, then run this cell again.")
        if len(source) > 1:
            raise ValueError(f"{len(source)} files are uploaded. Choose one: upload.value[0].")
        source = source[0]
    name = "the file"
    if isinstance(source, Mapping) and "content" in source:
        name, source = source.get("name", name), source["content"]
    elif hasattr(source, "read"):
        source = getattr(source, "buffer", source).read(MOST_BYTES + 1)
        source = source.encode() if isinstance(source, str) else source
    if not isinstance(source, bytes | bytearray | memoryview):
        raise TypeError(f"Give a file's name or an upload, not a {type(source).__name__}.")
    check_bytes(len(source), name)
    return name, bytes(source)


def _from_disk(path: Path) -> tuple[str, bytes]:
    if path.is_dir():
        raise ValueError(f"{path} is a folder. Name a file inside it.")
    if not path.is_file():
        raise FileNotFoundError(
            f"There is no file {str(path)!r}. Put it in {Path.cwd()}, or give its whole path."
        )
    check_bytes(path.stat().st_size, path.name)
    return path.name, path.read_bytes()


def check_bytes(size: int, what: str) -> None:
    if size > MOST_BYTES:
        raise ValueError(
            f"The limit is {MOST_BYTES / 1e6:g} MB, and {what} has {size / 1e6:,.1f} MB. "
            "Save a sample of its rows."
        )


def check_cells(count: int) -> None:
    if count > MOST_CELLS:
        raise ValueError(f"The table has over {MOST_CELLS:,} cells. Save a sample of its rows.")


def check_count(text: str, mark: str) -> None:
    if len(text) > MOST_CELLS:  # Counting takes time.
        check_cells(text.count(mark))


def decode(data: bytes, encoding: str | None, notes: list[str]) -> tuple[str, str]:
    """Return the text, with plain line ends, and the name of its encoding."""
    for start, kind in _OTHER_FORMATS.items():
        if data.startswith(start):
            raise ValueError(f"This is {kind}. Save the table as CSV or as a plain .xlsx.")
    name = encoding or _detected_encoding(data)
    try:
        text = data.decode(name)
    except LookupError:
        raise ValueError(f"encoding={name!r} is unknown. Try 'utf-8' or 'cp1252'.") from None
    except UnicodeDecodeError as error:
        before = data[: error.start].decode(name, errors="replace")
        line = 1 + len(re.findall(r"\r\n?|\n", before))
        raise ValueError(
            f"Line {line} is not valid {name}. Correct it, or give another encoding=."
        ) from None
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    text = text.lstrip("\ufeff").replace("\n\ufeff", "\n").rstrip("\x1a\0")
    if "\0" in text:
        line = 1 + text.count("\n", 0, text.index("\0"))
        raise ValueError(f"Line {line} holds a NUL character. Remove it, or give encoding=.")
    if re.match(r'\s*(<[?!]|<html|<table|\{\s*"|\[\s*[{\[])', text[:2000], re.IGNORECASE):
        raise ValueError("This is JSON, XML or a web page. Save the table as CSV or .xlsx.")
    if not encoding and not name.startswith("UTF") and (words := _unusual_words(text)):
        notes.append(f"The encoding is a guess. If {words} looks wrong, give encoding=.")
    return text, name.removesuffix("-SIG")


def _unusual_words(text: str) -> str:
    """Return the first few words that are not ASCII. One alone may be right by luck."""
    words = (word[0] for word in re.finditer(r"\w{0,12}[^\x00-\x7f]\w{0,12}", text))
    return " or ".join(map(repr, dict.fromkeys(islice(words, 4))))


def _detected_encoding(data: bytes) -> str:
    import chardet  # slow to import

    data = data.rstrip(b"\x1a")  # DOS ends a text with this.
    if tuple(map(int, chardet.__version__.split(".")[:2])) < (7, 4):
        # Colab's chardet misreads even UTF-8, so there only the forms of Unicode are told apart.
        return json.detect_encoding(data).upper()
    era = chardet.EncodingEra.MODERN_WEB
    found = chardet.detect(data, max_bytes=len(data) + 1, encoding_era=era, prefer_superset=True)
    if found["encoding"] is None:
        raise ValueError(
            "This is binary data, or text with NUL or other control characters. Save the table as "
            "CSV or .xlsx, or give encoding=."
        )
    name = found["encoding"].replace("utf", "UTF")
    # Plain ASCII is both of these, and UTF-8 is the better known and the quicker to read.
    return "UTF-8" if name == "Windows-1252" and data.isascii() else name
