"""File a download in the course's `submitted`, and remember who sent what."""

from pathlib import Path

from lecturekit._files import replacing
from lecturekit.course._marking.assignment import (
    Assignment,
    digest,
    files_in,
    read_stored,
    write_stored,
)
from lecturekit.course._marking.downloads import Download, Files, Sender


def collect(assignment: Assignment, download: Download, out: Path) -> dict[str, Sender]:
    """File everyone's work, and return by their id all who have handed in, now or before."""
    listing = out / ".senders.json"
    senders = {key: Sender(*one) for key, one in read_stored(listing).get("senders", {}).items()}
    senders |= download.senders
    write_stored(listing, {"senders": senders})
    submitted = assignment.course.submitted_directory
    for student, files in download.files.items():
        _file(files, assignment.folder(submitted, student))
    return {one: senders.get(one, Sender(one)) for one in assignment.students(submitted)}


def _file(files: Files, folder: Path) -> None:
    """Make the folder hold just these files. What it held before is kept beside it."""
    files = {
        name: content
        for name, content in files.items()
        if not any(other.startswith(f"{name}/") for other in files)  # A folder has that name.
    }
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
