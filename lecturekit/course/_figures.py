"""Save the lessons' players as pictures."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import joblib

from lecturekit.course._publishing import publish, write_files, written_before
from lecturekit.course._record.hook import unpacked_drawing
from lecturekit.course._record.outputs import StoredPlayer
from lecturekit.course._record.record import Record
from lecturekit.course._record.recording import Recorder
from lecturekit.player.wire import seconds_per_frame
from lecturekit.scene.stills import save_gif, save_still

_LISTING = ".lecturekit-figures.json"


def write_figures(recorder: Recorder, folder: Path, headers_only: bool) -> None:
    """Write each lesson's title picture, and a folder with all its players for slides."""
    folder.mkdir(parents=True, exist_ok=True)
    records = recorder.records_of(recorder.handout.lessons, quick=True, or_full=True)
    with tempfile.TemporaryDirectory() as temporary:
        draft = Path(temporary)
        for record in records:
            if record.title_picture:
                write_files(draft, {f"{record.lesson.stem}.png": record.title_picture})
        joblib.Parallel(n_jobs=-1)(
            joblib.delayed(_paint)(player.drawing, draft / name)
            for record in records
            for name, player in _pictures_of(record, headers_only)
        )
        # What this build does not cover stays, unless its lesson is gone.
        others = set(recorder.stems) - {record.lesson.stem for record in records}
        folders = set(recorder.stems) if headers_only else others
        headers = tuple(f"{stem}." for stem in others)
        kept = [
            name
            for name in written_before(folder, _LISTING)
            if Path(name).parent.name in folders or name.startswith(headers)
        ]
        publish(draft, folder, _LISTING, kept)


def _pictures_of(record: Record, headers_only: bool) -> Iterator[tuple[str, StoredPlayer]]:
    """Yield each picture's path, and its player. That of a cell tagged `readme` is a header too."""
    stem = record.lesson.stem
    results = [(cell, player) for cell, player in record.players() if player.is_result]
    for_readme = [(cell, player) for cell, player in results if cell.has("readme")]
    for cell, player in for_readme:
        yield f"{stem}.gif" if len(for_readme) == 1 else f"{stem}.{cell.id}.gif", player
    if headers_only:
        return
    for cell, player in results:
        yield f"{stem}/{cell.id}.png", player
        yield f"{stem}/{cell.id}.pdf", player
        if player.frame_count > 1:
            yield f"{stem}/{cell.id}.gif", player


def _paint(packed: bytes, path: Path) -> None:
    drawing = unpacked_drawing(packed)
    path.parent.mkdir(exist_ok=True)
    if path.suffix == ".gif":
        save_gif(drawing, path, seconds_per_frame(drawing.scene))
    else:
        save_still(drawing, len(drawing.scene) - 1, path)
