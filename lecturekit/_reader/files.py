"""From a path or an upload to bytes, and from bytes to text."""

import re
from collections.abc import Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

MOST_BYTES = 200_000_000
MOST_CELLS = 20_000_000
MOST_LINES = 5_000_000  # Each takes about 300 bytes while it is read, however short it is.

_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old .xls workbook, or one with a password",
    b"%PDF-": "a PDF",
    b"{\\rtf": "a rich-text document",
}
_REMEDY = "Save the table as CSV or as a plain .xlsx."


class UnclearEncoding(ValueError):
    """Two encodings fit, and give different words."""


def contents(source: Any) -> tuple[str, bytes]:
    """Return the name and the bytes of a path, an upload, an open file, or bytes."""
    name = "the file"
    source = getattr(source, "value", source)  # An upload button has a value.
    if isinstance(source, dict) and all(isinstance(one, dict) for one in source.values()):
        source = [one | {"name": name} for name, one in source.items()]  # Colab's ipywidgets 7
    if isinstance(source, tuple | list) and all(isinstance(one, Mapping) for one in source):
        if not source:
            raise ValueError("Nothing is uploaded yet. Choose a file, then run this cell again.")
        if len(source) > 1:
            raise ValueError(f"{len(source)} files are uploaded. Choose one: upload.value[0].")
        source = source[0]
    if isinstance(source, str | PathLike):
        return _from_disk(Path(source).expanduser())
    if isinstance(source, Mapping) and "content" in source:
        name = source.get("name", name)
        source = source["content"]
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
        limit = f"The limit is {MOST_BYTES / 1e6:g} MB"
        raise ValueError(f"{limit}, and {what} has {size / 1e6:,.1f} MB. Save a sample of it.")


def check_cells(count: int) -> None:
    if count > MOST_CELLS:
        raise ValueError(f"The table has over {MOST_CELLS:,} cells. Save a sample of its rows.")


def check_lines(count: int) -> None:
    if count > MOST_LINES:
        raise ValueError(f"The file has over {MOST_LINES:,} lines. Save a sample of its rows.")


def decode(data: bytes, encoding: str | None, notes: list[str]) -> tuple[str, str]:
    """Return the text, with plain line ends, and the name of its encoding."""
    for start, kind in _OTHER_FORMATS.items():
        if data.startswith(start):
            raise ValueError(f"This is {kind}. {_REMEDY}")
    name = encoding or _detected(data.rstrip(b"\x1a"))  # DOS ends a text with this byte.
    try:
        text = data.decode(name)
    except LookupError:
        raise ValueError(f"encoding={name!r} is unknown. Try 'utf-8' or 'cp1252'.") from None
    except UnicodeDecodeError as error:
        line = len(data[: error.start + 1].decode(name, "replace").splitlines())
        raise ValueError(f"Line {line} is not valid {name}. Mend it, or give encoding=.") from None
    text = re.sub(r"\r\r\n|\r\n?", "\n", text)
    text = text.lstrip("\ufeff").replace("\n\ufeff", "\n").rstrip("\x1a\0")
    if "\0" in text:
        line = 1 + text.count("\n", 0, text.index("\0"))
        raise ValueError(f"Line {line} holds a NUL character. Remove it, or give encoding=.")
    if re.match(r'\s*(<[?!]|<html|<table|\{\s*"|\[\s*[{\[])', text[:2000], re.IGNORECASE):
        raise ValueError(f"This is JSON, XML or a web page. {_REMEDY}")
    if not encoding and not name.startswith("UTF"):
        words = [word for word in dict.fromkeys(_words(text)) if not word.isascii()]
        shown = " or ".join(repr(word[:30]) for word in words[:4])
        notes.append(f"The encoding is a guess. If {shown} looks wrong, give encoding=.")
    return text, name.removesuffix("-SIG")


def _detected(data: bytes) -> str:
    """Return the encoding that chardet finds, unless another reading is nearly as likely."""
    import chardet  # slow to import

    best, *others = chardet.detect_all(
        data,
        ignore_threshold=True,
        max_bytes=len(data) + 1,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        prefer_superset=True,
    )
    name = best["encoding"]
    if name is None:
        raise ValueError(f"This is binary data, or text with NUL or the like. {_REMEDY}")
    lead = 1.25 if name == "Windows-1252" else 2  # The most common one needs less evidence.
    rivals = [
        str(one["encoding"]) for one in others if one["confidence"] * lead > best["confidence"]
    ]
    for rival in rivals:
        readings = (_words(data.decode(one, "replace")) for one in (name, rival))
        for word, other in zip(*readings):
            if word != other:
                raise UnclearEncoding(
                    f"The encoding is unclear. Pass encoding={name!r} if the file says "
                    f"{word[:40]!r}, or encoding={rival!r} if it says {other[:40]!r}."
                )
    is_plain = name == "Windows-1252" and data.isascii()  # ASCII is both, and UTF-8 better known.
    return "UTF-8" if is_plain else name.replace("utf", "UTF")


def _words(text: str) -> Iterator[str]:
    for line in text.split("\n"):  # A list of all the words would be ten times the text's size.
        yield from re.findall(r'[^ \t\r,;|"]+', line)
