"""Where the lessons and their pictures are."""

import os
from collections.abc import Sequence
from pathlib import Path

_PACKED = Path(__file__).parent / "material"
# A wheel carries them inside the package; a checkout has them beside it.
MATERIAL = _PACKED if _PACKED.is_dir() else Path(__file__).parents[2]
OWN_COPY = "classification-course"  # `run.py` and .gitignore name it too
RUN_COMMAND = "py run.py" if os.name == "nt" else "python3 run.py"


class CourseError(Exception):
    """A problem that the user can mend. It is printed without a traceback."""


def find_lessons(folder: Path = MATERIAL, only: Sequence[str] = ()) -> list[Path]:
    """Return the notebooks in a folder or in its `notebooks`, or those that start with `only`.

    The order of the names is that of the course: 04_, 04b_, 05_, and last project_1_.
    """
    folder = folder / "notebooks" if (folder / "notebooks").is_dir() else folder
    lessons = sorted(folder.resolve().glob("*.ipynb"))
    if not lessons:
        raise CourseError(f"There are no notebooks in {folder}. Name the folder that holds them.")
    for start in only:
        if not any(path.name.startswith(start) for path in lessons):
            raise CourseError(f"No lesson starts with {start!r}. Give its number, such as 02.")
    return [path for path in lessons if not only or path.name.startswith(tuple(only))]
