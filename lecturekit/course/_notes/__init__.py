"""Lecture notes: each lesson as a tagged PDF, and the course as one book."""

from pathlib import Path
from typing import Any

from lecturekit.course._course import Course
from lecturekit.course._lesson import Lesson
from lecturekit.course._markup import Markup, text_of
from lecturekit.course._notes.chapter import chapter_of
from lecturekit.course._notes.stills import still_code
from lecturekit.course._notes.tree import tree_of
from lecturekit.course._notes.typesetter import Typesetter

__all__ = ["BOOK", "Notes", "Typesetter", "still_code", "tree_of"]

BOOK = "lecture-notes.pdf"


class Notes:
    """Several threads may add lessons, in any order."""

    def __init__(self, course: Course) -> None:
        self._course = course
        self._write = Typesetter(course.language, course.title, course.author).write
        self._chapters: dict[str, Any] = {}
        self._glossaries: dict[str, list[Any]] = {}
        self._files: dict[str, dict[str, bytes]] = {}

    def add(self, lesson: Lesson, folder: Path) -> None:
        """Write STEM.pdf for a lesson that has run with `still_code`, and keep it for the book."""
        public = lesson.for_students()
        page = chapter_of(public, Markup(public))
        title = text_of(str(page.h1))
        files = self._files[lesson.stem] = {}
        chapter = tree_of(page, files)
        self._glossaries[lesson.stem] = list(_glossaries_in(chapter))
        self._chapters[lesson.stem] = chapter
        self._write(folder / f"{lesson.stem}.pdf", files, title=title, chapter=chapter)

    def write_book(self, folder: Path) -> None:
        """Write the lessons that were added as one PDF, in the course's order."""
        parts = [
            {"title": part.title, "chapters": [self._chapters[stem] for stem in stems]}
            for part in self._course.parts
            if (stems := [lesson.stem for lesson in part.lessons if lesson.stem in self._chapters])
        ]
        stems = [lesson.stem for lesson in self._course.lessons]
        glossary = [tree for stem in stems for tree in self._glossaries.get(stem, [])]
        files = {name: data for own in self._files.values() for name, data in own.items()}
        if logo := self._course.logo:
            files["logo"] = logo.read_bytes()
        book = {"parts": parts, "glossary": glossary, "about": self._course.about}
        self._write(folder / BOOK, files, title=self._course.title, has_logo=bool(logo), **book)


def _glossaries_in(tree: Any) -> Any:
    for child in tree.get("children", []) if isinstance(tree, dict) else []:
        is_glossary = isinstance(child, dict) and child["tag"] == "glossary"
        yield from [child] if is_glossary else _glossaries_in(child)
