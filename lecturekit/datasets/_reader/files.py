"""From a path or an upload to bytes, and from bytes to text."""

import codecs
import re
from collections.abc import Mapping
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import Any

import charset_normalizer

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
# UTF-32 comes first, since one of its marks begins like UTF-16's.
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "UTF-32",
    codecs.BOM_UTF32_BE: "UTF-32",
    codecs.BOM_UTF16_LE: "UTF-16",
    codecs.BOM_UTF16_BE: "UTF-16",
    codecs.BOM_UTF8: "UTF-8",
}
# What spreadsheets write around the world. Of two that fit equally well, the earlier is taken.
_OLDER_ENCODINGS = (
    *("cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "mac_roman"),
    *("cp932", "gb18030", "big5", "cp949"),
)


def contents(source: Any) -> tuple[str, bytes]:
    """Return the name and the bytes of a path, an upload, an open file, or bytes."""
    if isinstance(source, str | PathLike):
        return _from_disk(Path(source).expanduser())
    source = getattr(source, "value", source)  # The upload button itself.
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


def decode(data: bytes, encoding: str | None, notes: list[str]) -> tuple[str, str]:
    """Return the text, with plain line ends, and the name of its encoding."""
    for start, kind in _OTHER_FORMATS.items():
        if data.startswith(start):
            raise ValueError(f"This is {kind}. Save the table as CSV or as a plain .xlsx.")
    name = encoding or _unicode_encoding(data)
    guessed = not name
    name = name or _older_encoding(data)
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
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    text = text.lstrip("\ufeff").replace("\n\ufeff", "\n").rstrip("\x1a\0")
    if len(re.findall(r"[\x00-\x08\x0e-\x1a]", text[:2000])) > 5 + min(len(text), 2000) / 50:
        raise ValueError("This is binary data, not a table. Save the table as CSV or .xlsx.")
    if "\0" in text:
        line = 1 + text.count("\n", 0, text.index("\0"))
        raise ValueError(f"Line {line} holds a NUL character. Remove it, or give encoding=.")
    if re.match(r'\s*(<[?!]|<html|<table|\{\s*"|\[\s*[{\[])', text[:2000], re.IGNORECASE):
        raise ValueError("This is JSON, XML or a web page. Save the table as CSV or .xlsx.")
    if guessed and (word := re.search(r"\w{0,12}[^\x00-\x7f]\w{0,12}", text)):
        notes.append(f"The encoding is a guess. If {word[0]!r} looks wrong, give encoding=.")
    return text, re.sub(r"^cp(125\d)$", r"Windows-\1", name)


def _unicode_encoding(data: bytes) -> str:
    """Return the kind of Unicode that the bytes are in, or "" if they are in none."""
    for mark, name in _BYTE_ORDER_MARKS.items():
        if data.startswith(mark):
            return name
    even, odd = data[0:2000:2].count(0), data[1:2000:2].count(0)
    if max(even, odd) > 4 * min(even, odd) + 1:  # Every second byte of a Latin letter is 0.
        return "UTF-16-LE" if odd > even else "UTF-16-BE"
    text = data.decode(errors="replace")
    broken = text.count("\ufffd") - data.count("\ufffd".encode())
    sound = len(text) - len(text.encode("ascii", errors="ignore")) - broken
    # A few bad bytes in UTF-8 are damage to report: another encoding would garble all the rest.
    return "UTF-8" if sound >= broken else ""


def _older_encoding(data: bytes) -> str:
    lines = (line[0] for line in re.finditer(rb"[^\r\n]+", data) if not line[0].isascii())
    sample = b"\n".join(islice(lines, 300))
    matches = [
        match
        for name in _OLDER_ENCODINGS
        for match in charset_normalizer.from_bytes(sample, cp_isolation=[name], threshold=1)
    ]
    if not matches:
        return "cp1252"
    # Short Western text fits many code pages, so another has to be clearly better to win.
    western = [match for match in matches if match.encoding == "cp1252"]
    best = min(matches, key=lambda match: match.chaos - 0.2 * match.coherence)
    return "cp1252" if western and western[0].chaos <= best.chaos + 0.1 else best.encoding
