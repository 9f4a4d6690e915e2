"""Read what Moodle or Canvas gives, or a plain folder: who sent which files."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Literal, NamedTuple
from unicodedata import normalize

from lecturekit.course._marking.assignment import files_in, is_litter
from lecturekit.course._material import CourseError

MOST_BYTES = 2 * 10**9
MOST_FILES = 50_000
_MOST_BYTES_IN_OWN_ZIP = 10**8
_DAMAGED = (zipfile.BadZipFile, RuntimeError, EOFError, zlib.error)

# The number is a participant's or a group's, and those who are in no group have none.
# Then comes a folder, with or without a last underscore, or the file's own name.
_MOODLE = re.compile(
    r"(?P<name>(?:(?!_\d+_)[^/])*?)(?:_(?P<number>\d+))?"
    r"_assignsubmission_[a-z0-9]+(?:_?/|_)(?P<file>.+)"
)
# With anonymous grading, a code stands for both name and number.
_CANVAS = re.compile(
    r"(?:(?:(?P<name>[^/]*?)(?P<late>_LATE|_late)?_(?P<number>[1-9]\d*))"
    r"|(?P<late_too>LATE_)?(?P<code>anon_[A-Za-z0-9]{5}))"
    r"_(?:(?P<attachment>[1-9]\d*)_(?P<file>[^/]+)|(?P<page>(?:text|link)\.html))"
)

System = Literal["Moodle", "Canvas", "plain"]
Files = dict[str, bytes]


class Sender(NamedTuple):
    """A student or a team. `number` is the system's, and `reply` begins a returned file's name."""

    name: str
    number: str = ""
    reply: str = ""
    is_late: bool = False

    @property
    def system(self) -> System:
        if self.reply.endswith("_assignsubmission_file_"):
            return "Moodle"
        return "Canvas" if self.reply.endswith("_") else "plain"


class _Origin(NamedTuple):
    student: str  # the sender's id in the course
    sender: Sender
    file: str  # the name that they gave the file


@dataclass
class Download:
    """The senders and their files, each by the sender's id in the course."""

    senders: dict[str, Sender] = field(default_factory=dict)
    files: dict[str, Files] = field(default_factory=dict)


def read_download(source: Path, roster_file: Path | None = None) -> Download:
    """Read a zip or a folder, all of it in one form. The roster may lie in that folder."""
    contents = _read_folder(source, roster_file) if source.is_dir() else _read_zip(source)
    if not contents:
        raise CourseError(f"There are no files in {source}.")
    download = Download()
    for (student, sender, name), content in zip(_origins(list(contents)), contents.values()):
        first = download.senders.setdefault(student, sender)
        if first.name != sender.name:
            raise CourseError(
                f"In {source.name}, {first.name!r} and {sender.name!r} have the same number. "
                "Give one download at a time, as it came."
            )
        files = download.files.setdefault(student, {})
        if name in files:
            name = f"again-{len(files)}-{name}"
        files |= _unzipped(name, content)
    return download


def _origins(paths: list[str]) -> list[_Origin]:
    """Tell where each file came from, by the one form that fits them all."""
    for from_system in (_from_moodle, _from_canvas):
        origins = [origin for origin in map(from_system, paths) if origin]
        if len(origins) == len(paths):
            return origins
        # A folder around the work of several is a wrapper. Around one's, it may be their own.
        origins = [origin for origin in map(from_system, _unwrapped(paths)) if origin]
        if len(origins) == len(paths) and len({origin.student for origin in origins}) > 1:
            return origins
    _refuse_a_mixture(paths)
    return [_from_plain(path) for path in paths]


def _from_moodle(path: str) -> _Origin | None:
    found = _MOODLE.fullmatch(path)
    if not found:
        return None
    name, number, file = found.group("name", "number", "file")
    if not number:
        sender = Sender(name, "", f"{name}_assignsubmission_file_")
        return _Origin("moodle-no-group", sender, file)
    sender = Sender(name, number, f"{name}_{number}_assignsubmission_file_")
    return _Origin(f"moodle-{number}", sender, file)


def _from_canvas(path: str) -> _Origin | None:
    found = _CANVAS.fullmatch(path)
    if not found:
        return None
    file = found["file"] or found["page"]
    is_late = bool(found["late"] or found["late_too"])
    if code := found["code"]:
        sender = Sender(code, "", f"{code}_{found['attachment']}_", is_late)
        # Two codes may differ only in case, which some file systems do not tell apart.
        return _Origin(f"canvas-anon-{code.removeprefix('anon_').encode().hex()}", sender, file)
    name, number = found.group("name", "number")
    sender = Sender(name, number, f"{name}_{number}_{found['attachment']}_", is_late)
    return _Origin(f"canvas-{number}", sender, file)


