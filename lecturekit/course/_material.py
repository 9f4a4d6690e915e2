"""Where the lessons and their pictures are."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

_PACKED = Path(__file__).parent / "material"
# A wheel carries them inside the package; a checkout has them beside it.
MATERIAL = _PACKED if _PACKED.is_dir() else Path(__file__).parents[2]
OWN_COPY = "classification-course"  # `run.py` and .gitignore name it too
RUN_COMMAND = "py run.py" if os.name == "nt" else "python3 run.py"
_NEWER_COPY = re.compile(r".*-new-[0-9a-f]{8}")  # from `lecturekit lab --add-newer`


class CourseError(Exception):
    """A problem that the user can mend. It is printed without a traceback."""


def notebooks_in(folder: Path) -> Path:
    return folder / "notebooks" if (folder / "notebooks").is_dir() else folder


def find_lessons(folder: Path = MATERIAL, only: Sequence[str] = ()) -> list[Path]:
    """Return the notebooks in a folder or in its `notebooks`, or those that start with `only`.

    The order of the names is that of the course: 04_, 04b_, 05_, and last project_1_.
    """
    folder = notebooks_in(folder)
    paths = sorted(folder.resolve().glob("[!.]*.ipynb"))
    lessons = [path for path in paths if not _NEWER_COPY.fullmatch(path.stem)]
    if not lessons:
        raise CourseError(f"There are no notebooks in {folder}. Name the folder that holds them.")
    for start in only:
        if not any(path.name.startswith(start) for path in lessons):
            known = ", ".join(path.stem for path in lessons)
            raise CourseError(f"No lesson starts with {start!r}. These do exist: {known}.")
    return [path for path in lessons if not only or path.name.startswith(tuple(only))]
