"""The files of a course as students get them: in the site's archive, or from `lecturekit lab`."""

import os
from pathlib import Path

import nbformat

from lecturekit.course._course import SETTINGS, Course
from lecturekit.course._lesson.pictures import pictures_in


def student_files(course: Course) -> dict[str, bytes]:
    """Return each file's content under its path. The lessons are in `notebooks`."""
    files, paths = {}, [*course.files, course.folder / SETTINGS, *filter(None, [course.logo])]
    for lesson in (lesson.for_students() for lesson in course.lessons):
        files[f"notebooks/{lesson.path.name}"] = nbformat.writes(lesson.notebook).encode()
        paths += (p for c in lesson.cells if c.is_markdown for p in pictures_in(c, course.folder))
    for path in filter(Path.is_file, paths):
        place = Path(os.path.normpath(Path("notebooks", os.path.relpath(path, course.folder))))
        if ".." not in place.parts:
            files[place.as_posix()] = path.read_bytes()
    return files