def _from_plain(path: str) -> _Origin:
    folder, _, file = path.partition("/")
    name = folder if file else PurePosixPath(path).stem
    return _Origin(name, Sender(name, reply=f"{name}/"), file or path)


def _unwrapped(paths: list[str]) -> list[str]:
    """Return the paths without the folders that lie around them all."""
    while all("/" in path for path in paths) and len({p.split("/")[0] for p in paths}) == 1:
        paths = [path.partition("/")[2] for path in paths]
    return paths


def _refuse_a_mixture(paths: list[str]) -> None:
    """Stop if most names are one system's. A few may be so by chance, as `hw_2_10_a.ipynb` is."""
    for system, from_system in [("Moodle", _from_moodle), ("Canvas", _from_canvas)]:
        fits = {path.split("/")[0]: bool(from_system(path)) for path in paths}
        strays = [name for name in fits if not fits[name]]
        if 2 * len(strays) < len(fits):
            raise CourseError(
                f"The download is {system}'s, but {strays[0]!r} is not named as {system} names "
                "things. Take it out. If it is someone's work, mark it by itself, in a folder "
                "that bears their name."
            )


def _read_folder(source: Path, roster_file: Path | None) -> Files:
    paths = {
        name: path
        for name, path in files_in(source).items()
        if not path.is_symlink() and not (roster_file and path.samefile(roster_file))
    }
    _check_size(source, [path.stat().st_size for path in paths.values()])
    return _safely_named((name, path.read_bytes()) for name, path in paths.items())


def _read_zip(source: Path) -> Files:
    try:
        with zipfile.ZipFile(source) as archive:
            _check_size(source, [entry.file_size for entry in archive.infolist()])
            files = _members(archive)
    except (FileNotFoundError, *_DAMAGED) as error:
        raise CourseError(
            f"{source} is no folder, and no whole zip file ({error}). Download it again."
        ) from None
    wrapper = f"{source.stem}/"  # as "Compress" makes it
    if all(name.startswith(wrapper) for name in files):
        return {name.removeprefix(wrapper): content for name, content in files.items()}
    return files


def _check_size(source: Path, sizes: list[int]) -> None:
    if sum(sizes) > MOST_BYTES or len(sizes) > MOST_FILES:
        raise CourseError(
            f"{source} holds {sum(sizes) / 1e9:.1f} GB in {len(sizes):,} files, and the limits are "
            f"{MOST_BYTES / 1e9:g} GB and {MOST_FILES:,}. Take out the largest, or mark in parts."
        )


def _members(archive: zipfile.ZipFile) -> Files:
    entries = (entry for entry in archive.infolist() if not entry.is_dir())
    return _safely_named((entry.filename, archive.read(entry)) for entry in entries)


def _safely_named(contents: Iterator[tuple[str, bytes]]) -> Files:
    """Return the files that are no litter. Two whose names become the same are both kept."""
    files: Files = {}
    for given, content in contents:
        name = safe_name(given)
        if not name or is_litter(name):
            continue
        if name in files:
            path = PurePosixPath(name)
            name = str(path.with_stem(f"{path.stem}-again-{len(files)}"))
        files[name] = content
    return files


def safe_name(name: str) -> str:
    """Return a relative path that cannot climb, and that any file system takes."""
    parts = re.sub(r'[\0-\x1f<>:"|?*]', "_", normalize("NFC", name)).replace("\\", "/").split("/")
    parts = [part.encode()[-200:].decode(errors="ignore") for part in parts if part.strip(". ")]
    return "/".join(parts)


def _unzipped(name: str, content: bytes) -> Files:
    """Open a student's own zip. One that is damaged or huge stays shut, and so gets no mark."""
    if name.lower().endswith(".zip"):
        with suppress(*_DAMAGED), zipfile.ZipFile(io.BytesIO(content)) as archive:
            sizes = [entry.file_size for entry in archive.infolist()]
            if sum(sizes) <= _MOST_BYTES_IN_OWN_ZIP and len(sizes) <= MOST_FILES:
                return {f"{name}.d/{inner}": data for inner, data in _members(archive).items()}
    return {name: content}
