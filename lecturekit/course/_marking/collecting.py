"""From Moodle's or Canvas's download, or a plain folder, to the course's `submitted`."""

import io
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from unicodedata import normalize

from lecturekit._files import replacing
from lecturekit.course._marking.assignment import (
    Assignment,
    digest,
    files_in,
    is_litter,
    read_stored,
    write_stored,
)
from lecturekit.course._material import CourseError

MOST_BYTES, MOST_FILES = 2 * 10**9, 50_000
_MOST_BYTES_IN_OWN_ZIP = 10**8
# A folder, with or without a last underscore, or the flat form.
_MOODLE = re.compile(r"(?:.*?/)??([^/]*)_(\d+)_assignsubmission_(?:file|onlinetext)_?/?(.+)", re.S)
_CANVAS = re.compile(
    r"(?:.*/)?([^/]*?)(_late)?_(\d+)_(?:(\d+)_([^/]+)|(text|link)\.html)", re.I | re.S
)
_DAMAGED = (zipfile.BadZipFile, RuntimeError, EOFError, zipfile.zlib.error)  # type: ignore[attr-defined]


class Sender(NamedTuple):
    """`number` is the system's for this student, and `reply` begins a returned file's name."""

    name: str
    number: str = ""
    reply: str = ""
    is_late: bool = False


def collect(assignment: Assignment, source: Path) -> dict[str, Sender]:
    """File everyone's work, and return by student id all who have handed in, now or before."""
    listing = Path(assignment.course.root, "marked", assignment.name, ".senders.json")
    senders = {key: Sender(*one) for key, one in read_stored(listing).get("senders", {}).items()}
    handed_in = defaultdict[str, dict[str, bytes]](dict)
    if source != Path(assignment.course.root, assignment.course.submitted_directory):
        for path, content in _files_of(source):
            student, sender, name = _sender_of(path)
            senders[student] = sender
            name = f"again-{len(handed_in[student])}-{name}" if name in handed_in[student] else name
            handed_in[student] |= _unzipped(name, content)
        if not handed_in:
            raise CourseError(f"There are no files in {source}.")
    write_stored(listing, {"senders": senders})
    for student, files in handed_in.items():
        _file(files, assignment.folder(assignment.course.submitted_directory, student))
    return senders


def _files_of(source: Path) -> Iterator[tuple[str, bytes]]:
    if source.is_dir():
        files = {name: path for name, path in files_in(source).items() if not path.is_symlink()}
        _check_size(source, [path.stat().st_size for path in files.values()])
        yield from ((_safe(name), path.read_bytes()) for name, path in files.items())
        return
    try:
        with zipfile.ZipFile(source) as archive:
            _check_size(source, [entry.file_size for entry in archive.infolist()])
            for name, content in _members(archive):
                yield name.removeprefix(f"{source.stem}/"), content
    except (FileNotFoundError, *_DAMAGED) as error:
        raise CourseError(
            f"{source} is no folder, and no whole zip file ({error}). Download it again."
        ) from None


def _check_size(source: Path, sizes: list[int]) -> None:
    if sum(sizes) > MOST_BYTES or len(sizes) > MOST_FILES:
        raise CourseError(
            f"{source} holds {sum(sizes) / 1e9:.1f} GB in {len(sizes):,} files, and the limits are "
            f"{MOST_BYTES / 1e9:g} GB and {MOST_FILES:,}. Take out the largest, or mark in parts."
        )


def _members(archive: zipfile.ZipFile) -> Iterator[tuple[str, bytes]]:
    for entry in archive.infolist():
        if not entry.is_dir() and (name := _safe(entry.filename)) and not is_litter(name):
            yield name, archive.read(entry)


def _safe(name: str) -> str:
    """Return a relative path that cannot climb, and that any file system takes."""
    parts = re.sub(r'[\0-\x1f<>:"|?*]', "_", normalize("NFC", name)).replace("\\", "/").split("/")
    parts = [part.encode()[-200:].decode(errors="ignore") for part in parts if part.strip(". ")]
    return "/".join(parts)


def _sender_of(path: str) -> tuple[str, Sender, str]:
    """Return the student's id in the course, who they are, and the name that they gave the file."""
    if found := _MOODLE.fullmatch(path):
        name, number, file = found.groups()
        reply = f"{name}_{number}_assignsubmission_file_"
        return f"moodle-{number}", Sender(name, number, reply), file
    if found := _CANVAS.fullmatch(path):
        name, late, number, attachment, file, other = found.groups()
        reply = f"{name}_{number}_{attachment}_"
        return f"canvas-{number}", Sender(name, number, reply, bool(late)), file or f"{other}.html"
    folder, _, file = path.partition("/")
    name = folder if file else PurePosixPath(path).stem
    return name, Sender(name, reply=f"{name}/"), file or path


def _unzipped(name: str, content: bytes) -> dict[str, bytes]:
    """Open a student's own zip. One that is damaged or huge stays shut, and so gets no mark."""
    if name.lower().endswith(".zip"):
        with suppress(*_DAMAGED), zipfile.ZipFile(io.BytesIO(content)) as archive:
            sizes = [entry.file_size for entry in archive.infolist()]
            if sum(sizes) <= _MOST_BYTES_IN_OWN_ZIP and len(sizes) <= MOST_FILES:
                return {f"{name}.d/{inner}": data for inner, data in _members(archive)}
    return {name: content}


def _file(files: dict[str, bytes], folder: Path) -> None:
    """Make the folder hold just these files. What it held before is kept beside it."""
    files = {n: data for n, data in files.items() if not any(o.startswith(f"{n}/") for o in files)}
    before = {name: path.read_bytes() for name, path in files_in(folder).items()}
    if before == files:
        return
    folder.parent.mkdir(parents=True, exist_ok=True)
    with replacing(folder) as draft:
        for name, content in files.items():
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            (draft / name).write_bytes(content)
        if folder.exists():
            stamp = digest(sorted(before), folder.stat().st_mtime_ns)[:8]
            folder.rename(folder.with_name(f".earlier-{folder.name}-{stamp}"))
