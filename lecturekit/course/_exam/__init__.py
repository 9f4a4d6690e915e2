"""An exam in several variants: papers, keys, and the same problems for Moodle and Canvas."""

import json
import os
import secrets
import tempfile
from collections.abc import Sequence
from pathlib import Path

from lecturekit.course._exam.banks import canvas_zip, moodle_xml
from lecturekit.course._exam.drawing import FORMAT, draw
from lecturekit.course._exam.plan import read_plan
from lecturekit.course._exam.printing import print_variants
from lecturekit.course._exam.solutions import with_solutions_apart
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
        _write(exam, draft)
        for path in list(draft.iterdir()):
            path.rename(folder / path.name)
    print(f"Students get only the files in {folder / 'papers'}.")
    print(f"The other files hold the answers. The seed is {exam['seed']}.")


def _write(exam: Data, folder: Path) -> None:
    shown = with_solutions_apart(exam)
    print_variants(shown, folder / "papers", folder / "keys")
    record = json.dumps(exam, indent=1, ensure_ascii=False)
    (folder / "keys" / "exam.json").write_text(record, "utf-8")
    (folder / "moodle.xml").write_bytes(moodle_xml(shown))
    try:
        (folder / "canvas.zip").write_bytes(canvas_zip(shown))
    except CourseError as error:  # What Canvas cannot take is still good on paper and in Moodle.
        print(f"There is no canvas.zip: {error}")


def _stored(path: Path) -> Data:
    path = path / "keys" / "exam.json" if path.is_dir() else path
    try:
        exam = json.loads(path.read_bytes())
    except (OSError, ValueError):
        exam = None
    if not (isinstance(exam, dict) and "format" in exam and "questions" in exam):
        raise CourseError(f"{path} is not an exam's record. Name its keys/exam.json.")
    if exam["format"] != FORMAT:
        raise CourseError(f"{path} is in format {exam['format']}. Upgrade lecturekit to read it.")
    return exam
