"""A course as students get it. The site, the decks, the notes and `lecturekit lab` start here."""

import posixpath
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import Any, NamedTuple

import tomlkit

from lecturekit.course._course import SETTINGS, Course, Part
from lecturekit.course._lesson import Edition, file_of


class Logo(NamedTuple):
    name: str
    content: bytes

    @property
    def suffix(self) -> str:
        return PurePath(self.name).suffix


@dataclass
class Handout:
    """All of this may be published: nothing here leads back to the author's cells or folder.

    `files` are the data, modules and pictures beside the notebooks, under their paths from there.
    `listed` names those that `course.toml` asks for.
    """

    title: str
    about: str
    author: str
    language: str
    logo: Logo | None
    cards: dict[str, str]
    parts: list[Part[Edition]]
    files: dict[str, bytes]
    listed: list[str]
    is_whole: bool

    @property
    def lessons(self) -> list[Edition]:
        return [lesson for part in self.parts for lesson in part.lessons]

    def archive(self) -> dict[str, bytes]:
        """Return the whole course, each file under its path. The lessons are in `notebooks`."""
        files = {f"notebooks/{name}": content for name, content in self.files.items()}
        files[f"notebooks/{SETTINGS}"] = tomlkit.dumps(self._settings()).encode()
        for lesson in self.lessons:
            files[f"notebooks/{lesson.name}"] = file_of(lesson.notebook)
            files |= _placed(lesson.pictures, "notebooks")
        return files

    def _settings(self) -> dict[str, Any]:
        settings = {
            "title": self.title,
            "about": self.about,
            "author": self.author,
            "language": self.language,
            "logo": self.logo.name if self.logo else "",
            "files": sorted(self.files),
            "part": [
                {"title": title, "about": about, "lessons": [lesson.stem for lesson in lessons]}
                for title, about, lessons in self.parts
            ],
            "cards": self.cards,
        }
        return {key: value for key, value in settings.items() if value}


def handout_of(course: Course) -> Handout:
    def name_of(path: Path) -> str:
        return path.relative_to(course.folder).as_posix()

    parts = [
        Part(title, about, [lesson.edition() for lesson in lessons])
        for title, about, lessons in course.parts
    ]
    files = {name_of(path): path.read_bytes() for path in course.files}
    logo = None
    if course.logo:
        logo = Logo(name_of(course.logo), course.logo.read_bytes())
        files[logo.name] = logo.content
    for part in parts:
        for edition in part.lessons:
            files |= _placed(edition.pictures, ".")
    stems = {lesson.stem for lesson in course.lessons}
    return Handout(
        title=course.title,
        about=course.about,
        author=course.author,
        language=course.language,
        logo=logo,
        cards={stem: text for stem, text in course.cards.items() if stem in stems},
        parts=parts,
        files=files,
        listed=sorted(files.keys() & map(name_of, course.listed_files)),
        is_whole=course.is_whole,
    )


def _placed(pictures: dict[str, bytes], start: str) -> dict[str, bytes]:
    """Return the pictures under their paths from `start`, except those that lead outside."""
    placed = {}
    for path, content in pictures.items():
        place = PurePath(posixpath.normpath(posixpath.join(start, path)))
        if not place.anchor and ".." not in place.parts:
            placed[place.as_posix()] = content
    return placed
