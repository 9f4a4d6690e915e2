"""An exam in several variants: papers, keys, and the same problems for Moodle and Canvas."""

import json
import os
import secrets
import tempfile
from collections.abc import Sequence
from pathlib import Path

from lecturekit.course._exam.banks import canvas_zip, moodle_xml
from lecturekit.course._exam.drawing import FORMAT, draw, read_plan
from lecturekit.course._exam.printing import print_variants
from lecturekit.course._material import CourseError
from lecturekit.problems.page.data import Data

_WRITTEN = ["papers", "keys", "moodle.xml", "canvas.zip"]
_MOST_VARIANTS = 500


def write_exam(
    folder: Path,
    only: Sequence[str] = (),
    plan: Path | None = None,
    variants: int | None = None,
    seed: int | None = None,
    again: Path | None = None,
) -> None:
    """Draw an exam, or print a stored one `again`. The folder changes only if all goes well."""
    for path in (folder / name for name in _WRITTEN):
        if os.path.lexists(path):
            raise CourseError(f"{path} exists, and an exam is never replaced. Choose a new folder.")
    if again and (only or plan or variants or seed is not None):
        raise CourseError("--again prints a stored exam as it is. Leave out the other options.")
    variants = 1 if variants is None else variants
    if not 1 <= variants <= _MOST_VARIANTS:
        raise CourseError(f"Ask for 1 to {_MOST_VARIANTS} variants.")
    if again:
        exam = _stored(again)
    else:
        seed = secrets.randbits(64) if seed is None else seed
        exam = draw(read_plan(plan, only), variants, seed)
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder, prefix=".") as temporary:
        draft = Path(temporary)
        print_variants(exam, draft / "papers", draft / "keys")
        record = json.dumps(exam, indent=1, ensure_ascii=False)
        (draft / "keys" / "exam.json").write_text(record, "utf-8")
        (draft / "moodle.xml").write_bytes(moodle_xml(exam))
        (draft / "canvas.zip").write_bytes(canvas_zip(exam))
        for name in _WRITTEN:
            (draft / name).rename(folder / name)
    print(f"Students get only the files in {folder / 'papers'}.")
    print(f"keys, moodle.xml and canvas.zip hold the answers. The seed is {exam['seed']}.")


def _stored(path: Path) -> Data:
    path = path / "keys" / "exam.json" if path.is_dir() else path
    try:
        exam = json.loads(path.read_bytes())
        is_known = exam["format"] == FORMAT
        exam["questions"]
    except (OSError, ValueError, LookupError, TypeError):
        raise CourseError(f"{path} is not an exam's record. Name its keys/exam.json.") from None
    if not is_known:
        raise CourseError(f"{path} is in format {exam['format']}. Upgrade lecturekit to read it.")
    return exam
