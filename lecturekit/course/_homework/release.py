"""Make what students get of an assignment: the folder release/NAME, and the same as a zip."""

import logging
import shutil
import sys
import tempfile
import zipfile
from pathlib import Path

from nbgrader.converters import GenerateAssignment, NbGraderException
from nbgrader.coursedir import CourseDirectory
from traitlets.config import PyFileConfigLoader

from lecturekit._files import replacing
from lecturekit.course._homework.source import PROMPT
from lecturekit.course._marking.assignment import create_gradebook, files_in
from lecturekit.course._material import CourseError


def write_release(folder: Path, name: str) -> Path:
    """Release an assignment unless it has been, enter it in the gradebook, and return the zip."""
    root = folder.resolve()
    try:
        config = PyFileConfigLoader("nbgrader_config.py", path=str(root)).load_config()
    except Exception as error:
        raise CourseError(f"{folder / 'nbgrader_config.py'} fails: {error}. Mend it.") from None
    config.CourseDirectory.update(root=str(root), assignment_id=name)
    config.ClearSolutions.setdefault("code_stub", {"python": PROMPT})
    config.GenerateAssignment.post_convert_hook = None
    course = CourseDirectory(config=config)
    released = Path(course.format_path(course.release_directory, ".", name))
    if not released.exists():
        released.parent.mkdir(parents=True, exist_ok=True)
        # nbgrader takes half a folder for a whole one, so it writes to a draft.
        with tempfile.TemporaryDirectory(dir=root, prefix=".") as draft:
            course.release_directory = Path(draft).name
            _generate(course)
            shutil.move(course.format_path(course.release_directory, ".", name), released)
    return write_zip(released)


def _generate(course: CourseDirectory) -> None:
    causes = _Causes()
    log = logging.Logger("nbgrader", logging.ERROR)
    log.addHandler(causes)
    create_gradebook(course)
    try:
        GenerateAssignment(course, config=course.config, log=log).start()
    except NbGraderException as error:
        cause = causes.first or error
        raise CourseError(f"{course.assignment_id} could not be released: {cause}") from None


class _Causes(logging.Handler):
    """nbgrader logs an error, and then raises another that does not name it."""

    first: BaseException | None = None

    def emit(self, record: logging.LogRecord) -> None:
        self.first = self.first or sys.exception()


def write_zip(released: Path) -> Path:
    """Put the folder into a zip beside it."""
    target = released.with_name(f"{released.name}.zip")
    with (
        replacing(target) as draft,
        zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive,
    ):
        for name, path in files_in(released).items():
            archive.write(path, f"{released.name}/{name}")
    return target
